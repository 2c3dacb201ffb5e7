#include "ui/pages/compare/pipeline_comparison.h"

#include "base/wording.h"
#include "model/shader_variant.h"
#include "operations/diff.h"
#include "operations/list.h"
#include "query/common_state.h"
#include "query/distinctions.h"
#include "state/family.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/field_rows.h"
#include "ui/widgets/field_tree_view.h"
#include "ui/widgets/pipeline_picker.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QToolButton>

namespace psokiln::ui {

PipelineComparison::PipelineComparison(Document& document)
    : Page(document),
      m_from(named(tr("Compare from"), new PipelinePicker)),
      m_to(named(tr("Compare to"), new PipelinePicker)),
      m_onlyDifferences(withName("onlyDifferences", new QCheckBox(tr("Differences only")))),
      m_exact(withName("exact", new QCheckBox(tr("Count ignored fields too")))),
      m_verdict(named(tr("Comparison verdict"), headingLabel())),
      m_fields(named(tr("Comparison"), new FieldTreeView({tr("Field"), "", ""}, {0, 0, 0}))),
      m_table(named(tr("Differences among the selected"), new TableView({}, {})))
{
    m_onlyDifferences->setChecked(true);
    m_exact->setToolTip(asToolTip(tr("Compare every stored value, even those that neither pipeline uses.")));
    auto* swap = named(tr("Swap pipelines"), new QToolButton);
    swap->setText("⇄");
    swap->setToolTip(tr("Swap"));
    m_pickers = widgetWith(column({row({{m_from, 1}, swap, {m_to, 1}}), row({m_onlyDifferences, m_exact, {}})}));
    m_table->wrapText();
    m_table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    setLayout(column({m_pickers, m_verdict, {m_fields, 1}, {m_table, 1}}, 8));

    connect(swap, &QToolButton::clicked, this, [this] {
        const PipelineIndex from = m_from->pipeline();
        m_from->setPipeline(m_to->pipeline());
        m_to->setPipeline(from);
        compare();
    });
    connect(m_table, &QAbstractItemView::doubleClicked, this,
            [this](const QModelIndex& index) { selection().selectPipeline(m_table->table().itemAt(index)); });
    connect(m_from, &PipelinePicker::picked, this, [this] {
        m_picked = m_from->currentText().toStdString();
        compare();
    });
    connect(m_to, &PipelinePicker::picked, this, &PipelineComparison::compare);
    for (QCheckBox* box : {m_onlyDifferences, m_exact})
        connect(box, &QCheckBox::toggled, this, &PipelineComparison::compare);
}

Page::PageReport PipelineComparison::report() const
{
    if (selection().pipelines().size() > 2)
        return {"comparison", [shown = project(), chosen = selection().pipelines()](Job&) {
                    operations::ListOptions options{.columns = {"name"}, .pipelines = chosen};
                    std::ranges::transform(differingColumns(shown.archive(), chosen),
                                           std::back_inserter(options.columns), &Column::name);
                    return operations::list(shown, options);
                }};
    if (m_from->pipeline() == noPipeline || m_to->pipeline() == noPipeline)
        return {};
    const operations::DiffOptions options{
        m_exact->isChecked() ? Comparison::exact : Comparison::effect,
        m_document.archive().namesOf(std::array{m_from->pipeline(), m_to->pipeline()})};
    return {"comparison", std::bind_front(operations::diff, project(), project(), options)};
}

void PipelineComparison::showArchive()
{
    m_from->setSnapshot(m_document.snapshot());
    m_to->setSnapshot(m_document.snapshot());
}

/// Its base, the pipeline that was picked before, or the one that is most like it.
PipelineIndex PipelineComparison::counterpartOf(PipelineIndex pipeline) const
{
    const Archive& archive = m_document.archive();
    if (archive[pipeline].isVariant())
        return archive[pipeline].base;
    if (const PipelineIndex picked = archive.find(m_picked); picked != noPipeline && picked != pipeline)
        return picked;
    const auto closest = closestBySharedBytes(archive, m_document.snapshot()->sharing, {&pipeline, 1}, 1);
    return closest.empty() ? noPipeline : closest.front();
}

void PipelineComparison::showSelection()
{
    const auto& selected = selection().pipelines();
    const bool isTable = selected.size() > 2;
    m_pickers->setVisible(!isTable);
    m_fields->setVisible(!isTable);
    m_table->setVisible(isTable);
    m_calculation.abandon();
    if (isTable) {
        compareMany();
        return;
    }
    if (selected.size() == 1) {
        m_from->setPipeline(counterpartOf(selected[0]));
        m_to->setPipeline(selected[0]);
    } else {
        m_from->setPipeline(selected.empty() ? noPipeline : selected[0]);
        m_to->setPipeline(selected.empty() ? noPipeline : selected[1]);
    }
    compare();
}

void PipelineComparison::compareMany()
{
    constexpr std::size_t workForEach = 20;
    const SnapshotPtr snapshot = m_document.snapshot();
    const auto selected = std::make_shared<const std::vector<PipelineIndex>>(selection().pipelines());
    m_verdict->setText(tr("Comparing…"));
    m_table->table().awaitItems();
    const auto show = [this, snapshot, selected](const std::vector<Column>& columns) {
        const Archive& archive = snapshot->archive();
        m_verdict->setText(tr("%1 differ in %2.")
                               .arg(qs(counted(selected->size(), "pipeline")), qs(counted(columns.size(), "column"))));
        QStringList headers{tr("Pipeline")};
        for (const Column& column : columns)
            headers.append(qs(column.title));
        m_table->table().setHeaders(headers);
        m_table->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
        m_table->setSortingEnabled(!areMany(workForEach * selected->size()));
        const auto cells = [snapshot, &archive, columns,
                            keywords = Distinctions(archive, *selected)](PipelineIndex index, std::size_t column) {
            const Pipeline& pipeline = archive[index];
            if (column == 0)
                return Cell{.text = qs(traits(pipeline.api).namesEndInHash
                                           ? pipeline.name.substr(pipeline.name.rfind(' ') + 1)
                                           : pipeline.name),
                            .toolTip = qs(pipeline.name)};
            if (columns[column - 1].name == "material.keywords")
                return Cell{
                    qs(keywordChanges(keywords.usualKeywords(), ShaderVariant::of(archive, pipeline).keywords))};
            return Cell::value(columns[column - 1].valueOf(archive, pipeline));
        };
        m_table->table().setItems(*selected, cells);
        m_table->fitColumnsToSample(0, 36);
    };
    m_calculation.start(
        workForEach * selected->size(),
        [snapshot, selected] { return differingColumns(snapshot->archive(), *selected); }, show);
}

void PipelineComparison::compare()
{
    m_fields->fields().setHeaders({tr("Field"), m_from->currentText(), m_to->currentText()});
    if (m_from->pipeline() == noPipeline || m_to->pipeline() == noPipeline) {
        m_verdict->clear();
        m_fields->setPlaceholder(tr("Select a variant or two pipelines in the list, or choose them above."));
        m_fields->setRows({});
        return;
    }
    const Archive& archive = m_document.archive();
    const Pipeline& from = archive[m_from->pipeline()];
    const Pipeline& to = archive[m_to->pipeline()];
    const Comparison comparison = m_exact->isChecked() ? Comparison::exact : Comparison::effect;
    const bool areReadable = from.isReadable && to.isReadable;
    std::vector<FieldPair> pairs =
        areReadable ? pairFields(archive.state(from), archive.state(to)) : std::vector<FieldPair>();
    const auto isSame = [comparison](const FieldPair& pair) { return !pair.differs(comparison); };
    const std::size_t differences = pairs.size() - static_cast<std::size_t>(std::ranges::count_if(pairs, isSame));
    if (m_onlyDifferences->isChecked())
        std::erase_if(pairs, isSame);

    m_verdict->setText(
        qs((areReadable ? counted(differences, "difference") + ". " : "") + describeDerivability(from, to)));
    m_fields->setPlaceholder(!areReadable                      ? tr("The Integrity page says what happened.")
                             : comparison == Comparison::exact ? tr("They are identical.")
                                                               : tr("They have the same effect."));
    m_fields->setRows(comparisonRows(archive, from, to, pairs, comparison));
}

} // namespace psokiln::ui
