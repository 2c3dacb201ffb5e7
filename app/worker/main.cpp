#include "device/vulkan/device.h"
#include "device/vulkan/radv_compiler.h"
#include "device/vulkan/renderer.h"
#include "device/vulkan/replayer.h"
#include "shader/compile/dxc_library.h"
#include "shader/compile/shaderc_library/shaderc_library.h"

#include <QCborArray>

namespace {

psokiln::Result<QCborMap> listGpus(const QCborMap& /*request*/)
try {
    QCborArray names;
    std::ranges::transform(psokiln::gpu::listDevices(), std::back_inserter(names), QString::fromStdString);
    return QCborMap{{QLatin1String("names"), names}};
} catch (const std::exception& error) {
    return psokiln::fail(psokiln::Code::unavailable, psokiln::gpu::explainNoDevice(error));
}

} // namespace

/// Drivers and compilers run here, so that a crash in one costs the window nothing.
int main()
{
    using namespace psokiln;
    gpu::Renderer renderer;
    gpu::RadvCompiler compiler;
    gpu::Replayer replayer;
    const auto encode = [](const auto& result) { return psokiln::toCbor(result); };
    serveRequests({
        {"gpus", listGpus},
        {"draw", [&](const QCborMap& request) { return renderer.draw(shotFromCbor(request)).map(encode); }},
        {"start", [&](const QCborMap& request) { return replayer.start(replayStartFromCbor(request)).map(encode); }},
        {"create",
         [&](const QCborMap& request) { return replayer.create(creationRequestFromCbor(request)).map(encode); }},
        {"cache", [&](const QCborMap&) { return replayer.driverCache().map(encode); }},
        {"probe",
         [&](const QCborMap&) {
             return compiler.probe().map(
                 [](const std::string& driver) { return QCborMap{{driverKey, QString::fromStdString(driver)}}; });
         }},
        {"compile",
         [&](const QCborMap& request) { return compiler.compile(machineRequestFromCbor(request)).map(encode); }},
        {"dxc", [&](const QCborMap& request) { return callDxc(compilerRequestFromCbor(request)).map(encode); }},
        {"shaderc", [&](const QCborMap& request) { return callShaderc(compilerRequestFromCbor(request)).map(encode); }},
    });
}
