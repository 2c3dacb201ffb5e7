#pragma once

#include "base/output.h"

/// Files that are made from a project and are no part of it: reports, pictures, listings and depfiles.
namespace psokiln {

/// The write gate then refuses to put it in the place of an archive, a recipe or a shader's source.
Output exportTo(Path path, bool keepsBackup = true);
/// The same for a shader's code, which may replace an earlier export with a shader's extension.
Output shaderExportTo(Path path, bool keepsBackup = true);

/// A rule for Make or Ninja.
std::string depfileRule(const Path& depfile, const Path& output, const FileVersions& inputs);

} // namespace psokiln
