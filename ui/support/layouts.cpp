#include "ui/support/layouts.h"

#include "ui/support/theme.h"

#include <QGridLayout>
#include <QScreen>

namespace psokiln::ui {
namespace {

QBoxLayout* box(QBoxLayout::Direction direction, std::initializer_list<LayoutItem> items, int margin)
{
    auto* layout = new QBoxLayout(direction);
    layout->setContentsMargins(margin, margin, margin, margin);
    layout->setSpacing(spacing::usual);
    for (const LayoutItem& item : items) {
        if (item.widget)
            layout->addWidget(item.widget, item.stretch);
        else if (item.layout)
            layout->addLayout(item.layout, item.stretch);
        else
            layout->addStretch(item.stretch);
    }
    return layout;
}

} // namespace

QBoxLayout* row(std::initializer_list<LayoutItem> items, int margin)
{
    return box(QBoxLayout::LeftToRight, items, margin);
}

QBoxLayout* column(std::initializer_list<LayoutItem> items, int margin)
{
    return box(QBoxLayout::TopToBottom, items, margin);
}

QWidget* widgetWith(QLayout* layout)
{
    auto* widget = new QWidget;
    widget->setLayout(layout);
    return widget;
}

QLayout* overlaid(QWidget* under, std::initializer_list<QWidget*> over)
{
    auto* layout = new QGridLayout;
    layout->setContentsMargins({});
    layout->addWidget(under, 0, 0);
    QBoxLayout* stack = column({{}}, spacing::page);
    for (QWidget* each : over)
        stack->addWidget(each);
    layout->addLayout(stack, 0, 0);
    return layout;
}

void resizeWithinScreen(QWidget& window, const QSize& wanted)
{
    constexpr QSize frame(0, 32); // For its title bar.
    window.resize(wanted.boundedTo(window.screen()->availableSize() - frame));
}

QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<LayoutItem> items)
{
    constexpr int largerThanAnyScreen = 100; // Sizes that do not fit are scaled in proportion.
    auto* result = new QSplitter(orientation);
    result->setChildrenCollapsible(false);
    QList<int> sizes;
    for (const LayoutItem& item : items) {
        result->addWidget(item.widget ? item.widget : widgetWith(item.layout));
        sizes.append(item.stretch * largerThanAnyScreen);
    }
    result->setSizes(sizes);
    return result;
}

} // namespace psokiln::ui
