#include "benchmarks.h"
#include "device/preview.h"
#include "state/vulkan_state.h"
#include "support/fixtures.h"

#include <fmt/format.h>

namespace psokiln::bench {
using namespace test;

void previewCoverage()
{
    if (!hasCorpus()) {
        fmt::print("This needs the corpus.\n");
        return;
    }
    PreviewDevice device;
    std::map<std::string, int> reasons;
    std::array<int, 4> sums{};
    int libraries = 0;
    fmt::print("| File | Graphics pipelines | All their own shaders | Own pixel shader only | With no pixel left "
               "|\n|---|--:|--:|--:|--:|\n");
    for (const Path& file : must(listFolder(corpus("foz")))) {
        if (file.extension() != ".foz")
            continue;
        const Project project = openProject(file);
        std::array<int, 4> counts{};
        for (PipelineIndex i = 0; i < project.archive().size(); ++i) {
            const auto subject = subjectOf(project, i);
            libraries += subject && isLibrary(subject->state);
            if (!subject || isLibrary(subject->state))
                continue;
            const Preview preview = must(device.draw({&*subject, 1}, {.width = 64, .height = 64}));
            const bool hasPixelShader = project.archive()[i].hasStage(Stage::ps);
            ++counts[0];
            if (preview.drawn[0] == Drawn::scene || !hasPixelShader) {
                ++reasons[hasPixelShader ? preview.notes.at(0) : "It has no pixel shader."];
                continue;
            }
            ++counts[preview.drawn[0] == Drawn::ownShaders ? 1 : 2];
            counts[3] +=
                std::ranges::any_of(preview.notes, [](const std::string& it) { return it.starts_with("No pixel"); });
        }
        if (counts[0] > 0)
            fmt::print("| {} | {} |\n", fileName(file), fmt::join(counts, " | "));
        std::ranges::transform(sums, counts, sums.begin(), std::plus());
    }
    fmt::print("| All | {} |\n\n{} libraries, which are only parts of pipelines, are left out.\n\n",
               fmt::join(sums, " | "), libraries);
    for (const auto& [reason, count] : reasons)
        fmt::print("- {}: {}\n", count, reason);
    fmt::print("\n");
    printGoals(
        {{"Per cent not drawn with their own pixel shader", 100.0 * (sums[0] - sums[1] - sums[2]) / sums[0], 20}});
}

} // namespace psokiln::bench
