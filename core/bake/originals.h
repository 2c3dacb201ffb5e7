#pragma once

#include "base/files.h"

/// A capture, a teammate's archive or one with edits of its own cannot be baked again, and one backup does not protect
/// it: the second rebake replaces that. So such a file is copied to a name that is never written again.
namespace psokiln {

struct BakePlan;

/// Stands for what a bake is made from: its recipe, or else its archives.
std::string originOf(const FileVersions& inputs, const Path& output);
/// The origin that was noted for a file, unless the file has changed since. Nothing for a file that was not written on
/// this computer.
std::optional<std::string> originOf(const Path& path);
void noteOrigin(const Path& path, const std::string& origin);

/// What replacing a bake's output would take away.
struct Displacement {
    bool needsCopy = false;
    /// Those that the bake removes or changes, although it neither reads the file nor is of the same origin.
    std::vector<std::string> pipelines;
};

Result<Displacement> displacementBy(const BakePlan& plan, Job& job);

/// Copies the file to "game.foz.orig", or with a number if that holds something else. Gives the copy's path.
Result<Path> keepOriginal(const Path& path, const Path& namedAfter, Job& job);

} // namespace psokiln
