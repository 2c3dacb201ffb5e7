#include "ui/pages/integrity/explain_dialog.h"

#include "integrity/crc_forensics.h"
#include "operations/blobs.h"
#include "ui/pages/integrity/hex_view.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/item_view.h"

#include <QDialogButtonBox>
#include <QLabel>
#include <QStackedWidget>

namespace psokiln::ui {

ExplainDialog::ExplainDialog(const std::string& pipeline, Explanation explanation, QWidget* parent)
    : QDialog(parent),
      m_explanation(std::move(explanation)),
      m_diagnosis(named(tr("Diagnosis"), plainLabel())),
      m_diff(new QStackedWidget),
      m_fields(new TableView({tr("Field"), tr("Expected"), tr("Supplied")}, {0, 0, 0})),
      m_bytes(new HexView)
{
    setWindowTitle(tr("What the engine passed for %1").arg(qs(pipeline)));
    auto* verdicts =
        named(tr("Slots"), new TableView({tr("Slot"), tr("Expected"), tr("Supplied"), tr("Verdict")}, {0, 25, 25, 30}));
    verdicts->table().setItems(countUpTo(m_explanation.verdicts.size()), [this](std::size_t index, int column) -> Cell {
        const SlotVerdict& verdict = m_explanation.verdicts[index];
        if (column < 3)
            return {column == 0 ? qs(label(verdict.slot))
                                : qs(operations::describe(column == 1 ? verdict.expected : verdict.supplied))};
        return verdict.finding ? Cell{qs(info(m_explanation.findings[*verdict.finding].code).title), Cell::plain,
                                      iconOf(Status::damaged)}
                               : Cell::status(Status::good);
    });
    QString outcome = m_explanation.deserializeError.empty()
                          ? tr("The pipeline would load.")
                          : tr("The pipeline does not load. ") + qs(m_explanation.deserializeError);
    if (!m_explanation.findings.empty() &&
        !std::ranges::count(m_explanation.verdicts, std::size_t{0}, &SlotVerdict::finding)) // About the manifest alone.
        outcome += ' ' + qs(m_explanation.findings[0].message) + ' ' + qs(m_explanation.findings[0].nextStep());
    m_diff->addWidget(m_bytes);
    m_diff->addWidget(m_fields);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    setLayout(column({headingLabel(outcome), {verdicts, 1}, m_diagnosis, {m_diff, 1}, buttons}, spacing::page));
    verdicts->setVisible(!m_explanation.verdicts.empty());
    m_diff->setVisible(!m_explanation.verdicts.empty());
    resizeWithinScreen(*this, {860, m_explanation.verdicts.empty() ? 160 : 640});

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(verdicts, &TableView::chosen, this, &ExplainDialog::showVerdict);
    const auto wrong = std::ranges::find_if(m_explanation.verdicts,
                                            [](const SlotVerdict& verdict) { return verdict.finding.has_value(); });
    const auto first = static_cast<TableModel::Item>(
        wrong == m_explanation.verdicts.end() ? 0 : wrong - m_explanation.verdicts.begin());
    verdicts->showItem(first);
    if (!m_explanation.verdicts.empty())
        showVerdict(first);
}

void ExplainDialog::showVerdict(std::size_t index)
{
    const SlotVerdict& verdict = m_explanation.verdicts[index];
    const Finding* finding = verdict.finding ? &m_explanation.findings[*verdict.finding] : nullptr;
    m_diagnosis->setText(finding ? qs(finding->message) + '\n' + tr("Next: ") + qs(finding->nextStep())
                                 : tr("The engine passed exactly what was baked."));
    m_diff->setCurrentWidget(verdict.fields.empty() ? static_cast<QWidget*>(m_bytes) : m_fields);
    m_fields->table().setRows(Cell::differences(verdict.fields));

    const Bytes supplied = verdict.suppliedBytes.view();
    const Bytes expected = verdict.expectedBytes.view();
    const std::size_t common = std::min(supplied.size(), expected.size());
    const std::vector<Place> unmatched{{common, finding && !expected.empty() ? supplied.size() - common : 0}};
    m_bytes->setBytes(verdict.suppliedBytes, unmatched,
                      {{0, expected.size(), finding ? verdict.expectedBytes : SharedBytes()}});
    if (finding)
        m_bytes->reveal({differingStretch(supplied.first(common), expected.first(common)).offset, 0});
}

Result<> showDump(QWidget& parent, const EngineDump& dump, const Archive* archive)
{
    KILN_TRY(Explanation explanation, explain(dump, archive));
    auto* dialog = new ExplainDialog(dump.pipeline, std::move(explanation), &parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
    return {};
}

} // namespace psokiln::ui
