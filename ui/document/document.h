#pragma once

#include "recipe/recipe_editor.h"
#include "ui/document/disk_watcher.h"
#include "ui/document/edit_queue.h"
#include "ui/document/previewer.h"
#include "ui/document/selection.h"
#include "ui/document/thumbnails.h"
#include "workspace/working_copy.h"

#include <QUndoStack>

namespace psokiln::ui {

/// Reads a file that is only to be looked at. Any thread may call it.
Result<SnapshotPtr> openSnapshot(const Path& path, Job& job);

/// An open archive or recipe: its working copy, the snapshot that shows it, and its undo stack.
class Document : public QObject {
    Q_OBJECT

public:
    struct Opened {
        SnapshotPtr snapshot;
        WorkingCopy copy;
        Path recipeBeside; ///< A recipe that bakes to the opened archive. Often empty.
        std::vector<Path> dumps;
    };
    static Result<Opened> open(const std::vector<Path>& paths, Job& job);

    explicit Document(const Opened& opened);

    const WorkingCopy& workingCopy() const { return m_copy; }
    /// Goes up with every change to the working copy.
    int revision() const { return m_revision; }
    const SnapshotPtr& snapshot() const { return m_snapshot; }
    const Archive& archive() const { return m_snapshot->archive(); }
    const Recipe& recipe() const { return m_snapshot->project.recipe(); }
    Selection& selection() { return m_selection; }
    Previewer& previewer() { return m_previewer; }
    Thumbnails& thumbnails() { return m_thumbnails; }
    const QUndoStack& undoStack() const { return m_undoStack; }

    /// Null if nothing is selected.
    const Pipeline* currentPipeline() const;

    /// Its functions may be called later, so they must own what they use.
    struct Edit {
        QString text;                                 ///< Names the step in the Undo menu.
        std::function<Result<>(RecipeEditor&)> apply; ///< May run on any thread.
        std::function<std::vector<std::string>()>
            selectAfter; ///< Names in the edited archive. Optional, like the rest.
        std::function<void(const Archive& before)> onDone;
        std::function<void()> onRefused;
        std::string mergeKey; ///< Consecutive edits with one key are one undo step, as while dragging a value.
        bool mayAddMany = false;
    };
    /// Makes one undo step. If it is refused, nothing changes and failed() says why. In a large document these three
    /// take effect later, in the order that they were called.
    void edit(Edit edit);
    void undo() { travel(-1); }
    void redo() { travel(1); }
    bool isEditing() const { return m_edits.isBusy(); }
    /// For whatever must see every edit, such as saving.
    void finishEdits() { m_edits.finish(); }

    /// These two are no undo steps, and leave the history and the selection as they are. They take their turn behind
    /// the edits. The first takes a later state of a recording that is under way, and at last its finished file.
    void followRecording(std::shared_ptr<const Archive> recorded);
    void addMeasures(Measures measures);
    /// True while changed() tells of the recording's news. The user did nothing, so views should stay as they are.
    bool isFollowing() const { return m_isFollowing; }

    /// Null unless it is a recording. While that is under way, it is ahead of the archive's.
    const std::shared_ptr<const Timeline>& timeline() const
    {
        return m_liveTimeline ? m_liveTimeline : archive().timeline;
    }
    void setLiveTimeline(std::shared_ptr<const Timeline> timeline);

    struct Update {
        SnapshotPtr snapshot;
        Reloaded reloaded;
    };
    /// The slow part of showing a reload, for any thread.
    static Update prepare(Reloaded reloaded, const SnapshotPtr& shown);
    /// Where the undo history no longer applies, the edits become one step with this text.
    void apply(const Update& update, const QString& undoText);

    /// True if it succeeded. Otherwise failed() says why not.
    template <typename T> bool check(const Result<T>& result)
    {
        if (!result)
            Q_EMIT failed(result.error());
        return result.has_value();
    }

