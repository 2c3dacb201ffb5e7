#include "recipe/vertex_layout.h"

#include "shader/compile/semantics.h"

#include <psokiln/pso/pixel_formats.h>

#include <map>
#include <set>

namespace psokiln {
namespace {

std::uint32_t numberIn(const Settings& element, std::string_view path, std::uint32_t fallback)
{
    const Setting* setting = findSetting(element, path);
    return setting ? setting->valueFor(Api::vulkan).value_or(Value()).bits : fallback;
}

/// An element's own location, or else that of the input with its semantic, or else its position in the list.
Result<std::vector<std::uint32_t>> locationsOf(std::span<const Settings> elements, std::span<const Signal> inputs)
{
    const bool hasSemantics = std::ranges::any_of(inputs, [](const Signal& each) { return !each.semantic.empty(); });
    std::vector<std::uint32_t> locations;
    std::vector<std::size_t> unread;
    std::set<std::uint32_t> taken;
    for (const Signal& input : inputs)
        taken.insert(input.location);
    for (const Settings& element : elements) {
        std::uint32_t location = numberIn(element, "vertex.attr0.location", locations.size());
        const Setting* semantic = findSetting(element, "vertex.attr0.semantic");
        if (hasSemantics && semantic && !findSetting(element, "vertex.attr0.location")) {
            const auto input = std::ranges::find(
                inputs, fullSemantic(semantic->value, numberIn(element, "vertex.attr0.index", 0)), &Signal::semantic);
            if (input == inputs.end() && std::ranges::count(inputs, "", &Signal::semantic) > 0)
                return fail(Code::invalidRecipe, "No input of the vertex shader is known as {}. {}", semantic->value,
                            lostSemanticAdvice);
            if (input == inputs.end()) {
                unread.push_back(locations.size());
                locations.push_back(location);
                continue;
            }
            location = input->location;
        }
        taken.insert(locations.emplace_back(location));
    }
    // An element that the shader does not take must not feed another input by chance.
    for (const std::size_t element : unread) {
        while (!taken.insert(locations[element]).second)
            ++locations[element];
    }
    return locations;
}

} // namespace

Result<> applyVertexLayout(PipelineState& state, std::span<const Settings> elements, std::span<const Signal> inputs)
{
    struct Buffer {
        std::uint32_t end = 0; // Where the latest element ends.
        std::uint32_t extent = 0;
        std::optional<std::uint32_t> stride;
        std::uint32_t perInstance = 0;
    };
    KILN_TRY(const std::vector<std::uint32_t> locations, locationsOf(elements, inputs));
    std::map<std::uint32_t, Buffer> buffers;
    int index = 0;
    for (const Settings& element : elements) {
        State given(Slot::vertexLayout);
        for (const Setting& setting : element) {
            KILN_TRY(Value value, setting.valueFor(state.api));
            given.set(*setting.field, std::move(value));
        }
        const auto get = [&](std::string_view pattern) { return given.get(pso::field(pattern)); };
        const auto set = [&](std::string_view pattern, std::uint32_t fallback) {
            if (const Field& field = pso::field(pattern, index); field.existsIn(state.api))
                state.set(field, get(pattern).stored ? get(pattern) : Value::of(fallback));
        };
        if (traits(state.api).linksBySemantic && get("vertex.attr#.semantic").text.empty())
            return fail(Code::invalidRecipe, "Element {} of the vertex layout needs a \"semantic\".", index);
        Buffer& buffer = buffers[get("vertex.attr#.slot").bits];
        for (const auto* pattern : {"vertex.attr#.semantic", "vertex.attr#.index", "vertex.attr#.format",
                                    "vertex.attr#.slot", "vertex.attr#.per_instance"})
            set(pattern, 0);
        set("vertex.attr#.location", locations[static_cast<std::size_t>(index)]);
        set("vertex.attr#.offset", buffer.end);
        set("vertex.attr#.step_rate", get("vertex.attr#.per_instance").bits);
        buffer.end = state.get("vertex.attr#.offset", index++).bits +
                     pso::PixelFormat(get("vertex.attr#.format").bits).byteSize();
        buffer.extent = std::max(buffer.extent, buffer.end);
        buffer.perInstance |= get("vertex.attr#.per_instance").bits;
        if (get("vertex.buffer#.stride").stored)
            buffer.stride = get("vertex.buffer#.stride").bits;
    }
    state.set(pso::field("vertex.count"), Value::of(static_cast<std::uint32_t>(index)));
    if (!traits(state.api).describesVertexBuffers)
        return {};
    index = 0;
    for (const auto& [slot, buffer] : buffers) {
        state.set(pso::field("vertex.buffer#.slot", index), Value::of(slot));
        state.set(pso::field("vertex.buffer#.stride", index), Value::of(buffer.stride.value_or(buffer.extent)));
        state.set(pso::field("vertex.buffer#.per_instance", index++), Value::of(buffer.perInstance));
    }
    return {};
}

} // namespace psokiln
