#include "ui/pages/inspector/features_pane.h"

#include "base/wording.h"
#include "recipe/authored_fields.h"
#include "ui/support/layouts.h"
#include "ui/support/text.h"
#include "ui/support/theme.h"
#include "ui/widgets/feature_list.h"

#include <QLabel>
#include <QPushButton>

namespace psokiln::ui {

FeaturesPane::FeaturesPane(Document& document)
    : Page(document),
      m_title(named(tr("Material with features"), headingLabel())),
      m_help(named(tr("Features help"), dimLabel())),
      m_list(new FeatureList),
      m_apply(withName("applyFeatures", new QPushButton(tr("Apply"))))
{
    m_apply->setToolTip(asToolTip(tr("Compile the new combinations. Those that go take their variants along.")));
    setLayout(column({m_title, m_help, {m_list, 1000}, {}, row({{}, m_apply})}, spacing::tight));
    connect(m_list, &FeatureList::edited, this,
            [this] { m_apply->setEnabled(m_entry && m_list->applyTo(*m_entry) != *m_entry); });
    connect(m_apply, &QPushButton::clicked, this, [this] { Q_EMIT changeWanted(*m_entry, m_list->applyTo(*m_entry)); });
}

void FeaturesPane::showSelection()
{
    const Pipeline* pipeline = m_document.currentPipeline();
    const PipelineEntry* entry = pipeline ? entryOf(project(), *pipeline) : nullptr;
    m_list->setVisible(entry);
    m_apply->setVisible(entry);
    m_title->setText(entry ? qs(entry->name) : tr("No features"));
    if (!entry) {
        m_help->setText(pipeline ? tr("Only a pipeline that the open recipe compiles from source can have features.")
                                 : tr("Select a pipeline to choose its features."));
        m_entry.reset();
        return;
    }
    QStringList lines{tr("Tick a switch to get a pipeline for each of its values.")};
    for (const auto& [title, options] :
         {std::pair(tr("Passes: %1"), &entry->passes), {tr("Vertex layouts: %1"), &entry->layouts}}) {
        if (!options->empty())
            lines.append(title.arg(qs(joined(mapped(*options, &PipelineEntry::name), ", "))));
    }
    m_help->setText(lines.join('\n'));
    if (std::exchange(m_entry, *entry) == *entry) {
        m_list->followSources(project().recipe(), *entry); // A saved source may have a new switch.
    } else {
        m_apply->setEnabled(false);
        m_list->showEntry(project().recipe(), *entry);
    }
}

} // namespace psokiln::ui
