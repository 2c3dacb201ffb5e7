#include "shader/read/spirv_cross.h"

#include "pso/text.h"
#include "shader/read/listing.h"

#include <spirv-tools/libspirv.hpp>

namespace psokiln {
namespace {

/// Heads a listing that lacks something.
std::string commentOn(const KnownSpirv& known, std::string_view marker)
{
    if (known.leftOut.empty())
        return {};
    return fmt::format("{} This module {}. {}\n", marker, describeNewer(known.leftOut),
                       known.hasCode ? "That is left out here." : "Only its declarations can be shown.");
}

bool isModelOf(Stage stage, SpvExecutionModel model)
{
    if (stage == Stage::as || stage == Stage::ms)
        return stage == Stage::as ? model == SpvExecutionModelTaskNV || model == SpvExecutionModelTaskEXT
                                  : model == SpvExecutionModelMeshNV || model == SpvExecutionModelMeshEXT;
    return model == (stage == Stage::cs ? SpvExecutionModelGLCompute : static_cast<SpvExecutionModel>(stage));
}

Result<std::string> disassembleSpirv(Bytes spirv)
{
    KILN_TRY(const KnownSpirv known, parsableSpirv(spirv));
    std::string text;
    if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
             .Disassemble(known.words, &text,
                          SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT))
        return fail(Code::invalidRequest, "SPIRV-Tools cannot disassemble this module.");
    return commentOn(known, ";") + text;
}

} // namespace

Result<CrossCompiler> CrossCompiler::open(Bytes spirv, Stage stage, std::string_view entry, spvc_backend backend)
{
    CrossCompiler opened;
    KILN_TRY(opened.m_source, validSpirv(spirv));
    spvc_context context = nullptr;
    if (spvc_context_create(&context) != SPVC_SUCCESS)
        throw std::bad_alloc();
    opened.m_context.reset(context, spvc_context_destroy);

    const Words& words = opened.m_source.words;
    spvc_parsed_ir parsed = nullptr;
    const spvc_entry_point* entries = nullptr;
    std::size_t count = 0;
    if (spvc_context_parse_spirv(context, words.data(), words.size(), &parsed) != SPVC_SUCCESS ||
        spvc_context_create_compiler(context, backend, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &opened.m_compiler) !=
            SPVC_SUCCESS ||
        spvc_compiler_get_entry_points(opened.m_compiler, &entries, &count) != SPVC_SUCCESS)
        return opened.error();
    for (const spvc_entry_point& each : std::span(entries, count)) {
        if (isModelOf(stage, each.execution_model) && (entry.empty() || entry == each.name)) {
            spvc_compiler_set_entry_point(opened.m_compiler, each.name, each.execution_model);
            return opened;
        }
    }
    return fail(Code::invalidRequest, "The module has no such entry point for a {}.", pso::lowerCase(label(stage)));
}

tl::unexpected<Error> CrossCompiler::error() const
{
    return fail(Code::invalidRequest, "SPIRV-Cross cannot translate this module: {}",
                spvc_context_get_last_error_string(m_context.get()));
}

Result<spvc_resources> CrossCompiler::activeResources() const
{
    spvc_set used = nullptr;
    spvc_resources active = nullptr;
    if (spvc_compiler_get_active_interface_variables(m_compiler, &used) != SPVC_SUCCESS ||
        spvc_compiler_create_shader_resources_for_active_variables(m_compiler, &active, used) != SPVC_SUCCESS)
        return error();
    return active;
}

Result<std::string> listSpirv(Bytes spirv, Stage stage, std::string_view entry, ListingKind kind)
{
    if (kind == ListingKind::disassembly)
        return disassembleSpirv(spirv);
    const spvc_backend backend = kind == ListingKind::hlsl ? SPVC_BACKEND_HLSL : SPVC_BACKEND_GLSL;
    KILN_TRY(const auto compiler, CrossCompiler::open(spirv, stage, entry, backend));
    spvc_compiler_options options = nullptr;
    if (spvc_compiler_create_compiler_options(compiler.get(), &options) != SPVC_SUCCESS)
        return compiler.error();
    if (kind == ListingKind::hlsl) {
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_HLSL_SHADER_MODEL, 60);
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_HLSL_POINT_SIZE_COMPAT, SPVC_TRUE);
    } else {
        spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, 460);
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, SPVC_FALSE);
        spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS, SPVC_TRUE);
    }
    const char* text = nullptr;
    if (spvc_compiler_install_compiler_options(compiler.get(), options) != SPVC_SUCCESS ||
        spvc_compiler_compile(compiler.get(), &text) != SPVC_SUCCESS)
        return compiler.error();
    return commentOn(compiler.source(), "//") + text;
}

} // namespace psokiln
