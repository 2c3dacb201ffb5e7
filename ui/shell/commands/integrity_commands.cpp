#include "ui/shell/commands/integrity_commands.h"

#include "operations/blobs.h"
#include "operations/repair.h"
#include "operations/verify.h"
#include "ui/pages/integrity/explain_dialog.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

namespace psokiln::ui::commands {
namespace {

Path folderOf(const Document& document)
{
    return document.paths().front().parent_path();
}

void proposeRepair(DocumentView& view, Tasks& tasks, const SourceFile& file, const Path& donor, const OpenFiles& open)
{
    const auto work = [file, donor](Job& job) { return operations::repair(file, {donor}, job); };
    tasks.run(&view, work, [&view, &tasks, file, open](const Result<operations::Proposal>& proposal) {
        if (!view.document().check(proposal))
            return;
        std::vector<Caption> buttons{{"writeRepairedCopy", tr("Write repaired copy…")}};
        if (proposal->report.foundSomething)
            buttons.push_back({"useAGoodCopy", tr("Use a good copy or recipe…")});
        const auto answer =
            ask(&view, tr("Write a repaired copy of %1? The original stays as it is.").arg(qs(file.name())),
                inBrief(proposal->report), buttons);
        const Path folder = file.path.parent_path();
        if (answer == 0)
            writeProposal(view, tasks, *proposal, (folder / file.path.stem()) += "-repaired", open);
        else if (const auto good = answer == 1 ? askForFile(&view, tr("A good copy, another bake, or the recipe"),
                                                            folder, openFilter())
                                               : std::nullopt)
            proposeRepair(view, tasks, file, *good, open);
    });
}

} // namespace

void repair(DocumentView& view, Tasks& tasks, const OpenFiles& open)
{
    const Archive& archive = view.document().archive();
    const auto& place = archive.findings.front().place;
    proposeRepair(view, tasks, archive.files[place ? place->file : 0], {}, open);
}

void extract(DocumentView& view)
{
    Document& document = view.document();
    const auto folder = askForFolder(&view, tr("Extract the components into"), folderOf(document));
    if (!folder)
        return;
    Job job;
    job.files() = document.workingCopy().files();
    if (const auto report =
            operations::extract(document.snapshot()->project, {document.currentPipeline()->name, *folder}, job);
        document.check(report))
        Q_EMIT document.succeeded(inBrief(*report));
}

void explain(DocumentView& view)
{
    Document& document = view.document();
    const auto file = askForFile(&view, tr("An engine's dump, or any one of the component files that it passed"),
                                 folderOf(document), tr("All files (*);;Dumps (*.psodump)"));
    if (!file)
        return;
    if (isDumpPath(*file)) {
        Q_EMIT view.openingWanted(*file);
        return;
    }
    if (!document.currentPipeline()) {
        Q_EMIT document.failed(
            {Code::invalidRequest, "Select the pipeline that these components are meant for, and try again."});
        return;
    }
    const std::string name = document.currentPipeline()->name;
    if (auto explained = operations::explain(document.snapshot()->project, {name, file->parent_path()});
        document.check(explained))
        ExplainDialog(name, std::move(explained->explanation), &view).exec();
}

void checkFreshness(DocumentView& view, Tasks& tasks)
{
    const auto recipe =
        askForFile(&view, tr("The recipe that this archive was baked from"), folderOf(view.document()), recipeFilter());
    if (!recipe)
        return;
    const auto work = [snapshot = view.document().snapshot(), recipe](Job& job) {
        return operations::checkExpectations(snapshot->project.imported(), {.recipe = *recipe}, job);
    };
    tasks.run(&view, work, [&view](const Result<std::vector<Finding>>& findings) {
        if (!view.document().check(findings))
            return;
        view.document().setStaleness(*findings);
        view.showPage(DocumentView::PageId::integrity);
        if (findings->empty())
            Q_EMIT view.document().succeeded(tr("The archive is up to date with that recipe and its sources."));
    });
}

void openWithSiblings(DocumentView& view, const OpenFiles& open)
{
    const std::vector<Path> siblings =
        askForFiles(&view, tr("The other files of this capture"), folderOf(view.document()), openFilter());
    std::vector<Path> paths = mapped(view.document().archive().files, &SourceFile::path);
    for (const Path& sibling : siblings) {
        if (std::ranges::none_of(paths, [&](const Path& path) { return isSameFile(path, sibling); }))
            paths.push_back(sibling);
    }
    if (!siblings.empty())
        open(paths);
}

} // namespace psokiln::ui::commands
