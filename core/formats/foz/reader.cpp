#include "formats/foz/objects.h"
#include "formats/foz/pipeline_decoder.h"
#include "model/regions.h"
#include "model/wording.h"

#include <fmt/format.h>

namespace psokiln::foz {
namespace {

constexpr int maxLibraryDepth = 16;

class Reader {
public:
    Reader(Archive& archive, Kept& kept, std::span<const Gap> gaps, DamageLog& log)
        : m_archive(archive), m_kept(kept), m_log(log), m_objects(archive, kept, gaps, log)
    {
    }

    Result<> run(Job& job)
    {
        indexRecords();
        std::vector<Region> regions;
        for (std::size_t i = 0; i < m_kept.records.size(); ++i) {
            KILN_CHECK(job.advance("Reading pipelines", i, m_kept.records.size()));
            Record& record = m_kept.records[i];
            const bool isListed = isPipeline(record.name().tag) && !record.isShadowed;
            regions.push_back({record.place, Region::Kind::other, label(record.name().tag),
                               isListed ? addPipeline(record) : noPipeline});
        }
        addLooseModules();
        for (std::size_t i = 0; i < regions.size(); ++i)
            classify(regions[i], m_kept.records[i]);
        for (std::uint32_t file = 0; file < m_archive.files.size(); ++file)
            regions.push_back({{0, headerSize, file}, Region::Kind::structure, "Header"});
        m_archive.regions = tile(std::move(regions), m_archive.files);
        if (std::ranges::count(*m_archive.regions, Region::Kind::other, &Region::kind))
            m_archive.onlyInItsFormat.emplace_back("Records that no pipeline uses, such as application details and "
                                                   "spare samplers, stay in the source file.");
        crossCheckLinks();
        noteMissingCrcs();
        return {};
    }

private:
    struct Linked {
        std::optional<DecodedPipeline> pipeline;
        Health health;
    };

