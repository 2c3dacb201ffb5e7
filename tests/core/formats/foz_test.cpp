#include "formats/foz/payload.h"
#include "formats/reading.h"
#include "recipe/derive.h"
#include "state/field_diff.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonObject>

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

/// A record as Fossilize spells it.
Blob withObject(Blob file, foz::Tag tag, foz::Key key, std::string_view body)
{
    return withRecord(std::move(file), {tag, key},
                      fmt::format(R"({{"version":6,"{}":{{"{:016x}":{{{}}}}}}})", foz::collectionOf(tag), key, body));
}

/// Spelled by hand, so that the reader meets more than our own writer's habits. Pipeline 1 is whole, 2 has a dynamic
/// cull mode, and 5 is linked from the libraries 3 and 4.
Blob smallCapture()
{
    using foz::Tag;
    const std::string header = std::string(foz::magic) + '\6';
    Blob file(header.begin(), header.end());
    for (const auto& [key, shader] : {std::pair(0xa, "v1/sprite.vs.spv"), {0xb, "v1/flat.ps.spv"}})
        file = withRecord(file, {Tag::module, foz::Key(key)},
                          pso::asText(foz::encodeModulePayload(key, contentOf(testData(shader)))));
    file = withObject(file, Tag::pipelineLayout, 0xc, R"("flags":0,"pushConstantRanges":[],"setLayouts":[])");
    file = withObject(file, Tag::renderPass, 0xd, R"("flags":0,"attachments":[{"format":37,"samples":1}],
        "subpasses":[{"flags":0,"colorAttachments":[{"attachment":0,"layout":2}]}])");

    const std::string common = R"("layout":"000000000000000c","renderPass":"000000000000000d","subpass":0,)";
    const std::string vs = R"({"flags":0,"name":"main","module":"000000000000000a","stage":1})";
    const std::string ps = R"({"flags":0,"name":"main","module":"000000000000000b","stage":16})";
    const std::string raster =
        R"("rasterizationState":{"flags":0,"depthBiasConstantFactor":0.0,"depthBiasSlopeFactor":0.0,
        "depthBiasClamp":0.0,"depthBiasEnable":0,"depthClampEnable":0,"polygonMode":0,"rasterizerDiscardEnable":0,
        "frontFace":0,"lineWidth":1.0,"cullMode":2})";
    const std::string whole = fmt::format(R"({}"flags":0,"stages":[{},{}],{})", common, vs, ps, raster);
    const auto library = [&](int parts, const std::string& stage) {
        return fmt::format(R"({}"flags":2048,"pNext":[{{"sType":1000320002,"flags":{}}}],"stages":[{}])", common, parts,
                           stage);
    };
    file = withObject(file, Tag::graphics, 1, whole);
    file = withObject(file, Tag::graphics, 2, whole + R"(,"dynamicState":{"flags":0,"dynamicState":[1000267000]})");
    file = withObject(file, Tag::graphics, 3, library(2, vs) + ',' + raster);
    file = withObject(file, Tag::graphics, 4, library(4, ps));
    return withObject(file, Tag::graphics, 5, common + R"("flags":0,"stages":[],
        "pNext":[{"sType":1000290000,"libraries":["0000000000000003","0000000000000004"]}])");
}

} // namespace

class FozTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsAndConvertsASmallCapture()
    {
        const Archive archive = must(readBytes(smallCapture()));
        QCOMPARE(codesOf(archive.findings), QStringList());
        QCOMPARE(namesOf(archive, "raster.cull=back targets.rt0=R8G8B8A8_UNORM"),
                 (QStringList{"0000000000000001", "0000000000000003", "0000000000000005"}));
        QCOMPARE(Sharing(archive).totals(ComponentKind::shader).unique, 2U);
        QVERIFY(archive[4].hasStage(Stage::vs));
        QVERIFY(archive[4].hasStage(Stage::ps));
        QVERIFY(encoded(archive, ".foz") == smallCapture());

        const Scratch scratch;
        must(bakeTo(archive, scratch / "it.psoa"));
        QVERIFY(changesBetween(archive, openFile(scratch / "it.psoa")).empty());
        must(bakeTo(openFile(scratch / "it.psoa"), scratch / "back.foz"));
        QCOMPARE(namesOf(openFile(scratch / "back.foz"), "raster.cull=back"), namesOf(archive, "raster.cull=back"));
    }

    void readsTheCorpus_data()
    {
        REQUIRE_CORPUS();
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
        QVERIFY(!hasPython() || passesSecondReader(scratch / "back.foz"));
    }

    void refusesMesasCacheAsWhatItIs()
    {
        REQUIRE_CORPUS();
        int files = 0;
        for (const auto& entry : std::filesystem::directory_iterator(corpus("foz/not-pipelines"))) {
            QVERIFY(errorOf(tryOpen(entry.path())).contains("shader disk cache"));
            ++files;
        }
        QVERIFY(files > 0);
    }

    void aVariantOfADynamicFieldIsRefusedWithTheReason()
    {
        const Project project = openProject(Scratch().write("small.foz", smallCapture()));
        const std::string base = project.archive()[1].name;
        QCOMPARE(valueOf(project.archive(), base, "raster.cull"), "dynamic");
        QVERIFY(errorOf(deriveVariants(project, {.base = base, .assignments = {"raster.cull=none"}}))
                    .contains("at draw time"));
        QVERIFY(errorOf(deriveVariants(project, {.base = project.archive()[2].name, .presets = {"two-sided"}}))
                    .contains("library"));
    }

    void aLinkedPipelineShowsTheStateOfItsLibraries()
    {
        REQUIRE_CORPUS();
        const Project project = openProject(corpus("foz/zink-piglit-libraries.foz"));
        int linked = 0;
        for (const Pipeline& pipeline : project.archive().pipelines()) {
            if (project.archive().state(pipeline).group(Slot::hints).findExtra("pNext.1000290000.libraries")) {
                QVERIFY(pipeline.hasStage(Stage::vs));
                QVERIFY(pipeline.components[Slot::rasterizer] != noComponent);
                ++linked;
            } else {
                QVERIFY(errorOf(deriveVariants(project, {.base = pipeline.name, .assignments = {"raster.cull=none"}}))
                            .contains("library"));
            }
        }
        QCOMPARE(linked, 424);
    }

    void aVariantGetsAnUnusedKeyAndLeavesTheRecordsAlone_data()
    {
        QTest::addColumn<Blob>("original");
        QTest::newRow("made up") << smallCapture();
        if (hasCorpus())
            QTest::newRow("vkcube") << contentOf(corpus("foz/vkcube.foz"));
    }

    void aVariantGetsAnUnusedKeyAndLeavesTheRecordsAlone()
    {
        QFETCH(const Blob, original);
        const Scratch scratch;
        const Path path = scratch.write("capture.foz", original);
        for (const auto* name : {"first", "second"}) {
            const Project project = openProject(path);
            const Derived derived = must(deriveVariants(
                project, {.base = project.archive()[0].name, .name = name, .assignments = {"raster.cull=none"}}));
            const BakeResult report = must(bakeTo(derived.project.archive(), path));
            QCOMPARE(valueOf(openFile(path), report.names.at(firstIdOf(name)), "raster.cull"), "none");
            QVERIFY(!report.losses.empty());
        }
        QCOMPARE(openFile(path).size(), must(readBytes(original)).size() + 2);
        QCOMPARE(codesOf(openFile(path).findings), QStringList());
        QVERIFY(pso::asText(contentOf(path)).starts_with(pso::asText(original)));
        QVERIFY(!hasCorpus() || !hasPython() || passesSecondReader(path));
    }

    void aVariantThatWouldEqualItsBaseIsRefused()
    {
        QVERIFY(errorOf(bakeTo(openFile(testData("v1/small.psoa")), Scratch() / "small.foz"))
                    .contains("equal to its base"));
    }

    void filesOfOneCaptureOpenAsOneSet()
    {
        const Scratch scratch;
        const Blob whole = smallCapture();
        const std::array parts{
            scratch.write("pipelines.foz", recordsOf(whole, [](foz::Tag tag) { return tag != foz::Tag::module; })),
            scratch.write("shaders.foz", recordsOf(whole, [](foz::Tag tag) { return tag == foz::Tag::module; }))};
        const Archive alone = openFile(parts[0]);
        QCOMPARE(alone.findings.at(0).code, Code::danglingReference);
        QCOMPARE(namesOf(alone, "status=incomplete").size(), 5);

        Job job;
        const Archive together = must(openArchive(parts, Access::map, job));
        QCOMPARE(codesOf(together.findings), QStringList());
        QVERIFY(changesBetween(must(readBytes(whole)), together).empty());
    }

    void aShadowedKeyIsReported()
    {
        const Blob file = smallCapture();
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
            smallCapture(), {foz::Tag::rayTracing, 0xabc},
            R"({"version":6,"raytracingPipelines":{"0000000000000abc":{"flags":0,"maxPipelineRayRecursionDepth":2,"layout":"0000000000000000","stages":[],"groups":[]}}})");
        file = withRecord(file, {foz::Tag{42}, 7}, "anything at all");
        const Archive archive = must(readBytes(file));
        QCOMPARE(namesOf(archive, "kind=ray_tracing extra.maxPipelineRayRecursionDepth=2"),
                 QStringList{"0000000000000abc"});
        QCOMPARE(encoded(archive, ".foz"), file);
    }
};

KILN_TEST(FozTest)
#include "foz_test.moc"
