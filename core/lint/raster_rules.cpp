#include "lint/rule.h"

#include <psokiln/pso/field_text.h>

#include <cmath>

namespace psokiln::lint {
namespace {

void unknownValue(Check& it)
{
    const auto slot = static_cast<Slot>(std::ranges::find(it.slots, true) - it.slots.begin());
    for (const Field* const each : pso::fieldsOf(slot)) {
        const Field& field = *each;
        const Value& value = it.state.get(field);
        const bool isUnknown =
            field.choices ? !field.choices->at(value.bits) : field.type == FieldType::channels && value.bits > 15;
        if (isUnknown && it.counts(field.path))
            it.report(field.path, "{} has a value that is not known: {}.", field.fullLabel(),
                      pso::valueText(field, value))
                .fixedBy(pso::valueText(field, Value::of(field.defaultBits)));
    }
}

void notANumber(Check& it)
{
    for (const char* path : {"raster.depth_bias", "raster.slope_bias", "raster.bias_clamp"}) {
        if (it.state.get(path).isFixed() && std::isnan(it.state.get(path).real()))
            it.report(path, "It is not a number.").fixedBy("0");
    }
}

void overrideWithoutEffect(Check& it)
{
    // Presets spell out whole groups, so an override that equals the base's value is no mistake.
    for (const auto& [id, value] : it.changes()) {
        const Field* field = pso::findField(id);
        if (it.state.whyIgnored(*field).empty())
            continue;
        const auto report = it.report(field->path, "{} is overridden, but that has no effect. {}", field->fullLabel(),
                                      it.state.whyIgnored(*field));
        if (field->path == "depth.write" && value.bits && it.counts("depth.test"))
            report.fixedBy("true", "depth.test").fixedBy("always", "depth.func");
        else
            report.fixedByReset();
    }
}

void testWithoutDepthTarget(Check& it)
{
    for (const char* test : {"depth.test", "stencil.enable"}) {
        if (it.isOn(test) && it.format("targets.depth").isNone())
            it.report(test, "{} is on, but the pipeline has no depth target.", pso::field(test).label).fixedBy("false");
    }
}

void stencilWithoutStencilBits(Check& it)
{
    const pso::PixelFormat depth = it.format("targets.depth");
    if (it.isOn("stencil.enable") && !depth.isNone() && !depth.hasStencil() && it.format("targets.stencil").isNone())
        it.report("stencil.enable", "The depth target, {}, has no stencil bits, so the stencil test always passes.",
                  depth.name())
            .fixedBy("false");
}

void depthBoundsRange(Check& it)
{
    const float low = it.state.get("depth.bounds_min").real();
    const float high = it.state.get("depth.bounds_max").real();
    if (it.counts("depth.bounds_min") && !(low >= 0 && low <= high && high <= 1))
        it.report("depth.bounds_min", "The depth bounds should rise, from 0 at the least to 1 at the most.")
            .fixedBy("0")
            .fixedBy("1", "depth.bounds_max");
}

void forcedSampleCount(Check& it)
{
    if (const std::uint32_t forced = it.number("raster.forced_samples");
        forced == 2 || forced > 16 || (forced && !std::has_single_bit(forced)))
        it.report("raster.forced_samples", "A forced sample count is 1, 4, 8 or 16.")
            .fixedBy("0")
            .onlyWarnsIf(forced == 2);
}

void forcedSamplesWithDepth(Check& it)
{
    if (it.number("raster.forced_samples") == 0)
        return;
    const Reflection* pixels = it.shader(Stage::ps);
    if (it.isOn("depth.test") || it.isOn("stencil.enable"))
        it.report("raster.forced_samples", "A forced sample count needs the depth and stencil tests off.")
            .fixedBy("false", "depth.test")
            .fixedBy("false", "stencil.enable");
    else if (pixels && (pixels->runsPerSample || pixels->hasOutput("SV_Depth")))
        it.report("raster.forced_samples",
                  "A forced sample count needs a pixel shader that neither outputs depth nor runs for each sample.")
            .fixedBy("0");
    else if (!it.format("targets.depth").isNone())
        it.report("raster.forced_samples", "With a forced sample count, drawing to a depth target is undefined.")
            .fixedBy("0")
            .onlyWarnsIf(true);
}

void forcedSamplesWithMsaa(Check& it)
{
    if (it.number("raster.forced_samples") > 0 && it.number("samples.count") > 1)
        it.report("raster.forced_samples", "A forced sample count needs targets without MSAA.")
            .fixedBy("0")
            .onlyWarnsIf(it.number("raster.forced_samples") == 1);
}

void conservativeFill(Check& it)
{
    if (it.isOn("raster.conservative") && it.counts("raster.fill") && it.state.choice("raster.fill") != "solid")
        it.report("raster.fill", "Conservative rasterization needs solid fill.")
            .fixedBy("false", "raster.conservative");
}

void conservativeTopology(Check& it)
{
    const std::string_view topology = it.state.choice("topology");
    if (it.isOn("raster.conservative") && !it.has(Stage::gs) && (topology == "point" || topology.starts_with("line")))
        it.report("raster.conservative",
                  "Conservative rasterization works on triangles, and this pipeline draws points or lines.")
            .fixedBy("false");
}

void centrePattern(Check& it)
{
    constexpr std::uint32_t centreQuality = 0xffff'fffe;
    if (it.number("samples.quality") != centreQuality)
        return;
    if (it.state.isOn("raster.antialiased_lines"))
        it.report("raster.antialiased_lines", "The centre MSAA pattern rules out antialiased lines.").fixedBy("false");
    if (const Reflection* pixels = it.shader(Stage::ps); pixels && pixels->runsPerSample)
        it.report("samples.quality", "The centre MSAA pattern rules out a pixel shader that runs for each sample.");
}

void lineState(Check& it)
{
    if (it.counts("raster.stipple_factor") && it.number("raster.stipple_factor") - 1 > 255)
        it.report("raster.stipple_factor", "The stipple scale runs from 1 to 256.").fixedBy("1");
    if (it.counts("raster.line_width") && !(it.state.get("raster.line_width").real() > 0))
        it.report("raster.line_width", "Lines need a width above 0.").fixedBy("1").onlyWarnsIf(true);
}

constexpr Rule valueRuleTable[] = {{"unknown_value", error, warning, unknownValue}};
constexpr Rule overrideRuleTable[] = {{"override_without_effect", warning, warning, overrideWithoutEffect}};

constexpr Rule rasterRuleTable[] = {
    {"not_a_number", warning, warning, notANumber},
    {"test_without_depth_target", warning, allowed, testWithoutDepthTarget},
    {"stencil_without_stencil_bits", warning, warning, stencilWithoutStencilBits},
    {"depth_bounds_range", allowed, warning, depthBoundsRange},
    {"forced_sample_count", error, allowed, forcedSampleCount},
    {"forced_samples_with_depth", error, allowed, forcedSamplesWithDepth},
    {"forced_samples_with_msaa", error, allowed, forcedSamplesWithMsaa},
    {"conservative_fill", error, warning, conservativeFill},
    {"conservative_topology", error, warning, conservativeTopology},
    {"centre_pattern", error, allowed, centrePattern},
    {"line_state", allowed, error, lineState},
};

} // namespace

constinit const RuleSet valueRules{.rules = valueRuleTable, .reads = slotsWhere(pso::holdsState), .takesOneSlot = true};
constinit const RuleSet overrideRules{.rules = overrideRuleTable,
                                      .reads =
                                          slotsOf({Slot::limits, Slot::blend, Slot::rasterizer, Slot::depthStencil}),
                                      .takesOneSlot = true,
                                      .readsOverrides = true};
constinit const RuleSet rasterRules{rasterRuleTable, slotsOf({Slot::rasterizer, Slot::depthStencil, Slot::ps})};

} // namespace psokiln::lint
