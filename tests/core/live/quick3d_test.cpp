#include "operations/replay.h"
#include "recipe/recipe_editor.h"
#include "support/game.h"
#include "support/test_main.h"

#include <QJsonArray>
#include <QLibraryInfo>

using namespace psokiln;
using namespace psokiln::test;

/// An engine that knows nothing of PSO Kiln, in a window of its own.
class Quick3dTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    const Path m_recording = m_scratch / "run.psoa";
    Outcome m_recorded;
    Outcome m_alone;

    /// `before` are the arguments of psokiln-cli, if that is to start it.
    Outcome runScene(std::vector<Argument> before, const char* picture, const char* variation = "plain") const
    {
        const Path first = before.empty() ? "env" : program("psokiln-cli");
        before.insert(before.end(),
                      {"xvfb-run", "--auto-servernum", "env", std::string("LD_PRELOAD=") + KILN_SANITIZER_LIBRARY,
                       "ASAN_OPTIONS=detect_leaks=0", pathOf(QLibraryInfo::path(QLibraryInfo::BinariesPath)) / "qml",
                       testData("live/scene.qml"), "--", m_scratch / picture, variation});
        return run(first, before, {"QT_QPA_PLATFORM=xcb", "QSG_RHI_BACKEND=vulkan", "QSG_RENDER_LOOP=basic"});
    }

    QJsonValue hitchAt(int frame) const
    {
        for (const QJsonValue hitch : m_recorded.json()["hitches"].toArray()) {
            if (hitch["frame"] == frame)
                return hitch;
        }
        throw std::runtime_error(fmt::format("Frame {} is no hitch: {}", frame, m_recorded.output.constData()));
    }

private Q_SLOTS:
    void initTestCase()
    {
        prepareForGames(m_scratch);
        m_alone = runScene({}, "alone.png");
        QVERIFY2(m_alone.exitCode == 0, m_alone.output);
        m_recorded = runScene({"record", "-o", m_recording, "--json", "--"}, "recorded.png");
        QVERIFY2(m_recorded.exitCode == 0, qPrintable(m_recorded.errors));
    }

    void recordingChangesNoPixelAndAddsNoValidationMessage()
    {
        QCOMPARE(contentOf(m_scratch / "recorded.png"), contentOf(m_scratch / "alone.png"));
        QCOMPARE(m_recorded.errors.count("Validation"), m_alone.output.count("Validation"));
        QCOMPARE(m_recorded.json()["left_out"], QJsonArray());
    }

    void eachPipelineReplays()
    {
        Job job;
        const Replay replay = must(operations::replay(openProject(m_recording), {}, job)).replay;
        QVERIFY(replay.entries.size() >= 3);
        QCOMPARE(replay.successes(), replay.entries.size());
    }

    void aMaterialIsBlamedForTheFrameThatItAppearsIn()
    {
        const Archive archive = openFile(m_recording);
        const QStringList glass = namesOf(archive, "first_frame=30 blend.rt0.enable=true");
        QCOMPARE(glass.size(), 1);
        QCOMPARE(hitchAt(30)["pipelines"], QJsonArray::fromStringList(glass));
        QCOMPARE(hitchAt(45)["pipelines"], QJsonArray());
        QVERIFY(m_recorded.json()["frames"].toInt() >= 60);
    }

    void anEditDrawsWhatTheEngineDoesWithThatState()
    {
        const Project project = openProject(m_recording);
        RecipeEditor editor(project);
        must(editor.set(namesOf(project.archive(), "first_frame=30").value(0).toStdString(),
                        settings("raster.cull=front")));
        const Path recipe = m_scratch.write("edits.pso.json", formatRecipe(editor.recipe()));
        const Outcome edited =
            runScene({"record", "-o", m_scratch / "second.psoa", "--apply", recipe, "--"}, "edited.png");
        QCOMPARE(edited.exitCode, 0);
        QCOMPARE(edited.errors.count("Validation"), m_alone.output.count("Validation"));
        runScene({}, "own.png", "culled");
        QCOMPARE(contentOf(m_scratch / "edited.png"), contentOf(m_scratch / "own.png"));
        QVERIFY(contentOf(m_scratch / "edited.png") != contentOf(m_scratch / "alone.png"));
    }
};

KILN_TEST(Quick3dTest)
#include "quick3d_test.moc"
