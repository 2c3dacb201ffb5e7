#pragma once

#include "ui/pages/actions.h"
#include "ui/pages/page.h"

class QComboBox;
class QLabel;
class QTabWidget;

namespace psokiln::ui {

class FileMap;
class HexView;
class TableView;

/// What is wrong, where in the file, and what it takes down.
class IntegrityPage : public Page {
public:
    IntegrityPage(Document& document, const Actions& actions);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override;

private:
    void listComponents();
    void listPipelines();
    void showFile(std::uint32_t file);
    void showFinding(std::size_t index);
    void showPlace(const std::optional<Place>& place);
    void showOffset(std::uint64_t offset);

    TableView* m_findings;
    QLabel* m_detail;
    QComboBox* m_files;
    FileMap* m_map;
    QTabWidget* m_tabs;
    QLabel* m_hexTitle;
    HexView* m_hex;
    TableView* m_affected;
    TableView* m_components;
    TableView* m_pipelines;
};

} // namespace psokiln::ui
