#include "pso/text.h"
#include "support/test_main.h"
#include "ui/pages/preview/picture_grid.h"
#include "ui/support/text.h"
#include "ui/widgets/banner.h"
#include "window_driver.h"

#include <QColorDialog>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSlider>
#include <QSpinBox>
#include <QTabBar>

using namespace psokiln;
using namespace psokiln::test;

namespace {

constexpr int patience = 60'000;

/// Rounded to tenths, as "10 5 0".
QString middleOf(WindowDriver& user)
{
    const QImage image = user.find<ui::PictureGrid>("Preview").images().value(0);
    const QColor color =
        image.isNull() ? QColor(Qt::black) : image.pixelColor(image.width() / 2 + 3, image.height() / 2 + 3);
    return QString("%1 %2 %3")
        .arg(qRound(10 * color.redF()))
        .arg(qRound(10 * color.greenF()))
        .arg(qRound(10 * color.blueF()));
}

void rewrite(const Scratch& scratch, const char* file, const char* from, const char* to)
{
    scratch.write(file, pso::replaced(pso::asText(contentOf(scratch / file)), from, to));
}

} // namespace

/// From an artist's shader file to a picture of their material.
class OwnMaterialTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aDroppedShaderBecomesAProjectWithAMaterial()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("preview"));
        QImage orange(8, 8, QImage::Format_RGB32);
        orange.fill(QColor(255, 153, 0));
        QVERIFY(orange.save(pathText(scratch / "orange.jpg")));

        WindowDriver user;
        user.onDialog([&](QWidget& dialog) {
            QCOMPARE(user.find<QLineEdit>("Vertex shader entry", &dialog).text(), "VSMain");
            QTRY_COMPARE(user.find<QComboBox>("Pixel shader entry points", &dialog).count(), 4);
            WindowDriver::clickButton(dialog, "accept");
        });
        user.open(scratch / "lava.hlsl");
        QCOMPARE(user.document().title(), "lava.pso.json");
        QTRY_COMPARE_WITH_TIMEOUT(
            user.text("Preview notes"),
            "Drawn with the pipeline's own shaders. The mesh, textures and colours are stand-ins.", patience);
        user.press(QKeySequence("Ctrl+B"));

        WindowDriver::drop(user.find<QWidget>("albedoMap slot"), scratch / "orange.jpg");
        QTRY_COMPARE(middleOf(user), "10 6 0");
        auto& glow = user.find<QSlider>("glow slider");
        for (int step = 0; step < 5; ++step)
            QTest::keyClick(&glow, Qt::Key_PageDown);
        QTRY_COMPARE(middleOf(user), "5 3 0");
        user.onDialog([](QWidget& dialog) {
            static_cast<QColorDialog&>(dialog).setCurrentColor(Qt::red);
            WindowDriver::clickButton(dialog, "ok");
        });
        WindowDriver::clickButton(user.window(), "tint colour");
        user.waitUntilIdle();
        QTRY_COMPARE(middleOf(user), "5 0 0");
        QCOMPARE(user.text("File state"), "Recipe unsaved");

        user.press(QKeySequence::Undo);
        user.press(QKeySequence::Undo);
        QTRY_COMPARE(middleOf(user), "10 6 0");
        user.press(QKeySequence::Save);
        QCOMPARE(must(readRecipeFile(scratch / "lava.pso.json")).previews.at(0).material.at(0).source, "orange.jpg");

        scratch.write("orange.jpg", "not an image");
        QTRY_VERIFY(static_cast<ui::Banner&>(user.find<QFrame>("Preview error")).text().startsWith("orange.jpg"));
        WindowDriver::clickButton(user.window(), "albedoMap reset");
        QTRY_VERIFY(user.find<QFrame>("Preview error").isHidden());
    }

    void aShadertoyShaderTakesAChannelAndItsSamplerCanBeSet()
    {
        const Scratch scratch;
        WindowDriver user;
        user.onDialog([](QWidget& dialog) { WindowDriver::clickButton(dialog, "accept"); });
        user.open(
            scratch.write("toy.frag", "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel0, vec2(1.25)); }"));
        QTRY_VERIFY_WITH_TIMEOUT(user.window().findChild<QWidget*>("iChannel0 slot"), patience);
        const Blob redThenBlue{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0, 0, 0, 255, 255, 0, 0};
        WindowDriver::drop(user.find<QWidget>("iChannel0 slot"), scratch.write("flow_mask.tga", redThenBlue));
        QTRY_COMPARE(middleOf(user), "10 0 0");
        QCOMPARE(user.find<QComboBox>("iChannel0 option").currentText(), "Data (linear)");

        QTest::keyClick(&user.find<QComboBox>("iChannel0 sampler source"), Qt::Key_Down);
        QTRY_COMPARE(middleOf(user), "0 0 10");
        QTest::keyClick(&user.find<QComboBox>("iChannel0 sampler option"), Qt::Key_Down);
        user.waitUntilIdle();
        user.press(QKeySequence::Save);
        QCOMPARE(jsonOf(scratch / "toy.pso.json")["previews"][0]["samplers"]["iChannel0"].toVariant().toStringList(),
                 QStringList({"clamp", "point"}));
    }

    void aProjectWithAnErrorOpensAtIt()
    {
        const Scratch scratch;
        scratch.copy(testData("preview/plain.vert"));
        scratch.write("toy.frag", "// Rings.\nvoid mainImage(out vec4 o, vec2 p) {\n    o = vec4(iTme);\n}\n");
        WindowDriver user;
        user.open(scratch.write("toy.pso.json", R"({"version": 1, "pipelines": [{"name": "toy",
            "shaders": {"vs": "plain.vert", "ps": "toy.frag"}, "state": {"targets.rt0": "R8G8B8A8_UNORM"}}]})"));
        const auto& source = user.find<QPlainTextEdit>("Source");
        QTRY_VERIFY(source.isVisible());
        QCOMPARE(source.textCursor().blockNumber() + 1, 3);
        const auto& error = static_cast<ui::Banner&>(user.find<QFrame>("Compile error"));
        QVERIFY(error.text().contains("toy.frag, line 3"));

        rewrite(scratch, "toy.frag", "iTme", "iTime");
        QTRY_COMPARE_WITH_TIMEOUT(user.archive().size(), 1U, patience);
        QTRY_VERIFY(!error.isVisible());
        QVERIFY(user.document().currentPipeline());
    }

    void dxcIsOfferedOnlyWhereItIsFound()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("preview"));
        const QByteArray realDxc = qgetenv("PSOKILN_DXC");
        qputenv("PSOKILN_DXC", "nowhere");
        WindowDriver user;
        user.onDialog([&](QWidget& dialog) {
            const auto& compiler = user.find<QComboBox>("HLSL compiler", &dialog);
            QTRY_VERIFY(user.find<QWidget>("findDxc", &dialog).isVisible());
            user.pickFile(scratch / "frame.hlsli");
            WindowDriver::clickButton(dialog, "findDxc");
            QTRY_VERIFY(static_cast<ui::Banner&>(user.find<QFrame>("Pipeline error", &dialog))
                            .text()
                            .contains("is not DXC's library"));
            QCOMPARE(compiler.count(), 1);
            if (!realDxc.isEmpty()) {
                user.pickFile(pathOf(realDxc));
                WindowDriver::clickButton(dialog, "findDxc");
                QTRY_COMPARE_WITH_TIMEOUT(compiler.currentText(), "DXC, for Vulkan", patience);
            }
            WindowDriver::clickButton(dialog, "accept");
        });
        user.open(scratch / "lava.hlsl");
        qputenv("PSOKILN_DXC", realDxc);
        QCOMPARE(user.document().recipe().hlsl.route,
                 realDxc.isEmpty() ? HlslRoute::shadercToSpirv : HlslRoute::dxcToSpirv);
    }

    void aSavedSourceReachesThePictureOrShowsItsError()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("preview"));
        WindowDriver user;
        user.open(scratch / "game.pso.json");
        user.showPage(PageId::variant);
        QTRY_COMPARE_WITH_TIMEOUT(middleOf(user), "4 2 1", patience);
        rewrite(scratch, "lava.hlsl", "* tint * glow", "* tint.bgra * glow");
        QTRY_COMPARE_WITH_TIMEOUT(middleOf(user), "1 2 4", patience);

        rewrite(scratch, "frame.hlsli", "float glow;", "flaot glow;");
        QTRY_VERIFY_WITH_TIMEOUT(user.message().startsWith("frame.hlsli:9 does not compile"), patience);
        QTest::keyClick(&user.find<QWidget>("Preview"), Qt::Key_Left);
        QCOMPARE(middleOf(user), "1 2 4");
        WindowDriver::clickButton(*user.window().currentView(), "offer");
        const auto& source = user.find<QPlainTextEdit>("Source");
        QVERIFY(source.isVisible());
        QCOMPARE(source.extraSelections().at(0).cursor.blockNumber(), 8);

        rewrite(scratch, "frame.hlsli", "flaot glow;", "float glow;");
        QTRY_VERIFY_WITH_TIMEOUT(source.extraSelections().isEmpty(), patience);
        QVERIFY(source.toPlainText().contains("float glow;"));
        const auto& interface = user.find<QAbstractItemView>("Interface");
        QTRY_VERIFY_WITH_TIMEOUT(WindowDriver::leaves(interface).contains("tint"), patience);
        QVERIFY(WindowDriver::leaves(interface).contains("uv : TEXCOORD0"));
    }

    void anOwnPipelineIsEditedWhole()
    {
        WindowDriver user;
        user.open(testData("preview/game.pso.json"));
        user.chooseValue("topology", "Lines");
        user.chooseValue("targets.rt0", "R16G16B16A16_SFLOAT");
        QCOMPARE(valueOf(user.archive(), "lava/glow", "topology"), "line");
        QCOMPARE(valueOf(user.archive(), "lava/glow", "targets.rt0"), "R16G16B16A16_SFLOAT");

        user.onDialog([&](QWidget& dialog) {
            user.type(user.find<QLineEdit>("Vertex shader defines", &dialog), "VECTOR_FIRST");
            WindowDriver::clickButton(dialog, "accept");
        });
        user.chooseMenu({"editShaders"});
        QCOMPARE(valueOf(user.archive(), "lava", "shader.vs"), valueOf(user.archive(), "vector-first", "shader.vs"));
        user.select("lava/glow");
        QVERIFY(!(user.fieldCell("topology").flags() & Qt::ItemIsEditable));
    }

    void thePictureZoomsAndWipes()
    {
        WindowDriver user;
        user.open(testData("preview/game.pso.json"));
        user.select("lava/glow");
        user.showPage(PageId::variant);
        auto& grid = user.find<ui::PictureGrid>("Preview");
        QTRY_COMPARE_WITH_TIMEOUT(grid.images().size(), 3, patience);
        QTest::keyClicks(&user.find<QComboBox>("Base and variant"), "W");
        QTRY_COMPARE(grid.images()[0].width(), grid.width());
        const QPoint left(grid.width() / 2 - 30, grid.height() / 2);
        QCOMPARE(grid.grab().toImage().pixel(left), grid.images()[0].pixel(left));
        QTest::mousePress(&grid, Qt::LeftButton, {}, grid.rect().center());
        QTest::mouseMove(&grid, {5, 5});
        QTest::mouseRelease(&grid, Qt::LeftButton, {}, {5, 5});
        QCOMPARE(grid.grab().toImage().pixel(left), grid.images()[1].pixel(left));

        const QImage before = grid.images()[0];
        QTest::keyClick(&grid, Qt::Key_Plus);
        QCOMPARE(user.find<QSpinBox>("Zoom").value(), 120);
        QTRY_VERIFY(grid.images()[0] != before);
    }

    void costsFillInWithoutABake()
    {
        REQUIRE_LINUX("RADV");
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.showPage(PageId::shader);
        auto& tabs = user.find<QTabWidget>("Shader details");
        QTest::mouseClick(tabs.tabBar(), Qt::LeftButton, {}, tabs.tabBar()->tabRect(4).center());
        QTest::keyClick(&user.find<QComboBox>("Target"), Qt::Key_Down);
        QTRY_VERIFY_WITH_TIMEOUT(user.text("Cost status").contains("Mesa's compiler"), patience);
        const QStringList registers = WindowDriver::leaves(user.find<QAbstractItemView>("All shaders"), 6);
        QVERIFY(!registers.isEmpty());
        QVERIFY(std::ranges::all_of(registers, [](const QString& it) { return it.toInt() > 0; }));
    }
};

KILN_TEST(OwnMaterialTest)
#include "own_material_test.moc"
