#include "base/wording.h"
#include "formats/foz/applications.h"
#include "formats/foz/file_map.h"
#include "formats/foz/linking.h"
#include "formats/foz/objects.h"
#include "model/combine.h"

#include <set>

namespace psokiln::foz {
namespace {

constexpr int maxLibraryDepth = 256;
constexpr std::size_t readAhead = 16; // How many records early the processor is asked to fetch one.

/// Makes pipelines and components of records that have been checked and decoded.
class Reader {
public:
    Reader(Archive& archive, Kept& kept, Scan& scan, DamageLog& log)
        : m_archive(archive), m_kept(kept), m_scan(scan), m_log(log), m_objects(archive, kept, scan, log)
    {
    }

    Result<> run(const PipelineSink& sink, Job& job)
    {
        const std::vector<Record*> listed = indexRecords();
        Applications applications(m_archive, m_kept);
        std::vector<Pipeline> pipelines;
        for (std::size_t number = 0; number < blockCount(listed.size()); ++number) {
            const Block block = Block::of(number, listed.size());
            KILN_CHECK(job.advance("Reading pipelines", block.first, listed.size()));
            pipelines.clear();
            pipelines.reserve(block.size());
            for (auto i = static_cast<PipelineIndex>(block.first); i < block.end; ++i) {
                const Record* soon = listed[std::min(i + readAhead, listed.size() - 1)];
                prefetch(soon);
                prefetch(&soon->content);
                prefetch(&soon->content.body);
                pipelines.emplace_back(pipelineOf(*listed[i], i)).annotations = applications.tagsOf(*listed[i]);
            }
            sink(m_archive, block, pipelines);
        }
        addLooseModules();
        SideTask mapping([&] { mapRecords(m_archive, m_kept.records, m_scan.skippedFiles, m_objects); });
        m_archive.unused = m_objects.unused();
        crossCheckLinks();
        noteMissingCrcs();
        mapping.get();
        return {};
    }

private:
    /// A pipeline with all that it takes from its libraries.
    struct Linked {
        std::optional<Content> merged; ///< None if its record's own content is all.
        Health health;
        std::uint64_t size = 0; ///< The bytes of its record and of its libraries' records.
        bool isReadable = true;

        const Content& contentFor(const Record& record) const { return merged ? *merged : record.content; }
    };

    /// Only the targets depend on a pass. For other groups it is 0.
    struct GroupInPass {
        ContentId group;
        Key pass;

        bool operator==(const GroupInPass&) const = default;
        struct Hash {
            std::size_t operator()(const GroupInPass& it) const { return static_cast<Key>(it.group) ^ it.pass; }
        };
    };

    /// Gives the record of each pipeline.
    std::vector<Record*> indexRecords()
    {
        std::vector<Record>& records = m_kept.records;
        std::vector<Record*> pipelines;
        std::vector<Record*> guessed;
        const auto index = [&](Record& record) {
            const Record* first = m_kept.find(record.name());
            record.isShadowed = first;
            if (!first)
                m_kept.firstByName.add(Name::Hash()(record.name()), static_cast<std::uint32_t>(m_kept.indexOf(record)));
            else if (record.place.size > 0)
                noteDuplicate(*first, record);
            if (!isPipeline(record.name().tag))
                return;
            m_archive.files[record.place.file].pipelineCount += !first || record.isRepeat;
            if (!first) {
                pipelines.push_back(&record);
                m_tagsInUse.insert(record.name().tag);
            }
        };
        m_kept.firstByName.reserve(records.size());
        for (std::size_t i = 0; i < records.size(); ++i) {
            m_kept.firstByName.expect(Name::Hash()(records[std::min(i + readAhead, records.size() - 1)].name()));
            if (records[i].place.size > 0)
                index(records[i]);
            else
                guessed.push_back(&records[i]);
        }
        for (Record* record : guessed) // A record known only from its link counts only if it is nowhere else.
            index(*record);
        if (!guessed.empty())
            std::ranges::sort(pipelines);
        return pipelines;
    }

    void noteDuplicate(const Record& first, Record& again)
    {
        again.isRepeat = first.place.file != again.place.file;
        const auto content = [&](const Record& record) {
            const auto payload = record.status == Status::damaged
                                     ? std::nullopt
                                     : m_payloads.read(record.stored(m_archive.files).view(), record.frame.decodedSize);
            return payload ? simdjson::minify(payload->body) + std::string(pso::asText(payload->binary))
                           : std::string();
        };
        const bool equal =
            (first.status != Status::damaged && again.status != Status::damaged &&
             pso::sameBytes(first.stored(m_archive.files).view(), again.stored(m_archive.files).view())) ||
            content(first) == content(again);
        if (again.status == Status::damaged || (equal && again.isRepeat))
            return;
        m_log.add({
            .code = Code::duplicateKey,
            .message = fmt::format(
                "There is a second record for {}, with {} content. Readers use the first, and never see this one.",
                again.name().describe(), equal ? "the same" : "different"),
            .place = again.place,
            .actual = again.name().describe(),
            .pipelines =
                isPipeline(again.name().tag) ? std::vector{keyText(again.name().key)} : std::vector<std::string>(),
            .isAcrossFiles = again.isRepeat,
        });
    }

