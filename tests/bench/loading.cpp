#include "base/parallel.h"
#include "benchmarks.h"
#include "command_costs.h"
#include "device/vulkan/device.h"
#include "recipe/project.h"
#include "support/interception.h"

#include <QStandardPaths>

#include <fmt/format.h>

namespace psokiln::bench {

using namespace test;

namespace {

pso::SharedArchive openBaked(Blob file)
{
    return must(pso::SharedArchive::open(SharedBytes(std::move(file)), pso::bytecodeTarget));
}

/// Gives the number of compiles.
std::uint64_t loadAll(const vulkan::Loader& loader, const pso::SharedArchive& archive)
{
    for (std::uint32_t i = 0; i < archive.view().pipelineCount(); ++i)
        must(loader.load(archive, must(archive.view().nameOf(i))));
    return loader.compiles();
}

void printRace(std::string_view what, double fast, double slow, double goal)
{
    fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {} | {} |\n", what, 1000 * fast, 1000 * slow, slow / fast, goal,
               slow / fast >= goal ? "met" : "**missed**");
}

void thousandVariants()
{
    constexpr int count = 1000;
    const Project sources = openProject(sample("emberfall.pso.json"));
    Recipe recipe = sources.recipe();
    recipe.pipelines.resize(1);
    recipe.variants.clear();
    recipe.matrices.clear();
    for (int i = 0; i < count; ++i)
        recipe.variants.push_back({.name = std::to_string(i),
                                   .base = recipe.pipelines[0].name,
                                   .state = settings(fmt::format(
                                       "raster.depth_bias={} raster.cull={} blend.rt0.enable={} depth.func={}",
                                       1 + i / 8, i & 1 ? "none" : "back", bool(i & 2), i & 4 ? "less" : "greater"))});
    const pso::SharedArchive archive = openBaked(encoded(must(sources.withRecipe(recipe)).archive(), ".psoa"));
    std::vector<std::array<State, 3>> groups;
    groups.reserve(count);
    for (int i = 0; i < count; ++i) {
        const PipelineState state = must(archive.load(std::to_string(i))).state;
        groups.push_back({state.group(Slot::blend), state.group(Slot::rasterizer), state.group(Slot::depthStencil)});
    }

    qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
    const gpu::Device device;
    std::uint64_t compiles = 0;
    const double whole = secondsFor([&] { loadAll(device.createLoader({.usesDynamicState = false}), archive); });
    const double baked = secondsFor([&] { compiles = loadAll(device.createLoader(), archive); }, 10);
    const auto derive = [&] {
        const vulkan::Loader loader = device.createLoader();
        const vulkan::Pipeline base = must(loader.load(archive, recipe.pipelines[0].name));
        for (const auto& each : groups)
            must(loader.derive(base, each));
    };
    printRace(fmt::format("1,000 baked variants, with {} compile, against each created whole", compiles), baked, whole,
              50);
    printRace("The same, derived at run time", secondsFor(derive, 10), whole, 50);
}

/// Each is timed against the driver's part of the same loads, which is what the engine's own create calls would take.
void againstOwnCalls(std::string_view what, const Archive& from)
{
    qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
    const gpu::Device device(gpu::forAnyPipeline);
    const Blob file = encoded(from, ".psoa");
    const auto archive = must(pso::ArchiveView::open(file));
    const auto shareOf = [&](bool describes) {
        Interception between(gpu::systemEntryPoints());
        const vulkan::Loader loader = device.createLoader({}, Interception::entryPoints);
        const auto loadAll = [&] {
            for (const Pipeline& pipeline : from.pipelines()) {
                between.name = describes ? pipeline.name : "";
                const auto stored = must(archive.locate(must(archive.find(pipeline.name))));
                std::ignore = loader.load(
                    must(pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, pso::bytecodeTarget)));
            }
        };
        const double loading = secondsFor(loadAll, 1);
        const double serializing = between.describing.count() + secondsFor([&] { between.writer.encode(); }, 1);
        return std::pair((describes ? serializing : loading) / between.inDriver.count(),
                         between.inDriver.count() / double(loader.compiles()));
    };
    const auto medianOf = [&](bool describes) {
        std::array<std::pair<double, double>, 9> runs;
        std::ranges::generate(runs, [&] { return shareOf(describes); });
        std::ranges::sort(runs);
        return runs[runs.size() / 2];
    };
    const auto [describing, secondsEach] = medianOf(true);
    const double loading = medianOf(false).first;
    fmt::print("| {} | {:.2f} | {:.3f} | {} | {:.3f} | {} |\n", what, 1000 * secondsEach, describing,
               describing <= 0.05 ? "met" : "**missed**", loading, loading <= 1.05 ? "met" : "**missed**");
}

