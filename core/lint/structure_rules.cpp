#include "lint/rule.h"
#include "pso/text.h"

#include <set>

/// Targets, stages and vertex layouts: what only a recompile can change, so these rules offer no fixes.
namespace psokiln::lint {
namespace {

bool isGraphics(const Check& it)
{
    return it.state.kind == PipelineKind::graphics;
}

void targetCount(Check& it)
{
    if (it.number("targets.count") > pso::maxTargets)
        it.report("targets.count", "A pipeline has at most 8 colour targets.");
    for (int i = it.targetCount(); i < pso::maxTargets; ++i) {
        if (!it.format("targets.rt#", i).isNone())
            it.report("targets.rt#", i, "Target {} has a format, but the pipeline has only {} colour targets.", i,
                      it.targetCount());
    }
}

void colorTargetFormat(Check& it)
{
    for (int i = 0; i < it.targetCount(); ++i) {
        if (const pso::PixelFormat format = it.format("targets.rt#", i);
            format.hasDepth() || format.hasStencil() || format.name().find("TYPELESS") != std::string_view::npos)
            it.report("targets.rt#", i, "Colour cannot be drawn to {}.", format.name());
    }
}

void depthTargetFormat(Check& it)
{
    if (const pso::PixelFormat format = it.format("targets.depth");
        !format.isNone() && !format.hasDepth() && !format.hasStencil())
        it.report("targets.depth", "{} is not a depth format.", format.name());
}

void sampleCount(Check& it)
{
    if (it.counts("samples.count") && !std::has_single_bit(it.number("samples.count")))
        it.report("samples.count", "The sample count is 1, 2, 4, 8, 16, 32 or 64.");
}

void samplesWithoutTargets(Check& it)
{
    if (it.number("samples.count") > 1 && it.targetCount() == 0 && it.format("targets.depth").isNone())
        it.report("samples.count", "MSAA with no target at all needs a recent runtime and driver.");
}

void sampleShadingRange(Check& it)
{
    if (const float share = it.state.get("samples.min_shading").real();
        it.counts("samples.min_shading") && !(share >= 0 && share <= 1))
        it.report("samples.min_shading", "The share of samples that is shaded runs from 0 to 1.");
}

void tessellationStages(Check& it)
{
    if (it.has(Stage::hs) != it.has(Stage::ds))
        it.report(it.has(Stage::hs) ? "shader.hs" : "shader.ds",
                  "Hull and domain shaders come together, and this pipeline has only one.");
}

void patchTopology(Check& it)
{
    if (!it.counts("topology"))
        return;
    const bool isPatches = it.state.choice("topology") == "patch";
    const bool takesPatches =
        it.api.hasStreamOutput && (it.has(Stage::gs) || it.state.get("stream_out.entries").stored);
    if (it.has(Stage::hs) && !isPatches)
        it.report("topology", "Tessellation needs patches as its topology.");
    else if (isPatches && it.has(Stage::vs) && !it.has(Stage::hs) && !takesPatches)
        it.report("topology", "The topology is patches, but no stage takes them.");
    else if (it.counts("tessellation.control_points") && it.number("tessellation.control_points") == 0)
        it.report("tessellation.control_points", "A patch needs at least one control point.");
}

void restartWithList(Check& it)
{
    const std::string_view topology = it.state.choice("topology");
    if (it.isOn("primitive_restart") && !topology.empty() && topology.find("strip") == std::string_view::npos &&
        topology != "triangle_fan")
        it.report("primitive_restart", "Strip restart on a list needs an extension that not every driver has.");
}

void missingStage(Check& it)
{
    if (isGraphics(it) ? !it.has(Stage::vs) && !it.has(Stage::ms) : !it.has(Stage::cs))
        it.report(isGraphics(it) ? "shader.vs" : "shader.cs", "The pipeline has {} shader.",
                  isGraphics(it) ? "neither a vertex nor a mesh" : "no compute")
            .onlyWarnsIf(isGraphics(it));
}

void meshStages(Check& it)
{
    if (!it.has(Stage::ms) && !it.has(Stage::as))
        return;
    const Reflection* pixels = it.shader(Stage::ps);
    if (!it.has(Stage::ms))
        it.report("shader.as", "An amplification shader needs a mesh shader.");
    else if (it.has(Stage::vs) || it.has(Stage::hs) || it.has(Stage::ds) || it.has(Stage::gs))
        it.report("shader.ms", "A mesh shader replaces the vertex, hull, domain and geometry shaders.");
    else if (it.api.hasStreamOutput && (it.attributeCount() > 0 || it.state.get("stream_out.entries").stored))
        it.report("shader.ms", "A mesh pipeline has no vertex layout and no stream output.");
    else if (pixels && pixels->kind == pso::BytecodeKind::dxbc)
        it.report("shader.ps", "Every shader of a mesh pipeline must be DXIL.");
}

void viewCount(Check& it)
{
    if (it.number("views.count") > 4)
        it.report("views.count", "At most 4 views can be drawn at once.");
}

void duplicateAttribute(Check& it)
{
    std::set<std::string> seen;
    for (int i = 0; i < it.attributeCount(); ++i) {
        const std::string input = it.api.linksBySemantic
                                      ? pso::upperCase(it.state.get("vertex.attr#.semantic", i).text) +
                                            std::to_string(it.number("vertex.attr#.index", i))
                                      : fmt::format("location {}", it.number("vertex.attr#.location", i));
        if (!seen.insert(input).second)
            it.report(it.api.linksBySemantic ? "vertex.attr#.semantic" : "vertex.attr#.location", i,
                      "Two attributes feed {}.", input);
    }
}

void vertexStepRate(Check& it)
{
    for (int i = 0; i < it.attributeCount(); ++i) {
        if (it.state.isOff("vertex.attr#.per_instance", i) && it.number("vertex.attr#.step_rate", i) != 0)
            it.report("vertex.attr#.step_rate", i, "An attribute that advances with each vertex has step rate 0.");
    }
}

void vertexBuffer(Check& it)
{
    if (it.number("vertex.count") > pso::maxVertexInputs && it.api.linksBySemantic)
        it.report("vertex.count", "A vertex has at most 32 attributes.");
    std::set<std::uint32_t> buffers;
    for (int i = 0; i < pso::maxVertexInputs && it.counts("vertex.buffer#.slot", i); ++i) {
        if (!buffers.insert(it.number("vertex.buffer#.slot", i)).second)
            it.report("vertex.buffer#.slot", i, "Two vertex buffers have this number.");
    }
    for (int i = 0; i < it.attributeCount(); ++i) {
        const std::uint32_t slot = it.number("vertex.attr#.slot", i);
        if (it.api.linksBySemantic && slot > 15)
            it.report("vertex.attr#.slot", i,
                      "Vertex buffers are numbered up to 31, and by some accounts only up to 15.")
                .onlyWarnsIf(slot <= 31);
        else if (it.api.describesVertexBuffers && !buffers.contains(slot))
            it.report("vertex.attr#.slot", i, "The attribute is read from buffer {}, which is not described.", slot);
    }
}

void attributeAlignment(Check& it)
{
    constexpr std::uint32_t appendAligned = 0xffff'ffff;
    for (int i = 0; i < it.attributeCount(); ++i) {
        const std::uint32_t alignment = std::clamp(it.format("vertex.attr#.format", i).byteSize(), 1U, 4U);
        if (const std::uint32_t offset = it.number("vertex.attr#.offset", i);
            offset != appendAligned && offset % alignment != 0)
            it.report("vertex.attr#.offset", i, "Older runtimes need this offset to be a multiple of {}.", alignment);
    }
}

void attributeConventions(Check& it)
{
    std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> paceOfBuffer;
    for (int i = 0; i < it.attributeCount(); ++i) {
        const std::pair pace(it.number("vertex.attr#.per_instance", i), it.number("vertex.attr#.step_rate", i));
        if (paceOfBuffer.emplace(it.number("vertex.attr#.slot", i), pace).first->second != pace)
            it.report("vertex.attr#.per_instance", i, "Attributes of one buffer should all advance at the same rate.");
        if (const std::string& semantic = it.state.get("vertex.attr#.semantic", i).text;
            !semantic.empty() && semantic.back() >= '0' && semantic.back() <= '9')
            it.report("vertex.attr#.semantic", i, "A semantic should not end in a digit: give that as its index.");
    }
}

constexpr Rule structureRuleTable[] = {
    {"target_count", error, allowed, targetCount},
    {"color_target_format", error, error, colorTargetFormat},
    {"depth_target_format", warning, error, depthTargetFormat},
    {"sample_count", error, error, sampleCount},
    {"samples_without_targets", warning, allowed, samplesWithoutTargets},
    {"sample_shading_range", allowed, error, sampleShadingRange},
    {"tessellation_stages", error, error, tessellationStages},
    {"patch_topology", error, error, patchTopology},
    {"restart_with_list", allowed, warning, restartWithList},
    {"missing_stage", error, allowed, missingStage},
    {"mesh_stages", error, error, meshStages},
    {"view_count", error, allowed, viewCount},
    {"duplicate_attribute", error, error, duplicateAttribute},
    {"vertex_step_rate", error, allowed, vertexStepRate},
    {"vertex_buffer", error, error, vertexBuffer},
    {"attribute_alignment", warning, allowed, attributeAlignment},
    {"attribute_conventions", warning, allowed, attributeConventions},
};

} // namespace

constinit const RuleSet structureRules{structureRuleTable, slotsOf({Slot::vertexLayout, Slot::ps})};

} // namespace psokiln::lint
