#include "pso/text.h"
#include "support/test_main.h"
#include "window_driver.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTabWidget>

using namespace psokiln;
using namespace psokiln::test;

class ShadersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsFindsDiffsAndExports()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(sample("emberfall.psoa"));
        user.showPage(PageId::shader);
        const auto& code = user.find<QPlainTextEdit>("Code");
        QTRY_VERIFY(user.find<QPlainTextEdit>("Shader facts").toPlainText().contains("entry point standard"));
        user.find<QTabWidget>("Shader details").setCurrentIndex(3);
        QTest::keyClicks(&user.find<QComboBox>("Form"), "H");
        QTRY_VERIFY(code.toPlainText().contains("cbuffer"));

        user.type(user.find<QLineEdit>("Find in code"), "sv_target");
        QCOMPARE(code.textCursor().selectedText(), "SV_Target");
        user.pickFile(scratch / "rock.hlsl");
        WindowDriver::clickButton(user.window(), "export");
        QCOMPARE(std::string(pso::asText(contentOf(scratch / "rock.hlsl"))), code.toPlainText().toStdString());

        auto& other = user.find<QComboBox>("Diff with");
        user.type(*other.lineEdit(), "opaque/prop");
        QTest::keyClick(&other, Qt::Key_Return);
        QTRY_VERIFY(code.toPlainText().startsWith("@@"));
    }

    void anEditedSourceIsNoticedAndARebakeOffered()
    {
        const Scratch scratch;
        scratch.copyFolder(sample(""));
        WindowDriver user;
        user.open(scratch / "emberfall.pso.json");
        QCOMPARE(user.text("File state"), "");
        scratch.write("shaders/sprite.hlsl",
                      pso::replaced(pso::asText(contentOf(scratch / "shaders/sprite.hlsl")), "* 400", "* 300"));
        QTRY_VERIFY_WITH_TIMEOUT(user.message().startsWith("sprite.hlsl changed"), 60'000);
        WindowDriver::clickButton(*user.window().currentView(), "offer");
        user.waitUntilIdle();
        QVERIFY(user.message().contains("Changed"));
    }

    void buildsANewPipelineFromSources()
    {
        const Scratch scratch;
        WindowDriver user;
        user.open(scratch.copy(testData("v1/small.psoa")));
        const QString source = pathText(sample("shaders/sprite.hlsl"));
        user.onDialog([&](QWidget& dialog) {
            for (const auto& [field, text] : {std::pair<QString, QString>{"Pipeline name", "spark"},
                                              {"Vertex shader", source},
                                              {"Vertex shader entry", "billboard"},
                                              {"Pixel shader", source},
                                              {"Pixel shader entry", "mistyped"}})
                user.type(user.find<QLineEdit>(field, &dialog), text);
            WindowDriver::clickButton(dialog, "accept");
        });
        user.onDialog([&](QWidget& dialog) {
            user.type(user.find<QLineEdit>("Pixel shader entry", &dialog), "textured");
            WindowDriver::clickButton(dialog, "accept");
        });
        user.chooseMenu({"newPipeline"});
        QCOMPARE(valueOf(user.archive(), "spark", "vertex.attr1.format"), "R32G32_SFLOAT");
        user.press(QKeySequence("Ctrl+B"));
        QCOMPARE(openFile(scratch / "small.psoa").size(), 7U);
    }

    void bakesForAGpuAndSplitsAVariantWhoseCodeDiffers()
    {
        REQUIRE_LINUX("RADV");
        const Scratch scratch;
        WindowDriver user;
        user.open(testData("v1/small.psoa"));
        user.press(QKeySequence::New);
        user.chooseValue("blend.rt0.write_mask", "None");
        user.pickFile(scratch / "gfx8.psoa");
        user.chooseMenu({"amd-gfx8"});
        QCOMPARE(user.archive().target, "amd-gfx8");
        QVERIFY(!pipelineOf(user.archive(), "panel/variant").isVariant());
        user.showPage(PageId::shader);
        QVERIFY(!user.find<QWidget>("Occupancy").parentWidget()->isHidden());
        user.find<QTabWidget>("Shader details").setCurrentIndex(4);
        QTRY_VERIFY(WindowDriver::leaves(user.find<QAbstractItemView>("All shaders"), 6).front().toInt() > 0);
    }
};

KILN_TEST(ShadersTest)
#include "shaders_test.moc"
