#include "ui/commands/file_commands.h"

#include "bake/validation.h"
#include "model/wording.h"
#include "report/text_report.h"
#include "ui/dialogs/prompts.h"
#include "ui/support/text.h"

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

QString tr(const char* text)
{
    return QObject::tr(text);
}

bool mayOverwrite(DocumentView& view, const Path& path)
{
    return !view.document().isOutdatedBy(path) ||
           ask(&view, tr("%1 has changed since it was read here.").arg(qs(fileName(path))),
               tr("Another window or program wrote it. Overwriting drops those changes; File › Reload takes them in."),
               {tr("Overwrite")});
}

/// One rebake: planned in the background, put to the user if it would lose anything, then written.
class Rebake : public std::enable_shared_from_this<Rebake> {
public:
    Rebake(DocumentView& view, Tasks& tasks, BakeOptions options, OpenFiles openResult = {})
        : m_view(view),
          m_tasks(tasks),
          m_snapshot(view.document().snapshot()),
          m_options(std::move(options)),
          m_openResult(std::move(openResult))
    {
        m_options.previous = view.document().lastBaked();
    }

    void plan()
    {
        const auto self = shared_from_this();
        m_tasks.run(
            &m_view,
            [self](Job& job) {
                releaseFreedMemory();
                return planBake(self->m_snapshot->project, self->m_options, job);
            },
            [self](Result<BakePlan> plan) {
                if (!plan)
                    self->handleRefusal(plan.error());
                else if (self->acceptsMachineCode(plan->target) && self->acceptsLosses(*plan) &&
                         mayOverwrite(self->m_view, plan->output))
                    self->commit(std::make_shared<BakePlan>(std::move(*plan)));
            });
    }

private:
    void handleRefusal(const Finding& error)
    {
        if (error.code == Code::invalidState)
            m_view.showPage(DocumentView::PageId::problems);
        if (error.code != Code::damagedInput) {
            Q_EMIT m_view.document().failed(error);
            return;
        }
        const QString offer = error.pipelines.empty()
                                  ? tr("Rebake what is whole")
                                  : tr("Leave out %1").arg(qs(counted(error.pipelines.size(), "pipeline")));
        const auto answer = ask(&m_view, tr("A rebake never gives damaged bytes a fresh CRC."), qs(error.message),
                                {tr("Show what is wrong"), offer});
        if (answer == 0)
            m_view.showPage(DocumentView::PageId::integrity);
        if (answer != 1)
            return;
        // The damaged file may still be repairable, so it is replaced only if the user names it.
        const auto output =
            askWhereToSave(&m_view, tr("Rebake without the damage"),
                           besideDocument(m_view.document(), "-partial" + toUtf8(m_options.output.extension())),
                           archiveFilters(), "psoa");
        if (!output)
            return;
        m_options.output = *output;
        m_options.skipDamaged = true;
        plan();
    }

    /// False also when it plans again, with the variants split off.
    bool acceptsMachineCode(const TargetReport& report)
    {
        constexpr int mostLines = 10;
        if (report.wasSplit || (report.divergences.empty() && report.failures.empty()))
            return true;
        const QString details = qs(text::targetWarnings(report)).split('\n').mid(0, mostLines).join('\n');
        if (report.divergences.empty())
            return ask(&m_view, tr("Some pipelines do not compile."), details, {tr("Leave them out")}).has_value();
        const auto answer =
            ask(&m_view, tr("A variant runs its base's code, and for some that is not the code they would compile to."),
                details, {tr("Bake as pipelines of their own"), tr("Keep as variants")});
        m_options.target.split = answer == 0;
        if (m_options.target.split)
            plan();
        return answer == 1;
    }

