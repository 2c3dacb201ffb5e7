#include "ui/pages/integrity/checksum_table.h"

#include "base/wording.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

namespace psokiln::ui {
namespace {

Cell checksumCell(const Checksum& checksum, int column)
{
    const auto& crc = column == 3 ? checksum.computed : checksum.stored;
    const bool differ = checksum.stored && checksum.computed && checksum.stored != checksum.computed;
    return crc ? Cell{qs(crcText(*crc)), differ ? Cell::changed : Cell::plain} : Cell{"—", Cell::dim};
}

std::uint32_t crcIn(const Checksum& checksum, int column)
{
    return (column == 3 ? checksum.computed : checksum.stored).value_or(0);
}

std::vector<TableModel::Item> worstFirst(std::vector<TableModel::Item> items,
                                         const std::function<Status(TableModel::Item)>& statusOf)
{
    sortByRank(items, [&](TableModel::Item each) {
        return static_cast<std::uint32_t>(Status::damaged) - static_cast<std::uint32_t>(statusOf(each));
    });
    return items;
}

/// Something that has no bytes of its own in a file has no CRC either, and says why.
Cell statusCell(Status status, const Checksum& checksum, const QString& whyNone)
{
    if (status == Status::good && !checksum.stored)
        return {whyNone, Cell::dim, iconOf(Status::unchecked)};
    Cell cell = Cell::status(status);
    if (status == Status::damaged && checksum.stored && checksum.stored == checksum.computed)
        cell.text = QObject::tr("Uses a damaged part");
    return cell;
}

} // namespace

ChecksumTable::ChecksumTable(const QString& subject)
    : TableView({subject, tr("Status"), tr("Stored CRC"), tr("Computed CRC")}, {0, 19, 11, 13}, tr("There are none."))
{
    setTextElideMode(Qt::ElideMiddle);
}

void ChecksumTable::listComponents(const SnapshotPtr& snapshot)
{
    const auto list = [snapshot] {
        const auto used = snapshot->sharing.components();
        return worstFirst({used.begin(), used.end()},
                          [&](ComponentIndex each) { return snapshot->archive().components[each].status; });
    };
    const auto cells = [snapshot](ComponentIndex index, int column) {
        const Component& component = snapshot->archive().components[index];
        if (column != 1)
            return column == 0 ? Cell::component(*snapshot, index) : checksumCell(component.checksum, column);
        const bool isInFile = index < snapshot->project.imported().components.size();
        return statusCell(component.status, component.checksum,
                          isInFile ? tr("No CRC of its own") : tr("Not in a file yet"));
    };
    const auto ranks = [snapshot](ComponentIndex index, int column) {
        const Component& component = snapshot->archive().components[index];
        if (column < 2)
            return column == 0 ? snapshot->ranksByTitle()[index] : static_cast<std::uint32_t>(component.status);
        return crcIn(component.checksum, column);
    };
    table().listItems(snapshot->sharing.components().size(), list, cells, ranks);
}

void ChecksumTable::listPipelines(const SnapshotPtr& snapshot)
{
    const auto list = [snapshot] {
        return worstFirst(countUpTo(snapshot->archive().size()),
                          [&](PipelineIndex each) { return snapshot->archive()[each].status; });
    };
    const auto cells = [snapshot](PipelineIndex index, int column) {
        const Pipeline& pipeline = snapshot->archive()[index];
        if (column != 1)
            return column == 0 ? Cell::pipeline(*snapshot, index) : checksumCell(pipeline.checksum, column);
        return statusCell(pipeline.status, pipeline.checksum, tr("New or edited"));
    };
    const auto ranks = [snapshot](PipelineIndex index, int column) {
        return crcIn(snapshot->archive()[index].checksum, column);
    };
    table().listItems(snapshot->archive().size(), list, cells, pipelineRanks(snapshot, ranks));
}

} // namespace psokiln::ui
