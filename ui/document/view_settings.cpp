#include "ui/document/view_settings.h"

#include "base/lists.h"

#include <QSettings>

namespace psokiln::ui {
namespace {

constexpr auto viewsKey = "layout/views";
constexpr auto tabsKey = "layout/tabs";
constexpr auto currentTabKey = "layout/currentTab";

auto isViewOf(const Path& file)
{
    return [path = pathText(absolutePath(file))](const QVariant& view) { return view.toMap()["path"] == path; };
}

} // namespace

QVariantMap savedViewOf(const Path& file)
{
    const QVariantList views = QSettings().value(viewsKey).toList();
    const auto found = std::ranges::find_if(views, isViewOf(file));
    return found == views.end() ? QVariantMap() : found->toMap();
}

void saveViewOf(const Path& file, QVariantMap view)
{
    constexpr int mostViews = 100;
    QVariantList views = QSettings().value(viewsKey).toList();
    views.removeIf(isViewOf(file));
    view["path"] = pathText(absolutePath(file));
    views.prepend(view);
    QSettings().setValue(viewsKey, views.mid(0, mostViews));
}

OpenTabs OpenTabs::saved()
{
    OpenTabs tabs{.current = QSettings().value(currentTabKey).toInt()};
    for (const QVariant& document : QSettings().value(tabsKey).toList()) {
        std::vector<Path> paths = mapped(document.toMap()["paths"].toStringList(), pathOf);
        if (std::ranges::all_of(paths, [](const Path& path) { return isFolder(path) || FileStamp::of(path); }))
            tabs.documents.push_back(std::move(paths));
        else if (std::ssize(tabs.documents) < tabs.current)
            --tabs.current;
    }
    return tabs;
}

void OpenTabs::save() const
{
    QVariantList all;
    for (const std::vector<Path>& paths : documents) {
        QStringList texts;
        for (const Path& path : paths)
            texts.append(pathText(absolutePath(path)));
        all.append(QVariantMap{{"paths", texts}});
    }
    QSettings().setValue(tabsKey, all);
    QSettings().setValue(currentTabKey, current);
}

} // namespace psokiln::ui
