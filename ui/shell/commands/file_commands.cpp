#include "ui/shell/commands/file_commands.h"

#include "base/wording.h"
#include "operations/bake.h"
#include "report/render.h"
#include "ui/shell/commands/reload_commands.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"
#include "workspace/rebake.h"

namespace psokiln::ui::commands {
namespace {

/// Asks the questions of one rebake, which is brought up to date with the disk, planned in the background, put to the
/// user if it would lose anything, and then written.
class Rebake : public std::enable_shared_from_this<Rebake> {
public:
    Rebake(DocumentView& view, Tasks& tasks, BakeOptions options, OpenFiles openResult = {})
        : m_view(view),
          m_tasks(tasks),
          m_pause(view.document().pauseWatching()),
          m_options{.bake = std::move(options), .isSideCopy = openResult != nullptr},
          m_openResult(std::move(openResult))
    {
    }

    void start()
    {
        if (!mayReplaceOutput())
            return;
        const DiskChanges changes = m_view.document().workingCopy().changedInputs(m_options.ignoredChange());
        if (changes.files.empty()) {
            plan();
            return;
        }
        const bool isUsualOutput = isSameFile(m_options.bake.output, m_view.document().output());
        reloadThen(m_view, m_tasks, m_options.ignoredChange(),
                   [=, self = shared_from_this()](const Result<>& reloaded) {
                       if (isUsualOutput)
                           self->m_options.bake.output = self->m_view.document().output();
                       if (reloaded || self->goesOnWithoutReload(changes, reloaded.error()))
                           self->plan();
                   });
    }

private:
    bool mayReplaceOutput()
    {
        const Path& output = m_options.bake.output;
        const Document& document = m_view.document();
        if (!document.workingCopy().isOutdatedBy(output))
            return true;
        const auto version = FileVersion::current(output, FileKind::archive);
        std::vector<Caption> buttons{{"overwrite", tr("Overwrite")}};
        if (document.snapshot()->project.sources().find(output))
            buttons.insert(buttons.begin(), {"reloadThenRebake", tr("Reload, then rebake")});
        const auto answer = ask(&m_view, tr("%1 has changed since it was read here.").arg(qs(fileName(output))),
                                tr("Another window or program wrote it. Overwriting drops those changes."), buttons);
        if (answer == std::ssize(buttons) - 1)
            m_options.overwritten = version;
        return answer.has_value();
    }

    bool goesOnWithoutReload(const DiskChanges& changes, const Error& error)
    {
        if (mayRebakeWithoutReload(changes, error))
            return ask(&m_view, tr("The files that changed on disk cannot be reloaded."), qs(error.message),
                       {{"rebakeWhatTheWindowShows", tr("Rebake what the window shows")}})
                .has_value();
        Q_EMIT m_view.document().failed(error);
        return false;
    }

