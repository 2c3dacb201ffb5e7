#include "ui/shell/dialogs/matrix_dialog.h"

#include "bake/matrix_plan.h"
#include "base/wording.h"
#include "ui/pages/preview/preview_panel.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/item_view.h"
#include "ui/widgets/prompts.h"

#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QRadioButton>

namespace psokiln::ui {

MatrixDialog::MatrixDialog(SnapshotPtr snapshot, std::vector<std::string> selected, const QString& query,
                           Previewer& previewer, QWidget* parent)
    : QDialog(parent),
      m_snapshot(std::move(snapshot)),
      m_selected(std::move(selected)),
      m_useQuery(named(tr("Use query"), new QRadioButton(tr("Every base that matches")))),
      m_query(named(tr("Base query"), new QLineEdit(query))),
      m_pattern(named(tr("Name pattern"), new QLineEdit)),
      m_summary(named(tr("Matrix summary"), headingLabel())),
      m_names(new TableView({tr("New variants")}, {0}, tr("Tick values in one or more columns."))),
      m_sheet(new PreviewPanel(previewer))
{
    m_names->setTextElideMode(Qt::ElideLeft);
    auto* useSelection = new QRadioButton(tr("The selection: %1").arg(qs(counted(m_selected.size(), "pipeline"))));
    useSelection->setEnabled(!m_selected.empty());
    (m_selected.empty() || (m_selected.size() == 1 && !query.isEmpty()) ? m_useQuery : useSelection)->setChecked(true);
    m_query->setPlaceholderText(tr("A search, such as cull=back"));

    const auto isBias = [](const Preset& preset) { return findSetting(preset.state, "raster.depth_bias") != nullptr; };
    auto* axes = row({
        addAxis("blend", tr("Blend"), [](const Preset& it) { return it.slot() == Slot::blend; }),
        addAxis("faces", tr("Faces"), [=](const Preset& it) { return it.slot() == Slot::rasterizer && !isBias(it); }),
        addAxis("bias", tr("Bias"), [=](const Preset& it) { return it.slot() == Slot::rasterizer && isBias(it); }),
        addAxis("depth", tr("Depth and stencil"),
                [](const Preset& it) { return it.slot() == Slot::depthStencil || it.slot() == Slot::limits; }),
    });
    auto* content = column({row({headingLabel(tr("Bases")), useSelection, m_useQuery, {m_query, 1}}),
                            {axes, 1},
                            row({new QLabel(tr("Name the variants")), {m_pattern, 1}}),
                            m_summary,
                            {row({{m_names, 2}, {m_sheet, 5}}), 2}});
    m_accept = finishDialog(*this, tr("Variant matrix"), content, tr("Add matrix"));
    resizeWithinScreen(*this, {1000, 700});

    connect(m_useQuery, &QRadioButton::toggled, this, &MatrixDialog::updatePlan);
    connect(m_pattern, &QLineEdit::textEdited, this, &MatrixDialog::updatePlan);
    connect(m_query, &QLineEdit::textEdited, this, [this] {
        m_useQuery->setChecked(true);
        updatePlan();
    });
    updatePattern();
}

QLayout* MatrixDialog::addAxis(const QString& name, const QString& title,
                               const std::function<bool(const Preset&)>& belongs)
{
    auto* list = named(title, new QListWidget);
    list->setMinimumHeight(3 * fontMetrics().height());
    const auto add = [list](const QString& text, std::string_view value, const QString& help) {
        auto* item = new QListWidgetItem(text, list);
        item->setData(Qt::UserRole, qs(value));
        item->setToolTip(asToolTip(help));
        item->setCheckState(Qt::Unchecked);
    };
    add(tr("Unchanged"), unchangedAxisValue, tr("Leaves this as each base has it."));
    for (const Preset& preset : m_snapshot->presets) {
        if (belongs(preset))
            add(qs(preset.label), preset.name, qs(preset.help));
    }
    connect(list, &QListWidget::itemChanged, this, &MatrixDialog::updatePattern);
    m_axes.emplace_back(name.toStdString(), list);
    return column({headingLabel(title), list});
}

MatrixEntry MatrixDialog::matrix() const
{
    MatrixEntry entry{.name = m_pattern->text().toStdString()};
    if (m_useQuery->isChecked())
        entry.where = m_query->text().toStdString();
    else
        entry.bases = m_selected;
    for (const auto& [name, list] : m_axes) {
        MatrixEntry::Axis axis{name, {}};
        for (int i = 0; i < list->count(); ++i) {
            if (list->item(i)->checkState() == Qt::Checked)
                axis.values.push_back(list->item(i)->data(Qt::UserRole).toString().toStdString());
        }
        if (!axis.values.empty())
            entry.axes.push_back(std::move(axis));
    }
    return entry;
}

void MatrixDialog::updatePattern()
{
    QStringList placeholders;
    for (const MatrixEntry::Axis& axis : matrix().axes)
        placeholders.append('{' + qs(axis.name) + '}');
    if (!m_pattern->isModified())
        m_pattern->setText("{base}/" + placeholders.join('+'));
    updatePlan();
}

void MatrixDialog::updatePlan()
{
    const auto plan = planMatrix(m_snapshot->project, matrix());
    const auto variants =
        std::make_shared<std::vector<VariantEntry>>(plan ? plan->expansion.variants : std::vector<VariantEntry>());
    m_names->table().setItems(countUpTo(variants->size()),
                              [variants](std::size_t index, int) { return Cell{qs((*variants)[index].name)}; });
    m_accept->setEnabled(!variants->empty());
    m_sheet->setSubjects(plan ? subjectsOf(plan->extended, plan->ofFirstBase)
                              : fail(Code::invalidRequest, "The first base's new variants are drawn here."));
    if (!plan) {
        m_summary->setText(matrix().axes.empty() ? tr("Tick the states to combine.") : qs(plan.error().message));
        return;
    }
    const MatrixExpansion& expansion = plan->expansion;
    QString summary = tr("Adds %1 to %2: about %3, none of it shader code.")
                          .arg(qs(counted(variants->size(), "variant")), qs(counted(expansion.bases, "base")),
                               qs(byteSize(plan->addedBytes)));
    if (expansion.unfit)
        summary += ' ' + qs(expansion.unfit->message);
    m_summary->setText(summary);
}

} // namespace psokiln::ui
