#pragma once

#include <QDoubleSpinBox>

class QSlider;

namespace psokiln::ui {

/// Shows as many decimals as the value has.
class RealSpinBox : public QDoubleSpinBox {
public:
    explicit RealSpinBox(QWidget* parent = nullptr);

    QString textFromValue(double value) const override;
    /// Leaves room for a few digits only: the largest value would make it far too wide.
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }
};

/// A slider beside a box that takes any number. The slider's range grows to hold what is typed.
class NumberSlider : public QWidget {
    Q_OBJECT

public:
    enum class Numbers : std::uint8_t { real, whole };

    NumberSlider(const QString& name, Numbers numbers);

    /// Leaves only the box, for one of several numbers in a line.
    void hideSlider();
    /// Emits nothing.
    void setValue(double value);

Q_SIGNALS:
    void valueChanged(double value);
    /// A drag has ended, or a number was entered.
    void finished();

private:
    QSlider* m_slider;
    RealSpinBox* m_box;
    double m_step = 0; // The slider's step, or 0 until it has a value.
    Numbers m_numbers;
};

} // namespace psokiln::ui
