#include "lint/rule.h"
#include "state/vulkan_state.h"

/// Where Vulkan ties one group of state to another, so that a variant of a valid pipeline can be invalid.
namespace psokiln::lint {
namespace {

/// A pipeline that discards everything may leave out the rest, and recorders drop it.
void missingFragmentState(Check& it)
{
    if (!it.state.isOff("raster.discard") || isLibrary(it.state))
        return;
    bool hasColor = false;
    for (int i = 0; i < it.targetCount(); ++i)
        hasColor = hasColor || !it.format("targets.rt#", i).isNone();
    const bool hasDepth = !it.format("targets.depth").isNone() || !it.format("targets.stencil").isNone();
    const auto lacks = [&](std::string_view path) { return it.state.get(path).isAbsent(); };
    std::vector<std::string_view> missing;
    for (const auto& [what, isMissing] :
         {std::pair("viewport", lacks("viewport.count")), std::pair("multisample", lacks("samples.count")),
          std::pair("depth-stencil", hasDepth && lacks("depth.test")),
          std::pair("blend", hasColor && lacks("blend.rt0.enable"))}) {
        if (isMissing)
            missing.emplace_back(what);
    }
    if (!missing.empty())
        it.report("raster.discard", "The pipeline rasterizes, but lacks state to draw with: {}.",
                  fmt::join(missing, ", "))
            .fixedBy("true");
}

void lineModeWithCoverage(Check& it)
{
    const std::string_view mode = it.state.choice("raster.line_mode");
    for (const char* path : {"blend.alpha_to_coverage", "samples.alpha_to_one", "samples.shading"}) {
        if ((mode == "bresenham" || mode == "smooth") && it.isOn(path))
            it.report(path, "{} cannot be on with Bresenham or smooth lines.", pso::field(path).label)
                .fixedBy("default", "raster.line_mode");
    }
}

bool writesStencil(const Check& it, int face)
{
    const auto changes = [&](const char* pattern) {
        return it.counts(pattern, face) && it.state.choice(pattern, face) != "keep";
    };
    return it.isOn("stencil.enable") && !it.state.isOff("stencil.#.write_mask", face) &&
           std::ranges::any_of(std::array{"stencil.#.pass", "stencil.#.fail", "stencil.#.depth_fail"}, changes);
}

void readOnlyTarget(Check& it)
{
    const bool writesDepth = it.isOn("depth.write");
    if (!writesDepth && !it.isOn("stencil.enable"))
        return;
    const ReadOnlyAspects readOnly = readOnlyAspects(it.bytesOf(Slot::pass).view(), it.number("targets.subpass"));
    if (readOnly.depth && writesDepth)
        it.report("depth.write", "The pipeline writes depth, but its pass has the depth target read-only.")
            .fixedBy("false");
    for (int face = 0; face < 2 && readOnly.stencil && !it.format("targets.stencil").isNone(); ++face) {
        if (writesStencil(it, face))
            it.report("stencil.#.pass", face,
                      "The pipeline writes stencil, but its pass has the stencil target read-only.")
                .fixedBy("keep")
                .fixedBy("keep", "stencil.#.fail")
                .fixedBy("keep", "stencil.#.depth_fail");
    }
}

void partlyDynamic(Check& it)
{
    for (const vulkan::DynamicState& each : vulkan::dynamicStates()) {
        const auto fixed =
            std::ranges::find_if(each.fields, [&](auto* field) { return it.state.get(*field).isFixed(); });
        const auto left = std::ranges::find_if(each.fields, [&](auto* field) { return it.state.get(*field).dynamic; });
        if (fixed != each.fields.end() && left != each.fields.end() && pso::isDerivable(it.state.kind, (*fixed)->slot))
            it.report((*fixed)->path,
                      "Vulkan sets {} and {} at draw time together, or neither. A running game shows this edit, but to "
                      "bake it, set both.",
                      (*fixed)->path, (*left)->path);
    }
}

constexpr Rule vulkanRuleTable[] = {
    {partlyDynamicRule, allowed, error, partlyDynamic},
    {"missing_fragment_state", allowed, error, missingFragmentState},
    {"line_mode_with_coverage", allowed, error, lineModeWithCoverage},
    {"read_only_target", allowed, error, readOnlyTarget},
};

} // namespace

constinit const RuleSet vulkanRules{
    vulkanRuleTable, slotsOf({Slot::blend, Slot::rasterizer, Slot::depthStencil, Slot::pass, Slot::hints})};

} // namespace psokiln::lint
