#include "base/parallel.h"
#include "formats/reading.h"
#include "operations/verify.h"
#include "recipe/derive.h"
#include "report/render.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>
#include <QProcess>

using namespace psokiln;
using namespace psokiln::test;
namespace fs = std::filesystem;

/// Whatever goes wrong, the old data stays whole, and users' text stays text.
class SafetyTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");
    const Blob m_old = contentOf(m_small);
    const Project m_edited =
        must(deriveVariants(openProject(m_small), {.base = "panel", .presets = {"wireframe"}})).project;

private Q_SLOTS:
    void aWorkerThatStartsDuringABakeDoesNotKeepTheFileOpen()
    {
        const Scratch scratch;
        const Path path = scratch / "new.psoa";
        QProcess worker;
        {
            Job job;
            StagedFile file = must(StagedFile::write({path}, std::array{must(readFile(m_small))}, job));
            {
                const SharedBytes written = must(file.readBack());
                worker.start(pathText(program("psokiln-worker")), QStringList());
                QVERIFY(worker.waitForStarted());
            }
            must(file.commit(job));
        }
        QVERIFY(!isHeldOpen(path));
        std::error_code onlyOnLinux;
        for (const auto& open : fs::directory_iterator(fmt::format("/proc/{}/fd", worker.processId()), onlyOnLinux))
            QVERIFY(!fs::equivalent(open, path, onlyOnLinux));
        worker.closeWriteChannel();
        QVERIFY(worker.waitForFinished());
    }

    void aRebakeKeepsTheLastDifferentFile()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        QCOMPARE(must(bakeTo(m_edited.archive(), path)).backup, scratch / "small.psoa.bak");
        QVERIFY(must(bakeTo(m_edited.archive(), path)).backup.empty());
        QVERIFY(contentOf(scratch / "small.psoa.bak") == m_old);
        QCOMPARE(openFile(scratch / "small.psoa.bak").size(), 6U);

        fs::remove(scratch / "small.psoa.bak");
        QCOMPARE(cli({"bake", m_small, "-o", path, "--no-backup"}).exitCode, 0);
        QVERIFY(!fs::exists(scratch / "small.psoa.bak"));
    }

    void aFileThatChangesAtAnyStepOfABakeIsLeftAlone()
    {
        const Blob theirs = contentOf(testData("v1/small-compressed.psoa"));
        for (int changeAt = 0, reports = 1; changeAt < reports; ++changeAt) {
            const Scratch scratch;
            const Path path = scratch.copy(m_small);
            reports = 0;
            Job job([&](std::string_view, int) {
                if (!isHeldOpen(path) && reports++ == changeAt)
                    scratch.write("small.psoa", theirs);
            });
            const Archive read = must(openArchive(std::array{path}, Access::copy, job));
            const auto report = bake(read, {path}, job);
            if (changeAt < reports) {
                QCOMPARE(report.error().code, Code::changedOnDisk);
                QVERIFY(contentOf(path) == theirs);
            }
        }
    }

    void aFileThatIsWrongInAnySlotIsNotVerified_data()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {".psoa", ".foz", ".sodb"})
            QTest::newRow(extension) << extension;
    }

    void aFileThatIsWrongInAnySlotIsNotVerified()
    {
        const std::string extension = QTest::currentDataTag();
        const Scratch scratch;
        const Archive meant = extension == ".sodb" ? openFile(writeDirect3dGame(scratch.folder()))
                                                   : must(readBytes(encoded(drawingSample(), ".psoa")));
        std::vector<Archive> mistakes;
        for (const auto& [path, bits] :
             {std::pair("samples.count", 4U), {"topology", 1U}, {"vertex.attr0.offset", 64U}}) {
            Archive& wrong = mistakes.emplace_back(meant);
            const Field& field = pso::field(path);
            State group = wrong.group(field.slot, wrong[0].components[field.slot]);
            group.set(field, Value::of(bits));
            wrong.edit(0).components[field.slot] = wrong.addState(group);
        }
        mistakes.emplace_back(meant).edit(0).components[Slot::bindings] = noComponent;
        Pipeline stray = meant[0];
        stray.name = "stray";
        mistakes.emplace_back(meant).add(stray);

        Job job;
        for (const Archive& wrong : mistakes) {
            BakePlan plan = must(planBake(meant, {scratch / ("out" + extension)}, job));
            plan.encoded = must(planBake(wrong, {plan.output}, job)).encoded;
            plan.encoded.names.erase(stray.id());
            QVERIFY2(errorOf(commitBake(plan, job)).contains("discarded"),
                     qPrintable(QString::number(&wrong - mistakes.data())));
        }
    }

    void anExceptionOnAnyThreadBecomesAnError()
    {
        Job job;
        const auto failAt = [&](std::size_t failing) {
            return forEachBlock(100 * blockSize, "Working", job, [&](const Block& block) {
                if (block.number == failing)
                    throw std::out_of_range("no such thing");
            });
        };
        for (const std::size_t failing : {0, 1, 99})
            QVERIFY(errorOf(catchingExceptions([&] { return failAt(failing); })).contains("no such thing"));
    }

    void aFieldWithoutChoicesHasNoChoice()
    {
        QCOMPARE(m_edited.archive().state(m_edited.archive()[0]).choice("raster.depth_bias"), "");
    }

    void aBadDigestInTheLastChunkOfALargeFileIsFound()
    {
        const Scratch scratch;
        Archive archive = openFile(writeDirect3dGame(scratch.folder()));
        Pipeline pipeline = archive[0];
        Blob shader = joined(std::array{archive.components[pipeline.components[Slot::vs]].bytes()});
        shader[4] = 1; // Zeros would mean that it has no digest.
        while (archive.size() < 20'500) {
            pipeline.name = std::to_string(archive.size());
            archive.add(pipeline);
        }
        archive.edit(20'499).components[Slot::vs] = archive.addComponent(ComponentKind::shader, SharedBytes(shader));
        const Archive read = must(readBytes(encoded(archive, ".psoa")));
        QCOMPARE(codesOf(read.findings), QStringList{"damaged_shader"});
        QCOMPARE(namesOf(read, "status=damaged"), QStringList{"20499"});
    }

    void anItemOfAChunkedVectorStaysPutWhenItIsEdited()
    {
        ChunkedVector<int> items(std::vector<std::vector<int>>{{1, 2, 3}});
        const int* before = &items[2];
        QCOMPARE(&items.edit(2), before);
    }

    void aReadOnlyFileIsLeftAlone()
    {
        const Scratch scratch;
        const Path path = scratch.copy(m_small);
        fs::permissions(path, fs::perms::owner_read);
        QVERIFY(errorOf(bakeTo(m_edited.archive(), path)).contains("read-only"));
        QVERIFY(contentOf(path) == m_old);
    }

    void aMissingImportIsNamedAndNothingIsWritten()
    {
        const Scratch scratch;
        const Path output = scratch.copy(m_small);
        const Outcome outcome =
            cli({"bake", scratch.write("a.pso.json", R"({"version": 1, "import": ["gone.foz"]})"), "-o", output});
        QCOMPARE(outcome.exitCode, 2);
        QVERIFY(outcome.errors.contains("a.pso.json"));
        QVERIFY(outcome.errors.contains("gone.foz"));
        QVERIFY(contentOf(output) == m_old);
    }

    void oddNamesStayText_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("cell");
        QTest::newRow("markup") << "<img src=x>&amp;" << QByteArray("<img src=x>&amp;");
        QTest::newRow("formula") << "=SUM(A1)" << QByteArray("'=SUM(A1)");
        QTest::newRow("quotes") << "say \"a,b\"; DROP TABLE groups; --'"
                                << QByteArray("\"say \"\"a,b\"\"; DROP TABLE groups; --'\"");
        QTest::newRow("parent folder") << "../../outside" << QByteArray("../../outside");
        QTest::newRow("not Latin") << "岩/скала/صخرة" << QByteArray("岩/скала/صخرة");
    }

    void oddNamesStayText()
    {
        QFETCH(const QString, name);
        QFETCH(const QByteArray, cell);
        const Scratch scratch;
        const Path path = scratch / "odd.psoa";
        QCOMPARE(
            cli({"derive", m_small, "--base", "panel", "--name", name.toStdString(), "--preset", "x-ray", "-o", path})
                .exitCode,
            0);
        QCOMPARE(cli({"list", path, "--json"}).json().toArray().last()[u"name"], name);
        QVERIFY(cli({"list", path, "--csv"}).output.contains('\n' + cell + ','));

        const Archive archive = openFile(path);
        const std::vector<Finding> findings{
            {.code = Code::damagedByte, .message = name.toStdString(), .pipelines = {name.toStdString()}}};
        const QString html = QString::fromStdString(renderHtml(operations::integrityReport(archive, {}, findings)));
        QVERIFY(!html.contains("<img"));
        QVERIFY(html.contains(name.left(4).toHtmlEscaped()));

        QCOMPARE(cli({"extract", path, name.toStdString(), "-o", scratch / "a/b/blobs"}).exitCode, 0);
        for (const auto& entry : fs::recursive_directory_iterator(scratch.folder()))
            QVERIFY(entry.is_directory() || entry.path() == path ||
                    entry.path().parent_path() == scratch / "a/b/blobs");
    }
};

KILN_TEST(SafetyTest)
#include "safety_test.moc"
