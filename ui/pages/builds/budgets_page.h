#pragma once

#include "bake/budget_check.h"
#include "ui/pages/page.h"

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;

namespace psokiln::ui {

class TableView;

/// The recipe's budgets, and how much of each is spent. Limits are added and removed here.
class BudgetsPage : public Page {
public:
    explicit BudgetsPage(Document& document);

protected:
    PageReport report() const override;
    void showArchive() override;

private:
    QLayout* buildForm();
    void present(std::vector<LimitOutcome> outcomes);
    void showLimit(std::size_t index);
    void addLimit();
    void removeLimit();

    QLabel* m_summary;
    TableView* m_limits;
    QLabel* m_detail;
    QPushButton* m_remove;
    QComboBox* m_what;
    QLineEdit* m_amount;
    QLineEdit* m_where;
    QLineEdit* m_against;
    std::vector<LimitOutcome> m_outcomes;
    std::size_t m_current = 0;
};

} // namespace psokiln::ui
