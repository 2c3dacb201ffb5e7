#include "shader/compile/shaderc_library/open_gl_compiler.h"

#include "base/lists.h"
#include "shader/compile/open_gl.h"
#include "shader/read/spirv_module.h"

#include <QRegularExpression>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <spirv-tools/optimizer.hpp>

namespace psokiln {
namespace {

struct VulkanVersion {
    glslang::EShTargetClientVersion client;
    glslang::EShTargetLanguageVersion spirv;
    spv_target_env tools;
};

VulkanVersion vulkanVersionOf(const SourceShader& shader)
{
    using namespace glslang;
    constexpr VulkanVersion versions[] = {{EShTargetVulkan_1_0, EShTargetSpv_1_0, SPV_ENV_VULKAN_1_0},
                                          {EShTargetVulkan_1_1, EShTargetSpv_1_3, SPV_ENV_VULKAN_1_1},
                                          {EShTargetVulkan_1_2, EShTargetSpv_1_5, SPV_ENV_VULKAN_1_2},
                                          {EShTargetVulkan_1_3, EShTargetSpv_1_6, SPV_ENV_VULKAN_1_3}};
    static_assert(std::size(versions) == targetEnvironments.size());
    return versions[(std::ranges::find(targetEnvironments, shader.targetEnvironment) - targetEnvironments.begin()) %
                    std::ssize(versions)];
}

/// Words glslang's errors as shaderc does, and leaves out its warnings and its summaries.
tl::unexpected<Error> complaintIn(const char* log)
{
    static const QRegularExpression error(R"(^ERROR: (?:(.+?:\d+): )?(?!.*compilation (?:terminated|errors))(.*)$)",
                                          QRegularExpression::MultilineOption);
    QString text;
    for (const QRegularExpressionMatch& match : error.globalMatch(QString::fromUtf8(log)))
        text += (match.hasCaptured(1) ? match.captured(1) + ": " : QString()) + "error: " + match.captured(2) + '\n';
    return fail(Code::cannotCompile, text.isEmpty() ? log : text.toStdString());
}

Result<Words> spirvOf(const SourceShader& shader, const std::string& code)
{
    constexpr pso::PerStage<EShLanguage> languages{{EShLangVertex, EShLangTessControl, EShLangTessEvaluation,
                                                    EShLangGeometry, EShLangFragment, EShLangTask, EShLangMesh,
                                                    EShLangCompute}};
    const EShLanguage language = languages[shader.stage];
    const std::string file = toUtf8(shader.file);
    const char* name = file.c_str();
    const char* text = code.c_str();
    glslang::TShader unit(language);
    unit.setStringsWithLengthsAndNames(&text, nullptr, &name, 1);
    unit.setEnvInput(glslang::EShSourceGlsl, language, glslang::EShClientVulkan, 100);
    unit.setEnvClient(glslang::EShClientVulkan, vulkanVersionOf(shader).client);
    unit.setEnvTarget(glslang::EShTargetSpv, vulkanVersionOf(shader).spirv);
    unit.setEnvInputVulkanRulesRelaxed();
    unit.setAutoMapLocations(true);
    if (open_gl::hasUnboundUniforms(code)) {
        // Each stage is compiled alone, so each gets a set in which it can number its bindings freely. Set 0 is
        // left to a stage that states all its bindings.
        constexpr pso::PerStage<const char*> sets{{"1", "4", "5", "3", "2", "3", "1", "0"}};
        unit.setAutoMapBindings(true);
        unit.setResourceSetBinding({sets[shader.stage]});
        unit.setShiftBinding(glslang::EResTexture, 100);
    }

    const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
    if (!unit.parse(GetDefaultResources(), 110, false, rules))
        return complaintIn(unit.getInfoLog());
    glslang::TProgram program;
    program.addShader(&unit);
    if (!program.link(rules) || !program.mapIO())
        return complaintIn(program.getInfoLog());
    Words words;
    glslang::GlslangToSpv(*program.getIntermediate(language), words);
    return words;
}

/// Shadertoy's editor knows which channels are cube maps, and the text does not say. So each choice is tried.
Result<Words> spirvWithAnyChannels(const SourceShader& shader, const std::string& source,
                                   const std::string& preprocessed)
{
    const auto attempt = [&](open_gl::Channels cubeMaps) {
        return spirvOf(shader, open_gl::translated(preprocessed, source, shader.stage, cubeMaps));
    };
    const auto lineReached = [](const Error& error) {
        const std::vector<SourceMessage> messages = sourceMessagesIn(error);
        return messages.empty() ? 0 : messages.front().line;
    };
    Result<Words> best = attempt(0);
    if (best || preprocessed.find("iChannel") == std::string::npos ||
        best.error().message.find("no matching overloaded function") == std::string::npos)
        return best;
    for (open_gl::Channels cubeMaps = 1; cubeMaps < 16 && !best; ++cubeMaps) {
        if (auto other = attempt(cubeMaps); other || lineReached(other.error()) > lineReached(best.error()))
            best = std::move(other);
    }
    return best;
}

SpirvModule::Instruction withText(SpvOp opcode, Words operands, std::string text)
{
    text.resize((text.size() / 4 + 1) * 4);
    std::ranges::copy(wordsOf(pso::asBytes(text)), std::back_inserter(operands));
    return {opcode, std::move(operands)};
}

/// OpenGL's stages meet by name. With its name as its semantic, a variable is matched as HLSL's are.
void addNamesAsSemantics(SpirvModule& module, bool ofInputs, bool ofOutputs)
{
    std::map<std::uint32_t, std::string> names;
    std::set<std::uint32_t> located;
    std::map<std::uint32_t, std::uint32_t> innermost; // By a pointer's or an array's type, that of its items.
    std::set<std::uint32_t> blocks;
    std::vector<SpirvModule::Instruction> semantics;
    for (const SpirvModule::Instruction& each : module.instructions) {
        if (each.opcode == SpvOpName)
            names[each[0]] = each.text(1);
        if (each.opcode == SpvOpDecorate && (each[1] == SpvDecorationLocation || each[1] == SpvDecorationBlock))
            (each[1] == SpvDecorationBlock ? blocks : located).insert(each[0]);
        if (each.opcode == SpvOpTypeArray || each.opcode == SpvOpTypePointer) {
            const std::uint32_t item = each[each.opcode == SpvOpTypeArray ? 1 : 2];
            innermost[each[0]] = innermost.contains(item) ? innermost[item] : item;
        }
        if (each.opcode == SpvOpVariable && located.contains(each[1]) &&
            (each[2] == SpvStorageClassInput ? ofInputs : ofOutputs)) {
            const std::uint32_t type = innermost[each[0]];
            semantics.push_back(withText(SpvOpDecorateString, {each[1], SpvDecorationUserSemantic},
                                         names[blocks.contains(type) ? type : each[1]]));
        }
    }
    if (semantics.empty())
        return;
    auto& all = module.instructions;
    all.insert(std::ranges::find(all, SpvOpDecorate, &SpirvModule::Instruction::opcode), semantics.begin(),
               semantics.end());
    all.insert(std::ranges::find_if(all, [](const auto& it) { return it.opcode != SpvOpCapability; }),
               withText(SpvOpExtension, {}, "SPV_GOOGLE_hlsl_functionality1"));
}

/// WebGL starts every variable at zero, and many shaders count on it.
void startVariablesAtZero(SpirvModule& module)
{
    std::uint32_t& nextId = module.header[3];
    std::map<std::uint32_t, std::uint32_t> zeros; // By the type of a pointer.
    std::vector<SpirvModule::Instruction> all;
    for (SpirvModule::Instruction& each : module.instructions) {
        if (each.opcode == SpvOpVariable && each.operands.size() == 3 && zeros.contains(each[0]))
            each.operands.push_back(zeros[each[0]]);
        all.push_back(each);
        if (each.opcode == SpvOpTypePointer &&
            (each[1] == SpvStorageClassFunction || each[1] == SpvStorageClassPrivate))
            all.push_back({SpvOpConstantNull, {each[2], zeros[each[0]] = nextId++}});
    }
    module.instructions = std::move(all);
}

} // namespace

CompilerReply compileOpenGl(const SourceShader& shader, const std::string& source, const std::string& preprocessed)
{
    const Result<Words> compiled = spirvWithAnyChannels(shader, source, preprocessed);
    if (!compiled)
        return {.complaint = compiled.error().message};
    SpirvModule module(bytesOf(*compiled));
    addNamesAsSemantics(module, shader.stage != Stage::vs && !open_gl::hasLocatedInputs(preprocessed),
                        shader.stage != Stage::ps);
    startVariablesAtZero(module);
    if (shader.keepsNames)
        return {module.bytes()};

    std::string complaint = "shaderc failed to optimize it: ";
    spvtools::Optimizer optimizer(vulkanVersionOf(shader).tools);
    optimizer.SetMessageConsumer([&](auto, auto, auto, const char* message) { complaint += message; });
    optimizer.RegisterPass(spvtools::CreateStripDebugInfoPass()).RegisterPerformancePasses();
    Words words = module.words();
    if (!optimizer.Run(words.data(), words.size(), &words))
        return {.complaint = complaint};
    return {SharedBytes::copyOf(bytesOf(words))};
}

} // namespace psokiln
