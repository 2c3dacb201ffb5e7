#pragma once

#include "integrity/engine_dump.h"
#include "integrity/explain.h"

#include <QDialog>

class QLabel;
class QStackedWidget;

namespace psokiln::ui {

class HexView;
class TableView;

/// Expected against supplied for each slot, with the diagnosis and a field or byte diff.
class ExplainDialog : public QDialog {
public:
    ExplainDialog(const std::string& pipeline, Explanation explanation, QWidget* parent);

private:
    void showVerdict(std::size_t index);

    Explanation m_explanation;
    QLabel* m_diagnosis;
    QStackedWidget* m_diff;
    TableView* m_fields;
    HexView* m_bytes;
};

/// Opens the dialog at the dump's diagnosis. Without an archive, it goes by the dump alone.
Result<> showDump(QWidget& parent, const EngineDump& dump, const Archive* archive);

} // namespace psokiln::ui
