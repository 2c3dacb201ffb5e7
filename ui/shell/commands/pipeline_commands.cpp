#include "ui/shell/commands/pipeline_commands.h"

#include "base/wording.h"
#include "compare/changes.h"
#include "recipe/authored_fields.h"
#include "recipe/new_pipeline.h"
#include "recipe/resolve.h"
#include "ui/shell/dialogs/pipeline_dialog.h"
#include "ui/support/text.h"
#include "ui/widgets/prompts.h"

namespace psokiln::ui::commands {

namespace {

using EntryWork = std::function<Result<PipelineEntry>(Job&)>;

/// The dialog comes back, as it was filled in, for as long as the work that is made from it fails.
void askUntilItWorks(PipelineDialog& dialog, Tasks& tasks, const std::function<EntryWork()>& makeWork,
                     const std::function<void(const PipelineEntry&)>& done)
{
    if (dialog.exec() != QDialog::Accepted) {
        dialog.deleteLater();
        return;
    }
    tasks.run(&dialog, makeWork(), [&dialog, &tasks, makeWork, done](const Result<PipelineEntry>& entry) {
        if (!entry) {
            dialog.showError(entry.error());
            askUntilItWorks(dialog, tasks, makeWork, done);
            return;
        }
        dialog.deleteLater();
        done(*entry);
    });
}

EntryWork completing(const Document& document, PipelineEntry entry, std::optional<PipelineEntry> earlier = {})
{
    return [snapshot = document.snapshot(), entry = std::move(entry), earlier = std::move(earlier)](Job& job) {
        return completeEntry(snapshot->project, entry, earlier ? &*earlier : nullptr, job);
    };
}

void addPipeline(Document& document, const PipelineEntry& entry)
{
    document.edit({.text = tr("New pipeline"),
                   .apply = [entry](RecipeEditor& editor) { return editor.addPipeline(entry); },
                   .selectAfter = [entry] { return std::vector{namesMadeBy(entry).front()}; }});
}

void replacePipeline(Document& document, const QString& text, const PipelineEntry& earlier, const PipelineEntry& entry)
{
    const auto apply = [entry, earlier](RecipeEditor& editor) -> Result<> {
        if (!std::ranges::count(editor.recipe().pipelines, earlier))
            return fail(Code::invalidRequest,
                        entry.name + " was changed while its shaders compiled. Choose them again.");
        return editor.replacePipeline(entry);
    };
    const auto report = [&document](const Archive& before) {
        if (const std::string news = describeAdditions(before, document.archive()); !news.empty())
            Q_EMIT document.succeeded(qs(news));
    };
    document.edit({.text = text, .apply = apply, .onDone = report});
}

bool agreesToChangeBase(DocumentView& view, const std::string& base)
{
    const Document& document = view.document();
    const std::size_t variants = countVariantsOf(document.archive(), {&base, 1});
    const QString consequence =
        tr("%1 is a variant, and has no shaders of its own. A change reaches its base %2, and that base's %3. To give "
           "it other shaders, duplicate the base first.")
            .arg(qs(document.currentPipeline()->name), qs(base), qs(counted(variants, "variant")));
    return ask(&view, tr("Change the shaders of %1?").arg(qs(base)), consequence,
               {{"changeTheBase", tr("Change the base")}})
        .has_value();
}

void takeOverStages(DocumentView& view, Tasks& tasks, const std::string& name)
{
    Document& document = view.document();
    const EditEntry* edit = findIn(document.recipe().edits, name, &EditEntry::name);
    auto* dialog = new PipelineDialog(document.recipe(), {name, edit ? edit->shaders : std::vector<ShaderSource>()},
                                      PipelineDialog::Purpose::takeOver, &view);
    dialog->markStagesOf(document.archive()[document.archive().find(name)]);
    // It is tried on another thread first, which compiles the shaders.
    const auto trial = [&document, dialog]() -> EntryWork {
        return [snapshot = document.snapshot(), entry = dialog->entry()](Job&) {
            RecipeEditor editor(snapshot->project);
            return editor.takeOver(entry.name, entry.shaders)
                .and_then([&] { return editor.finish(); })
                .map([&](const Project&) { return entry; });
        };
    };
    askUntilItWorks(*dialog, tasks, trial, [&document](const PipelineEntry& entry) {
        document.edit({tr("Change shaders"),
                       [entry](RecipeEditor& editor) { return editor.takeOver(entry.name, entry.shaders); }});
    });
}

} // namespace

void newPipeline(DocumentView& view, Tasks& tasks)
{
    Document& document = view.document();
    auto* dialog = new PipelineDialog(document.recipe(), {}, PipelineDialog::Purpose::create, &view);
    askUntilItWorks(
        *dialog, tasks, [&document, dialog] { return completing(document, dialog->entry()); },
        [&document](const PipelineEntry& entry) { addPipeline(document, entry); });
}

QString whyNoShaderEdit(Document& document)
{
    if (document.selection().pipelines().size() != 1)
        return tr("Select just one pipeline.");
    const Archive& archive = document.archive();
    return qs(whyNoTakeOver(archive, archive.rootOf(*document.currentPipeline())));
}

void editShaders(DocumentView& view, Tasks& tasks)
{
    Document& document = view.document();
    const std::string root = document.archive().rootOf(*document.currentPipeline()).name;
    if (document.currentPipeline()->isVariant() && !agreesToChangeBase(view, root))
        return;
    const PipelineEntry* own = entryOf(document.snapshot()->project, *document.currentPipeline());
    if (!own)
        return takeOverStages(view, tasks, root);
    const PipelineEntry earlier = *own;
    auto* dialog = new PipelineDialog(document.recipe(), earlier, PipelineDialog::Purpose::edit, &view);
    askUntilItWorks(
        *dialog, tasks, [&document, dialog, earlier] { return completing(document, dialog->entry(), earlier); },
        std::bind_front(replacePipeline, std::ref(document), tr("Change shaders"), earlier));
}

void changeFeatures(DocumentView& view, Tasks& tasks, const PipelineEntry& earlier, const PipelineEntry& entry)
{
    Document& document = view.document();
    tasks.run(&view, completing(document, entry, earlier),
              [&document, earlier](const Result<PipelineEntry>& completed) {
                  if (document.check(completed))
                      replacePipeline(document, tr("Change features"), earlier, *completed);
              });
}

void newProject(QWidget& window, DocumentView* current, Tasks& tasks, const std::vector<Path>& files,
                const std::function<void(const Path&)>& open)
{
    const Recipe beside{.folder = absolutePath(files.front()).parent_path()};
    const auto propose = [beside, files](Job&) { return proposeEntry(beside, files); };
    tasks.run(&window, propose,
              [&window, view = QPointer(current), &tasks, beside, files, open](const Result<PipelineEntry>& proposed) {
                  auto* dialog = new PipelineDialog(beside, proposed.value_or(blankEntry(beside, files)),
                                                    PipelineDialog::Purpose::create, &window);
                  dialog->askForProject(unusedRecipePath(files.front()), view ? view->document().title() : QString(),
                                        view ? view->document().recipe().hlsl.route : HlslRoute());
                  if (!proposed)
                      dialog->showError(proposed.error());

                  const auto makeWork = [dialog, view, beside]() -> EntryWork {
                      const Recipe made{
                          .folder = beside.folder, .pipelines = {dialog->entry()}, .hlsl = dialog->hlslOptions()};
                      if (view && dialog->projectPath().empty())
                          return completing(view->document(),
                                            made.movedTo(view->document().recipe().folder).pipelines[0]);
                      return [made, path = dialog->projectPath()](Job& job) { return createProject(path, made, job); };
                  };
                  askUntilItWorks(*dialog, tasks, makeWork, [dialog, view, open](const PipelineEntry& entry) {
                      if (!dialog->projectPath().empty())
                          open(dialog->projectPath());
                      else if (view)
                          addPipeline(view->document(), entry);
                  });
              });
}

} // namespace psokiln::ui::commands
