#include "device/vulkan/preview_pipelines.h"

#include <psokiln/pso/pixel_formats.h>

namespace psokiln::gpu {
namespace {

constexpr std::array previewedSlots{Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::targets};

} // namespace

PipelineState previewedState(const PipelineState& state)
{
    static const PipelineState defaults = PipelineState::defaults(PipelineKind::graphics, Api::vulkan, 1);
    PipelineState shown = defaults;
    for (const Slot slot : previewedSlots) {
        for (const auto& [id, value] : state.group(slot).values()) {
            const Field* field = pso::findField(id);
            if (field && value.isFixed() && field->existsIn(Api::vulkan) && !field->path.starts_with("targets.") &&
                !(field->path.starts_with("blend.rt") && field->index > 0))
                shown.set(*field, value);
        }
    }
    if (!state.get("raster.depth_clamp").isFixed()) // Direct3D always clamps what it does not clip.
        shown.set(pso::field("raster.depth_clamp"), Value::of(shown.isOff("raster.depth_clip")));
    shown.set(pso::field("targets.depth"),
              Value::of(pso::PixelFormat(Api::vulkan, VK_FORMAT_D32_SFLOAT_S8_UINT).bits()));
    shown.deriveImpliedSwitches();
    return shown;
}

PreviewPipelines::PreviewPipelines(const vulkan::Loader& loader, std::span<const Attribute> attributes,
                                   vk::PrimitiveTopology topology, SharedBytes bindings)
    : m_loader(loader),
      m_description{.state = PipelineState::defaults(PipelineKind::graphics, Api::vulkan, 1),
                    .bindings = std::move(bindings)}
{
    constexpr std::uint32_t attributeSize = 16;
    const auto set = [this](std::string_view pattern, int index, std::uint32_t bits) {
        m_description.state.set(pso::field(pattern, index), Value::of(bits));
    };
    set("topology", 0, pso::choices::topology.fromApi(Api::vulkan, std::uint32_t(topology)));
    set("vertex.buffer#.slot", 0, 0);
    set("vertex.buffer#.stride", 0, attributeSize * static_cast<std::uint32_t>(attributes.size()));
    for (int i = 0; const Attribute& attribute : attributes) {
        set("vertex.attr#.location", i, attribute.location);
        set("vertex.attr#.format", i, pso::PixelFormat(Api::vulkan, std::uint32_t(attribute.format)).bits());
        set("vertex.attr#.offset", i, attributeSize * static_cast<std::uint32_t>(i));
        ++i;
    }
}

void PreviewPipelines::setShader(Stage stage, SharedBytes spirv, std::string entryPoint, const State* metadata)
{
    PipelineState& state = m_description.state;
    state.setComponent(pso::instructionsSlot(stage), pso::contentId(spirv.view()));
    for (const pso::Extra& extra : metadata ? metadata->extras() : std::span<const pso::Extra>())
        state.group(pso::metadataSlot(stage)).setExtra(extra);
    state.set(pso::field("stage.#.entry", static_cast<int>(stage)), Value::ofText(std::move(entryPoint)));
    m_description.shaders[stage] = std::move(spirv);
}

vulkan::Pipeline PreviewPipelines::get(const PipelineState& state, const Framebuffer& target) const
{
    const PipelineState shown = previewedState(state);
    pso::PipelineDescription description = m_description;
    for (const Slot slot : previewedSlots)
        description.state.group(slot) = shown.group(slot);
    target.describeIn(description.state);
    return require(m_loader.load(std::move(description), {.hasVariants = true}));
}

} // namespace psokiln::gpu
