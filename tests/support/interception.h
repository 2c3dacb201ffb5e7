#pragma once

#include <psokiln/pso/archive_writer.h>
#include <psokiln/runtime/vulkan/describer.h>

#include <chrono>

namespace psokiln::test {

/// Stands between a loader and the driver as an engine that serializes would: it notes each object, and describes each
/// pipeline. Only one may exist at a time, and it is for one thread.
class Interception {
public:
    explicit Interception(PFN_vkGetInstanceProcAddr system);
    ~Interception();

    /// For the loader.
    static PFN_vkVoidFunction VKAPI_CALL entryPoints(VkInstance instance, const char* name);

    std::string name; ///< What the next pipeline is written as. While it is empty, nothing is noted or described.
    pso::ArchiveWriter writer;
    pso::Result<> outcome; ///< Of describing the last pipeline.
    std::chrono::duration<double> inDriver{};
    std::chrono::duration<double> describing{};

private:
    friend struct Intercepted;

    PFN_vkGetInstanceProcAddr m_system;
    PFN_vkGetDeviceProcAddr m_deviceFunctions = nullptr;
    vulkan::Describer m_describer;
};

} // namespace psokiln::test
