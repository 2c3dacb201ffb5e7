#include "lint/rule.h"
#include "pso/text.h"

namespace psokiln::lint {
namespace {

constexpr std::array factors{"blend.rt#.src", "blend.rt#.dst", "blend.rt#.src_alpha", "blend.rt#.dst_alpha"};

bool isDualSource(const Check& it, int entry)
{
    return it.blends(entry) && std::ranges::any_of(factors, [&](const char* factor) {
               return it.state.choice(factor, entry).find("src1") != std::string_view::npos;
           });
}

bool isMinOrMax(std::string_view operation)
{
    return operation == "min" || operation == "max";
}

void blendWithLogicOp(Check& it)
{
    for (int i = 0; i < pso::maxTargets; ++i) {
        const int logicEntry = it.api.hasIndependentBlendSwitch ? i : 0;
        if (it.blends(i) && it.isOn("blend.rt#.logic_enable", logicEntry))
            it.report("blend.rt#.logic_enable", logicEntry,
                      "Target {} has both blending and a logic operation on. It can use only one.", i)
                .fixedBy("false");
    }
}

void logicOpWithIndependentBlend(Check& it)
{
    for (int i = 0; i < pso::maxTargets; ++i) {
        if (it.isOn("blend.independent") && it.isOn("blend.rt#.logic_enable", i))
            it.report("blend.independent", "A logic operation applies to all targets, so they cannot be independent.")
                .fixedBy("false");
    }
}

void logicOpFormat(Check& it)
{
    for (int i = 0; i < it.targetCount() && it.isOn("blend.rt0.logic_enable"); ++i) {
        const pso::PixelFormat format = it.format("targets.rt#", i);
        const bool isRefused = format.api() == Api::d3d12 ? numberTypeOf(format) != NumberType::unsignedInteger
                                                          : format.name().find("FLOAT") != std::string_view::npos ||
                                                                format.name().ends_with("SRGB");
        if (it.mayWrite(i) && isRefused)
            it.report("blend.rt0.logic_enable", "A logic operation does not work on target {}, which is {}.", i,
                      format.name())
                .fixedBy("false");
    }
}

void colorFactorForAlpha(Check& it)
{
    for (int i = 0; i < pso::maxTargets; ++i) {
        for (const char* factor : {"blend.rt#.src_alpha", "blend.rt#.dst_alpha"}) {
            if (const std::string_view chosen = it.state.choice(factor, i); it.blends(i) && chosen.ends_with("_color"))
                it.report(factor, i,
                          "Alpha cannot be multiplied by a colour. The matching alpha factor means the same.")
                    .fixedBy(pso::replaced(chosen, "_color", "_alpha"));
        }
    }
}

void blendOnIntegerTarget(Check& it)
{
    for (int i = 0; i < it.targetCount(); ++i) {
        const pso::PixelFormat format = it.format("targets.rt#", i);
        if (it.blends(it.blendEntry(i)) && numberTypeOf(format) != NumberType::real &&
            (it.api.knowsItsPass || it.mayWrite(i)))
            it.report("blend.rt#.enable", it.blendEntry(i), "Target {} holds integers ({}), which cannot be blended.",
                      i, format.name())
                .fixedBy("false");
    }
}

void dualSourceTargets(Check& it)
{
    for (int i = 1; i < it.targetCount(); ++i) {
        if ((isDualSource(it, 0) || isDualSource(it, it.blendEntry(i))) && it.mayWrite(i))
            it.report("blend.rt#.enable", isDualSource(it, 0) ? 0 : i,
                      "Blending with a second source colour works with target 0 alone, and the pipeline "
                      "also draws to target {}.",
                      i);
    }
}

void dualSourceOperation(Check& it)
{
    for (const char* operation : {"blend.rt0.op", "blend.rt0.op_alpha"}) {
        if (isDualSource(it, 0) && isMinOrMax(it.state.choice(operation)))
            it.report(operation, "Blending with a second source colour can only add or subtract.").fixedBy("add");
    }
}

void dualSourceOutput(Check& it)
{
    const Reflection* pixels = it.shader(Stage::ps);
    if (pixels && isDualSource(it, 0) && std::ranges::count(pixels->outputs, 1U, &Signal::index) == 0)
        it.report("blend.rt0.enable",
                  "A blend factor uses the second source colour, which the pixel shader does not output.");
}

void factorsWithMinMax(Check& it)
{
    for (int i = 0; i < pso::maxTargets; ++i) {
        for (const std::string suffix : {"", "_alpha"}) {
            const std::string source = "blend.rt#.src" + suffix;
            const std::string destination = "blend.rt#.dst" + suffix;
            if (it.blends(i) && isMinOrMax(it.state.choice("blend.rt#.op" + suffix, i)) &&
                (it.state.choice(source, i) != "one" || it.state.choice(destination, i) != "one"))
                it.report("blend.rt#.op" + suffix, i,
                          "Minimum and maximum ignore their factors, and these are not One.")
                    .fixedBy("one", source)
                    .fixedBy("one", destination);
        }
    }
}

void advancedBlend(Check& it)
{
    for (int i = 0; i < pso::maxTargets; ++i) {
        const Value& color = it.state.get("blend.rt#.op", i);
        const Value& alpha = it.state.get("blend.rt#.op_alpha", i);
        const bool isColors = pso::choices::isAdvancedBlendOp(color.bits);
        if (it.blends(i) && color.isFixed() && color != alpha &&
            (isColors || pso::choices::isAdvancedBlendOp(alpha.bits)))
            it.report(isColors ? "blend.rt#.op_alpha" : "blend.rt#.op", i,
                      "An advanced blend operation must be the same for colour and for alpha.")
                .fixedBy(it.state.choice(isColors ? "blend.rt#.op" : "blend.rt#.op_alpha", i));
    }
}

void ignoredTargetBlend(Check& it)
{
    for (int i = 1; i < it.targetCount() && it.state.isOff("blend.independent"); ++i) {
        const auto isOwnSetting = [&](const Field* field) {
            const Value& value = it.state.get(*field);
            return field->index == i && field->path.starts_with("blend.rt") && value.bits != field->defaultBits &&
                   value != it.state.get(*pso::findField(static_cast<pso::FieldId>(field->id - i)));
        };
        if (std::ranges::any_of(pso::fieldsOf(Slot::blend), isOwnSetting))
            it.report("blend.independent",
                      "Target {} has blend settings of its own, but target 0 speaks for every target.", i)
                .fixedBy("true");
    }
}

void emptySampleMask(Check& it)
{
    const std::uint32_t samples = std::clamp(it.number("samples.count"), 1U, 32U);
    if (it.counts("samples.mask") && it.number("samples.mask") << (32 - samples) == 0)
        it.report("samples.mask", "The sample mask leaves out every sample, so nothing is drawn.");
}

constexpr Rule blendRuleTable[] = {
    {"blend_with_logic_op", error, warning, blendWithLogicOp},
    {"logic_op_with_independent_blend", error, allowed, logicOpWithIndependentBlend},
    {"logic_op_format", error, warning, logicOpFormat},
    {"color_factor_for_alpha", error, allowed, colorFactorForAlpha},
    {"blend_on_integer_target", error, error, blendOnIntegerTarget},
    {"dual_source_targets", error, warning, dualSourceTargets},
    {"dual_source_operation", error, allowed, dualSourceOperation},
    {"dual_source_output", error, warning, dualSourceOutput},
    {"factors_with_min_max", warning, allowed, factorsWithMinMax},
    {"advanced_blend", allowed, error, advancedBlend},
    {"ignored_target_blend", warning, allowed, ignoredTargetBlend},
    {"empty_sample_mask", warning, warning, emptySampleMask},
};

} // namespace

constinit const RuleSet blendRules{blendRuleTable, slotsOf({Slot::blend, Slot::ps})};

} // namespace psokiln::lint
