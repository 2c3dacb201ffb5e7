#pragma once

#include "analysis/shader_view.h"
#include "recipe/project.h"
#include "report/report.h"

namespace psokiln::operations {

struct ShaderOptions {
    std::string pipeline;
    std::optional<Stage> stage;        ///< The default is the pixel or compute shader.
    std::optional<ShaderForm> form;    ///< The default is machine code if it has a listing, else disassembly.
    std::optional<std::string> target; ///< Compiles for this GPU, without changing the archive.
    std::string other;                 ///< Gives a diff against this pipeline's shader in place of the code.
    Path output;                       ///< Takes the code, which people are then not shown.
    bool keepsBackup = true;
    bool isForReading = false; ///< Takes names from the source, and does without code that cannot be shown.
};

/// A shader's interface, its cost and its code.
Result<Report> shader(const Project& project, const ShaderOptions& options, Job& job);

/// What it is, who uses it and what it costs.
Report summary(const ShaderView& view);

} // namespace psokiln::operations
