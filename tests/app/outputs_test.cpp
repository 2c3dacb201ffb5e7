#include "formats/foz/record.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QDir>
#include <QJsonArray>

#include <fmt/format.h>
#include <future>

using namespace psokiln;
using namespace psokiln::test;
namespace fs = std::filesystem;

namespace {

std::map<Path, Blob> contentsOf(const Scratch& scratch)
{
    std::map<Path, Blob> files;
    for (const auto& entry : fs::recursive_directory_iterator(scratch.folder())) {
        if (entry.is_regular_file())
            files[entry.path()] = contentOf(entry.path());
    }
    return files;
}

Outcome deriveInPlace(const Path& archive, const std::string& name, const char* preset = "wireframe")
{
    return cli(
        {"derive", archive, "--base", openFile(archive)[0].name, "--name", name, "--preset", preset, "-o", archive});
}

Blob withLastByteFlipped(Blob file)
{
    file.back() ^= 1;
    return file;
}

} // namespace

/// What the command line writes, and what it refuses to write over.
class OutputsTest : public QObject {
    Q_OBJECT

    const Path m_small = testData("v1/small.psoa");

private Q_SLOTS:
    void nothingReplacesAFileOfTheSameJob_data()
    {
        QTest::addColumn<QString>("command");
        for (const char* command : {
                 "verify @small.pso.json --report @small.pso.json",
                 "verify @small.psoa --recipe @small.pso.json --report @small.pso.json",
                 "verify @small.pso.json --report @flat.ps.spv",
                 "verify @small.psoa --report @link.html",
                 "preview @small.psoa panel -o @small.psoa",
                 "shader @small.psoa panel -o @./small.psoa",
                 "bake @small.pso.json -o @new.psoa --depfile @new.psoa",
                 "bake @small.pso.json -o @new.psoa --depfile @small.pso.json",
                 "bake @small.pso.json -o @small.psoa --depfile @small.psoa.bak",
                 "repair @small.psoa --from @small.pso.json -o @small.pso.json",
                 "prune @small.psoa.bak --keep panel -o @small.psoa",
                 "prune @small.psoa.bak --keep panel -o @small.psoa --dry-run",
                 "extract @blobs/ps.bin panel -o @blobs",
             })
            QTest::newRow(command) << command;
    }

    void nothingReplacesAFileOfTheSameJob()
    {
        QFETCH(const QString, command);
        const Scratch scratch;
        scratch.copyFolder(testData("v1"));
        scratch.write("small.psoa.bak", contentOf(testData("v1/small-compressed.psoa")));
        scratch.write("blobs/ps.bin", contentOf(m_small));
        if (isWindows) // Only an administrator may make the other kind.
            fs::create_hard_link(scratch / "small.psoa", scratch / "link.html");
        else
            fs::create_symlink("small.psoa", scratch / "link.html");
        const auto before = contentsOf(scratch);

        std::vector<Argument> arguments;
        for (const QString& word : command.split(' '))
            arguments.emplace_back(word.startsWith('@') ? scratch / word.mid(1).toStdString()
                                                        : Path(word.toStdString()));
        const Outcome outcome = cli(arguments);
        QCOMPARE(outcome.exitCode, 2);
        QVERIFY2(outcome.errors.contains("Choose another name"), qPrintable(outcome.errors));
        QVERIFY(contentsOf(scratch) == before);
    }

