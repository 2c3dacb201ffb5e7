#include "compare/driver_caches.h"

#include "base/wording.h"

namespace psokiln {
namespace {

using CacheKind = CacheFacts::Kind;
using Mismatches = std::vector<pso::CacheMismatch>;

/// The program that would load it.
std::string readerOf(const CacheFacts& cache)
{
    return cache.kind == CacheKind::vkd3dProton ? "vkd3d-proton"
           : cache.kind == CacheKind::dxvk      ? "DXVK"
                                                : "a Vulkan driver";
}

Mismatches mismatchesOfGpu(const CacheFacts& cache, pso::Driver present)
{
    if (!cache.driver)
        return {};
    if (cache.kind == CacheKind::vkd3dProton) // The UUID in such a cache is not the driver's.
        present.uuid = cache.driver->uuid;
    const auto mismatch = pso::compareDrivers(*cache.driver, present);
    return mismatch ? Mismatches{*mismatch} : Mismatches();
}

Mismatches mismatchesBetween(const CacheFacts& cache, const CacheFacts& other)
{
    if (readerOf(cache) != readerOf(other))
        return {{"kind", readerOf(cache), readerOf(other),
                 fmt::format("The kind differs: one is read by {}, and the other by {}.", readerOf(cache),
                             readerOf(other))}};
    Mismatches all = other.driver ? mismatchesOfGpu(cache, *other.driver) : Mismatches();
    const bool isSameGpu = all.empty() && cache.driver && other.driver;
    const auto compare = [&](std::string_view field, const std::string& cached, const std::string& present,
                             std::string_view cause) {
        if (cached != present)
            all.push_back(
                {field, cached, present, fmt::format("The {} differs: {}, not {}. {}", field, cached, present, cause)});
    };
    if (isSameGpu && cache.kind == CacheKind::godot && other.kind == CacheKind::godot)
        compare("driver", cache.driver->version, other.driver->version, "Godot drops its cache at every update.");
    if (cache.kind == CacheKind::dxvk)
        compare("build", cache.build, other.build,
                "Its state cache takes most older formats, and its shader cache no other version.");
    if (cache.kind != CacheKind::vkd3dProton)
        return all;
    compare("build", cache.build, other.build, "Every update of vkd3d-proton, or of Proton, makes a new one.");
    if (isSameGpu && all.empty())
        compare("interface", cache.settings, other.settings, "It stands for settings, and for features of the driver.");
    if (isSameGpu && cache.driver->uuid != pso::Uuid() && other.driver->uuid != pso::Uuid())
        compare("driver", pso::toString(cache.driver->uuid), pso::toString(other.driver->uuid),
                "Each driver has its own way to identify shaders.");
    return all;
}

Result<std::vector<NamedCache>> requireCaches(const Archive& archive)
{
    std::vector<NamedCache> caches = cachesIn(archive);
    if (caches.empty())
        return fail(Code::invalidRequest, "{} holds no driver's cache to compare.",
                    archive.files.empty() ? "The recipe" : archive.files.front().name());
    for (const NamedCache& cache : caches) {
        if (!cache.facts.driver && cache.facts.build.empty())
            return fail(Code::damagedInput, "{} cannot be compared, as its header is cut.", cache.name);
    }
    return caches;
}

/// One that matches, or else one for the same GPU.
CacheComparison closestOf(const std::vector<CacheComparison>& all)
{
    return std::ranges::min(all, {}, [](const CacheComparison& it) {
        return it.mismatches.empty()                ? 0
               : it.mismatches[0].field == "driver" ? 1
               : it.mismatches[0].field == "device" ? 2
                                                    : 3;
    });
}

} // namespace

std::vector<NamedCache> cachesIn(const Archive& archive)
{
    std::vector<NamedCache> caches = archive.cacheFiles;
    for (const pso::DriverCache& baked : archive.driverCaches)
        caches.push_back({joined(mapped(filtered(archive.files, &SourceFile::hasBakedCache), &SourceFile::name), ", "),
                          "Baked driver's cache",
                          {.kind = CacheKind::baked,
                           .wholeness = CacheFacts::Wholeness::proved,
                           .driver = baked.driver,
                           .settings = baked.settings,
                           .payloadBytes = baked.data.size()}});
    return caches;
}

std::vector<std::pair<std::string_view, std::string>> describe(const CacheFacts& facts)
{
    constexpr std::array wholeness{"Yes: every checksum holds.", "Not known: it has no checksum that can be tested.",
                                   "No: it is damaged."};
    const bool isProton = facts.kind == CacheKind::vkd3dProton;
    std::vector<std::pair<std::string_view, std::string>> lines;
    const auto add = [&](std::string_view label, std::string text) {
        if (!text.empty())
            lines.emplace_back(label, std::move(text));
    };
    if (facts.driver) {
        add("GPU", facts.driver->describeGpu());
        add("Driver version", facts.driver->version);
        add(isProton ? "Shader identifier UUID" : "Driver UUID", pso::toString(facts.driver->uuid));
    } else if (facts.kind == CacheKind::dxvk && !facts.build.empty()) {
        add("GPU", "Any. No other GPU or driver makes it invalid.");
    }
    add("Build", facts.build == "000000012345678" ? facts.build + ", which means built outside Git" : facts.build);
    add(isProton ? "Interface key" : "Settings", facts.settings);
    add("Pipelines", facts.pipelines ? grouped(*facts.pipelines) : "");
    add("Shaders", facts.shaders ? grouped(*facts.shaders) : "");
    add("Content", byteSize(facts.payloadBytes));
    add("Whole", wholeness[static_cast<std::size_t>(facts.wholeness)]);
    return lines;
}

std::string CacheComparison::text() const
{
    if (mismatches.empty())
        return fmt::format("Nothing in the header of {} would get it rejected {}.\n", cache.name, where);
    std::string text =
        fmt::format("{} {} be rejected {}, and its pipelines compiled again.\n", cache.name,
                    cache.facts.kind == CacheKind::dxvk && mismatches[0].field == "build" ? "may" : "would", where);
    for (const pso::CacheMismatch& mismatch : mismatches)
        text += mismatch.message + '\n';
    return text;
}

Result<CacheComparison> compareCaches(const Archive& archive, const Archive& other)
{
    KILN_TRY(const auto caches, requireCaches(archive));
    KILN_TRY(const auto others, requireCaches(other));
    std::vector<CacheComparison> all;
    for (const NamedCache& cache : caches) {
        for (const NamedCache& its : others)
            all.push_back(
                {cache, fmt::format("where {} was made", its.name), mismatchesBetween(cache.facts, its.facts)});
    }
    return closestOf(all);
}

Result<CacheComparison> compareCaches(const Archive& archive, const pso::Driver& present)
{
    KILN_TRY(const auto caches, requireCaches(archive));
    const std::vector<CacheComparison> all = mapped(caches, [&](const NamedCache& cache) {
        return CacheComparison{cache, "on this GPU", mismatchesOfGpu(cache.facts, present)};
    });
    return closestOf(all);
}

} // namespace psokiln
