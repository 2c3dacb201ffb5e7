#include "bake/validation.h"
#include "base/parallel.h"
#include "benchmarks.h"
#include "command_costs.h"
#include "recipe/derive.h"
#include "support/generator.h"

#include <psokiln/pso/archive_view.h>

#include <QStandardPaths>

#include <fmt/format.h>
#include <random>
#include <zlib.h>

namespace psokiln::bench {
using namespace test;
namespace {

/// As the window rebakes: the archive has been read already.
double secondsToRebakeWhileOpen(const Path& path, const Path& output)
{
    Job job;
    const Project opened = must(Project::open(std::array{path}, Access::copy, job));
    double best = 1e9;
    for (int i = 0; i < 5; ++i) {
        std::filesystem::remove(output);
        const auto rebake = [&] {
            const Derived derived =
                must(deriveVariants(opened, {.base = opened.archive()[0].name, .presets = {"x-ray"}}));
            must(commitBake(must(planBake(derived.project, {.output = output}, job)), job));
        };
        best = std::min(best, secondsFor(rebake, 1));
    }
    return best;
}

double mebibytesOf(const Path& file)
{
    return double(std::filesystem::file_size(file)) / (1 << 20);
}

void computeBareCrc(const Path& path)
{
    const SharedBytes file = must(readFile(path, Access::map));
    const std::size_t part = file.size() / threadCount();
    std::vector<uLong> crcs(threadCount());
    Job job;
    must(forEachInParallel(crcs.size(), "", job, [&] {
        return [&](std::size_t i) { crcs[i] = crc32_z(0, file.view().subspan(i * part).data(), part); };
    }));
}

} // namespace

void growCapture(const Path& path, int pipelines)
{
    run("python3", {"-B", corpus("../tools/foz.py"), "grow", path, std::to_string(pipelines),
                    corpus("foz/sascha-willems-2019.foz"), corpus("foz/qtquick3d.foz")});
}

void ownFormat()
{
    const Scratch scratch;
    const Path out = scratch / "out.psoa";
    std::vector<Path> files;
    const auto nextOf = [&](const Path& file) { return scratch / ("next-" + fileName(file)); };
    for (const PipelineIndex count : {10'000, 100'000, 1'000'000}) {
        const Archive archive = generateArchive(count);
        files.push_back(scratch.write(std::to_string(count) + ".psoa", encoded(archive, ".psoa")));
        scratch.write(fileName(nextOf(files.back())), encoded(nextBuildOf(archive), ".psoa"));
    }
    const auto commandsOn = [&](const Path& file) {
        return std::vector<std::vector<Argument>>{
            {"verify", file},
            {"info", file},
            {"list", file, "--where", "fill=wireframe"},
            {"diff", file, nextOf(file)},
            {"nearest", nextOf(file), "--in", file},
            {"merge", file, nextOf(file), "--prefer", "last", "-o", out},
            {"prune", file, "--keep", "level1", "-o", out},
            {"derive", file, "--base", "level0/material0/pass0", "--preset", "x-ray", "-o", out}};
    };

    fmt::print("| Command | Seconds for 10,000 | 100,000 | 1,000,000 | Last step: time | memory "
               "|\n|---|--:|--:|--:|--:|--:|\n");
    for (std::size_t i = 0; i < commandsOn(out).size(); ++i) {
        const std::string name = std::get<const char*>(commandsOn(out)[i][0]);
        std::vector<Command> bySize(files.size());
        std::ranges::transform(files, bySize.begin(), [&](const Path& file) { return ours(commandsOn(file)[i]); });
        const bool findsDifferences = name == "diff" || name == "nearest";
        const std::vector<Cost> costs = costsOf(bySize, out, findsDifferences ? 1 : 0);
        fmt::print("| `{}` | {:.2f} | {:.2f} | {:.2f} | {:.1f}× | {:.1f}× |\n", name, costs[0].seconds,
                   costs[1].seconds, costs[2].seconds, costs[2].seconds / costs[1].seconds,
                   costs[2].mebibytes / costs[1].mebibytes);
    }
    const Path& largest = files.back();
    const Command copying{"dd", {"if=" + toUtf8(largest), "of=" + toUtf8(out), "bs=4M", "conv=fsync"}};
    const std::vector<Cost> writing = costsOf({ours(commandsOn(largest).back()), copying}, out);
    fmt::print("\nThe largest file has {:.0f} MiB, and a synced copy of it takes {:.2f} seconds.\n\n",
               mebibytesOf(largest), writing[1].seconds);
    const double verifying = ratioOf([&] { cli({"verify", largest}); }, [&] { computeBareCrc(largest); }, 10);
    const std::vector<Cost> ranking = costsOf({ours({"causes", largest}), ours({"list", largest})}, out);
    printGoals(
        {{"`causes`, over `list`", ranking[0].seconds / ranking[1].seconds, 5},
         {"`verify`, over zlib's `crc32` of the file", verifying, 3},
         {"Rebake with one more variant, over copying and syncing: as a command",
          writing[0].seconds / writing[1].seconds, 6},
         {"The same with the archive already open", secondsToRebakeWhileOpen(largest, out) / writing[1].seconds, 6}});
}

void pastFourGibibytes()
{
    constexpr std::size_t shaderSize = 250U << 20;
    Blob noise(shaderSize + 100);
    std::ranges::generate(noise, std::minstd_rand());
    for (pso::ByteWriter starts{std::span(noise).first(100)}; starts.remaining() > 0;)
        starts.u32(0x0723'0203); // SPIR-V's magic number, wherever a shader will start.
    const SharedBytes shared(std::move(noise));
    Archive archive = generateArchive(24);
    for (PipelineIndex i = 0; i < archive.size(); ++i) {
        const Pipeline& base = archive[archive[i].isVariant() ? archive[i].base : i];
        archive.edit(i).components[Slot::ps] =
            archive[i].isVariant() ? base.components[Slot::ps]
                                   : archive.addComponent(ComponentKind::shader, shared.slice(4 * i, shaderSize));
    }
    const Scratch scratch;
    const Path path = scratch / "huge.psoa";
    must(bakeTo(archive, path));
    const SharedBytes file = must(readFile(path, Access::map));
    const auto last = must(must(pso::ArchiveView::open(file.view())).locate(archive.size() - 1));
    must(pso::BorrowingPipeline::deserialize(last.manifest, last.locations, archive.target));
    fmt::print("A file of {:.0f} MiB bakes and loads, and `verify` takes {:.1f} seconds.\n", mebibytesOf(path),
               costsOf({ours({"verify", path})}, scratch / "none").front().seconds);
}

void againstFossilize()
{
    if (!hasCorpus() || QStandardPaths::findExecutable("fossilize-list").isEmpty()) {
        fmt::print("This needs the corpus, and Fossilize's tools on PATH.\n");
        return;
    }
    const Scratch scratch;
    const Path big = scratch / "big.foz";
    const Path out = scratch / "out.foz";
    const Path small = corpus("foz/vkcube.foz");
    growCapture(big, 100'000);
    const std::tuple<std::vector<Argument>, const char*, std::vector<Argument>, double> races[] = {
        {{"verify", big}, "fossilize-list", {big, "--tag", "6", "--connectivity"}, 6},
        {{"info", big}, "fossilize-list", {big, "--tag", "6", "--connectivity"}, 6},
        {{"prune", big, "-o", out},
         "fossilize-prune",
         {"--input-db", big, "--output-db", out, "--skip-application-info-links"},
         4},
        {{"merge", big, small, "-o", out}, "fossilize-merge-db", {out, big, small}, 2},
    };
    double infoMebibytes = 0;
    fmt::print("| Command | Seconds | Fossilize's | Times faster | Goal | |\n|---|--:|--:|--:|--:|---|\n");
    for (const auto& [arguments, peer, theirs, goal] : races) {
        const std::string_view name = std::get<const char*>(arguments[0]);
        const std::vector<Cost> costs = costsOf({ours(arguments), {peer, theirs}}, out);
        const Cost& own = costs[0];
        const double other = costs[1].seconds;
        fmt::print("| `{}` | {:.2f} | {:.2f} | {:.1f} | {} | {} |\n", name, own.seconds, other, other / own.seconds,
                   goal, other / own.seconds >= goal ? "met" : "**missed**");
        infoMebibytes = name == "info" ? own.mebibytes - mebibytesOf(big) : infoMebibytes;
    }
    cli({"bake", big, "-o", scratch / "big.psoa", "--compress"});
    fmt::print("\n");
    printGoals({{"MiB that `info` takes beside the mapped file", infoMebibytes, 100},
                {"Size as a compressed `.psoa`, over the `.foz`", mebibytesOf(scratch / "big.psoa") / mebibytesOf(big),
                 0.33}});
}

} // namespace psokiln::bench
