#include "shader/compile/machine_code.h"

#include "base/disk_cache.h"
#include "model/state_cbor.h"
#include "pso/manifest.h"

#include <QCborArray>

#include <fmt/format.h>

namespace psokiln {
namespace {

using namespace Qt::StringLiterals;

QLatin1StringView keyOf(Stage stage)
{
    return QLatin1StringView(QByteArrayView(name(stage)));
}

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

QCborMap messageOf(MachineRequest request)
{
    // No compiler sees these, and they would split the cache.
    request.state.group(Slot::limits) = State(Slot::limits);
    request.state.group(Slot::hints) = State(Slot::hints);
    return {{"pipeline"_L1, toCbor(request)}, {"wantsListing"_L1, request.wantsListing}};
}

MachineCode codeFromCbor(const QCborMap& message)
{
    MachineCode code;
    for (const Stage stage : pso::allStages) {
        const QCborValue compiled = message[keyOf(stage)];
        const QByteArray bytes = compiled["code"_L1].toByteArray();
        code[stage] = {Blob(bytes.begin(), bytes.end()), {}, compiled["listing"_L1].toString().toStdString()};
        for (const auto [pattern, value] : compiled["statistics"_L1].toMap())
            code[stage].statistics[pattern.toString().toStdString()] = static_cast<std::uint32_t>(value.toInteger());
    }
    return code;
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
    return fail(Code::invalidRequest,
                fmt::format("There is no target \"{}\". The targets are: {}.", name, fmt::join(names, ", ")));
}

MachineCompiler::MachineCompiler(const MachineTarget& target, const Job& job)
    : m_target(target), m_job(job), m_worker(environmentFor(target))
{
}

Result<std::string> MachineCompiler::probe()
{
    if (!m_driver.empty())
        return m_driver;
    const auto reply = m_worker.ask("probe", {}, &m_job);
    if (m_job.isCancelled())
        return Job::cancellation();
    if (!reply)
        return fail(Code::unavailable, fmt::format("The target {} is unavailable here. It needs Linux and Mesa's RADV "
                                                   "driver, older than Mesa 26 (mesa-vulkan-drivers on Debian). {}",
                                                   m_target.name, reply.error().message));
    return m_driver = reply->value(driverKey).toString().toStdString();
}

Result<MachineCode> MachineCompiler::compile(const MachineRequest& request, bool* wasCached)
{
    KILN_TRY(const std::string driver, probe());
    const DiskCache cache("machine-code");
    const QCborMap message = messageOf(request);
    constexpr int deviceSetUp = 2; // Raise it when the worker's device is given other features.
    const QCborArray key{KILN_VERSION, deviceSetUp, QString::fromStdString(driver), m_target.family, message};
    QCborMap reply = cache.find(key);
    if (wasCached)
        *wasCached = !reply.isEmpty();
    if (reply.isEmpty()) {
        KILN_TRY(reply, m_worker.ask("compile", message, &m_job));
        cache.store(key, reply);
    }
    return codeFromCbor(reply);
}

MachineRequest machineRequestFromCbor(const QCborMap& message)
{
    return {descriptionFromCbor(message["pipeline"_L1]), message["wantsListing"_L1].toBool()};
}

QCborMap toCbor(const MachineCode& code)
{
    QCborMap message;
    for (const Stage stage : pso::allStages) {
        QCborMap statistics;
        for (const auto& [pattern, value] : code[stage].statistics)
            statistics[QString::fromStdString(pattern)] = value;
        message[keyOf(stage)] = QCborMap{{"code"_L1, toByteArray(code[stage].code)},
                                         {"statistics"_L1, statistics},
                                         {"listing"_L1, QString::fromStdString(code[stage].listing)}};
    }
    return message;
}

} // namespace psokiln
