#include "ui/widgets/number_slider.h"

#include "ui/support/layouts.h"

#include <QSlider>

#include <cmath>

namespace psokiln::ui {

RealSpinBox::RealSpinBox(QWidget* parent) : QDoubleSpinBox(parent)
{
    setDecimals(8);
    setRange(-1e9, 1e9);
    setSingleStep(0.1);
    setKeyboardTracking(false);
    setAccelerated(true);
}

QString RealSpinBox::textFromValue(double value) const
{
    return locale().toString(value, 'f', QLocale::FloatingPointShortest).remove(locale().groupSeparator());
}

QSize RealSpinBox::sizeHint() const
{
    return {fontMetrics().horizontalAdvance('0') * 8, QDoubleSpinBox::sizeHint().height()};
}

NumberSlider::NumberSlider(const QString& name, Numbers numbers)
    : m_slider(named(name + tr(" slider"), new QSlider(Qt::Horizontal))),
      m_box(named(name, new RealSpinBox)),
      m_numbers(numbers)
{
    m_slider->setPageStep(numbers == Numbers::whole ? 1 : 100);
    m_slider->setSingleStep(numbers == Numbers::whole ? 1 : 10);
    if (numbers == Numbers::whole) {
        m_box->setDecimals(0);
        m_box->setSingleStep(1);
    }
    setLayout(row({{m_slider, 1}, m_box}));
    connect(m_slider, &QSlider::valueChanged, this, [this](int steps) { m_box->setValue(steps * m_step); });
    connect(m_box, &QDoubleSpinBox::valueChanged, this, &NumberSlider::valueChanged);
    connect(m_slider, &QSlider::sliderReleased, this, &NumberSlider::finished);
    connect(m_box, &QDoubleSpinBox::editingFinished, this, &NumberSlider::finished);
}

void NumberSlider::hideSlider()
{
    m_slider->hide();
    m_box->setButtonSymbols(QAbstractSpinBox::NoButtons);
    m_box->setMinimumWidth(fontMetrics().horizontalAdvance("0.000"));
}

void NumberSlider::setValue(double value)
{
    if (m_slider->isSliderDown()) // In a large document, the values that come back are behind the hand.
        return;
    const QSignalBlocker quietSlider(m_slider);
    const QSignalBlocker quietBox(m_box);
    m_box->setValue(value);
    if (m_step == 0 || value < m_slider->minimum() * m_step || value > m_slider->maximum() * m_step) {
        const bool isWhole = m_numbers == Numbers::whole;
        // A power of ten, so that the handle's place says something about the value.
        const double reach =
            std::pow(10, std::ceil(std::log10(std::max(std::abs(m_box->value()), isWhole ? 10.0 : 1.0))));
        m_step = std::max(reach / 1000, isWhole ? 1.0 : 0.0);
        m_slider->setRange(value < 0 ? -qRound(reach / m_step) : 0, qRound(reach / m_step));
    }
    m_slider->setValue(qRound(m_box->value() / m_step));
}

} // namespace psokiln::ui
