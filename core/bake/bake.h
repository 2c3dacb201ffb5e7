#pragma once

#include "analysis/sharing.h"
#include "bake/retarget.h"
#include "base/output.h"
#include "compare/changes.h"
#include "formats/format.h"

namespace psokiln {

/// What becomes of drivers' caches. Baking adds that of this machine's GPU, and keeps the others.
enum class CacheChoice : std::uint8_t { keep, bake, drop };

struct BakeOptions {
    Path output; ///< Its extension picks the format.
    TargetOptions target;
    std::optional<bool> compress;
    bool skipDamaged = false;
    const Format* format = nullptr; ///< Overrides the extension.
    bool prune = false;
    bool keepsBackup = true;
    bool hasOwnEdits = false; ///< They are in none of its inputs, so a plain bake of those would not make the same.
    CacheChoice driverCaches = CacheChoice::keep;
    std::optional<std::string> engineSettings; ///< The engine's settings, for a driver's cache that is baked.
};

/// A bake that is encoded but not yet written, so that what it loses can be shown first.
struct BakePlan {
    Path output;
    const Format* format = nullptr;
    bool keepsBackup = true;
    bool hasOwnEdits = false;
    FileVersions inputs;                    ///< The files that were read to plan it, which writing must not replace.
    std::shared_ptr<const Archive> archive; ///< Lacks the pipelines that are left out.
    Encoded encoded;
    std::vector<std::string> leftOut;
    TargetReport target;
    std::vector<std::string> shadersCompiled;
    std::vector<std::string> warnings;
    std::vector<std::string> notes;

    /// A later bake of the same origin may replace the output without keeping a lasting copy.
    std::string origin() const;
    bool readsOutput() const;
};

struct BakeResult {
    Path output;
    std::string format;
    std::uint64_t fileSize = 0;
    PipelineCounts pipelines;
    SharingTotals shaders;
    std::shared_ptr<const Archive> written;
    std::optional<std::uint64_t> previousSize; ///< If it replaced a readable archive.
    ArchiveChanges changes;                    ///< Against that, if so, in stored names.
    std::vector<std::string> leftOut;
    std::vector<std::string> losses;
    std::vector<std::string> warnings;
    std::vector<std::string> notes;
    std::string target;
    TargetReport machineCode;
    std::vector<std::string> shadersCompiled;
    NamesInFile names;
    Path backup;                 ///< A copy of the file that it replaced, if that differed.
    std::vector<Path> originals; ///< Lasting copies of files that no bake could make again.
    FileVersion version;
};

/// Makes the checks of checkOutput(), and also refuses a path that is wrong for the format.
Result<> checkBakeOutput(const BakePlan& plan, const Job& job);

/// Refuses damaged input with Code::damagedInput, naming the pipelines, unless told to skip it.
Result<BakePlan> planBake(const Archive& archive, const BakeOptions& options, Job& job);

/// Writes the plan, reads it back and compares, and only then replaces the output.
Result<BakeResult> commitBake(const BakePlan& plan, Job& job);

Result<BakeResult> bake(const Archive& archive, const BakeOptions& options, Job& job);

} // namespace psokiln
