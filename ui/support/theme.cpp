#include "ui/support/theme.h"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace psokiln::ui {
namespace {

/// Fusion outlines a check box in a shade of the background, which vanishes in a dark theme.
class KilnStyle : public QProxyStyle {
public:
    KilnStyle() : QProxyStyle("Fusion") {}

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element != PE_IndicatorCheckBox)
            return;
        painter->save();
        painter->setPen(mixed(option->palette.color(QPalette::Text), option->palette.color(QPalette::Base), 0.55));
        painter->setBrush(Qt::NoBrush);
        painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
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
    palette.setColor(QPalette::Highlight, QColor(0x2f, 0x6f, 0xc0));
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

std::span<const ReuseStep> reuseSteps()
{
    static const ReuseStep steps[] = {
        {0, "0", QColor(0xe9, 0xc9, 0x9b)},          {1, "1", QColor(0xd5, 0xdb, 0xe3)},
        {2, "2", QColor(0xb3, 0xd1, 0xee)},          {5, "3–5", QColor(0x82, 0xb5, 0xe8)},
        {10, "6–10", QColor(0x4c, 0x8b, 0xd9)},      {50, "11–50", QColor(0x2c, 0x5f, 0xb0)},
        {SIZE_MAX, "51+", QColor(0x2b, 0x37, 0x83)},
    };
    return steps;
}

std::size_t reuseStepOf(std::size_t users)
{
    return static_cast<std::size_t>(std::ranges::lower_bound(reuseSteps(), users, {}, &ReuseStep::most) -
                                    reuseSteps().begin());
}

} // namespace psokiln::ui
