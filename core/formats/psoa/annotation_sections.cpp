#include "formats/psoa/annotation_sections.h"

#include "formats/psoa/recording_section.h"
#include "pso/usage.h"

namespace psokiln::psoa {
namespace {

using AnnotationsByName = std::unordered_map<std::string_view, SharedAnnotations>;

/// Empty if it is missing or damaged.
Bytes soundSection(const CheckedFile& file, std::string_view tag)
{
    const layout::Section* section = findIn(file.directory().sections, tag, &layout::Section::tag);
    return section && pso::crc32(file.heldPartOf(*section)) == section->crc ? file.heldPartOf(*section) : Bytes();
}

void readUsage(Bytes section, Archive& holder, AnnotationsByName& byName)
{
    std::map<Tag, std::shared_ptr<const Tag>> known;
    const auto share = [&](const Tag& tag) {
        const auto [entry, isNew] = known.try_emplace(tag, std::make_shared<Tag>(tag));
        if (isNew && tag.kind == TagKind::application)
            holder.applications.push_back({tag.text, tag.version});
        else if (isNew)
            holder.knownTags.push_back({entry->second});
        return entry->second;
    };
    for (const pso::Usage& group : pso::decodeUsage(section).value_or(std::vector<pso::Usage>())) {
        auto shared = std::make_shared<Annotations>(Annotations{std::make_shared<Tags>(mapped(group.tags, share))});
        shared->measures[MeasureKind::bindCount] = group.count;
        for (const std::string_view name : group.names)
            byName[name] = shared;
    }
}

/// The pipeline's own copy of what it has so far, which others may share.
Annotations& ownAnnotations(AnnotationsByName& byName, std::string_view name)
{
    const auto own = std::make_shared<Annotations>(byName[name] ? *byName[name] : Annotations());
    byName[name] = own;
    return *own;
}

void readKeywords(Bytes section, AnnotationsByName& byName)
{
    for (pso::ByteReader in(section); in.remaining() > sizeof(ContentId);) {
        const std::string_view name = in.text();
        std::vector<std::string> keywords;
        for (std::uint32_t left = in.u32(); left > 0 && in.ok(); --left)
            keywords.emplace_back(in.text());
        sortUnique(keywords);
        if (in.ok())
            ownAnnotations(byName, name).keywords = std::move(keywords);
    }
}

Blob encodeKeywords(const Archive& archive)
{
    Blob section;
    for (pso::ByteWriter out(section); const Pipeline& pipeline : archive.pipelines()) {
        if (pipeline.defines().empty())
            continue;
        out.text(pipeline.name);
        out.u32(static_cast<std::uint32_t>(pipeline.defines().size()));
        for (const std::string& keyword : pipeline.defines())
            out.text(keyword);
    }
    if (!section.empty())
        pso::ByteWriter(section).u64(static_cast<std::uint64_t>(pso::contentId(section)));
    return section;
}

void readOwnSources(Bytes section, AnnotationsByName& byName)
{
    std::unordered_map<std::string_view, decltype(Annotations::sources)> sources;
    for (pso::ByteReader in(section); in.remaining() > 0;) {
        const std::string_view name = in.text();
        const std::uint8_t slot = in.u8();
        if (const std::string_view source = in.text(); in.ok() && slot < pso::slotCount)
            sources[name].emplace_back(static_cast<Slot>(slot), source);
    }
    for (auto& [name, own] : sources)
        ownAnnotations(byName, name).sources = std::move(own);
}

} // namespace

std::vector<pso::OptionalSection> encodeAnnotations(const Archive& archive)
{
    Blob sources;
    std::vector<pso::Usage> usage;
    const Annotations* previous = nullptr;
    for (pso::ByteWriter out(sources); const Pipeline& pipeline : archive.pipelines()) {
        if (!pipeline.annotations)
            continue;
        for (const auto& [slot, source] : pipeline.annotations->sources) {
            out.text(pipeline.name);
            out.u8(static_cast<std::uint8_t>(slot));
            out.text(source);
        }
        const std::optional<std::uint64_t> count = pipeline.measure(MeasureKind::bindCount);
        if (pipeline.tags().empty() && !count)
            continue;
        if (std::exchange(previous, pipeline.annotations.get()) != pipeline.annotations.get())
            usage.push_back({mapped(pipeline.tags(), [](const auto& tag) { return *tag; }), count});
        usage.back().names.emplace_back(pipeline.name);
    }

    std::vector<pso::OptionalSection> sections{
        {std::string(layout::tags::sources), SharedBytes(std::move(sources))},
        {std::string(layout::tags::usage), SharedBytes(pso::encodeUsage(usage))},
        {std::string(layout::tags::keywords), SharedBytes(encodeKeywords(archive))},
        {std::string(layout::tags::recording), SharedBytes(RecordingSection::encode(archive))}};
    std::erase_if(sections, [](const pso::OptionalSection& section) { return section.bytes.empty(); });
    return sections;
}

bool areSoundKeywords(Bytes section)
{
    const std::size_t size = section.size() - std::min(section.size(), sizeof(ContentId));
    return ContentId{pso::ByteReader(section, size).u64()} == pso::contentId(section.first(size));
}

PipelineSink withAnnotations(const CheckedFile& file, Archive& holder, PipelineSink sink)
{
    AnnotationsByName byName;
    readUsage(soundSection(file, layout::tags::usage), holder, byName);
    readOwnSources(soundSection(file, layout::tags::sources), byName);
    readKeywords(soundSection(file, layout::tags::keywords), byName);
    if (auto recording = RecordingSection::decode(soundSection(file, layout::tags::recording))) {
        for (const RecordingSection::Entry& entry : recording->pipelines)
            entry.annotate(ownAnnotations(byName, entry.name));
        holder.timeline = std::make_shared<Timeline>(std::move(recording->timeline));
    }
    if (byName.empty())
        return sink;
    return [byName = std::move(byName), sink = std::move(sink)](const Archive& withComponents, const Block& block,
                                                                std::vector<Pipeline>& pipelines) {
        for (Pipeline& pipeline : pipelines) {
            if (const auto own = byName.find(pipeline.name); own != byName.end())
                pipeline.annotations = own->second;
        }
        sink(withComponents, block, pipelines);
    };
}

} // namespace psokiln::psoa
