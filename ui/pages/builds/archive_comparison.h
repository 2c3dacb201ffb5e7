#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/builds/build_comparison.h"
#include "ui/pages/page.h"

class QLabel;
class QStackedWidget;

namespace psokiln::ui {

class ChangesView;
class CoverageView;
class ShaderDiff;
class ShaderTable;
class TableView;

/// This document against another archive: what changed from the earlier to the later, and what the earlier lacks.
class ArchiveComparison : public Page {
    Q_OBJECT

public:
    enum class Part : std::uint8_t { changes, patchSize, shaderCost, cacheMisses };

    ArchiveComparison(Document& document, const Actions& actions);

    /// Offers the other open tabs, or without any asks for a file.
    void chooseOther();
    void showPart(Part part);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showEvent(QShowEvent* event) override;

private:
    void listOpenTabs();
    void chooseFile();
    void compareWith(const QString& title, const Path& path, SnapshotPtr opened);
    void present(const BuildComparisonPtr& comparison);
    void listSizes();
    void showReplacedShader(std::size_t index);

    const Actions& m_actions;
    QLabel* m_sides;
    QLabel* m_summary;
    TableView* m_tabs;
    QStackedWidget* m_stack; // The choice of an archive, and then the comparison with it.
    QStackedWidget* m_parts;
    ChangesView* m_changes;
    TableView* m_shaders;
    ShaderDiff* m_code;
    TableView* m_sizes;
    ShaderTable* m_costs;
    CoverageView* m_coverage;
    QList<QPointer<Document>> m_offered;
    QString m_otherTitle;
    Path m_otherPath;
    SnapshotPtr m_other; // Null until its file has been read.
    bool m_isOwnLater = true;
    BuildComparisonPtr m_comparison;
};

} // namespace psokiln::ui
