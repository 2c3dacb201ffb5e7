#include "runtime/vulkan/structure_json.h"

#include "runtime/vulkan/refusal.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace psokiln::vulkan {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr int deepestJson = 16;
constexpr std::string_view base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string toBase64(std::span<const std::byte> bytes)
{
    std::string text;
    std::uint32_t bits = 0;
    int count = 0;
    for (const std::byte byte : bytes) {
        bits = bits << 8 | std::to_integer<std::uint32_t>(byte);
        for (count += 8; count >= 6;)
            text += base64Digits[bits >> (count -= 6) & 63];
    }
    if (count > 0)
        text += base64Digits[bits << (6 - count) & 63];
    return text.append((0 - text.size()) % 4, '=');
}

pso::Blob fromBase64(std::string_view text)
{
    pso::Blob bytes;
    std::uint32_t bits = 0;
    int count = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        bits = bits << 6 | (base64Digits.find(digit) & 63);
        count += 6;
        if (count >= 8)
            bytes.push_back(static_cast<std::uint8_t>(bits >> (count -= 8)));
    }
    return bytes;
}

template <typename T> T itemAt(const std::byte* item, std::size_t size = sizeof(T))
{
    T value{};
    std::memcpy(static_cast<void*>(&value), item, size);
    return value;
}

void requireForm(bool isRight, std::string_view name)
{
    if (!isRight)
        throw Refusal(pso::ErrorCode::invalidArgument, fmt::format("Its \"{}\" is malformed.", name));
}

/// Parsing takes any depth, but copying and printing recurse.
bool nestsWithin(const Json& json, int depth)
{
    return !json.is_structured() ||
           (depth > 0 && std::ranges::all_of(json, [&](const Json& it) { return nestsWithin(it, depth - 1); }));
}

/// Null if the object lacks it.
const Json& memberOf(const Json& object, std::string_view name)
{
    static const Json missing;
    const auto found = object.find(name);
    return name.empty() ? object : found == object.end() ? missing : *found;
}

} // namespace

Json parse(std::string_view text)
{
    Json json = Json::parse(text, nullptr, false);
    if (!nestsWithin(json, deepestJson))
        throw Refusal(pso::ErrorCode::invalidArgument, "Its description nests too deeply.");
    if (json.is_discarded())
        throw Refusal(pso::ErrorCode::invalidArgument, "Its description is malformed.");
    return json;
}

OrderedJson JsonWriter::write(const Structure& structure, const void* object) const
{
    OrderedJson json = OrderedJson::object();
    for (const Member& member : structure.members) {
        if (OrderedJson value = write(member, object); !value.is_null())
            (member.name.empty() ? json : json[member.name]) = std::move(value);
    }
    forEachLink(structure, object, [&](const Structure& known, const void* link) {
        json[paths::chain].emplace_back(write(known, link))[paths::linkType] = *known.type;
    });
    return json;
}

OrderedJson JsonWriter::write(const Member& member, const void* owner) const
{
    const std::byte* items = member.itemsIn(owner);
    if (!member.isSequence())
        return items ? writeItem(member, items) : nullptr;
    const std::size_t length = items ? member.lengthIn(owner) : 0;
    if (length == 0 && !member.isAlwaysListed)
        return nullptr;
    if (member.type == Member::Type::byte)
        return toBase64({items, length});
    OrderedJson list = OrderedJson::array();
    for (std::size_t i = 0; i < length; ++i)
        list.push_back(writeItem(member, items + i * member.size));
    return list;
}

OrderedJson JsonWriter::writeItem(const Member& member, const std::byte* item) const
{
    switch (member.type) {
    case Member::Type::structure: return write(*member.structure, item);
    case Member::Type::handle:
        return itemAt<std::uint64_t>(item) == 0 ? nullptr : expand(*member.structure, itemAt<std::uint64_t>(item));
    case Member::Type::real: // JSON has no infinity, which is a common way to say "no limit" of a sampler.
        return std::clamp(itemAt<float>(item), std::numeric_limits<float>::lowest(), std::numeric_limits<float>::max());
    case Member::Type::signedNumber: return itemAt<std::int32_t>(item);
    default: return itemAt<std::uint64_t>(item, member.size);
    }
}

pso::SharedBytes componentOf(const OrderedJson& json)
{
    return pso::SharedBytes::copyOf(pso::asBytes(Json(json).dump()));
}

