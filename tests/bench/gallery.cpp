#include "analysis/gallery.h"

#include "benchmarks.h"
#include "ui/window_driver.h"

#include <QApplication>
#include <QThread>

#include <fmt/format.h>

namespace psokiln::bench {
using namespace test;
namespace {

/// From showing the Overview of a newly opened sample until its last picture is there. Every tile is in sight.
double secondsToFillGallery()
{
    WindowDriver user;
    user.window().resize(1920, 1400);
    user.window().open({sample("emberfall.pso.json")});
    while (!user.window().currentView())
        QApplication::processEvents();
    const auto fill = [&] {
        for (int idleTurns = 0; idleTurns < 3; QThread::usleep(200)) { // A paint asks for the next picture.
            QApplication::processEvents();
            idleTurns = user.document().thumbnails().isBusy() ? 0 : idleTurns + 1;
        }
    };
    const double seconds = secondsFor(fill, 1);
    for (const GalleryItem& item : Gallery(user.archive(), user.document().snapshot()->names()).items) {
        if (user.document().thumbnails().pictureOf(item.pipeline).isNull())
            throw std::runtime_error(item.name + " has no picture");
    }
    return seconds;
}

} // namespace

void galleryFilling()
{
    qputenv("MESA_SHADER_CACHE_DISABLE", "true");
    const Scratch cache;
    qputenv("PSOKILN_CACHE", pathText(cache.folder()).toUtf8());
    const Project project = openProject(sample("emberfall.pso.json"));
    const Gallery gallery(project.archive(), Names(project.sharedArchive()));
    const auto drawSheet = [&] {
        must(PreviewDevice().draw(must(subjectsOf(project, mapped(gallery.items, &GalleryItem::pipeline))),
                                  {.width = Thumbnail::side, .height = Thumbnail::side}));
    };
    drawSheet(); // Compiles the shaders' names, for both.
    const double sheet = secondsFor(drawSheet, 1);
    const double fresh = secondsToFillGallery();
    const double cached = secondsToFillGallery();

    fmt::print("| The sample's {} materials | ms |\n|---|--:|\n", gallery.items.size());
    for (const auto& [what, seconds] :
         {std::pair{"A contact sheet, with no window", sheet}, {"The gallery", fresh}, {"The gallery, cached", cached}})
        fmt::print("| {} | {:.0f} |\n", what, 1000 * seconds);
    fmt::print("\n");
    printGoals({{"The gallery, over the contact sheet", fresh / sheet, 1.5},
                {"The cached gallery, over the contact sheet", cached / sheet, 0.1}});
}

} // namespace psokiln::bench