void bakedCache()
{
    qputenv("VK_LOADER_DRIVERS_SELECT", "*radeon*");
    qputenv("RADV_FORCE_FAMILY", "navi21");
    qputenv("NODEVICE_SELECT", "1");
    const Scratch scratch;
    if (cli({"bake", sample("emberfall.psoa"), "-o", scratch / "cached.psoa", "--driver-cache"}).exitCode != 0)
        return;
    const pso::SharedArchive archive = openBaked(contentOf(scratch / "cached.psoa"));
    // A device remembers what it has compiled, so each run gets a new one.
    const auto secondsToLoad = [&](bool usesCache) {
        double best = 1e9;
        for (int run = 0; run < 5; ++run) {
            const gpu::Device device;
            const auto load = [&] {
                vulkan::Loader loader = device.createLoader({.mayCompile = !usesCache});
                if (usesCache)
                    must(loader.useBakedCache(archive));
                loadAll(loader, archive);
            };
            best = std::min(best, secondsFor(load, 1));
        }
        return best;
    };
    printRace("The sample on RADV (navi21) with its baked cache, against without", secondsToLoad(true),
              secondsToLoad(false), 10);
}

void replayAgainstFossilize()
{
    if (!hasCorpus() || QStandardPaths::findExecutable("fossilize-replay").isEmpty())
        return;
    qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
    const Scratch scratch;
    const Path grown = scratch / "grown.foz";
    growCapture(grown, 2000);
    for (const Path& file :
         {grown, corpus("foz/qtquick3d.foz"), corpus("foz/sascha-willems-2019.foz"), corpus("foz/zink-glmark2.foz"),
          corpus("foz/zink-piglit-compute.foz"), corpus("foz/zink-piglit-libraries.foz")}) {
        const Command theirs{"fossilize-replay", {file, "--num-threads", std::to_string(threadCount())}};
        const std::vector<Cost> costs = costsOf({ours({"replay", file}), theirs}, scratch / "none", 1);
        printRace(fmt::format("`replay` of {}, against `fossilize-replay`", fileName(file)), costs[0].seconds,
                  costs[1].seconds, 1);
    }
}

} // namespace

void describingAndLoading()
{
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");
    fmt::print("| | Creating one, ms | Describe and serialize | Goal: 0.05 | Deserialize and load | Goal: 1.05 "
               "|\n|---|--:|--:|---|--:|---|\n");
    againstOwnCalls("The sample", openFile(sample("emberfall.psoa")));
    for (const char* capture : {"qtquick3d.foz", "sascha-willems-2019.foz", "zink-glmark2.foz"}) {
        if (hasCorpus())
            againstOwnCalls(capture, openFile(corpus(std::string("foz/") + capture)));
    }
}

void loadingOnGpu()
{
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");
    fmt::print("| | ms | The other's | Times sooner | Goal | |\n|---|--:|--:|--:|--:|---|\n");
    thousandVariants();
    replayAgainstFossilize();
    bakedCache();
}

} // namespace psokiln::bench