    void whateverIsReplacedIsKeptWithItsMode()
    {
        const Scratch scratch;
        const Path damaged = scratch.write("damaged.psoa", withLastByteFlipped(contentOf(m_small)));
        constexpr auto wanted = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
        for (const std::vector<Argument>& command : {std::vector<Argument>{"repair", damaged, "-o", scratch / "a.psoa"},
                                                     {"bake", m_small, "-o", scratch / "b.psoa"},
                                                     {"verify", m_small, "--report", scratch / "c.html"},
                                                     {"shader", m_small, "panel", "-o", scratch / "d.hlsl"}}) {
            const Path output = scratch.write(fileName(std::get<Path>(command.back())), "a teammate's work");
            fs::permissions(output, wanted);
            const fs::perms mode = fs::status(output).permissions(); // Windows keeps less.
            QCOMPARE(cli(command).exitCode, 0);
            const Path backup = Path(output) += ".bak";
            QCOMPARE(pso::asText(contentOf(backup)), "a teammate's work");
            QCOMPARE(fs::status(backup).permissions(), mode);
            QCOMPARE(fs::status(output).permissions(), mode);
        }
    }

    void aReportNeverReplacesAnyArchiveOrRecipe()
    {
        const Scratch scratch;
        for (const char* name : {"other.foz", "other.pso.json", "other.foz.orig"}) {
            QCOMPARE(cli({"verify", m_small, "--report", scratch.write(name, "work")}).exitCode, 2);
            QCOMPARE(pso::asText(contentOf(scratch / name)), "work");
        }
    }

    void aCaptureOutlivesAnyNumberOfRebakes_data()
    {
        QTest::addColumn<QString>("extension");
        for (const char* extension : {".foz", ".sodb", ".graphicsstate"})
            QTest::newRow(extension) << extension;
    }

    void aCaptureOutlivesAnyNumberOfRebakes()
    {
        const std::string extension = QTest::currentDataTag();
        const Scratch scratch;
        const Blob original = madeUpArchive(extension);
        const Path path = scratch.write("capture" + extension, original);
        QCOMPARE(cli({"bake", path, "-o", path}).exitCode, 0); // The same bytes, so it is still the original.
        for (const char* preset : {"wireframe", "x-ray", "multiply"})
            QCOMPARE(deriveInPlace(path, preset, preset).errors, "");
        QVERIFY(contentOf(Path(path).concat(".orig")) == original);
        QCOMPARE(contentsOf(scratch).size(), 3U);

        const Blob later = contentOf(Path(path).concat(".bak"));
        scratch.write(fileName(path), later); // A new capture under the old name.
        QVERIFY(deriveInPlace(path, "again", "multiply").output.contains(".orig2"));
        QVERIFY(contentOf(Path(path).concat(".orig")) == original);
        QVERIFY(contentOf(Path(path).concat(".orig2")) == later);
    }

    void aBackupThatHoldsACaptureIsKeptToo()
    {
        const Scratch scratch;
        const Path path = scratch.write("capture.foz", madeUpArchive(".foz"));
        scratch.write("capture.foz.bak", "the only copy");
        QCOMPARE(deriveInPlace(path, "wire").exitCode, 0);
        QCOMPARE(pso::asText(contentOf(scratch / "capture.foz.orig")), "the only copy");
    }

    void bakesAtTheSameTimeLandWholeOrFail()
    {
        for (int round = 0; round < 10; ++round) {
            const Scratch scratch;
            const Path path = scratch.copy(m_small);
            std::map<std::string, std::future<Outcome>> runs;
            for (const char* name : {"a", "b", "c"})
                runs[name] = std::async(std::launch::async, deriveInPlace, path, name, "wireframe");
            std::map<std::string, Outcome> outcomes;
            for (auto& [name, running] : runs)
                outcomes[name] = running.get();
            const Archive archive = openFile(path);
            QVERIFY(archive.size() > 6);
            for (const auto& [name, outcome] : outcomes) {
                QCOMPARE(archive.find(name) != noPipeline, outcome.exitCode == 0);
                QVERIFY2(outcome.exitCode == 0 ||
                             outcome.errors.contains(isWindows ? "another program" : "another program changed"),
                         qPrintable(outcome.errors));
            }
            // One that starts just as another ends cannot yet know who wrote the file, and keeps a second original.
            const QStringList originals = QDir(scratch.folder()).entryList({"*.orig*"});
            QCOMPARE(std::ssize(contentsOf(scratch)), originals.size() + 2); // With the archive and its backup.
            QVERIFY(contentOf(scratch / "small.psoa.orig") == contentOf(m_small));
        }
    }

