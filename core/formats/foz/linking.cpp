#include "formats/foz/linking.h"

#include "runtime/vulkan/linking.h"

namespace psokiln::foz {

void linkLibrary(DecodedPipeline& linked, const DecodedPipeline& library)
{
    const vulkan::Passes passes{linked.renderPass != 0, library.renderPass != 0};
    if (linkState(linked.state, linked.libraryParts, library.state, passes) == vulkan::PassOwner::library)
        linked.renderPass = library.renderPass;
    for (const Stage stage : pso::allStages) {
        if (linked.modules[stage] == 0)
            linked.modules[stage] = library.modules[stage];
    }
    for (const Key layout : library.layouts) {
        if (std::ranges::find(linked.layouts, layout) == linked.layouts.end())
            linked.layouts.push_back(layout);
    }
}

} // namespace psokiln::foz
