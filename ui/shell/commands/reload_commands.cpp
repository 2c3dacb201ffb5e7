#include "ui/shell/commands/reload_commands.h"

#include "base/wording.h"
#include "ui/shell/commands/file_commands.h"
#include "ui/support/text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/prompts.h"

namespace psokiln::ui::commands {
namespace {

using Merge = std::function<Result<Reloaded>(const WorkingCopy&, std::optional<Side> winner, Job&)>;

struct Request {
    Merge merge;
    std::function<void(const Result<>&)> done;
    QString undoText = tr("Edits before reloading");
    bool mayAsk = true; ///< Otherwise a conflict fails with Code::mergeConflict.
    std::optional<Side> winner;
};

Merge reloading(const Path& ignored = {})
{
    return [ignored](const WorkingCopy& copy, std::optional<Side> winner, Job& job) {
        return copy.reload(winner, ignored, job);
    };
}

std::optional<Side> askWhichWins(DocumentView& view, std::span<const std::string> conflicts)
{
    constexpr std::size_t mostShown = 10;
    QStringList lines;
    for (const std::string& conflict : conflicts.first(std::min(mostShown, conflicts.size())))
        lines.append("• " + qs(conflict));
    if (conflicts.size() > mostShown)
        lines.append(tr("and %1 more").arg(qs(grouped(conflicts.size() - mostShown))));
    const auto answer = ask(&view, tr("Your edits and the changes on disk disagree about:"),
                            lines.join('\n') + "\n\n" + tr("All other changes of both sides are kept."),
                            {{"keepMine", tr("Keep mine")}, {"takeTheirs", tr("Take theirs")}});
    return answer ? std::optional(answer == 0 ? Side::ours : Side::theirs) : std::nullopt;
}

/// Applies an update, or asks about its conflicts. False if the merge has to be made again, with a winner.
bool applyOrAsk(DocumentView& view, Request& request, const Result<Document::Update>& update)
{
    if (!update) {
        request.done(tl::unexpected(update.error()));
    } else if (update->reloaded.conflicts.empty()) {
        view.document().apply(*update, request.undoText);
        request.done({});
    } else if (!request.mayAsk) {
        request.done(fail(Code::mergeConflict, {}));
    } else if (request.winner = askWhichWins(view, update->reloaded.conflicts); request.winner) {
        return false;
    } else {
        request.done(Job::cancellation());
    }
    return true;
}

auto workFor(const Document& document, const Request& request)
{
    return [copy = document.workingCopy(), shown = document.snapshot(), merge = request.merge,
            winner = request.winner](Job& job) {
        return merge(copy, winner, job).map([&](Reloaded it) { return Document::prepare(std::move(it), shown); });
    };
}

void run(DocumentView& view, Tasks& tasks, const Request& request)
{
    const auto done = [&view, &tasks, request, revision = view.document().revision()](const auto& update) {
        Request next = request;
        view.document().finishEdits();
        const bool wasEditedMeanwhile = update && view.document().revision() != revision;
        if (wasEditedMeanwhile || !applyOrAsk(view, next, update))
            run(view, tasks, next);
    };
    tasks.run(&view, workFor(view.document(), request), done);
}

void announce(DocumentView& view, Tasks& tasks, const QString& news)
{
    if (anyErrors(view.document().findings())) // The view has said what is wrong.
        return;
    view.banner().showMessage(Severity::note, news);
    if (view.document().needsRebake())
        view.banner().offer(tr("Rebake"), [&view, &tasks] { rebake(view, tasks, Destination::usual); });
}

void reloadWithoutEdits(DocumentView& view, Tasks& tasks)
{
    const auto reopen = [](const WorkingCopy& copy, std::optional<Side>, Job& job) { return copy.revert(job); };
    run(view, tasks, {reopen, [&view](const Result<>& done) { view.document().check(done); }});
}

void showFailure(DocumentView& view, Tasks& tasks, const Error& error, const QString& news = {})
{
    if (const auto messages =
            error.code == Code::cannotCompile ? sourceMessagesIn(error) : std::vector<SourceMessage>();
        !messages.empty()) {
        view.document().setCompileErrors(messages);
        view.banner().showMessage(
            Severity::error,
            tr("%1:%2 does not compile%4: %3. The window still shows the last version that compiled.")
                .arg(qs(fileName(messages[0].file)), QString::number(messages[0].line), qs(messages[0].text),
                     error.affected.empty() ? QString() : tr(" for %1").arg(qs(listed(error.affected, 1)))));
        view.banner().offer(tr("Show the source"), [&view] { view.showPage(DocumentView::PageId::shader); });
        return;
    }
    Error shown = error;
    shown.message.insert(0, news.isEmpty() ? "" : news.toStdString() + ' ');
    view.banner().showError(shown);
    if (error.code != Code::cancelled && error.code != Code::cannotCompile && view.document().isUnsaved())
        view.banner().offer(tr("Reload, and drop my edits"), [&view, &tasks] { reloadWithoutEdits(view, tasks); });
}

/// The other shaders wait until the selection has been compiled and drawn, so that they take no core from it.
void drawSelectionFirst(DocumentView& view, Tasks& tasks, const std::function<void()>& then)
{
    Document& document = view.document();
    std::vector<PipelineIndex> drawn = document.selection().pipelines();
    drawn.resize(std::min(drawn.size(), mostPreviewTiles));
    const auto compile = [shown = document.snapshot(), drawn](Job& job) {
        return shown->project.freshPart(drawn, job);
    };
    tasks.run(&view, compile, [&view, &document, then](Result<Project> part) {
        if (part) // Otherwise the reload says what is wrong.
            document.setFreshPart(std::move(*part));
        // If an older picture is being drawn, the new one is only asked for when that ends.
        Previewer& previewer = document.previewer();
        previewer.afterQueue(&view, [&previewer, &view, then] { previewer.afterQueue(&view, then); });
    });
}

} // namespace

void reload(DocumentView& view, Tasks& tasks)
{
    const DiskChanges changes = view.document().workingCopy().changedInputs();
    const QString news = qs(changes.describe()) + (changes.files.empty() ? "" : tr(" Reloaded."));
    reloadThen(view, tasks, {}, [&view, &tasks, news](const Result<>& done) {
        if (done)
            announce(view, tasks, news);
        else
            showFailure(view, tasks, done.error());
    });
}

void followChangeOnDisk(DocumentView& view, Tasks& tasks, const DiskChanges& changes)
{
    const QString news = qs(changes.describe());
    const auto offer = [&view, &tasks, news] {
        view.banner().showMessage(Severity::warning, news + tr(" This view still shows what was there before."));
        view.banner().offer(tr("Reload, and keep my edits"), [&view, &tasks] { reload(view, tasks); });
    };
    if (view.document().isEditing() ? !changes.areOnlySources()
                                    : !view.document().workingCopy().mayReloadUnasked(changes)) {
        offer();
        return;
    }
    const auto done = [&view, &tasks, news, offer](const Result<>& outcome) {
        if (outcome)
            announce(view, tasks, news + tr(" Reloaded."));
        else if (outcome.error().code == Code::mergeConflict)
            offer();
        else
            showFailure(view, tasks, outcome.error(), news);
    };
    const auto reloadAll = [&view, &tasks, done] {
        run(view, tasks, {.merge = reloading(), .done = done, .mayAsk = false});
    };
    if (changes.areOnlySources() && view.currentPage() == DocumentView::PageId::variant)
        drawSelectionFirst(view, tasks, reloadAll);
    else
        reloadAll();
}

void reloadThen(DocumentView& view, Tasks& tasks, const Path& ignored, std::function<void(const Result<>&)> done)
{
    run(view, tasks, {reloading(ignored), std::move(done)});
}

Result<> reloadNow(DocumentView& view)
{
    Result<> outcome;
    Request request{reloading(), [&](const Result<>& done) { outcome = done; }};
    for (bool isSettled = false; !isSettled;) {
        Job job;
        isSettled =
            applyOrAsk(view, request, catchingExceptions([&] { return workFor(view.document(), request)(job); }));
    }
    return outcome;
}

void restoreEdits(DocumentView& view, Tasks& tasks, const UnsavedEdits& edits, std::function<void()> done)
{
    const auto restore = [edits](const WorkingCopy& copy, std::optional<Side> winner, Job& job) {
        return copy.restore(edits, winner, job);
    };
    const auto finish = [&view, done = std::move(done)](const Result<>& outcome) {
        if (view.document().check(outcome))
            done();
    };
    run(view, tasks, {restore, finish, tr("Restored edits")});
}

} // namespace psokiln::ui::commands
