#include "pso/text.h"
#include "shader/compile/compiler.h"
#include "shader/read/newer_spirv.h"

#include <QRegularExpression>

#include <map>

namespace psokiln {
namespace {

/// The first that succeeds, or else the complaint about the newest environment, which has every feature.
Result<CompilerReply> compileForOldest(const SourceShader& shader, const AskCompiler& ask)
{
    CompilerRequest request{CompilerRequest::Task::compile, shader};
    CompilerReply reply;
    for (const std::string_view environment : environmentsToTry(shader)) {
        request.shader.targetEnvironment = environment;
        KILN_TRY(reply, ask(request));
        if (reply.complaint.empty())
            break;
    }
    return reply;
}

/// The first word of HLSL 2021 or Shader Model 6 that shaderc does not know. Empty if there is none.
std::string newerHlslIn(const std::string& code)
{
    static const QRegularExpression newer(
        R"(\b(template(?=\s*<)|operator(?=\s*[^\w\s;,])|enum|(Resource|Sampler)DescriptorHeap|RayQuery|)"
        R"(RaytracingAccelerationStructure|SV_(Barycentrics|ShadingRate|ViewID)|SetMeshOutputCounts|DispatchMesh|)"
        R"(Wave(Match|MultiPrefix\w+)|IsHelperLane|dot[24]add\w*|(un)?pack_(clamp_)?[su]8\w*|sizeof)\b|)"
        R"(\.\s*(Load|Store)(?=\s*<))");
    return newer.match(QString::fromStdString(code)).captured().toStdString();
}

tl::unexpected<Error> limitOfShaderc(Error error, std::string_view cause = {})
{
    error.advice =
        fmt::format("{}{}Choose DXC for the project (\"compiler\": \"dxc\"), or give a file that DXC compiled.", cause,
                    cause.empty() ? "" : " ");
    return tl::unexpected(std::move(error));
}

Result<CompilerReply> compileAroundLimits(SourceShader shader, const AskCompiler& ask)
{
    const std::string label = shader.label();
    KILN_TRY(CompilerReply reply, compileForOldest(shader, ask));
    const auto says = [&](std::string_view part) { return reply.complaint.find(part) != std::string::npos; };

    // These are HLSL 2021's names for what the older operators do: each works on every component, and evaluates all.
    if (isHlsl(shader.file) && (says("'select' : no match") || says("'and' : no match") || says("'or' : no match"))) {
        shader.defines.insert(shader.defines.end(),
                              {"select(c,a,b)=((c)?(a):(b))", "and(a,b)=((a)&&(b))", "or(a,b)=((a)||(b))"});
        KILN_TRY(reply, compileForOldest(shader, ask));
    }
    if (reply.complaint.starts_with(compilerGuest)) { // It can crash on what is left after a failed include.
        KILN_TRY(CompilerReply preprocessed, ask({CompilerRequest::Task::preprocess, shader}));
        if (!preprocessed.complaint.empty())
            reply = std::move(preprocessed);
    }
    if (reply.complaint.starts_with(compilerGuest) || says("failed to optimize")) {
        shader.keepsNames = true;
        KILN_TRY(CompilerReply unoptimised, compileForOldest(shader, ask));
        if (unoptimised.complaint.empty() && validateSpirv(unoptimised.output.view()))
            return unoptimised;
    }
    if (reply.complaint.empty())
        return reply;

    Error error = compileError(label, reply.complaint);
    if (isHlsl(shader.file) && !says("'#include' :")) {
        if (reply.complaint.starts_with(compilerGuest) || says("failed to optimize"))
            return limitOfShaderc(std::move(error), "The failure is shaderc's own.");
        KILN_TRY(const CompilerReply preprocessed, ask({CompilerRequest::Task::preprocess, shader}));
        if (const std::string word = newerHlslIn(preprocessed.text()); !word.empty())
            return limitOfShaderc(std::move(error), fmt::format("It uses \"{}\", which shaderc lacks.", word));
    }
    return tl::unexpected(std::move(error));
}

/// shaderc gives each item of an array in a geometry shader's input that array's length, and not the number of
/// vertices.
bool hasShortVertexArray(Bytes spirv)
{
    const std::map<std::uint32_t, std::uint32_t> verticesByMode{{SpvExecutionModeInputLinesAdjacency, 4},
                                                                {SpvExecutionModeTriangles, 3},
                                                                {SpvExecutionModeInputTrianglesAdjacency, 6},
                                                                {SpvExecutionModeInputLines, 2}};
    std::uint32_t vertices = 1;
    std::map<std::uint32_t, std::uint32_t> constants;
    std::map<std::uint32_t, std::uint32_t> lengths;
    for (const SpirvModule module(spirv); const SpirvModule::Instruction& each : module.instructions) {
        if (each.opcode == SpvOpExecutionMode && verticesByMode.contains(each[1]))
            vertices = verticesByMode.at(each[1]);
        else if (each.opcode == SpvOpConstant)
            constants[each[1]] = each[2];
        else if (each.opcode == SpvOpTypeArray)
            lengths[each[0]] = constants[each[2]];
        else if (each.opcode == SpvOpTypePointer && each[1] == SpvStorageClassInput && lengths.contains(each[2]))
            lengths[each[0]] = lengths[each[2]];
        else if (each.opcode == SpvOpVariable && lengths.contains(each[0]) && lengths[each[0]] < vertices)
            return true;
    }
    return false;
}

Result<CompilerReply> compileWithShaderc(const SourceShader& shader, const AskCompiler& ask)
{
    KILN_TRY(CompilerReply reply, compileAroundLimits(shader, ask));
    if (isHlsl(shader.file) && shader.stage == Stage::gs && hasShortVertexArray(reply.output.view()))
        return limitOfShaderc({Code::cannotCompile,
                               shader.label() + " takes an array with each vertex, which shaderc compiles wrongly."});
    return reply;
}

CompilerRequest preprocessingWithShaderc(const SourceShader& shader)
{
    return {CompilerRequest::Task::preprocess, shader};
}

} // namespace

const Compiler shadercCompiler{"shaderc", preprocessingWithShaderc, compileWithShaderc};

} // namespace psokiln
