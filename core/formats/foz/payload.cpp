#include "formats/foz/payload.h"

#include "base/per_thread.h"
#include "formats/zlib_stream.h"
#include "runtime/vulkan/structure_paths.h"
#include "shader/read/spirv_module.h"

#include <psokiln/pso/bytecode.h>

#include <QByteArray>

#include <utility>

namespace psokiln::foz {
namespace {

std::optional<Tag> tagOfCollection(std::string_view member)
{
    for (auto tag = Tag::application; isKnown(tag); tag = static_cast<Tag>(static_cast<int>(tag) + 1)) {
        if (member == collectionOf(tag))
            return tag;
    }
    return member == vulkan::paths::secondPass ? std::optional(Tag::renderPass) : std::nullopt;
}

bool describe(Payload& payload, simdjson::dom::object collection)
{
    payload.body = collection;
    if (payload.tag == Tag::application)
        return true;
    if (payload.tag == Tag::link) {
        const auto application = keyIn(collection["application"]);
        const auto target = keyIn(collection["hash"]);
        std::uint64_t tag = 0;
        if (!application || !target || collection["tag"].get(tag))
            return false;
        payload.link = Link{*application, {static_cast<Tag>(tag), *target}};
        return true;
    }
    if (collection.size() != 1)
        return false;
    payload.key = parseKey(collection.begin().key());
    return payload.key && !collection.begin().value().get(payload.body);
}

} // namespace

PayloadReader::PayloadReader(Allowance* allowance) : m_allowance(allowance)
{
    if (m_parser.allocate(4096, maxJsonDepth))
        throw std::bad_alloc();
}

std::optional<Name> Identity::nameUnder(const Frame& frame, std::optional<Key> writtenKey) const
{
    if (key)
        return Name{tag, *key};
    if (link) {
        const Key canonical = linkKey(link->application, link->target);
        if (!writtenKey || !frame.name || differingDigits(*writtenKey, canonical) == 1)
            return Name{Tag::link, writtenKey && differingDigits(*writtenKey, canonical) > 1 ? *writtenKey : canonical};
    }
    return writtenKey ? std::optional(Name{tag, *writtenKey}) : std::nullopt;
}

std::uint32_t PayloadReader::encodingOf(Bytes stored)
{
    constexpr std::uint8_t deflateMethod = 8; // JSON starts with a brace, whose low bits differ.
    return !stored.empty() && (stored[0] & 0x0f) == deflateMethod ? Frame::deflated : Frame::plain;
}

Bytes PayloadReader::inflate(Bytes stored, std::uint32_t likelySize)
{
    if (encodingOf(stored) == Frame::plain)
        return stored;
    constexpr std::size_t usualRatioAtMost = 40;
    const std::size_t usual = stored.size() * usualRatioAtMost;
    const std::size_t likely = likelySize <= pso::maxComponentSize ? likelySize : 0;
    Inflation result = inflateZlib(stored, likely > 0 ? std::min(likely, usual) : usual, m_inflated);
    if (result == Inflation::tooLarge && likely > 0) {
        const std::size_t most = std::clamp(likely, usual, stored.size() * bestDeflateRatio);
        if (!m_allowance || most == usual || m_allowance->take(most - usual))
            result = inflateZlib(stored, most, m_inflated);
    }
    return result == Inflation::done ? m_inflated : Bytes();
}

std::optional<Payload> PayloadReader::read(Bytes stored, std::uint32_t likelySize)
{
    auto payload = parse(inflate(stored, likelySize));
    if (payload)
        payload->encoding = encodingOf(stored);
    return payload;
}

std::optional<Payload> PayloadReader::parse(Bytes decoded)
{
    const std::size_t jsonSize = std::min(pso::asText(decoded).find('\0'), decoded.size());
    simdjson::dom::object document;
    std::uint64_t version = 0;
    if (jsonSize == 0 || jsonSize > maxJsonSize || m_parser.parse(decoded.data(), jsonSize).get(document) ||
        document["version"].get(version) || version < oldestVersion || version > currentVersion)
        return std::nullopt;
    for (const auto [member, value] : document) {
        simdjson::dom::object collection;
        if (const auto tag = tagOfCollection(member); tag && !value.get(collection)) {
            Payload payload{{.tag = *tag, .size = static_cast<std::uint32_t>(decoded.size())}, member};
            payload.binary = decoded.subspan(std::min(jsonSize + 1, decoded.size()));
            return describe(payload, collection) ? std::optional(payload) : std::nullopt;
        }
    }
    return std::nullopt;
}

std::optional<Key> keyIn(simdjson::simdjson_result<simdjson::dom::element> element)
{
    std::string_view text;
    return element.get(text) ? std::nullopt : parseKey(text);
}

Blob moduleCode(const Payload& payload)
{
    if (std::string_view base64; !payload.body["code"].get(base64)) {
        const QByteArray code = QByteArray::fromBase64({base64.data(), static_cast<qsizetype>(base64.size())},
                                                       QByteArray::AbortOnBase64DecodingErrors);
        return {code.begin(), code.end()};
    }
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t codeSize = 0;
    if (payload.body["varintOffset"].get(offset) || payload.body["varintSize"].get(size) ||
        payload.body["codeSize"].get(codeSize) || !pso::fits(offset, size, payload.binary.size()) ||
        codeSize % 4 != 0 || codeSize / 4 > size || codeSize > pso::maxComponentSize)
        return {};

    // Without a branch on where each word ends, which no processor can predict.
    Blob code(codeSize + sizeof(std::uint32_t));
    std::uint8_t* const words = code.data();
    std::size_t produced = 0;
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    for (const std::uint8_t byte : payload.binary.subspan(offset, size)) {
        if (shift > 28 || produced == codeSize)
            return {};
        word |= static_cast<std::uint32_t>(byte & 0x7f) << shift;
        std::memcpy(words + produced, &word, sizeof(word));
        const std::uint32_t goesOn = 0U - (byte >> 7); // All ones, or none.
        produced += sizeof(word) & ~goesOn;
        word &= goesOn;
        shift = (shift + 7) & goesOn;
    }
    code.resize(produced == codeSize ? codeSize : 0);
    return code;
}

ModuleContent moduleContent(const Payload& payload)
{
    const Blob code = moduleCode(payload);
    const auto framing = pso::inspectBytecode(code);
    return {pso::contentId(code), pso::crc32(code), static_cast<std::uint32_t>(code.size()),
            framing && framing->kind == pso::BytecodeKind::spirv};
}

Blob decodeModule(Bytes stored, std::uint32_t size)
{
    constexpr std::uint32_t roomForJson = 4096;
    const auto payload = perThread<PayloadReader>().read(stored, 2 * size + roomForJson);
    return payload ? moduleCode(*payload) : Blob();
}

Key moduleKey(Bytes spirv)
{
    std::vector<std::uint32_t> words = wordsOf(spirv);
    words.push_back(0); // The module's flags.
    return hashWords(words);
}

Blob encodeModulePayload(Key key, Bytes spirv)
{
    Blob varints;
    for (std::uint32_t word : wordsOf(spirv)) {
        for (; word >= 0x80; word >>= 7)
            varints.push_back(static_cast<std::uint8_t>(word | 0x80));
        varints.push_back(static_cast<std::uint8_t>(word));
    }
    const std::string json = fmt::format(
        R"({{"version":{},"shaderModules":{{"{:016x}":{{"varintOffset":0,"varintSize":{},"codeSize":{},"flags":0}}}}}})",
        currentVersion, key, varints.size(), spirv.size());
    Blob payload(json.begin(), json.end());
    payload.push_back(0);
    pso::ByteWriter(payload).bytes(varints);
    return payload;
}

} // namespace psokiln::foz
