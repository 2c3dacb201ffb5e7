#pragma once

#include "bake/bake.h"
#include "bake/budget_check.h"
#include "recipe/project.h"
#include "workspace/recipe_merge.h"

namespace psokiln {

struct Reloaded;

/// The files of a project that another program has changed.
struct DiskChanges {
    std::vector<FileVersion> files;

    bool has(FileKind kind) const { return std::ranges::count(files, kind, &FileVersion::kind) > 0; }
    /// True if there are none but shaders and root signatures, which cannot conflict with an edit.
    bool areOnlySources() const
    {
        return std::ranges::count(files, FileKind::other, &FileVersion::kind) == std::ssize(files);
    }
    /// "a.hlsl and b.hlsl changed on disk."
    std::string describe() const;
};

/// A project that is being edited, with what its files held when they were last read or written here. That tells its
/// own changes from those of other programs, so that neither is lost. Copies are cheap, and any thread may use one.
class WorkingCopy {
public:
    /// `spareOutput` is for a recipe that names none. Pipelines keep the ids and measures that they had in `earlier`.
    static Result<WorkingCopy> open(const std::vector<Path>& paths, const Path& spareOutput, Job& job,
                                    const Project* earlier = nullptr);

    const Project& project() const { return m_project; }
    /// Takes what Project::withRecipe() has made of project().
    void edit(Project edited) { m_project = std::move(edited); }

    /// Takes what Project::withImports() has made of project(), while a recorder writes the output. Imports that were
    /// read from that file end this.
    void followRecording(Project later);
    bool isBeingRecorded() const { return m_isBeingRecorded; }

    /// What would open it again: its recipe, or else its archives.
    const std::vector<Path>& paths() const { return m_paths; }
    /// The recipe and the output are empty until there is one.
    const Path& recipePath() const { return m_recipeFile.path; }
    const Path& output() const { return m_output.path; }

    bool isUnsaved() const { return !isCurrent(m_saved); }
    bool needsRebake() const { return !bakesAs(m_baked); }
    /// What the output held when it was last read or written. Null if there is none.
    const std::shared_ptr<const Archive>& bakedArchive() const { return m_bakedArchive; }
    /// True if a rebake would add or change this pipeline of the project.
    bool isUnbaked(const Pipeline& pipeline) const;
    /// True if closing would lose something.
    bool hasEditsInNoFile() const;

    /// Its inputs and its output, as it last saw them. Give them to every job that writes.
    FileVersions files() const;
    /// The inputs that another program has changed since, except `ignored`. A missing archive or recipe is not among
    /// them: the copy in memory may be the only one left.
    DiskChanges changedInputs(const Path& ignored = {}) const;
    /// True if writing there would undo what another program, or another window, has written since.
    bool isOutdatedBy(const Path& path) const;
    /// False where the user has edits that the changes may bear on, and so should be offered the reload.
    bool mayReloadUnasked(const DiskChanges& changes) const { return changes.areOnlySources() || !hasEditsInNoFile(); }
    /// The archives on disk that hold its pipelines. Fails if it needs a rebake.
    Result<std::vector<Path>> bakedFiles() const;
    /// A file beside it, named after it: "game" and ".pso.json".
    Path pathBeside(std::string_view ending) const;
    /// Where to offer to save a first recipe. It is never the recipe that the archive was baked from.
    Path suggestedRecipePath() const;

    /// Reads what has changed, except `ignored`, and merges it with the edits. Without a `winner` it stops at
    /// conflicts.
    Result<Reloaded> reload(std::optional<Side> winner, const Path& ignored, Job& job) const;

    /// Reads everything again, and drops the edits.
    Result<Reloaded> revert(Job& job) const;

    UnsavedEdits unsavedEdits() const;
    /// An archive of the imported pipelines that undo has brought back since a rebake took them out of their file. No
    /// recipe can hold those. Mostly empty.
    Result<SharedBytes> undeletedPipelines() const;
    /// Merges edits that were made on an earlier reading of the same files.
    Result<Reloaded> restore(const UnsavedEdits& edits, std::optional<Side> winner, Job& job) const;

    Result<> saveRecipe(const Path& path, Job& job);
    /// `baked` is this, as it was when the bake began.
    void noteBaked(const WorkingCopy& baked, const BakeResult& report);

private:
    /// After a rebake over an import, the project still has the old import, so that undo can go back past the rebake.
    struct ReplacedImport {
        Project baked;
        NamesInFile names;
    };

    /// The recipe that makes the project's archive from the imports as they are on disk.
    struct RecipeForDisk {
        Recipe recipe;
        std::vector<std::string> beyondRecipe; ///< Pipelines that it cannot restore, which only a rebake can.
    };

    bool isCurrent(const std::shared_ptr<const Recipe>& recipe) const;
    bool bakesAs(const std::shared_ptr<const Recipe>& recipe) const;
    RecipeForDisk recipeForDisk() const;
    void noteStoredNames(Recipe& saved, Job& job) const;
    Recipe likeRecipeFile(const Recipe& recipe) const;
    Result<Reloaded> merge(const UnsavedEdits& edits, const Recipe& importedNow, std::optional<Side> winner, Job& job);
    void checkOutput(Job& job);

    Project m_project;
    std::vector<Path> m_paths;
    FileVersion m_recipeFile;
    FileVersion m_output;
    FileVersions m_written;
    std::shared_ptr<const Recipe> m_onDisk; // For opened archives, this is a recipe that only imports them.
    std::shared_ptr<const Recipe> m_saved;  // The project's recipe when the recipe file matched it. Null if never.
    std::shared_ptr<const Recipe> m_baked;  // The same for the output.
    bool m_wasRebakedHere = false;          // Without a recipe file, that is what saves the edits.
    std::shared_ptr<const Archive> m_bakedArchive; // What the output holds. Null if there is none.
    std::shared_ptr<const ReplacedImport> m_replacedImport;
    bool m_isBeingRecorded = false;
    int m_reloads = 0;
};

/// Growth counts from its last bake, unless a budget names an earlier archive.
inline BudgetOptions budgetOptionsOf(const WorkingCopy& copy)
{
    return {.against = copy.output()};
}

/// A recipe in the folder of an archive that bakes to it. Empty if there is none.
Path recipeBakingTo(const Path& archive);
/// If the project is one archive, and such a recipe has sources or previews, that becomes its lender.
void findLender(Project& project, Job& job);

struct Reloaded {
    WorkingCopy copy;
    std::vector<std::string> conflicts; ///< If there are any, nothing was merged.
    /// The recipe without the edits. Null if only sources changed, so that every earlier recipe still applies.
    std::shared_ptr<const Recipe> unedited;
};

} // namespace psokiln
