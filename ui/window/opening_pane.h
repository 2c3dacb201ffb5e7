#pragma once

#include <QWidget>

class QLabel;

namespace psokiln::ui {

class TableView;

/// Lists the first pipelines of a large file while the rest is read and checked.
class OpeningPane : public QWidget {
public:
    OpeningPane();

    void add(const QString& file, const std::vector<std::string>& names);
    void finish();

private:
    QLabel* m_title;
    TableView* m_list;
    std::vector<std::string> m_names;
};

} // namespace psokiln::ui
