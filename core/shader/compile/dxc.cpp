#include "pso/text.h"
#include "shader/compile/compiler.h"
#include "shader/compile/dxc_choice.h"
#include "shader/read/d3d_container.h"

namespace psokiln {
namespace {

using Arguments = std::vector<std::string>;

/// The arguments for each shader model to try, oldest first.
std::vector<Arguments> targetsFor(const SourceShader& shader)
{
    const std::string& chosen = shader.hlsl.shaderModel;
    const auto profile = [&](std::string_view model) { return fmt::format("-T{}_{}", name(shader.stage), model); };
    std::vector<Arguments> targets;
    if (shader.hlsl.route == HlslRoute::dxcToDxil) {
        const std::string_view oldest = shader.stage == Stage::as || shader.stage == Stage::ms ? "6_5" : "6_0";
        for (const std::string_view model : shaderModels) {
            if (chosen.empty() ? model >= oldest : model == chosen)
                targets.push_back({profile(model)});
        }
        return targets;
    }
    // In SPIR-V the model asks nothing of the GPU. The shifts are as for shaderc: else b0, t0, s0 and u0 would be
    // binding 0.
    for (const std::string_view environment : environmentsToTry(shader))
        targets.push_back({profile(chosen.empty() ? "6_6" : chosen), "-spirv",
                           fmt::format("-fspv-target-env={}", environment), "-fvk-t-shift", "100", "all",
                           "-fvk-s-shift", "200", "all", "-fvk-u-shift", "300", "all"});
    return targets;
}

CompilerRequest requestFor(const SourceShader& shader, Arguments arguments)
{
    arguments.insert(arguments.end(), {"-HV", "2021", "-E", shader.entry.empty() ? "main" : shader.entry});
    for (const std::string& define : shader.defines)
        arguments.insert(arguments.end(), {"-D", define});
    for (const Path& folder : shader.includeFolders)
        arguments.insert(arguments.end(), {"-I", toUtf8(absolutePath(folder))});
    arguments.insert(arguments.end(), shader.hlsl.dxcOptions.begin(), shader.hlsl.dxcOptions.end()); // The last wins.
    return {CompilerRequest::Task::compile, {shader.file}, std::move(arguments)};
}

Result<CompilerReply> compileWithDxc(const SourceShader& shader, const AskCompiler& ask)
{
    std::string complaint; // About the newest target that this DXC knows, which has every feature.
    for (Arguments& target : targetsFor(shader)) {
        KILN_TRY(CompilerReply reply, inContext(ask(requestFor(shader, std::move(target))), shader.label()));
        if (checkDigest(reply.output.view()) == DigestStatus::notSigned)
            return withAdvice(
                fail(Code::cannotCompile, "DXC left {} unsigned, so Direct3D 12 would refuse it.", shader.label()),
                "Put dxil.dll beside dxcompiler.dll, or use DXC 1.8.2502 or later. Do not pass -Vd.");
        if (reply.complaint.empty())
            return reply;
        if (complaint.empty() || reply.complaint.find("invalid profile") == std::string::npos)
            complaint = std::move(reply.complaint);
    }
    Error error = compileError(shader.label(), complaint);
    if (complaint.find("SPIR-V CodeGen not available") != std::string::npos)
        error.advice = "This DXC makes only DXIL, as the Windows SDK's does. Use the Vulkan SDK's for Vulkan.";
    return tl::unexpected(std::move(error));
}

CompilerRequest preprocessingWithDxc(const SourceShader& shader)
{
    Arguments arguments{"-P", "-Tlib_6_6"}; // Some of a recipe's options are refused without a target.
    if (shader.hlsl.route == HlslRoute::dxcToSpirv)
        arguments.emplace_back("-spirv");
    return requestFor(shader, std::move(arguments));
}

} // namespace

const Compiler dxcCompiler{"dxc", preprocessingWithDxc, compileWithDxc};

Result<std::string> disassembleWithDxc(Bytes dxil)
{
    Worker worker(compilerEnvironment(), compilerGuest);
    const CompilerRequest request{.task = CompilerRequest::Task::disassemble, .bytecode = SharedBytes::copyOf(dxil)};
    KILN_TRY(const CompilerReply reply, worker.ask<CompilerReply>(dxcCompiler.operation, request));
    if (!reply.complaint.empty())
        return fail(Code::invalidRequest, "DXC cannot read this shader. {:.300}", pso::trimmed(reply.complaint));
    return reply.text();
}

} // namespace psokiln
