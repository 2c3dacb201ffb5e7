#include "formats/regions.h"

namespace psokiln {
namespace {

bool tilesAlready(std::span<const Region> regions, std::span<const SourceFile> files)
{
    auto next = regions.begin();
    for (std::uint32_t file = 0; file < files.size(); ++file) {
        std::uint64_t covered = 0;
        for (;
             next != regions.end() && next->place.file == file && next->place.offset == covered && next->place.size > 0;
             ++next)
            covered = next->place.end();
        if (covered != files[file].bytes.size())
            return false;
    }
    return next == regions.end();
}

} // namespace

std::shared_ptr<const std::vector<Region>> tile(std::vector<Region> regions, std::span<const SourceFile> files)
{
    const auto position = [](const Region& region) { return std::pair(region.place.file, region.place.offset); };
    if (!std::ranges::is_sorted(regions, {}, position))
        std::ranges::stable_sort(regions, {}, position);
    if (tilesAlready(regions, files))
        return std::make_shared<std::vector<Region>>(std::move(regions));
    auto tiled = std::make_shared<std::vector<Region>>();
    tiled->reserve(regions.size());
    auto next = regions.begin();
    for (std::uint32_t file = 0; file < files.size(); ++file) {
        const std::uint64_t size = files[file].bytes.size();
        std::uint64_t covered = 0;
        const auto addUpTo = [&](Region region, std::uint64_t end) {
            end = std::min(end, size);
            if (end <= covered)
                return;
            region.place = {covered, end - covered, file};
            tiled->push_back(region);
            covered = end;
        };
        const Region unreadable{.kind = Region::Kind::unreadable, .what = "Unreadable bytes"};
        for (; next != regions.end() && next->place.file == file; ++next) {
            addUpTo(unreadable, next->place.offset);
            addUpTo(*next, next->place.end());
        }
        addUpTo(unreadable, size);
    }
    return tiled;
}

std::span<const Region> regionsOf(const Archive& archive, std::uint32_t file)
{
    return std::ranges::equal_range(*archive.regions, file, {}, [](const Region& region) { return region.place.file; });
}

const Region* regionAt(const Archive& archive, std::uint32_t file, std::uint64_t offset)
{
    const auto regions = regionsOf(archive, file);
    const auto found =
        std::ranges::upper_bound(regions, offset, {}, [](const Region& region) { return region.place.end(); });
    return found == regions.end() ? nullptr : &*found;
}

} // namespace psokiln
