#include "analysis/contents.h"
#include "bake/merge.h"
#include "bake/repair.h"
#include "integrity/explain.h"
#include "pso/text.h"
#include "support/capture.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/pixel_formats.h>

#include <QJsonArray>
#include <QJsonObject>
#include <QRegularExpression>

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

Archive pruned(const Archive& archive, std::string_view keep)
{
    Job job;
    const Project project = openBytes(archive.files[0].bytes.view());
    return must(readBytes(joined(pruningOf(project, keep, {}, job).plan.encoded.pieces)));
}

/// Ray-tracing pipelines 101 and up, each linking the one before, and 100, which nothing links.
Capture rayChain(foz::Key length)
{
    Capture capture;
    for (foz::Key key = 0x100; key <= 0x100 + length; ++key)
        capture.add(
            foz::Tag::rayTracing, key,
            fmt::format(
                R"({{"flags": 2048, "layout": "0000000000000003", "stages": [{{"module": "0000000000000001"}}]{}}})",
                key > 0x101 ? fmt::format(R"(, "libraryInfo": {{"libraries": ["{:016x}"]}})", key - 1) : ""));
    return capture;
}

Capture derivative()
{
    return Capture()
        .addGraphics(0xa)
        .addGraphics(0xb, R"({"flags": 4, "basePipelineHandle": "000000000000000a"})")
        .addGraphics(0xc);
}

} // namespace

