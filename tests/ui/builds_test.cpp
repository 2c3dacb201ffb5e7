#include "pso/text.h"
#include "recipe/derive.h"
#include "support/test_main.h"
#include "support/unreal_files.h"
#include "window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabBar>

using namespace psokiln;
using namespace psokiln::test;

/// The window with more than one archive, or more than one version of it.
class BuildsTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");
    const Blob m_later = encoded(
        must(deriveVariants(openProject(m_small), {.base = "panel", .presets = {"wireframe"}})).project.archive(),
        ".psoa");

private Q_SLOTS:
    void oneClickCoversAMiss()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(m_small);
        user.pickFile(scratch.write("capture.psoa", m_later));
        user.chooseMenu({"compareArchive"});
        QTRY_VERIFY(user.text("Builds summary").startsWith("0 added, 1 removed, 0 changed"));
        user.find<QTabBar>("Comparisons").setCurrentIndex(3);
        WindowDriver::clickButton(user.window(), "swapBuilds");
        QCOMPARE(user.text("Compared builds"), "Shipped: small.psoa (this tab)\nNeeded by: capture.psoa");
        QTRY_COMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Causes of misses")),
                     (QStringList{"Any cause", "Fill"}));
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Nearest")).front(), "panel");
        WindowDriver::clickButton(user.window(), "addVariant");
        QTRY_COMPARE(user.text("Builds summary"), "Of 7 pipelines: 7 covered, 0 need a compile.");
    }

    void whatAnOpenTabLacksIsAddedAndMissedAndACauseFiltersIt()
    {
        const Scratch scratch;
        const Project later = must(deriveVariants(openProject(scratch.write("a.psoa", m_later)),
                                                  {.base = "panel", .presets = {"multiply"}}))
                                  .project;
        WindowDriver user;
        user.open(m_small);
        user.open(scratch.write("later.psoa", encoded(later.archive(), ".psoa")));
        user.showPage(PageId::builds);
        auto& tabs = user.find<QAbstractItemView>("Open tabs");
        user.click(tabs, user.rowOf(tabs, "small.psoa"));
        QTRY_VERIFY(user.text("Builds summary").startsWith("2 added"));

        user.find<QTabBar>("Comparisons").setCurrentIndex(3);
        const auto& misses = user.find<QAbstractItemView>("Misses");
        QCOMPARE(WindowDriver::leaves(misses).size(), 2);
        auto& causes = user.find<QAbstractItemView>("Causes of misses");
        user.click(causes, user.rowOf(causes, "Fill"));
        QCOMPARE(WindowDriver::leaves(misses), QStringList{"panel/wireframe"});
        user.click(causes, user.rowOf(causes, "Any cause"));
        QCOMPARE(WindowDriver::leaves(misses).size(), 2);
    }

    void aChangedShaderShowsItsCode()
    {
        const Scratch scratch;
        scratch.copyFolder(sample(""));
        const std::string source(pso::asText(contentOf(scratch / "shaders/surface.hlsl")));
        scratch.write("shaders/surface.hlsl", pso::replaced(source, "(0.6 + pulse)", "(0.75 + pulse)"));
        WindowDriver user;
        user.open(scratch / "emberfall.pso.json");
        user.pickFile(sample("emberfall.psoa"));
        user.chooseMenu({"compareArchive"});
        QTRY_COMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Changed fields"), 2),
                     QStringList{"surface.hlsl:emissive, with other code"});
        QTRY_VERIFY(
            user.find<QPlainTextEdit>("Changed code").toPlainText().contains(QRegularExpression(R"(\n\+.*0\.75)")));
    }

    void mergesAndPrunesIntoNewFiles()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(m_small);
        user.pickFile(scratch.write("later.psoa", m_later));
        user.answer("write");
        user.pickFile(scratch / "merged.psoa");
        user.chooseMenu({"merge"});
        QCOMPARE(user.document().title(), "merged.psoa");
        QCOMPARE(user.archive().size(), 7U);

        user.type(user.find<QLineEdit>("Search"), "wireframe");
        user.answer("ok");
        user.answer("write");
        user.pickFile(scratch / "pruned.psoa");
        user.chooseMenu({"prune"});
        QCOMPARE(namesOf(user.archive()), (QStringList{"panel", "panel/wireframe"}));
    }

    void aChangedFileReloadsOrAsks()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(m_small));
        user.select("count");
        scratch.write("small.psoa", m_later);
        QTRY_COMPARE(user.archive().size(), 7U);
        QCOMPARE(user.text("Inspected pipeline"), "count");

        user.press(QKeySequence::New);
        scratch.copy(m_small);
        QTRY_VERIFY(user.message().contains("still shows"));
        QCOMPARE(user.archive().size(), 8U);
        WindowDriver::clickButton(user.window(), "offer");
        user.waitUntilIdle();
        QCOMPARE(namesOf(user.archive(), "variant") + namesOf(user.archive(), "wireframe"),
                 QStringList{"count/variant"});
    }

    void buildsAreGroupedAndSwap()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(m_small);
        user.pickFile(scratch.write("later.psoa", m_later));
        user.chooseMenu({"compareArchive"});
        const auto& changes = user.find<QAbstractItemView>("Changes");
        QTRY_COMPARE(WindowDriver::leaves(changes), QStringList{"Removed"});
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Changed groups")), QStringList{"flat.ps.spv"});
        WindowDriver::clickButton(user.window(), "swapBuilds");
        QTRY_COMPARE(WindowDriver::leaves(changes), QStringList{"Added"});
        QCOMPARE(user.text("Compared builds"), "Earlier: small.psoa (this tab)\nLater: later.psoa");
    }

    void aPastedOrDroppedLogNamesItsMisses()
    {
        const Scratch scratch;
        const UnrealGame game;
        WindowDriver user;
        user.open(game.writeInto(scratch));
        const auto& misses = user.find<QAbstractItemView>("Logged misses");
        const std::string line = "LogRHI: Display: Encountered a new graphics PSO: ";
        QApplication::clipboard()->setText(QString::fromStdString(line + game.moss));
        user.press(QKeySequence::Paste);
        QTRY_COMPARE(WindowDriver::leaves(misses, 1), QStringList{"M_Moss"});
        QVERIFY(misses.isVisible());

        user.open(scratch.write("Game.log", line + game.twoSidedRock));
        QTRY_COMPARE(WindowDriver::leaves(misses, 1), QStringList{"M_Rock"});
        UnrealCache bundle;
        bundle.addGraphics(1, 2);
        user.pickFile(scratch.write("bundle/Game.stable.upipelinecache", bundle.bytes()));
        WindowDriver::clickButton(user.window(), "chooseBundle");
        QTRY_COMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Fields against the bundle"), 1),
                     QStringList{"Back"});
    }

    void aUnityFileShowsWhatMultipliesItsCount()
    {
        REQUIRE_CORPUS();
        WindowDriver user;
        user.open(corpus("unity/urp-metal.graphicsstate"));
        QCOMPARE(WindowDriver::leaves(user.find<QAbstractItemView>("Unused")).size(), 55);
        auto& keywords = user.find<QAbstractItemView>("Keyword");
        user.click(keywords, keywords.model()->index(0, 0));
        user.press(QKeySequence("Ctrl+Shift+A"));
        QCOMPARE(QString::number(user.document().selection().pipelines().size()), keywords.model()->index(0, 2).data());
    }
};

KILN_TEST(BuildsTest)
#include "builds_test.moc"
