#pragma once

#include "ui/pages/compare/build_comparison.h"
#include "ui/pages/page.h"

class QLabel;
class QPushButton;
class QStackedWidget;

namespace psokiln::ui {

class ChangesView;
class CoverageView;
class TableView;

/// This document against another archive: what changed since an earlier build, or what a capture misses in it.
class BuildsPage : public Page {
    Q_OBJECT

public:
    enum class Part : std::uint8_t { changes, patchSize, cacheMisses };

    explicit BuildsPage(Document& document);

    void chooseOther();
    void showPart(Part part);

protected:
    PageReport report() const override;
    void showArchive() override;

private:
    void present(const BuildComparisonPtr& comparison);
    void listSizes();

    QLabel* m_title;
    QLabel* m_summary;
    QPushButton* m_swap;
    QStackedWidget* m_parts;
    ChangesView* m_changes;
    TableView* m_shaders;
    TableView* m_sizes;
    CoverageView* m_coverage;
    Path m_otherPath;
    bool m_isOwnLater = true;
    BuildComparisonPtr m_comparison;
};

} // namespace psokiln::ui
