#include "ui/shell/commands/archive_commands.h"

#include "report/comparison_report.h"
#include "ui/pages/list/pipeline_pane.h"
#include "ui/shell/commands/file_commands.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

#include <QInputDialog>

namespace psokiln::ui::commands {
namespace {

QString withLosses(const std::string& summary, const BakePlan& plan)
{
    QStringList lines{qs(summary)};
    std::ranges::transform(plan.encoded.losses, std::back_inserter(lines), qs);
    return lines.join("\n\n");
}

/// Shows what a plan would do, and writes it if the user agrees.
void offer(DocumentView& view, Tasks& tasks, const OpenFiles& open, const std::string& summary, BakePlan plan,
           std::string_view ending)
{
    const Format& format = usualFormatOf(*plan.archive);
    const auto output =
        ask(&view, tr("The result would be a new file."), withLosses(summary, plan), {{"write", tr("Write…")}})
            ? askWhereToSave(&view, tr("Write the result"),
                             view.document().pathBeside(std::string(ending).append(format.extension)),
                             filterFor(format), qs(format.extension))
            : std::nullopt;
    if (!output)
        return;
    plan.output = *output;
    tasks.run(
        &view, [plan](Job& job) { return commitBake(plan, job); },
        [&view, open](const Result<BakeReport>& report) {
            if (view.document().check(report))
                open({report->output});
        });
}

void mergePaths(DocumentView& view, Tasks& tasks, const OpenFiles& open, const std::vector<Path>& paths,
                Preference preference)
{
    const auto work = [paths, preference, own = view.document().workingCopy().files()](Job& job) {
        auto planned = planMerge(paths, preference, Access::copy, {}, job);
        if (planned && planned->plan)
            planned->plan->inputs.add(own);
        return planned;
    };
    tasks.run(&view, work, [&view, &tasks, open, paths](const Result<MergePlan>& merger) {
        if (!view.document().check(merger))
            return;
        if (merger->plan)
            offer(view, tasks, open, text::summary(*merger), *merger->plan, "-merged");
        else if (const auto answer =
                     ask(&view, tr("The files disagree about some pipelines."), qs(text::summary(*merger)),
                         {{"keepThisArchives", tr("Keep this archive's")}, {"keepTheOthers", tr("Keep the others'")}}))
            mergePaths(view, tasks, open, paths, answer == 0 ? Preference::first : Preference::last);
    });
}

} // namespace

void merge(DocumentView& view, Tasks& tasks, const OpenFiles& open)
{
    Document& document = view.document();
    if (document.needsRebake()) {
        Q_EMIT document.failed(
            {Code::invalidRequest, "A merge takes archives as they are on disk. Rebake this one first."});
        return;
    }
    std::vector<Path> paths = document.output().empty() ? document.paths() : std::vector{document.output()};
    const std::vector<Path> others = askForFiles(&view, tr("Merge with"), paths.front().parent_path(), openFilter());
    paths.insert(paths.end(), others.begin(), others.end());
    if (!others.empty())
        mergePaths(view, tasks, open, paths, Preference::neither);
}

void prune(DocumentView& view, Tasks& tasks, const OpenFiles& open)
{
    bool accepted = false;
    const QString keep = QInputDialog::getText(&view, tr("Prune"),
                                               tr("Keep the pipelines that match this query, and their bases.\nLeave "
                                                  "it empty to drop only what no pipeline uses."),
                                               QLineEdit::Normal, view.pipelines().query(), &accepted);
    if (!accepted)
        return;
    const auto work = [copy = view.document().workingCopy(), keep](Job& job) {
        job.files() = copy.files();
        return planPruning(copy.project(), keep.toStdString(), {.hasOwnEdits = copy.isUnsaved()}, job);
    };
    tasks.run(&view, work, [&view, &tasks, open](const Result<Pruning>& pruning) {
        if (view.document().check(pruning))
            offer(view, tasks, open, text::summary(*pruning), pruning->plan, "-pruned");
    });
}

} // namespace psokiln::ui::commands
