#include "ui/pages/shader/shader_table.h"

#include "shader/compile/machine_code.h"
#include "ui/support/text.h"

#include <QHeaderView>

namespace psokiln::ui {

namespace {

enum ShaderColumn : std::uint8_t {
    shaderColumn,
    stageColumn,
    sizeColumn,
    usersColumn,
    vgprsColumn,
    sgprsColumn,
    spillsColumn,
    wavesColumn
};

std::uint32_t costIn(int column, const auto& statisticOf)
{
    switch (column) {
    case vgprsColumn: return statisticOf("stage.#.vgprs");
    case sgprsColumn: return statisticOf("stage.#.sgprs");
    case spillsColumn: return statisticOf("stage.#.spilled_vgprs") + statisticOf("stage.#.spilled_sgprs");
    default: return statisticOf("stage.#.occupancy");
    }
}

} // namespace

/// Any thread may read it while others measure.
struct ShaderTable::Rows {
    enum class Progress : std::uint8_t { waiting, measured, failed };
    struct Costs {
        std::atomic<Progress> progress = Progress::waiting;
        std::array<std::atomic<std::uint32_t>, 4> numbers{};
    };

    SnapshotPtr snapshot;
    std::vector<StageUse> stages;
    std::vector<Costs> measured; ///< Empty where the costs are the archive's.

    ComponentIndex shaderOf(std::size_t row) const
    {
        return snapshot->archive()[stages[row].pipeline].components[pso::instructionsSlot(stages[row].stage)];
    }

    std::uint32_t rankOf(std::size_t row, int column) const
    {
        const Archive& archive = snapshot->archive();
        switch (column) {
        case shaderColumn: return snapshot->ranksByTitle()[shaderOf(row)];
        case stageColumn: return static_cast<std::uint32_t>(stages[row].stage);
        case sizeColumn: return snapshot->sharing.sizeOf(shaderOf(row));
        case usersColumn: return snapshot->sharing.userCount(shaderOf(row));
        default:
            if (!measured.empty())
                return measured[row].numbers[static_cast<std::size_t>(column - vgprsColumn)];
            return costIn(column, [&](const char* pattern) {
                return statistic(archive, archive[stages[row].pipeline], stages[row].stage, pattern).value_or(0);
            });
        }
    }

    Cell cellOf(std::size_t row, int column) const
    {
        if (column == shaderColumn)
            return {qs(snapshot->names().components().name(shaderOf(row))), Cell::link};
        if (column == stageColumn)
            return {qs(name(stages[row].stage)).toUpper()};
        if (column >= vgprsColumn && !measured.empty() && measured[row].progress == Progress::waiting)
            return {"…", Cell::dim};
        if (column >= vgprsColumn && !measured.empty() && measured[row].progress == Progress::failed)
            return {"–", Cell::dim, {}, tr("It has no machine code for this target. Its Summary says why.")};
        return column == sizeColumn ? Cell::bytes(rankOf(row, column)) : Cell::count(rankOf(row, column));
    }

    void take(std::size_t row, StageStatistics statistics)
    {
        const Progress progress = statistics.empty() ? Progress::failed : Progress::measured;
        for (int column = vgprsColumn; column <= wavesColumn; ++column)
            measured[row].numbers[static_cast<std::size_t>(column - vgprsColumn)] =
                costIn(column, [&](const char* pattern) { return statistics[pattern]; });
        measured[row].progress = progress;
    }
};

ShaderTable::ShaderTable()
    : TableView(
          {tr("Shader"), tr("Stage"), tr("Size"), tr("Users"), tr("VGPRs"), tr("SGPRs"), tr("Spills"), tr("Waves")},
          {0, 6, 9, 6, 7, 7, 6, 7}, tr("This archive has no shader code."))
{
    setTextElideMode(Qt::ElideLeft); // Shaders of one file differ at the end of their names.
    setWordWrap(false);
    connect(this, &TableView::chosen, this, [this](std::size_t row) { Q_EMIT stageChosen(m_rows->stages[row]); });
    connect(&m_measuring, &Tasks::progressed, this, [this](const QString&, int percent) {
        if (!m_measuring.isBusy() || table().rowCount() == 0)
            return;
        table().refreshCells();
        Q_EMIT statusChanged(tr("Compiling… %1 %").arg(percent));
    });
}

void ShaderTable::showShaders(SnapshotPtr snapshot, const MachineTarget* target)
{
    m_snapshot = std::move(snapshot);
    m_target = target && target->name != m_snapshot->archive().target ? target : nullptr;
    m_needsMeasuring = false;
    m_measuring.cancelAll();
    const bool hasCosts = m_target || m_snapshot->archive().target != pso::bytecodeTarget;
    for (int column = vgprsColumn; column <= wavesColumn; ++column)
        setColumnHidden(column, !hasCosts);
    setColumnHidden(usersColumn, hasCosts); // The names need the room.
    Q_EMIT statusChanged(hasCosts ? QString() : tr("Choose a GPU above to see each shader's registers."));
    table().awaitItems();
    m_listing.start(
        m_snapshot->archive().size(), [shown = m_snapshot] { return distinctStages(shown->archive()); },
        [this](std::vector<StageUse> stages) { list(std::move(stages)); });
}

void ShaderTable::list(std::vector<StageUse> stages)
{
    const std::size_t count = stages.size();
    m_rows =
        std::make_shared<Rows>(Rows{m_snapshot, std::move(stages), std::vector<Rows::Costs>(m_target ? count : 0)});
    table().setItems(countUpTo(count), std::bind_front(&Rows::cellOf, m_rows), std::bind_front(&Rows::rankOf, m_rows));
    m_needsMeasuring = m_target && count > 0;
    if (isVisible())
        measure();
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
    const auto work = [rows = m_rows, target = m_target](Job& job) {
        return measureStages(rows->snapshot->archive(), rows->stages, *target, job, std::bind_front(&Rows::take, rows));
    };
    Q_EMIT statusChanged(tr("Compiling…"));
    m_measuring.run(this, work, [this](const Result<>& done) {
        if (!done && done.error().code == Code::cancelled)
            return;
        table().refreshCells();
        if (horizontalHeader()->sortIndicatorSection() >= vgprsColumn &&
            horizontalHeader()->sortIndicatorSection() <= wavesColumn)
            table().sort(horizontalHeader()->sortIndicatorSection(), horizontalHeader()->sortIndicatorOrder());
        Q_EMIT statusChanged(done ? tr("These counts come from Mesa's compiler. A console's compiler may give others.")
                                  : qs(done.error().message));
    });
}

} // namespace psokiln::ui
