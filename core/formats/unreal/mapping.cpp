#include "formats/unreal/mapping.h"

#include "pso/text.h"

#include <psokiln/pso/pixel_formats.h>

#include <fmt/format.h>
#include <map>

namespace psokiln::unreal {
namespace {

// The choices that Unreal's numbers stand for, from 0.
constexpr std::string_view operations = "add subtract min max rev_subtract";
constexpr std::string_view factors =
    "zero one src_color inv_src_color src_alpha inv_src_alpha dest_alpha inv_dest_alpha dest_color inv_dest_color "
    "blend_factor inv_blend_factor src1_color inv_src1_color src1_alpha inv_src1_alpha";
constexpr std::string_view comparisons = "less less_equal greater greater_equal equal not_equal never always";
constexpr std::string_view stencilOps = "keep zero replace incr_sat decr_sat invert incr decr";
constexpr std::string_view fills = "point wireframe solid";
constexpr std::string_view culls = "none back front"; // Clockwise is the back.
constexpr std::string_view clips = "true false";
constexpr std::string_view primitives = "triangle triangle_strip line quad point rectangle";
constexpr std::string_view asItIs;

std::uint32_t bitsOf(const Field& field, std::string_view choices, std::uint32_t number)
{
    if (choices.empty())
        return field.type == FieldType::boolean && number > 1 ? number | pso::ChoiceSet::unknownFlag : number;
    const auto names = pso::split(choices, ' ');
    return number < names.size() ? field.choices->find(names[number]).value() : number | pso::ChoiceSet::unknownFlag;
}

/// Nothing for a choice that Unreal lacks.
std::optional<std::uint32_t> numberOf(const Field& field, std::string_view choices, std::uint32_t bits)
{
    if (field.choices && !field.choices->at(bits))
        return bits & ~pso::ChoiceSet::unknownFlag;
    if (choices.empty())
        return bits;
    const auto names = pso::split(choices, ' ');
    const auto found = std::ranges::find(names, field.choices->at(bits)->name);
    return found == names.end() ? std::nullopt : std::optional(static_cast<std::uint32_t>(found - names.begin()));
}

/// Visits each derivable member that is one field: its pattern, index, number and choices.
void forEachField(auto& it, const Layout& layout, const auto& visit)
{
    for (int i = 0; auto& blend : it.blends) {
        visit("blend.rt#.op", i, blend.op, operations);
        visit("blend.rt#.src", i, blend.source, factors);
        visit("blend.rt#.dst", i, blend.destination, factors);
        visit("blend.rt#.op_alpha", i, blend.alphaOp, operations);
        visit("blend.rt#.src_alpha", i, blend.alphaSource, factors);
        visit("blend.rt#.dst_alpha", i, blend.alphaDestination, factors);
        visit("blend.rt#.write_mask", i++, blend.writeMask, asItIs);
    }
    visit("blend.independent", 0, it.isIndependent, asItIs);
    visit("blend.alpha_to_coverage", 0, it.alphaToCoverage, asItIs);
    visit("raster.depth_bias", 0, it.depthBias, asItIs);
    visit("raster.slope_bias", 0, it.slopeBias, asItIs);
    visit("raster.fill", 0, it.fill, fills);
    visit("raster.cull", 0, it.cull, culls);
    visit("raster.depth_clip", 0, it.clamps, clips);
    visit("raster.multisample", 0, it.allowsMsaa, asItIs);
    if (layout.hasLineAntialiasing)
        visit("raster.antialiased_lines", 0, it.antialiasesLines, asItIs);
    visit("depth.write", 0, it.writesDepth, asItIs);
    visit("depth.func", 0, it.depthTest, comparisons);
    if (layout.tailSize > 0)
        visit("depth.bounds_test", 0, it.tail[layout.tailSize - 1], asItIs);
    for (int i = 0; auto& face : it.faces) {
        visit("stencil.#.func", i, face.test, comparisons);
        visit("stencil.#.fail", i, face.fail, stencilOps);
        visit("stencil.#.depth_fail", i, face.depthFail, stencilOps);
        visit("stencil.#.pass", i, face.pass, stencilOps);
        visit("stencil.#.read_mask", i, it.readMask, asItIs);
        visit("stencil.#.write_mask", i++, it.writeMask, asItIs);
    }
}

class StateDecoder {
public:
    StateDecoder(const Record& record, const Layout& layout)
        : m_record(record), m_layout(layout), m_state(kindOf(record.type), Api::unreal)
    {
    }

