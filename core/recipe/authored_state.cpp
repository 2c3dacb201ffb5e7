#include "recipe/authored_state.h"

#include "runtime/vulkan/render_pass.h"

#include <psokiln/pso/pixel_formats.h>

namespace psokiln {
namespace {

/// Why a pipeline of this kind and API cannot have the field. Empty if it can.
std::string whyNotApplicable(const PipelineState& state, const Field& field)
{
    if (field.type == FieldType::component || field.slot == Slot::vertexLayout || pso::stageOf(field.slot))
        return "It follows from \"shaders\", \"root_signature\", \"bindings\" or \"vertex_layout\".";
    if (!field.existsIn(state.api))
        return fmt::format("{} pipelines have no such field.", label(state.api));
    if (state.get(field).isAbsent() && field.slot == Slot::limits)
        return "The pipeline has no such stage.";
    if (state.get(field).isAbsent() && state.kind == PipelineKind::compute)
        return "Compute pipelines have no such field.";
    if (state.get(field).isAbsent() && field.slot == Slot::blend)
        return "The pipeline has no such colour target, or Vulkan has this once, on target 0.";
    return {};
}

Result<int> countTargets(const Settings& settings, Api api)
{
    int count = 0;
    for (const Setting& setting : settings) {
        if (setting.field->path == "targets.count")
            return std::stoi(setting.value);
        if (setting.field->path.starts_with("targets.rt")) {
            KILN_TRY(const Value format, setting.valueFor(api));
            count = pso::PixelFormat(format.bits).isNone() ? count : std::max(count, setting.field->index + 1);
        }
    }
    return count;
}

/// What Vulkan spells out and D3D12 implies, so that one recipe reads the same for both.
void completeForVulkan(PipelineState& state, const Settings& settings, int targets)
{
    const auto isGiven = [&](const Field& field) { return findSetting(settings, field.path) != nullptr; };
    const Setting* independent = findSetting(settings, "blend.independent");
    for (int target = 1; target < targets && !(independent && independent->value == "true"); ++target) {
        for (const Field* field : pso::fieldsOf(Slot::blend)) {
            if (field->index == target && field->path.starts_with("blend.rt") && state.get(*field).stored &&
                !isGiven(*field))
                state.set(*field, state.get(*pso::findField(static_cast<pso::FieldId>(field->id - target))));
        }
    }
    const pso::PixelFormat depth(state.get("targets.depth").bits);
    if (depth.hasStencil() && !isGiven(pso::field("targets.stencil")))
        state.set(pso::field("targets.stencil"), Value::of(depth.bits()));
    if (const Field& points = pso::field("tessellation.control_points"); state.hasStage(Stage::hs) && !isGiven(points))
        state.set(points, Value::of(points.defaultBits));
    state.deriveImpliedSwitches();
}

/// Defaults that do not apply to a pipeline are passed over; its own settings must.
Result<> applyState(PipelineState& state, const Settings& own, const Settings& all, int targets)
{
    pso::FieldValues values;
    for (const Setting& setting : all) {
        if (const std::string reason = whyNotApplicable(state, *setting.field); !reason.empty()) {
            if (findSetting(own, setting.field->path))
                return fail(Code::invalidRecipe, "{} cannot be set. {}", setting.field->path, reason);
            continue;
        }
        KILN_TRY(Value value, setting.valueFor(state.api));
        const bool isSpareTarget = setting.field->path.starts_with("targets.rt") && setting.field->index >= targets;
        if (!isSpareTarget || !pso::PixelFormat(value.bits).isNone())
            values.set(setting.field->id, std::move(value));
    }
    applyOverrides(state, values);
    if (traits(state.api).knowsItsPass && state.kind == PipelineKind::graphics)
        completeForVulkan(state, all, targets);
    return {};
}

/// Puts the subpass's targets and samples among the settings, in place of any that the defaults gave.
Result<> followPass(Settings& all, const Settings& own, Bytes pass)
{
    const std::vector<vulkan::Subpass> subpasses = vulkan::subpassesOf(pass);
    const Setting* chosen = findSetting(all, "targets.subpass");
    const std::size_t number = chosen ? std::stoul(chosen->value) : 0;
    if (number >= subpasses.size())
        return fail(Code::invalidRecipe, "Its pass has no subpass {}.", number);
    const vulkan::Subpass& subpass = subpasses[number];
    State targets(Slot::targets);
    subpass.setIn(targets);
    if (!subpass.colors.empty() || subpass.depth != VK_FORMAT_UNDEFINED)
        targets.set(pso::field("samples.count"), Value::of(std::uint32_t{subpass.samples}));

    const auto follows = [&](const Setting& it) {
        return targets.get(*it.field).stored || it.field->path.starts_with("targets.rt") ||
               it.field->path == "views.mask";
    };
    for (const Setting& setting : own) {
        if (follows(setting) && setting.valueFor(Api::vulkan).value_or(Value()) != targets.get(*setting.field))
            return fail(Code::invalidRecipe, "{} follows from the pass, so it cannot be {}.", setting.field->path,
                        setting.value);
    }
    std::erase_if(all, follows);
    std::ranges::move(settingsOf(targets.values()), std::back_inserter(all));
    return {};
}

PipelineKind kindOf(const PipelineEntry& entry)
{
    return findIn(entry.shaders, Stage::cs, &ShaderSource::stage) ? PipelineKind::compute : PipelineKind::graphics;
}

} // namespace

const SpelledObject* passOf(const PipelineEntry& entry, const PipelineEntry& defaults, Api api)
{
    const std::optional<SpelledObject>& pass = entry.pass ? entry.pass : defaults.pass;
    return pass && traits(api).knowsItsPass && kindOf(entry) == PipelineKind::graphics ? &*pass : nullptr;
}

Result<PipelineState> authoredState(const PipelineEntry& entry, const PipelineEntry& defaults, Api api)
{
    Settings all = defaults.state;
    for (const Setting& setting : entry.state)
        assign(all, setting);
    if (const SpelledObject* pass = passOf(entry, defaults, api))
        KILN_CHECK(followPass(all, entry.state, pass->component));
    else if (entry.pass)
        return fail(Code::invalidRecipe, "Only a graphics pipeline for Vulkan has a \"pass\".");

    KILN_TRY(const int targets, countTargets(all, api));
    PipelineState state = PipelineState::defaults(kindOf(entry), api, targets);
    for (const ShaderSource& shader : entry.shaders)
        state.setComponent(pso::instructionsSlot(shader.stage), {}); // This only marks the stage as active.
    KILN_CHECK(applyState(state, entry.state, all, targets));
    if (passOf(entry, defaults, api)) // A pipeline has its own view mask only under dynamic rendering.
        state.set(pso::field("views.mask"), {});
    return state;
}

Result<> applyDynamic(PipelineState& state, const PipelineEntry& entry, const PipelineEntry& defaults)
{
    if (!traits(state.api).hasDynamicState || state.kind != PipelineKind::graphics) {
        if (entry.dynamic && !entry.dynamic->empty())
            return fail(Code::invalidRecipe, "Only a graphics pipeline for Vulkan has \"dynamic\" state.");
        return {};
    }
    for (const Field* field :
         (entry.dynamic ? entry.dynamic : defaults.dynamic).value_or(std::vector<const Field*>())) {
        const vulkan::DynamicState& dynamic = *vulkan::dynamicStateFor(*field);
        for (const Setting& setting : entry.state) {
            // Even where the topology is dynamic, its class is fixed.
            if (std::ranges::count(dynamic.fields, setting.field) > 0 && setting.field->path != "topology")
                return fail(Code::invalidRecipe,
                            "{} is set at draw time, so a value in the pipeline would have no effect.",
                            setting.field->path);
        }
        dynamic.markIn(state);
    }
    return {};
}

} // namespace psokiln
