#pragma once

#include <QWidget>

class QChartView;

namespace psokiln::ui {

class BarChart : public QWidget {
public:
    struct Series {
        QString name;
        QColor color;
        QList<double> values;
    };

    explicit BarChart(Qt::Orientation orientation);

    /// Categories must not come from users' files: Qt Charts reads them as markup.
    void setBars(const QStringList& categories, const std::vector<Series>& series, const QString& unit);

private:
    Qt::Orientation m_orientation;
    QChartView* m_view;
};

} // namespace psokiln::ui
