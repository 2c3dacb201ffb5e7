#include "ui/shell/commands/archive_commands.h"

#include "operations/merge.h"
#include "ui/pages/list/pipeline_pane.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

#include <QInputDialog>

namespace psokiln::ui::commands {
namespace {

using operations::Proposal;

void offer(DocumentView& view, Tasks& tasks, const OpenFiles& open, const Proposal& proposal, std::string_view ending)
{
    if (ask(&view, tr("Write the result as a new file?"), inBrief(proposal.report), {{"write", tr("Write…")}}))
        writeProposal(view, tasks, proposal, view.document().pathBeside(ending), open);
}

void mergePaths(DocumentView& view, Tasks& tasks, const OpenFiles& open, const std::vector<Path>& paths,
                Preference preference)
{
    const auto work = [paths, preference](Job& job) {
        return operations::merge(paths, {.preference = preference, .access = Access::copy}, job);
    };
    tasks.run(&view, work, [&view, &tasks, open, paths](const Result<Proposal>& merger) {
        if (!view.document().check(merger))
            return;
        if (merger->write)
            offer(view, tasks, open, *merger, "-merged");
        else if (const auto answer =
                     ask(&view, tr("The files disagree about some pipelines."), inBrief(merger->report),
                         {{"keepThisArchives", tr("Keep this archive's")}, {"keepTheOthers", tr("Keep the others'")}}))
            mergePaths(view, tasks, open, paths, answer == 0 ? Preference::first : Preference::last);
    });
}

} // namespace

void merge(DocumentView& view, Tasks& tasks, const OpenFiles& open)
{
    Result<std::vector<Path>> paths = view.document().workingCopy().bakedFiles();
    if (!view.document().check(paths))
        return;
    const std::vector<Path> others = askForFiles(&view, tr("Merge with"), paths->front().parent_path(), openFilter());
    paths->insert(paths->end(), others.begin(), others.end());
    if (!others.empty())
        mergePaths(view, tasks, open, *paths, Preference::neither);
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
        return operations::prune(copy.project(), {{.hasOwnEdits = copy.isUnsaved()}, keep.toStdString()}, job);
    };
    tasks.run(&view, work, [&view, &tasks, open](const Result<Proposal>& pruning) {
        if (view.document().check(pruning))
            offer(view, tasks, open, *pruning, "-pruned");
    });
}

} // namespace psokiln::ui::commands
