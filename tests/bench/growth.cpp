#include "benchmarks.h"
#include "command_costs.h"
#include "support/capture.h"
#include "support/generator.h"
#include "support/unreal_files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <random>
#include <set>

namespace psokiln::bench {

using namespace test;

namespace {

/// One shader's variants, each with a few of 28 keywords switched. Another seed gives other variants.
Path writeUnityTrace(const Scratch& scratch, std::size_t variants, unsigned seed)
{
    auto document = nlohmann::ordered_json::parse(unityFile());
    auto& map = document["m_VariantInfoMap"];
    auto variant = map[0];
    variant["second"]["graphicsStateInfoSet"].erase(1);
    map.clear();
    std::mt19937 random(seed);
    for (std::set<std::uint32_t> made; made.size() < variants;) {
        std::uint32_t switches = std::mt19937(random() % 72)() >> 4;
        for (int i = 0; i < 4; ++i)
            switches ^= 1U << random() % 28;
        std::vector<std::string> keywords;
        for (int i = 0; i < 28; ++i) {
            if (switches >> i & 1)
                keywords.push_back(fmt::format("_FEATURE_{}", i));
        }
        variant["first"]["Hash"] = fmt::format("{:032x}", switches);
        variant["second"]["keywordNames"] = fmt::to_string(fmt::join(keywords, " "));
        if (made.insert(switches).second)
            map.push_back(variant);
    }
    return scratch.write(fmt::format("{}-{}.graphicsstate", variants, seed), document.dump());
}

/// Every build has the same twenty vertex shaders, and pixel shaders of its own.
Path writeUnrealBuild(const Scratch& scratch, std::size_t entries, unsigned build)
{
    UnrealCache cache;
    for (std::uint32_t i = 0; i < entries; ++i)
        cache.addGraphics(1 + i % 20, 100'000 * build + i / 2, [&](unreal::Record& it) { it.state.cull = i % 2; });
    return scratch.write(fmt::format("{}-{}.upipelinecache", entries, build), cache.bytes());
}

Path writeCapture(const Scratch& scratch, std::size_t pipelines, unsigned session)
{
    Capture capture;
    for (std::size_t i = 0; i < pipelines; ++i)
        capture.addGraphics(100 * session + i,
                            fmt::format(R"({{"rasterizationState": {{"depthBiasClamp": {}}}}})", 100 * session + i));
    return scratch.write(fmt::format("{}.foz", session), capture.bytes());
}

Path writeLevel(const Scratch& scratch, std::size_t pipelines, unsigned level)
{
    Archive archive = generateArchive(static_cast<PipelineIndex>(pipelines));
    for (PipelineIndex i = 0; i < archive.size(); ++i)
        archive.rename(i, fmt::format("map{}/{}", level, archive[i].name));
    return scratch.write(fmt::format("{}.psoa", level), encoded(archive, ".psoa"));
}

using WriteFile = Path (*)(const Scratch& scratch, std::size_t pipelines, unsigned seed);

double growthOfNearest(WriteFile write, std::size_t pipelines)
{
    const Scratch scratch;
    const auto commandFor = [&](std::size_t count) {
        return ours({"nearest", write(scratch, count, 2), "--in", write(scratch, count, 1)});
    };
    const std::vector<Cost> costs = costsOf({commandFor(pipelines), commandFor(10 * pipelines)}, scratch / "none", 1);
    return costs[1].seconds / costs[0].seconds;
}

double growthOfMerge(WriteFile write)
{
    const Scratch few;
    const Scratch many;
    const Scratch outputs;
    const Path output = outputs / "out" += write(few, 40, 1).extension();
    const auto commandFor = [&](const Scratch& scratch, unsigned files) {
        std::vector<Argument> arguments{"merge", "-o", output};
        for (unsigned i = 1; i <= files; ++i)
            arguments.emplace_back(write(scratch, 40, i));
        return ours(arguments);
    };
    const std::vector<Cost> costs = costsOf({commandFor(few, 200), commandFor(many, 2000)}, output);
    return costs[1].seconds / costs[0].seconds;
}

} // namespace

void growthOfMatching()
{
    fmt::print("The time for ten times the work, over that for one.\n\n");
    printGoals(
        {{"`nearest`, from 1,000 variants of one Unity shader", growthOfNearest(writeUnityTrace, 1000), 12},
         {"`nearest`, from 3,000 Unreal entries with new pixel shaders", growthOfNearest(writeUnrealBuild, 3000), 12},
         {"`merge`, from 200 `.foz` files", growthOfMerge(writeCapture), 12},
         {"`merge`, from 200 `.psoa` files", growthOfMerge(writeLevel), 12},
         {"`merge`, from 200 Unreal caches", growthOfMerge(writeUnrealBuild), 12},
         {"`merge`, from 200 Unity traces", growthOfMerge(writeUnityTrace), 12}});
}

} // namespace psokiln::bench
