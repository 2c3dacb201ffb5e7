#include "ui/pages/inspector/inspector_rows.h"

#include "base/wording.h"
#include "model/shader_variant.h"
#include "pso/text.h"
#include "query/annotation_text.h"
#include "query/common_state.h"
#include "recipe/authored_fields.h"
#include "recipe/recipe_editor.h"
#include "state/state_summary.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/field_rows.h"

#include <psokiln/pso/field_text.h>

namespace psokiln::ui {
namespace {

QString usersText(const Snapshot& snapshot, ComponentIndex component)
{
    const std::size_t users = snapshot.sharing.userCount(component);
    return users == 1 ? tr("not shared") : tr("shared by %1").arg(qs(grouped(users)));
}

/// A section starts closed if its switch leaves all of it without effect, and a target shows its equation.
void summarise(FieldRow& heading, const ListedField& first, const PipelineState& state)
{
    heading.startsOpen =
        first.field && first.hasEffect() && first.slot != Slot::vertexLayout && first.field->section != "Lines";
    if (first.field && first.path.starts_with("blend.rt") && first.hasEffect()) {
        const QString equation = qs(blendEquation(state, first.field->index, BlendPart::color));
        heading.spansColumns = true;
        heading.cells[0].text += equation.isEmpty() || equation == "src" ? QString() : ":  " + equation;
        heading.cells[0].toolTip =
            tr("Colour: %1\nAlpha: %2").arg(equation, qs(blendEquation(state, first.field->index, BlendPart::alpha)));
    } else if (!first.whyIgnored.empty()) {
        heading.cells[1] = {.text = tr("Ignored"), .style = Cell::dim | Cell::italic, .toolTip = qs(first.whyIgnored)};
    } else if (first.field && first.path.starts_with("vertex.attr")) {
        heading.cells[1] = {qs(
            pso::valueLabel(pso::field("vertex.attr#.format"), state.get("vertex.attr#.format", first.field->index)))};
    }
}

/// Marks each problem's field, and opens the way to it.
std::vector<FieldRow> withProblems(std::vector<FieldRow> rows, const SharedFindings& problems)
{
    for (auto problem = problems.rbegin(); problem != problems.rend(); ++problem) { // The worst is marked last.
        const Finding& finding = **problem;
        auto row = std::ranges::find(rows, finding.rule->field, &FieldRow::field);
        if (row == rows.end())
            continue;
        row->cells[0].icon = iconOf(finding.severity());
        row->cells[0].toolTip = wordFor(finding.severity()) + ": " + qs(finding.message + ' ' + finding.nextStep());
        for (int depth = row->depth; depth > 0; --row) {
            if (row->depth < depth) {
                depth = row->depth;
                row->startsOpen = true;
            }
            if (row == rows.begin())
                break;
        }
    }
    return rows;
}

void offerReset(FieldRow& row, const QString& toolTip)
{
    row.canReset = true;
    row.cells.back() = {.icon = icon("reset"), .toolTip = toolTip};
}

class InspectorRows {
public:
    explicit InspectorRows(const Inspection& inspection)
        : m_it(inspection),
          m_archive(inspection.snapshot->archive()),
          m_pipeline(m_archive[inspection.current]),
          m_state(m_archive.state(m_pipeline))
    {
    }

    std::vector<FieldRow> build(FieldChoice choice)
    {
        std::vector<ListedField> fields = listFields(m_state);
        if (choice == FieldChoice::overrides)
            std::erase_if(fields, [&](const ListedField& it) {
                return !it.field || !(m_it.overridden.contains(it.field->id) || m_it.changed.contains(it.field->id));
            });
        else if (m_it.count == 1)
            addWhatIsNoField();
        // A shader variant stands for the shaders, which come first.
        std::ranges::stable_partition(
            fields, [this](const ListedField& it) { return ShaderVariant::isIn(m_pipeline, it.slot); });
        for (const ListedField& listed : fields) {
            if (!isOfMissingTarget(listed))
                addField(listed);
        }
        return withProblems(m_rows.take(), m_it.problems);
    }

private:
    bool isOwnChoice(const Field& field) const { return m_it.areAuthored && isAuthored(field); }

    bool isMixed(Slot slot) const
    {
        const std::vector<ListedField> fields = listFields(m_state, slot);
        return std::ranges::any_of(fields, [&](const ListedField& it) { return m_it.mixed.contains(it.path); });
    }

    /// Some formats store all eight targets' blending, however few there are.
    bool isOfMissingTarget(const ListedField& listed) const
    {
        const Value& targets = m_state.get("targets.count");
        return listed.field && listed.path.starts_with("blend.rt") && targets.isFixed() &&
               !m_it.mixed.contains("targets.count") &&
               listed.field->index >= std::max(static_cast<int>(targets.bits), 1) &&
               !m_it.overridden.contains(listed.field->id);
    }

    void addWhatIsNoField()
    {
        auto annotations = describeAnnotations(m_pipeline);
        if (isNamedByHash(m_pipeline))
            annotations.emplace(annotations.begin(), "Key", m_pipeline.name.substr(m_pipeline.name.rfind(' ') + 1));
        if (!annotations.empty())
            m_rows.append({"group:recorded",
                           0,
                           {{m_it.snapshot->archive().capabilities().hasDefines ? tr("Made with") : tr("As recorded"),
                             Cell::heading}}});
        for (const auto& [heading, values] : annotations)
            m_rows.append({"recorded:" + qs(heading),
                           1,
                           {{qs(heading)}, {.text = qs(values).section('/', -1), .toolTip = qs(values)}}});
        if (!m_pipeline.attached.empty())
            m_rows.append({"group:attached", 0, {{tr("Shaders"), Cell::heading}}});
        for (const ComponentIndex shader : m_pipeline.attached)
            m_rows.append(
                {.key = QString("attached:%1").arg(shader),
                 .depth = 1,
                 .cells = {Cell::component(*m_it.snapshot, shader), {usersText(*m_it.snapshot, shader), Cell::link}},
                 .component = shader});
    }

