#include "shader/compile/machine_code.h"

#include "base/disk_cache.h"

#include <psokiln/pso/manifest.h>

namespace psokiln {
namespace {

QProcessEnvironment environmentFor(const MachineTarget& target)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("RADV_FORCE_FAMILY", target.family);
    environment.insert("VK_LOADER_DRIVERS_SELECT", "*radeon*");
    environment.insert("VK_LOADER_LAYERS_DISABLE", "~all~");
    environment.insert("NODEVICE_SELECT", "1");
    environment.insert("MESA_SHADER_CACHE_DISABLE", "true"); // A hit there would leave the pipeline cache empty.
    for (const char* variable : {"RADV_DEBUG", "RADV_PERFTEST", "ACO_DEBUG", "VK_INSTANCE_LAYERS", "PSOKILN_GPU"})
        environment.remove(variable);
    return environment;
}

/// No compiler sees limits or hints, and they would split the cache.
MachineRequest withoutLimitsAndHints(MachineRequest request)
{
    request.state.group(Slot::limits) = State(Slot::limits);
    request.state.group(Slot::hints) = State(Slot::hints);
    return request;
}

} // namespace

Result<const MachineTarget*> findMachineTarget(std::string_view name)
{
    std::vector<std::string_view> names{pso::bytecodeTarget};
    for (const MachineTarget& target : machineTargets) {
        if (target.name == name)
            return &target;
        names.push_back(target.name);
    }
    return fail(Code::invalidRequest, "There is no target \"{}\". The targets are: {}.", name, fmt::join(names, ", "));
}

MachineCompiler::MachineCompiler(const MachineTarget& target, const Job& job)
    : m_target(target), m_job(job), m_worker(environmentFor(target))
{
}

Result<std::string> MachineCompiler::probe()
{
    if (!m_driver.empty())
        return m_driver;
    const auto reply = m_worker.ask<std::string>("probe", NoRequest(), &m_job);
    if (m_job.isCancelled())
        return Job::cancellation();
    if (!reply)
        return fail(Code::unavailable,
                    "The target {} is unavailable here. It needs Linux and Mesa's RADV "
                    "driver, older than Mesa 26 (mesa-vulkan-drivers on Debian). {}",
                    m_target.name, reply.error().message);
    return m_driver = *reply;
}

Result<MachineCode> MachineCompiler::compile(const MachineRequest& request, bool* wasCached)
{
    KILN_TRY(const std::string driver, probe());
    const DiskCache cache("machine-code");
    const MachineRequest message = withoutLimitsAndHints(request);
    constexpr int deviceSetUp = 2; // Raise it when the worker's device is given other features.
    const std::tuple key(std::string(KILN_VERSION), deviceSetUp, driver, m_target.name, message);
    std::optional<MachineCode> code = cache.find<MachineCode>(key);
    if (wasCached)
        *wasCached = code.has_value();
    if (!code) {
        KILN_TRY(code, m_worker.ask<MachineCode>("compile", message, &m_job));
        cache.store(key, *code);
    }
    for (MachineStage& stage : *code) {
        if (!m_target.countsSgprs)
            stage.statistics.erase("stage.#.sgprs");
    }
    return std::move(*code);
}

} // namespace psokiln
