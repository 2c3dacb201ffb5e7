#include "analysis/cause_text.h"

#include "base/wording.h"
#include "pso/text.h"
#include "query/component_names.h"
#include "state/state_summary.h"

#include <psokiln/pso/field_text.h>

#include <set>

namespace psokiln {
namespace {

std::optional<Slot> slotOfGroup(std::string_view axis)
{
    const GroupAxis* found = findIn(groupAxes, axis, &GroupAxis::name);
    return found ? std::optional(found->slot) : std::nullopt;
}

constexpr std::string_view targetAdvice =
    "The same shaders draw to different kinds of target. Give cameras, scene captures and render textures the same "
    "formats and the same anti-aliasing, and drop quality levels that differ only in those.";
constexpr std::string_view actionAdvice =
    "The same things are drawn in passes that differ only in whether they clear, load or store their targets. Give "
    "the cameras that draw them the same background type, and the same depth and opaque texture settings.";
constexpr std::string_view mirrorAdvice =
    "The same things are drawn mirrored and not. Avoid negative scales, or mirror the mesh itself.";
constexpr std::string_view defineAdvice = "Each value of this define is compiled. Cut it, exclude the combinations "
                                          "that the game never draws, or make it a branch in the shader.";
constexpr std::string_view engineAdvice =
    "The engine sets this, not the material. It usually means that the same things are drawn from several cameras or "
    "passes. Show a graphics programmer the values and their pipelines.";

/// The first whose text starts the axis applies.
constexpr std::pair<std::string_view, std::string_view> adviceByAxis[] = {
    {"keyword=", "The same things are drawn with this keyword and without it. Turn the feature off, or on, for all of "
                 "them: in the materials, the renderers or the quality settings. Or make it a branch in the shader."},
    {allDefinesAxis, "The same sources are compiled with defines that take each other's place, so no single one saves "
                     "as much. Use fewer of these sets."},
    {"material.shader", "These shaders are used with the same keywords and state. Where they look alike, make them one "
                        "shader with parameters."},
    {"material.pass", "A shader is drawn in several passes. Turn off those that a material does not need, such as "
                      "shadows, motion vectors or the depth prepass for small or distant things."},
    {"shader.ps", "These differ only in their pixel shader. Let materials that look alike share a parent, and turn "
                  "static switches into ordinary parameters."},
    {"shader.cs", "Each compute shader is a pipeline. Only turning off the features that use them saves any."},
    {"shader.",
     "One look is drawn on several kinds of mesh, or with several kinds of vertex animation. Untick the usages "
     "that a material does not need, and keep vertex offsets to the materials that show them."},
    {"vertex", "One material is used on meshes that store their vertices differently. Export them with the same UV "
               "channels, vertex colours and precision, and use one compression setting."},
    {"raster.cull",
     "The same things are drawn with different culling. Avoid mirroring objects with a negative scale, and "
     "make a material always two-sided or never."},
    {"raster.front_ccw", mirrorAdvice},
    {"extra.appBackface", mirrorAdvice},
    {"raster.depth_bias",
     "Each amount of bias is a pipeline. Agree on one or two amounts for decals, and for shadows."},
    {"raster.slope_bias",
     "Each amount of bias is a pipeline. Agree on one or two amounts for decals, and for shadows."},
    {"raster",
     "The same shaders are drawn with different culling, fill or bias. Agree on a few settings, and keep debug "
     "views such as wireframe out of the recording."},
    {"blend", "The same shaders are blended in several ways. Premultiplied alpha gives both alpha-blended and additive "
              "looks with one state."},
    {"depth",
     "The same shaders are drawn with different depth or stencil state. Put them all in the depth prepass or none, "
     "and keep outlines, masks and decal receiving to the things that need them."},
    {"stencil",
     "The same shaders are drawn with different stencil state. Keep outlines, masks and decal receiving to the "
     "things that need them."},
    {"targets", targetAdvice},
    {"samples", targetAdvice},
    {"pass", targetAdvice},
    {"topology", "The same shaders draw different kinds of primitive. Export meshes as triangle lists."},
    {"bindings", "The same shaders are bound in several ways. A graphics programmer can give them one layout."},
    {"limits", "The same compute shader runs under several limits. Keep the ones that were measured to help."},
    {"extra.load_actions", actionAdvice},
    {"extra.store_actions", actionAdvice},
    {"extra.stages.",
     "Each set of specialization constants is a pipeline. Move those that change often into a constant buffer."},
};

ColumnValue keywordValue(const Cause& cause, const Cause::Value& value, const Pipeline& example)
{
    const std::string* define = findKeyword(example, keywordOfAxis(cause.axis));
    if (define && define->find('=') != std::string::npos)
        return {std::string(valueOfKeyword(*define)), std::string(valueOfKeyword(*define))};
    return value.key == 0 ? ColumnValue{"off", "Off"} : ColumnValue{"on", "On"};
}

} // namespace

std::string keywordOfAxis(std::string_view axis)
{
    constexpr std::string_view start = "keyword=";
    return axis.starts_with(start) ? std::string(axis.substr(start.size())) : "";
}

std::string adviceOn(const Cause& cause, const Archive& archive, std::span<const KeywordUse> keywords)
{
    const KeywordUse* use = findIn(keywords, keywordOfAxis(cause.axis), &KeywordUse::name);
    if (use && !use->changesCode(archive))
        return use->describe(archive);
    return std::string(
        pso::trimmed(fmt::format("{} {}", adviceOn(cause.axis, archive), use ? use->describe(archive) : "")));
}

std::string titleOfAxis(std::string_view axis)
{
    const auto slot = slotOfGroup(axis);
    return slot ? std::string(label(*slot)) : axis == allDefinesAxis ? "All keywords together" : titleOfPath(axis);
}

std::string_view adviceOn(std::string_view axis, const Archive& archive)
{
    if (archive.capabilities().hasDefines && !keywordOfAxis(axis).empty())
        return defineAdvice;
    const auto found =
        std::ranges::find_if(adviceByAxis, [&](const auto& each) { return axis.starts_with(each.first); });
    return found == std::end(adviceByAxis) ? engineAdvice : found->second;
}

std::vector<ColumnValue> describeValues(const Archive& archive, const Cause& cause, std::size_t most)
{
    const auto slot = slotOfGroup(cause.axis);
    const bool isKeyword = cause.axis.starts_with("keyword=");
    const auto column = findColumn(archive, isKeyword ? "name" : slot ? name(*slot) : cause.axis);
    const ComponentNames components(archive);
    std::vector<ColumnValue> values;
    std::set<std::string> texts;
    std::set<std::string> labels;
    for (const Cause::Value& each : std::span(cause.values).first(std::min(most, cause.values.size()))) {
        const Pipeline& example = archive[each.example];
        ColumnValue value = isKeyword                  ? keywordValue(cause, each, example)
                            : each.key == 0 || !column ? ColumnValue{"absent", "Not used"}
                                                       : column->valueOf(archive, example);
        if (slot && each.key != 0 && example.components[*slot] != noComponent) {
            if (std::string own = components.name(example.components[*slot]); own.starts_with(value.label))
                value.label = std::move(own);
        }
        if (const Field* field = column ? column->field : nullptr;
            field && pso::kindOf(field->slot) == ComponentKind::shader && !example.defines().empty() && each.key != 0)
            value.label = sourceOfStage(archive, example, static_cast<Stage>(field->slot)).entry;
        if (!labels.insert(value.label).second)
            value.label += ", as in " + example.name;
        if (!texts.insert(value.text).second && slot)
            value.text = value.label;
        values.push_back(std::move(value));
    }
    return values;
}

std::string describeSaving(std::uint64_t saves, std::uint64_t total)
{
    const std::uint64_t percent = total == 0 ? 0 : (100 * saves + total / 2) / total;
    return fmt::format("{} of {} ({}{} %)", grouped(saves), grouped(total), percent == 0 && saves > 0 ? "under " : "",
                       saves > 0 ? std::max<std::uint64_t>(percent, 1) : 0);
}

} // namespace psokiln
