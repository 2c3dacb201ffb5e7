#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/page.h"

class QComboBox;
class QLabel;
class QTabWidget;

namespace psokiln::ui {

class ChecksumTable;
class FileMap;
class HexView;
class TableView;

/// What is wrong, where in the file, and which pipelines that stops. It shows real files: those that were opened, and
/// the output of a recipe or of a rebake.
class IntegrityPage : public Page {
    Q_OBJECT

public:
    IntegrityPage(Document& document, const Actions& actions);

    /// Shows a finding, if there is one, and selects a pipeline that it stops.
    void chooseFinding(std::size_t index);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;
    void showEvent(QShowEvent* event) override;

private:
    struct ShownFile {
        SnapshotPtr snapshot;
        std::uint32_t file = 0;

        bool operator==(const ShownFile&) const = default;
    };
    struct ShownFinding : Finding {
        SnapshotPtr snapshot;
    };

    void followOutput();
    void showVerdict();
    /// Selects the document's pipeline of the same name.
    void select(const Snapshot& holder, PipelineIndex pipeline);
    void showFile(int choice);
    void showFinding(std::size_t index);
    void showPlace(const SnapshotPtr& snapshot, const std::optional<Place>& place);
    void showOffset(std::uint64_t offset);

    QLabel* m_icon;
    QLabel* m_verdict;
    TableView* m_findings;
    QLabel* m_detail;
    QComboBox* m_files;
    FileMap* m_map;
    QTabWidget* m_tabs;
    QLabel* m_hexTitle;
    HexView* m_hex;
    TableView* m_affected;
    ChecksumTable* m_components;
    ChecksumTable* m_pipelines;
    QWidget* m_findingsPane;
    std::optional<FileStamp> m_outputStamp; // None if there is no output, or it is among the files that were opened.
    Result<SnapshotPtr> m_output;
    std::vector<ShownFile> m_choices;
    std::shared_ptr<const std::vector<ShownFinding>> m_found;
    std::size_t m_finding = 0;
    ShownFile m_shown;
    DiskWatcher m_watcher;
    Calculation m_reading{this};
};

} // namespace psokiln::ui
