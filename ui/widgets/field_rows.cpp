#include "ui/widgets/field_rows.h"

#include "query/labels.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"

namespace psokiln::ui {
namespace {

bool isShader(Slot slot)
{
    return pso::kindOf(slot) == ComponentKind::shader;
}

Cell labelCell(const ListedField& listed)
{
    if (!listed.field)
        return {.text = qs(listed.path).section('.', 1),
                .toolTip = qs(listed.path) + '\n' + tr("Kept as the file has it.")};
    const Field& field = *listed.field;
    QStringList lines{qs(field.help), "", tr("Path: ") + qs(field.path)};
    if (!field.d3d12Name.empty())
        lines.append("D3D12: " + qs(field.d3d12Name));
    if (!field.vulkanName.empty())
        lines.append("Vulkan: " + qs(field.vulkanName));
    return {.text = isShader(listed.slot) ? qs(label(listed.slot)).section(' ', 0, 0) : qs(field.label),
            .toolTip = lines.join('\n')};
}

/// Lists of keywords are long, and mostly alike.
void showOnlyDifferingWords(Cell& left, Cell& right)
{
    const QStringList inLeft = left.text.split(' ');
    const QStringList inRight = right.text.split(' ');
    for (Cell* cell : {&left, &right}) {
        QStringList words = cell->text.split(' ');
        const qsizetype common =
            words.removeIf([&](const QString& word) { return inLeft.contains(word) && inRight.contains(word); });
        if (common > 0)
            cell->toolTip =
                std::exchange(cell->text, (words.join(' ') + QObject::tr(" (%1 in both)").arg(common)).trimmed());
    }
}

} // namespace

FieldRow& RowList::add(const ListedField& listed)
{
    const QString group = isShader(listed.slot) ? "group:shaders" : "group:" + qs(name(listed.slot));
    const QString section = listed.field ? qs(listed.field->section) : tr("Also in the file");
    if (std::exchange(m_lastGroup, group) != group) {
        m_lastSection.clear();
        m_group(m_rows.emplace_back(FieldRow{group,
                                             0,
                                             {{isShader(listed.slot)                  ? tr("Shaders")
                                               : listed.path.starts_with("material.") ? tr("Shader variant")
                                                                                      : qs(label(listed.slot)),
                                               Cell::bold},
                                              {},
                                              {}},
                                             listed.slot}));
    }
    if (std::exchange(m_lastSection, section) != section && !section.isEmpty())
        m_section(m_rows.emplace_back(FieldRow{group + '/' + section, 1, {{section}, {}, {}}, listed.slot}), listed);
    return m_rows.emplace_back(
        FieldRow{qs(listed.path), section.isEmpty() ? 1 : 2, {labelCell(listed), {}, {}}, listed.slot, listed.field});
}

Cell valueCell(const Archive& archive, const Pipeline& pipeline, const ListedField& listed)
{
    Cell cell{qs(listed.label())};
    const ComponentIndex component = pipeline.components[listed.slot];
    if (listed.field && listed.field->type == FieldType::component && component != noComponent) {
        cell = Cell::component(archive, component);
        cell.toolTip.replace(cell.text, qs(archive.describe(pipeline, listed.slot)));
        cell.text = qs(componentName(archive, pipeline, listed.slot)).section(':', -1);
        if (const Status status = archive.components[component].status; !isUsable(status)) {
            cell.icon = iconOf(status);
            cell.text += status == Status::damaged ? tr(" (damaged)") : tr(" (missing)");
        }
    } else if (!listed.value.isFixed()) {
        cell.style = Cell::italic | (listed.value.dynamic ? Cell::plain : Cell::dim);
    } else if (!listed.whyIgnored.empty()) {
        cell.style = Cell::dim | Cell::italic;
        cell.toolTip = cell.text + '\n' + tr("Ignored. ") + qs(listed.whyIgnored);
    } else if (listed.field && listed.field->choices) {
        cell.toolTip = qs(listed.field->choices->apiName(pipeline.api, listed.value.bits));
    }
    return cell;
}

std::vector<FieldRow> comparisonRows(const Archive& archive, const Pipeline& from, const Pipeline& to,
                                     std::span<const FieldPair> pairs, Comparison comparison)
{
    RowList rows([](FieldRow&) {}, [](FieldRow&, const ListedField&) {});
    for (const FieldPair& pair : pairs) {
        FieldRow& row = rows.add(pair.to);
        row.cells[1] = valueCell(archive, from, pair.from);
        row.cells[2] = valueCell(archive, to, pair.to);
        if (pair.to.path == "material.keywords" && pair.differs(comparison))
            showOnlyDifferingWords(row.cells[1], row.cells[2]);
        if (!pair.from.hasEffect() && !pair.to.hasEffect())
            row.cells[0].style = Cell::dim | Cell::italic;
        if (pair.differs(comparison)) {
            row.cells[0].text.prepend("≠ ");
            for (Cell& cell : row.cells)
                cell.style |= Cell::bold;
        }
    }
    return rows.take();
}

} // namespace psokiln::ui
