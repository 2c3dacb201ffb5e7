#include "ui/document/document.h"

#include "integrity/engine_dump.h"
#include "ui/document/autosave.h"
#include "ui/support/calculation.h"
#include "ui/support/text.h"
#include "workspace/recipe_patch.h"

#include <QScopedValueRollback>
#include <QSettings>

namespace psokiln::ui {
namespace {

SnapshotPtr share(std::unique_ptr<const Snapshot> snapshot)
{
    const std::size_t pipelines = snapshot->archive().size();
    return shareLarge(std::move(snapshot), pipelines);
}

/// Where the settings keep the last output of a recipe that names none.
QString outputKey(const Path& recipe)
{
    return "outputs/" + qs(toString(pso::contentId(pso::asBytes(toUtf8(absolutePath(recipe))))));
}

/// Every edit copies the recipe, and works out its combinations and variants again, which takes far longer than looking
/// at a pipeline.
bool isSlowToEdit(const Project& project)
{
    const Recipe& recipe = project.recipe();
    const std::size_t entries = recipe.pipelines.size() + recipe.variants.size() + recipe.edits.size();
    const std::size_t derived = recipe.matrices.empty() ? entries : project.archive().size();
    return areMany(project.archive().size() + 10 * derived + 100 * project.combinations().multiplied());
}

} // namespace

Result<SnapshotPtr> openSnapshot(const Path& path, Job& job)
{
    KILN_TRY(Project project, Project::open(std::array{path}, Access::copy, job));
    return share(std::make_unique<Snapshot>(std::move(project)));
}

/// Only a record of a step. Document::travel() does the undoing, which may fail or take a while.
class Document::EditCommand : public QUndoCommand {
public:
    struct Record {
        struct Side {
            std::vector<PipelineId> selected;
            RenamedIds renamed;
        };

        std::shared_ptr<const RecipePatch> patch;
        Side before;
        Side after;
        std::string mergeKey;
        bool isSlow = false;
    };

    EditCommand(const QString& text, Record record) : QUndoCommand(asCaption(text)), m_record(std::move(record)) {}

    static const Record* recordAt(const QUndoStack& stack, int index)
    {
        const auto* command = static_cast<const EditCommand*>(stack.command(index));
        return command ? &command->m_record : nullptr;
    }

    int id() const override { return m_record.mergeKey.empty() ? -1 : 1; }

