#include "ui/support/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace psokiln::ui {
namespace {

class KilnStyle : public QProxyStyle {
public:
    KilnStyle() : QProxyStyle("Fusion") {}

    /// Narrower tabs let every page's fit a small window.
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override
    {
        return metric == PM_TabBarTabHSpace ? 2 * spacing::usual : QProxyStyle::pixelMetric(metric, option, widget);
    }

    /// Fusion cuts a long column heading off with no sign that it goes on.
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override
    {
        const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
        if (element != CE_HeaderLabel || !header) {
            QProxyStyle::drawControl(element, option, painter, widget);
            return;
        }
        QStyleOptionHeader elided = *header;
        elided.text = painter->fontMetrics().elidedText(header->text, Qt::ElideRight, header->rect.width());
        QProxyStyle::drawControl(element, &elided, painter, widget);
    }

    /// Fusion marks pressed buttons, and outlines check boxes and radio buttons, in a shade of the background. That
    /// vanishes in a dark theme.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_PanelButtonTool && option->state & State_On)
            painter->fillRect(option->rect.adjusted(1, 1, -1, -1),
                              mixed(option->palette.color(QPalette::Button), colors::selected, 0.4));
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton)
            return;
        painter->save();
        painter->setPen(mixed(option->palette.color(QPalette::Text), option->palette.color(QPalette::Base), 0.55));
        painter->setBrush(Qt::NoBrush);
        painter->setRenderHint(QPainter::Antialiasing);
        const double radius = element == PE_IndicatorRadioButton ? option->rect.width() / 2.0 : 0;
        painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
        painter->restore();
    }
};

} // namespace

void applyTheme(Theme theme)
{
    const bool dark = theme == Theme::dark;
    const QColor window = dark ? QColor(0x2b, 0x2d, 0x31) : QColor(0xf1, 0xf2, 0xf4);
    const QColor base = dark ? QColor(0x1e, 0x20, 0x23) : QColor(Qt::white);
    const QColor text = dark ? QColor(0xe4, 0xe6, 0xe9) : QColor(0x1d, 0x21, 0x26);
    QPalette palette(dark ? window.lighter(125) : window, window);
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, mixed(base, text, 0.035));
    palette.setColor(QPalette::Highlight, colors::selected);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, dark ? QColor(0x7d, 0xb4, 0xf5) : QColor(0x1a, 0x5f, 0xb4));
    palette.setColor(QPalette::PlaceholderText, mixed(text, base, dark ? 0.3 : 0.42));
    for (const auto role : {QPalette::Text, QPalette::WindowText, QPalette::ButtonText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, mixed(text, base, 0.58));
    }
    QApplication::setStyle(new KilnStyle);
    QApplication::setPalette(palette);
}

QIcon icon(const char* name)
{
    static QHash<QByteArray, QIcon> icons;
    QIcon& found = icons[name];
    if (found.isNull())
        found = QIcon(QString(":/icons/%1.svg").arg(name));
    return found;
}

QIcon iconOf(Status status)
{
    constexpr std::array names{"good", "unchecked", "warning", "damaged"};
    return icon(names[static_cast<std::size_t>(status)]);
}

QIcon iconOf(Severity severity)
{
    constexpr std::array names{"note", "warning", "damaged"};
    return icon(names[static_cast<std::size_t>(severity)]);
}

QString wordFor(Status status)
{
    constexpr std::array words{"Good", "No CRC", "Incomplete", "Damaged"};
    return words[static_cast<std::size_t>(status)];
}

QString wordFor(Severity severity)
{
    constexpr std::array words{"Note", "Warning", "Error"};
    return words[static_cast<std::size_t>(severity)];
}

QColor mixed(const QColor& from, const QColor& to, double share)
{
    const auto mix = [share](int a, int b) { return qRound(a + (b - a) * share); };
    return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor dimText(const QPalette& palette)
{
    return palette.color(QPalette::PlaceholderText);
}

QColor tinted(const QPalette& palette, const QColor& color)
{
    return mixed(palette.color(QPalette::Base), color, 0.22);
}

QFont fontOf(TextStyle style)
{
    constexpr pso::EnumArray<TextStyle, double, 4> scales{{0.85, 1, 1, 1.2}};
    QFont font = QApplication::font();
    font.setPointSizeF(font.pointSizeF() * scales[style]);
    font.setBold(style >= TextStyle::heading);
    return font;
}

QColor ReuseStep::color(const QPalette& palette) const
{
    return mixed(palette.color(QPalette::Base), colors::amount, strength);
}

std::span<const ReuseStep> reuseSteps()
{
    static const ReuseStep steps[] = {
        {1, "1", 0.2}, {2, "2", 0.35}, {5, "3–5", 0.5}, {10, "6–10", 0.66}, {50, "11–50", 0.82}, {SIZE_MAX, "51+", 1},
    };
    return steps;
}

std::size_t reuseStepOf(std::size_t users)
{
    return static_cast<std::size_t>(std::ranges::lower_bound(reuseSteps(), users, {}, &ReuseStep::most) -
                                    reuseSteps().begin());
}

} // namespace psokiln::ui
