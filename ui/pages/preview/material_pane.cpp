#include "ui/pages/preview/material_pane.h"

#include "device/guesses.h"
#include "device/preview.h"
#include "recipe/previews.h"
#include "ui/pages/preview/parameter_row.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QEvent>
#include <QLabel>
#include <QScrollArea>

namespace psokiln::ui {

MaterialPane::MaterialPane(Document& document)
    : Page(document),
      m_reach(named(tr("Material owner"), plainLabel())),
      m_scroll(named(tr("Material"), new QScrollArea))
{
    m_scroll->setWidgetResizable(true);
    m_scroll->setFrameShape(QFrame::NoFrame);
    setLayout(column({m_reach, {m_scroll, 1}}));
    buildRows();
}

void MaterialPane::setParameters(const std::vector<Parameter>& parameters, const std::vector<Swatch>& swatches)
{
    m_swatches = swatches;
    // In the order that an artist reaches for them.
    std::vector<Parameter> sorted = parameters;
    std::ranges::stable_sort(sorted, {}, [](const Parameter& it) {
        constexpr std::array ranks{0, 5, 6, 1, 3, 2};
        const bool isSupplied = it.guess.kind == ParameterKind::constant && !it.guess.source.empty();
        return isSupplied ? 4 : ranks[static_cast<std::size_t>(it.guess.kind)];
    });
    if (std::exchange(m_parameters, sorted) != sorted)
        buildRows();
    showSelection();
    m_parametersOf = selection().names(1);
    placeWaitingFiles();
}

void MaterialPane::buildRows()
{
    constexpr std::size_t mostRows = 120;
    m_rows.clear();
    auto* rows = column({}, spacing::tight);
    for (QString lastHeading;
         const Parameter& parameter : std::span(m_parameters).first(std::min(m_parameters.size(), mostRows))) {
        const ParameterKind kind = parameter.guess.kind;
        const QString heading = kind == ParameterKind::mesh       ? QString()
                                : kind == ParameterKind::texture  ? tr("Textures")
                                : kind == ParameterKind::sampler  ? tr("Samplers")
                                : kind != ParameterKind::constant ? tr("Vertices")
                                : parameter.guess.source.empty()  ? tr("Constants")
                                                                  : tr("Camera, light and time");
        if (std::exchange(lastHeading, heading) != heading) {
            rows->addSpacing(spacing::tight);
            rows->addWidget(headingLabel(heading));
        }
        auto* editor = m_rows.emplace_back(new ParameterRow(parameter));
        rows->addWidget(editor);
        for (QWidget* child : editor->findChildren<QWidget*>())
            child->installEventFilter(this);
        connect(editor, &ParameterRow::changed, this,
                [this](const MaterialSetting& it) { change(it, &RecipeEditor::setPreview); });
        connect(editor, &ParameterRow::finished, this, [this] { ++m_gesture; });
        connect(editor, &ParameterRow::resetWanted, this, [this, guess = parameter.guess] {
            change(guess, &RecipeEditor::resetPreview);
            ++m_gesture;
        });
    }
    QLabel* help = dimLabel(
        m_parameters.empty()
            ? tr("Where a pipeline is drawn with its own shaders, their mesh, textures and constants are set here.")
        : m_parameters.size() > mostRows ? tr("%1 more can be set in the recipe.").arg(m_parameters.size() - mostRows)
                                         : tr("Drop a mesh or an image on its row. These settings "
                                              "are only for previews: they are saved in the recipe, and never baked."));
    rows->addWidget(help);
    rows->addStretch();
    if (QWidget* old = m_scroll->takeWidget())
        old->deleteLater(); // One of its rows may be waiting for a dialog.
    m_scroll->setWidget(widgetWith(rows));
}

/// The wheel scrolls the pane, and does not change whichever value passes under the pointer.
bool MaterialPane::eventFilter(QObject* watched, QEvent* event)
{
    if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->window() != window())
        return false;
    event->ignore();
    return true;
}

void MaterialPane::showSelection()
{
    const Pipeline* pipeline = m_document.currentPipeline();
    const Material material = pipeline ? materialOf(m_document.snapshot()->project, *pipeline) : Material();
    m_reach->setVisible(pipeline && pipeline->isVariant());
    if (pipeline && pipeline->isVariant())
        m_reach->setText(tr("This material is shared with the base, %1. A change here shows on that too.")
                             .arg(m_document.snapshot()->nameOf(pipeline->base)));
    const Material lent = pipeline ? lentMaterialOf(project(), *pipeline) : Material();
    for (std::size_t i = 0; i < m_rows.size(); ++i) {
        const MaterialSetting* chosen = findSetting(material, m_parameters[i].guess);
        m_rows[i]->showSetting(chosen ? *chosen : m_parameters[i].guess, chosen && !std::ranges::count(lent, *chosen),
                               m_swatches);
    }
}

void MaterialPane::change(const MaterialSetting& setting,
                          Result<> (RecipeEditor::*how)(const std::string&, const MaterialSetting&))
{
    const std::vector<std::string> names = selection().names(mostPreviewTiles);
    const auto apply = [names, setting, how](RecipeEditor& editor) -> Result<> {
        for (const std::string& name : names)
            KILN_CHECK((editor.*how)(name, setting));
        return {};
    };
    if (!names.empty())
        m_document.edit({.text = setting.name.empty() ? tr("Change the preview") : tr("Set %1").arg(qs(setting.name)),
                         .apply = apply,
                         .mergeKey = names[0] + '\n' + setting.name + '\n' + std::to_string(m_gesture)});
}

void MaterialPane::takeFiles(std::span<const Path> files)
{
    std::ranges::transform(files, std::back_inserter(m_waitingFiles), absolutePath);
    if (m_parametersOf == selection().names(1))
        placeWaitingFiles();
}

void MaterialPane::placeWaitingFiles()
{
    const std::vector<Path> files = std::exchange(m_waitingFiles, {});
    for (std::size_t i = 0; const Parameter* slot : slotsFor(m_parameters, files)) {
        const Path& file = files[i++];
        if (!slot) {
            Q_EMIT m_document.failed(
                {Code::invalidRequest, "The preview has no slot for " + fileName(file) +
                                           ". Select a pipeline whose own shaders are drawn, and use one."});
            continue;
        }
        change({slot->guess.kind, slot->guess.name, toUtf8(file)}, &RecipeEditor::setPreview);
        ++m_gesture;
    }
}

} // namespace psokiln::ui
