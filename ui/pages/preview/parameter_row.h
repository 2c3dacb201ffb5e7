#pragma once

#include "device/shot.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QToolButton;

namespace psokiln::ui {

class NumberSlider;

/// The editor of one parameter of a material. A mesh and a texture take dropped files.
class ParameterRow : public QWidget {
    Q_OBJECT

public:
    explicit ParameterRow(Parameter parameter);

    /// `isChosen` is true for a setting of the user's, which can be reset. Emits nothing.
    void showSetting(const MaterialSetting& setting, bool isChosen, std::span<const Swatch> swatches);

Q_SIGNALS:
    void changed(const psokiln::MaterialSetting& setting);
    /// The changes from here on are another gesture.
    void finished();
    void resetWanted();

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void listSources();
    void chooseSource();
    void browse();
    void chooseColor();
    /// Changes the source, as a gesture of its own.
    void takeSource(const std::string& source);
    std::vector<double> numbers() const;

    Parameter m_parameter;
    MaterialSetting m_shown;
    QLabel* m_name;
    QComboBox* m_source;
    QComboBox* m_option;
    QToolButton* m_swatch;
    QToolButton* m_reset;
    QWidget* m_numbers;
    std::vector<NumberSlider*> m_sliders;
};

} // namespace psokiln::ui
