#pragma once

#include <QBoxLayout>
#include <QSplitter>

namespace psokiln::ui {

/// A widget, a layout, or with neither an empty stretch.
struct LayoutItem {
    LayoutItem(QWidget* item, int itemStretch = 0) : widget(item), stretch(itemStretch) {}
    LayoutItem(QLayout* item, int itemStretch = 0) : layout(item), stretch(itemStretch) {}
    LayoutItem() = default;

    QWidget* widget = nullptr;
    QLayout* layout = nullptr;
    int stretch = 1;
};

QBoxLayout* row(std::initializer_list<LayoutItem> items, int margin = 0);
QBoxLayout* column(std::initializer_list<LayoutItem> items, int margin = 0);
QWidget* widgetWith(QLayout* layout);

/// Lays `over` on the bottom edge of `under`, so that showing them moves nothing.
QLayout* overlaid(QWidget* under, std::initializer_list<QWidget*> over);
/// Gives a window this size, or as much of it as the screen has room for.
void resizeWithinScreen(QWidget& window, const QSize& wanted);
/// Each item's stretch is its share of the room.
QSplitter* splitter(Qt::Orientation orientation, std::initializer_list<LayoutItem> items);

/// For a widget with a caption of its own, which screen readers use. Tests find it by this name.
template <typename Widget> Widget* withName(const QString& name, Widget* widget)
{
    widget->setObjectName(name);
    return widget;
}

/// Gives a widget without a caption the name that tests and screen readers find it by.
template <typename Widget> Widget* named(const QString& name, Widget* widget)
{
    widget->setObjectName(name);
    widget->setAccessibleName(name);
    return widget;
}

} // namespace psokiln::ui
