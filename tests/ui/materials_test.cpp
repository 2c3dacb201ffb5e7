#include "pso/text.h"
#include "support/test_main.h"
#include "ui/pages/preview/picture_grid.h"
#include "window_driver.h"

#include <QComboBox>
#include <QLineEdit>
#include <QTabBar>
#include <QTimer>

using namespace psokiln;
using namespace psokiln::test;

/// A material with features, in the window: choosing them, seeing their cost, cutting them, and budgets.
class MaterialsTest : public QObject {
    Q_OBJECT

    static constexpr int longWait = 60'000;

    static void clickTab(QTabBar& tabs, const QString& title)
    {
        for (int i = 0; i < tabs.count(); ++i) {
            if (tabs.tabText(i) == title)
                QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(i).center());
        }
        QCOMPARE(tabs.tabText(tabs.currentIndex()), title);
    }

    static void tick(WindowDriver& user, QAbstractItemView& switches, const QString& name)
    {
        switches.setCurrentIndex(user.rowOf(switches, name));
        QTest::keyClick(&switches, Qt::Key_Space);
    }

    void rewrite(const char* file, const char* from, const char* to) const
    {
        m_folder->write(file, pso::replaced(pso::asText(contentOf(*m_folder / file)), from, to));
    }

    std::optional<Scratch> m_folder;

