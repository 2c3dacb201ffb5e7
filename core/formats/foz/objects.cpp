#include "formats/foz/objects.h"

#include "runtime/vulkan/linking.h"
#include "runtime/vulkan/refusal.h"

#include <nlohmann/json.hpp>

namespace psokiln::foz {
namespace {

using Json = nlohmann::json;

constexpr std::uint64_t maxLayoutSize = 16U << 20;

pso::Component componentOfJson(ComponentKind kind, const Json& json)
{
    return pso::Component::of(kind, SharedBytes::copyOf(pso::asBytes(json.dump())));
}

} // namespace

void Health::include(const Health& other)
{
    status = std::max(status, other.status);
    for (const DamageLog::Cause cause : other.causes) {
        if (const auto at = std::ranges::lower_bound(causes, cause); at == causes.end() || *at != cause)
            causes.insert(at, cause);
    }
}

Health Objects::healthOf(const Name& name, const Record& user)
{
    if (const auto known = m_unusable.find(name); known != m_unusable.end())
        return known->second;
    if (const Record* record = m_kept.find(name)) {
        m_isUsed[m_kept.indexOf(*record)] = true;
        return {record->status, record->cause ? std::vector{*record->cause} : std::vector<DamageLog::Cause>()};
    }

    // Records follow what they refer to, so what is missing was probably in a gap before its user.
    const auto after =
        std::ranges::lower_bound(m_scan.gaps, std::pair(user.place.file, user.place.offset), {},
                                 [](const Gap& gap) { return std::pair(gap.place.file, gap.place.offset); });
    if (after != m_scan.gaps.begin() && std::prev(after)->place.file == user.place.file)
        return m_unusable[name] = {Status::damaged, {std::prev(after)->cause}};
    const auto cause = m_log.add({
        .code = Code::danglingReference,
        .message =
            fmt::format("{} {} is needed, but is not in {}. Steam, for one, spreads a capture over several files.",
                        label(name.tag), keyText(name.key), m_archive.files.size() > 1 ? "these files" : "this file"),
    });
    return m_unusable[name] = {Status::incomplete, {cause}};
}

Health Objects::reject(const Record& record, Code code)
{
    Record& own = m_kept.records[m_kept.indexOf(record)];
    if (own.status != Status::damaged) {
        own.status = Status::damaged;
        own.cause = m_log.add(code, record.place, "The content of {} is not {}.", record.name().describe(),
                              code == Code::malformedShader ? "a whole SPIR-V module, so no driver would take it"
                                                            : "what Fossilize writes");
    }
    return {Status::damaged, {*own.cause}};
}

std::vector<Unused> Objects::unused() const
{
    std::map<Tag, Unused> byTag{{Tag::sampler, {"sampler"}},
                                {Tag::setLayout, {"set layout"}},
                                {Tag::pipelineLayout, {"pipeline layout"}},
                                {Tag::renderPass, {"render pass"}}};
    for (const Record& record : m_kept.records) {
        const Name name = record.link() ? record.link()->target : record.name();
        const auto kind = byTag.find(name.tag);
        if (const Record* first = kind == byTag.end() ? nullptr : m_kept.findAfter(&record, name);
            first && !m_isUsed[m_kept.indexOf(*first)]) {
            kind->second.count += first == &record;
            kind->second.bytes += record.place.size;
        }
    }
    return mapped(byTag, [](const auto& entry) { return entry.second; });
}

Objects::Object Objects::store(const Name& name, ComponentKind kind, pso::Component content, Health health)
{
    Component component{std::move(content), health.status};
    const Record* record = m_kept.find(name);
    if (record) {
        component.place = record->place;
        component.checksum = {record->frame.crc ? std::optional(record->frame.crc) : std::nullopt, record->computedCrc};
    }
    ComponentIndex index = noComponent;
    if (isUsable(health.status)) {
        if (name.key != 0)
            m_kept.keyById.emplace(component.id, name.key);
        index = m_archive.components.add(std::move(component));
    } else {
        static_cast<pso::Component&>(component) = {kind, ContentId{name.key}};
        index = m_archive.components.addUnmatched(std::move(component));
        if (health.causes.size() == 1 && m_log[health.causes[0]].component == noComponent)
            m_log[health.causes[0]].component = index;
    }
    if (record)
        m_components[m_kept.indexOf(*record)] = index;
    return {index, std::move(health)};
}

const Objects::Object& Objects::module(Key key, const Record& user)
{
    const Name name{Tag::module, key};
    const auto [entry, isNew] = m_objects.try_emplace(name);
    if (!isNew)
        return entry->second;
    Health health = healthOf(name, user);
    pso::Component content;
    if (isUsable(health.status)) {
        const Record& record = *m_kept.find(name);
        const auto [id, crc, size, isSpirv] = std::get<ModuleContent>(record.content.body);
        if (!isSpirv)
            health = reject(record, size == 0 ? Code::unreadableRecord : Code::malformedShader);
        content = {ComponentKind::shader, id, crc, size, record.stored(m_archive.files), decodeModule};
    }
    return entry->second = store(name, ComponentKind::shader, std::move(content), std::move(health));
}

Json Objects::expand(const Name& name, const Record& user, Health& health, std::uint64_t& size)
{
    const Health own = healthOf(name, user);
    health.include(own);
    if (!isUsable(own.status))
        return nullptr;
    const Record& record = *m_kept.find(name);
    try {
        size += record.frame.decodedSize;
        if (size > maxLayoutSize || !m_scan.allowance.take(record.frame.decodedSize))
            throw std::length_error("layout");
        const Payload payload =
            m_payloads.read(record.stored(m_archive.files).view(), record.frame.decodedSize).value();
        Json body = Json::parse(simdjson::minify(payload.body));
        if (name.tag == Tag::renderPass)
            return {{payload.collection, std::move(body)}};
        forEachPart(name.tag, body, [&](Tag tag, Json& part) {
            const Key key = parseKey(part.get<std::string>()).value();
            part = key == 0 ? Json() : expand({tag, key}, record, health, size);
        });
        return body;
    } catch (const std::exception&) {
        health.include(reject(record));
        return nullptr;
    }
}

const Objects::Object& Objects::layout(std::span<const Key> keys, const Record& user)
{
    const Name first{Tag::pipelineLayout, keys.front()};
    Object& object = keys.size() == 1 ? m_objects[first] : m_mergedLayouts[{keys.begin(), keys.end()}];
    if (object.component != noComponent)
        return object;
    Health health;
    std::uint64_t size = 0;
    Json merged = expand(first, user, health, size);
    for (const Key key : keys.subspan(1)) {
        const Json part = expand({Tag::pipelineLayout, key}, user, health, size);
        if (isUsable(health.status) && merged[vulkan::paths::setLayouts].is_array() &&
            part[vulkan::paths::setLayouts].is_array())
            vulkan::mergeLayout(merged, part);
    }
    return object = store(keys.size() == 1 ? first : Name{Tag::pipelineLayout}, ComponentKind::bindings,
                          componentOfJson(ComponentKind::bindings, merged), std::move(health));
}

const Objects::Object& Objects::pass(Key key, const Record& user)
{
    const Name name{Tag::renderPass, key};
    Object& object = m_objects[name];
    if (object.component != noComponent)
        return object;
    Health health;
    std::uint64_t size = 0;
    pso::Component component = componentOfJson(ComponentKind::pass, expand(name, user, health, size));
    try {
        if (isUsable(health.status))
            m_subpasses[key] = vulkan::subpassesOf(component.stored.view());
    } catch (const vulkan::Refusal&) {
        health.include(reject(*m_kept.find(name)));
    }
    return object = store(name, ComponentKind::pass, std::move(component), std::move(health));
}

void Objects::addTargets(Key pass, State& targets)
{
    const std::vector<vulkan::Subpass>& subpasses = m_subpasses[pass];
    if (const std::uint32_t number = targets.get(pso::field("targets.subpass")).bits; number < subpasses.size())
        subpasses[number].setIn(targets);
}

} // namespace psokiln::foz
