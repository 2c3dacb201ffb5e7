#include "benchmarks.h"
#include "generator.h"
#include "model/parallel.h"
#include "pso/archive_view.h"
#include "support/fixtures.h"

#include <QStandardPaths>

#include <fmt/format.h>

namespace psokiln::bench {
using namespace test;
namespace {

void printGoal(std::string_view what, double ratio, double goal, bool isUpperBound = true)
{
    fmt::print("| {} | {:.2f} | {} {} | {} |\n", what, ratio, isUpperBound ? "at most" : "at least", goal,
               (isUpperBound ? ratio <= goal : ratio >= goal) ? "met" : "missed");
}

void printHeading()
{
    fmt::print("| | Ratio | Goal | |\n|---|--:|---|---|\n");
}

double secondsEach(int times, const std::function<void()>& work)
{
    return secondsFor([&] {
               for (int i = 0; i < times; ++i)
                   work();
           }) /
           times;
}

double secondsToRun(const Path& executable, const std::vector<Argument>& arguments, int runs = 2)
{
    return secondsFor(
        [&] {
            if (const Outcome outcome = run(executable, arguments); outcome.exitCode > 1)
                throw std::runtime_error(outcome.errors.toStdString());
        },
        runs);
}

double secondsToRun(const std::vector<Argument>& arguments, int runs = 2)
{
    return secondsToRun(program("psokiln-cli"), arguments, runs);
}

pso::SerializedPipeline pipelineWithShaderOf(std::size_t size)
{
    const Archive archive = openFile(testData("v1/small.psoa"));
    pso::SerializedPipeline result{archive.manifest(archive[0])};
    for (const Slot slot : pso::allSlots) {
        if (archive[0].components[slot] != noComponent)
            result.components[slot] = archive.components[archive[0].components[slot]];
    }
    const pso::Component& shader = result.components[Slot::ps] =
        pso::Component::of(ComponentKind::shader, SharedBytes(Blob(size, 7)));
    result.manifest.records[Slot::ps] = {shader.size, shader.crc, shader.id};
    result.manifest.crc = result.manifest.computeCrc();
    return result;
}

} // namespace

void engineSide()
{
    const auto secondsToLoad = [](PipelineIndex count) {
        const Archive archive = generateArchive(count);
        const Blob file = encoded(archive, ".psoa");
        PipelineIndex next = 0;
        return secondsEach(5000, [&] {
            const auto view = must(pso::ArchiveView::open(file));
            next = (next + 7919) % count;
            const auto stored = must(view.locate(must(view.find(archive[next].name))));
            must(pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, view.target()));
        });
    };
    const std::array groups{State::defaults(Slot::rasterizer, Api::vulkan)};
    const auto secondsToDerive = [&](std::size_t size) {
        const auto serialized = pipelineWithShaderOf(size);
        const auto source =
            must(pso::BorrowingPipeline::deserialize(serialized.manifest, serialized.locations(), "bytecode"));
        return secondsEach(100'000, [&] { must(source.derive(groups)); });
    };
    const auto typical = pipelineWithShaderOf(8 << 10);
    const auto locations = typical.locations();
    volatile std::uint32_t sink = 0;
    const double crc =
        secondsEach(20'000, [&] { std::ranges::for_each(locations, [&](Bytes bytes) { sink = pso::crc32(bytes); }); });

    printHeading();
    printGoal("Open and load by name, 1,000,000 pipelines over 10,000",
              secondsToLoad(1'000'000) / secondsToLoad(10'000), 3);
    printGoal("Deserialize, over the CRC of its bytes",
              secondsEach(20'000,
                          [&] { must(pso::BorrowingPipeline::deserialize(typical.manifest, locations, "bytecode")); }) /
                  crc,
              1.5);
    printGoal("Derive, with a shader of 1 MB over one of 1 KB", secondsToDerive(1 << 20) / secondsToDerive(1 << 10),
              1.1);
}

void ownFormat()
{
    const Scratch scratch;
    const Path small = scratch.write("small.psoa", encoded(generateArchive(100'000), ".psoa"));
    const Path large = scratch.write("large.psoa", encoded(generateArchive(1'000'000), ".psoa"));
    const Path out = scratch / "out.psoa";
    const auto commandsOn = [&](const Path& file) {
        return std::vector<std::vector<Argument>>{
            {"verify", file},
            {"info", file},
            {"list", file, "--where", "cull=none"},
            {"diff", file, file},
            {"nearest", file, "--in", file},
            {"prune", file, "--keep", "level1", "-o", out},
            {"derive", file, "--base", "level0/material0/pass0", "--preset", "x-ray", "-o", out}};
    };
    std::map<std::string, double> seconds;
    fmt::print("| Command | Seconds for 1,000,000 pipelines | Over 100,000 |\n|---|--:|--:|\n");
    for (std::size_t i = 0; i < commandsOn(small).size(); ++i) {
        const std::string name = std::get<const char*>(commandsOn(small)[i][0]);
        const double before = secondsToRun(commandsOn(small)[i]);
        std::filesystem::remove(out);
        seconds[name] = secondsToRun(commandsOn(large)[i], 1);
        std::filesystem::remove(out);
        fmt::print("| `{}` | {:.1f} | {:.1f} |\n", name, seconds[name], seconds[name] / before);
    }

    const double crc = secondsFor([&] {
        const SharedBytes file = must(readFile(large, Access::map));
        const std::size_t part = file.size() / threadCount();
        std::vector<std::uint32_t> crcs(threadCount());
        Job job;
        must(forEachInParallel(crcs.size(), "", job, [&] {
            return [&](std::size_t i) { crcs[i] = pso::crc32(file.view().subspan(i * part, part)); };
        }));
    });
    const double copy = secondsFor([&] { must(replaceFile(out, must(readFile(large, Access::map)).view())); });
    fmt::print("\nThat file has {} MB.\n\n", std::filesystem::file_size(large) / 1'000'000);
    printHeading();
    printGoal("`verify`, over a bare CRC of the file", seconds["verify"] / crc, 2);
    printGoal("Rebake with one more variant, over copying and syncing", seconds["derive"] / copy, 4);
}

void againstFossilize()
{
    if (!hasCorpus()) {
        fmt::print("This needs the corpus.\n");
        return;
    }
    const Scratch scratch;
    const Path big = scratch / "big.foz";
    const Path out = scratch / "out.foz";
    secondsToRun("python3",
                 {"-B", corpus("../tools/foz.py"), "grow", big, "100000", corpus("foz/sascha-willems-2019.foz"),
                  corpus("foz/qtquick3d.foz")},
                 1);
    const std::tuple<std::vector<Argument>, const char*, std::vector<Argument>, double> races[] = {
        {{"verify", big}, "fossilize-list", {big, "--tag", "6", "--connectivity"}, 5},
        {{"info", big}, "fossilize-list", {big, "--tag", "6", "--connectivity"}, 4},
        {{"prune", big, "-o", out}, "fossilize-prune", {"--input-db", big, "--output-db", out}, 4},
        {{"merge", big, corpus("foz/vkcube.foz"), "-o", out},
         "fossilize-merge-db",
         {out, big, corpus("foz/vkcube.foz")},
         2},
    };
    fmt::print("| Command | Seconds | Fossilize's | Times faster | Goal |\n|---|--:|--:|--:|--:|\n");
    for (const auto& [ours, peer, theirs, goal] : races) {
        const double own = secondsToRun(ours, 1);
        std::filesystem::remove(out);
        const double other = QStandardPaths::findExecutable(peer).isEmpty() ? 0 : secondsToRun(peer, theirs, 1);
        std::filesystem::remove(out);
        fmt::print("| `{}` | {:.1f} | {} | {} |\n", std::get<const char*>(ours[0]), own,
                   other > 0 ? fmt::format("{:.1f} | {:.1f}", other, other / own) : "not on PATH | ", goal);
    }
    secondsToRun({"bake", big, "-o", scratch / "big.psoa", "--compress"}, 1);
    fmt::print("\n");
    printHeading();
    printGoal("Size as a compressed .psoa",
              double(std::filesystem::file_size(scratch / "big.psoa")) / double(std::filesystem::file_size(big)), 0.33);
}

} // namespace psokiln::bench
