#include "ui/pages/inspector/inspector_pane.h"

#include "bake/validation.h"
#include "base/wording.h"
#include "model/shader_variant.h"
#include "ui/pages/inspector/field_delegate.h"
#include "ui/pages/inspector/stage_strip.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/field_tree_view.h"

#include <QCheckBox>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace psokiln::ui {
namespace {

constexpr int markColumn = 2;

} // namespace

InspectorPane::InspectorPane(Document& document, const Actions& actions)
    : Page(document),
      m_title(named(tr("Inspected pipeline"), headingLabel())),
      m_summary(named(tr("Inspected summary"), plainLabel())),
      m_base(named(tr("Base link"), plainLabel())),
      m_stages(named(tr("Stages"), new StageStrip(document))),
      m_problem(named(tr("Problem"), new Banner)),
      m_overridesOnly(withName("overridesOnly", new QCheckBox(tr("Overrides only")))),
      m_editShaders(buttonFor(actions.editShaders)),
      m_fields(named(tr("Inspector"), new FieldTreeView({tr("Field"), tr("Value"), ""}, {20, 0, 3})))
{
    m_base->setTextFormat(Qt::RichText);
    m_base->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    m_overridesOnly->setToolTip(tr("Only the fields that the selected pipelines set themselves"));
    auto* delegate = new FieldDelegate(this);
    m_fields->header()->hide();
    m_fields->setItemDelegateForColumn(FieldTreeModel::valueColumn, delegate);
    m_fields->setEditTriggers(QAbstractItemView::EditKeyPressed | QAbstractItemView::AnyKeyPressed);
    // This lets the keyboard reach values and reset buttons.
    m_fields->setSelectionBehavior(QAbstractItemView::SelectItems);
    m_fields->setAllColumnsShowFocus(false);
    setLayout(column({m_title,
                      m_summary,
                      m_base,
                      m_stages,
                      m_problem,
                      {m_fields, 1},
                      row({m_overridesOnly, {}, m_editShaders, buttonFor(actions.applyPreset->menuAction())})},
                     4));

    connect(m_base, &QLabel::linkActivated, this,
            [this] { selection().selectPipeline(m_document.currentPipeline()->base); });
    connect(m_overridesOnly, &QCheckBox::toggled, this, &InspectorPane::showRows);
    connect(&m_fields->fields(), &FieldTreeModel::edited, this, &InspectorPane::setField);
    connect(m_fields, &QTreeView::clicked, this, &InspectorPane::handleClick);
    connect(m_fields, &QTreeView::activated, this, &InspectorPane::handleClick);
    connect(delegate, &QAbstractItemDelegate::closeEditor, this, [this] { ++m_gesture; });
}

void InspectorPane::showSelection()
{
    const Pipeline* pipeline = m_document.currentPipeline();
    const std::size_t count = selection().pipelines().size();
    if (const std::pair shown(pipeline ? pipeline->name : "", count); std::exchange(m_shown, shown) != shown) {
        m_inspection.reset();
        showRows(); // Drops any open editor, which belongs to the selection before.
        ++m_gesture;
    }
    m_summary->setVisible(pipeline);
    m_base->setVisible(count == 1 && pipeline->isVariant());
    m_stages->setVisible(count == 1 && ShaderVariant::of(m_document.archive(), *pipeline).shader.empty());
    m_overridesOnly->setEnabled(pipeline);
    m_title->setText(count == 0 ? tr("Nothing selected") : tr("%1 selected").arg(qs(counted(count, "pipeline"))));
    m_title->setToolTip({});
    m_summary->setText(tr("An edit applies to all of them."));
    if (!pipeline) {
        m_calculation.abandon();
        return;
    }
    if (count == 1)
        describe(*pipeline);
    constexpr std::size_t workForEach = 20;
    m_calculation.start(
        workForEach * count,
        [snapshot = m_document.snapshot(), selected = selection().pipelines()] {
            return Inspection(snapshot, selected);
        },
        [this](Inspection inspection) {
            m_inspection = std::move(inspection);
            showRows();
        });
}

