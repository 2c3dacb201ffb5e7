#include "bake/validation.h"
#include "live/wishes.h"
#include "operations/replay.h"
#include "recipe/recipe_editor.h"
#include "state/field_diff.h"
#include "support/game.h"
#include "support/test_main.h"

#include <QFile>

#include <csignal>
#include <random>

using namespace psokiln;
using namespace psokiln::test;

/// The layer in a real program, on lavapipe, above the validation layer.
class LayerTest : public QObject {
    Q_OBJECT

    Scratch m_scratch;
    int m_recordings = 0;

    Path newOutput() { return m_scratch / fmt::format("run{}.psoa", ++m_recordings); }
    std::unique_ptr<live::Recorder> listen() { return must(live::Recorder::start({newOutput()})); }

    static PipelineIndex named(const Archive& archive, const std::string& name)
    {
        return archive.find(namesOf(archive, "material=" + name).value(0).toStdString());
    }

    /// Once the game has drawn, and all its news has come.
    static Project drawnProject(Game& game, const live::Recorder& recorder)
    {
        game.draw();
        if (!QTest::qWaitFor([&] { return recorder.read(&live::Recording::drawnNow).size() == 3; }, 30'000))
            throw std::runtime_error("The game's pipelines have not arrived.");
        return Project::ofArchive(recorder.read(&live::Recording::archive));
    }

    static Project withGlassEdited(const Project& project, std::string_view assignments)
    {
        RecipeEditor editor(project);
        must(editor.set(project.archive()[named(project.archive(), "Glass")].name, settings(assignments)));
        return must(editor.finish());
    }

    static live::Request requestOf(const Project& project)
    {
        Job job;
        return must(live::editsOf(project, job));
    }

    static QString firstObstacle(const live::Recorder& recorder)
    {
        const auto obstacles = recorder.obstacles();
        return obstacles.empty() ? "" : obstacles.begin()->second.c_str();
    }

    static void addWaysOfMaking()
    {
        QTest::addColumn<QString>("making");
        for (const char* making : {"whole", "dynamic", "libraries"})
            QTest::newRow(making) << making;
    }

private Q_SLOTS:
    void initTestCase() { prepareForGames(m_scratch); }

    void everyPipelineIsRecordedWithItsMeasuresAndReplays_data() { addWaysOfMaking(); }

    void everyPipelineIsRecordedWithItsMeasuresAndReplays()
    {
        QFETCH(QString, making);
        const Game::Frame alone = Game(making, {}).draw();
        const auto recorder = listen();
        Game game(making + " once");
        for (int frame = 0; frame < 5; ++frame) {
            const Game::Frame drawn = game.draw();
            QCOMPARE(drawn.picture, alone.picture);
            QCOMPARE(drawn.validationMessages, alone.validationMessages);
        }
        QCOMPARE(game.end(), 0);
        must(recorder->finish());

        const Project project = openProject(recorder->options().output);
        const Archive& archive = project.archive();
        QCOMPARE(codesOf(archive.findings), QStringList());
        QCOMPARE(toList(archive.timeline->notes), QStringList());
        QCOMPARE(archive.size(), making == "libraries" ? 12U : 4U); // The three share their inputs and their output.
        QCOMPARE(namesOf(archive, "bind_count=5 thread=1 compile_ms>0 first_frame=0 pass_label=opaque").size(), 3);
        QCOMPARE(namesOf(archive, "drawn=never"), namesOf(archive, "material=Idle thread=2 kind=compute"));
        QCOMPARE(namesOf(archive, "drawn=never").size(), 1);
        QCOMPARE(cli({"hitches", recorder->options().output}).exitCode, 2); // It shows no frames.
        QCOMPARE(archive.applications.at(0).name, "Cards");
        QCOMPARE(archive.sourceOf(archive[named(archive, "Glass")], Slot::ps), "cards.frag");
        QVERIFY(pso::asText(contentOf(recorder->options().output)).find("secret") == std::string_view::npos);
        Job job;
        QCOMPARE(must(operations::replay(project, {}, job)).replay.successes(), archive.size());
    }

    void aLinkedPipelineIsTheSameAsOneMadeWhole()
    {
        const auto glassOf = [this](const char* making) {
            const auto recorder = listen();
            Game game(making);
            const Project project = drawnProject(game, *recorder);
            return project.archive().state(project.archive()[named(project.archive(), "Glass")]);
        };
        const std::vector<FieldPair> differences =
            diffFields(glassOf("whole"), glassOf("libraries"), Comparison::exact);
        QCOMPARE(toList(mapped(differences, [](const FieldPair& it) { return it.to.path; })), QStringList());
    }

    void whatAGameLeavesInDynamicFieldsChangesNoName()
    {
        const auto namesFrom = [this](const char* words) {
            const auto recorder = listen();
            Game game(words);
            return namesOf(drawnProject(game, *recorder).archive());
        };
        QCOMPARE(namesFrom("dynamic cull additive"), namesFrom("dynamic"));
    }

    void anEditDrawsWhatTheGameWouldWithThatState_data() { addWaysOfMaking(); }

    void anEditDrawsWhatTheGameWouldWithThatState()
    {
        QFETCH(QString, making);
        const auto recorder = listen();
        Game game(making);
        const Project project = drawnProject(game, *recorder);
        const Game::Frame plain = game.draw();
        const std::pair<const char*, const char*> edits[] = {
            {"raster.cull=front", "cull"},
            {"raster.fill=wireframe", "wireframe"}, // The game has not asked for the feature that this takes.
            {"depth.func=greater", "behind"},
            {"blend.rt0.dst=one", "additive"},
            {"blend.rt0.write_mask=r raster.cull=front depth.write=false", "red cull"}};
        for (const auto& [assignments, words] : edits) {
            const QByteArray wanted = Game::pictureOf(words);
            QVERIFY(wanted != plain.picture);
            recorder->setWishes(requestOf(withGlassEdited(project, assignments)).wishes);
            QTRY_COMPARE(game.draw().picture, wanted);
            QCOMPARE(firstObstacle(*recorder), "");
        }
        recorder->setWishes({});
        QTRY_COMPARE(game.draw().picture, plain.picture);
        QCOMPARE(game.draw().validationMessages, plain.validationMessages);
        QCOMPARE(game.end(), 0);
        QTRY_COMPARE(std::ranges::count(recorder->read(&live::Recording::timeline).events,
                                        Timeline::Event::Kind::editShown, &Timeline::Event::kind),
                     std::ssize(edits));
    }

    void theSelectionIsHighlightedHiddenOrAlone_data() { addWaysOfMaking(); }

    void theSelectionIsHighlightedHiddenOrAlone()
    {
        QFETCH(QString, making);
        const auto recorder = listen();
        Game game(making);
        const Archive archive = drawnProject(game, *recorder).archive();
        const Game::Frame plain = game.draw();
        const auto spotlight = [&](const char* name, live::Spotlight how) {
            live::Wishes wishes;
            addSpotlight(wishes, archive, std::array{named(archive, name)}, how);
            recorder->setWishes(wishes);
        };
        const QByteArray without = Game::pictureOf("without-glass");
        const QByteArray only = Game::pictureOf("only-glass");
        spotlight("Glass", live::Spotlight::hide);
        QTRY_COMPARE(game.draw().picture, without);
        spotlight("Glass", live::Spotlight::solo);
        QTRY_COMPARE(game.draw().picture, only);
        QCOMPARE(plain.magentaPixels, 0);
        spotlight("Glass", live::Spotlight::highlight);
        QTRY_VERIFY(game.draw().magentaPixels > 100);
        spotlight("Idle", live::Spotlight::highlight);
        QTRY_VERIFY(firstObstacle(*recorder).contains("compute pipeline"));
        QTRY_COMPARE(game.draw().picture, plain.picture);
        QCOMPARE(game.draw().validationMessages, plain.validationMessages);
    }

    void whatCannotShowSaysWhy()
    {
        const auto recorder = listen();
        Game game("dynamic once");
        const Project project = drawnProject(game, *recorder);
        recorder->setWishes(requestOf(withGlassEdited(project, "raster.cull=front")).wishes);
        QTRY_VERIFY((game.draw(), firstObstacle(*recorder).contains("recorded its commands once")));

        recorder->setWishes(requestOf(withGlassEdited(project, "raster.conservative=true")).wishes);
        QTRY_VERIFY(firstObstacle(*recorder).contains("needs VK_EXT_conservative_rasterization"));

        const live::Request invalid =
            requestOf(withGlassEdited(project, "blend.rt0.enable=true blend.rt0.op=multiply blend.rt0.op_alpha=add"));
        QVERIFY(invalid.wishes.empty());
        QVERIFY(invalid.refusals.begin()->second.starts_with("A driver would refuse"));

        Job job;
        const auto partly = planBake(withGlassEdited(project, "blend.rt0.dst=one"), {m_scratch / "partly.psoa"}, job);
        QVERIFY2(errorOf(partly).contains("together, or neither"), qPrintable(errorOf(partly)));
    }

    void editsFromAnEarlierRunShowFromTheFirstFrame()
    {
        const Path first = newOutput();
        QCOMPARE(cli({"record", "-o", first, "--", program("test-game"), "briefly"}, {"ASAN_OPTIONS=detect_leaks=0"})
                     .exitCode,
                 0);
        const Project edited = withGlassEdited(openProject(first), "blend.rt0.dst=one");
        RecipeEditor renaming(edited);
        must(renaming.rename(edited.archive()[named(edited.archive(), "Glass")].name, "window pane"));
        const Path recipe = m_scratch.write("edits.pso.json", formatRecipe(must(renaming.finish()).recipe()));
        const Path baked = m_scratch / "baked.psoa";
        QCOMPARE(cli({"bake", recipe, "-o", baked}).exitCode, 0);

        for (const Path& edits : {recipe, baked}) {
            const Path output = newOutput();
            const Outcome outcome =
                cli({"record", "-o", output, "--json", "--apply", edits, "--", program("test-game"), "briefly"},
                    {"ASAN_OPTIONS=detect_leaks=0"});
            QCOMPARE(outcome.exitCode, 0);
            QCOMPARE(outcome.json()["pipelines"].toInt(), 4);
            QCOMPARE(outcome.errors.section(' ', 0, 0), Game::pictureOf("additive"));
            QCOMPARE(namesOf(openFile(output)), namesOf(openFile(first))); // It records what the game asks for.
        }
        QVERIFY(cli({"record", "-o", first, "--apply", recipe, "--", "true"}).errors.contains("is in use"));
        QVERIFY(
            cli({"record", "-o", newOutput(), "--apply", first, "--", "true"}).errors.contains("edits no recorded"));
        const Outcome other =
            cli({"record", "-o", newOutput(), "--apply", recipe, "--", program("test-game"), "briefly", "cull"},
                {"ASAN_OPTIONS=detect_leaks=0"});
        QCOMPARE(other.exitCode, 1);
        QVERIFY(other.output.contains("has not made this pipeline"));
    }

    void aProgramWithoutVulkanIsToldFromOneThatFailed()
    {
        const Path output = m_scratch.write("kept.psoa", contentOf(testData("v1/small.psoa")));
        const auto errorsOf = [&](const char* command, const char* argument) {
            const Outcome outcome = cli({"record", "-o", output, "--", command, argument});
            return outcome.exitCode == 2 && outcome.output.isEmpty() ? outcome.errors : "";
        };
        QVERIFY(errorsOf("no-such-game", "").contains("could not be started"));
        QVERIFY(errorsOf("false", "").contains("started, but ended with exit code 1 before"));
        QVERIFY(
            errorsOf("echo", "a, $HOME [b]")
                .startsWith("a, $HOME [b]\npsokiln-cli: Nothing was recorded. echo ran, but made no Vulkan device"));
        QVERIFY(errorsOf("true", "").contains("runs as administrator"));
        QCOMPARE(contentOf(output), contentOf(testData("v1/small.psoa")));
    }

    void aGameThatIsKilledOrLeavesEarlyKeepsItsRecording()
    {
        const auto killed = listen();
        Game game("whole");
        drawnProject(game, *killed);
        game.kill();
        must(killed->finish());
        QCOMPARE(openFile(killed->options().output).size(), 4U);

        const auto left = listen();
        QCOMPARE(Game("whole").end("more\nmore\nquit"), 0);
        must(left->finish());
        QCOMPARE(namesOf(openFile(left->options().output), "material=Spare").size(), 2);
    }

    void aRecorderThatStallsOrIsKilledLeavesTheGameAndTheFile()
    {
        const Path output = newOutput();
        QProcess recorder;
        recorder.start(pathText(program("psokiln-cli")), {"record", "-o", pathText(output)});
        QTRY_VERIFY(QFile::exists(live::launcherAddress().c_str()));
        Game game("whole");
        const QByteArray picture = game.draw().picture;
        QTRY_VERIFY(FileStamp::of(output));

        const auto process = static_cast<pid_t>(recorder.processId());
        ::kill(process, SIGSTOP);
        for (int i = 0; i < 400; ++i) // More than the socket has room for.
            QCOMPARE(game.draw("more").picture, picture);
        ::kill(process, SIGCONT);
        QTRY_COMPARE_WITH_TIMEOUT(openFile(output).size(), 404U, 30'000);

        recorder.kill();
        recorder.waitForFinished();
        QCOMPARE(game.draw("more").picture, picture);
        QCOMPARE(game.end(), 0);
        QCOMPARE(cli({"verify", output}).exitCode, 0);
        QVERIFY(listen()); // The address that it left behind is taken over.
    }

    void aRunWhoseFileIsReplacedMeanwhileIsSavedBesideIt()
    {
        const Path output = m_scratch / "contested.psoa";
        QProcess recorder;
        recorder.start(pathText(program("psokiln-cli")), {"record", "-o", pathText(output)});
        QTRY_VERIFY(QFile::exists(live::launcherAddress().c_str()));
        Game game("whole");
        game.draw();
        QTRY_VERIFY(FileStamp::of(output) && openFile(output).size() == 4);
        m_scratch.write("contested.psoa", "Somebody else's");
        game.draw("more");
        QCOMPARE(game.end(), 0);
        recorder.terminate();
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(recorder.exitCode(), 2);
        QVERIFY(recorder.readAllStandardError().contains("contested-2.psoa instead"));
        QCOMPARE(pso::asText(contentOf(output)), "Somebody else's");
        QCOMPARE(openFile(m_scratch / "contested-2.psoa").size(), 5U);
    }

    void aProgramThatEndsInTheMiddleOfItsNewsIsNamed()
    {
        const auto recorder = listen();
        Blob cut = live::greeting();
        pso::ByteWriter(cut).u32(100);
        live::Socket::connect(live::launcherAddress()).value().write(cut);
        QTRY_VERIFY(toList(recorder->read(&live::Recording::timeline).notes).join(' ').contains("ended before"));
    }

    void editsEndWithTheRecorder()
    {
        const auto recorder = listen();
        Game game("whole");
        const QByteArray plain = game.draw().picture;
        recorder->setWishes(requestOf(withGlassEdited(drawnProject(game, *recorder), "raster.cull=front")).wishes);
        QTRY_VERIFY(game.draw().picture != plain);
        must(recorder->finish());
        QTRY_COMPARE(game.draw().picture, plain);
    }

    void garbageEndsOnlyItsOwnConnection()
    {
        std::mt19937 random(30);
        Blob noise(4096);
        std::ranges::generate(noise, std::ref(random));
        Blob greeted = live::greeting();
        pso::ByteWriter(greeted).bytes(live::framed(noise));
        Blob newer = live::greeting();
        ++newer.back();

        const auto recorder = listen();
        Game game("whole");
        for (const Blob& garbage : {noise, greeted, newer})
            QCOMPARE(live::Socket::connect(live::launcherAddress()).value().write(garbage), garbage.size());
        const QByteArray picture = game.draw("more").picture;
        QCOMPARE(game.end(), 0);
        must(recorder->finish());
        const Archive archive = openFile(recorder->options().output);
        QCOMPARE(archive.size(), 5U);
        QCOMPARE(archive.timeline->notes.size(), 3U);
        QVERIFY(toList(archive.timeline->notes).join(' ').contains("another release"));

        // The same from the other end, and a listener that never says or reads anything.
        const std::string address = live::newAddress();
        const auto listener = must(live::Listener::open(address));
        QCOMPARE(QFile::permissions(address.c_str()) & (QFile::ReadOther | QFile::WriteOther | QFile::WriteGroup), 0);
        for (const Blob& garbage : {noise, greeted, newer, Blob()}) {
            Game guest("whole", address);
            guest.draw();
            const live::Socket socket = listener->accept().value();
            socket.write(garbage);
            QTest::qWait(50);
            QCOMPARE(guest.draw("more").picture, picture);
            QCOMPARE(guest.end(), 0);
        }
        QCOMPARE(Game("whole", live::newAddress()).draw().picture, picture); // Nobody listens there.
    }
};

KILN_TEST(LayerTest)
#include "layer_test.moc"
