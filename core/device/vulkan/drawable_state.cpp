#include "device/vulkan/drawable_state.h"

#include "base/wording.h"
#include "device/vulkan/preview_pipelines.h"

#include <psokiln/pso/field_text.h>

namespace psokiln::gpu {
namespace {

bool isDrawn(const Field& field)
{
    return pso::isDerivable(PipelineKind::graphics, field.slot) &&
           !(field.path.starts_with("blend.rt") && field.index > 0);
}

bool isUnusual(const PipelineState& state, const Field& field)
{
    return state.get(field).isFixed() && state.get(field).bits != field.defaultBits && state.whyIgnored(field).empty();
}

void dropWhatTheDeviceLacks(DrawableState& result, const vulkan::Loader& loader)
{
    for (const vulkan::Unsupported& lacking : loader.unsupportedIn(previewedState(result.state))) {
        const Field& field = *lacking.field;
        if (isUnusual(result.state, field))
            result.notes.push_back(fmt::format("Not drawn, because this device cannot: {} ({}).", field.fullLabel(),
                                               pso::valueLabel(field, result.state.get(field))));
        result.state.set(field, Value::of(field.defaultBits));
    }
}

void chooseSamples(DrawableState& result, const Shot& shot, const Device& device)
{
    const vk::PhysicalDeviceLimits limits = device.physical().getProperties().limits;
    const bool canResolve = shot.view.channel == Channel::color || shot.view.channel == Channel::alpha;
    const auto offered = canResolve
                             ? std::uint32_t(limits.framebufferColorSampleCounts & limits.framebufferDepthSampleCounts &
                                             limits.framebufferStencilSampleCounts)
                             : 1;
    const Value& wanted = shot.state.get("samples.count");
    const std::uint32_t count = wanted.isFixed() ? std::clamp(wanted.bits, 1U, 64U) : 1;
    const std::uint32_t drawn = std::bit_floor(offered & (2 * std::bit_floor(count) - 1));
    if (drawn != count)
        result.notes.push_back(
            fmt::format("Drawn with {}, not {}: {}.", counted(drawn, "sample"), count,
                        canResolve ? "this device lacks that count" : "depth and stencil are shown without MSAA"));
    result.state.set(pso::field("samples.count"), Value::of(drawn));
}

void noteTheRest(DrawableState& result, Scene scene)
{
    const PipelineState& state = result.state;

    std::vector<std::string> dynamic;
    for (const Field& field : pso::allFields()) {
        if (isDrawn(field) && state.get(field).dynamic &&
            (!field.ignoredWhen || field.ignoredWhen(state, field.index).empty()))
            dynamic.push_back(field.fullLabel());
        else if (isDrawn(field) && isUnusual(state, field) && !field.existsIn(Api::vulkan))
            result.notes.push_back(
                fmt::format("Not drawn: {} ({}).", field.fullLabel(), pso::valueLabel(field, state.get(field))));
    }
    if (!dynamic.empty())
        result.notes.push_back(fmt::format("Set at draw time, and so shown at the default: {}.", listed(dynamic)));
    for (const Slot slot : {Slot::blend, Slot::rasterizer, Slot::depthStencil}) {
        if (!state.group(slot).extras().empty())
            result.notes.push_back(fmt::format("Not drawn: what the file adds under {}.", label(slot)));
    }
    if (state.get("targets.count").bits > 1)
        result.notes.emplace_back("Only colour target 0 is shown.");
    if (scene != Scene::own && state.isOff("targets.count"))
        result.notes.emplace_back(
            "The pipeline has no colour target, so colour shows only where it would pass its tests.");
    if (const std::string_view topology = state.choice("topology");
        scene != Scene::own && (topology == "point" || topology.starts_with("line")))
        result.notes.emplace_back("The pipeline draws points or lines, and the scene is made of triangles.");
    if (state.isOn("depth.test") && state.choice("depth.func") == "equal")
        result.notes.emplace_back("A depth prepass is drawn first.");
}

} // namespace

bool usesSecondSource(const PipelineState& state)
{
    constexpr std::array factors{"blend.rt0.src", "blend.rt0.dst", "blend.rt0.src_alpha", "blend.rt0.dst_alpha"};
    return std::ranges::any_of(
        factors, [&](const char* factor) { return state.choice(factor).find("src1") != std::string_view::npos; });
}

DrawableState fitToDevice(const Shot& shot, const Device& device, const vulkan::Loader& loader)
{
    DrawableState result{shot.state};
    dropWhatTheDeviceLacks(result, loader);
    chooseSamples(result, shot, device);
    noteTheRest(result, shot.view.scene);
    if (shot.conventions.reversedZ)
        result.notes.emplace_back("The scene uses reversed Z, as the pipeline seems to.");

    PipelineState& state = result.state;
    if (!state.whyIgnored(pso::field("depth.test")).empty()) { // There is no depth target to test against.
        state.set(pso::field("depth.test"), Value::of(0));
        state.set(pso::field("stencil.enable"), Value::of(0));
    }
    for (int face = 0; face < 2; ++face) {
        if (const Field& reference = pso::field("stencil.#.reference", face); !state.get(reference).isFixed()) {
            state.set(reference, Value::of(1));
            if (face == 0 && state.isOn("stencil.enable"))
                result.notes.emplace_back("The stencil reference is set at draw time, and is 1 here.");
        }
    }
    return result;
}

} // namespace psokiln::gpu
