#include "formats/foz/record_decoder.h"

#include "runtime/vulkan/structure_json.h"

#include <nlohmann/json.hpp>

namespace psokiln::foz {
namespace {

constexpr std::size_t keyDigits = 16;

constexpr auto hexDigits = [] {
    std::array<bool, 256> table{};
    for (const unsigned char digit : std::string_view("0123456789abcdef"))
        table[digit] = true;
    return table;
}();

bool isHexDigit(char c)
{
    return hexDigits[static_cast<unsigned char>(c)];
}

/// Half of a key lies on one side of any of its digits. This has no branch, as none could be predicted.
inline bool mayBeInKey(const char* digit, std::ptrdiff_t side)
{
    return isHexDigit(digit[0]) + isHexDigit(digit[2 * side]) + isHexDigit(digit[5 * side]) +
               isHexDigit(digit[7 * side]) ==
           4;
}

decltype(Content::references) partsOf(const Payload& layout)
try {
    decltype(Content::references) parts;
    nlohmann::json body = nlohmann::json::parse(simdjson::minify(layout.body));
    forEachPart(layout.tag, body, [&](Tag tag, const nlohmann::json& part) {
        if (const Key key = parseKey(part.get<std::string>()).value_or(0))
            parts.push_back({key, tag});
    });
    return parts;
} catch (const nlohmann::json::exception&) {
    return {}; // It is reported once a pipeline uses it.
}

/// Every key in what a payload was decoded to.
void forEachKey(Decoded& decoded, const auto& visit)
{
    if (decoded.key)
        visit(*decoded.key);
    for (Reference& reference : decoded.content.references)
        visit(reference.key);
}

} // namespace

std::optional<Decoded> RecordDecoder::decode(Bytes stored, std::uint32_t likelySize)
{
    constexpr std::size_t longestPattern = 64U << 10;
    const Bytes text = m_payloads.inflate(stored, likelySize);
    std::optional<Decoded> decoded;
    // A NUL starts a module's code, and a backslash could spell a key that takeOutKeys() misses.
    if (const std::string_view view = pso::asText(text); view.size() <= longestPattern &&
                                                         view.find('\0') == std::string_view::npos &&
                                                         view.find('\\') == std::string_view::npos) {
        takeOutKeys(text);
        if (const auto& pattern =
                m_memory.patterns.get(pso::contentId(pso::asBytes(m_pattern)), [this] { return decodePattern(); })) {
            decoded = *pattern;
            forEachKey(*decoded, [this](Key& key) { key = m_keys[key]; });
        }
    }
    if (!decoded)
        decoded = decodeText(text);
    if (!decoded)
        return std::nullopt;
    decoded->encoding = PayloadReader::encodingOf(stored);
    if (const auto& both = decoded->content.references; decoded->link)
        decoded->link = Link{both[0].key, both[1].name()};
    return decoded;
}

std::optional<Decoded> RecordDecoder::decodeText(Bytes text)
{
    const auto payload = m_payloads.parse(text);
    if (!payload)
        return std::nullopt;
    Decoded decoded{*payload};
    if (const auto& link = payload->link)
        decoded.content.references = {{link->application, Tag::application}, {link->target.key, link->target.tag}};
    else if (payload->tag == Tag::module)
        decoded.content.body = moduleContent(*payload);
    else if (payload->tag == Tag::pipelineLayout || payload->tag == Tag::setLayout)
        decoded.content.references = partsOf(*payload);
    else if (const auto pipeline = isPipeline(payload->tag) ? decodePipeline(*payload) : std::nullopt)
        decoded.content = pack(*pipeline, m_memory);
    return decoded;
}

/// Numbers each string of sixteen hex digits. One of them lies on every sixteenth character, so only those are tried.
void RecordDecoder::takeOutKeys(Bytes text)
{
    m_pattern.assign(pso::asText(text));
    m_keys.assign(1, 0);
    const std::string_view view = pso::asText(text);
    for (std::size_t probe = keyDigits; probe < view.size(); probe += keyDigits) {
        if (probe + keyDigits / 2 < view.size() && mayBeInKey(&view[probe], 1) + mayBeInKey(&view[probe], -1) == 0)
            continue;
        std::size_t start = probe + 1;
        while (start > 1 && probe + 1 - start < keyDigits && isHexDigit(view[start - 1]))
            --start;
        if (start > probe || start + keyDigits >= view.size() || view[start - 1] != '"' ||
            view[start + keyDigits] != '"')
            continue;
        if (const Key key = parseKey(view.substr(start, keyDigits)).value_or(0)) {
            for (std::size_t digit = keyDigits, number = m_keys.size(); digit-- > 0; number /= 16)
                m_pattern[start + digit] = "0123456789abcdef"[number % 16];
            m_keys.push_back(key);
        }
    }
}

/// Null unless each number ends up in one reference and nowhere else.
std::unique_ptr<const Decoded> RecordDecoder::decodePattern()
{
    std::optional<Decoded> decoded = decodeText(pso::asBytes(m_pattern));
    const auto isAlsoInState = [](const Reference& it) {
        return isPipeline(it.tag) || (it.tag == Tag::module && !it.stage);
    };
    if (!decoded || decoded->tag == Tag::module ||
        (isPipeline(decoded->tag) && std::ranges::any_of(decoded->content.references, isAlsoInState)))
        return nullptr;
    std::vector<Key> numbers;
    forEachKey(*decoded, [&](Key number) { numbers.push_back(number); });
    std::erase(numbers, 0);
    std::ranges::sort(numbers);
    const bool isEachOnce = numbers.size() == m_keys.size() - 1 &&
                            std::ranges::adjacent_find(numbers) == numbers.end() &&
                            (numbers.empty() || numbers.back() == numbers.size());
    return isEachOnce ? std::make_unique<Decoded>(std::move(*decoded)) : nullptr;
}

Content pack(const DecodedPipeline& pipeline, DecoderMemory& memory)
{
    Content content;
    const auto refer = [&](Tag tag, Key key, std::optional<Stage> stage = {}) {
        if (key != 0 || isPipeline(tag))
            content.references.push_back({key, tag, stage});
    };
    for (const Key library : pipeline.libraries)
        refer(tagOf(pipeline.state.kind), library);
    if (pipeline.base != 0)
        content.references.push_back({.key = pipeline.base, .tag = tagOf(pipeline.state.kind), .isBase = true});
    for (const Key module : pipeline.attachedModules)
        refer(Tag::module, module);
    for (const Stage stage : pso::allStages)
        refer(Tag::module, pipeline.modules[stage], stage);
    for (const Key layout : pipeline.layouts)
        refer(Tag::pipelineLayout, layout);
    refer(Tag::renderPass, pipeline.renderPass);

    auto state = std::make_shared<SharedState>(SharedState{{}, pipeline.libraryParts, pipeline.bakedName});
    for (const Slot slot : pso::allSlots) {
        if (!pso::holdsState(slot) || pipeline.state.group(slot).empty())
            continue;
        Blob bytes = pipeline.state.group(slot).encode();
        state->groups.push_back(memory.groups.get(pso::contentId(bytes), [&] {
            return std::make_shared<SharedState::Group>(
                SharedState::Group{slot, pso::Component::of(pso::kindOf(slot), SharedBytes(std::move(bytes)))});
        }));
    }
    content.body = std::move(state);
    return content;
}

DecodedPipeline unpack(const Content& content, PipelineKind kind)
{
    DecodedPipeline pipeline{.state = PipelineState(kind, Api::vulkan),
                             .libraryParts = content.state()->libraryParts,
                             .bakedName = content.state()->bakedName};
    for (const auto& group : content.state()->groups)
        pipeline.state.group(group->slot) = State::decode(group->encoded.stored.view()).value_or(State(group->slot));
    for (const Reference& reference : content.references) {
        if (reference.stage)
            pipeline.modules[*reference.stage] = reference.key;
        else if (reference.tag == Tag::module)
            pipeline.attachedModules.push_back(reference.key);
        else if (reference.tag == Tag::pipelineLayout)
            pipeline.layouts.push_back(reference.key);
        else if (reference.tag == Tag::renderPass)
            pipeline.renderPass = reference.key;
        else if (reference.isBase)
            pipeline.base = reference.key;
        else
            pipeline.libraries.push_back(reference.key);
    }
    return pipeline;
}

void forEachPart(Tag tag, nlohmann::json& body, const std::function<void(Tag partTag, nlohmann::json& part)>& visit)
{
    using vulkan::structureOf;
    if (tag == Tag::pipelineLayout)
        forEachHandle(structureOf<VkPipelineLayoutCreateInfo>(), body, std::bind_front(visit, Tag::setLayout));
    else if (tag == Tag::setLayout)
        forEachHandle(structureOf<VkDescriptorSetLayoutCreateInfo>(), body, std::bind_front(visit, Tag::sampler));
}

} // namespace psokiln::foz
