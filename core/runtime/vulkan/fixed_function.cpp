#include "runtime/vulkan/fixed_function.h"

namespace psokiln::vulkan {

int targetCountOf(const PipelineState& state)
{
    return static_cast<int>(std::min<std::uint32_t>(state.get("targets.count").bits, pso::maxTargets));
}

FixedFunction::FixedFunction(const PipelineState& state)
{
    blend.attachmentCount = static_cast<std::uint32_t>(targetCountOf(state));
    read([&](const Field& field) { return &state.get(field); });
    if (!state.get("raster.depth_clip").isFixed())
        depthClip = !raster.depthClampEnable;
}

void FixedFunction::read(const ValueSource& valueOf)
{
    const auto readParts = [&]<typename... Parts>(Parts&... parts) {
        (readFields(valueOf, structureOf<Parts>(), &parts), ...);
    };
    readParts(raster, lines, conservative, provoking, depthStencil, samples, blend);
    lines.lineStippleFactor = std::clamp(lines.lineStippleFactor, 1U, 256U); // Unused ones are often zero.
    static const Field& clip = pso::field("raster.depth_clip");
    if (const pso::Value* value = valueOf(clip))
        depthClip = value->bits != 0;
    for (std::uint32_t target = 0; target < blend.attachmentCount; ++target)
        readFields(valueOf, structureOf<VkPipelineColorBlendAttachmentState>(), &targets[target],
                   static_cast<int>(target));
}

} // namespace psokiln::vulkan
