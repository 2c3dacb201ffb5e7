#include "analysis/machine_stats.h"
#include "query/labels.h"
#include "shader/read/d3d_container.h"
#include "shader/read/listing.h"
#include "shader/read/root_signature.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <QJsonArray>
#include <QJsonObject>

#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

QJsonArray semanticsOf(const std::vector<Signal>& signals)
{
    QJsonArray names;
    for (const Signal& signal : signals)
        names.append(QString::fromStdString(signal.name + std::to_string(signal.index)));
    return names;
}

/// In the notation of the corpus: "table(t0 x1)", "const(b0,3)", "root(b0)".
QString notationOf(const RootSignature::Parameter& parameter)
{
    QStringList ranges;
    for (const Resource& range : parameter.ranges)
        ranges.append(
            "tubs"[int(*range.registers)] + QString::number(range.first) +
            (parameter.kind == RootSignature::Parameter::Kind::table ? " x" + QString::number(range.count) : ""));
    if (parameter.kind == RootSignature::Parameter::Kind::constants)
        return QString("const(%1,%2)").arg(ranges[0]).arg(parameter.cost);
    return (parameter.kind == RootSignature::Parameter::Kind::table ? "table(" : "root(") + ranges.join(',') + ')';
}

} // namespace

class ReadingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void containersMatchTheCorpus_data()
    {
        REQUIRE_CORPUS();
        QTest::addColumn<QJsonObject>("expected");
        const QJsonObject all = jsonOf(corpus("d3d/expected.json")).toObject();
        for (const QString& file : all.keys())
            QTest::newRow(qPrintable(file)) << all[file].toObject();
    }

    void containersMatchTheCorpus()
    {
        QFETCH(const QJsonObject, expected);
        const Blob bytes = contentOf(corpus("d3d") / QTest::currentDataTag());
        QCOMPARE(int(bytes.size()), expected["size"].toInt());
        QCOMPARE(checkDigest(bytes), expected["hash"] == "retail-ok" ? DigestStatus::retail : DigestStatus::debug);
        for (const auto& part : expected["parts"].toArray())
            QVERIFY(!pso::containerPart(bytes, part.toString().toStdString()).empty());

        const auto root = RootSignature::decode(bytes);
        QCOMPARE(root.has_value(), expected.contains("rs"));
        if (root) {
            QJsonArray parameters;
            for (const RootSignature::Parameter& parameter :
                 std::span(root->parameters).first(root->parameters.size() - expected["rs"]["samplers"].toInt()))
                parameters.append(notationOf(parameter));
            QCOMPARE(parameters, expected["rs"]["params"].toArray());
            QCOMPARE(int(root->cost()), expected["rs"]["dwords"].toInt());
            QCOMPARE(int(root->flags), expected["rs"]["flags"].toInt());
        }
        if (!expected["profile"].toString().contains('_'))
            return;

        const Stage stage = must(pso::inspectBytecode(bytes)).entryPoints.at(0).stage;
        const Reflection shader = must(reflect(bytes, stage));
        QCOMPARE(QString::fromStdString(shader.model), expected["profile"].toString());
        QCOMPARE(semanticsOf(shader.inputs), expected["in"].toArray());
        QCOMPARE(semanticsOf(shader.outputs), expected["out"].toArray());
        QCOMPARE(semanticsOf(shader.patchConstants), expected["patch"].toArray());
        QCOMPARE(shader.threadGroup ? (QJsonArray{int((*shader.threadGroup)[0]), int((*shader.threadGroup)[1]),
                                                  int((*shader.threadGroup)[2])})
                                    : QJsonArray(),
                 expected["threads"].toArray());
        for (int i = 0; i < expected["psv_res"].toArray().size(); ++i)
            QCOMPARE(std::pair(int(shader.resources.at(i).space), int(shader.resources.at(i).first)),
                     std::pair(expected["psv_res"][i][1].toInt(), expected["psv_res"][i][2].toInt()));
        for (const Resource& resource : root ? shader.resources : std::vector<Resource>())
            QVERIFY(root->covers(resource, stage));

        const auto listing = listBytecode(bytes, stage, {}, ListingKind::disassembly);
        if (!listing && listing.error().code == Code::unavailable)
            QSKIP(listing.error().message.c_str());
        QCOMPARE(QString::fromStdString(must(listing))
                     .count(shader.kind == pso::BytecodeKind::dxil ? "target triple = \"dxil-ms-dx\""
                                                                   : expected["profile"].toString()),
                 1);
    }

    void dxbcDecompiles()
    {
        REQUIRE_CORPUS();
        const Blob bytes = contentOf(corpus("d3d/sdl-d3d11/PixelShader_Textures.cso"));
        REQUIRE_LINUX("vkd3d-compiler");
        QVERIFY(must(listBytecode(bytes, Stage::ps, {}, ListingKind::hlsl)).find(".Sample(") != std::string::npos);
    }

    void everyModuleOfTheCorpusDisassembles()
    {
        REQUIRE_CORPUS();
        const QJsonObject all = jsonOf(corpus("foz/expected.json")).toObject();
        for (const QString& file : all.keys()) {
            int modules = 0;
            for (const Component& component : openFile(corpus("foz") / file.toStdString()).components)
                modules += component.kind == ComponentKind::shader &&
                           must(listSpirv(component.bytes().view(), Stage::vs, {}, ListingKind::disassembly))
                                   .find("OpEntryPoint") != std::string::npos;
            QCOMPARE(modules, all[file]["shaders"].toInt());
        }
    }

    void debugNamesLabelNamelessPipelines()
    {
        REQUIRE_CORPUS();
        const Archive archive = openFile(corpus("foz/sascha-willems-2019.foz"));
        QVERIFY(std::ranges::count_if(archive.pipelines(), [&](const Pipeline& it) {
                    return debugLabel(archive, it).find("samplerColor") != std::string::npos;
                }) > 10);
    }

    void damagedBytecodeIsRefusedOrRead()
    {
        std::vector<std::pair<Blob, Stage>> shaders{{contentOf(testData("v1/count.cs.spv")), Stage::cs}};
        for (const auto* file :
             {"d3d/sdl-d3d12/PixelShader_Textures.cso", "d3d/sdl-gpu-examples/SolidColorDepth.frag.dxil"}) {
            if (hasCorpus())
                shaders.emplace_back(contentOf(corpus(file)), Stage::ps);
        }
        std::mt19937 random(9);
        int refused = 0;
        for (int trial = 0; trial < 1500; ++trial) {
            auto [bytes, stage] = shaders[trial % shaders.size()];
            bytes[random() % bytes.size()] = random();
            const auto reflected = reflect(bytes, stage);
            QVERIFY(!reflected || reflected->inputs.size() < bytes.size());
            refused += !reflected + !RootSignature::decode(bytes);
        }
        QVERIFY(refused > 100);
    }

    void theCommandLineShowsDecompilesAndDiffs()
    {
        const Path archive = sample("emberfall.psoa");
        const QJsonValue json = cli({"shader", archive, "compute/cull", "--as", "glsl", "--json"}).json();
        QCOMPARE(json["entry"], "cull");
        QCOMPARE(json["users"].toArray(), (QJsonArray{"compute/cull", "compute/cull/throttled"}));
        QVERIFY(json["text"].toString().contains(QString("local_size_x = %1").arg(json["thread_group"][0].toInt())));
        QVERIFY(json["layout"].toString().contains("storage buffer"));

        QCOMPARE(cli({"shader", archive, "opaque/rock", "--diff", "opaque/roof"}).exitCode, 0);
        const Outcome differing =
            cli({"shader", archive, "opaque/rock", "--stage", "ps", "--as", "hlsl", "--diff", "opaque/prop"});
        QVERIFY(differing.exitCode == 1);
        QVERIFY(differing.output.contains("\n@@ -"));
        QVERIFY(cli({"shader", archive, "opaque/rock", "--stage", "gs"}).errors.contains("has no geometry shader"));
    }
};

KILN_TEST(ReadingTest)
#include "reading_test.moc"
