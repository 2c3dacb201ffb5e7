#pragma once

#include "operations/hitches.h"
#include "ui/pages/actions.h"
#include "ui/pages/page.h"

class QLabel;
class QSpinBox;

namespace psokiln::ui {

class FrameChart;
class TableView;

/// A recording's frame times, its hitches, and the pipelines behind the chosen frame.
class TimelinePage : public Page {
    Q_OBJECT

public:
    TimelinePage(Document& document, const Actions& actions);

protected:
    PageReport report() const override;
    void showArchive() override;
    void showSelection() override { showFrames(); }

private:
    void showFrames();
    void listHitches(std::vector<std::uint32_t> hitches);
    void chooseFrame(std::uint32_t frame);
    void showChosenFrame();
    void chooseShipped();

    QLabel* m_summary;
    QLabel* m_notes;
    QSpinBox* m_frameRate;
    FrameChart* m_chart;
    TableView* m_hitchTable;
    QLabel* m_verdict;
    TableView* m_suspects;

    std::shared_ptr<const Timeline> m_shown; // Null when all has to be shown anew.
    std::optional<std::vector<std::uint32_t>> m_hitches;
    std::optional<std::uint32_t> m_chosen;
    bool m_isChosenByUser = false; // Until then it is the worst hitch.
    FrameBlame m_blame;
    SnapshotPtr m_shipped;
    std::optional<Coverage> m_coverage;
    Tasks m_opening{this};
};

} // namespace psokiln::ui
