#pragma once

#include "model/archive.h"
#include "runtime/vulkan/structure_paths.h"

/// Which pipelines a pipeline needs beside it. Each link is an extra whose JSON is a name or a list of names, so it
/// survives conversion to any format that keeps extras.
namespace psokiln {

struct PipelineLink {
    Slot slot;
    std::string_view path;
};

inline constexpr PipelineLink linkedLibraries{Slot::hints, vulkan::paths::linkedLibraries};
inline constexpr PipelineLink rayLibraries{Slot::options, "libraryInfo.libraries"};
inline constexpr PipelineLink derivativeBase{Slot::hints, vulkan::paths::baseHandle};
/// The state objects that one is made from: its collections, and the one that it adds to.
inline constexpr PipelineLink stateObjectParts{Slot::hints, "Needs"};

/// Marks all that the marked pipelines need, at any depth: those, and the bases of variants.
void includeNeeded(const Archive& archive, std::vector<bool>& marked);

} // namespace psokiln