    void decorateGroup(FieldRow& heading) const
    {
        const bool isDerivable = pso::isDerivable(m_pipeline.kind, heading.slot);
        const bool isCode = pso::kindOf(heading.slot) == ComponentKind::shader;
        heading.startsOpen = isCode || isDerivable || !pso::holdsState(heading.slot);
        if (isCode)
            return;
        if (std::ranges::any_of(pso::fieldsOf(heading.slot),
                                [&](const Field* field) { return m_it.overridden.contains(field->id); }))
            offerReset(heading, tr("Reset this group"));
        else if (!isDerivable &&
                 !std::ranges::any_of(pso::fieldsOf(heading.slot), [&](const Field* it) { return isOwnChoice(*it); }))
            heading.cells[2] = {
                .icon = icon("lock"),
                .toolTip = tr("A variant cannot change this, because the shaders would have to be compiled again.")};
        if (isMixed(heading.slot)) {
            heading.cells[1] = {tr("Mixed"), Cell::italic};
            return;
        }
        heading.component = m_pipeline.components[heading.slot];
        if (heading.component == noComponent)
            return;
        const QString presets = qs(presetNames(m_it.snapshot->presets, m_state, heading.slot));
        heading.cells[1] = {.text = usersText(*m_it.snapshot, heading.component),
                            .style = Cell::link,
                            .toolTip = Cell::component(*m_it.snapshot, heading.component).text +
                                       (presets.isEmpty() ? "" : '\n' + tr("Matches the preset %1").arg(presets))};
    }

    void addField(const ListedField& listed)
    {
        FieldRow& row = m_rows.add(listed);
        Cell& value = row.cells[1] = valueCell(m_archive, m_pipeline, listed);
        row.isMixed = m_it.mixed.contains(listed.path);
        if (row.isMixed) {
            value = {tr("Mixed"),
                     Cell::italic,
                     {},
                     tr("The selected pipelines differ here. The Variant page lists their values.")};
        } else if (listed.field && listed.field->type == FieldType::component) {
            row.component = m_pipeline.components[listed.slot];
            value.text += '\n' + usersText(*m_it.snapshot, row.component);
        } else if (listed.path == "material.keywords") { // One a row, so that none is cut off.
            const auto keywords = pso::split(listed.value.text, ' ');
            value = {qs(grouped(keywords.size()))};
            const int depth = row.depth + 1;
            for (const std::string_view keyword : keywords)
                m_rows.append(
                    {.key = "keyword:" + qs(keyword), .depth = depth, .cells = {{qs(keyword)}}, .spansColumns = true});
            return;
        }
        m_it.offerEditing(row, listed);
        if (listed.field && m_it.changed.contains(listed.field->id))
            value.style |= Cell::changed;
    }

    const Inspection& m_it;
    const Archive& m_archive;
    const Pipeline& m_pipeline;
    PipelineState m_state;
    RowList m_rows{[this](FieldRow& heading) { decorateGroup(heading); },
                   [this](FieldRow& heading, const ListedField& first) {
                       summarise(heading, first, m_state);
                       if (heading.spansColumns && isMixed(first.slot))
                           heading.cells[0] = {qs(first.field->section)};
                   }};
};

} // namespace

Inspection::Inspection(SnapshotPtr of, std::span<const PipelineIndex> pipelines)
    : snapshot(std::move(of)),
      current(pipelines.front()),
      count(pipelines.size()),
      areAuthored(psokiln::areAuthored(snapshot->project, pipelines)),
      locks(locksOn(snapshot->archive(), pipelines))
{
    const Archive& archive = snapshot->archive();
    std::ranges::move(differingPaths(archive, pipelines), std::inserter(mixed, mixed.end()));
    overridden = ownFields(snapshot->project, pipelines);
    changed = fieldsChangedFromBases(archive, pipelines);
    if (archive[current].status != Status::damaged)
        problems = Linter(snapshot->project.shaders()).check(archive, current);
}

void Inspection::offerEditing(FieldRow& row, const ListedField& listed) const
{
    const Pipeline& pipeline = snapshot->archive()[current];
    if (!listed.field || !pso::isDerivable(pipeline.kind, listed.slot)) {
        if (listed.field && areAuthored && isAuthored(*listed.field))
            row.editable = listed.value;
        return;
    }
    if (const auto lock = locks.find(listed.field); lock != locks.end()) {
        Cell& value = row.cells.end()[-2];
        value.style |= Cell::dim;
        value.toolTip = value.text + '\n' + qs(lock->second);
        row.cells.back() = {.icon = icon("lock"), .toolTip = qs(lock->second)};
        return;
    }
    row.editable = listed.value;
    if (overridden.contains(listed.field->id))
        offerReset(row, pipeline.isVariant() ? tr("Take the base's value again") : tr("Remove this setting"));
}

std::vector<FieldRow> inspectorRows(const Inspection& inspection, FieldChoice choice)
{
    return inspection.snapshot->archive()[inspection.current].isReadable ? InspectorRows(inspection).build(choice)
                                                                         : std::vector<FieldRow>();
}

} // namespace psokiln::ui
