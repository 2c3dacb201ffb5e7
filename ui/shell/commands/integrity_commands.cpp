#include "ui/shell/commands/integrity_commands.h"

#include "bake/validation.h"
#include "base/wording.h"
#include "compare/staleness.h"
#include "report/html_report.h"
#include "report/text_report.h"
#include "ui/pages/integrity/explain_dialog.h"
#include "ui/shell/commands/file_commands.h"
#include "ui/support/text.h"
#include "ui/widgets/export_file.h"
#include "ui/widgets/prompts.h"

namespace psokiln::ui::commands {
namespace {

Path folderOf(const Document& document)
{
    return document.paths().front().parent_path();
}

class Repair : public std::enable_shared_from_this<Repair> {
public:
    Repair(DocumentView& view, Tasks& tasks, SourceFile file, OpenFiles open)
        : m_view(view), m_tasks(tasks), m_file(std::move(file)), m_open(std::move(open))
    {
    }

    void plan(const std::optional<Path>& donor)
    {
        const auto work = [file = m_file, donor,
                           own = m_view.document().workingCopy().files()](Job& job) -> Result<RepairPlan> {
            job.files() = own;
            if (!donor)
                return planRepair(file, nullptr, job);
            KILN_TRY(const Project good, Project::open(std::array{*donor}, Access::copy, job));
            return planRepair(file, &good.archive(), job);
        };
        m_tasks.run(&m_view, work, [self = shared_from_this()](const Result<RepairPlan>& plan) {
            if (self->m_view.document().check(plan))
                self->preview(*plan);
        });
    }

private:
    void preview(const RepairPlan& plan)
    {
        constexpr int mostLines = 14;
        QStringList lines = qs(text::repair(plan)).trimmed().split('\n');
        if (lines.size() > mostLines)
            lines = lines.first(mostLines - 4) + QStringList("…") + lines.last(3);
        std::vector<Caption> buttons{{"writeRepairedCopy", tr("Write repaired copy…")}};
        if (!plan.losesNothing())
            buttons.push_back({"useAGoodCopy", tr("Use a good copy or recipe…")});
        const auto answer = ask(
            &m_view, tr("A repair of %1 would do this. The file itself stays as it is.").arg(qs(fileName(m_file.path))),
            lines.join("\n\n"), buttons);
        if (answer == 0) {
            write(plan);
        } else if (const auto donor = answer == 1 ? askForFile(&m_view, tr("A good copy, another bake, or the recipe"),
                                                               m_file.path.parent_path(), openFilter())
                                                  : std::nullopt) {
            this->plan(donor);
        }
    }

    void write(const RepairPlan& plan)
    {
        const Format& format = *formatNamed(m_file.format);
        const Path suggestion = m_file.path.parent_path() /
                                toPath(toUtf8(m_file.path.stem()) + "-repaired" + std::string(format.extension));
        const auto output =
            askWhereToSave(&m_view, tr("Write repaired copy"), suggestion, filterFor(format), qs(format.extension));
        if (!output)
            return;
        m_tasks.run(
            &m_view, [plan, output](Job& job) { return commitRepair(plan, {*output, FileKind::archive}, job); },
            [self = shared_from_this(), output](const Result<BakeReport>& written) {
                if (self->m_view.document().check(written))
                    self->m_open({*output});
            });
    }

    DocumentView& m_view;
    Tasks& m_tasks;
    SourceFile m_file;
    OpenFiles m_open;
};

} // namespace

void repair(DocumentView& view, Tasks& tasks, const OpenFiles& open)
{
    const Archive& archive = view.document().archive();
    const auto& place = archive.findings.front().place;
    std::make_shared<Repair>(view, tasks, archive.files[place ? place->file : 0], open)->plan(std::nullopt);
}

void extract(DocumentView& view)
{
    Document& document = view.document();
    const auto folder = askForFolder(&view, tr("Extract the components into"), folderOf(document));
    if (!folder)
        return;
    Job job;
    job.files() = document.workingCopy().files();
    if (const auto files = extractBlobs(document.archive(), *document.currentPipeline(), *folder, job);
        document.check(files))
        Q_EMIT document.succeeded(tr("Wrote %1 into %2.").arg(qs(counted(files->size(), "file")), pathText(*folder)));
}

void explain(DocumentView& view)
{
    Document& document = view.document();
    const auto folder =
        askForFolder(&view, tr("The blobs that the engine passed for %1").arg(qs(document.currentPipeline()->name)),
                     folderOf(document));
    if (!folder)
        return;
    const Pipeline& pipeline = *document.currentPipeline();
    auto explanation = readBlobs(*folder).and_then(
        [&](const SuppliedBlobs& blobs) { return psokiln::explain(document.archive(), pipeline, blobs); });
    if (document.check(explanation))
        ExplainDialog(pipeline.name, std::move(*explanation), &view).exec();
}

void checkFreshness(DocumentView& view, Tasks& tasks)
{
    const auto recipe =
        askForFile(&view, tr("The recipe that this archive was baked from"), folderOf(view.document()), recipeFilter());
    if (!recipe)
        return;
    const auto work = [snapshot = view.document().snapshot(), recipe](Job& job) {
        return Project::open(std::array{*recipe}, Access::copy, job).map([&](const Project& sources) {
            return psokiln::checkFreshness(snapshot->project.imported(), sources, job);
        });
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

void exportReport(DocumentView& view)
{
    Document& document = view.document();
    const auto path = askWhereToSave(&view, tr("Export report"), document.pathBeside("-report"),
                                     tr("Web page (*.html);;JSON (*.json)"), "html");
    if (path && exportFile(view, *path, integrityReport(document.archive(), document.findings(), *path)))
        Q_EMIT document.succeeded(tr("Saved the report as %1.").arg(qs(fileName(*path))));
}

void openWithSiblings(DocumentView& view, const OpenFiles& open)
{
    const std::vector<Path> siblings =
        askForFiles(&view, tr("The other files of this capture"), folderOf(view.document()), openFilter());
    std::vector<Path> paths;
    std::ranges::transform(view.document().archive().files, std::back_inserter(paths), &SourceFile::path);
    for (const Path& sibling : siblings) {
        if (std::ranges::none_of(paths, [&](const Path& path) { return isSameFile(path, sibling); }))
            paths.push_back(sibling);
    }
    if (!siblings.empty())
        open(paths);
}

} // namespace psokiln::ui::commands
