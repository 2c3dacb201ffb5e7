#include "ui/widgets/shader_table.h"

#include "base/wording.h"
#include "ui/support/text.h"

#include <QHeaderView>

namespace psokiln::ui {
namespace {

enum ShaderColumn : std::uint8_t { shaderColumn, stageColumn, sizeColumn, usersColumn, firstCostColumn };

CostKind costIn(int column)
{
    return static_cast<CostKind>(column - firstCostColumn);
}

} // namespace

/// Any thread may read it while others measure.
struct ShaderTable::Rows {
    struct Measured {
        std::atomic<bool> isDone = false; ///< Until then, nothing but the measuring thread touches `cost`.
        CostChange cost;
    };

    Request request;
    std::vector<StagePair> stages;
    std::vector<Measured> measured = std::vector<Measured>(stages.size());

    ComponentIndex shaderOf(std::size_t row) const
    {
        return request.snapshot->archive()[stages[row].pipeline].components[pso::instructionsSlot(stages[row].stage)];
    }

    std::uint32_t rankOf(std::size_t row, int column) const
    {
        const Snapshot& snapshot = *request.snapshot;
        switch (column) {
        case shaderColumn: return snapshot.ranksByTitle()[shaderOf(row)];
        case stageColumn: return static_cast<std::uint32_t>(stages[row].stage);
        case sizeColumn: return snapshot.sharing.sizeOf(shaderOf(row));
        case usersColumn: return snapshot.sharing.userCount(shaderOf(row));
        default: return measured[row].isDone ? measured[row].cost.now[costIn(column)].value_or(0) : 0;
        }
    }

    Cell cellOf(std::size_t row, int column) const
    {
        if (column == shaderColumn)
            return {qs(request.snapshot->names().components().name(shaderOf(row))), Cell::link};
        if (column == stageColumn)
            return {qs(name(stages[row].stage)).toUpper()};
        if (column < firstCostColumn)
            return column == sizeColumn ? Cell::bytes(rankOf(row, column)) : Cell::count(rankOf(row, column));
        if (!measured[row].isDone)
            return {"…", Cell::dim};
        const CostChange& cost = measured[row].cost;
        if (!cost.now[costIn(column)])
            return {"–", Cell::dim, {}, tr("This cannot be counted here. The shader's Summary says why.")};
        Cell cell = Cell::count(rankOf(row, column));
        if (const std::int64_t difference = cost.difference(costIn(column)).value_or(0); difference != 0) {
            cell.text += QString(" (%1)").arg(qs(signedText(difference)));
            cell.style = Cell::changed;
            cell.toolTip = tr("It was %1.").arg(qs(grouped(cost.before[costIn(column)].value_or(0))));
        }
        return cell;
    }
};

QStringList costHeaders()
{
    return qsList(mapped(costKinds, &AnnotationInfo::label));
}

QString originOfCosts(const MachineTarget* target)
{
    return target ? tr("These counts come from Mesa's compiler. A console's compiler may give others.")
                  : tr("These are counts of the bytecode, which a driver will change.");
}

ShaderTable::ShaderTable(const QString& placeholder)
    : TableView(QStringList{tr("Shader"), tr("Stage"), tr("Size"), tr("Users")} + costHeaders(),
                {0, 6, 9, 6, 12, 9, 9, 9, 7, 8}, placeholder)
{
    setTextElideMode(Qt::ElideLeft); // Shaders of one file differ at the end of their names.
    setWordWrap(false);
    connect(this, &TableView::chosen, this, [this](std::size_t row) { Q_EMIT stageChosen(m_rows->stages[row]); });
    connect(&m_measuring, &Tasks::progressed, this, [this](const QString&, int percent) {
        if (!m_measuring.isBusy() || table().rowCount() == 0)
            return;
        table().refreshCells();
        Q_EMIT statusChanged(tr("Measuring… %1 %").arg(percent));
    });
}

void ShaderTable::showShaders(const Request& request)
{
    m_needsMeasuring = false;
    m_measuring.cancelAll();
    for (int column = firstCostColumn; column < table().columnCount(); ++column)
        setColumnHidden(column, !isReported(costIn(column), request.target));
    for (const int column : {sizeColumn, usersColumn})
        setColumnHidden(column, request.target); // The names need the room.
    Q_EMIT statusChanged({});
    table().awaitItems();
    m_listing.start(request.snapshot->archive().size(), request.stages, [this, request](std::vector<StagePair> stages) {
        m_rows = std::make_shared<Rows>(Rows{request, std::move(stages)});
        table().setItems(countUpTo(m_rows->stages.size()), std::bind_front(&Rows::cellOf, m_rows),
                         std::bind_front(&Rows::rankOf, m_rows));
        m_needsMeasuring = !m_rows->stages.empty();
        if (isVisible())
            measure();
    });
}

void ShaderTable::showEvent(QShowEvent* event)
{
    TableView::showEvent(event);
    measure();
}

void ShaderTable::measure()
{
    if (!std::exchange(m_needsMeasuring, false))
        return;
    const auto work = [rows = m_rows](Job& job) {
        const Request& request = rows->request;
        return measureCosts(request.snapshot->archive(), *request.earlier, rows->stages, request.target, job,
                            [&](std::size_t row, const CostChange& cost) {
                                rows->measured[row].cost = cost;
                                rows->measured[row].isDone = true;
                            });
    };
    Q_EMIT statusChanged(tr("Measuring…"));
    m_measuring.run(this, work, [this](const Result<>& done) {
        if (!done && done.error().code == Code::cancelled)
            return;
        table().refreshCells();
        if (const int sorted = horizontalHeader()->sortIndicatorSection();
            sorted >= firstCostColumn && sorted < table().columnCount())
            table().sort(sorted, horizontalHeader()->sortIndicatorOrder());
        Q_EMIT statusChanged(done ? originOfCosts(m_rows->request.target) : qs(done.error().message));
    });
}

} // namespace psokiln::ui
