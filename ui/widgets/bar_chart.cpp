#include "ui/widgets/bar_chart.h"

#include "ui/support/layouts.h"
#include "ui/support/theme.h"

#include <QBarCategoryAxis>
#include <QBarSeries>
#include <QBarSet>
#include <QChartView>
#include <QGraphicsLayout>
#include <QHorizontalBarSeries>
#include <QValueAxis>

namespace psokiln::ui {

BarChart::BarChart(Qt::Orientation orientation) : m_orientation(orientation), m_view(new QChartView)
{
    m_view->setRenderHint(QPainter::Antialiasing);
    m_view->setFrameShape(QFrame::StyledPanel);
    m_view->setMinimumSize(200, 110);
    QChart* chart = m_view->chart();
    chart->layout()->setContentsMargins(0, 0, 0, 0);
    chart->setMargins({2, 2, 8, 2});
    chart->setBackgroundRoundness(0);
    chart->legend()->setAlignment(Qt::AlignBottom);
    chart->legend()->layout()->setContentsMargins(0, 0, 0, 0);
    setLayout(column({m_view}));
}

void BarChart::setBars(const QStringList& categories, const std::vector<Series>& series, const QString& unit)
{
    QChart* chart = m_view->chart();
    chart->removeAllSeries();
    for (QAbstractAxis* axis : chart->axes()) {
        chart->removeAxis(axis);
        delete axis;
    }
    const QColor text = palette().color(QPalette::Text);
    const QColor base = palette().color(QPalette::Base);
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    chart->setBackgroundBrush(base);
    chart->legend()->setLabelColor(text);
    chart->legend()->setFont(small);
    chart->legend()->setVisible(series.size() > 1);

    const bool isHorizontal = m_orientation == Qt::Horizontal;
    QAbstractBarSeries* bars =
        isHorizontal ? static_cast<QAbstractBarSeries*>(new QHorizontalBarSeries) : new QBarSeries;
    double largest = 1;
    for (const Series& each : series) {
        auto* set = new QBarSet(each.name);
        set->append(each.values);
        set->setColor(each.color);
        set->setBorderColor(base);
        set->setLabelColor(text);
        set->setLabelFont(small);
        bars->append(set);
        for (const double value : each.values)
            largest = std::max(largest, value);
    }
    bars->setBarWidth(0.85);
    bars->setLabelsVisible(true);
    bars->setLabelsPrecision(8);
    bars->setLabelsFormat("@value" + unit);
    bars->setLabelsPosition(QAbstractBarSeries::LabelsOutsideEnd);
    chart->addSeries(bars);

    auto* names = new QBarCategoryAxis;
    names->append(categories);
    names->setLabelsColor(text);
    names->setLabelsFont(small);
    names->setTruncateLabels(false);
    names->setGridLineVisible(false);
    names->setLinePenColor(mixed(base, text, 0.25));
    auto* amounts = new QValueAxis;
    amounts->setVisible(false); // Every bar has its own label.
    chart->addAxis(names, isHorizontal ? Qt::AlignLeft : Qt::AlignBottom);
    chart->addAxis(amounts, isHorizontal ? Qt::AlignBottom : Qt::AlignLeft);
    bars->attachAxis(names);
    bars->attachAxis(amounts);
    amounts->setRange(0, largest * (isHorizontal ? 1.75 : 1.3));
}

} // namespace psokiln::ui
