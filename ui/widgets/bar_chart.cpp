#include "ui/widgets/bar_chart.h"

#include "ui/support/layouts.h"
#include "ui/support/theme.h"

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QChartView>
#include <QGraphicsLayout>
#include <QValueAxis>

namespace psokiln::ui {

BarChart::BarChart() : m_view(new QChartView)
{
    m_view->setRenderHint(QPainter::Antialiasing);
    m_view->setFrameShape(QFrame::StyledPanel);
    m_view->setMinimumSize(200, 110);
    QChart* chart = m_view->chart();
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->setMargins({2, 2, 8, 2});
    chart->setBackgroundRoundness(0);
    chart->legend()->hide();
    setLayout(column({m_view}));
}

void BarChart::setCounts(const std::map<std::uint32_t, int>& counts)
{
    QChart* chart = m_view->chart();
    chart->removeAllSeries();
    for (QAbstractAxis* axis : chart->axes()) {
        chart->removeAxis(axis);
        delete axis;
    }
    const QColor text = palette().color(QPalette::Text);
    const QColor base = palette().color(QPalette::Base);
    chart->setBackgroundBrush(base);

    auto* set = new QBarSet({});
    auto* names = new QBarCategoryAxis;
    int largest = 1;
    for (const auto& [number, count] : counts) {
        names->append(QString::number(number));
        set->append(count);
        largest = std::max(largest, count);
    }
    set->setColor(colors::amount);
    set->setBorderColor(base);
    set->setLabelColor(text);
    auto* bars = new QBarSeries;
    bars->append(set);
    bars->setLabelsVisible(true);
    bars->setLabelsPosition(QAbstractBarSeries::LabelsOutsideEnd);
    chart->addSeries(bars);

    names->setLabelsColor(text);
    names->setGridLineVisible(false);
    auto* amounts = new QValueAxis;
    amounts->setVisible(false); // Every bar has its own label.
    chart->addAxis(names, Qt::AlignBottom);
    chart->addAxis(amounts, Qt::AlignLeft);
    bars->attachAxis(names);
    bars->attachAxis(amounts);
    amounts->setRange(0, largest * 1.3);
}

} // namespace psokiln::ui
