#include "ui/shell/commands/file_commands.h"

#include "bake/originals.h"
#include "bake/validation.h"
#include "base/wording.h"
#include "report/text_report.h"
#include "ui/shell/commands/reload_commands.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace psokiln::ui::commands {
namespace {

/// glibc keeps what other threads have freed for those threads, so a rebake would need its memory on top of that.
void releaseFreedMemory()
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

/// One rebake: brought up to date with the disk, planned in the background, put to the user if it would lose anything,
/// and then written. A recipe that is open is saved with it, since its archive is only build output.
class Rebake : public std::enable_shared_from_this<Rebake> {
public:
    Rebake(DocumentView& view, Tasks& tasks, BakeOptions options, OpenFiles openResult = {})
        : m_view(view),
          m_tasks(tasks),
          m_pause(view.document().pauseWatching()),
          m_options(std::move(options)),
          m_openResult(std::move(openResult))
    {
    }

    void start()
    {
        if (!mayReplaceOutput())
            return;
        const Path ignored = m_overwritten ? m_options.output : Path();
        const std::vector<FileVersion> changed = m_view.document().workingCopy().changedInputs();
        if (std::ranges::all_of(changed, [&](const FileVersion& file) { return isSameFile(file.path, ignored); })) {
            plan();
            return;
        }
        const bool isImportChanged = std::ranges::count(changed, FileKind::archive, &FileVersion::kind) > 0;
        const bool isUsualOutput = isSameFile(m_options.output, m_view.document().output());
        reloadThen(m_view, m_tasks, ignored, [=, self = shared_from_this()](const Result<>& reloaded) {
            if (isUsualOutput)
                self->m_options.output = self->m_view.document().output();
            if (reloaded || self->goesOnWithoutReload(reloaded.error(), isImportChanged))
                self->plan();
        });
    }

private:
    bool mayReplaceOutput()
    {
        const Path& output = m_options.output;
        const Document& document = m_view.document();
        if (!document.isOutdatedBy(output))
            return true;
        const auto version = FileVersion::current(output, FileKind::archive);
        std::vector<Caption> buttons{{"overwrite", tr("Overwrite")}};
        if (document.snapshot()->project.sources().find(output))
            buttons.insert(buttons.begin(), {"reloadThenRebake", tr("Reload, then rebake")});
        const auto answer = ask(&m_view, tr("%1 has changed since it was read here.").arg(qs(fileName(output))),
                                tr("Another window or program wrote it. Overwriting drops those changes."), buttons);
        if (answer == std::ssize(buttons) - 1)
            m_overwritten = version;
        return answer.has_value();
    }

    /// If a build has broken an import, the window may hold the last good copy.
    bool goesOnWithoutReload(const Error& error, bool isImportChanged)
    {
        if (isImportChanged && error.code != Code::cancelled && error.code != Code::cannotCompile)
            return ask(&m_view, tr("What has changed on disk cannot be taken in."), qs(error.message),
                       {{"rebakeWhatTheWindowShows", tr("Rebake what the window shows")}})
                .has_value();
        Q_EMIT m_view.document().failed(error);
        return false;
    }

    void plan()
    {
        m_copy = m_view.document().workingCopy();
        m_savesRecipe = !m_openResult && !m_copy.recipePath().empty();
        m_options.hasOwnEdits = m_copy.isUnsaved() && !m_savesRecipe;
        const auto self = shared_from_this();
        const auto work = [self](Job& job) -> Result<std::pair<BakePlan, Displacement>> {
            releaseFreedMemory();
            job.files() = self->m_copy.files();
            if (self->m_overwritten)
                job.files().replace(*self->m_overwritten);
            KILN_TRY(BakePlan plan, planBake(self->m_copy.project(), self->m_options, job));
            KILN_TRY(Displacement displaced, displacementBy(plan, job));
            return std::pair(std::move(plan), std::move(displaced));
        };
        m_tasks.run(&m_view, work, [self](Result<std::pair<BakePlan, Displacement>> planned) {
            if (!planned)
                self->handleRefusal(planned.error());
            else if (self->acceptsMachineCode(planned->first.target) &&
                     self->acceptsLosses(planned->first, planned->second))
                self->commit(std::make_shared<BakePlan>(std::move(planned->first)));
        });
    }

