#include "runtime/vulkan/fixed_function.h"

#include "runtime/vulkan/structure_state.h"

namespace psokiln::vulkan {

int targetCountOf(const PipelineState& state)
{
    return static_cast<int>(std::min<std::uint32_t>(state.get("targets.count").bits, pso::maxTargets));
}

FixedFunction::FixedFunction(const PipelineState& state)
{
    const auto read = [&]<typename... Parts>(Parts&... parts) {
        (readFields(state, structureOf<Parts>(), &parts), ...);
    };
    read(raster, lines, conservative, provoking, depthStencil, samples, blend);
    lines.lineStippleFactor = std::clamp(lines.lineStippleFactor, 1U, 256U); // Unused ones are often zero.
    depthClip = state.get("raster.depth_clip").isFixed() ? state.isOn("raster.depth_clip") : !raster.depthClampEnable;
    blend.attachmentCount = static_cast<std::uint32_t>(targetCountOf(state));
    for (std::uint32_t target = 0; target < blend.attachmentCount; ++target)
        readFields(state, structureOf<VkPipelineColorBlendAttachmentState>(), &targets[target],
                   static_cast<int>(target));
}

} // namespace psokiln::vulkan