private Q_SLOTS:
    void init() { m_folder.emplace().copyFolder(testData("features")); }

    void aNewProjectGetsItsFeaturesFromOneDialog()
    {
        WindowDriver user;
        user.onDialog([&](QWidget& dialog) {
            user.type(user.find<QLineEdit>("Vertex shader", &dialog), "mesh.vert");
            auto& folders = user.find<QLineEdit>("Include folders", &dialog);
            user.type(folders, "lib");
            Q_EMIT folders.editingFinished();
            auto& switches = user.find<QAbstractItemView>("Switches", &dialog);
            QTRY_COMPARE(WindowDriver::leaves(switches), QStringList({"SKINNED", "SHADOW", "WET", "QUALITY", "SNOW"}));
            for (const char* name : {"WET", "SNOW", "QUALITY", "SKINNED"})
                tick(user, switches, name);
            user.click(switches, user.rowOf(switches, "WET").siblingAtColumn(1));
            user.click(switches, user.rowOf(switches, "SNOW").siblingAtColumn(1), Qt::ControlModifier);
            WindowDriver::clickButton(dialog, "excludeEachOther");
            QTRY_VERIFY_WITH_TIMEOUT(
                user.text("Combination count", &dialog).startsWith("18 pipelines, 11 shaders, about"), longWait);
            WindowDriver::clickButton(dialog, "accept");
        });
        user.open(*m_folder / "rock.frag");
        QCOMPARE(user.archive().size(), 18U);
        QCOMPARE(toList(user.document().recipe().include), QStringList("lib"));
        QCOMPARE(valueOf(user.archive(), "rock+SKINNED+WET", "vertex.count"), "2");
        QCOMPARE(cli({"lint", user.document().recipePath()}).exitCode, 0);
        user.showPage(PageId::overview);
        QCOMPARE(user.find<QAbstractItemView>("Combinations").model()->rowCount(), 18);
    }

    void theInspectorChangesFeatures()
    {
        WindowDriver user;
        user.open(*m_folder / "rock.pso.json");
        clickTab(*user.find<QTabWidget>("Inspector tabs").tabBar(), "Features");
        auto& switches = user.find<QAbstractItemView>("Switches");
        QTRY_COMPARE(WindowDriver::leaves(switches, 2), QStringList({"", "", "SNOW", "", "WET"}));
        QVERIFY(!user.find<QWidget>("applyFeatures").isEnabled());
        tick(user, switches, "SNOW");
        tick(user, switches, "SHADOW");
        QTRY_VERIFY_WITH_TIMEOUT(user.text("Combination count").startsWith("12 pipelines"), longWait);
        WindowDriver::clickButton(user.window(), "applyFeatures");
        user.waitUntilIdle();
        QCOMPARE(user.message(), "Added 6 pipelines. Removed 3 pipelines.");
        QVERIFY(user.document().recipe().pipelines[0].exclusions.empty());
        user.press(QKeySequence::Undo);
        QVERIFY(!user.document().isUnsaved());
        QTRY_VERIFY_WITH_TIMEOUT(user.text("Combination count").startsWith("9 pipelines"), longWait);
    }

    void cuttingAFeatureIsOneUndoStep()
    {
        WindowDriver user;
        user.open(*m_folder / "rock.pso.json");
        QVERIFY(user.edit(
            [](RecipeEditor& it) { return it.createVariant("rock+WET", "puddle", settings("raster.cull=none")); }));
        const Recipe before = user.document().recipe();
        user.showPage(PageId::causes);
        auto& causes = user.find<QAbstractItemView>("Causes");
        user.click(causes, user.rowOf(causes, "Keyword WET").siblingAtColumn(1));
        QVERIFY(user.text("Advice").contains("As a specialization constant, WET would save 3 shaders"));
        WindowDriver::clickButton(user.window(), "cutFeature");
        user.waitUntilIdle();
        QCOMPARE(user.message(), "Cut WET. Removed 4 pipelines, with the variant puddle. Undo takes that back.");
        QCOMPARE(user.document().recipe().pipelines[0].features.size(), 2U);
        user.press(QKeySequence::Undo);
        QCOMPARE(user.document().recipe(), before);
    }

    void costsShowTheirChangeSinceTheBakeAndBetweenBuilds()
    {
        QCOMPARE(cli({"bake", *m_folder / "rock.pso.json"}).exitCode, 0);
        const Path old = m_folder->write("old.psoa", contentOf(*m_folder / "rock.psoa"));
        rewrite("rock.frag", ".xy).b;", ".xy).b + texture(puddles, gl_FragCoord.yx).b;");
        WindowDriver user;
        user.open(*m_folder / "rock.pso.json");
        user.showPage(PageId::shader);
        QTabBar& tabs = *user.find<QTabWidget>("Shader details").tabBar();
        clickTab(tabs, "Features");
        QTRY_COMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Feature costs"), 3),
                     QStringList({"0", "0", "0", "+2"}));
        clickTab(tabs, "All shaders");
        const auto samples = [&](const char* table) {
            return WindowDriver::leaves(user.find<QAbstractItemView>(table), 5);
        };
        QTRY_COMPARE(samples("All shaders").count("2 (+1)"), 3);
        user.press(QKeySequence("Ctrl+B"));
        QTRY_COMPARE(samples("All shaders").count("2"), 3);

        user.showPage(PageId::builds);
        user.pickFile(old);
        WindowDriver::clickButton(user.window(), "chooseArchive");
        clickTab(user.find<QTabBar>("Comparisons"), "Shader cost");
        QTRY_COMPARE(samples("Changed costs"), QStringList(3, "2 (+1)"));
    }

    void budgetsAreSetAndShown()
    {
        WindowDriver user;
        user.open(*m_folder / "rock.pso.json");
        user.showPage(PageId::builds);
        clickTab(user.find<QTabBar>("Comparisons"), "Budgets");
        QCOMPARE(user.text("Budgets summary"), "No budget is set");
        user.type(user.find<QLineEdit>("Amount"), "2");
        user.type(user.find<QLineEdit>("Limit for"), "keyword=WET");
        WindowDriver::clickButton(user.window(), "addLimit");
        QTRY_COMPARE(user.text("Budgets summary"), "Over budget on 1 of 1 limit.");
        auto& limits = user.find<QAbstractItemView>("Limits");
        user.click(limits, limits.model()->index(0, 0));
        QCOMPARE(user.document().selection().pipelines().size(), 3U);
        user.press(QKeySequence::Save);
        QCOMPARE(cli({"check", *m_folder / "rock.pso.json", "--json"}).json()["findings"][0]["message"].toString(),
                 user.text("Limit detail"));
        user.showPage(PageId::overview);
        QTRY_VERIFY(user.text("Budget state").startsWith("Over budget"));
        user.showPage(PageId::builds);
        WindowDriver::clickButton(user.window(), "removeLimit");
        QVERIFY(user.document().recipe().budgets.empty());
    }

    void theSelectedCombinationIsDrawnBeforeTheOthersCompile()
    {
        WindowDriver user;
        user.open(*m_folder / "rock.pso.json");
        user.select("rock+QUALITY-2");
        user.showPage(PageId::variant);
        const auto middle = [&grid = user.find<ui::PictureGrid>("Preview")] {
            const QImage image = grid.images().value(0);
            return image.isNull() ? QColor(Qt::black) : image.pixelColor(image.rect().center());
        };
        QVERIFY(user.edit([](RecipeEditor& it) { return it.set("rock+QUALITY-2", settings("raster.cull=none")); }));
        QTRY_VERIFY_WITH_TIMEOUT(middle().red() > middle().green() + 50, longWait);
        QTimer orbiting; // An older picture is then always being drawn when the new shader comes.
        orbiting.callOnTimeout([&] { Q_EMIT user.find<ui::PictureGrid>("Preview").orbited({}); });
        orbiting.start(1);
        std::optional<QColor> whenReloaded;
        connect(&user.document(), &ui::Document::changed, this, [&] { whenReloaded = middle(); });
        rewrite("rock.frag", "vec3(1, 0, 0)", "vec3(0, 1, 0)");
        QTRY_VERIFY_WITH_TIMEOUT(whenReloaded, longWait);
        QVERIFY(whenReloaded->green() > whenReloaded->red() + 50);
        QVERIFY(!user.document().freshPart());
    }

    void aSavedMistakeNamesTheCombination()
    {
        WindowDriver user;
        user.open(*m_folder / "rock.pso.json");
        rewrite("rock.frag", "texture(puddles", "texture(poodles");
        QTRY_VERIFY_WITH_TIMEOUT(user.message().startsWith("rock.frag:12 does not compile for rock+WET: "), longWait);
    }

    void anImportedRecipesSourcesAreFollowed()
    {
        WindowDriver user;
        user.open(m_folder->write("game.pso.json", R"({"version": 1, "import": "rock.pso.json"})"));
        const QString before = valueOf(user.archive(), "rock+SNOW", "shader.ps");
        rewrite("lib/weather.glsl", "0.5", "0.25");
        QTRY_VERIFY_WITH_TIMEOUT(valueOf(user.archive(), "rock+SNOW", "shader.ps") != before, longWait);
    }
};

KILN_TEST(MaterialsTest)
#include "materials_test.moc"
