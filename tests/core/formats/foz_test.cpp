#include "analysis/diff.h"
#include "bake/derive.h"
#include "formats/foz/record.h"
#include "support/fixtures.h"

#include <QJsonObject>
#include <QTest>

#include <fmt/format.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// A .foz of those records of another that pass the test.
Blob recordsOf(const Blob& file, const std::function<bool(foz::Tag)>& isKept)
{
    Blob kept(file.begin(), file.begin() + foz::headerSize);
    for (std::size_t at = foz::headerSize; at < file.size();) {
        const auto frame = foz::Frame::read(file, at);
        const Bytes record = Bytes(file).subspan(at, foz::Frame::size + frame.storedSize);
        if (isKept(frame.name->tag))
            pso::ByteWriter(kept).bytes(record);
        at += record.size();
    }
    return kept;
}

Blob withRecord(Blob file, foz::Name name, std::string_view payload)
{
    pso::ByteWriter(file).bytes(foz::encodeRecord(name, pso::asBytes(payload)));
    return file;
}

} // namespace

class FozTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { REQUIRE_CORPUS(); }

    void readsTheCorpus_data()
    {
        QTest::addColumn<QJsonObject>("expected");
        const QJsonObject all = jsonOf(corpus("foz/expected.json")).toObject();
        for (const QString& file : all.keys())
            QTest::newRow(qPrintable(file)) << all[file].toObject();
    }

    void readsTheCorpus()
    {
        QFETCH(QJsonObject, expected);
        const Path path = corpus("foz") / QTest::currentDataTag();
        const Archive archive = openFile(path);
        const Sharing sharing(archive);
        QVERIFY(!anyErrors(archive.findings));
        QCOMPARE(int(sharing.counts().graphics), expected["graphics"].toInt());
        QCOMPARE(int(sharing.counts().compute), expected["compute"].toInt());
        QCOMPARE(int(sharing.totals(ComponentKind::shader).unique), expected["shaders"].toInt());
        QCOMPARE(int(archive.regions->size()) - 1, expected["records"].toInt());
        if (expected.contains("families")) {
            QCOMPARE(int(sharing.counts().families), expected["families"].toInt());
            std::uint32_t mostUsers = 0;
            for (const ComponentIndex each : sharing.components())
                mostUsers = std::max(
                    mostUsers, archive.components[each].kind == ComponentKind::shader ? sharing.userCount(each) : 0);
            QCOMPARE(int(mostUsers), expected["most_shared_shader_users"].toInt());
        }
        const QJsonObject culling = expected["raster.cull"].toObject();
        for (const QString& mode : culling.keys())
            QCOMPARE(namesOf(archive, "raster.cull=" + mode.toStdString()).size(), culling[mode].toInt());

        QVERIFY(encoded(archive, ".foz") == contentOf(path));
        const Archive converted = must(readBytes(encoded(archive, ".psoa")));
        QCOMPARE(converted.size(), archive.size());
        for (const Pipeline& pipeline : archive.pipelines())
            QVERIFY2(converted.state(pipelineOf(converted, pipeline.name)) == archive.state(pipeline),
                     pipeline.name.c_str());
        const Scratch scratch;
        must(bakeTo(converted, scratch / "back.foz"));
        QVERIFY(passesSecondReader(scratch / "back.foz"));
    }

    void refusesMesasCacheAsWhatItIs()
    {
        int files = 0;
        for (const auto& entry : std::filesystem::directory_iterator(corpus("foz/not-pipelines"))) {
            QVERIFY(errorOf(tryOpen(entry.path())).contains("shader disk cache"));
            ++files;
        }
        QVERIFY(files > 0);
    }

    void aVariantOfADynamicFieldIsRefusedWithTheReason()
    {
        const Project project = openProject(corpus("foz/zink-glmark2.foz"));
        const std::string base = project.archive()[0].name;
        QCOMPARE(valueOf(project.archive(), base, "raster.cull"), "dynamic");
        QVERIFY(errorOf(deriveVariants(project, {.base = base, .assignments = {"raster.cull=none"}}))
                    .contains("at draw time"));
    }

    void aLinkedPipelineShowsTheStateOfItsLibraries()
    {
        const Project project = openProject(corpus("foz/zink-piglit-libraries.foz"));
        int linked = 0;
        for (const Pipeline& pipeline : project.archive().pipelines()) {
            if (project.archive().state(pipeline).group(Slot::hints).findExtra("pNext.1000290000.libraries")) {
                QVERIFY(pipeline.hasStage(Stage::vs) && pipeline.components[Slot::rasterizer] != noComponent);
                ++linked;
            } else {
                QVERIFY(errorOf(deriveVariants(project, {.base = pipeline.name, .assignments = {"raster.cull=none"}}))
                            .contains("library"));
            }
        }
        QCOMPARE(linked, 424);
    }

    void aVariantGetsAnUnusedKeyAndLeavesTheRecordsAlone()
    {
        const Scratch scratch;
        const Path path = scratch.copy(corpus("foz/vkcube.foz"));
        const Blob original = contentOf(path);
        for (const auto* name : {"first", "second"}) {
            const Project project = openProject(path);
            const Derived derived = must(deriveVariants(
                project, {.base = project.archive()[0].name, .name = name, .assignments = {"raster.cull=none"}}));
            const BakeReport report = must(bakeTo(derived.project.archive(), path));
            QCOMPARE(valueOf(openFile(path), report.storedNames.at(name), "raster.cull"), "none");
            QVERIFY(!report.losses.empty());
        }
        QCOMPARE(openFile(path).size(), 3U);
        QCOMPARE(codesOf(openFile(path).findings), QStringList());
        QVERIFY(pso::asText(contentOf(path)).starts_with(pso::asText(original)));
        QVERIFY(passesSecondReader(path));
    }

    void aVariantThatWouldEqualItsBaseIsRefused()
    {
        QVERIFY(errorOf(bakeTo(openFile(testData("v1/small.psoa")), Scratch() / "small.foz"))
                    .contains("equal to its base"));
    }

    void filesOfOneCaptureOpenAsOneSet()
    {
        const Scratch scratch;
        const Blob whole = contentOf(corpus("foz/qtquick3d.foz"));
        const std::array parts{
            scratch.write("pipelines.foz", recordsOf(whole, [](foz::Tag tag) { return tag != foz::Tag::module; })),
            scratch.write("shaders.foz", recordsOf(whole, [](foz::Tag tag) { return tag == foz::Tag::module; }))};
        const Archive alone = openFile(parts[0]);
        QCOMPARE(alone.findings.at(0).code, Code::danglingReference);
        QCOMPARE(namesOf(alone, "status=incomplete").size(), 106);

        Job job;
        const Archive together = must(openArchive(parts, Access::map, job));
        QCOMPARE(codesOf(together.findings), QStringList());
        QVERIFY(changesBetween(must(readBytes(whole)), together).empty());
    }

    void aShadowedKeyIsReported()
    {
        const Blob file = contentOf(corpus("foz/vkcube.foz"));
        const std::string name = must(readBytes(file))[0].name;
        const Archive archive = must(
            readBytes(withRecord(file, {foz::Tag::graphics, *foz::parseKey(name)},
                                 fmt::format(R"({{"version":6,"graphicsPipelines":{{"{}":{{"flags":0}}}}}})", name))));
        QCOMPARE(codesOf(archive.findings), QStringList{"duplicate_key"});
        QCOMPARE(valueOf(archive, name, "raster.cull"), "back");
    }

    void rayTracingPipelinesAndUnknownRecordsAreKept()
    {
        Blob file = withRecord(
            contentOf(corpus("foz/vkcube.foz")), {foz::Tag::rayTracing, 0xabc},
            R"({"version":6,"raytracingPipelines":{"0000000000000abc":{"flags":0,"maxPipelineRayRecursionDepth":2,"layout":"0000000000000000","stages":[],"groups":[]}}})");
        file = withRecord(file, {foz::Tag{42}, 7}, "anything at all");
        const Archive archive = must(readBytes(file));
        QCOMPARE(namesOf(archive, "kind=ray_tracing extra.maxPipelineRayRecursionDepth=2"),
                 QStringList{"0000000000000abc"});
        QCOMPARE(encoded(archive, ".foz"), file);
    }
};

QTEST_GUILESS_MAIN(FozTest)
#include "foz_test.moc"