    Linked link(const Record& record, int depth)
    {
        if (record.cause)
            return {.health = {record.status, {*record.cause}}, .isReadable = false};
        if (depth > maxLibraryDepth || !record.content.state())
            return {.health = m_objects.reject(record), .isReadable = false};
        Linked result{.health = {record.status}, .size = record.frame.decodedSize};
        std::optional<DecodedPipeline> merged;
        for (const Reference& reference : record.needs()) {
            const Linked* library = isPipeline(reference.tag) && !reference.isBase
                                        ? findLibrary(reference.name(), record, depth, result.health)
                                        : nullptr;
            if (!library || !library->isReadable || reference.tag != Tag::graphics)
                continue;
            // A capture links each library hundreds of times, so only one far larger than any real one counts.
            constexpr std::uint64_t usualLibrarySize = 64U << 10;
            result.size += library->size;
            if (library->size > usualLibrarySize && !m_scan.allowance.take(library->size))
                continue;
            if (!merged)
                merged = unpack(record.content, PipelineKind::graphics);
            linkLibrary(*merged, unpack(library->contentFor(*m_kept.find(reference.name())), PipelineKind::graphics));
        }
        if (merged)
            result.merged = pack(*merged, m_scan.memory);
        return result;
    }

    /// Null if it is missing or damaged. Adds its health to `health`.
    const Linked* findLibrary(const Name& name, const Record& user, int depth, Health& health)
    {
        const Health own = m_objects.healthOf(name, user);
        health.include(own);
        if (!isUsable(own.status))
            return nullptr;
        const Linked& library = remembered(m_libraries, name, [&] { return link(*m_kept.find(name), depth + 1); });
        health.include(library.health);
        return &library;
    }

    /// A derivative holds all its own state, but Fossilize does not replay it without its base.
    Health healthAsBase(const Name& base, const Record& user)
    {
        const Health health = m_objects.healthOf(base, user);
        return isUsable(health.status) ? Health() : Health{Status::incomplete, health.causes};
    }

    void fill(Pipeline& pipeline, const Content& content, const Record& record, Health& health)
    {
        const auto use = [&](const Objects::Object& object) {
            health.include(object.health);
            return object.component;
        };
        m_layouts.clear();
        Key pass = 0;
        for (const Reference& reference : content.references) {
            if (reference.stage)
                pipeline.components[pso::instructionsSlot(*reference.stage)] =
                    use(m_objects.module(reference.key, record));
            else if (reference.tag == Tag::module)
                pipeline.attached.push_back(use(m_objects.module(reference.key, record)));
            else if (reference.tag == Tag::pipelineLayout)
                m_layouts.push_back(reference.key);
            else if (reference.tag == Tag::renderPass)
                pass = reference.key;
            else if (reference.isBase)
                health.include(healthAsBase(reference.name(), record));
        }
        if (!m_layouts.empty())
            pipeline.components[Slot::bindings] = use(m_objects.layout(m_layouts, record));
        if (pass)
            pipeline.components[Slot::pass] = use(m_objects.pass(pass, record));
        addGroups(pipeline, *content.state(), pass);
        if (!content.state()->bakedName.empty())
            m_archive.keysByAlias.emplace(content.state()->bakedName, pipeline.name);
    }

    /// Components are numbered as they are first used, so the targets take their turn among the slots.
    void addGroups(Pipeline& pipeline, const SharedState& state, Key pass)
    {
        auto next = state.groups.begin();
        for (const Slot slot : pso::allSlots) {
            const SharedState::Group* group =
                next != state.groups.end() && (*next)->slot == slot ? next++->get() : nullptr;
            const Key itsPass = slot == Slot::targets ? pass : 0;
            if (!group && !itsPass)
                continue;
            pipeline.components[slot] = remembered(m_groups, {group ? group->encoded.id : ContentId(), itsPass}, [&] {
                return itsPass ? addTargets(group, pass) : m_archive.components.add({group->encoded});
            });
        }
    }

    ComponentIndex addTargets(const SharedState::Group* own, Key pass)
    {
        State targets = State::decode(own ? own->encoded.stored.view() : Bytes()).value_or(State(Slot::targets));
        m_objects.addTargets(pass, targets);
        return m_archive.addState(targets);
    }

