#pragma once

#include "model/vocabulary.h"
#include "shader/compile/source_files.h"

/// Rewrites OpenGL's and Shadertoy's GLSL into what glslang takes for Vulkan. Every line keeps its number.
namespace psokiln::open_gl {

/// The uniform block that holds Shadertoy's inputs.
inline constexpr std::string_view shadertoyBlock = "Shadertoy";
/// The uniform block in which glslang gathers loose uniforms.
inline constexpr std::string_view looseUniformBlock = "gl_DefaultUniformBlock";

/// Such a texture is sampled with its bottom row first.
inline bool isShadertoyChannel(std::string_view name)
{
    return name.starts_with("iChannel");
}

/// One bit for each of Shadertoy's four channels.
using Channels = unsigned;

/// Common.glsl, if it lies beside a file that is named after another of Shadertoy's tabs: Image.glsl or Buffer A.glsl.
std::optional<Path> commonTabOf(const Path& file, SourceFiles& files);

/// The step before the preprocessor: gives a source a version that Vulkan has, and a main() if it is Shadertoy's.
std::string withVulkanVersion(const Path& file, const std::string& source, SourceFiles& files);

/// The step after the preprocessor. `source` is the file as it was written.
std::string translated(const std::string& preprocessed, const std::string& source, Stage stage, Channels cubeMaps);

/// True if a uniform leaves its binding to the compiler.
bool hasUnboundUniforms(const std::string& code);
/// True if an input states its location, and so is not matched by its name.
bool hasLocatedInputs(const std::string& code);

} // namespace psokiln::open_gl
