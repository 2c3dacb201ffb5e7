#pragma once

#include "analysis/shader_view.h"

namespace psokiln::json {

std::string shader(const ShaderView& view);

} // namespace psokiln::json

namespace psokiln::text {

/// What it is, who uses it and what it costs.
std::string shaderSummary(const ShaderView& view);
/// That, its interface and its pipeline's layout.
std::string shaderFacts(const ShaderView& view);
/// A rule for Make or Ninja.
std::string depfile(const Path& depfile, const Path& output, const FileVersions& inputs);

} // namespace psokiln::text