void InspectorPane::describe(const Pipeline& pipeline)
{
    constexpr int longestName = 600; // Pixels, for about two lines.
    const Archive& archive = m_document.archive();
    const auto shortened = [this](const QString& name) {
        return fontMetrics().elidedText(name, Qt::ElideMiddle, longestName);
    };
    m_title->setText(shortened(qs(displayName(archive, pipeline))));
    m_title->setToolTip(asToolTip(qs(pipeline.name)));
    QStringList lines{tr("%1 %2%3, %4")
                          .arg(qs(label(pipeline.api)), qs(label(pipeline.kind)).toLower(),
                               isNamedByHash(pipeline) ? ' ' + qs(pipeline.name).section(' ', -1) : "",
                               pipeline.status == Status::unchecked ? tr("no CRC") : qs(name(pipeline.status)))};
    if (const std::size_t variants = m_document.snapshot()->sharing.variantsOf(selection().current()).size())
        lines.append(tr("Edits reach its %1.").arg(qs(counted(variants, "variant"))));
    if (const std::string note = noteOf(m_document.recipe(), pipeline.name); !note.empty())
        lines.append(qs(note).left(300));
    m_summary->setText(lines.join('\n'));
    const PipelineBytes bytes = m_document.snapshot()->sharing.bytes(archive, selection().current());
    m_summary->setToolTip(tr("%1 shared, %2 its own").arg(qs(byteSize(bytes.shared)), qs(byteSize(bytes.exclusive))));
    if (pipeline.isVariant())
        m_base->setText(tr("Variant of <a href=\"base\">%1</a>")
                            .arg(shortened(qs(displayName(archive, archive[pipeline.base]))).toHtmlEscaped()));
}

void InspectorPane::showRows()
{
    showProblems();
    m_editShaders->setVisible(m_inspection && m_inspection->areAuthored && m_inspection->count == 1);
    if (!m_inspection) {
        m_fields->setPlaceholder(selection().pipelines().empty() ? tr("Select pipelines to see and edit their state.")
                                                                 : tr("Comparing…"));
        m_fields->setRows({});
        return;
    }
    const Pipeline& pipeline = m_inspection->snapshot->archive()[m_inspection->current];
    m_fields->setPlaceholder(
        pipeline.isReadable
            ? tr("No field is overridden or edited.")
            : tr("Damage hides this pipeline's state. The Integrity page says what happened, and how to repair it."));
    m_fields->setRows(
        inspectorRows(*m_inspection, m_overridesOnly->isChecked() ? FieldChoice::overrides : FieldChoice::all),
        pipeline.api);
}

void InspectorPane::showProblems()
{
    if (!m_inspection || m_inspection->problems.empty() ||
        m_inspection->problems.front()->severity() == Severity::note) {
        m_problem->hide();
        return;
    }
    const Finding& finding = *m_inspection->problems.front();
    const BrokenRule& worst = *finding.rule;
    const std::size_t others = m_inspection->problems.size() - 1;
    m_problem->showMessage(worst.severity, qs(finding.message + ' ' + worst.describeFix()).trimmed() +
                                               (others > 0 ? tr(" (%1 more marked below)").arg(others) : ""));
    if (worst.field && worst.field->path == "vertex.count" && m_inspection->areAuthored && m_inspection->count == 1)
        m_problem->offer(tr("Add it…"), [this] { m_editShaders->click(); }); // Applying the shaders extends the layout.
    else if (worst.hasFix() && m_inspection->count == 1)
        m_problem->offer(tr("Fix"), [this, worst] {
            editEach(tr("Fix"),
                     [worst](RecipeEditor& editor, const std::string& name) { return applyFix(editor, name, worst); });
        });
}

void InspectorPane::handleClick(const QModelIndex& index)
{
    const FieldRow row = m_fields->fields().rowAt(index);
    if (index.column() == markColumn && row.canReset) {
        editEach(tr("Reset %1").arg(row.cells[0].text), [own = row.field, slot = row.slot](RecipeEditor& editor,
                                                                                           const std::string& name) {
            return editor.reset(name, [&](const Field& field) { return own ? &field == own : field.slot == slot; });
        });
    } else if (index.column() == FieldTreeModel::valueColumn && row.component != noComponent &&
               m_inspection->snapshot == m_document.snapshot()) {
        selection().selectComponent(row.component);
    } else if (index.flags() & Qt::ItemIsEditable && !m_fields->indexWidget(index)) {
        m_fields->edit(index);
        if (auto* choices = qobject_cast<QComboBox*>(m_fields->indexWidget(index)))
            choices->showPopup();
    }
}

void InspectorPane::editEach(const QString& text, std::function<Result<>(RecipeEditor&, const std::string&)> edit,
                             std::string mergeKey)
{
    const auto apply = [edit = std::move(edit), shown = m_document.snapshot(),
                        selected = selection().pipelines()](RecipeEditor& editor) -> Result<> {
        for (const PipelineIndex each : selected)
            KILN_CHECK(edit(editor, shown->archive()[each].name));
        return {};
    };
    m_document.edit({.text = text, .apply = apply, .mergeKey = std::move(mergeKey)});
}

void InspectorPane::setField(const Field* field, const QString& value)
{
    const auto setting = Setting::parse(field->path, value.toStdString());
    const bool isDragged = !field->choices && field->type != FieldType::channels;
    if (m_document.check(setting))
        editEach(
            tr("Set %1").arg(qs(field->fullLabel())),
            [setting](RecipeEditor& editor, const std::string& name) { return editor.set(name, {*setting}); },
            isDragged ? field->path + std::to_string(m_gesture) : "");
}

} // namespace psokiln::ui