    PipelineState run()
    {
        if (m_layout.hasSecondWord)
            keep(Slot::hints, "second_word", m_record.secondWord);
        if (m_record.type == Record::Type::graphics) {
            decodeDerivable(m_record.state);
            decodeTargets(m_record.state);
            decodeOptions(m_record.state);
            decodeElements();
        } else if (m_record.type == Record::Type::rayTracing) {
            keep(Slot::options, "payload_size", m_record.ray[0]);
            keepNamed(Slot::options, "stage", m_record.ray[1], "0 1 2 3 4 5 ray_generation miss hit_group callable");
            keep(Slot::options, "indexes_hit_groups", m_record.ray[2]);
        }
        return std::move(m_state);
    }

private:
    void set(std::string_view pattern, std::uint32_t bits, int index = 0)
    {
        m_state.set(pso::field(pattern, index), Value::of(bits));
    }

    /// What has no field is an extra, unless it is zero.
    void keep(Slot slot, std::string path, std::uint64_t number)
    {
        if (number != 0)
            m_state.group(slot).setExtra({std::move(path), std::to_string(number)});
    }

    void keepNamed(Slot slot, std::string path, std::uint32_t number, std::string_view names)
    {
        if (const auto all = pso::split(names, ' '); number != 0 && number < all.size())
            m_state.group(slot).setExtra({std::move(path), fmt::format("\"{}\"", all[number])});
        else
            keep(slot, std::move(path), number);
    }

    /// Unreal has few switches: a value of its own says "off".
    void decodeDerivable(GraphicsState it)
    {
        const GraphicsState off;
        if (!it.faces[1].isEnabled && it.faces[1] != off.faces[1])
            m_state.group(Slot::hints)
                .setExtra({"unused_back_stencil", fmt::format("[{},{},{},{}]", it.faces[1].test, it.faces[1].fail,
                                                              it.faces[1].depthFail, it.faces[1].pass)});
        keep(Slot::hints, "back_stencil_enabled", it.faces[1].isEnabled);
        keep(Slot::hints, "front_stencil_disabled", it.faces[1].isEnabled && !it.faces[0].isEnabled);
        set("stencil.enable", it.faces[0].isEnabled || it.faces[1].isEnabled);
        if (!it.faces[1].isEnabled)
            it.faces[1] = it.faces[0];
        forEachField(it, m_layout,
                     [&](std::string_view pattern, int index, std::uint32_t number, std::string_view choices) {
                         set(pattern, bitsOf(pso::field(pattern, index), choices, number), index);
                     });
        for (int i = 0; i < pso::maxTargets; ++i)
            set("blend.rt#.enable", it.blends[i] != GraphicsState::Blend{.writeMask = it.blends[i].writeMask}, i);
        set("depth.test", it.depthTest != off.depthTest || it.writesDepth);
        m_state.deriveImpliedSwitches();
    }

    void decodeTargets(const GraphicsState& it)
    {
        constexpr std::string_view loads = "none load clear";
        constexpr std::string_view stores = "none store resolve";
        const auto formatOf = [](std::uint32_t number) { return pso::PixelFormat(Api::unreal, number).bits(); };
        set("targets.count", it.targetCount);
        for (std::uint32_t i = 0; const GraphicsState::Target& target : it.targets) {
            if (i < it.targetCount || target.format != 0)
                set("targets.rt#", formatOf(target.format), static_cast<int>(i));
            keep(Slot::targets, fmt::format("rt{}.flags", i), target.flags);
            keepNamed(Slot::targets, fmt::format("rt{}.load", i), target.load, loads);
            keepNamed(Slot::targets, fmt::format("rt{}.store", i++), target.store, stores);
        }
        set("targets.depth", formatOf(it.depthFormat));
        keep(Slot::targets, "depth.flags", it.depthFlags);
        keepNamed(Slot::targets, "depth.load", it.depthActions[0], loads);
        keepNamed(Slot::targets, "stencil.load", it.depthActions[1], loads);
        keepNamed(Slot::targets, "depth.store", it.depthActions[2], stores);
        keepNamed(Slot::targets, "stencil.store", it.depthActions[3], stores);
        set("samples.count", std::max(it.samples, 1U));
        keep(Slot::targets, "samples_unset", it.samples == 0);
        set("targets.subpass", it.subpassIndex);
        keep(Slot::targets, "subpass_hint", it.subpassHint);
        keep(Slot::targets, "fragment_density_map", it.hasDensityMap);
    }

