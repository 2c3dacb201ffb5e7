#include "ui/widgets/field_rows.h"

#include "base/wording.h"
#include "model/shader_variant.h"
#include "query/component_names.h"
#include "query/labels.h"
#include "state/state_summary.h"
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
        return {.text = qs(titleOfPath(listed.path)),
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

} // namespace

FieldRow& RowList::add(const ListedField& listed)
{
    const QString group = isShader(listed.slot) ? "group:shaders" : "group:" + qs(name(listed.slot));
    const QString section = listed.field ? qs(listed.field->section) : tr("Other stored values");
    if (std::exchange(m_lastGroup, group) != group) {
        m_lastSection.clear();
        m_group(m_rows.emplace_back(FieldRow{group,
                                             0,
                                             {{isShader(listed.slot)                  ? tr("Shaders")
                                               : listed.path.starts_with("material.") ? tr("Shader variant")
                                                                                      : qs(label(listed.slot)),
                                               Cell::heading},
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
        cell = {.text = qs(listed.slot == Slot::bindings ? ComponentNames(archive).name(component)
                                                         : componentName(archive, pipeline, listed.slot)),
                .style = Cell::link,
                .toolTip = qs(archive.describe(pipeline, listed.slot) + "\nId " + toString(archive.idOf(component)))};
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

std::vector<Cell> differenceCells(const Archive& fromArchive, const Pipeline& from, const Archive& toArchive,
                                  const Pipeline& to, const FieldPair& pair)
{
    std::vector cells{labelCell(pair.to), valueCell(fromArchive, from, pair.from), valueCell(toArchive, to, pair.to)};
    // Most pipelines have one target, and its number would only take room.
    cells[0].text = qs(pair.to.field && pair.to.path.starts_with("blend.rt0.") ? std::string(pair.to.field->label)
                                                                               : titleOfPath(pair.to.path));
    if (pair.to.path == "material.keywords") { // Lists of keywords are long, and mostly alike.
        const ShaderVariant before = ShaderVariant::of(fromArchive, from);
        cells[1].toolTip = std::exchange(cells[1].text, qs(counted(before.keywords.size(), "keyword")));
        cells[2].toolTip = std::exchange(
            cells[2].text, qs(keywordChanges(before.keywords, ShaderVariant::of(toArchive, to).keywords)));
    } else if (isShader(pair.to.slot) && cells[1].text == cells[2].text) {
        cells[2].text += tr(", with other code");
    }
    for (Cell& cell : cells)
        cell.style &= ~Cell::link;
    cells[2].style |= pair.differs(Comparison::exact) ? Cell::changed : Cell::plain;
    return cells;
}

} // namespace psokiln::ui
