#include "formats/foz/record.h"

#include "formats/zlib_stream.h"
#include "pso/text.h"

#include <charconv>
#include <fmt/format.h>

namespace psokiln::foz {
namespace {

struct TagInfo {
    std::string_view collection;
    std::string_view label;
};

constexpr TagInfo tags[] = {
    {"applicationInfo", "Application"},     {"samplers", "Sampler"},          {"setLayouts", "Set layout"},
    {"pipelineLayouts", "Pipeline layout"}, {"shaderModules", "Shader"},      {"renderPasses", "Render pass"},
    {"graphicsPipelines", "Pipeline"},      {"computePipelines", "Pipeline"}, {"link", "Link record"},
    {"raytracingPipelines", "Pipeline"},
};

constexpr std::string_view namePrefix = "0000000000000000";

} // namespace

std::string_view collectionOf(Tag tag)
{
    return tags[static_cast<std::size_t>(tag)].collection;
}

std::string_view label(Tag tag)
{
    return isKnown(tag) ? tags[static_cast<std::size_t>(tag)].label : "Unknown record";
}

std::string keyText(Key key)
{
    return fmt::format("{:016x}", key);
}

std::optional<Key> parseKey(std::string_view text)
{
    Key key = 0;
    const char* const end = std::to_address(text.end());
    const bool ok = text.size() == 16 && std::from_chars(std::to_address(text.begin()), end, key, 16).ptr == end;
    return ok ? std::optional(key) : std::nullopt;
}

std::string Name::describe() const
{
    return fmt::format("{} {:016x}", pso::lowerCase(label(tag)), key);
}

Frame Frame::read(Bytes file, std::uint64_t offset)
{
    pso::ByteReader in(file, offset);
    const std::string_view text = pso::asText(in.take(nameSize));
    Frame frame{std::nullopt, in.u32(), in.u32(), in.u32(), in.u32()};
    if (text.starts_with(namePrefix) && text.find_first_not_of("0123456789abcdef") == std::string_view::npos)
        frame.name = Name{static_cast<Tag>(*parseKey(text.substr(8, 16))), *parseKey(text.substr(24))};
    return frame;
}

Blob Frame::encode() const
{
    Blob bytes;
    pso::ByteWriter out(bytes);
    out.bytes(pso::asBytes(fmt::format("{:024x}{:016x}", static_cast<std::uint32_t>(name->tag), name->key)));
    for (const std::uint32_t field : {storedSize, encoding, crc, decodedSize})
        out.u32(field);
    return bytes;
}

std::uint64_t findFrame(Bytes file, std::uint64_t from)
{
    const std::string_view text = pso::asText(file);
    for (std::size_t at = text.find(namePrefix, from); at != std::string_view::npos;
         at = text.find(namePrefix, at + 1)) {
        if (Frame::read(file, at).isPlausible())
            return at;
    }
    return file.size();
}

SharedBytes Record::stored(std::span<const SourceFile> files) const
{
    return files[place.file].bytes.slice(place.offset + Frame::size, frame.storedSize);
}

Blob encodeRecord(const Name& name, Bytes payload)
{
    const bool deflate = name.tag != Tag::link;
    const Blob stored = deflate ? deflateToZlib(payload, Effort::fast) : Blob(payload.begin(), payload.end());
    Blob record = Frame{name, static_cast<std::uint32_t>(stored.size()), deflate ? Frame::deflated : Frame::plain,
                        pso::crc32(stored), static_cast<std::uint32_t>(payload.size())}
                      .encode();
    pso::ByteWriter(record).bytes(stored);
    return record;
}

Key hashWords(std::span<const std::uint32_t> words)
{
    Key state = 0xcbf2'9ce4'8422'2325;
    for (const std::uint32_t word : words)
        state = state * 0x100'0000'01b3 ^ word;
    return state;
}

Key linkKey(Key application, const Name& target)
{
    const auto low = [](Key key) { return static_cast<std::uint32_t>(key); };
    return hashWords(std::array{low(application), low(application >> 32), static_cast<std::uint32_t>(target.tag),
                                low(target.key), low(target.key >> 32)});
}

} // namespace psokiln::foz