    /// Keys are unique only within a tag, so a later pipeline with the same key gets its kind too.
    std::string nameOf(const Record& record) const
    {
        const auto [tag, key] = record.name();
        const auto comesEarlier = [&](Tag other) {
            const Record* namesake = other != record.name().tag ? m_kept.find({other, record.name().key}) : nullptr;
            return namesake && namesake < &record;
        };
        return std::ranges::any_of(m_tagsInUse, comesEarlier) ? fmt::format("{} ({})", keyText(key), name(kindOf(tag)))
                                                              : keyText(key);
    }

    Pipeline pipelineOf(Record& record, PipelineIndex index)
    {
        Pipeline pipeline{
            .name = nameOf(record),
            .kind = kindOf(record.name().tag),
            .api = Api::vulkan,
            .checksum = {record.frame.crc ? std::optional(record.frame.crc) : std::nullopt, record.computedCrc},
            .place = record.place,
        };
        Linked linked = link(record, 0);
        pipeline.isReadable = linked.isReadable;
        if (linked.isReadable)
            fill(pipeline, linked.contentFor(record), record, linked.health);
        pipeline.status = linked.health.status;
        for (const DamageLog::Cause cause : linked.health.causes)
            m_log.addAffected(cause, index, pipeline.name);
        record.fingerprint = keyOfSlots(m_archive, pipeline, everySlot);
        return pipeline;
    }

    void addLooseModules()
    {
        for (const Record& record : m_kept.records) {
            if (record.name().tag != Tag::module || record.isShadowed || m_objects.componentOf(record) != noComponent)
                continue;
            const ComponentIndex firstNew = m_archive.components.size();
            if (const ComponentIndex component = m_objects.module(record.name().key, record).component;
                component >= firstNew)
                m_archive.components.edit(component).isLoose = true;
        }
    }

    /// Links are the only witnesses to an application's key, and to a cut that falls between two records.
    void crossCheckLinks()
    {
        std::vector<const Record*> applications;
        std::set<Key> linked;
        for (const Record& record : m_kept.records) {
            if (record.name().tag == Tag::application && !record.cause)
                applications.push_back(&record);
            const auto link = record.link();
            if (!link)
                continue;
            linked.insert(link->application);
            const bool endsFile = record.place.end() == m_archive.files[record.place.file].bytes.size();
            if (endsFile && !m_kept.find(link->target))
                m_log.add(Code::possiblyCut, record.place,
                          "The file ends by announcing {}, which never follows. It was cut there, or pruned.",
                          link->target.describe());
        }
        std::erase_if(applications, [&](const Record* record) { return linked.contains(record->name().key); });
        std::erase_if(linked, [&](Key key) { return m_kept.find({Tag::application, key}); });
        if (applications.size() != 1 || linked.size() != 1)
            return;
        const Place digits{applications[0]->place.offset + 24, 16, applications[0]->place.file};
        const std::string right = keyText(*linked.begin());
        if (differingStretch(pso::asBytes(keyText(applications[0]->name().key)), pso::asBytes(right)).size == 1)
            m_log.correct(digits, pso::asBytes(right), "the key of the application", Code::damagedHeader);
    }

    void noteMissingCrcs()
    {
        if (const auto count = std::ranges::count(m_kept.records, Status::unchecked, &Record::status))
            m_log.add(
                {.code = Code::noChecksum,
                 .message = fmt::format("{} written without a CRC, so damage there may go unnoticed.",
                                        counted(static_cast<std::uint64_t>(count), "record was", "records were"))});
    }

    Archive& m_archive;
    Kept& m_kept;
    Scan& m_scan;
    DamageLog& m_log;
    Objects m_objects;
    PayloadReader m_payloads;
    ByName<Linked> m_libraries;
    std::set<Tag> m_tagsInUse;  // By pipelines.
    std::vector<Key> m_layouts; // The layouts of the pipeline that is being read.
    std::unordered_map<GroupInPass, ComponentIndex, GroupInPass::Hash> m_groups;
};

} // namespace

Result<Archive> read(ReadRequest request, Job& job)
{
    Archive archive;
    archive.files = std::move(request.files);
    DamageLog log(archive.files);
    Scan scan(archive.files);
    scan.similar = request.similar;
    KILN_CHECK(scanFiles(archive.files, log, scan, job));

    const auto kept = std::make_shared<Kept>(Kept{.records = std::move(scan.records), .version = scan.version});
    KILN_CHECK(Reader(archive, *kept, scan, log).run(request.sink, job));
    KILN_CHECK(scan.allowance.check());
    archive.formatData[format.name] = kept;
    log.finish(archive);
    return archive;
}

} // namespace psokiln::foz
