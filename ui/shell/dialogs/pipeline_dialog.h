#pragma once

#include "recipe/recipe.h"
#include "ui/support/calculation.h"

#include <QDialog>

class QComboBox;
class QGridLayout;
class QLineEdit;
class QPushButton;
class QSpinBox;

namespace psokiln::ui {

class Banner;
class FeatureList;

/// Uses the DXC that the user has browsed to, if it is still there.
void restoreDxcChoice();

/// Asks for a pipeline's name and a shader for each stage, and offers the entry points and switches that the files
/// have.
class PipelineDialog : public QDialog {
public:
    enum class Purpose : std::uint8_t { create, edit, takeOver };

    /// The entry's paths are relative to the recipe's folder.
    PipelineDialog(const Recipe& recipe, PipelineEntry entry, Purpose purpose, QWidget* parent);

    /// Shows which stages an imported pipeline has, and keeps where no file is given.
    void markStagesOf(const Pipeline& imported);
    /// Also asks where to save a new project. With the title of an open one, it offers to add to that instead.
    void askForProject(const Path& suggestion, const QString& openProject, HlslRoute itsRoute);
    /// Empty if the pipeline is for the open project.
    Path projectPath() const;
    /// The options that were chosen for a new project.
    const HlslOptions& hlslOptions() const { return m_paths.hlsl; }

    /// What the dialog does not show stays as it was given.
    PipelineEntry entry() const;
    void showError(const Error& error);

protected:
    void changeEvent(QEvent* event) override;

private:
    struct Row {
        Stage stage;
        QLineEdit* file;
        QComboBox* entry;
        QLineEdit* defines;
    };

    QLineEdit* addFileRow(const QString& title);
    void addStageRow(Stage stage);
    void addArrayCountRow();
    std::string spellingOf(const QLineEdit& file) const;
    void addIncludeRow();
    void addCompilerRow();
    void lookForDxc(const Path& library);
    PipelineEntry entryWithoutFeatures() const;
    void readSources();

    Recipe m_paths; // Only its folder, its include folders and its compiler.
    PipelineEntry m_given;
    Banner* m_banner;
    QGridLayout* m_grid;
    QLineEdit* m_name;
    QLineEdit* m_includes = nullptr;
    FeatureList* m_features = nullptr; // An imported pipeline has none.
    QComboBox* m_compiler = nullptr;
    QPushButton* m_findDxc = nullptr;
    QLineEdit* m_rootSignature = nullptr;
    QLineEdit* m_project = nullptr;
    QSpinBox* m_arrayCount = nullptr; // Made only once it is known to be needed.
    std::vector<Row> m_rows;
    Calculation m_scanning{this};
    Calculation m_probing{this};
};

} // namespace psokiln::ui
