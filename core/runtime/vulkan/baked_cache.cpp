#include "runtime/vulkan/baked_cache.h"

#include "pso/text.h"
#include "runtime/vulkan/features.h"

#include <fmt/format.h>

namespace psokiln::vulkan {
namespace {

/// Lists the words that `other` lacks.
std::vector<std::string_view> wordsOnlyIn(std::string_view words, std::string_view other)
{
    std::vector<std::string_view> only = pso::split(words, ' ');
    for (const std::string_view word : pso::split(other, ' '))
        std::erase(only, word);
    return only;
}

/// Empty if the engine can use the cache. Dynamic state that only the engine has can be left unused.
std::string whyUnusable(const pso::DriverCache& cache, const pso::Driver& driver, std::string_view settings)
{
    if (const auto mismatch = pso::compareDrivers(cache.driver, driver))
        return mismatch->message;
    const std::vector<std::string_view> lacking = wordsOnlyIn(cache.settings, settings);
    std::vector<std::string_view> added = wordsOnlyIn(settings, cache.settings);
    std::erase_if(added, [](std::string_view word) { return !std::ranges::count(codeChangingFeatures(), word); });
    if (lacking.empty() && added.empty())
        return {};
    return fmt::format("The settings differ: the cache was baked {} {}, which the engine has {}. Bake it with "
                       "--engine-settings \"{}\".",
                       added.empty() ? "with" : "without", fmt::join(added.empty() ? lacking : added, ", "),
                       added.empty() ? "off" : "on", settings);
}

} // namespace

std::string settingsOf(const Gpu& gpu, const VariantStates& states)
{
    std::vector<std::string_view> words = codeChangingFeatures();
    std::erase_if(words, [&](std::string_view feature) { return !gpu.has(feature); });
    std::ranges::copy(states.features(), std::back_inserter(words));
    return fmt::format("{}", fmt::join(words, " "));
}

pso::Result<pso::DriverCache> chooseCache(std::span<const pso::DriverCache> caches, const pso::Driver& driver,
                                          std::string_view settings)
{
    if (caches.empty())
        return pso::fail(pso::ErrorCode::notFound, "The archive was baked without a driver's cache.");
    const pso::DriverCache& closest = *std::ranges::max_element(caches, {}, [&](const pso::DriverCache& it) {
        const bool isSameVendor = it.driver.vendorId == driver.vendorId;
        return std::tuple(whyUnusable(it, driver, settings).empty(), isSameVendor,
                          isSameVendor && it.driver.deviceId == driver.deviceId, it.driver.uuid == driver.uuid,
                          it.settings.size());
    });
    if (std::string why = whyUnusable(closest, driver, settings); !why.empty())
        return pso::fail(pso::ErrorCode::foreignCache, std::move(why));
    return closest;
}

} // namespace psokiln::vulkan
