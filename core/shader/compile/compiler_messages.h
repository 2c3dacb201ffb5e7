#pragma once

#include "shader/compile/source_compiler.h"

/// What a compiler in the worker is asked, and what it answers.
namespace psokiln {

struct CompilerRequest {
    enum class Task : std::uint8_t { version, preprocess, compile, disassemble };

    Task task = Task::version;
    SourceShader shader;                ///< Its HLSL options are not sent.
    std::vector<std::string> arguments; ///< For DXC, which takes all but the shader's file from these.
    SharedBytes bytecode;               ///< To disassemble.
    SourceTexts texts;
};

struct CompilerReply {
    SharedBytes output;
    std::string complaint; ///< Empty if it succeeded.
    std::vector<SourceLookup> lookups;

    /// The output, where that is text.
    std::string text() const;
};

QCborMap toCbor(const CompilerRequest& request);
QCborMap toCbor(const CompilerReply& reply);
CompilerRequest compilerRequestFromCbor(const QCborMap& message);
CompilerReply compilerReplyFromCbor(const QCborMap& message);

} // namespace psokiln
