#pragma once

#include "shader/compile/compiler_messages.h"

namespace psokiln {

/// Puts a request to the compiler. If that crashes, the reply's complaint says so.
using AskCompiler = std::function<Result<CompilerReply>(CompilerRequest request)>;

/// What SourceCompiler needs to know of a compiler.
struct Compiler {
    const char* operation; ///< The worker's.
    CompilerRequest (*preprocessing)(const SourceShader& shader);
    /// Gives the reply that succeeded, of as many requests as it takes.
    Result<CompilerReply> (*compile)(const SourceShader& shader, const AskCompiler& ask);
};

extern const Compiler shadercCompiler;
extern const Compiler dxcCompiler;

inline constexpr std::string_view compilerGuest = "The shader compiler";

/// The one that the shader chose, or all that have its stage, oldest first.
std::span<const std::string_view> environmentsToTry(const SourceShader& shader);
Error compileError(std::string_view what, std::string_view complaint);

/// Fails with Code::unavailable where DXC is not installed.
Result<std::string> disassembleWithDxc(Bytes dxil);

} // namespace psokiln