    void settleConflicts(const Error& error)
    {
        if (!ask(&m_view, tr("The imported files disagree about some pipelines."),
                 tr("They are: %1. The window shows the first file's.").arg(qs(listed(error.affected, 10))),
                 {{"keepTheFirst", tr("Keep the first file's")}}))
            return;
        m_view.document().edit({tr("Prefer the first import"), [](RecipeEditor& editor) {
                                    editor.preferFirstImport();
                                    return Result<>();
                                }});
        m_view.document().finishEdits();
        plan();
    }

    void handleRefusal(const Error& error)
    {
        if (error.code == Code::mergeConflict) {
            settleConflicts(error);
            return;
        }
        if (error.code == Code::invalidState)
            m_view.showDock(DocumentView::DockId::problems);
        if (error.code != Code::damagedInput) {
            Q_EMIT m_view.document().failed(error);
            return;
        }
        const QString offer = error.affected.empty()
                                  ? tr("Rebake what is whole")
                                  : tr("Leave out %1").arg(qs(counted(error.affected.size(), "pipeline")));
        const auto answer = ask(&m_view, tr("A rebake never gives damaged bytes a fresh CRC."), qs(error.message),
                                {{"showWhatIsWrong", tr("Show what is wrong")}, {"leaveOut", offer}});
        if (answer == 0)
            m_view.showPage(DocumentView::PageId::integrity);
        if (answer != 1)
            return;
        // The damaged file may still be repairable, so it is replaced only if the user names it.
        const auto output = askWhereToSave(
            &m_view, tr("Rebake without the damage"),
            m_view.document().pathBeside("-partial" + toUtf8(m_options.output.extension())), archiveFilters(), "psoa");
        if (!output)
            return;
        m_options.output = *output;
        m_options.skipDamaged = true;
        plan();
    }

    bool acceptsMachineCode(const TargetReport& report)
    {
        constexpr int mostLines = 10;
        const QString details = qs(text::targetWarnings(report)).split('\n').mid(0, mostLines).join('\n');
        return report.failures.empty() ||
               ask(&m_view, tr("Some pipelines do not compile."), details, {{"leaveThemOut", tr("Leave them out")}});
    }

    bool acceptsLosses(const BakePlan& plan, const Displacement& displaced)
    {
        Document& document = m_view.document();
        const QString name = qs(fileName(plan.output));
        const bool losesEdits =
            !plan.encoded.losses.empty() && !m_savesRecipe && (document.recipePath().empty() || document.isUnsaved());
        QStringList details;
        std::vector<Caption> buttons{{"rebake", tr("Rebake")}};
        if (losesEdits) {
            std::ranges::transform(plan.encoded.losses, std::back_inserter(details), qs);
            details.append(
                '\n' +
                tr("A saved recipe keeps names, bases and limits, and finds its variants in the archive again."));
            buttons.insert(buttons.end(), {"rebakeAndSave", tr("Rebake and save recipe")});
        }
        if (!displaced.pipelines.empty() && !m_overwritten)
            details.append('\n' + tr("%1 has %2 that did not come from %3, and that this would remove or change: %4.")
                                      .arg(name, qs(counted(displaced.pipelines.size(), "pipeline")), document.title(),
                                           qs(listed(displaced.pipelines))));
        // Editing a .psoa is what it was opened for, so that needs no question.
        if (displaced.needsCopy && (!details.isEmpty() || !plan.format->isNative))
            details.append('\n' + tr("PSO Kiln first makes a copy of %1 whose name ends in .orig. No later rebake "
                                     "replaces that copy.")
                                      .arg(name));
        if (details.isEmpty())
            return true;
        const auto answer =
            ask(&m_view, (losesEdits ? tr("%1 will not keep everything.") : tr("Replace %1?")).arg(name),
                details.join('\n').trimmed(), buttons);
        m_savesRecipe = m_savesRecipe || answer == 1;
        return answer.has_value();
    }

    void commit(const std::shared_ptr<BakePlan>& plan)
    {
        const auto write = [plan](Job& job) {
            releaseFreedMemory();
            auto report = commitBake(*plan, job);
            plan->encoded = {}; // Freeing it takes a while.
            return report;
        };
        m_tasks.run(&m_view, write, [self = shared_from_this()](Result<BakeReport> report) {
            Document& document = self->m_view.document();
            if (!document.check(report))
                return;
            if (self->m_openResult)
                self->m_openResult({report->output});
            else
                document.noteBaked(self->m_copy, *report);
            const bool isSaved = self->m_savesRecipe && (document.isUnsaved() || document.recipePath().empty());
            if (isSaved && !saveRecipe(self->m_view, Destination::usual))
                return;
            report->output = report->output.filename();
            Q_EMIT document.succeeded(
                qs(text::bakeInBrief(*report)) +
                    (isSaved ? tr(" Saved %1.").arg(qs(fileName(document.recipePath()))) : QString()),
                qs(text::bake(*report)).trimmed());
        });
    }

