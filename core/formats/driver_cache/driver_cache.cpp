#include "formats/driver_cache/driver_cache.h"

#include "formats/regions.h"

namespace psokiln::driver_cache {
namespace {

struct Writer {
    bool (*recognises)(Bytes file);
    Reading (*read)(Bytes file);
};

/// Vulkan's has no magic, so it is tried last.
constexpr Writer writers[] = {
    {isVkd3dProtonCache, readVkd3dProton}, {isDxvkCache, readDxvk}, {isVulkanCache, readVulkan}};

const Writer* writerOf(Bytes file)
{
    return findIf(writers, [&](const Writer& it) { return it.recognises(file); });
}

bool isDriverCache(Bytes file)
{
    return writerOf(file) != nullptr;
}

Result<Archive> readDriverCache(ReadRequest request, Job& /*job*/)
{
    Archive archive;
    archive.files = std::move(request.files);
    SourceFile& file = archive.files.front();
    Reading reading = writerOf(file.bytes.view())->read(file.bytes.view());
    file.description = reading.description;
    archive.cacheFiles = {{file.name(), reading.description, reading.facts}};
    archive.findings = std::move(reading.findings);
    if (reading.facts.wholeness == CacheFacts::Wholeness::unknown)
        archive.findings.push_back(
            {.code = Code::noChecksum,
             .message = "The cache has no checksum that can be tested, so damage would not show.",
             .advice = "If the program crashes while it loads pipelines, delete the cache."});
    archive.regions = tile({{{0, file.bytes.size()}, Region::Kind::other, "Driver's cache"}}, archive.files);
    return archive;
}

} // namespace

void Reading::addDamage(Code code, std::string message, const Place& place)
{
    constexpr std::size_t mostFindings = 100;
    facts.wholeness = CacheFacts::Wholeness::damaged;
    if (findings.size() < mostFindings || code == Code::cutTail)
        findings.push_back({.code = code,
                            .message = std::move(message),
                            .place = place,
                            .advice = std::string(info(Code::damagedCache).nextStep)});
}

constinit const Format format{
    .name = "driver_cache",
    .label = "Driver's cache",
    .recognises = isDriverCache,
    .read = readDriverCache,
};

} // namespace psokiln::driver_cache