    /// The later patch already starts where this one does.
    bool mergeWith(const QUndoCommand* command) override
    {
        const Record& next = static_cast<const EditCommand&>(*command).m_record;
        if (next.mergeKey != m_record.mergeKey)
            return false;
        m_record.patch = next.patch;
        m_record.after = next.after;
        setObsolete(next.patch->empty());
        return true;
    }

private:
    Record m_record;
};

Result<Document::Opened> Document::open(const std::vector<Path>& paths, Job& job)
{
    const Path lastOutput = pathOf(QSettings().value(outputKey(paths.front())).toString());
    KILN_TRY(WorkingCopy copy, WorkingCopy::open(paths, isRecipePath(paths.front()) ? lastOutput : Path(), job));
    const bool isArchive = paths.size() == 1 && copy.recipePath().empty();
    std::vector<Path> dumps = copy.output().empty() ? std::vector<Path>() : dumpsBeside(copy.output());
    return Opened{share(std::make_unique<Snapshot>(copy.project())), std::move(copy),
                  isArchive ? recipeBakingTo(paths.front()) : Path(), std::move(dumps)};
}

Document::Document(const Opened& opened) : m_copy(opened.copy), m_dumps(opened.dumps)
{
    connect(&m_watcher, &DiskWatcher::changed, this, &Document::checkDisk);
    new Autosave(*this);
    const auto& pipelines = opened.snapshot->archive().pipelines();
    show(opened.snapshot, pipelines.empty() ? std::vector<PipelineId>() : std::vector{pipelines[0].id()});
}

const Pipeline* Document::currentPipeline() const
{
    return m_selection.current() == noPipeline ? nullptr : &archive()[m_selection.current()];
}

void Document::show(SnapshotPtr snapshot, const std::vector<PipelineId>& selected)
{
    m_snapshot = std::move(snapshot);
    m_freshPart.reset();
    m_findings = archive().findings;
    m_findings.insert(m_findings.end(), m_staleness.begin(), m_staleness.end());
    m_findings.insert(m_findings.end(), m_refusals.begin(), m_refusals.end());
    m_selection.follow(m_snapshot, selected);
    noteChange();
    Q_EMIT changed();
    Q_EMIT m_selection.changed();
}

void Document::noteChange()
{
    ++m_revision;
    m_fileState = {m_copy.isUnsaved(), m_copy.needsRebake(), m_copy.hasEditsInNoFile()};
    watchFiles();
    Q_EMIT fileStateChanged();
}

/// An error may lie in an include that the last good state did not have.
void Document::watchFiles()
{
    FileVersions files = m_copy.files();
    for (const SourceMessage& error : m_compileErrors)
        files.add(FileVersion::current(error.file, FileKind::other));
    m_watcher.watch(files);
}

void Document::setCompileErrors(std::vector<SourceMessage> errors)
{
    if (errors.empty() && m_compileErrors.empty())
        return;
    m_compileErrors = std::move(errors);
    watchFiles();
    Q_EMIT compileErrorsChanged();
}

void Document::setFreshPart(Project part)
{
    m_freshPart = std::move(part);
    Q_EMIT freshPartChanged();
}

void Document::checkDisk()
{
    const std::vector<FileVersion> files = m_copy.changedInputs().files;
    auto stamps = mapped(files, [](const FileVersion& file) { return FileStamp::of(file.path); });
    for (const SourceMessage& error : m_compileErrors) {
        if (!m_copy.files().find(error.file))
            stamps.push_back(FileStamp::of(error.file));
    }
    if (std::exchange(m_reportedChanges, stamps) != stamps && !files.empty())
        Q_EMIT changedOnDisk({files});
}

void Document::showEdited(SnapshotPtr snapshot, const std::vector<PipelineId>& selected)
{
    m_copy.edit(snapshot->project);
    show(std::move(snapshot), selected);
}

void Document::edit(Edit edit)
{
    struct Edited {
        SnapshotPtr snapshot;
        std::shared_ptr<const RecipePatch> patch; ///< Null if nothing changed.
    };
    const auto workOut = [apply = edit.apply](const Snapshot& before, const RecipePatch* merged) -> Result<Edited> {
        RecipeEditor editor(before.project);
        KILN_CHECK(apply(editor));
        KILN_TRY(Project project, editor.finish());
        const Recipe& old = before.project.recipe();
        if (project.recipe() == old)
            return Edited();
        auto patch = merged ? std::make_shared<RecipePatch>(merged->reverted(old), project.recipe())
                            : std::make_shared<RecipePatch>(old, project.recipe());
        return Edited{share(std::make_unique<Snapshot>(std::move(project), before)), std::move(patch)};
    };
    const auto takeEffect = [this, edit](const SnapshotPtr& before, const Result<Edited>& edited) {
        if (!check(edited)) {
            if (edit.onRefused)
                edit.onRefused();
            return;
        }
        if (edited->patch) {
            const Project& project = edited->snapshot->project;
            std::vector<PipelineId> wanted;
            for (const std::string& name : edit.selectAfter ? edit.selectAfter() : std::vector<std::string>()) {
                if (const PipelineIndex index = project.archive().find(name); index != noPipeline)
                    wanted.push_back(project.archive()[index].id());
            }
            const std::vector<PipelineId> selected = m_selection.ids();
            showEdited(edited->snapshot, wanted);
            m_undoStack.push(new EditCommand(edit.text, {edited->patch,
                                                         {selected, before->project.renamedIds()},
                                                         {edit.selectAfter ? wanted : selected, project.renamedIds()},
                                                         edit.mergeKey,
                                                         isSlowToEdit(before->project) || isSlowToEdit(project)}));
        }
        if (edit.onDone)
            edit.onDone(before->archive());
    };
    m_edits.add([=, this, edit = std::move(edit)] {
        const auto* last = EditCommand::recordAt(m_undoStack, m_undoStack.index() - 1);
        const auto merged = last && !edit.mergeKey.empty() && last->mergeKey == edit.mergeKey ? last->patch : nullptr;
        const auto work = [=, before = m_snapshot]() -> EditQueue::Outcome {
            return std::bind_front(takeEffect, before,
                                   catchingExceptions([&] { return workOut(*before, merged.get()); }));
        };
        return EditQueue::Step{work, edit.mayAddMany || isSlowToEdit(m_snapshot->project)};
    });
}

EditQueue::Step Document::stepFor(ProjectChange change, std::function<void(const SnapshotPtr&)> take, bool isSlow)
{
    const auto work = [this, change = std::move(change), take = std::move(take),
                       before = m_snapshot]() -> EditQueue::Outcome {
        const auto snapshot = catchingExceptions([&]() -> Result<SnapshotPtr> {
            KILN_TRY(Project project, change(before->project));
            return share(std::make_unique<Snapshot>(std::move(project), *before));
        });
        return [this, take, snapshot] {
            if (check(snapshot))
                take(*snapshot);
        };
    };
    return {work, isSlow};
}

/// It fails, and stays where it is, if a shader that the other recipe needs has been changed or deleted since.
void Document::travel(int direction)
{
    m_edits.add([this, direction]() -> EditQueue::Step {
        const int index = m_undoStack.index() + direction;
        const auto* found = EditCommand::recordAt(m_undoStack, std::min(index, m_undoStack.index()));
        if (!found)
            return {[] { return [] {}; }};
        const EditCommand::Record::Side& side = direction < 0 ? found->before : found->after;
        const auto change = [direction, patch = found->patch, renamed = side.renamed](const Project& now) {
            return now.withRecipe(direction < 0 ? patch->reverted(now.recipe()) : patch->applied(now.recipe()),
                                  renamed);
        };
        const auto take = [this, index, selected = side.selected](const SnapshotPtr& snapshot) {
            showEdited(snapshot, selected);
            m_undoStack.setIndex(index);
        };
        return stepFor(change, take, found->isSlow);
    });
}

void Document::followRecording(std::shared_ptr<const Archive> recorded)
{
    m_edits.add([this, recorded = std::move(recorded)] {
        const auto take = [this](const SnapshotPtr& snapshot) {
            const QScopedValueRollback following(m_isFollowing, true);
            m_copy.followRecording(snapshot->project);
            show(snapshot, {});
        };
        return stepFor([recorded](const Project& now) { return now.withImports(recorded); }, take,
                       areMany(recorded->size()) || isSlowToEdit(m_snapshot->project));
    });
}

void Document::setLiveTimeline(std::shared_ptr<const Timeline> timeline)
{
    m_liveTimeline = std::move(timeline);
    Q_EMIT timelineChanged();
}

void Document::addMeasures(Measures measures)
{
    m_edits.add([this, measures = std::make_shared<const Measures>(std::move(measures))] {
        return stepFor([measures](const Project& now) { return now.withMeasures(*measures); },
                       [this](const SnapshotPtr& snapshot) { showEdited(snapshot, {}); },
                       isSlowToEdit(m_snapshot->project));
    });
}

Document::Update Document::prepare(Reloaded reloaded, const SnapshotPtr& shown)
{
    const Project& project = reloaded.copy.project();
    const bool isNew = reloaded.conflicts.empty() && &project.archive() != &shown->archive();
    return {isNew ? share(std::make_unique<Snapshot>(project)) : shown, std::move(reloaded)};
}

void Document::apply(const Update& update, const QString& undoText)
{
    m_copy = update.reloaded.copy;
    m_reportedChanges.clear();
    setCompileErrors({});
    if (update.snapshot == m_snapshot) {
        noteChange();
        return;
    }
    m_staleness.clear();
    m_refusals.clear();
    const bool wasEmpty = archive().size() == 0; // As when its only shader had an error.
    show(update.snapshot, {});
    if (wasEmpty && archive().size() > 0)
        m_selection.selectPipeline(0);
    if (const auto& unedited = update.reloaded.unedited) {
        m_undoStack.clear();
        if (*unedited != recipe())
            m_undoStack.push(new EditCommand(undoText, {.patch = std::make_shared<RecipePatch>(*unedited, recipe()),
                                                        .before = {.renamed = m_snapshot->project.renamedIds()},
                                                        .after = {.renamed = m_snapshot->project.renamedIds()},
                                                        .isSlow = isSlowToEdit(m_snapshot->project)}));
    }
    Q_EMIT reloaded();
}

QString Document::title() const
{
    const QString name = qs(fileName(paths().front()));
    return paths().size() > 1 ? tr("%1 and %2 more").arg(name, QString::number(paths().size() - 1)) : name;
}

Result<> Document::saveRecipe(const Path& path, Job& job)
{
    finishEdits();
    KILN_CHECK(m_copy.saveRecipe(path, job));
    noteChange();
    return {};
}

void Document::noteBaked(const WorkingCopy& baked, const BakeResult& report)
{
    m_copy.noteBaked(baked, report);
    if (!m_snapshot->project.recipeFile().path.empty() && recipe().output.empty())
        QSettings().setValue(outputKey(recipePath()), pathText(output()));
    noteChange();
}

void Document::setStaleness(std::vector<Finding> findings)
{
    m_staleness = std::move(findings);
    show(m_snapshot, {});
}

void Document::setRefusals(std::vector<Finding> findings)
{
    m_refusals = std::move(findings);
    show(m_snapshot, {});
}

} // namespace psokiln::ui
