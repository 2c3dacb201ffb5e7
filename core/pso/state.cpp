#include <psokiln/pso/pixel_formats.h>
#include <psokiln/pso/state.h>

#include <algorithm>

namespace psokiln::pso {
namespace {

constexpr std::uint8_t storedFlag = 1;
constexpr std::uint8_t dynamicFlag = 2;
constexpr std::uint8_t textFlag = 4;

auto extraPosition(auto& extras, std::string_view path)
{
    return std::ranges::lower_bound(extras, path, std::less<>(), &Extra::path);
}

/// Vulkan states these only through extensions, so a pipeline that does not ask for them has none.
bool isVulkanExtension(const Field& field)
{
    return field.path == "raster.provoking_vertex" || field.path == "raster.line_mode" ||
           field.path.starts_with("raster.stipple");
}

} // namespace

Value valueFromApi(const Field& field, Api api, std::uint32_t number)
{
    if (field.type == FieldType::format)
        return Value::of(PixelFormat(api, number).bits());
    return Value::of(field.choices ? field.choices->fromApi(api, number) : number);
}

std::optional<std::uint32_t> numberInApi(const Field& field, Api api, std::uint32_t bits)
{
    if (field.type == FieldType::format)
        return PixelFormat(bits).number();
    return field.choices ? field.choices->toApi(api, bits) : bits;
}

const Value* FieldValues::find(FieldId id) const
{
    const auto found = std::ranges::lower_bound(m_entries, id, {}, &Entry::id);
    return found != m_entries.end() && found->id == id ? &found->value : nullptr;
}

void FieldValues::set(FieldId id, Value value)
{
    if (constexpr std::size_t usualCount = 16; m_entries.empty())
        m_entries.reserve(usualCount);
    const auto found = std::ranges::lower_bound(m_entries, id, {}, &Entry::id);
    if (found != m_entries.end() && found->id == id)
        found->value = std::move(value);
    else
        m_entries.insert(found, {id, std::move(value)});
}

void FieldValues::erase(FieldId id)
{
    std::erase_if(m_entries, [id](const Entry& entry) { return entry.id == id; });
}

std::size_t FieldValues::encodedSize() const
{
    std::size_t size = 2;
    for (const auto& [id, value] : m_entries)
        size += 3 + (value.stored ? 4 + value.text.size() : 0);
    return size;
}

void FieldValues::encode(ByteWriter& out) const
{
    out.u16(static_cast<std::uint16_t>(m_entries.size()));
    for (const auto& [id, value] : m_entries) {
        const bool isText = value.stored && !value.text.empty();
        out.u16(id);
        out.u8(static_cast<std::uint8_t>((value.stored ? storedFlag : 0) | (value.dynamic ? dynamicFlag : 0) |
                                         (isText ? textFlag : 0)));
        if (isText)
            out.text(value.text);
        else if (value.stored)
            out.u32(value.bits);
    }
}

std::optional<FieldValues> FieldValues::decode(ByteReader& in)
{
    FieldValues values;
    std::uint16_t count = in.u16();
    values.m_entries.reserve(std::min<std::size_t>(count, in.remaining()));
    for (; count > 0 && in.ok(); --count) {
        const FieldId id = in.u16();
        const std::uint8_t flags = in.u8();
        Value value{.stored = (flags & storedFlag) != 0, .dynamic = (flags & dynamicFlag) != 0};
        if (flags & textFlag)
            value.text = in.text();
        else if (value.stored)
            value.bits = in.u32();
        if (!values.empty() && id <= values.m_entries.back().id)
            return std::nullopt;
        values.m_entries.push_back({id, std::move(value)});
    }
    return in.ok() ? std::optional(std::move(values)) : std::nullopt;
}

State State::defaults(Slot slot, Api api, int targets)
{
    State state(slot);
    for (const Field& each : allFields()) {
        if (each.slot != slot || !each.existsIn(api) || isVulkanExtension(each))
            continue;
        const bool isOnePerPipeline =
            !traits(api).hasIndependentBlendSwitch && each.path.find(".logic_") != std::string::npos;
        if (!each.path.starts_with("blend.rt") || each.index < (isOnePerPipeline ? 1 : targets))
            state.set(each, Value::of(each.defaultBits));
    }
    return state;
}

const Value& State::get(const Field& field) const
{
    static const Value absent;
    const Value* value = m_values.find(field.id);
    return value ? *value : absent;
}

void State::set(const Field& field, Value value)
{
    if (value.isAbsent())
        m_values.erase(field.id);
    else
        m_values.set(field.id, std::move(value));
}

const Extra* State::findExtra(std::string_view path) const
{
    const auto found = extraPosition(m_extras, path);
    return found != m_extras.end() && found->path == path ? &*found : nullptr;
}

void State::setExtra(Extra extra)
{
    const auto found = extraPosition(m_extras, extra.path);
    if (found != m_extras.end() && found->path == extra.path)
        *found = std::move(extra);
    else
        m_extras.insert(found, std::move(extra));
}

void State::eraseExtra(std::string_view path)
{
    std::erase_if(m_extras, [path](const Extra& extra) { return extra.path == path; });
}

std::size_t State::encodedSize() const
{
    std::size_t size = 1 + m_values.encodedSize() + 4;
    for (const Extra& extra : m_extras)
        size += 8 + extra.path.size() + extra.json.size();
    return size;
}

void State::encodeInto(std::span<std::uint8_t> out) const
{
    ByteWriter writer(out);
    writer.u8(static_cast<std::uint8_t>(m_slot));
    m_values.encode(writer);
    writer.u32(static_cast<std::uint32_t>(m_extras.size()));
    for (const Extra& extra : m_extras) {
        writer.text(extra.path);
        writer.text(extra.json);
    }
}

Blob State::encode() const
{
    Blob blob(encodedSize());
    encodeInto(blob);
    return blob;
}

Result<State> State::decode(Bytes bytes)
{
    ByteReader in(bytes);
    State state(static_cast<Slot>(in.u8()));
    auto values = FieldValues::decode(in);
    for (std::uint32_t count = in.u32(); count > 0 && in.ok(); --count) {
        const std::string_view path = in.text();
        state.m_extras.push_back({std::string(path), std::string(in.text())});
    }
    if (!values || !in.finished() || !holdsState(state.m_slot) ||
        !std::ranges::is_sorted(state.m_extras, {}, &Extra::path))
        return fail(ErrorCode::invalidArgument, "These bytes are not a state group.");
    state.m_values = std::move(*values);
    return state;
}

} // namespace psokiln::pso
