#include "ui/pages/shader/feature_costs.h"

#include "base/wording.h"
#include "query/annotation_text.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/shader_table.h"

#include <QLabel>

namespace psokiln::ui {
namespace {

constexpr int firstAddedColumn = 2;

std::string materialNameOf(const Pipeline& pipeline)
{
    return joined(tagsOf(pipeline, TagKind::material), ", ");
}

std::vector<Cell> cellsOf(const KeywordCost& cost)
{
    std::vector<Cell> cells{{qs(cost.keyword), Cell::link}, {cost.stage ? qs(name(*cost.stage)).toUpper() : QString()}};
    for (const CostKind kind : allCostKinds) {
        const auto [least, most] = cost.adds[kind].value_or(KeywordCost::Range());
        constexpr std::int64_t offset = std::int64_t{1} << 32; // A cell sorts by a number without a sign.
        cells.push_back(
            {.text = !cost.stage && kind == CostKind::instructions ? tr("No effect") : qs(cost.describe(kind)),
             .style = least == 0 && most == 0 ? Cell::dim : Cell::plain,
             .number = offset + most});
    }
    return cells;
}

} // namespace

FeatureCosts::FeatureCosts(Document& document)
    : Page(document),
      m_title(named(tr("Feature costs title"), headingLabel())),
      m_table(named(tr("Feature costs"),
                    new TableView(QStringList{tr("Keyword"), tr("Stage")} + costHeaders(), {0, 6, 13, 9, 9, 9, 7, 9},
                                  tr("No two of these pipelines differ in just one define.")))),
      m_status(named(tr("Feature costs status"), plainLabel()))
{
    setLayout(column({m_title, {m_table, 1}, m_status}, spacing::tight));
    connect(m_table, &TableView::chosen, this, [this](std::size_t row) {
        if (const PipelineIndex example = m_document.archive().find(m_examples[row]); example != noPipeline)
            selection().selectPipeline(example);
    });
}

void FeatureCosts::setTarget(const MachineTarget* target)
{
    if (std::exchange(m_target, target) == target)
        return;
    m_shown.reset();
    refresh();
}

void FeatureCosts::showSelection()
{
    const Pipeline* current = m_document.currentPipeline();
    const std::string material = current ? materialNameOf(*current) : "";
    if (std::exchange(m_shown, material) == material)
        return;
    m_title->setText(material.empty() ? tr("What each keyword adds")
                                      : tr("What each keyword adds to %1").arg(qs(material)));
    m_status->setText(tr("Measuring…"));
    m_table->table().awaitItems();
    for (const CostKind kind : allCostKinds)
        m_table->setColumnHidden(firstAddedColumn + static_cast<int>(kind), !isReported(kind, m_target));
    const auto work = [archive = project().sharedArchive(), material, target = m_target](Job& job) {
        const auto isOfIt = [&](PipelineIndex it) {
            return material.empty() || materialNameOf((*archive)[it]) == material;
        };
        return keywordCosts(*archive, indexesWhere(archive->size(), isOfIt), target, job);
    };
    m_calculation.start(Calculation::slow, work, [this](const Result<std::vector<KeywordCost>>& costs) {
        const std::vector<KeywordCost> rows = costs.value_or(std::vector<KeywordCost>());
        m_examples = mapped(rows, [this](const KeywordCost& it) { return m_document.archive()[it.example].id(); });
        m_table->table().setRows(mapped(rows, cellsOf));
        m_status->setText(costs ? tr("A range spans the other keywords' values. ") + originOfCosts(m_target)
                                : qs(costs.error().message));
    });
}

} // namespace psokiln::ui
