#include "device/vulkan/replayer.h"

#include "device/vulkan/device.h"

#include <chrono>

namespace psokiln::gpu {

struct Replayer::Session {
    explicit Session(const std::optional<std::string>& cacheSettings)
        : device(cacheSettings.value_or(std::string(forAnyPipeline))),
          cache(cacheSettings ? device->createPipelineCacheUnique({}) : vk::UniquePipelineCache()),
          loader(device.createLoader({.cache = *cache}))
    {
        if (cacheSettings)
            loader.limitTo(*cacheSettings);
    }

    Device device;
    vk::UniquePipelineCache cache;
    vulkan::Loader loader;
};

Replayer::Replayer() = default;
Replayer::~Replayer() = default;

Result<pso::DriverCache> Replayer::start(const ReplayStart& request)
try {
    m_session = std::make_unique<Session>(request.cacheSettings);
    return pso::DriverCache{m_session->loader.driver(), m_session->loader.settings()};
} catch (const std::exception& error) {
    return fail(Code::unavailable, explainNoDevice(error));
}

Result<Creation> Replayer::create(const CreationRequest& request)
{
    using Clock = std::chrono::steady_clock;
    const vulkan::Loader& loader = m_session->loader;
    if (request.startsFamily)
        loader.releaseUnused();

    const std::uint64_t compilesBefore = loader.compiles();
    const Clock::time_point before = Clock::now();
    const auto pipeline = loader.load(request.pipeline, {.hasVariants = true});
    const auto elapsed = std::chrono::duration_cast<std::chrono::microseconds>(Clock::now() - before);
    if (!pipeline && pipeline.error().code == pso::ErrorCode::driverFailed)
        return fail(Code::driverRefused, pipeline.error().message);
    const std::uint64_t compiles = loader.compiles() - compilesBefore;
    // An engine may load it with or without variants, and a driver may cache the two apart.
    if (pipeline && m_session->cache)
        KILN_CHECK(orFail(loader.load(request.pipeline), Code::driverRefused));
    return Creation{pipeline ? "" : pipeline.error().message, static_cast<std::uint64_t>(elapsed.count()), compiles,
                    m_session->device.takeMessages()};
}

Result<pso::DriverCache> Replayer::driverCache() const
{
    return orFail(m_session->loader.driverCache(), Code::unavailable);
}

} // namespace psokiln::gpu
