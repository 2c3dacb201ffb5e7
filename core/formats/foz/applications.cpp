#include "formats/foz/applications.h"

#include "formats/foz/payload.h"

namespace psokiln::foz {
namespace {

/// Most programs pack their versions as Vulkan does its own, and some just count.
std::string versionText(std::uint64_t version)
{
    if (version < 1U << 12)
        return version == 0 ? "" : std::to_string(version);
    return fmt::format("{}.{}.{}", version >> 22, version >> 12 & 0x3ff, version & 0xfff);
}

Application applicationIn(simdjson::dom::object info)
{
    const auto text = [&](std::string_view member) {
        std::string_view value;
        return std::string(info[member].get(value) ? "" : value);
    };
    const auto version = [&](std::string_view member) {
        std::uint64_t value = 0;
        return versionText(info[member].get(value) ? 0 : value);
    };
    return {text("applicationName"), version("applicationVersion"), text("engineName"), version("engineVersion")};
}

} // namespace

Applications::Applications(Archive& archive, const Kept& kept)
{
    PayloadReader payloads;
    std::unordered_map<Key, std::size_t> byKey;
    std::map<std::array<std::string, 4>, std::size_t> byContent; // One program may have several keys.
    for (const Record& record : kept.records) {
        if (record.name().tag != Tag::application || record.isShadowed || !isUsable(record.status))
            continue;
        const auto payload = payloads.read(record.stored(archive.files).view(), record.frame.decodedSize);
        Application it = payload ? applicationIn(payload->body) : Application();
        if (it.name.empty())
            it.name = "unnamed";
        const auto [known, isNew] =
            byContent.try_emplace({it.name, it.version, it.engine, it.engineVersion}, m_tags.size());
        byKey.emplace(record.name().key, known->second);
        if (isNew)
            m_tags.push_back(archive.applications.emplace_back(std::move(it)).tag());
    }
    if (archive.applications == std::vector{Application{"unnamed"}}) {
        archive.applications.clear();
        m_tags.clear();
    }
    for (const Record& record : m_tags.size() > 1 ? std::span(kept.records) : std::span<const Record>()) {
        const auto link = record.link();
        const auto application = link && isPipeline(link->target.tag) ? byKey.find(link->application) : byKey.end();
        if (const Record* pipeline = application != byKey.end() ? kept.targetOf(record) : nullptr)
            m_users.emplace_back(pipeline, application->second);
    }
    if (!std::ranges::is_sorted(m_users))
        sortUnique(m_users);
}

SharedAnnotations Applications::tagsOf(const Record& pipeline)
{
    std::vector<std::size_t>& users = m_inHand;
    users.assign(m_tags.size() == 1, 0);
    for (; m_nextUser < m_users.size() && m_users[m_nextUser].first == &pipeline; ++m_nextUser)
        users.push_back(m_users[m_nextUser].second);
    if (users.empty())
        return nullptr;
    SharedAnnotations& shared = m_shared[users];
    if (!shared)
        shared = Annotations::of(mapped(users, [&](std::size_t user) { return m_tags[user]; }));
    return shared;
}

} // namespace psokiln::foz
