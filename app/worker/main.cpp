#include "device/vulkan/device.h"
#include "device/vulkan/radv_compiler.h"
#include "device/vulkan/renderer.h"
#include "device/vulkan/replayer.h"
#include "shader/compile/dxc_library.h"
#include "shader/compile/shaderc_library/shaderc_library.h"

namespace {

psokiln::Result<std::vector<std::string>> listGpus(psokiln::NoRequest /*request*/)
try {
    return psokiln::gpu::listDevices();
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
    serveRequests({
        {"gpus", answering<NoRequest>(::listGpus)},
        {"decode", answering<MaterialSetting>([&](const MaterialSetting& it) -> Result<NoRequest> {
             renderer.assets().prepare(it);
             return {};
         })},
        {"draw", answering<Shot>([&](const Shot& shot) { return renderer.draw(shot); })},
        {"start", answering<ReplayStart>([&](const ReplayStart& start) { return replayer.start(start); })},
        {"create", answering<CreationRequest>([&](const CreationRequest& it) { return replayer.create(it); })},
        {"cache", answering<NoRequest>([&](NoRequest) { return replayer.driverCache(); })},
        {"probe", answering<NoRequest>([&](NoRequest) { return compiler.probe(); })},
        {"compile", answering<MachineRequest>([&](const MachineRequest& it) { return compiler.compile(it); })},
        {"dxc", answering<CompilerRequest>(callDxc)},
        {"shaderc", answering<CompilerRequest>(callShaderc)},
    });
}
