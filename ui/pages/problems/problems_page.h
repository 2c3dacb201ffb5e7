#pragma once

#include "ui/pages/page.h"

class QLabel;
class QPushButton;

namespace psokiln::ui {

class TableView;

/// What the lint rules find in the whole document, with their fixes.
class ProblemsPage : public Page {
public:
    explicit ProblemsPage(Document& document);

protected:
    PageReport report() const override;
    void showArchive() override;

private:
    struct Listing;

    void list(const std::shared_ptr<const Listing>& listing);
    void showProblem(std::size_t index);
    enum class Reach : std::uint8_t { current, sameRule };
    void fix(Reach reach);

    QLabel* m_summary;
    TableView* m_table;
    TableView* m_pipelines;
    QLabel* m_detail;
    QPushButton* m_fix;
    QPushButton* m_fixAll;
    std::shared_ptr<const Listing> m_listing;
    std::size_t m_current = 0;
    Tasks m_linting{this};
};

} // namespace psokiln::ui
