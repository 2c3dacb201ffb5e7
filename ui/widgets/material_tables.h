#pragma once

#include "analysis/materials.h"

#include <QWidget>

class QLabel;

namespace psokiln::ui {

class TableView;

/// Which shaders and keywords multiply the number of pipelines.
class MaterialTables : public QWidget {
    Q_OBJECT

public:
    MaterialTables();

    void setCounts(MaterialCounts counts);

Q_SIGNALS:
    void queryChosen(const QString& query);

private:
    TableView* m_shaders;
    TableView* m_keywords;
    TableView* m_withoutState;
    MaterialCounts m_counts;
};

} // namespace psokiln::ui
