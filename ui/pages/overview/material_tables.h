#pragma once

#include "analysis/materials.h"

#include <QTabWidget>

namespace psokiln::ui {

/// For a file without shader code: which shaders and keywords, or materials and vertex factories, have the most
/// pipelines.
class MaterialTables : public QTabWidget {
    Q_OBJECT

public:
    explicit MaterialTables(MaterialCounts counts);

Q_SIGNALS:
    void queryChosen(const QString& query);
};

} // namespace psokiln::ui
