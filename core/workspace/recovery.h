#pragma once

#include "workspace/recipe_merge.h"

class QLockFile;

namespace psokiln {

/// Keeps a document's unsaved edits in a folder of their own, so that they outlive a crash. The copy is an ordinary
/// recipe, which opens by itself too. While this object lives, a lock keeps other windows away from it.
class RecoveryCopy {
public:
    explicit RecoveryCopy(const Path& folder);
    ~RecoveryCopy(); ///< Leaves the copy where it is.

    /// Takes over the copies whose windows are gone.
    static std::vector<std::unique_ptr<RecoveryCopy>> adoptAbandoned(const Path& folder);

    /// `opened` are the files that the document was opened from.
    Result<> save(std::span<const Path> opened, UnsavedEdits edits, const SharedBytes& undeleted = {});
    void discard();

    const Path& path() const { return m_path; }
    std::vector<Path> opened() const;
    /// Gives the edits with their paths relative to `folder`. A copy without a base gets an empty one, so that a merge
    /// only adds.
    Result<UnsavedEdits> edits(const Path& folder) const;

private:
    RecoveryCopy(const Path& folder, const std::string& name);
    Path beside(std::string_view ending) const { return Path(m_path) += ending; }

    Path m_path;
    std::unique_ptr<QLockFile> m_lock;
};

} // namespace psokiln