    void decodeOptions(const GraphicsState& it)
    {
        set("topology", bitsOf(pso::field("topology"), primitives, it.primitive));
        set("views.count", it.views);
        if (m_layout.tailSize == it.tail.size()) {
            keep(Slot::options, "allows_variable_rate_shading", it.tail[0]);
            keep(Slot::options, "unknown_switch", it.tail[1]);
        }
    }

    void decodeElements()
    {
        std::map<std::uint32_t, std::uint32_t> strides;
        int i = 0;
        for (const VertexElement& element : m_record.elements) {
            set("vertex.attr#.location", element.attribute, i);
            set("vertex.attr#.format", pso::PixelFormat(Api::unreal, pso::firstUnrealVertexType + element.type).bits(),
                i);
            set("vertex.attr#.slot", element.stream, i);
            set("vertex.attr#.offset", element.offset, i);
            set("vertex.attr#.per_instance",
                bitsOf(pso::field("vertex.attr#.per_instance"), asItIs, element.isPerInstance), i);
            if (strides.try_emplace(element.stream, element.stride).first->second != element.stride)
                m_state.group(Slot::vertexLayout)
                    .setExtra({fmt::format("attr{}.stride", i), std::to_string(element.stride)});
            ++i;
        }
        set("vertex.count", static_cast<std::uint32_t>(std::exchange(i, 0)));
        for (const auto& [stream, stride] : strides) {
            set("vertex.buffer#.slot", stream, i);
            set("vertex.buffer#.stride", stride, i++);
        }
    }

    const Record& m_record;
    const Layout& m_layout;
    PipelineState m_state;
};

} // namespace

PipelineKind kindOf(Record::Type type)
{
    return type == Record::Type::graphics  ? PipelineKind::graphics
           : type == Record::Type::compute ? PipelineKind::compute
                                           : PipelineKind::rayTracing;
}

PipelineState decodeState(const Record& record, const Layout& layout)
{
    return StateDecoder(record, layout).run();
}

void encodeState(const PipelineState& wanted, Record& record, const Layout& layout)
{
    if (record.type != Record::Type::graphics)
        return;
    const PipelineState before = decodeState(record, layout);
    const GraphicsState original = record.state;
    const GraphicsState off;
    GraphicsState& it = record.state;
    forEachField(it, layout, [&]<typename T>(std::string_view pattern, int index, T& number, std::string_view choices) {
        number = static_cast<T>(
            numberOf(pso::field(pattern, index), choices, wanted.get(pattern, index).bits).value_or(number));
    });
    for (int i = 0; i < pso::maxTargets; ++i) {
        if (wanted.isOff("blend.rt#.enable", i))
            it.blends[i] = {.writeMask = it.blends[i].writeMask};
    }
    if (wanted.isOff("depth.test"))
        std::tie(it.depthTest, it.writesDepth) = std::pair(off.depthTest, off.writesDepth);

    const auto isUnchanged = [&](const Field* field) {
        return !field->path.starts_with("stencil.") || wanted.get(*field) == before.get(*field);
    };
    if (std::ranges::all_of(pso::fieldsOf(Slot::depthStencil), isUnchanged)) {
        it.faces = original.faces;
    } else if (wanted.isOff("stencil.enable")) {
        it.faces = off.faces;
    } else {
        it.faces[0].isEnabled = it.faces[1].isEnabled = 1;
        if (it.faces[0] == it.faces[1] && !original.faces[1].isEnabled)
            it.faces[1] = off.faces[1]; // The front speaks for both.
    }
}

} // namespace psokiln::unreal
