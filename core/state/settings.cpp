#include "state/settings.h"

#include "pso/text.h"
#include "state/field_diff.h"
#include "state/vulkan_state.h"

#include <psokiln/pso/field_text.h>

namespace psokiln {

Result<Setting> Setting::parse(std::string_view path, std::string_view value)
{
    KILN_TRY(const Field* field, orFail(pso::parseField(path), Code::invalidRequest));
    auto parsed = pso::parseValue(*field, value, Api::d3d12);
    if (!parsed && !pso::parseValue(*field, value, Api::vulkan))
        return fail(Code::invalidRequest, parsed.error().message);
    if (field->type == FieldType::format)
        return Setting{field, pso::upperCase(pso::trimmed(value))};
    return of(*field, *parsed);
}

Result<Setting> Setting::parse(std::string_view assignment)
{
    const std::size_t equals = assignment.find('=');
    if (equals == std::string_view::npos)
        return fail(Code::invalidRequest, "\"{}\" is not of the form PATH=VALUE, as in raster.cull=none.", assignment);
    return parse(assignment.substr(0, equals), assignment.substr(equals + 1));
}

Setting Setting::of(const Field& field, const Value& value)
{
    return {&field, pso::valueText(field, value)};
}

Result<Value> Setting::valueFor(Api api) const
{
    KILN_TRY(Value parsed, orFail(pso::parseValue(*field, value, api), Code::invalidRequest));
    if (field->choices && !field->choices->toApi(api, parsed.bits))
        return fail(Code::invalidRequest, "{} has no \"{}\" for {}.", label(api), value, field->path);
    return parsed;
}

std::string Setting::asName() const
{
    return fmt::format("{}-{}", field->path.substr(field->path.rfind('.') + 1), value);
}

void assign(Settings& settings, const Setting& setting)
{
    if (auto* found = findIn(settings, setting.field, &Setting::field))
        *found = setting;
    else
        settings.push_back(setting);
}

const Setting* findSetting(const Settings& settings, std::string_view path)
{
    return findIn(settings, &pso::field(path), &Setting::field);
}

bool hasReversedDepth(const PipelineState& state)
{
    // With writes on, "greater" is a reversed depth buffer. Without, it is an x-ray.
    return traits(state.api).reversesDepth ||
           (state.isOn("depth.test") && (state.choice("depth.func") == "greater_equal" ||
                                         (state.choice("depth.func") == "greater" && state.isOn("depth.write"))));
}

Settings fittedTo(const PipelineState& state, Settings settings)
{
    if (std::ranges::none_of(settings, &Setting::turnsWithDepth))
        return settings;
    const Setting* test = findSetting(settings, "depth.func");
    const bool isReversed = hasReversedDepth(state) || (test && test->value == "greater_equal");
    for (Setting& setting : settings) {
        if (!std::exchange(setting.turnsWithDepth, false) || !isReversed)
            continue;
        setting.value = &setting == test                 ? "less"
                        : setting.value.starts_with('-') ? setting.value.substr(1)
                                                         : '-' + setting.value;
    }
    return settings;
}

std::string whyLocked(const PipelineState& state, const Field& field)
{
    const Value& value = state.get(field);
    if (state.kind == PipelineKind::rayTracing)
        return "Ray-tracing pipelines cannot be derived.";
    if (!pso::isDerivable(state.kind, field.slot)) {
        return state.kind == PipelineKind::compute
                   ? "Changing this would need a recompile. A compute variant can change only its limits."
                   : "Changing this would need a recompile. A variant can change only blend, rasterizer, depth and "
                     "stencil state.";
    }
    if (isLibrary(state))
        return "This is a library, a part of other pipelines. Nothing would link a variant of it: vary a pipeline that "
               "links it.";
    if (value.dynamic && !state.group(Slot::hints).findExtra(vulkan::paths::recorded))
        return "The application sets this at draw time, so a value in the pipeline would have no effect.";
    if (!field.existsIn(state.api))
        return fmt::format("{} pipelines have no such field.", label(state.api));
    if (value.isAbsent() && field.path == "raster.depth_clip" && state.get("raster.depth_clamp").dynamic)
        return "It follows depth clamp, which the application sets at draw time.";
    if (value.isAbsent())
        return "This pipeline has no such state: it lacks the target or stage that would use it.";
    if (std::ranges::count(pso::split(traits(state.api).unprovenInKey, ' '), field.path))
        return fmt::format("Its place in {}'s key is only inferred, so the engine might not find the result.",
                           label(state.api));
    if (!traits(state.api).hasIndependentBlendSwitch && field.path == "blend.independent")
        return fmt::format("{} has no such switch: it is on whenever the targets differ.", label(state.api));
    return {};
}

Result<pso::FieldValues> overridesFor(const PipelineState& base, const Settings& settings)
{
    pso::FieldValues overrides;
    for (const Setting& setting : fittedTo(base, settings)) {
        if (const std::string reason = whyLocked(base, *setting.field); !reason.empty())
            return fail(Code::invalidRequest, "{} cannot be set. {}", setting.field->path, reason);
        KILN_TRY(Value value, setting.valueFor(base.api));
        overrides.set(setting.field->id, std::move(value));
    }
    const pso::FieldId clip = pso::field("raster.depth_clip").id;
    if (const Value* clamp = overrides.find(pso::field("raster.depth_clamp").id);
        clamp && !overrides.find(clip) && !traits(base.api).isEngine && clipFollowsClamp(base))
        overrides.set(clip, Value::of(clamp->bits == 0));
    return overrides;
}

Settings settingsOf(const pso::FieldValues& overrides)
{
    Settings settings;
    for (const Field& field : pso::allFields()) {
        if (const Value* value = overrides.find(field.id))
            settings.push_back(Setting::of(field, *value));
    }
    return settings;
}

void applyOverrides(PipelineState& state, const pso::FieldValues& overrides)
{
    for (const auto& [id, value] : overrides) {
        if (const Field* field = pso::findField(id))
            state.set(*field, value);
    }
    const Field& enable = pso::field("raster.bias_enable");
    const Value* switched = overrides.find(enable.id);
    for (const Field* bias : {&pso::field("raster.depth_bias"), &pso::field("raster.slope_bias")}) {
        const Value* amount = overrides.find(bias->id);
        if (!switched && amount && amount->real() != 0 && state.get(enable).isFixed())
            state.set(enable, Value::of(1));
        if (switched && switched->bits == 0 && !traits(state.api).hasBiasSwitch)
            state.set(*bias, Value::ofReal(0));
    }
    state.deriveImpliedSwitches();
}

Settings settingsFor(std::span<const FieldPair> differences, const PipelineState& from, const PipelineState& to)
{
    Settings settings;
    for (const FieldPair& pair : differences) {
        if (pair.to.field && pair.to.value.isFixed() && whyLocked(from, *pair.to.field).empty())
            settings.push_back(Setting::of(*pair.to.field, pair.to.value));
    }
    // Setting some fields changes another, unless that is set too.
    const auto hold = [&](std::string_view path) { assign(settings, Setting::of(pso::field(path), to.get(path))); };
    if ((findSetting(settings, "raster.depth_bias") || findSetting(settings, "raster.slope_bias")) &&
        to.isOff("raster.bias_enable") && traits(to.api).hasBiasSwitch)
        hold("raster.bias_enable");
    if (findSetting(settings, "raster.depth_clamp") && clipFollowsClamp(from) && to.get("raster.depth_clip").isFixed())
        hold("raster.depth_clip");
    return settings;
}

std::optional<Settings> settingsBetween(const PipelineState& from, const PipelineState& to)
{
    const Settings settings = settingsFor(diffFields(from, to, Comparison::exact), from, to);
    const auto overrides = overridesFor(from, settings);
    PipelineState result = from;
    applyOverrides(result, overrides.value_or(pso::FieldValues()));
    return result == to ? std::optional(settings) : std::nullopt;
}

Settings settingsOfGroup(const PipelineState& state, Slot slot)
{
    Settings settings;
    for (const Field* field : pso::fieldsOf(slot)) {
        if (state.get(*field).isFixed() && state.whyIgnored(*field).empty())
            settings.push_back(Setting::of(*field, state.get(*field)));
    }
    return settings;
}

Result<Settings> changesFor(const PipelineState& state, const Settings& settings)
{
    Settings changes;
    std::ranges::copy_if(settings, std::back_inserter(changes),
                         [&](const Setting& setting) { return whyLocked(state, *setting.field).empty(); });
    KILN_TRY(const auto values, overridesFor(state, changes.empty() ? settings : changes));
    std::erase_if(changes,
                  [&](const Setting& setting) { return *values.find(setting.field->id) == state.get(*setting.field); });
    return changes;
}

} // namespace psokiln
