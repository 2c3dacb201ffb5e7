#include "formats/foz/outliner.h"

#include "formats/foz/mapping.h"
#include "formats/foz/pipeline_decoder.h"

namespace psokiln::foz {
namespace {

namespace ondemand = simdjson::ondemand;

/// Members that are read into one slot and bear on no other.
constexpr std::pair<std::string_view, Slot> separateMembers[] = {
    {"colorBlendState", Slot::blend},
    {"rasterizationState", Slot::rasterizer},
    {"depthStencilState", Slot::depthStencil},
    {"vertexInputState", Slot::vertexLayout},
};

void mix(ContentId& hash, std::uint64_t word)
{
    // Each step can be undone, so texts collide only as often as their own hashes do.
    const std::uint64_t product = (static_cast<std::uint64_t>(hash) ^ word) * 0x9e37'79b9'7f4a'7c15;
    hash = ContentId{(product ^ product >> 29) + 1};
}

void mix(ContentId& hash, std::string_view text)
{
    mix(hash, static_cast<std::uint64_t>(pso::contentId(pso::asBytes(text))));
}

/// Splits a payload into its references and hashes of the rest. It skips over what it hashes, so the text is known to
/// be valid only if it has been met before. Throws simdjson_error on anything that it does not expect.
class Skimmer {
public:
    Outline outline;
    KeyOffsets offsets;

    Skimmer(ondemand::document& document, const char* text, const Name& name) : m_text(text), m_name(name)
    {
        mix(m_hashes.common, static_cast<std::uint64_t>(name.tag));
        int members = 0;
        for (ondemand::field field : document.get_object()) {
            const std::string_view member = field.unescaped_key();
            expect(member == (members++ == 0 ? "version" : collectionOf(name.tag)));
            if (members == 1)
                mix(m_hashes.common, textOf(field.value()));
            else
                skimCollection(field.value().get_object());
        }
        expect(m_bodies == 1 && members == 2 && document.current_location().error() == simdjson::OUT_OF_BOUNDS);
    }

    ContentId wholeKey() const { return pso::contentIdOf(std::span(&m_hashes, 1)); }

    pso::PerSlot<ContentId> slotKeys() const
    {
        pso::PerSlot<ContentId> keys{};
        for (const Slot slot : pso::allSlots) {
            mix(keys[slot] = m_hashes.common, static_cast<std::uint64_t>(slot));
            if (pso::stageOf(slot))
                mix(keys[slot], static_cast<std::uint64_t>(m_hashes.stages));
        }
        for (std::size_t i = 0; i < std::size(separateMembers); ++i)
            mix(keys[separateMembers[i].second], static_cast<std::uint64_t>(m_hashes.separate[i]));
        return keys;
    }

private:
    static void expect(bool holds)
    {
        if (!holds)
            throw simdjson::simdjson_error(simdjson::INCORRECT_TYPE);
    }

    static std::string_view textOf(ondemand::value value)
    {
        const ondemand::json_type type = value.type();
        if (type == ondemand::json_type::object)
            return value.get_object().value().raw_json();
        return type == ondemand::json_type::array ? value.get_array().value().raw_json().value()
                                                  : value.raw_json_token();
    }

    std::uint32_t offsetOf(const char* position) const { return static_cast<std::uint32_t>(position - m_text); }

    Key keyOf(ondemand::value value, std::uint32_t& offset) const
    {
        offset = offsetOf(&value.raw_json_token().front()) + 1;
        const auto key = parseKey(value.get_string());
        expect(key.has_value());
        return *key;
    }

    void skimCollection(ondemand::object collection)
    {
        for (ondemand::field entry : collection) {
            offsets.own = offsetOf(entry.key().raw());
            expect(parseKey(entry.unescaped_key()) == m_name.key);
            ++m_bodies;
            for (ondemand::field field : entry.value().get_object()) {
                const std::string_view member = field.unescaped_key();
                skimMember(member, field.value());
            }
        }
    }

    void skimMember(std::string_view member, ondemand::value value)
    {
        if (member == "layout") {
            expect(std::exchange(outline.layout, keyOf(value, offsets.layout)) == 0);
        } else if (member == "renderPass") {
            outline.renderPass = keyOf(value, offsets.renderPass);
        } else if (member == "stage" && m_name.tag == Tag::compute) {
            skimStage(value.get_object());
        } else if (member == "stages") {
            for (ondemand::object stage : value.get_array())
                skimStage(stage);
        } else {
            const auto* separate =
                std::ranges::find(separateMembers, member, &std::pair<std::string_view, Slot>::first);
            ContentId& hash =
                separate == std::end(separateMembers) ? m_hashes.common : m_hashes.separate[separate - separateMembers];
            mix(hash, member);
            mix(hash, textOf(value));
        }
    }

