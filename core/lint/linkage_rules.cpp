#include "lint/rule.h"
#include "pso/text.h"
#include "shader/read/newer_spirv.h"

/// What each stage takes, against what the stage or the vertex layout before it gives.
namespace psokiln::lint {
namespace {

std::string describe(const Check& it, const Signal& signal)
{
    return it.api.linksBySemantic ? fmt::format("{}{}", signal.name, signal.index)
                                  : fmt::format("location {}", signal.location);
}

/// D3D's hardware makes these up where no stage supplies them.
bool isGenerated(const Signal& input)
{
    constexpr std::array names{"SV_VertexID",          "SV_InstanceID",   "SV_PrimitiveID",
                               "SV_IsFrontFace",       "SV_SampleIndex",  "SV_Coverage",
                               "SV_InnerCoverage",     "SV_GSInstanceID", "SV_ViewID",
                               "SV_Barycentrics",      "SV_ShadingRate",  "SV_RenderTargetArrayIndex",
                               "SV_ViewportArrayIndex"};
    return std::ranges::any_of(names, [&](const char* each) { return pso::equalIgnoringCase(input.name, each); });
}

void unreadableShader(Check& it)
{
    for (const Stage stage : pso::allStages) {
        if (it.api.hasShaderCode() && it.has(stage) && !it.shader(stage))
            it.report(pathOf(stage),
                      "The {} has no valid bytecode to reflect, so its inputs, outputs and bindings were not checked.",
                      wordFor(stage));
    }
}

void newerShader(Check& it)
{
    for (const Stage stage : pso::allStages) {
        if (const Reflection* shader = it.shader(stage); shader && !shader->newerFeatures.empty())
            it.report(pathOf(stage), "The {} {}. It was checked without.", wordFor(stage),
                      describeNewer(shader->newerFeatures));
    }
}

/// Two stages that follow each other.
struct Link {
    Check& check;
    Stage from;
    const Reflection& source;
    Stage to;
    const Reflection& user;

