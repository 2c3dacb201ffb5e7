#pragma once

#include "shader/compile/machine_code.h"

namespace psokiln::gpu {

class Device;

/// Compiles on RADV's null device, and takes the code out of the driver's pipeline cache.
class RadvCompiler {
public:
    RadvCompiler();
    ~RadvCompiler();

    /// The driver's name and version.
    Result<std::string> probe();
    Result<MachineCode> compile(const MachineRequest& request);

private:
    const Device& deviceFor(const std::string& settings);

    std::map<std::string, std::unique_ptr<Device>> m_devices;
};

} // namespace psokiln::gpu