    DocumentView& m_view;
    Tasks& m_tasks;
    std::shared_ptr<const void> m_pause;
    WorkingCopy m_copy;
    std::optional<FileVersion> m_overwritten; // The other program's version that the user has agreed to replace.
    BakeOptions m_options;
    OpenFiles m_openResult;
    bool m_savesRecipe = false;
};

/// Merges what other programs have changed, which a saved recipe would override. Failing that, it asks whether the job
/// may write over their version of the recipe.
bool takeInChanges(DocumentView& view, const Path& path, Job& job)
{
    const Document& document = view.document();
    const std::vector<FileVersion> changed = document.workingCopy().changedInputs();
    if (std::ranges::count(changed, FileKind::other, &FileVersion::kind) == std::ssize(changed))
        return true;
    const auto version = FileVersion::current(path, FileKind::recipe);
    const Result<> merged = reloadNow(view);
    if (merged || merged.error().code == Code::cancelled)
        return merged.has_value();
    if (!isSameFile(path, document.recipePath()) || !document.isOutdatedBy(path))
        return true;
    job.files().add(version);
    return ask(&view, tr("%1 has changed on disk, and cannot be merged with your edits.").arg(qs(fileName(path))),
               qs(merged.error().message) + "\n\n" +
                   tr("Overwriting keeps that version as %1.").arg(qs(fileName(backupPathOf(path)))),
               {{"overwrite", tr("Overwrite")}})
        .has_value();
}

} // namespace

bool saveRecipe(DocumentView& view, Destination destination)
{
    Document& document = view.document();
    std::optional<Path> path = document.recipePath();
    if (path->empty()) {
        // Another recipe may stand there: the one that this archive was baked from.
        path = document.pathBeside(recipeExtension);
        if (FileStamp::of(*path))
            path = document.pathBeside("-edits" + std::string(recipeExtension));
        destination = Destination::ask;
    }
    if (destination == Destination::ask)
        path = askWhereToSave(&view, tr("Save recipe"), *path, recipeFilter(), qs(recipeExtension));
    Job job;
    if (!path || !takeInChanges(view, *path, job))
        return false;
    const auto saved = document.saveRecipe(*path, job);
    if (saved)
        Q_EMIT document.succeeded(tr("Saved %1.").arg(qs(fileName(*path))));
    else
        Q_EMIT document.failed(saved.error());
    return saved.has_value();
}

void rebake(DocumentView& view, Tasks& tasks, Destination destination)
{
    std::optional<Path> output = view.document().output();
    if (output->empty() || destination == Destination::ask)
        output = askWhereToSave(&view, tr("Rebake to"), view.document().pathBeside(".psoa"), archiveFilters(), "psoa");
    if (output)
        std::make_shared<Rebake>(view, tasks, BakeOptions{*output})->start();
}

void bakeForTarget(DocumentView& view, Tasks& tasks, const std::string& target, const OpenFiles& open)
{
    if (const auto output =
            askWhereToSave(&view, tr("Bake for %1").arg(qs(target)), view.document().pathBeside('-' + target + ".psoa"),
                           archiveFilters(), "psoa"))
        std::make_shared<Rebake>(view, tasks, BakeOptions{*output, {target}}, open)->start();
}

void bakeForThisGpu(DocumentView& view, Tasks& tasks, const OpenFiles& open)
{
    if (const auto output = askWhereToSave(&view, tr("Bake for this GPU"), view.document().pathBeside("-cached.psoa"),
                                           archiveFilters(), "psoa")) {
        BakeOptions options{
            .output = *output, .target = {std::string(pso::bytecodeTarget)}, .driverCaches = CacheChoice::bake};
        std::make_shared<Rebake>(view, tasks, std::move(options), open)->start();
    }
}

bool confirmClose(DocumentView& view)
{
    view.document().finishEdits();
    if (!view.document().hasEditsInNoFile())
        return true;
    const auto answer =
        ask(&view, tr("Keep the edits to %1?").arg(view.document().title()), tr("They are not saved in a recipe yet."),
            {{"saveRecipe", tr("Save recipe")}, {"discardEdits", tr("Discard edits")}});
    return answer == 1 || (answer == 0 && saveRecipe(view, Destination::usual));
}

} // namespace psokiln::ui::commands
