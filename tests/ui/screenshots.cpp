#include "recipe/derive.h"
#include "support/recordings.h"
#include "ui/support/text.h"
#include "window_driver.h"

#include <QApplication>
#include <QTabWidget>
#include <QTest>

#include <random>

/// Draws the pictures in docs/images.
int main(int argc, char** argv)
try {
    using namespace psokiln;
    using namespace psokiln::test;
    const QApplication application(argc, argv);
    WindowDriver user;
    const auto save = [&](const char* name) {
        QTest::qWait(2000); // For the preview, and for what pages work out in the background.
        user.window().grab().save(pathText(sourceFile("docs/images") / name));
    };
    user.open(sample("emberfall.pso.json"));
    QTest::qWait(4000); // For the whole gallery.
    save("overview.png");
    user.select("opaque/cliff+MOSS");
    user.find<QTabWidget>("Inspector tabs").setCurrentIndex(2);
    save("features.png");
    user.find<QTabWidget>("Inspector tabs").setCurrentIndex(0);
    user.select("opaque/rock");
    user.showPage(PageId::sharing);
    save("sharing.png");
    user.showPage(PageId::causes);
    save("causes.png");
    user.select("opaque/lava");
    user.window().currentView()->showMaterial();
    save("material.png");
    user.find<QTabWidget>("Inspector tabs").setCurrentIndex(0);
    user.select("opaque/wisp/ghost");
    save("variant.png");

    const Scratch scratch;
    const Project sources = openProject(sample("emberfall.pso.json"));
    Recipe earlier = sources.recipe();
    earlier.variants.resize(earlier.variants.size() - 3);
    earlier.pipelines[0].state = settings("depth.func=less_equal raster.cull=none");
    earlier.pipelines[2].shaders = earlier.pipelines[1].shaders;
    user.pickFile(scratch.write("last-week.psoa", encoded(must(sources.withRecipe(earlier)).archive(), ".psoa")));
    user.chooseMenu({"compareArchive"});
    QTest::qWait(500);
    auto& groups = user.find<QAbstractItemView>("Changed groups");
    user.click(groups, user.rowOf(groups, "cliff"));
    auto& changes = user.find<QAbstractItemView>("Changes");
    user.click(changes, changes.model()->index(0, 0));
    save("builds.png");

    live::News run = madeUpRun();
    std::mt19937 random(1);
    for (std::uint32_t& frame : run.frames)
        frame += random() % 3200 - 2000;
    run.names[3].text = "Back";
    user.open(scratch.write("harbour.psoa", encoded(recordingOf(run), ".psoa")));
    auto& suspects = user.find<QAbstractItemView>("Pipelines in the frame");
    user.click(suspects, suspects.model()->index(1, 0));
    save("timeline.png");

    user.chooseMenu({"openDamagedSample"});
    WindowDriver::clickButton(user.window(), "offer");
    save("integrity.png");
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