    void plan()
    {
        const auto work = [copy = m_view.document().workingCopy(), options = m_options](Job& job) {
            return planRebake(copy, options, job);
        };
        m_tasks.run(&m_view, work, [self = shared_from_this()](Result<RebakePlan> planned) {
            if (!planned)
                self->handleRefusal(planned.error());
            else if (self->acceptsMachineCode(planned->bake.target) && self->acceptsLosses(*planned))
                self->commit(std::make_shared<RebakePlan>(std::move(*planned)));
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
                                  ? tr("Rebake the undamaged pipelines")
                                  : tr("Leave out %1").arg(qs(counted(error.affected.size(), "pipeline")));
        const auto answer =
            ask(&m_view, tr("Damaged data cannot be rebaked, because a new CRC would hide the damage."),
                qs(error.message), {{"showWhatIsWrong", tr("Show what is wrong")}, {"leaveOut", offer}});
        if (answer == 0)
            m_view.showWhatIsWrong();
        if (answer != 1)
            return;
        // The damaged file may still be repairable, so it is replaced only if the user names it.
        const auto output =
            askWhereToSave(&m_view, tr("Rebake without the damage"),
                           m_view.document().pathBeside("-partial" + toUtf8(m_options.bake.output.extension())),
                           archiveFilters(), "psoa");
        if (!output)
            return;
        m_options.bake.output = *output;
        m_options.bake.skipDamaged = true;
        plan();
    }

    bool acceptsMachineCode(const TargetReport& report)
    {
        constexpr int mostLines = 10;
        Report warnings;
        operations::describeTarget(warnings, report);
        const QString details = qs(renderText(warnings)).split('\n').mid(0, mostLines).join('\n');
        return report.failures.empty() ||
               ask(&m_view, tr("Some pipelines do not compile."), details, {{"leaveThemOut", tr("Leave them out")}});
    }

    bool acceptsLosses(RebakePlan& plan)
    {
        if (!plan.needsConsent())
            return true;
        const QString name = qs(fileName(plan.bake.output));
        QStringList details;
        std::vector<Caption> buttons{{"rebake", tr("Rebake")}};
        if (plan.losesEdits) {
            details = qsList(plan.bake.encoded.losses);
            details.append(
                '\n' +
                tr("A saved recipe keeps names, bases and limits, and finds its variants in the archive again."));
            buttons.insert(buttons.end(), {"rebakeAndSave", tr("Rebake and save recipe")});
        }
        if (!plan.displaced.empty())
            details.append('\n' + tr("%1 has %2 that did not come from %3, and that this would remove or change: %4.")
                                      .arg(name, qs(counted(plan.displaced.size(), "pipeline")),
                                           m_view.document().title(), qs(listed(plan.displaced))));
        if (plan.announcesCopy)
            details.append('\n' + tr("PSO Kiln first makes a copy of %1 whose name ends in .orig. No later rebake "
                                     "replaces that copy.")
                                      .arg(name));
        const auto answer =
            ask(&m_view, (plan.losesEdits ? tr("%1 will not keep everything.") : tr("Replace %1?")).arg(name),
                details.join('\n').trimmed(), buttons);
        plan.savesRecipe = plan.savesRecipe || answer == 1;
        return answer.has_value();
    }

    void commit(const std::shared_ptr<RebakePlan>& plan)
    {
        const auto write = [plan](Job& job) { return commitRebake(*plan, job); };
        m_tasks.run(&m_view, write, [self = shared_from_this(), plan](Result<BakeResult> report) {
            Document& document = self->m_view.document();
            if (!document.check(report))
                return;
            if (self->m_openResult)
                self->m_openResult({report->output});
            else
                document.noteBaked(plan->copy, *report);
            const bool isSaved = plan->savesRecipe && (document.isUnsaved() || document.recipePath().empty());
            if (isSaved && !saveRecipe(self->m_view, Destination::usual))
                return;
            report->output = report->output.filename();
            Report details;
            operations::describeBake(details, *report);
            Q_EMIT document.succeeded(
                qs(operations::summary(*report)) +
                    (isSaved ? tr(" Saved %1.").arg(qs(fileName(document.recipePath()))) : QString()),
                qs(renderText(details)).trimmed());
        });
    }

    DocumentView& m_view;
    Tasks& m_tasks;
    std::shared_ptr<const void> m_pause;
    RebakeOptions m_options;
    OpenFiles m_openResult;
};

/// Merges what other programs have changed, which a saved recipe would override. Failing that, it asks whether the job
/// may write over their version of the recipe.
bool takeInChanges(DocumentView& view, const Path& path, Job& job)
{
    const Document& document = view.document();
    if (document.workingCopy().changedInputs().areOnlySources())
        return true;
    const auto version = FileVersion::current(path, FileKind::recipe);
    const Result<> merged = reloadNow(view);
    if (merged || merged.error().code == Code::cancelled)
        return merged.has_value();
    if (!isSameFile(path, document.recipePath()) || !document.workingCopy().isOutdatedBy(path))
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
        path = document.workingCopy().suggestedRecipePath();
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
