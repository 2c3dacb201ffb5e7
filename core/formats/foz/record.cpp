#include "formats/foz/record.h"

#include "formats/zlib_stream.h"
#include "pso/text.h"

#include <fmt/compile.h>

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

/// A digit's value, and 16 for any other character. A large file has millions of keys, and from_chars is slow.
using DigitTable = std::array<std::uint8_t, 256>;

constexpr DigitTable digitTable(bool takesCapitals)
{
    DigitTable table{};
    table.fill(16);
    for (std::uint8_t value = 0; value < 16; ++value) {
        table["0123456789abcdef"[value]] = value;
        table[(takesCapitals ? "0123456789ABCDEF" : "0123456789abcdef")[value]] = value;
    }
    return table;
}

constexpr DigitTable anyCase = digitTable(true);
constexpr DigitTable lowerCaseOnly = digitTable(false);

std::optional<Key> parseDigits(std::string_view text, const DigitTable& table)
{
    Key key = 0;
    unsigned seen = 0;
    for (const unsigned char digit : text.substr(0, 16)) {
        key = key << 4 | table[digit];
        seen |= table[digit];
    }
    return text.size() == 16 && seen < 16 ? std::optional(key) : std::nullopt;
}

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
    return fmt::format(FMT_COMPILE("{:016x}"), key);
}

bool isKeyText(std::string_view text, Key key)
{
    return parseDigits(text, lowerCaseOnly) == key;
}

std::optional<Key> parseKey(std::string_view text)
{
    return parseDigits(text, anyCase);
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
    if (!text.starts_with(namePrefix))
        return frame;
    const auto tag = parseDigits(text.substr(8, 16), lowerCaseOnly);
    if (const auto key = parseDigits(text.substr(24), lowerCaseOnly); tag && key)
        frame.name = Name{static_cast<Tag>(*tag), *key};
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
