#pragma once

#include <QWidget>

class QLabel;

namespace psokiln::ui {

class TableView;

/// Lists the first pipelines of a large file while it is still being read and checked.
class OpeningPane : public QWidget {
public:
    OpeningPane();

    void showNames(const QString& file, std::vector<std::string> names);
    void finish();

private:
    QLabel* m_title;
    TableView* m_list;
};

} // namespace psokiln::ui
