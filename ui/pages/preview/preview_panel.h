#pragma once

#include "ui/document/disk_watcher.h"
#include "ui/document/previewer.h"

#include <QElapsedTimer>
#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;
class QSpinBox;

namespace psokiln::ui {

class Banner;
class PictureGrid;

/// The preview with its controls. While one is being drawn, only the latest request waits behind it.
class PreviewPanel : public QWidget {
    Q_OBJECT

public:
    explicit PreviewPanel(Previewer& previewer);

    void setSubjects(Result<std::vector<Subject>> subjects);

    const View& view() const { return m_view; }
    /// Draws them again.
    void request();

Q_SIGNALS:
    /// Gives the first subject's parameters and textures, or none if no shader was drawn.
    void materialFound(const std::vector<psokiln::Parameter>& parameters, const std::vector<psokiln::Swatch>& swatches);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    QComboBox* addChoices(const QString& name, std::span<const ViewChoice> choices);
    void present(const Result<Preview>& preview);

    Previewer& m_previewer;
    QComboBox* m_scene;
    QComboBox* m_backdrop;
    QComboBox* m_channel;
    QComboBox* m_pairing;
    QSpinBox* m_zoom;
    QCheckBox* m_play;
    Banner* m_error;
    PictureGrid* m_pictures;
    QLabel* m_notes;
    std::vector<Subject> m_subjects;
    View m_view;
    QElapsedTimer m_sinceFrame;
    QTimer m_frames;
    DiskWatcher m_assets;
    FileVersions m_assetFiles;
    bool m_isDrawing = false;
    bool m_isStale = false;
};

} // namespace psokiln::ui
