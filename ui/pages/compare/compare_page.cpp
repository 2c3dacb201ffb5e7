#include "ui/pages/compare/compare_page.h"

#include "formats/format.h"
#include "ui/pages/compare/builds_page.h"
#include "ui/pages/compare/misses_page.h"
#include "ui/pages/compare/pipeline_comparison.h"
#include "ui/support/layouts.h"

#include <QStackedWidget>
#include <QTabBar>

namespace psokiln::ui {

ComparePage::ComparePage(Document& document)
    : m_parts(named(tr("Comparisons"), new QTabBar)),
      m_builds(new BuildsPage(document)),
      m_misses(new MissesPage(document))
{
    auto* stack = new QStackedWidget;
    for (QWidget* each : std::initializer_list<QWidget*>{new PipelineComparison(document), m_builds, m_misses})
        stack->addWidget(each);
    for (const QString& caption :
         {tr("Pipelines"), tr("Builds"), tr("Patch size"), tr("Cache misses"), tr("Logged misses")})
        m_parts->addTab(caption);
    m_parts->setTabVisible(static_cast<int>(Part::loggedMisses), usualFormatOf(document.archive()).missesIn != nullptr);
    m_parts->setExpanding(false);
    setLayout(column({row({m_parts}, 4), {stack, 1}}));
    layout()->setSpacing(0);

    connect(m_parts, &QTabBar::currentChanged, this, [this, stack](int index) {
        const auto part = static_cast<Part>(index);
        const bool isOfBuilds = part != Part::pipelines && part != Part::loggedMisses;
        if (isOfBuilds)
            m_builds->showPart(static_cast<BuildsPage::Part>(index - static_cast<int>(Part::changes)));
        stack->setCurrentWidget(isOfBuilds ? m_builds : part == Part::loggedMisses ? m_misses : stack->widget(0));
    });
}

void ComparePage::showPart(Part part)
{
    m_parts->setTabVisible(static_cast<int>(part), true);
    m_parts->setCurrentIndex(static_cast<int>(part));
}

} // namespace psokiln::ui
