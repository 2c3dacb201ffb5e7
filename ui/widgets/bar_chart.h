#pragma once

#include <QWidget>

#include <map>

class QChartView;

namespace psokiln::ui {

/// A histogram: how many things have each number.
class BarChart : public QWidget {
public:
    BarChart();

    void setCounts(const std::map<std::uint32_t, int>& counts);

private:
    QChartView* m_view;
};

} // namespace psokiln::ui