    void aBakeOfFilesThatDisagreeNeedsAPreference()
    {
        const Scratch scratch;
        const Path a = scratch.write("a.psoa", contentOf(m_small));
        const Path b = scratch.write("b.psoa", contentOf(m_small));
        QCOMPARE(deriveInPlace(a, "it", "wireframe").exitCode + deriveInPlace(b, "it", "x-ray").exitCode, 0);
        const Path output = scratch / "both.psoa";
        const Outcome refused = cli({"bake", a, b, "-o", output});
        QCOMPARE(refused.exitCode, cli({"merge", a, b, "-o", output}).exitCode);
        QVERIFY(refused.errors.contains("disagree about it"));
        QVERIFY(!fs::exists(output));

        QCOMPARE(cli({"bake", a, b, "-o", output, "--prefer", "last"}).exitCode, 0);
        QCOMPARE(valueOf(openFile(output), "it", "raster.fill"), "solid");
        const Path recipe = scratch.write("both.pso.json", R"({"version": 1, "import": ["a.psoa", "b.psoa"]})");
        for (const char* command : {"bake", "prune"}) {
            QCOMPARE(cli({command, recipe, "-o", output}).exitCode, refused.exitCode);
            for (const auto& [preference, fill] : {std::pair("first", "wireframe"), {"last", "solid"}}) {
                QCOMPARE(cli({command, recipe, "-o", output, "--prefer", preference}).exitCode, 0);
                QCOMPARE(valueOf(openFile(output), "it", "raster.fill"), fill);
            }
        }
        scratch.write("both.pso.json", R"({"version": 1, "import": ["a.psoa", "b.psoa"], "prefer": "first"})");
        QCOMPARE(cli({"bake", recipe, "-o", output}).exitCode, 0);
        QCOMPARE(valueOf(openFile(output), "it", "raster.fill"), "wireframe");
    }

    void aDryRunOfAMergeFailsAsTheMergeWould()
    {
        const Scratch scratch;
        const Path damaged = scratch.write("damaged.psoa", withLastByteFlipped(contentOf(m_small)));
        for (const auto& [input, output] :
             {std::pair(damaged, scratch / "out.psoa"), {m_small, scratch / "out.sodb"}}) {
            const Outcome real = cli({"merge", input, m_small, "-o", output});
            const Outcome dry = cli({"merge", input, m_small, "-o", output, "--dry-run"});
            QCOMPARE(real.exitCode, 2);
            QCOMPARE(dry.exitCode, 2);
            QCOMPARE(dry.errors, real.errors);
        }
        QCOMPARE(cli({"merge", damaged, m_small, "--dry-run"}).exitCode, 2);
    }

    void aRepairIsNeverNamedAsAnotherFormat()
    {
        const Scratch scratch;
        const Path damaged = scratch.write("x.foz", withLastByteFlipped(madeUpArchive(".foz")));
        const Outcome outcome = cli({"repair", damaged, "-o", scratch / "y.psoa"});
        QVERIFY(outcome.exitCode == 2);
        QVERIFY(outcome.errors.contains(".foz"));
        QVERIFY(!fs::exists(scratch / "y.psoa"));
        QCOMPARE(cli({"repair", damaged, "-o", scratch / "y.fixed"}).exitCode, 0);
    }

    void noCommandWritesADatabaseBesideAnotherOnesLog()
    {
        const Scratch scratch;
        const Path input = scratch.write("in.sodb", madeUpArchive(".sodb"));
        scratch.write("out.sodb-wal", "frames of another database");
        for (const char* command : {"bake", "merge", "prune", "repair"}) {
            QVERIFY2(cli({command, input, "-o", scratch / "out.sodb"}).errors.contains("-wal"), command);
            QVERIFY(!fs::exists(scratch / "out.sodb"));
        }
    }

