#include "lint/rule.h"

#include <set>

/// What the pixel shader gives, against the targets and their state.
namespace psokiln::lint {
namespace {

void pixelOutput(Check& it)
{
    const Reflection* shader = it.shader(Stage::ps);
    if (!shader || !it.counts("targets.count"))
        return;
    std::set<const Signal*> taken;
    for (int i = 0; i < pso::maxTargets; ++i) {
        const Signal* output = it.outputTo(i);
        const pso::PixelFormat format = it.format("targets.rt#", i);
        if (!output || format.isNone())
            continue;
        taken.insert(output);
        if (output->isUsed && numberTypeOf(format) != output->type &&
            !it.state.isOff("blend.rt#.write_mask", it.blendEntry(i)))
            it.report("targets.rt#", i, "The pixel shader outputs {} to target {}, which holds {}.", output->typeName(),
                      i, wordFor(numberTypeOf(format)));
    }
    if (it.isOn("blend.alpha_to_coverage"))
        taken.insert(shader->colorOutput(0));
    if (it.api.linksBySemantic && it.blends(0)) // It may be the second source colour.
        taken.insert(shader->colorOutput(1));
    for (std::uint32_t i = 0; i < pso::maxTargets; ++i) {
        if (const Signal* output = shader->colorOutput(i); output && output->isUsed && !taken.contains(output))
            it.report("targets.count", "The pixel shader's output {} has no target, and is dropped.", i).onlyNotes();
    }
}

void unwrittenChannel(Check& it)
{
    for (int i = 0; i < it.targetCount(); ++i) {
        const Signal* output = it.outputTo(i);
        const std::string_view layout =
            it.format("targets.rt#", i).name().substr(0, it.format("targets.rt#", i).name().find('_'));
        std::string kept;
        bool isShort = false;
        for (int channel = 0; channel < 4 && output; ++channel) {
            const bool isEnabled = it.number("blend.rt#.write_mask", it.blendEntry(i)) >> channel & 1;
            const bool isGiven = output->mask >> channel & 1;
            isShort = isShort || (isEnabled && !isGiven && layout.find("RGBA"[channel]) != std::string_view::npos);
            kept += isEnabled && isGiven ? std::string(1, "rgba"[channel]) : "";
        }
        if (isShort)
            it.report("blend.rt#.write_mask", it.blendEntry(i),
                      "Target {} is written in a channel that the pixel shader does not output.", i)
                .fixedBy(kept.empty() ? "none" : kept);
    }
}

void coverageOutput(Check& it)
{
    if (const Reflection* shader = it.shader(Stage::ps);
        shader && shader->hasOutput("SV_Coverage") && it.isOn("blend.alpha_to_coverage"))
        it.report("blend.alpha_to_coverage",
                  "The pixel shader outputs its own coverage, so alpha to coverage does nothing.")
            .fixedBy("false");
}

void threadGroupSize(Check& it)
{
    const Reflection* shader = it.shader(Stage::cs);
    const auto size = shader ? shader->threadGroup.value_or(std::array{1U, 1U, 1U}) : std::array{1U, 1U, 1U};
    if (size[2] > 64 || double(size[0]) * size[1] * size[2] > 1024)
        it.report("shader.cs", "A thread group of {} is past the limit of 1024 threads, 64 of them deep.",
                  fmt::join(size, " × "));
}

constexpr Rule outputRuleTable[] = {
    {"pixel_output", warning, warning, pixelOutput},
    {"unwritten_channel", warning, warning, unwrittenChannel},
    {"coverage_output", warning, allowed, coverageOutput},
    {"thread_group_size", error, warning, threadGroupSize},
};

} // namespace

constinit const RuleSet outputRules{outputRuleTable, slotsOf({Slot::blend, Slot::ps, Slot::cs})};

} // namespace psokiln::lint
