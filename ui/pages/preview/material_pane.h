#pragma once

#include "device/shot.h"
#include "ui/pages/page.h"

class QLabel;
class QScrollArea;

namespace psokiln::ui {

class ParameterRow;

/// What the preview feeds the selection's shaders with. Its edits go to the recipe.
class MaterialPane : public Page {
public:
    explicit MaterialPane(Document& document);

    void setParameters(const std::vector<Parameter>& parameters, const std::vector<Swatch>& swatches);
    /// Meshes and images, each for the slot that suits it. They wait for the selection's parameters.
    void takeFiles(std::span<const Path> files);

protected:
    void showSelection() override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void buildRows();
    void placeWaitingFiles();
    void change(const MaterialSetting& setting,
                Result<> (RecipeEditor::*how)(const std::string&, const MaterialSetting&));

    QLabel* m_reach;
    QScrollArea* m_scroll;
    std::vector<Parameter> m_parameters;
    std::vector<Swatch> m_swatches;
    std::vector<ParameterRow*> m_rows;                      // One row for each of the first parameters.
    std::optional<std::vector<std::string>> m_parametersOf; // The pipeline that was current when they came.
    std::vector<Path> m_waitingFiles;
    int m_gesture = 0; // Numbers the drags, so that each is one undo step.
};

} // namespace psokiln::ui
