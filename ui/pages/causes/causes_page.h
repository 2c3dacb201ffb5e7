#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/page.h"

#include <set>

class QCheckBox;
class QComboBox;
class QLabel;
class QPushButton;

namespace psokiln::ui {

class TableView;

/// What multiplies the pipelines of the archive, of one shader or material, or of one of its passes.
class CausesPage : public Page {
    Q_OBJECT

public:
    CausesPage(Document& document, const Actions& actions);

    /// Among all of the archive's pipelines.
    void showAxis(const std::string& axis);

protected:
    PageReport report() const override;
    void showArchive() override;

private:
    struct Ranked;
    struct Detail;
    /// The labels of an owner and of its pass. Without one, all are taken.
    using Scope = std::array<std::optional<std::string>, 2>;

    void present(const std::shared_ptr<const Ranked>& ranked);
    void showCause();
    void presentDetail(const Cause* cause, Detail detail);
    void selectValue(std::size_t value);
    std::vector<std::string> featuresToCut() const;
    void cut();
    const Cause* currentCause() const;

    std::array<QComboBox*, 2> m_levels;
    QCheckBox* m_exact;
    QLabel* m_summary;
    TableView* m_causes;
    QLabel* m_advice;
    TableView* m_values;
    QPushButton* m_cut;
    Scope m_scope;
    std::string m_axis;
    std::set<std::string> m_ticked;
    std::shared_ptr<const Ranked> m_ranked;
    Calculation m_detailing{this};
    Calculation m_selecting{this};
};

} // namespace psokiln::ui
