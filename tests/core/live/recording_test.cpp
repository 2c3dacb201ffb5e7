#include "analysis/hitches.h"
#include "bake/bake.h"
#include "live/link/key.h"
#include "recipe/recipe_editor.h"
#include "support/fixtures.h"
#include "support/recordings.h"
#include "support/test_main.h"

#include <QJsonArray>

using namespace psokiln;
using namespace psokiln::test;

class RecordingTest : public QObject {
    Q_OBJECT

    static QStringList materialsOf(const Archive& archive, std::string_view query)
    {
        QStringList names;
        for (const QString& name : namesOf(archive, query))
            names.append(pipelineOf(archive, name.toStdString()).tags()[1]->text.c_str());
        return names;
    }

private Q_SLOTS:
    void theFrozenSampleOpensWholeAndRebakesTheSame()
    {
        const Blob frozen = contentOf(testData("v1/recording.psoa"));
        const Archive archive = must(readBytes(frozen));
        QCOMPARE(codesOf(archive.findings), QStringList());
        QCOMPARE(archive.timeline->frames, madeUpRun().frames);
        QCOMPARE(materialsOf(archive, "drawn=now"), QStringList({"Glow", "<b>Back</b>"}));
        QCOMPARE(materialsOf(archive, "drawn=earlier bind_count=100"), QStringList{"Panel"});
        QCOMPARE(materialsOf(archive, "drawn=never"), QStringList{"Count"});
        QCOMPARE(materialsOf(archive, "first_frame=50 thread=1 compile_ms=60 pass_label=transparent"),
                 QStringList{"Glow"});
        QVERIFY(encoded(archive, ".psoa") == frozen);
        QVERIFY(encoded(recordingOf(madeUpRun()), ".psoa") == frozen);
    }

    void aHitchSaysHowMuchOfItPipelinesExplain()
    {
        const Path recording = testData("v1/recording.psoa");
        const QJsonValue json = cli({"hitches", recording, "--json"}).json();
        QCOMPARE(json["frames"], 200);
        QCOMPARE(json["hitches"].toArray().size(), 2);
        QCOMPARE(json["hitches"][0]["frame"], 50);
        QCOMPARE(json["hitches"][0]["creating_ms"], 90); // The two threads overlap for 40 ms.
        QCOMPARE(json["hitches"][0]["percent_explained"], 90);
        QCOMPARE(json["hitches"][0]["pipelines"].toArray().size(), 2);
        QCOMPARE(json["hitches"][1]["ms"], 60);
        QVERIFY(cli({"hitches", recording}).output.contains("so pipelines do not explain it"));
        QCOMPARE(cli({"hitches", recording, "--json", "--fps", "20"}).json()["hitches"].toArray().size(), 1);
        QVERIFY(cli({"causes", recording, "--csv"}).output.contains("ms"));

        for (const Outcome& refused : {cli({"hitches", testData("v1/small.psoa")}),
                                       cli({"list", testData("v1/small.psoa"), "--where", "drawn=never"})})
            QCOMPARE(refused.exitCode, 2);
    }

    void aCompileOnAnotherThreadCountsInEachFrameThatItSpans()
    {
        live::News news = madeUpRun();
        news.creations = {
            {news.creations[2].key, 52, 2, 4000, 70'000}, {{}, 120, 1, 9000, 9000}, {{}, 120, 1, 20'000, 1000}};
        news.uses.clear();
        const Archive archive = recordingOf(news);
        const Blame blame(archive, archive.timeline);
        const auto creatingIn = [&](std::uint32_t frame) { return blame.of(frame).creating; };
        QCOMPARE(mapped(std::array{49U, 50U, 51U, 52U, 53U}, creatingIn),
                 std::vector({0U, 50'000U, 16'000U, 4000U, 0U}));
        QVERIFY(blame.of(49).suspects.empty());
        QVERIFY(blame.of(50).suspects.at(0).key == news.creations[0].key);
        QVERIFY2(blame.of(120).verdict().starts_with("Making 2 pipelines took 10"), blame.of(120).verdict().c_str());
    }

    void aHitchThatAnEditMayHaveCausedSaysSo()
    {
        live::News news = madeUpRun();
        news.shown = {{news.creations[2].key, 120}};
        const Archive archive = must(readBytes(encoded(recordingOf(news), ".psoa")));
        QVERIFY(Blame(archive, archive.timeline).of(120).verdict().ends_with("PSO Kiln's and not the game's."));
    }

