#include "ui/widgets/cell.h"

#include "base/wording.h"
#include "query/annotation_text.h"
#include "query/labels.h"
#include "state/state_summary.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

#include <QApplication>
#include <QFont>

namespace psokiln::ui {

Cell Cell::count(std::uint64_t count)
{
    return {.text = qs(grouped(count)), .number = count};
}

Cell Cell::bytes(std::uint64_t bytes)
{
    return {.text = qs(byteSize(bytes)), .toolTip = qs(counted(bytes, "byte")), .number = bytes};
}

Cell Cell::status(Status status)
{
    return {.text = wordFor(status), .icon = iconOf(status)};
}

Cell Cell::pipeline(const Snapshot& snapshot, PipelineIndex pipeline)
{
    const QString name = snapshot.nameOf(pipeline);
    const QString stored = qs(snapshot.archive()[pipeline].name);
    return {
        .text = name, .style = link, .toolTip = name == stored ? name : name + '\n' + tr("Stored as %1").arg(stored)};
}

Cell Cell::component(const Snapshot& snapshot, ComponentIndex component)
{
    const QString title = qs(snapshot.names().components().title(component));
    return {
        .text = title, .style = link, .toolTip = title + "\nId " + qs(toString(snapshot.archive().idOf(component)))};
}

std::vector<std::vector<Cell>> Cell::differences(std::span<const FieldPair> pairs)
{
    return mapped(pairs, [](const FieldPair& it) -> std::vector<Cell> {
        return {{.text = qs(titleOfPath(it.to.path)), .toolTip = qs(it.to.path)},
                {qs(it.from.label())},
                {qs(it.to.label()), changed}};
    });
}

Cell Cell::value(const ColumnValue& value)
{
    if (value.text == "dynamic")
        return {.text = tr("Dynamic"), .style = italic, .toolTip = qs(value.label)};
    return {qs(value.label)};
}

Cell Cell::withBar(std::uint64_t greatest) &&
{
    bar = static_cast<double>(number.value_or(0)) / static_cast<double>(std::max<std::uint64_t>(greatest, 1));
    return std::move(*this);
}

QVariant Cell::data(int role) const
{
    switch (role) {
    case Qt::DisplayRole: return text;
    case Qt::DecorationRole: return icon.isNull() ? QVariant() : icon;
    case Qt::ToolTipRole: return asToolTip(toolTip.isEmpty() ? text : toolTip);
    case Qt::TextAlignmentRole: return int((number ? Qt::AlignRight : Qt::AlignLeft) | Qt::AlignVCenter);
    case exportRole: return number ? QString::number(*number) : text;
    case Qt::CheckStateRole: return isTicked ? (*isTicked ? Qt::Checked : Qt::Unchecked) : QVariant();
    case barRole: return bar ? *bar : QVariant();
    case depthRole: return depth;
    case Qt::BackgroundRole:
        if (style & (changed | heading))
            return tinted(QApplication::palette(), style & changed ? colors::changed : colors::neutral);
        return {};
    case Qt::ForegroundRole:
        if (style & (dim | link))
            return style & dim ? dimText(QApplication::palette()) : QApplication::palette().color(QPalette::Link);
        return {};
    case Qt::FontRole: {
        QFont font;
        font.setBold(style & changed);
        font.setItalic(style & italic);
        return font;
    }
    default: return {};
    }
}

void sortByCell(std::vector<std::uint32_t>& order, Qt::SortOrder direction,
                const std::function<Cell(std::uint32_t)>& cellOf)
{
    using Key = std::pair<std::uint64_t, QString>;
    std::vector<std::pair<Key, std::uint32_t>> keyed;
    keyed.reserve(order.size());
    for (const std::uint32_t item : order) {
        const Cell cell = cellOf(item);
        keyed.emplace_back(cell.number ? Key(*cell.number, {}) : Key(0, cell.text.toCaseFolded()), item);
    }
    std::ranges::stable_sort(keyed, [direction](const auto& a, const auto& b) {
        return direction == Qt::AscendingOrder ? a.first < b.first : b.first < a.first;
    });
    std::ranges::transform(keyed, order.begin(), [](const auto& each) { return each.second; });
}

} // namespace psokiln::ui
