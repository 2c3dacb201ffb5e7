#pragma once

#include "ui/pages/page.h"

class QLabel;
class QPushButton;

namespace psokiln::ui {

class FeatureList;

/// The features of the selected pipeline's material. They are applied on request, since that compiles.
class FeaturesPane : public Page {
    Q_OBJECT

public:
    explicit FeaturesPane(Document& document);

Q_SIGNALS:
    void changeWanted(const psokiln::PipelineEntry& earlier, const psokiln::PipelineEntry& entry);

protected:
    void showSelection() override;

private:
    QLabel* m_title;
    QLabel* m_help;
    FeatureList* m_list;
    QPushButton* m_apply;
    std::optional<PipelineEntry> m_entry;
};

} // namespace psokiln::ui