    const std::vector<Path>& paths() const { return m_copy.paths(); }
    const Path& recipePath() const { return m_copy.recipePath(); }
    const Path& output() const { return m_copy.output(); }
    QString title() const;
    Path pathBeside(std::string_view ending) const { return m_copy.pathBeside(ending); }

    bool isUnsaved() const { return m_fileState.isUnsaved; }
    bool needsRebake() const { return m_fileState.needsRebake; }
    bool hasEditsInNoFile() const { return m_fileState.hasEditsInNoFile; }

    /// To write over a file that another program has changed, give the job that file's present version.
    Result<> saveRecipe(const Path& path, Job& job);
    /// Held for the whole of a rebake, so that its file is not taken for another program's.
    std::shared_ptr<const void> pauseWatching() const { return m_watcher.pause(); }
    void noteBaked(const WorkingCopy& baked, const BakeResult& report);

    /// The archive's findings, and any from checking it against a recipe or on a GPU.
    const std::vector<Finding>& findings() const { return m_findings; }
    void setStaleness(std::vector<Finding> findings);
    /// What a driver refused when the pipelines were tried on a GPU.
    void setRefusals(std::vector<Finding> findings);
    /// Those that engines have left beside the archive, when it was opened.
    const std::vector<Path>& dumps() const { return m_dumps; }

    /// What the compiler says of sources that were saved since the last good state. A reload that succeeds clears it.
    const std::vector<SourceMessage>& compileErrors() const { return m_compileErrors; }
    void setCompileErrors(std::vector<SourceMessage> errors);

    /// Some pipelines from sources that are newer than the snapshot's, until that next changes. They are only for
    /// drawing.
    const std::optional<Project>& freshPart() const { return m_freshPart; }
    void setFreshPart(Project part);

Q_SIGNALS:
    void changed();
    void fileStateChanged();
    /// Now, and not after the usual pause.
    void recoveryCopyWanted();
    /// Another program has changed files that the document was read from.
    void changedOnDisk(const psokiln::DiskChanges& changes);
    void reloaded();
    void compileErrorsChanged();
    void freshPartChanged();
    void timelineChanged();
    void failed(const psokiln::Error& error);
    /// `details` go only to the log.
    void succeeded(const QString& message, const QString& details = {});

private:
    class EditCommand;

    void travel(int direction);
    using ProjectChange = std::function<Result<Project>(const Project&)>;
    /// `take` gets the snapshot of the changed project, unless the change fails.
    EditQueue::Step stepFor(ProjectChange change, std::function<void(const SnapshotPtr&)> take, bool isSlow);
    void showEdited(SnapshotPtr snapshot, const std::vector<PipelineId>& selected);
    void show(SnapshotPtr snapshot, const std::vector<PipelineId>& selected);
    void noteChange();
    void checkDisk();
    void watchFiles();

    SnapshotPtr m_snapshot;
    WorkingCopy m_copy; // Goes before the snapshot, which frees a large archive on another thread.
    struct {
        bool isUnsaved = false;
        bool needsRebake = false;
        bool hasEditsInNoFile = false;
    } m_fileState; // Kept, because each takes a comparison of whole recipes.
    int m_revision = 0;
    Selection m_selection;
    std::vector<std::optional<FileStamp>> m_reportedChanges;
    std::vector<Finding> m_staleness;
    std::vector<Finding> m_refusals;
    std::vector<Path> m_dumps;
    std::vector<Finding> m_findings;
    std::vector<SourceMessage> m_compileErrors;
    std::optional<Project> m_freshPart;
    std::shared_ptr<const Timeline> m_liveTimeline;
    bool m_isFollowing = false;
    DiskWatcher m_watcher;
    QUndoStack m_undoStack;
    EditQueue m_edits{this};
    Previewer m_previewer{this};
    Thumbnails m_thumbnails{*this};
};

} // namespace psokiln::ui
