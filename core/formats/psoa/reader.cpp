#include "formats/psoa/annotation_sections.h"
#include "formats/psoa/pipeline_decoder.h"
#include "formats/regions.h"
#include "model/combine.h"
#include "pso/usage.h"

namespace psokiln::psoa {
namespace {

using namespace layout;

struct SectionName {
    std::string_view tag;
    std::string_view label;
    std::string_view inSentence;
};

constexpr SectionName sectionNames[] = {{tags::driverCache, "Driver's cache", "the driver's cache"},
                                        {tags::sources, "Names of sources", "the names of sources"},
                                        {tags::keywords, "Keywords", "the keywords"},
                                        {tags::usage, "Tags and use counts", "the tags and use counts"},
                                        {tags::recording, "Frame times", "the frame times"}};
constexpr SectionName laterSection{"", "Section of a later version", "a section of a later version"};

/// Checks the padding and the optional sections. Gives those of later versions.
std::vector<pso::OptionalSection> readOtherSections(CheckedFile& file, DamageLog& log, Archive& holder,
                                                    std::vector<Region>& regions)
{
    const Directory& directory = file.directory();
    const auto addRegion = [&](const Place& place, std::string_view what) {
        regions.push_back({place, Region::Kind::structure, what});
    };
    const std::uint64_t frontSize = directory.pipelines().offset;
    addRegion({0, frontSize}, "Header and directory");
    addRegion({directory.header.fileSize - frontSize, frontSize}, "Spare header and directory");
    addRegion({directory.components().offset, directory.components().length}, "Component table");
    addRegion({directory.names().offset, directory.names().length}, "Name index");
    addRegion({directory.fill().offset, directory.fill().length}, "Padding");
    if (file.holds({directory.fill().offset, directory.fill().length}))
        file.expect(directory.fill().offset, Blob(directory.fill().length), "the padding before the components");

    std::vector<pso::OptionalSection> unknown;
    for (const Section& section : std::span(directory.sections).subspan(Directory::knownSections)) {
        const Place place{section.offset, section.length};
        const bool isCache = section.tag == tags::driverCache;
        const SectionName* named = findIn(sectionNames, section.tag, &SectionName::tag);
        addRegion(place, (named ? *named : laterSection).label);
        const auto what = [&] { return std::string((named ? *named : laterSection).inSentence); };
        const auto confirm = [&](Bytes trial) {
            return section.tag == tags::keywords ? areSoundKeywords(trial)
                                                 : isCache && pso::DriverCache::decode({nullptr, trial});
        };
        const std::size_t known = log.size();
        const auto taken = file.take(place, section.crc, what, confirm);
        if (!taken.bytes && isCache && file.holds(place)) { // A sound one is full of zeros, so they tell nothing.
            log.keepFirst(known);
            log.add({.code = Code::damagedCache,
                     .message = "The baked driver's cache fails its CRC. The pipelines load without it.",
                     .place = place,
                     .advice = "Repair the file, which leaves the cache out, and bake with --driver-cache again."});
        }
        if (!taken.bytes || section.tag == tags::sources || section.tag == tags::keywords)
            continue;
        if (section.tag == tags::usage && pso::decodeUsage(taken.bytes->view())) {
            holder.onlyInItsFormat.emplace_back("Tags and use counts are left out.");
            continue;
        }
        if (section.tag == tags::recording && holder.timeline) {
            holder.onlyInItsFormat.emplace_back("Frame times and creation times are left out.");
            continue;
        }
        if (auto cache = pso::DriverCache::decode(*taken.bytes); isCache && cache)
            holder.driverCaches.push_back(std::move(*cache));
        else
            unknown.push_back({section.tag, *taken.bytes});
    }
    holder.files[0].hasBakedCache = !holder.driverCaches.empty();
    return unknown;
}

void checkDriverCaches(const PipelineTable& table, Archive& holder, DamageLog& log)
{
    if (holder.driverCaches.empty())
        return;
    holder.onlyInItsFormat.emplace_back("The driver's cache is left out.");
    std::uint64_t sum = 0;
    for (PipelineIndex i = 0; i < table.size(); ++i) {
        const std::optional<PipelineRow> row = table[i].row;
        if (!row)
            return;
        sum += row->manifestCrc;
    }
    for (const pso::DriverCache& cache : holder.driverCaches) {
        if (cache.pipelineSum != sum)
            log.add(staleCacheFinding(cache));
    }
}

} // namespace

Result<Archive> read(ReadRequest request, Job& job)
{
    Archive holder;
    holder.files = std::move(request.files);
    DamageLog log(holder.files);
    CheckedFile file(holder.files[0], log);
    std::vector<Region> regions;
    Kept kept;
    KILN_TRY(const bool hasDirectory, file.open());
    if (hasDirectory) {
        holder.target = file.directory().header.target;
        KILN_TRY(ReadComponents components, readComponents(file, log, holder, regions, job));
        PipelineTable table(file, log);
        KILN_CHECK(table.check(job));
        KILN_CHECK(decodePipelines(file, table, components, log, holder,
                                   withAnnotations(file, holder, std::move(request.sink)), job));
        table.addRegions(regions);
        kept = {readOtherSections(file, log, holder, regions), std::move(components.damaged)};
        checkDriverCaches(table, holder, log);
    }
    holder.formatData[format.name] = std::make_shared<Kept>(std::move(kept));
    holder.regions = tile(std::move(regions), holder.files);
    log.finish(holder);
    return holder;
}

} // namespace psokiln::psoa