    void outputThatCannotBePrintedIsAnError()
    {
        REQUIRE_LINUX("/dev/full");
        for (const char* command : {"info", "verify"}) {
            const Outcome outcome =
                run("sh", {"-c", R"("$0" "$@" >/dev/full)", program("psokiln-cli"), command, m_small});
            QCOMPARE(outcome.exitCode, 2);
            QVERIFY(outcome.errors.contains("standard output"));
        }
    }

    void entriesThatMatchNothingAreNamedAndStillBake()
    {
        const Scratch scratch;
        scratch.copy(m_small);
        const Path recipe = scratch.write("game.pso.json", R"({"version": 1, "output": "game.psoa",
            "import": ["small.psoa"], "remove": ["panel/glwo", "count/slow", "panel/x-ray"],
            "matrices": [{"name": "{base}/{a}", "where": "pannel", "axes": {"a": ["multiply"]}},
                         {"name": "{base}/{a}", "where": "panel", "axes": {"a": ["x-ray"]}}]})");
        const Outcome outcome = cli({"bake", recipe});
        QCOMPARE(outcome.exitCode, 0);
        QCOMPARE(outcome.output.count("Warning"), 2);
        QVERIFY(outcome.output.contains(R"("panel/glwo", which no import or matrix has. Did you mean "panel/glow"?)"));
        QVERIFY(outcome.output.contains(R"(matches "pannel". Did you mean "panel"?)"));
        QCOMPARE(cli({"bake", recipe, "--json"}).json()["warnings"].toArray().size(), 2);
        QCOMPARE(cli({"verify", recipe, "--json"}).json()["findings"][0]["code"], "unmatched_entry");
    }

    void moreFilesThanDescriptorsAreMerged()
    {
        REQUIRE_LINUX("prlimit");
        const Scratch scratch;
        for (const std::string extension : {".psoa", ".foz"}) {
            std::vector<Argument> arguments{"--nofile=64", program("psokiln-cli"), "merge", "-o",
                                            scratch / ("all" + extension)};
            const Path first = scratch.write("first" + extension, madeUpArchive(extension));
            for (int i = 0; i < 200; ++i) {
                const Path copy = scratch / (std::to_string(i) + extension);
                fs::copy_file(first, copy);
                arguments.emplace_back(copy);
            }
            QCOMPARE(run("prlimit", arguments).errors, "");
            QCOMPARE(openFile(scratch / ("all" + extension)).size(), openFile(first).size());
        }
    }

    void aPrunedRayTracingPipelineKeepsItsLibraries()
    {
        Blob file = madeUpArchive(".foz");
        for (const auto& [key, members] : {std::pair(0xa, R"("flags":2048)"),
                                           {0xb, R"("flags":2048)"},
                                           {0xc, R"("flags":0,"libraryInfo":{"libraries":["000000000000000a"]})"}}) {
            const std::string payload = fmt::format(
                R"({{"version":6,"raytracingPipelines":{{"{:016x}":{{{},"layout":"0000000000000000","stages":[],"groups":[]}}}}}})",
                key, members);
            pso::ByteWriter(file).bytes(
                foz::encodeRecord({foz::Tag::rayTracing, foz::Key(key)}, pso::asBytes(payload)));
        }
        const Scratch scratch;
        const Path output = scratch / "out.foz";
        QCOMPARE(cli({"prune", scratch.write("in.foz", file), "--keep", "name=000000000000000c", "-o", output}).errors,
                 "");
        QCOMPARE(namesOf(openFile(output), "status=good"), (QStringList{"000000000000000a", "000000000000000c"}));

        const Path recipe =
            scratch.write("a.pso.json", R"({"version": 1, "import": "in.foz", "remove": "000000000000000a"})");
        QVERIFY(cli({"bake", recipe, "-o", output}).errors.contains("000000000000000c"));
    }
};

KILN_TEST(OutputsTest)
#include "outputs_test.moc"