    void indexRecords()
    {
        // A record known only from its link counts only if it is nowhere else.
        for (const bool guessed : {false, true}) {
            for (std::size_t i = 0; i < m_kept.records.size(); ++i) {
                Record& record = m_kept.records[i];
                if ((record.place.size == 0) != guessed)
                    continue;
                const auto [first, isNew] = m_kept.firstByName.emplace(record.name(), i);
                record.isShadowed = !isNew;
                if (!isNew && !guessed)
                    noteDuplicate(m_kept.records[first->second], record);
                m_archive.files[record.place.file].pipelineCount +=
                    isPipeline(record.name().tag) && (isNew || record.isRepeat);
            }
        }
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
        const bool equal = content(first) == content(again);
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

    Linked decode(const Record& record, int depth)
    {
        Linked result{std::nullopt, {record.status}};
        if (record.cause)
            return {std::nullopt, {record.status, {*record.cause}}};
        if (depth <= maxLibraryDepth)
            result.pipeline = decodePipeline(
                m_payloads.read(record.stored(m_archive.files).view(), record.frame.decodedSize).value());
        if (!result.pipeline)
            return {std::nullopt, m_objects.reject(record)};
        for (const Key key : result.pipeline->libraries) {
            const Name name{record.name().tag, key};
            const Health health = m_objects.need(name, record);
            result.health.include(health);
            if (!isUsable(health.status))
                continue;
            if (!m_libraries.contains(name)) {
                Linked library = decode(*m_kept.find(name), depth + 1);
                m_libraries.emplace(name, std::move(library));
            }
            const Linked& library = m_libraries.at(name);
            result.health.include(library.health);
            if (library.pipeline && name.tag == Tag::graphics)
                linkLibrary(*result.pipeline, *library.pipeline);
        }
        return result;
    }

    void fill(Pipeline& pipeline, DecodedPipeline& decoded, const Record& record, Health& health)
    {
        const auto use = [&](const Objects::Object& object) {
            health.include(object.health);
            return object.component;
        };
        for (const Stage stage : pso::allStages) {
            if (decoded.modules[stage])
                pipeline.components[pso::instructionsSlot(stage)] =
                    use(m_objects.module(decoded.modules[stage], &record));
        }
        for (const Key key : decoded.attachedModules)
            pipeline.attached.push_back(use(m_objects.module(key, &record)));
        if (!decoded.layouts.empty())
            pipeline.components[Slot::bindings] = use(m_objects.layout(decoded.layouts, record));
        if (decoded.renderPass) {
            pipeline.components[Slot::pass] = use(m_objects.pass(decoded.renderPass, record));
            m_objects.addTargets(decoded.renderPass, decoded.state);
        }
        for (const Slot slot : pso::allSlots) {
            if (pso::holdsState(slot))
                pipeline.components[slot] = m_archive.addState(decoded.state.group(slot));
        }
        if (!decoded.bakedName.empty())
            m_archive.storedNames.emplace(decoded.bakedName, pipeline.name);
    }

    PipelineIndex addPipeline(Record& record)
    {
        const Tag tag = record.name().tag;
        Pipeline pipeline{
            .name = keyText(record.name().key),
            .kind = tag == Tag::graphics  ? PipelineKind::graphics
                    : tag == Tag::compute ? PipelineKind::compute
                                          : PipelineKind::rayTracing,
            .api = Api::vulkan,
            .checksum = {record.frame.crc ? std::optional(record.frame.crc) : std::nullopt, record.computedCrc},
            .place = record.place,
        };
        if (m_archive.find(pipeline.name) != noPipeline) // Keys are unique only within a tag.
            pipeline.name += fmt::format(" ({})", name(pipeline.kind));
        auto [decoded, health] = decode(record, 0);
        pipeline.isReadable = decoded.has_value();
        if (decoded)
            fill(pipeline, *decoded, record, health);
        pipeline.status = health.status;
        record.fingerprint = fingerprint(m_archive, pipeline);
        for (const DamageLog::Cause cause : health.causes)
            m_log.takeDown(cause, m_archive.size());
        return m_archive.add(std::move(pipeline));
    }

    void addLooseModules()
    {
        for (const Record& record : m_kept.records) {
            if (record.name().tag != Tag::module || record.isShadowed ||
                m_objects.componentOf(record.name()) != noComponent)
                continue;
            const ComponentIndex firstNew = m_archive.components.size();
            if (const ComponentIndex component = m_objects.module(record.name().key, nullptr).component;
                component >= firstNew)
                m_archive.components[component].isLoose = true;
        }
    }

    void classify(Region& region, const Record& record) const
    {
        if (record.isShadowed)
            return;
        region.component = m_objects.componentOf(record.name());
        if (region.pipeline != noPipeline) {
            region.kind = Region::Kind::pipeline;
            region.what = "Record";
        } else if (region.component != noComponent) {
            region.kind = record.name().tag == Tag::module ? Region::Kind::shader : Region::Kind::state;
        }
    }

    /// Links are the only witnesses to an application's key, and to a cut that falls between two records.
    void crossCheckLinks()
    {
        std::vector<const Record*> applications;
        std::map<Key, bool> linked;
        for (std::size_t i = 0; i < m_kept.records.size(); ++i) {
            const Record& record = m_kept.records[i];
            if (record.name().tag == Tag::application && !record.cause)
                applications.push_back(&record);
            if (!record.linkTarget)
                continue;
            linked.emplace(record.linkApplication, true);
            const bool endsFile = record.place.end() == m_archive.files[record.place.file].bytes.size();
            if (endsFile && !m_kept.find(*record.linkTarget))
                m_log.add({.code = Code::possiblyCut,
                           .message = fmt::format(
                               "The file ends by announcing {}, which never follows. It was cut there, or pruned.",
                               record.linkTarget->describe()),
                           .place = record.place});
        }
        std::erase_if(applications, [&](const Record* record) { return linked.contains(record->name().key); });
        std::erase_if(linked, [&](const auto& entry) { return m_kept.find({Tag::application, entry.first}); });
        if (applications.size() != 1 || linked.size() != 1)
            return;
        const Place digits{applications[0]->place.offset + 24, 16, applications[0]->place.file};
        const std::string right = keyText(linked.begin()->first);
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
    DamageLog& m_log;
    Objects m_objects;
    PayloadReader m_payloads;
    ByName<Linked> m_libraries;
};

} // namespace

Result<Archive> read(std::vector<SourceFile> files, Job& job)
{
    Archive archive;
    archive.files = std::move(files);
    DamageLog log(archive.files);
    Scan scan;
    for (std::uint32_t file = 0; file < archive.files.size(); ++file)
        KILN_CHECK(scanFile(archive.files, file, log, scan, job));

    const auto kept = std::make_shared<Kept>(Kept{.records = std::move(scan.records), .version = scan.version});
    KILN_CHECK(Reader(archive, *kept, scan.gaps, log).run(job));
    archive.kept[format.name] = std::shared_ptr<const Kept>(kept);
    log.finish(archive);
    return archive;
}

} // namespace psokiln::foz
