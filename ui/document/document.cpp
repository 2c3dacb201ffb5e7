#include "ui/document/document.h"

#include "analysis/staleness.h"
#include "ui/document/autosave.h"
#include "ui/support/calculation.h"
#include "ui/support/text.h"

#include <QThreadPool>

namespace psokiln::ui {
namespace {

/// Freeing a large archive would hold up the window, so another thread does that.
SnapshotPtr share(std::unique_ptr<const Snapshot> snapshot)
{
    if (!areMany(snapshot->archive().size()))
        return snapshot;
    return {snapshot.release(),
            [](const Snapshot* unused) { QThreadPool::globalInstance()->start([unused] { delete unused; }); }};
}

} // namespace

/// Holds recipes, which are small and refer to no file's bytes, and works out the archive again when it is needed.
class Document::EditCommand : public QUndoCommand {
public:
    EditCommand(Document& document, const Edit& edit, Project edited)
        : QUndoCommand(asCaption(edit.text)),
          m_document(document),
          m_mergeKey(edit.mergeKey),
          m_before{document.recipe(), document.m_selection.names(Selection::mostRemembered)},
          m_after{edited.recipe(), edit.selectAfter ? edit.selectAfter() : m_before.selected},
          m_ready(std::move(edited))
    {
    }

    void undo() override { show(m_before); }
    void redo() override { show(m_after); }
    int id() const override { return m_mergeKey.empty() ? -1 : 1; }

    bool mergeWith(const QUndoCommand* command) override
    {
        const auto& next = static_cast<const EditCommand&>(*command);
        if (next.m_mergeKey != m_mergeKey)
            return false;
        m_after = next.m_after;
        setObsolete(m_after.recipe == m_before.recipe);
        return true;
    }

private:
    struct Side {
        Recipe recipe;
        std::vector<std::string> selected;
    };

    void show(const Side& side)
    {
        // Both recipes have resolved before, from the same inputs.
        Project project =
            m_ready ? *std::exchange(m_ready, {}) : m_document.m_snapshot->project.withRecipe(side.recipe).value();
        m_document.show(share(std::make_unique<Snapshot>(std::move(project), *m_document.m_snapshot)), side.selected);
    }

    Document& m_document;
    std::string m_mergeKey;
    Side m_before;
    Side m_after;
    std::optional<Project> m_ready;
};

Result<Document::Opened> Document::open(const std::vector<Path>& paths, Job& job)
{
    KILN_TRY(Project project, Project::open(paths, Access::copy, job));
    bool isStale = false;
    if (project.defaultOutput().empty()) {
        isStale = !project.recipePath().empty();
    } else if (!project.recipePath().empty()) {
        const auto baked = openArchive(std::array{project.defaultOutput()}, Access::copy, job);
        const std::string& target = project.recipe().target;
        isStale = !baked || baked->target != (target.empty() ? project.archive().target : target) ||
                  !checkFreshness(*baked, project.archive()).empty() || baked->size() != project.archive().size();
    }
    return Opened{share(std::make_unique<Snapshot>(std::move(project))), paths, isStale};
}

Document::Document(const Opened& opened)
    : m_paths(opened.paths),
      m_recipePath(opened.snapshot->project.recipePath()),
      m_output(opened.snapshot->project.defaultOutput()),
      m_saved(opened.snapshot->project.recipe())
{
    if (!opened.outputIsStale)
        m_baked = m_saved;
    for (const Path& input : opened.snapshot->project.inputs())
        m_watcher.watch(input);
    connect(&m_watcher, &DiskWatcher::changed, this, &Document::changedOnDisk);
    new Autosave(*this);
    const auto& pipelines = opened.snapshot->archive().pipelines();
    show(opened.snapshot, pipelines.empty() ? std::vector<std::string>() : std::vector{pipelines[0].name});
}

const Pipeline* Document::currentPipeline() const
{
    return m_selection.current() == noPipeline ? nullptr : &archive()[m_selection.current()];
}

void Document::show(SnapshotPtr snapshot, const std::vector<std::string>& selected)
{
    m_snapshot = std::move(snapshot);
    m_findings = archive().findings;
    m_findings.insert(m_findings.end(), m_staleness.begin(), m_staleness.end());
    m_selection.follow(m_snapshot, selected);
    Q_EMIT changed();
    Q_EMIT m_selection.changed();
    Q_EMIT fileStateChanged();
}

bool Document::edit(const Edit& edit)
{
    const SnapshotPtr before = m_snapshot;
    RecipeEditor editor(before->project);
    auto edited = edit.apply(editor).and_then([&] { return editor.finish(); });
    if (!edited) {
        Q_EMIT failed(edited.error());
        return false;
    }
    if (edited->recipe() != recipe())
        m_undoStack.push(new EditCommand(*this, edit, std::move(*edited)));
    return true;
}

bool Document::restoreEdits(const Recipe& recipe, const QString& text)
{
    return edit({text, [&](RecipeEditor& editor) {
                     editor.restore(recipe);
                     return Result<>();
                 }});
}

QString Document::title() const
{
    const QString name = qs(fileName(m_recipePath.empty() ? m_paths.front() : m_recipePath));
    return m_recipePath.empty() && m_paths.size() > 1
               ? tr("%1 and %2 more").arg(name, QString::number(m_paths.size() - 1))
               : name;
}

std::function<Recipe()> Document::recipeMaker() const
{
    return [snapshot = m_snapshot, baked = m_bakedOverImport] {
        RecipeEditor editor(snapshot->project);
        if (baked)
            editor.reconcileWith(*baked);
        return editor.recipe();
    };
}

Result<> Document::saveRecipe(const Path& path)
{
    if (!isRecipePath(path))
        return fail(Code::invalidRequest, "A recipe's name must end in .json, as in game.pso.json.");
    Recipe saved = recipeMaker()().movedTo(absolutePath(path).parent_path());
    if (!m_output.empty() && (saved.output.empty() || !isSameFile(saved.pathOf(saved.output), m_output)))
        saved.output = saved.spellingOf(m_output);
    KILN_CHECK(replaceFile(path, pso::asBytes(formatRecipe(saved))));
    m_watcher.noteWritten(path);
    m_recipePath = path;
    m_saved = recipe();
    Q_EMIT fileStateChanged();
    return {};
}

void Document::noteBaked(const Recipe& baked, const BakePlan& plan, std::optional<KnownFile> written)
{
    m_lastBaked = std::move(written);
    m_baked = baked;
    m_output = plan.output;
    m_watcher.noteWritten(plan.output);
    if (std::ranges::any_of(baked.imports,
                            [&](const std::string& each) { return isSameFile(baked.pathOf(each), plan.output); }))
        m_bakedOverImport = plan.archive;
    Q_EMIT fileStateChanged();
}

void Document::setStaleness(std::vector<Finding> findings)
{
    m_staleness = std::move(findings);
    show(m_snapshot, {});
}

} // namespace psokiln::ui
