#pragma once

#include "shader/compile/source_compiler.h"

/// What a compiler in the worker is asked, and what it answers.
namespace psokiln {

struct CompilerRequest {
    enum class Task : std::uint8_t { version, preprocess, compile, disassemble };

    Task task = Task::version;
    SourceShader shader;
    std::vector<std::string> arguments; ///< For DXC, which takes all but the shader's file from these.
    SharedBytes bytecode;               ///< The shader to disassemble.
    SourceTexts texts;
};

struct CompilerReply {
    SharedBytes output;
    std::string complaint; ///< Empty if it succeeded.
    std::vector<SourceLookup> lookups;

    /// The output, where that is text.
    std::string text() const
    {
        const std::string_view all = pso::asText(output.view());
        return std::string(all.substr(0, all.find('\0')));
    }
};

KILN_RECORD(HlslOptions, route, shaderModel, dxcOptions);
KILN_RECORD(SourceShader, file, stage, entry, defines, includeFolders, targetEnvironment, hlsl, keepsNames);
KILN_RECORD(SourceLookup, path, text);
KILN_RECORD(CompilerRequest, task, shader, arguments, bytecode, texts);
KILN_RECORD(CompilerReply, output, complaint, lookups);

} // namespace psokiln