    /// `rest` follows "The pixel shader takes".
    template <typename... Values> void complain(fmt::format_string<Values...> rest, Values&&... values) const
    {
        check.report(pathOf(to), "The {} takes {}", wordFor(to), fmt::format(rest, std::forward<Values>(values)...));
    }
    void complainOfMissing(const Signal& input) const
    {
        complain("{}, which the {} does not output.", describe(check, input), wordFor(from));
    }
    void complainOfType(const Signal& input, const Signal& output) const
    {
        complain("{} as {}, but the {} outputs {}.", describe(check, input), input.typeName(), wordFor(from),
                 output.typeName());
    }
};

void matchLocations(const Link& link)
{
    for (const Signal& input : link.user.inputs) {
        const auto output = std::ranges::find_if(link.source.outputs, [&](const Signal& each) {
            return each.location == input.location && (each.mask & input.mask);
        });
        std::uint32_t written = 0;
        for (const Signal& each : link.source.outputs)
            written |= each.location == input.location ? each.mask : 0;
        if (input.isUsed && output == link.source.outputs.end())
            link.complainOfMissing(input);
        else if (input.isUsed && (output->type != input.type || (input.mask & ~written)))
            link.complainOfType(input, *output);
    }
}

const Signal* findSemantic(std::span<const Signal> signals, const Signal& wanted)
{
    return findIf(signals, [&](const Signal& each) {
        return pso::equalIgnoringCase(each.name, wanted.name) && each.index == wanted.index;
    });
}

void matchSemantics(const Link& link, std::span<const Signal> outputs, std::span<const Signal> inputs)
{
    // After these stages, a primitive is no longer one that the hardware has counted.
    const bool makesPrimitives = link.from == Stage::gs || link.from == Stage::ms;
    const bool needsEveryComponent = link.from == Stage::ms || link.from == Stage::hs;
    for (const Signal& input : inputs) {
        const Signal* output = findSemantic(outputs, input);
        if (!output) {
            if (!isGenerated(input) || (makesPrimitives && pso::equalIgnoringCase(input.name, "SV_PrimitiveID")))
                link.complainOfMissing(input);
        } else if (link.from != Stage::ms && (output->location != input.location || (input.mask & ~output->mask))) {
            link.complain("{} as {} in register {}, but the {} puts {} in register {}.", describe(link.check, input),
                          input.typeName(), input.location, wordFor(link.from), output->typeName(), output->location);
        } else if (output->type != input.type || output->precision != input.precision ||
                   (needsEveryComponent && std::popcount(output->mask) != std::popcount(input.mask))) {
            link.complainOfType(input, *output);
        }
    }
    for (const Signal& output : link.from == Stage::hs ? outputs : std::span<const Signal>()) {
        if (!findSemantic(inputs, output))
            link.complain("no {}, but must declare all that the hull shader outputs.", describe(link.check, output));
    }
}

void matchTessellation(const Link& link)
{
    constexpr std::array domains{"an unknown domain", "isolines", "triangles", "quads"};
    const auto domainOf = [&](const Reflection& shader) {
        return domains[shader.domain < domains.size() ? shader.domain : 0];
    };
    matchSemantics(link, link.source.patchConstants, link.user.patchConstants);
    if (link.source.controlPointsOut != link.user.controlPointsIn)
        link.complain("{} control points, but the hull shader outputs {}.", link.user.controlPointsIn,
                      link.source.controlPointsOut);
    if (link.source.domain != link.user.domain)
        link.complain("{}, but the hull shader tessellates {}.", domainOf(link.user), domainOf(link.source));
}

void matchDirect3d(const Link& link)
{
    constexpr std::uint32_t noRasterizedStream = 0xffff'ffff;
    const std::uint32_t stream = link.to == Stage::ps && link.check.state.get("stream_out.entries").stored
                                     ? link.check.number("stream_out.rasterized")
                                     : 0;
    if (stream == noRasterizedStream)
        return;
    auto outputs = filtered(link.source.outputs, [&](const Signal& each) { return each.stream == stream; });
    if (link.from == Stage::ms)
        std::ranges::copy(link.source.patchConstants, std::back_inserter(outputs));
    matchSemantics(link, outputs, link.user.inputs);
    if (link.from == Stage::hs && link.to == Stage::ds)
        matchTessellation(link);
    if (link.to == Stage::ps && !link.source.hasOutput("SV_Position"))
        link.check.report(pathOf(link.from), "The {} outputs no position to rasterize.", wordFor(link.from))
            .onlyWarnsIf(true);
}

void stageLinkage(Check& it)
{
    std::optional<Stage> previous;
    for (const Stage stage : {Stage::vs, Stage::hs, Stage::ds, Stage::gs, Stage::ms, Stage::ps}) {
        if (!it.has(stage))
            continue;
        if (previous && it.shader(*previous) && it.shader(stage))
            (it.api.linksBySemantic ? matchDirect3d
                                    : matchLocations)({it, *previous, *it.shader(*previous), stage, *it.shader(stage)});
        previous = stage;
    }
}

/// Spells a primitive as a value of "topology", with "_adj" for adjacency.
std::string_view topologyOf(Primitive primitive)
{
    constexpr std::array names{"", "point", "line", "triangle", "", "", "line_adj", "triangle_adj", "patch"};
    return names.at(static_cast<std::size_t>(primitive));
}

void geometryInput(Check& it)
{
    const Reflection* geometry = it.shader(Stage::gs);
    const Reflection* hull = it.shader(Stage::hs);
    if (!geometry || (it.has(Stage::hs) && !hull))
        return;
    const std::string_view takes = topologyOf(geometry->primitive);
    const std::string_view gets = hull ? topologyOf(hull->primitive) : it.state.choice("topology");
    // D3D12 leaves adjacency to draw time, but a tessellator never makes any.
    if (takes.empty() || gets.empty() || (hull ? takes == gets : takes.starts_with(gets)))
        return;
    const auto wordsFor = [](std::string_view topology) {
        return pso::lowerCase(pso::choices::topology.at(*pso::choices::topology.find(topology))->label);
    };
    it.report(hull ? "shader.gs" : "topology", "The geometry shader takes {}, but {} {}.", wordsFor(takes),
              hull ? "tessellation makes" : "the topology is", wordsFor(gets));
}

void vertexInput(Check& it)
{
    const Reflection* shader = it.shader(Stage::vs);
    if (!shader || !it.counts("vertex.count"))
        return;
    const bool bySemantic = it.api.linksBySemantic;
    for (const Signal& input : shader->inputs) {
        const auto feeds = [&](int i) {
            return bySemantic ? pso::equalIgnoringCase(it.state.get("vertex.attr#.semantic", i).text, input.name) &&
                                    it.number("vertex.attr#.index", i) == input.index
                              : it.number("vertex.attr#.location", i) == input.location;
        };
        int attribute = 0;
        while (attribute < it.attributeCount() && !feeds(attribute))
            ++attribute;
        if (attribute == it.attributeCount()) {
            if (bySemantic ? !isGenerated(input) : input.isUsed)
                it.report("vertex.count", "The vertex shader takes {}, which the vertex layout does not supply.",
                          describe(it, input));
        } else if (const NumberType stored = numberTypeOf(it.format("vertex.attr#.format", attribute));
                   stored != input.type && input.isUsed) {
            it.report("vertex.attr#.format", attribute, "The vertex shader takes {} as {}, but the layout stores {}.",
                      describe(it, input), input.typeName(), wordFor(stored))
                .onlyWarnsIf(true);
        }
    }
}

constexpr Rule linkageRuleTable[] = {
    {"shader_not_checked", Severity::note, Severity::note, unreadableShader},
    {"newer_shader", allowed, Severity::note, newerShader},
    {"stage_linkage", error, error, stageLinkage},
    {"geometry_input", error, allowed, geometryInput},
    {"vertex_input", error, error, vertexInput},
};

} // namespace

constinit const RuleSet linkageRules{linkageRuleTable, slotsOf({Slot::vertexLayout}, everyShader)};

} // namespace psokiln::lint
