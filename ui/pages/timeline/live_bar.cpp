#include "ui/pages/timeline/live_bar.h"

#include "ui/pages/list/pipeline_pane.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QButtonGroup>
#include <QLabel>
#include <QToolButton>

namespace psokiln::ui {
namespace {

constexpr auto drawnNowQuery = "drawn=now";

QToolButton* barButton(const Caption& caption, const QString& help, const QKeySequence& keys = {})
{
    auto* button = withName(caption.name, new QToolButton);
    button->setText(caption.text);
    button->setShortcut(keys);
    button->setToolTip(asToolTip(keys.isEmpty() ? help : help + " (" + keys.toString(QKeySequence::NativeText) + ')'));
    return button;
}

QLabel* unwrapped(QLabel* label)
{
    label->setWordWrap(false);
    return label;
}

} // namespace

LiveBar::LiveBar(LiveSession& session, PipelinePane& pipelines)
{
    auto* sign = new QLabel;
    sign->setPixmap(icon("record").pixmap(16));
    QLabel* progress = unwrapped(named(tr("Recording progress"), headingLabel()));
    progress->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed); // A longer count must not move the buttons.
    QLabel* note = unwrapped(named(tr("Live note"), plainLabel()));
    note->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);

    auto* spotlights = new QButtonGroup(this);
    QBoxLayout* choices = row({unwrapped(plainLabel(tr("In the game, the selection is")))});
    const std::pair<Caption, QString> modes[] = {
        {{"spotlightOff", tr("As it is")}, tr("Draw it as usual, with your edits")},
        {{"highlight", tr("Highlighted")}, tr("Draw it in magenta")},
        {{"hideSelection", tr("Hidden")}, tr("Leave out its draws")},
        {{"solo", tr("Alone")}, tr("Leave out the rest of what draws to the same targets")}};
    for (int id = 0; const auto& [caption, help] : modes) {
        QToolButton* button = barButton(caption, help, tr("Alt+%1").arg(id + 1));
        button->setCheckable(true);
        spotlights->addButton(button, id++);
        choices->addWidget(button);
    }
    QToolButton* drawnNow =
        barButton({"drawnNow", tr("Only drawn now")}, tr("List only what the game is drawing"), tr("F6"));
    drawnNow->setCheckable(true);
    QToolButton* previous = barButton({"previousPipeline", tr("Previous")}, tr("Select the pipeline above"), tr("F7"));
    QToolButton* next = barButton({"nextPipeline", tr("Next")}, tr("Select the pipeline below"), tr("F8"));
    QToolButton* stop =
        barButton({"stopRecording", tr("Stop")}, tr("End the recording. The game goes on, without your edits"));
    setLayout(
        column({row({sign, {progress, 3}, choices, {}, drawnNow, previous, next, {}, stop}), note}, spacing::tight));

    connect(spotlights, &QButtonGroup::idClicked, &session,
            [&session](int id) { session.setSpotlight(static_cast<live::Spotlight>(id)); });
    connect(drawnNow, &QToolButton::clicked, &pipelines, [&pipelines](bool isOn) {
        const QString rest = pipelines.searchText().remove(drawnNowQuery).trimmed();
        pipelines.setQuery(isOn ? (rest + ' ' + drawnNowQuery).trimmed() : rest);
    });
    connect(previous, &QToolButton::clicked, &pipelines, [&pipelines] { pipelines.step(-1); });
    connect(next, &QToolButton::clicked, &pipelines, [&pipelines] { pipelines.step(1); });
    connect(stop, &QToolButton::clicked, &session, &LiveSession::stop);
    const auto refresh = [=, &session, &pipelines] {
        session.watchDrawing(pipelines.searchText().contains("drawn"));
        drawnNow->setChecked(pipelines.searchText().contains(drawnNowQuery));
        spotlights->button(static_cast<int>(session.spotlight()))->setChecked(true);
        progress->setText(session.progress());
        const QString problem = session.problem();
        note->setText(problem.isEmpty()
                          ? tr("Change blend, rasterizer or depth state in the inspector, and the game shows it.")
                          : "⚠ " + problem);
        note->setToolTip(asToolTip(problem));
    };
    connect(&session, &LiveSession::changed, this, refresh);
    refresh();
}

} // namespace psokiln::ui
