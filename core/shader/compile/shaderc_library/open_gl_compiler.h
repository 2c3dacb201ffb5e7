#pragma once

#include "shader/compile/compiler_messages.h"

namespace psokiln {

/// Compiles GLSL that was not written for Vulkan. It calls glslang, because shaderc has no switch for its relaxed
/// rules. `preprocessed` is made from open_gl::withVulkanVersion() of `source`.
CompilerReply compileOpenGl(const SourceShader& shader, const std::string& source, const std::string& preprocessed);

} // namespace psokiln