    void skimStage(ondemand::object json)
    {
        std::optional<Stage> stage;
        std::optional<Key> module;
        std::uint32_t offset = 0;
        for (ondemand::field field : json) {
            const std::string_view member = field.unescaped_key();
            mix(m_hashes.stages, member);
            if (member == "module") {
                expect(!std::exchange(module, keyOf(field.value(), offset)));
            } else if (member == "stage") {
                const std::uint64_t bit = field.value().get_uint64();
                expect(!std::exchange(stage, stageOfBit(bit)));
                mix(m_hashes.stages, bit);
            } else {
                mix(m_hashes.stages, textOf(field.value()));
            }
        }
        expect(stage && module);
        outline.modules[*stage] = *module;
        offsets.modules[*stage] = offset;
        mix(m_hashes.stages, "}");
    }

    const char* m_text;
    Name m_name;
    int m_bodies = 0;
    struct {
        ContentId common{};
        ContentId stages{};
        std::array<ContentId, std::size(separateMembers)> separate{};
    } m_hashes;
};

} // namespace

const Outline* Outliner::outline(Bytes json, const Name& name)
try {
    constexpr std::size_t largestWorthIt = 1U << 20;
    if ((name.tag != Tag::graphics && name.tag != Tag::compute) || json.size() > largestWorthIt)
        return nullptr;
    if (const Outline* known = recognise(json, name))
        return known;
    m_padded.assign(pso::asText(json)).append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::document document = m_parser.iterate(m_padded.data(), json.size(), m_padded.size());
    Skimmer skimmed(document, m_padded.data(), name);
    const auto [known, isNew] = m_byWholeText.try_emplace(skimmed.wholeKey());
    if (isNew)
        known->second = learn(json, skimmed.slotKeys());
    if (!known->second)
        return nullptr;
    skimmed.outline.groups = known->second;
    remember({name.tag, skimmed.offsets}, json, name.key, skimmed.outline);
    return &m_outlines.emplace_back(skimmed.outline);
} catch (const simdjson::simdjson_error&) {
    return nullptr;
}

/// Takes the keys from where the stencil has them, and hashes the rest.
std::optional<ContentId> Outliner::lift(const Stencil& stencil, Bytes json, Key key, Outline& outline)
{
    constexpr std::size_t digits = 16;
    if (parseKey(pso::asText(json).substr(stencil.offsets.own, digits)) != key)
        return std::nullopt;
    m_padded.assign(pso::asText(json));
    const auto take = [&](std::uint32_t offset, Key& taken) {
        const auto parsed = offset == 0 ? Key() : parseKey(pso::asText(json).substr(offset, digits));
        if (offset != 0 && parsed)
            std::fill_n(m_padded.begin() + offset, digits, '0');
        taken = parsed.value_or(0);
        return parsed.has_value();
    };
    const auto takeModule = [&](Stage stage) { return take(stencil.offsets.modules[stage], outline.modules[stage]); };
    if (!take(stencil.offsets.own, key) || !take(stencil.offsets.layout, outline.layout) ||
        !take(stencil.offsets.renderPass, outline.renderPass) || !std::ranges::all_of(pso::allStages, takeModule))
        return std::nullopt;
    ContentId hash = pso::contentIdOf(std::span(&stencil, 1));
    mix(hash, m_padded);
    return hash;
}

const Outline* Outliner::recognise(Bytes json, const Name& name)
{
    for (const Stencil& stencil : m_stencilsBySize[json.size()]) {
        Outline outline;
        const auto rest = stencil.tag == name.tag ? lift(stencil, json, name.key, outline) : std::nullopt;
        if (const auto known = rest ? m_byTextWithoutKeys.find(*rest) : m_byTextWithoutKeys.end();
            known != m_byTextWithoutKeys.end()) {
            outline.groups = known->second;
            return &m_outlines.emplace_back(outline);
        }
    }
    return nullptr;
}

void Outliner::remember(const Stencil& stencil, Bytes json, Key key, const Outline& outline)
{
    constexpr std::size_t mostTried = 8;
    Outline lifted;
    const auto rest = lift(stencil, json, key, lifted);
    if (!rest) // Its keys are spelled with escapes.
        return;
    m_byTextWithoutKeys.emplace(*rest, outline.groups);
    std::vector<Stencil>& stencils = m_stencilsBySize[json.size()];
    std::erase(stencils, stencil);
    stencils.insert(stencils.begin(), stencil);
    stencils.resize(std::min(stencils.size(), mostTried));
}

const Groups* Outliner::learn(Bytes json, const pso::PerSlot<ContentId>& keys)
{
    std::optional<DecodedPipeline> decoded;
    Groups groups{};
    for (const Slot slot : pso::allSlots) {
        if (!pso::holdsState(slot))
            continue;
        if (!m_groups.contains(keys[slot])) {
            if (const auto payload = decoded ? std::nullopt : m_payloads.parse(json))
                decoded = decodePipeline(*payload);
            if (!decoded || !decoded->libraries.empty() || !decoded->bakedName.empty())
                return nullptr;
            const State& state = decoded->state.group(slot);
            m_groups[keys[slot]] = state.empty() ? Group{{}, noComponent} : Group{SharedBytes(state.encode())};
        }
        groups[slot] = &m_groups[keys[slot]];
    }
    return &m_combinations.emplace_back(groups);
}

} // namespace psokiln::foz