    void onlyFlagsThatChangeHowAPipelineDrawsChangeItsKey()
    {
        const auto keyWith = [](VkPipelineCreateFlags flags) {
            State hints(Slot::hints);
            hints.setExtra({"flags", std::to_string(flags)});
            return live::keyOf({}, hints);
        };
        QVERIFY(keyWith(VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) ==
                live::keyOf({}, State(Slot::hints)));
        QVERIFY(keyWith(VK_PIPELINE_CREATE_COLOR_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT) != keyWith(0));
    }

    void aRunWithTheSamePipelinesKeepsTheEarlierOnesFrames()
    {
        const Scratch scratch;
        live::News news = madeUpRun();
        for (news.frames[1] = 1; news.frames[1] <= 3; ++news.frames[1]) {
            Job job;
            must(bake(recordingOf(news), {.output = scratch / "run.psoa", .hasOwnEdits = true}, job));
        }
        QCOMPARE(must(readBytes(contentOf(scratch / "run.psoa.orig"))).timeline->frames[1], 1U);
        QCOMPARE(must(readBytes(contentOf(scratch / "run.psoa.orig2"))).timeline->frames[1], 2U);
    }

    void aShippedArchiveShowsWhatWasMissingAndWhatAVariantWouldCover()
    {
        const Scratch scratch;
        const auto blamedAgainst = [&](const char* kept) {
            const Path shipped = scratch / "shipped.psoa";
            cli({"prune", testData("v1/small.psoa"), "--keep", kept, "-o", shipped});
            return cli({"hitches", testData("v1/recording.psoa"), "--against", shipped, "--json"}).json()["blamed"];
        };
        const QJsonValue withGlow = blamedAgainst("name=panel/glow");
        QCOMPARE(withGlow[0]["verdict"], "derivable");
        QCOMPARE(withGlow[0]["base"], "panel/glow");
        QCOMPARE(withGlow[1]["verdict"], "covered");
        QCOMPARE(blamedAgainst("name=count")[0]["verdict"], "needs_compile");
    }

    void aSlowStretchIsNoHitch()
    {
        std::mt19937 random(30);
        for (int trial = 0; trial < 100; ++trial) {
            Timeline timeline;
            std::vector<std::uint32_t> planted;
            for (int stretch = 0; stretch < 4; ++stretch) {
                const std::uint32_t usual = 10'000 + random() % 150'000;
                for (int i = 0; i < 40; ++i)
                    timeline.frames.push_back(usual + random() % (usual / 4));
                planted.push_back(static_cast<std::uint32_t>(timeline.frames.size() - 10 - random() % 20));
                timeline.frames[planted.back()] = 3 * usual;
            }
            QCOMPARE(findHitches(timeline, frameTimeFor(60)), planted);
        }
        for (const std::size_t count : {0, 1})
            QVERIFY(findHitches({std::vector(count, 1'000'000U)}, frameTimeFor(60)).empty());
    }

    void blameLastsThroughRenamesEditsAndRemovals()
    {
        const Project project = openProject(testData("v1/recording.psoa"));
        RecipeEditor editor(project);
        must(editor.remove(std::array{project.archive()[3].name}));
        must(editor.set(project.archive()[2].name, settings("raster.cull=none")));
        const std::string copy = must(editor.duplicate(project.archive()[0].name));
        must(editor.rename(project.archive()[2].name, "lamp"));
        const Archive baked = must(readBytes(encoded(must(editor.finish()).archive(), ".psoa")));
        const FrameBlame blame = Blame(baked, baked.timeline).of(50);
        QCOMPARE(blame.percentExplained(), 90);
        QCOMPARE(blame.suspects.at(0).pipeline, noPipeline);
        QCOMPARE(baked[blame.suspects.at(1).pipeline].name, "lamp");
        QVERIFY(pipelineOf(baked, copy).recordedKey() == ContentId());
    }

    void whatAnotherFileCannotKeepIsNamed()
    {
        const Scratch scratch;
        const Path recording = testData("v1/recording.psoa");
        const Outcome merged = cli({"merge", recording, scratch.copy(recording), "-o", scratch / "both.psoa"});
        QVERIFY2((merged.output + merged.errors).contains("The frame times of recording.psoa are left out"),
                 merged.output);
        const Outcome converted = cli({"prune", recording, "--keep", "kind=graphics", "-o", scratch / "run.foz"});
        QVERIFY2((converted.output + converted.errors).contains("Frame times and creation times are left out"),
                 converted.output);
        if (hasCorpus() && hasPython())
            QVERIFY(passesSecondReader(scratch / "run.foz"));
    }
};

KILN_TEST(RecordingTest)
#include "recording_test.moc"
