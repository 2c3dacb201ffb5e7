#pragma once

#include "formats/logged_miss.h"
#include "ui/pages/page.h"

class QLabel;

namespace psokiln::ui {

class TableView;

/// The pipelines that an engine's log says were not ready, looked up in this document.
class MissesPage : public Page {
    Q_OBJECT

public:
    explicit MissesPage(Document& document);

    void showMisses(const Result<std::vector<LoggedMiss>>& logged);
    void readLog(const Path& path);

protected:
    PageReport report() const override;
    void showArchive() override;

private:
    struct Explained;

    void present(const std::shared_ptr<const Explained>& explained);
    void showMiss(std::size_t index);

    QLabel* m_summary;
    TableView* m_misses;
    QLabel* m_detail;
    TableView* m_fields;
    std::optional<std::vector<LoggedMiss>> m_logged;
    bool m_isNewLog = false; // Its first miss is selected once, and not again after each edit.
    FileVersions m_logFiles;
    Path m_bundlePath;
    std::shared_ptr<const Explained> m_explained;
    Calculation m_reading{this};
};

} // namespace psokiln::ui
