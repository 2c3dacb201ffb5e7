#include "ui/pages/inspector/inspector_pane.h"

#include "bake/validation.h"
#include "base/wording.h"
#include "model/shader_variant.h"
#include "ui/pages/inspector/field_editor.h"
#include "ui/pages/inspector/stage_strip.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/banner.h"

#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace psokiln::ui {

InspectorPane::InspectorPane(Document& document, const Actions& actions)
    : Page(document),
      m_title(named(tr("Inspected pipeline"), headingLabel())),
      m_summary(named(tr("Inspected summary"), plainLabel())),
      m_base(named(tr("Base link"), plainLabel())),
      m_stages(named(tr("Stages"), new StageStrip(document))),
      m_problem(named(tr("Problem"), new Banner)),
      m_overridesOnly(withName("overridesOnly", new QCheckBox(tr("Overrides only")))),
      m_editShaders(buttonFor(actions.editShaders)),
      m_fields(named(tr("Inspector"), new FieldEditor(document, [this] { return selection().pipelines(); },
                                                      {tr("Field"), tr("Value"), ""}, {19, 0, 3})))
{
    m_base->setTextFormat(Qt::RichText);
    m_base->setTextInteractionFlags(Qt::LinksAccessibleByMouse | Qt::LinksAccessibleByKeyboard);
    m_overridesOnly->setToolTip(tr(
        "Show only the fields that the selected pipelines set themselves, or in which they differ from their bases"));
    m_fields->header()->hide();
    setLayout(column({m_title,
                      m_summary,
                      m_base,
                      m_stages,
                      {m_fields, 1},
                      m_problem,
                      row({m_overridesOnly, {}, m_editShaders, buttonFor(actions.applyPreset->menuAction())})},
                     spacing::tight));

    connect(m_base, &QLabel::linkActivated, this,
            [this] { selection().selectPipeline(m_document.currentPipeline()->base); });
    connect(m_overridesOnly, &QCheckBox::toggled, this, &InspectorPane::showRows);
}

void InspectorPane::showSelection()
{
    const Pipeline* pipeline = m_document.currentPipeline();
    const std::size_t count = selection().pipelines().size();
    const bool wasEmpty = m_shown.second == 0;
    if (const std::pair shown(pipeline ? pipeline->name : "", count); std::exchange(m_shown, shown) != shown) {
        m_inspection.reset();
        showRows();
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
    // An empty pane cannot flicker, so it fills later and leaves the window free to show a large archive.
    m_calculation.start(
        workForEach * count + (wasEmpty ? m_document.archive().size() : 0),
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
    constexpr int longestName = 800; // Pixels, for about three lines.
    const Archive& archive = m_document.archive();
    const auto shortened = [this](const QString& name) {
        return fontMetrics().elidedText(name, Qt::ElideMiddle, longestName);
    };
    m_title->setText(shortened(m_document.snapshot()->nameOf(selection().current())));
    m_title->setToolTip(asToolTip(Cell::pipeline(*m_document.snapshot(), selection().current()).toolTip));
    constexpr pso::EnumArray<Status, const char*, statusCount> conditions{
        {"intact", "no CRC to check", "incomplete", "damaged"}};
    QStringList lines{
        tr("%1 %2 pipeline, %3")
            .arg(qs(label(pipeline.api)), qs(label(pipeline.kind)).toLower(), tr(conditions[pipeline.status]))};
    if (const std::size_t variants = m_document.snapshot()->sharing.variantsOf(selection().current()).size())
        lines.append(tr("Its %1 will inherit edits.").arg(qs(counted(variants, "variant"))));
    if (const std::string note = noteOf(m_document.recipe(), pipeline.name); !note.empty())
        lines.append(qs(note).left(300));
    m_summary->setText(lines.join('\n'));
    const PipelineBytes bytes = m_document.snapshot()->sharing.bytes(archive, selection().current());
    m_summary->setToolTip(tr("It shares %1 with other pipelines, and has %2 to itself.")
                              .arg(qs(byteSize(bytes.shared)), qs(byteSize(bytes.exclusive))));
    if (pipeline.isVariant())
        m_base->setText(tr("Variant of <a href=\"base\">%1</a>")
                            .arg(shortened(m_document.snapshot()->nameOf(pipeline.base)).toHtmlEscaped()));
}

void InspectorPane::showRows()
{
    showProblems();
    m_editShaders->setVisible(m_inspection && m_inspection->areAuthored && m_inspection->count == 1);
    if (!m_inspection) {
        m_fields->setPlaceholder(selection().pipelines().empty() ? tr("Select pipelines to see and edit their state.")
                                                                 : tr("Comparing…"));
        m_fields->clear();
        return;
    }
    const Pipeline& pipeline = m_inspection->snapshot->archive()[m_inspection->current];
    m_fields->setPlaceholder(
        pipeline.isReadable
            ? tr("No field is overridden or edited.")
            : tr("Damage hides this pipeline's state. The Integrity page says what happened, and how to repair it."));
    m_fields->present(
        m_inspection->snapshot,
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
    m_problem->showMessage(worst.severity,
                           qs(finding.message + ' ' + worst.describeFix()).trimmed() +
                               (others > 0 ? tr(" (%1 more are marked in the fields.)").arg(others) : ""));
    if (worst.field && worst.field->path == "vertex.count" && m_inspection->areAuthored && m_inspection->count == 1)
        m_problem->offer(tr("Add the missing input…"),
                         [this] { m_editShaders->click(); }); // Applying the shaders extends the layout.
    else if (worst.hasFix() && m_inspection->count == 1)
        m_problem->offer(tr("Fix"), [this, worst] {
            m_fields->editEach(tr("Fix"), [worst](RecipeEditor& editor, const std::string& name) {
                return applyFix(editor, name, worst);
            });
        });
}

} // namespace psokiln::ui
