#pragma once

#include "recipe/project.h"

/// Makes a recipe's entry from shader files.
namespace psokiln {

/// HLSL, GLSL, SPIR-V, DXBC or DXIL, by its extension.
bool isShaderFile(const Path& file);

/// A name, with the first file as the vertex shader and the last as the pixel shader.
PipelineEntry blankEntry(const Recipe& recipe, std::span<const Path> files);

/// A name, and the entry points of these files that are most likely to make a pipeline together.
Result<PipelineEntry> proposeEntry(const Recipe& recipe, std::span<const Path> files);

/// Gives an entry a vertex layout that suits its vertex shader and, unless the recipe has defaults for them, targets
/// that suit its pixel shader. What it has of either already is kept. Fails as a bake of it would.
/// `earlier` is the entry that it will replace, if any.
Result<PipelineEntry> completeEntry(const Project& project, PipelineEntry entry, const PipelineEntry* earlier,
                                    Job& job);

/// A file beside a shader, and named after it, that does not exist yet.
Path unusedRecipePath(const Path& shader);

/// Saves a recipe of one pipeline, with that completed, and gives its entry. It replaces no file.
Result<PipelineEntry> createProject(const Path& recipePath, const Recipe& draft, Job& job);

} // namespace psokiln
