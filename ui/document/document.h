#pragma once

#include "bake/bake.h"
#include "bake/recipe_editor.h"
#include "ui/document/disk_watcher.h"
#include "ui/document/selection.h"

#include <QUndoStack>

namespace psokiln::ui {

/// An open archive or recipe: its current snapshot, its undo stack, and which files hold its edits.
class Document : public QObject {
    Q_OBJECT

public:
    /// What opening gives. `outputIsStale` is for a recipe whose archive is missing or out of date.
    struct Opened {
        SnapshotPtr snapshot;
        std::vector<Path> paths;
        bool outputIsStale = false;
    };
    static Result<Opened> open(const std::vector<Path>& paths, Job& job);

    explicit Document(const Opened& opened);

    const SnapshotPtr& snapshot() const { return m_snapshot; }
    const Archive& archive() const { return m_snapshot->archive(); }
    const Recipe& recipe() const { return m_snapshot->project.recipe(); }
    Selection& selection() { return m_selection; }
    QUndoStack& undoStack() { return m_undoStack; }

    /// Null if nothing is selected.
    const Pipeline* currentPipeline() const;

    struct Edit {
        QString text; ///< For the Undo menu.
        std::function<Result<>(RecipeEditor&)> apply;
        std::function<std::vector<std::string>()> selectAfter; ///< Optional.
        std::string mergeKey; ///< Consecutive edits with one key are one undo step, as while dragging a value.
    };

    /// One undo step. If it is refused, nothing changes and failed() says why.
    bool edit(const Edit& edit);
    /// As one edit, takes a recipe that was made from an earlier reading of the same files.
    bool restoreEdits(const Recipe& recipe, const QString& text);

    /// True if it succeeded. Otherwise failed() says why not.
    template <typename T> bool check(const Result<T>& result)
    {
        if (!result)
            Q_EMIT failed(result.error());
        return result.has_value();
    }

    const std::vector<Path>& paths() const { return m_paths; }
    const Path& recipePath() const { return m_recipePath; }
    const Path& output() const { return m_output; }
    QString title() const;

    bool isUnsaved() const { return recipe() != m_saved; }
    bool needsRebake() const { return recipe() != m_baked; }
    bool hasEditsInNoFile() const { return isUnsaved() && needsRebake(); }

    /// True if writing there would undo what another program, or another window, has written since.
    bool isOutdatedBy(const Path& path) const { return m_watcher.hasChanged(path); }
    /// Makes the recipe that gives this document from the files as they now are. Any thread may call it.
    std::function<Recipe()> recipeMaker() const;
    Result<> saveRecipe(const Path& path);
    /// Held from before a bake writes until noteBaked(), so that its file is not taken for another program's.
    std::shared_ptr<const void> pauseWatching() const { return m_watcher.pause(); }
    void noteBaked(const Recipe& recipe, const BakePlan& plan, std::optional<KnownFile> written);
    const std::optional<KnownFile>& lastBaked() const { return m_lastBaked; }

    /// The archive's findings, and any from checking it against a recipe.
    const std::vector<Finding>& findings() const { return m_findings; }
    void setStaleness(std::vector<Finding> findings);

Q_SIGNALS:
    void changed();
    void fileStateChanged();
    /// Now, and not after the usual pause.
    void recoveryCopyWanted();
    /// Another program has changed files that the document was read from.
    void changedOnDisk(const std::vector<psokiln::Path>& paths);
    void failed(const psokiln::Finding& error);
    void succeeded(const QString& message);

private:
    class EditCommand;

    void show(SnapshotPtr snapshot, const std::vector<std::string>& selected);

    SnapshotPtr m_snapshot;
    Selection m_selection;
    std::vector<Path> m_paths;
    Path m_recipePath;
    Path m_output;
    Recipe m_saved;
    std::optional<Recipe> m_baked;
    std::shared_ptr<const Archive> m_bakedOverImport; // What an import now holds on disk, if a rebake replaced it.
    std::optional<KnownFile> m_lastBaked;
    std::vector<Finding> m_staleness;
    std::vector<Finding> m_findings;
    DiskWatcher m_watcher;
    QUndoStack m_undoStack;
};

} // namespace psokiln::ui
