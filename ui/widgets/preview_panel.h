#pragma once

#include "ui/support/previewer.h"

#include <QWidget>

class QComboBox;
class QLabel;

namespace psokiln::ui {

class PictureGrid;

/// The preview with its controls. While one is being drawn, only the latest request waits behind it.
class PreviewPanel : public QWidget {
public:
    /// `extra` joins the row of controls.
    explicit PreviewPanel(Previewer& previewer, QWidget* extra = nullptr);

    void setSubjects(Result<std::vector<Subject>> subjects);

private:
    QComboBox* addChoices(const QString& name, std::span<const ViewChoice> choices);
    void request();
    void present(const Result<Preview>& preview);

    Previewer& m_previewer;
    QComboBox* m_scene;
    QComboBox* m_backdrop;
    QComboBox* m_channel;
    PictureGrid* m_pictures;
    QLabel* m_notes;
    std::vector<Subject> m_subjects;
    View m_view;
    bool m_isDrawing = false;
    bool m_isStale = false;
};

} // namespace psokiln::ui
