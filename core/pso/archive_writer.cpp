#include "pso/archive_encoder.h"
#include "pso/saving.h"
#include "pso/usage.h"

#include <psokiln/pso/archive_writer.h>

#include <deque>
#include <fmt/format.h>
#include <mutex>

namespace psokiln::pso {

class ArchiveWriter::Contents final : public ArchiveSource {
public:
    Result<> add(const NamedPipeline& named, const SerializedPipeline& serialized)
    {
        if (serialized.manifest.target != target)
            return fail(ErrorCode::wrongTarget, fmt::format("\"{}\" was created for {}, and the archive is for {}.",
                                                            named.name, serialized.manifest.target, target));
        const std::scoped_lock lock(m_mutex);
        const auto known = m_byName.find(named.name);
        Entry& entry = known == m_byName.end() ? append(named.name, serialized) : *known->second;
        if (entry.manifest != serialized.manifest)
            return fail(ErrorCode::invalidArgument,
                        fmt::format("Another pipeline is already named \"{}\".", named.name));
        for (const Tag& tag : named.tags) {
            if (!std::ranges::count(entry.usage.tags, tag))
                entry.usage.tags.push_back(tag);
        }
        return {};
    }

    Result<> countUses(std::string_view name, std::uint64_t count)
    {
        const std::scoped_lock lock(m_mutex);
        const auto known = m_byName.find(name);
        if (known == m_byName.end())
            return fail(ErrorCode::notFound, fmt::format("No pipeline \"{}\" has been added.", name));
        known->second->usage.count = known->second->usage.count.value_or(0) + count;
        return {};
    }

    std::vector<SharedBytes> encode()
    {
        const std::scoped_lock lock(m_mutex);
        std::vector<Usage> usage(m_entries.size());
        std::ranges::transform(m_entries, usage.begin(), &Entry::usage);
        optionalSections.clear();
        if (Blob section = encodeUsage(usage); !section.empty())
            optionalSections.push_back({std::string(layout::tags::usage), SharedBytes(std::move(section))});
        pipelineCount = static_cast<std::uint32_t>(m_entries.size());
        componentCount = m_pool.size();
        return encodeArchive(*this);
    }

private:
    struct Entry {
        std::string name;
        Manifest manifest;
        PerSlot<ComponentIndex> components{};
        Usage usage;
    };

    Entry& append(const std::string& name, const SerializedPipeline& serialized)
    {
        Entry& entry = m_entries.emplace_back(Entry{name, serialized.manifest});
        for (const Slot slot : allSlots)
            entry.components[slot] =
                serialized.components[slot].size == 0 ? noComponent : m_pool.add(serialized.components[slot]);
        entry.usage.names = {entry.name};
        m_byName.emplace(entry.name, &entry);
        return entry;
    }

    ListedPipeline pipeline(std::uint32_t index) const override
    {
        const Entry& entry = m_entries[index];
        return {entry.name, entry.manifest.kind, entry.manifest.api, &entry.components};
    }
    std::uint32_t manifestCrc(std::uint32_t pipeline) const override { return m_entries[pipeline].manifest.crc; }
    ListedComponent component(ComponentIndex index) const override { return {&m_pool[index]}; }

    std::mutex m_mutex;
    std::deque<Entry> m_entries; // They never move, so their names can be referred to.
    std::unordered_map<std::string_view, Entry*> m_byName;
    ComponentPool<> m_pool;
};

ArchiveWriter::ArchiveWriter(std::string_view target) : m_contents(std::make_unique<Contents>())
{
    m_contents->target = target;
}

ArchiveWriter::ArchiveWriter(ArchiveWriter&&) noexcept = default;
ArchiveWriter& ArchiveWriter::operator=(ArchiveWriter&&) noexcept = default;
ArchiveWriter::~ArchiveWriter() = default;

Result<> ArchiveWriter::add(const NamedPipeline& named)
{
    KILN_CHECK(checkName(named.name));
    if (m_contents->target.size() > layout::maxTargetLength)
        return fail(ErrorCode::invalidArgument,
                    fmt::format("A target's name may have at most {} bytes.", layout::maxTargetLength));
    KILN_TRY(const SerializedPipeline serialized, named.pipeline.serialize(SerializeFlags::none));
    return m_contents->add(named, serialized);
}

Result<> ArchiveWriter::countUses(std::string_view name, std::uint64_t count)
{
    return m_contents->countUses(name, count);
}

Blob ArchiveWriter::encode() const
{
    Blob file;
    for (ByteWriter out(file); const SharedBytes& piece : m_contents->encode())
        out.bytes(piece.view());
    return file;
}

Result<> ArchiveWriter::save(const std::filesystem::path& path) const
{
    return saveFile(path, m_contents->encode(), "archive");
}

} // namespace psokiln::pso