/// Captures as other programs write them, and what their records refer to.
class OtherWritersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void emptyArraysMayBeLeftOut()
    {
        const Archive archive =
            Capture()
                .add(foz::Tag::pipelineLayout, 5, R"({"flags": 0})")
                .add(foz::Tag::setLayout, 6, R"({"flags": 0})")
                .add(foz::Tag::pipelineLayout, 7, R"({"flags": 0, "setLayouts": ["0000000000000006"]})")
                .addGraphics(0xa)
                .addGraphics(0xb, R"({"layout": "0000000000000005"})")
                .addGraphics(0xc, R"({"layout": "0000000000000007"})")
                .read();
        QCOMPARE(codesOf(archive.findings), QStringList());
        QCOMPARE(archive[0].components, archive[1].components);
    }

    void aFolderIsASetAndItsSideFilesAreSkipped()
    {
        const Scratch scratch;
        scratch.write("a.foz", Capture().addGraphics(0xa).bytes());
        scratch.write("b.FOZ", Capture().addGraphics(0xb).bytes());
        scratch.write("b.foz.bak", Capture().addGraphics(0xc).bytes());
        scratch.write("empty.foz", "");
        const std::string header = std::string(foz::magic) + '\6';
        const auto frame = [](std::uint32_t size) {
            return std::string(
                pso::asText(foz::Frame{foz::Name{foz::Tag::graphics, 0xa}, size, foz::Frame::plain, 0, size}.encode()));
        };
        const Path whitelist = scratch.write("a_whitelist.foz", header + frame(0));
        const Path mesa = scratch.write("foz_cache.foz", header + std::string(40, 'e') + frame(4).substr(40) + "blob");

        const Archive archive = openFile(scratch.folder());
        QCOMPARE(namesOf(archive, "status=good"), (QStringList{"000000000000000a", "000000000000000b"}));
        QCOMPARE(codesOf(archive.findings), QStringList(3, "skipped_file"));
        QCOMPARE(cli({"merge", scratch.folder(), "-o", scratch / "all.psoa", "--json"}).json()["total"], 2);
        QCOMPARE(cli({"verify", scratch.folder()}).exitCode, 0);
        QCOMPARE(cli({"verify", whitelist, mesa}).exitCode, 2);
        QVERIFY(errorOf(tryOpen(Scratch().folder())).contains("holds no pipeline archives"));
    }

    void aFolderOfLooseRecordsOpens()
    {
        const Scratch scratch;
        const Capture capture = Capture().addGraphics(0xa);
        Path last;
        for (const auto& [name, payload] : capture.records())
            last = scratch.write(fmt::format("{:02x}.{:016x}.json", static_cast<int>(name.tag), name.key), payload);
        for (const Path& path : {scratch.folder(), last}) {
            const Project project = openProject(path);
            QCOMPARE(namesOf(project.archive(), "status=unchecked").size(), 1);
            QVERIFY(project.archive().state(project.archive()[0]) == capture.read().state(capture.read()[0]));
            QVERIFY(project.defaultOutput().empty());
        }
        QCOMPARE(cli({"verify", scratch.folder(), "--report", last}).exitCode, 2);
        QCOMPARE(cli({"bake", scratch.folder(), "-o", scratch / "out.foz"}).exitCode, 0);
        scratch.write("more.foz", Capture().addGraphics(0xb).bytes());
        QCOMPARE(openFile(scratch.folder()).size(), 2U);
    }

    void gzipIsNamed() { QVERIFY(errorOf(readBytes({0x1f, 0x8b, 8, 0, 0})).contains("gzip")); }

    void applicationsAreShownAndSelect()
    {
        const Scratch scratch;
        const Path path = scratch.write(
            "shared.foz",
            Capture()
                .addApplication(1,
                                R"({"applicationName": "Spél", "applicationVersion": 4202499, "engineName": "Kiln"})",
                                {0xa, 0xc})
                .addApplication(2, R"({"applicationName": "Spél launcher", "applicationVersion": 7})", {0xb, 0xc})
                .addGraphics(0xa)
                .addGraphics(0xb)
                .addGraphics(0xc)
                .bytes());
        const Archive archive = openFile(path);
        QCOMPARE(describe(archive.applications.at(0)), "Spél 1.2.3, on Kiln");
        QCOMPARE(namesOf(archive, "application=SPÉL"), (QStringList{"000000000000000a", "000000000000000c"}));
        QCOMPARE(namesOf(archive, "application!='spél launcher 7'"), QStringList{"000000000000000a"});
        QCOMPARE(cli({"info", path, "--json"}).json()["applications"][1]["version"], "7");
        QCOMPARE(cli({"show", path, "000000000000000c", "--json"}).json()["application"].toArray().size(), 2);
    }

    void unusedRecordsAreCountedKeptAndPruned()
    {
        Capture capture = Capture().addGraphics(0xa).add(foz::Tag::pipelineLayout, 9, "{}");
        for (foz::Key key = 1; key <= 20; ++key)
            capture.add(foz::Tag::sampler, key, R"({"flags": 0})");
        const Archive archive = capture.read();
        const std::vector<Unused> unused = unusedIn(archive);
        QVERIFY(unused.size() == 2);
        QVERIFY(unused[0].noun == "sampler");
        QVERIFY(unused[0].count == 20);
        QVERIFY(unused[1].count == 1);
        QCOMPARE(encoded(archive, ".foz"), capture.bytes());
        QCOMPARE(pruned(archive, "").files[0].bytes.size(), capture.bytes().size() - unused[0].bytes - unused[1].bytes);
    }

    void pruningKeepsRayLibrariesAtAnyDepth()
    {
        const Archive archive = rayChain(40).read();
        const Archive part = pruned(archive, "name=0000000000000128");
        QVERIFY(part.size() == 40);
        QVERIFY(part.findings.empty());
        QCOMPARE(pruned(must(readBytes(encoded(archive, ".psoa"))), "name=0000000000000103").size(), 3U);

        const Scratch scratch;
        Job job;
        const auto files = must(extractBlobs(archive, pipelineOf(archive, "0000000000000103"), scratch.folder(), job));
        QVERIFY(toList(files).contains("needs/0000000000000101/attached/0-shader.bin"));

        Archive without = archive;
        without.removeIf([](PipelineIndex i) { return i == 1; });
        QVERIFY(errorOf(bakeTo(without, scratch / "out.foz")).contains("links the library 0000000000000101"));
    }

    void aDerivativeNeedsItsBase()
    {
        Archive archive = derivative().read();
        QCOMPARE(namesOf(pruned(archive, "name=000000000000000b")),
                 (QStringList{"000000000000000a", "000000000000000b"}));

        const Archive orphan =
            Capture().addGraphics(0xb, R"({"flags": 4, "basePipelineHandle": "000000000000000a"})").read();
        QCOMPARE(codesOf(orphan.findings), QStringList{"dangling_reference"});

        for (Archive source : {archive, must(readBytes(encoded(archive, ".psoa")))}) {
            QVERIFY(recordIn(encoded(source, ".foz"), "000000000000000b").find("\"000000000000000a\"") !=
                    std::string::npos);
            source.removeIf([](PipelineIndex i) { return i == 0; }); // It becomes an ordinary pipeline.
            const Archive rest = must(readBytes(encoded(source, ".foz")));
            QVERIFY(rest.findings.empty());
            QVERIFY(rest[0].components == rest[1].components);
        }
    }

    void whatIsNoShaderIsAnErrorAndRepairLeavesItOut()
    {
        Blob cut = contentOf(testData("v1/flat.ps.spv"));
        cut.resize(cut.size() - 4);
        const std::string_view text = "error: failed to compile";
        for (const Blob& code : {Blob(64), Blob(text.begin(), text.end()), cut}) {
            const Archive archive = Capture()
                                        .addModule(5, code)
                                        .addGraphics(0xa)
                                        .addGraphics(0xb, R"({"stages": [{"module": "0000000000000005", "stage": 1}]})")
                                        .read();
            QCOMPARE(codesOf(archive.findings), QStringList{"malformed_shader"});
            Job job;
            QCOMPARE(toList(must(planRepair(archive.files[0], nullptr, job)).lost), QStringList{"000000000000000b"});
        }
        Archive archive = Capture().addGraphics(0xa).read();
        archive.edit(0).components[Slot::ps] = archive.addComponent(ComponentKind::shader, SharedBytes(Blob(64)));
        for (const bool compress : {false, true})
            QCOMPARE(codesOf(must(readBytes(encoded(archive, ".psoa", compress))).findings),
                     QStringList{"malformed_shader"});
    }

    void unitysFormatsHaveNames()
    {
        static const QRegularExpression attachment(R"("format":\s*\d+,(\s*"needsResolve"))");
        for (int number = 56; number <= 86; ++number) {
            const QString text =
                QString::fromStdString(unityFile()).replace(attachment, QString(R"("format": %1,\1)").arg(number));
            const std::string bytes = text.toStdString();
            const Archive archive = must(readBytes({bytes.begin(), bytes.end()}));
            const pso::PixelFormat format(archive.state(archive[0]).get("targets.rt0").bits);
            QVERIFY2(!format.name().empty(), qPrintable(QString::number(number)));
            QVERIFY(number != 68 || format.name() == "R5G6B5_UNORM_PACK16");
            QVERIFY(!namesOf(archive, fmt::format("targets.rt0={}", format.name())).empty());
        }
    }
};

KILN_TEST(OtherWritersTest)
#include "other_writers_test.moc"
