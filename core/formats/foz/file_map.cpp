#include "formats/foz/file_map.h"

#include "formats/regions.h"

namespace psokiln::foz {
namespace {

Region regionOf(const Record& record, const Objects& objects, PipelineIndex& nextPipeline)
{
    const Tag tag = record.name().tag;
    if (isPipeline(tag) && !record.isShadowed)
        return {record.place, Region::Kind::pipeline, "Record", nextPipeline++};
    const ComponentIndex component = objects.componentOf(record);
    if (component == noComponent)
        return {record.place, Region::Kind::other, label(tag)};
    return {record.place, tag == Tag::module ? Region::Kind::shader : Region::Kind::state, label(tag), noPipeline,
            component};
}

} // namespace

void mapRecords(Archive& archive, std::span<const Record> records, std::span<const std::uint32_t> skippedFiles,
                const Objects& objects)
{
    // In a large file a link is too small to see on a map, so it goes with the record that it announces.
    constexpr std::size_t mostMapped = 40'000;
    const auto joinsNext = [&](std::size_t i) {
        const auto link = records.size() > mostMapped && i + 1 < records.size() ? records[i].link() : std::nullopt;
        return link && link->target == records[i + 1].name() && records[i].place.end() == records[i + 1].place.offset;
    };
    // In a larger one still, so is any record, and sound ones go together.
    const std::uint64_t longestRun = records.size() > 10 * mostMapped ? 64U << 10 : 0;
    std::vector<Region> regions;
    regions.reserve(longestRun > 0 ? 0 : records.size() + archive.files.size());
    bool hasSpares = false;
    PipelineIndex nextPipeline = 0;
    for (std::uint32_t file = 0, i = 0; file < archive.files.size(); ++file) {
        regions.push_back({{0, headerSize, file}, Region::Kind::structure, "Header"});
        for (bool wasSound = false; i < records.size() && records[i].place.file == file; ++i) {
            const std::uint64_t start = records[i].place.offset;
            i += joinsNext(i);
            Region region = regionOf(records[i], objects, nextPipeline);
            region.place = {start, region.place.end() - start, file};
            hasSpares = hasSpares || (region.kind == Region::Kind::other && region.place.size > 0);
            const bool isSound = isUsable(records[i].status);
            if (const Place last = regions.back().place;
                std::exchange(wasSound, isSound) && isSound && last.end() == start && last.size < longestRun)
                regions.back() = {
                    {last.offset, last.size + region.place.size, file}, Region::Kind::pipeline, "Records"};
            else
                regions.push_back(region);
        }
    }
    for (const std::uint32_t file : skippedFiles)
        regions.push_back({{headerSize, archive.files[file].bytes.size(), file}, Region::Kind::other, "Skipped file"});
    archive.regions = tile(std::move(regions), archive.files);
    if (hasSpares)
        archive.onlyInItsFormat.emplace_back("Records that no pipeline uses, such as application details and spare "
                                             "samplers, stay in the source file.");
}

} // namespace psokiln::foz
