#include "support/test_main.h"
#include "window_driver.h"

using namespace psokiln;
using namespace psokiln::test;

/// A pipeline is more than its name, and a document can grow while it is open.
class IdentityTest : public QObject {
    Q_OBJECT

    static void rename(WindowDriver& user, const std::string& from, const std::string& to)
    {
        QVERIFY(user.edit([=](RecipeEditor& editor) { return editor.rename(from, to); }));
    }

    static void measure(WindowDriver& user, const char* name, MeasureKind kind, std::uint64_t value)
    {
        Measures measures;
        measures.set(user.archive(), pipelineOf(user.archive(), name), kind, value);
        user.document().addMeasures(measures);
    }

    static QStringList selected(WindowDriver& user) { return toList(user.document().selection().names()); }

private Q_SLOTS:
    void anIdLastsThroughRenamesRebakesAndReloads_data()
    {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("pipeline");
        for (const char* file : {"small.psoa", "small.pso.json"}) {
            for (const char* pipeline : {"count", "panel/two-sided"})
                QTest::addRow("%s of %s", pipeline, file) << file << pipeline;
        }
    }

    void anIdLastsThroughRenamesRebakesAndReloads()
    {
        QFETCH(const QString, file);
        QFETCH(const QString, pipeline);
        const std::string name = pipeline.toStdString();
        const Scratch scratch;
        scratch.copyFolder(testData("v1"));
        WindowDriver user;
        user.open(scratch / file.toStdString());
        user.select(pipeline);
        const PipelineId id = user.document().currentPipeline()->id();
        measure(user, name.c_str(), MeasureKind::bindCount, 7);

        rename(user, name, "renamed");
        QCOMPARE(selected(user), QStringList{"renamed"});
        QVERIFY(user.edit(
            [=](RecipeEditor& it) { return it.createVariant("panel", name, settings("raster.fill=wireframe")); }));
        QVERIFY(pipelineOf(user.archive(), name).id() != id);
        QCOMPARE(namesOf(user.archive(), "bind_count=7"), QStringList{"renamed"});
        user.press(QKeySequence::Undo);
        user.press(QKeySequence::Undo);
        QCOMPARE(selected(user), QStringList{pipeline});
        user.document().redo();

        user.select("panel");
        user.press(QKeySequence::Back);
        QCOMPARE(selected(user), QStringList{"renamed"});
        if (user.document().output().empty())
            user.pickFile(scratch / "baked.psoa");
        user.press(QKeySequence("Ctrl+B"));
        QVERIFY2(!user.document().needsRebake(), qPrintable(user.message()));

        const Path changed = scratch / file.toStdString();
        if (isRecipePath(changed))
            scratch.write(file.toStdString(), std::string(pso::asText(contentOf(changed))) + '\n');
        else
            QCOMPARE(cli({"derive", changed, "--base", "panel", "--preset", "x-ray", "-o", changed}).exitCode, 0);
        user.press(QKeySequence::Refresh);
        QVERIFY2(user.message().contains("Reloaded"), qPrintable(user.message()));
        rename(user, "renamed", "again");
        QCOMPARE(selected(user), QStringList{"again"});
        QVERIFY(user.document().currentPipeline()->id() == id);
        QCOMPARE(namesOf(user.archive(), "bind_count=7"), QStringList{"again"});
    }

    void aSavedRenameKeepsItsIdWhenLaterEditsAreDropped()
    {
        const Scratch scratch;
        scratch.copyFolder(testData("v1"));
        WindowDriver user;
        user.open(scratch / "small.pso.json");
        measure(user, "count", MeasureKind::bindCount, 7);
        rename(user, "count", "saved");
        user.press(QKeySequence::Save);
        const PipelineId id = pipelineOf(user.archive(), "saved").id();
        rename(user, "panel/two-sided", "dropped");

        Job job;
        const WorkingCopy reverted = must(user.document().workingCopy().revert(job)).copy;
        QVERIFY(!reverted.isUnsaved());
        QVERIFY(pipelineOf(reverted.project().archive(), "saved").id() == id);
        QCOMPARE(namesOf(reverted.project().archive(), "bind_count=7"), QStringList{"saved"});
        QCOMPARE(reverted.project().archive().find("dropped"), noPipeline);
    }
};

KILN_TEST(IdentityTest)
#include "identity_test.moc"
