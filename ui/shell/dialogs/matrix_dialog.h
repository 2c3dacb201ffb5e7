#pragma once

#include "ui/document/snapshot.h"

#include <QDialog>

class QLabel;
class QLineEdit;
class QListWidget;
class QRadioButton;

namespace psokiln::ui {

class Previewer;
class PreviewPanel;
class TableView;

/// Builds a matrix, and shows what it would add before it does.
class MatrixDialog : public QDialog {
public:
    MatrixDialog(SnapshotPtr snapshot, std::vector<std::string> selected, const QString& query, Previewer& previewer,
                 QWidget* parent);

    MatrixEntry matrix() const;

private:
    QLayout* addAxis(const QString& name, const QString& title, const std::function<bool(const Preset&)>& belongs);
    void updatePattern();
    void updatePlan();

    SnapshotPtr m_snapshot;
    std::vector<std::string> m_selected;
    QRadioButton* m_useQuery;
    QLineEdit* m_query;
    std::vector<std::pair<std::string, QListWidget*>> m_axes;
    QLineEdit* m_pattern;
    QLabel* m_summary;
    TableView* m_names;
    PreviewPanel* m_sheet;
    QPushButton* m_accept;
};

} // namespace psokiln::ui