    bool acceptsLosses(const BakePlan& plan)
    {
        Document& document = m_view.document();
        if (plan.encoded.losses.empty() || (!document.recipePath().empty() && !document.isUnsaved()))
            return true;
        QStringList losses;
        std::ranges::transform(plan.encoded.losses, std::back_inserter(losses), qs);
        const auto answer =
            ask(&m_view, tr("%1 will not keep everything.").arg(qs(fileName(plan.output))),
                losses.join('\n') + "\n\n" +
                    tr("A saved recipe keeps names, bases and limits, and finds its variants in the archive again."),
                {tr("Rebake"), tr("Rebake and save recipe")});
        m_savesRecipe = answer == 1;
        return answer.has_value();
    }

    void commit(const std::shared_ptr<BakePlan>& plan)
    {
        struct Baked {
            std::string summary;
            std::optional<KnownFile> file;
        };
        const auto write = [plan](Job& job) {
            releaseFreedMemory();
            auto baked = commitBake(*plan, job).map([](BakeReport report) {
                report.output = report.output.filename();
                return Baked{text::bake(report), report.known};
            });
            plan->encoded = {}; // Freeing it takes a while.
            return baked;
        };
        m_tasks.run(
            &m_view, write,
            [self = shared_from_this(), plan, paused = m_view.document().pauseWatching()](const Result<Baked>& baked) {
                Document& document = self->m_view.document();
                if (!document.check(baked))
                    return;
                if (self->m_openResult)
                    self->m_openResult({plan->output});
                else
                    document.noteBaked(self->m_snapshot->project.recipe(), *plan, baked->file);
                if (self->m_savesRecipe && !saveRecipe(self->m_view, Destination::usual))
                    return;
                Q_EMIT document.succeeded(qs(baked->summary).simplified());
            });
    }

    DocumentView& m_view;
    Tasks& m_tasks;
    SnapshotPtr m_snapshot;
    BakeOptions m_options;
    OpenFiles m_openResult;
    bool m_savesRecipe = false;
};

} // namespace

Path besideDocument(const Document& document, std::string_view ending)
{
    const Path& path = document.paths().front();
    const Path stem = isRecipePath(path) ? path.stem().stem() : path.stem();
    return path.parent_path() / toPath(toUtf8(stem).append(ending));
}

bool saveRecipe(DocumentView& view, Destination destination)
{
    Document& document = view.document();
    std::optional<Path> path = document.recipePath();
    if (path->empty()) {
        // Another recipe may stand there: the one that this archive was baked from.
        path = besideDocument(document, recipeExtension);
        if (std::error_code ignored; std::filesystem::exists(*path, ignored))
            path = besideDocument(document, "-edits" + std::string(recipeExtension));
        destination = Destination::ask;
    }
    if (destination == Destination::ask)
        path = askWhereToSave(&view, tr("Save recipe"), *path, recipeFilter(), qs(recipeExtension));
    if (!path || !mayOverwrite(view, *path))
        return false;
    const auto saved = document.saveRecipe(*path);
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
        output =
            askWhereToSave(&view, tr("Rebake to"), besideDocument(view.document(), ".psoa"), archiveFilters(), "psoa");
    if (output)
        std::make_shared<Rebake>(view, tasks, BakeOptions{*output})->plan();
}

void bakeForTarget(DocumentView& view, Tasks& tasks, const std::string& target, const OpenFiles& open)
{
    if (const auto output =
            askWhereToSave(&view, tr("Bake for %1").arg(qs(target)),
                           besideDocument(view.document(), '-' + target + ".psoa"), archiveFilters(), "psoa"))
        std::make_shared<Rebake>(view, tasks, BakeOptions{*output, {target}}, open)->plan();
}

bool confirmClose(DocumentView& view)
{
    if (!view.document().hasEditsInNoFile())
        return true;
    const auto answer =
        ask(&view, tr("Keep the edits to %1?").arg(view.document().title()),
            tr("They are in neither a recipe nor an archive yet."), {tr("Save recipe"), tr("Discard edits")});
    return answer == 1 || (answer == 0 && saveRecipe(view, Destination::usual));
}

} // namespace psokiln::ui::commands
