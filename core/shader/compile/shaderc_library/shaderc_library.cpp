#include "shader/compile/shaderc_library/shaderc_library.h"

#include "shader/compile/open_gl.h"
#include "shader/compile/shaderc_library/includer.h"
#include "shader/compile/shaderc_library/open_gl_compiler.h"

#include <glslang/build_info.h>
#include <spirv-tools/libspirv.h>

namespace psokiln {
namespace {

constexpr pso::PerStage<shaderc_shader_kind> shaderKinds{
    {shaderc_vertex_shader, shaderc_tess_control_shader, shaderc_tess_evaluation_shader, shaderc_geometry_shader,
     shaderc_fragment_shader, shaderc_task_shader, shaderc_mesh_shader, shaderc_compute_shader}};

void configureForHlsl(shaderc::CompileOptions& options)
{
    options.SetSourceLanguage(shaderc_source_language_hlsl);
    options.SetAutoMapLocations(true);
    options.SetAutoBindUniforms(true);
    options.SetHlslIoMapping(true);
    options.SetHlslFunctionality1(true);
    // Without the shifts, b0, t0, s0 and u0 would all be binding 0.
    for (const auto& [kind, shift] : {std::pair(shaderc_uniform_kind_texture, 100U),
                                      {shaderc_uniform_kind_storage_buffer, 100U},
                                      {shaderc_uniform_kind_sampler, 200U},
                                      {shaderc_uniform_kind_image, 300U},
                                      {shaderc_uniform_kind_unordered_access_view, 300U}})
        options.SetBindingBase(kind, shift);
}

void configure(shaderc::CompileOptions& options, const SourceShader& shader)
{
    constexpr std::array versions{shaderc_env_version_vulkan_1_0, shaderc_env_version_vulkan_1_1,
                                  shaderc_env_version_vulkan_1_2, shaderc_env_version_vulkan_1_3};
    static_assert(versions.size() == targetEnvironments.size());
    for (std::size_t i = 0; i < versions.size(); ++i) {
        if (targetEnvironments[i] == shader.targetEnvironment)
            options.SetTargetEnvironment(shaderc_target_env_vulkan, versions[i]);
    }
    options.SetOptimizationLevel(shader.keepsNames ? shaderc_optimization_level_zero
                                                   : shaderc_optimization_level_performance);
    if (isHlsl(shader.file))
        configureForHlsl(options);
    for (const std::string& define : shader.defines) {
        const std::size_t equals = define.find('=');
        options.AddMacroDefinition(define.substr(0, equals),
                                   equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
}

template <typename Unit> CompilerReply replyOf(const shaderc::CompilationResult<Unit>& result)
{
    if (result.GetCompilationStatus() != shaderc_compilation_status_success)
        return {.complaint = result.GetErrorMessage().empty() ? "shaderc gives no reason." : result.GetErrorMessage()};
    const std::span output(result.cbegin(), result.cend());
    return {SharedBytes::copyOf({reinterpret_cast<const std::uint8_t*>(output.data()), output.size_bytes()})};
}

} // namespace

Result<CompilerReply> callShaderc(const CompilerRequest& request)
{
    if (request.task == CompilerRequest::Task::version) // shaderc cannot tell its own.
        return CompilerReply{SharedBytes::copyOf(
            pso::asBytes(fmt::format("glslang {}.{}.{}\n{}", GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR,
                                     GLSLANG_VERSION_PATCH, spvSoftwareVersionDetailsString())))};

    static const shaderc::Compiler compiler; // Its tables of built-in functions take longer to make than most shaders.
    const SourceShader& shader = request.shader;
    SourceFiles files(request.texts);
    KILN_TRY(const std::string* source, files.require(shader.file));
    const std::string text = withOnceAsDefine(*source, shader.file);
    const std::string name = toUtf8(shader.file);

    shaderc::CompileOptions options;
    configure(options, shader);
    options.SetIncluder(std::make_unique<Includer>(files, shader.includeFolders));
    const auto preprocess = [&](const std::string& code) {
        options.SetIncluder(std::make_unique<Includer>(files, shader.includeFolders)); // Its limits count from zero.
        return replyOf(compiler.PreprocessGlsl(code, shaderKinds[shader.stage], name.c_str(), options));
    };
    const bool compiles = request.task == CompilerRequest::Task::compile;
    CompilerReply reply =
        compiles ? replyOf(compiler.CompileGlslToSpv(text, shaderKinds[shader.stage], name.c_str(),
                                                     shader.entry.empty() ? "main" : shader.entry.c_str(), options))
                 : preprocess(text);
    // OpenGL's rules allow all that Vulkan's do, so an error under them is the author's, whichever it was written for.
    if (!reply.complaint.empty() && !isHlsl(shader.file)) {
        reply = preprocess(open_gl::withVulkanVersion(shader.file, text, files));
        if (compiles && reply.complaint.empty())
            reply = compileOpenGl(shader, text, reply.text());
    }
    reply.lookups = files.lookups();
    return reply;
}

} // namespace psokiln
