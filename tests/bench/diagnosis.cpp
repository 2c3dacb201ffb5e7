#include "bake/recipe_editor.h"
#include "benchmarks.h"
#include "support/faults.h"
#include "support/fixtures.h"

#include <fmt/format.h>

namespace psokiln::bench {
using namespace test;

void faultCampaign()
{
    constexpr int trials = 300;
    const Archive archive = drawingSample();
    int total = 0;
    fmt::print("| In | Fault | Trials | Detected | Named | Restored | With a copy | Wrong repairs "
               "|\n|---|---|--:|--:|--:|--:|--:|--:|\n");
    const auto print = [&](std::string_view where, const std::vector<FaultTally>& tallies) {
        for (const FaultTally& it : tallies) {
            total += it.trials;
            fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} |\n", where, it.kind, it.trials, it.detected, it.named,
                       it.restored, it.restoredByCopy, it.wrongRepairs);
            if (!it.firstMiss.empty())
                fmt::print(stderr, "  First not named, {}\n", it.firstMiss);
        }
    };
    print(".psoa", damageFile(encoded(archive, ".psoa"), trials, 1));
    print(".psoa, compressed", damageFile(encoded(archive, ".psoa", true), trials, 2));
    print(".foz",
          damageFile(hasCorpus() ? contentOf(corpus("foz/qtquick3d.foz")) : encoded(archive, ".foz"), trials, 3));
    print("an engine's blobs", damageBlobs(archive, trials, 4));
    fmt::print("\n{} faults.\n", total);
}

void diagnosisGrowth()
{
    const Scratch scratch;
    const Project project = openProject(scratch.write("drawing.psoa", encoded(drawingSample(), ".psoa")));
    const auto secondsAt = [&](std::string_view extension, int variants, std::size_t stride) {
        RecipeEditor editor(project);
        for (int i = 1; i <= variants; ++i)
            must(editor.createVariant("opaque/rock", fmt::format("v{}", i),
                                      settings(fmt::format("raster.depth_bias={}", i))));
        Blob bytes = encoded(must(editor.finish()).archive(), extension);
        for (std::size_t at = 300; at < bytes.size(); at += stride)
            bytes[at] ^= 0x21;
        return secondsFor([&] { must(readBytes(bytes)); });
    };
    fmt::print("| Format | A wrong byte in every | Time for 40,000 pipelines over time for 4,000 |\n|---|--:|--:|\n");
    for (const auto* extension : {".psoa", ".foz"}) {
        for (const std::size_t stride : {997, 97, 29})
            fmt::print("| {} | {} bytes | {:.1f} |\n", extension, stride,
                       secondsAt(extension, 40'000, stride) / secondsAt(extension, 4'000, stride));
    }
}

} // namespace psokiln::bench
