#pragma once

#include "analysis/costs.h"
#include "ui/pages/page.h"

class QLabel;

namespace psokiln::ui {

class TableView;

/// What each keyword adds to the shaders of the selected pipeline's material, or else to those of the whole archive.
class FeatureCosts : public Page {
public:
    explicit FeatureCosts(Document& document);

    /// Without one, the counts are those of the bytecode.
    void setTarget(const MachineTarget* target);

protected:
    void showArchive() override { m_shown.reset(); }
    void showSelection() override;

private:
    QLabel* m_title;
    TableView* m_table;
    QLabel* m_status;
    const MachineTarget* m_target = nullptr;
    std::optional<std::string> m_shown; // The material, which is empty for the whole archive.
    std::vector<PipelineId> m_examples;
};

} // namespace psokiln::ui
