#pragma once

#include "base/result.h"
#include "model/vocabulary.h"
#include "pso/driver_cache.h"
#include "pso/pipeline.h"

#include <QCborMap>

/// What the worker is asked to create, and what it answers.
namespace psokiln {

struct CreationRequest {
    pso::PipelineDescription pipeline;
    /// It shares no VkPipeline with those before it, as it is no variant of any.
    bool startsFamily = true;
};

struct Creation {
    std::string error; ///< Empty if it was created.
    std::uint64_t microseconds = 0;
    std::uint64_t compiles = 0;
    std::vector<std::string> validationMessages; ///< Empty unless Vulkan's validation layer is on, and objects.
};

/// Has the worker open its device. With settings, what it creates from then on goes into a cache for those.
struct ReplayStart {
    std::optional<std::string> cacheSettings;
};

/// The features that change a driver's code, and that an engine cannot do without if it has these stages.
std::string settingsForStages(bool hasAmplification, bool hasMesh);

QCborMap toCbor(const ReplayStart& start);
ReplayStart replayStartFromCbor(const QCborMap& message);
QCborMap toCbor(const CreationRequest& request);
CreationRequest creationRequestFromCbor(const QCborMap& message);
QCborMap toCbor(const Creation& creation);
Creation creationFromCbor(const QCborMap& message);
QCborMap toCbor(const pso::DriverCache& cache);
Result<pso::DriverCache> driverCacheFromCbor(const QCborMap& message);

} // namespace psokiln