void forEachLink(const Structure& structure, const void* object,
                 const std::function<void(const Structure&, const void*)>& visit)
{
    // Links are read as bytes: a newer Vulkan's sType is no value of this one's enumeration.
    const auto next = [](const void* link) {
        return itemAt<const std::byte*>(static_cast<const std::byte*>(link) + offsetof(VkBaseInStructure, pNext));
    };
    for (const std::byte* link = structure.type ? next(object) : nullptr; link; link = next(link)) {
        const Structure* known = structure.link(itemAt<std::uint32_t>(link));
        if (!known)
            throw Refusal(pso::ErrorCode::unsupported, beyondLibrary(nameOfUnknown(itemAt<std::uint32_t>(link))));
        if (!known->isIncidental())
            visit(*known, link);
    }
}

void JsonReader::read(const Structure& structure, const Json& json, void* object)
{
    for (const Member& member : structure.members)
        read(member, memberOf(json, member.name), object);
    if (!structure.type)
        return;
    std::memcpy(object, &*structure.type, sizeof(VkStructureType));
    for (const Json& item : memberOf(json, paths::chain)) {
        const Json& type = memberOf(item, paths::linkType);
        requireForm(type.is_number_unsigned(), paths::linkType);
        const Structure* link = structure.link(type);
        if ((!takesLink || takesLink(type)) && link && !link->isIncidental())
            read(*link, item, append(*link, object));
    }
}

void JsonReader::read(const Member& member, const Json& json, void* owner)
{
    if (json.is_null()) {
        if (member.setLength)
            member.setLength(owner, 0);
    } else if (member.type == Member::Type::byte) {
        requireForm(json.is_string(), member.name);
        const pso::Blob bytes = fromBase64(json.get_ref<const std::string&>());
        std::ranges::copy(std::as_bytes(std::span(bytes)), place(member, owner, bytes.size()));
    } else if (!member.isSequence()) {
        readItem(member, json, place(member, owner, 1));
    } else {
        requireForm(json.is_array(), member.name);
        if (!member.setLength && member.lengthIn(owner) == 0) // Vulkan would not look at it.
            return;
        if (!member.setLength)
            requireLength(json.size(), member.lengthIn(owner), member.name);
        for (std::byte* item = place(member, owner, json.size()); const Json& each : json)
            readItem(member, each, std::exchange(item, item + member.size));
    }
}

void JsonReader::readItem(const Member& member, const Json& json, std::byte* item)
{
    const auto store = [&](auto value) { std::memcpy(item, &value, member.size); };
    if (member.type == Member::Type::structure) {
        read(*member.structure, json, item);
    } else if (member.type == Member::Type::handle) {
        store(create ? create(json) : 0);
    } else if (member.type == Member::Type::real) {
        requireForm(json.is_number() && std::abs(json.get<double>()) <= std::numeric_limits<float>::max(), member.name);
        store(json.get<float>());
    } else {
        requireForm(json.is_number_integer(), member.name);
        store(json.get<std::uint64_t>() & (member.type == Member::Type::enumeration ? INT32_MAX : UINT64_MAX));
    }
}

std::byte* JsonReader::allocate(std::size_t size)
{
    return static_cast<std::byte*>(
        std::memset(m_memory.allocate(size + 1), 0, size + 1)); // A text ends in the spare byte.
}

std::byte* JsonReader::place(const Member& member, void* owner, std::size_t length)
{
    std::byte* inOwner = static_cast<std::byte*>(owner) + member.offset;
    if (member.shape == Member::Shape::single || member.shape == Member::Shape::array)
        return inOwner;
    std::byte* items = length == 0 ? nullptr : allocate(length * member.size);
    std::memcpy(inOwner, static_cast<const void*>(&items), sizeof(items));
    if (member.setLength)
        member.setLength(owner, length);
    return items;
}

const char* JsonReader::keep(std::string_view text)
{
    auto* kept = reinterpret_cast<char*>(allocate(text.size()));
    std::ranges::copy(text, kept);
    return kept;
}

void* JsonReader::append(const Structure& link, void* object)
{
    auto* last = static_cast<VkBaseOutStructure*>(object);
    for (; last->pNext; last = last->pNext)
        requireForm(last->pNext->sType != link.type, paths::chain);
    return last->pNext = reinterpret_cast<VkBaseOutStructure*>(allocate(link.size));
}

void forEachHandle(const Structure& structure, Json& json, const std::function<void(Json& handle)>& visit)
{
    for (const Member& member : structure.members) {
        if (member.isAlwaysListed)
            json.emplace(member.name, Json::array());
        if (!member.structure || !json.contains(member.name))
            continue;
        for (Json& item : json[member.name]) {
            if (member.type == Member::Type::handle)
                visit(item);
            else
                forEachHandle(*member.structure, item, visit);
        }
    }
}

void requireLength(std::size_t listed, std::size_t length, std::string_view what)
{
    if (listed != 0 && listed != length)
        throw Refusal(pso::ErrorCode::invalidArgument,
                      fmt::format("It lists {} {}, and should list {}.", listed, what, length));
}

} // namespace psokiln::vulkan
