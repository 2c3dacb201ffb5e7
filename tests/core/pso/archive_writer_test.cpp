#include "analysis/machine_stats.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/archive_view.h>
#include <psokiln/pso/archive_writer.h>
#include <psokiln/pso/pixel_formats.h>

#include <QJsonArray>

#include <thread>
#include <vulkan/vulkan_core.h>

using namespace psokiln;
using namespace psokiln::test;

namespace {

template <typename T>
concept IsTakenAsAValue = requires(T number) { Value::of(number); };
static_assert(IsTakenAsAValue<std::uint32_t> && !IsTakenAsAValue<VkCompareOp>);
static_assert(!std::is_constructible_v<pso::PixelFormat, VkFormat>);

} // namespace

class ArchiveWriterTest : public QObject {
    Q_OBJECT

    pso::NamedPipeline created(std::string_view from, std::string name, std::vector<pso::Tag> tags = {}) const
    {
        pso::BytecodeCompiler compiler;
        return {std::move(name),
                must(pso::OwningPipeline::create(must(descriptionOf(m_small, pipelineOf(m_small, from))), compiler)),
                std::move(tags)};
    }

    /// What tests/data/v1/usage.psoa holds.
    pso::ArchiveWriter withUsage() const
    {
        pso::ArchiveWriter writer;
        must(writer.add(
            created("panel", "wall", {{TagKind::material, "M_Wall"}, {TagKind::application, "Harbour", "1.2"}})));
        must(writer.add(created("panel/glow", "lamp", {{TagKind::material, "M_Lamp"}})));
        must(writer.add(created("panel", "floor")));
        must(writer.add(
            created("panel/glow", "lamp", {{TagKind::vertexFactory, "Sprite"}, {TagKind::material, "M_Lamp"}})));
        for (const auto& [name, count] : {std::pair("lamp", 5), {"floor", 7}, {"lamp", 4}})
            must(writer.countUses(name, count));
        return writer;
    }

    const Archive m_small = openFile(testData("v1/small.psoa"));

private Q_SLOTS:
    void theToolReadsItAndRebakesTheSameBytes()
    {
        const Blob file = withUsage().encode();
        const Archive archive = must(readBytes(file));
        QVERIFY(archive.findings.empty());
        QVERIFY(pipelineOf(archive, "wall").components == pipelineOf(archive, "floor").components);
        QVERIFY(encoded(archive, ".psoa") == file);
        QVERIFY(file == contentOf(testData("v1/usage.psoa")));
        QVERIFY(must(readBytes(pso::ArchiveWriter().encode())).findings.empty());
    }

    void tagsAndCountsAnswerQueriesAfterARebakeToo()
    {
        const Scratch scratch;
        must(withUsage().save(scratch / "engine.psoa"));
        QCOMPARE(cli({"derive", scratch / "engine.psoa", "--base", "lamp", "--name", "lamp/back", "--set",
                      "raster.cull=front", "-o", scratch / "game.psoa"})
                     .errors,
                 "");
        const Archive archive = openFile(scratch / "game.psoa");
        QCOMPARE(namesOf(archive, "material=M_Lamp vertex_factory=Sprite"), QStringList({"lamp", "lamp/back"}));
        QCOMPARE(namesOf(archive, "application=Harbour"), QStringList{"wall"});
        QCOMPARE(namesOf(archive, "bind_count>7"), QStringList{"lamp"});
        QVERIFY(cli({"list", scratch / "game.psoa", "--where", "material=M_Wall"}).output.contains("wall"));
        QVERIFY(cli({"bake", scratch / "game.psoa", "-o", scratch / "game.foz"})
                    .output.contains("Tags and use counts are left out."));
    }

    void aLoadingScreenGetsTheMostUsedFirst()
    {
        Blob file = withUsage().encode();
        QCOMPARE(toList(must(must(pso::ArchiveView::open(file)).namesInOrderOfUse())),
                 QStringList({"lamp", "floor", "wall"}));
        const Blob uncounted = contentOf(testData("v1/small.psoa"));
        QCOMPARE(toList(must(must(pso::ArchiveView::open(uncounted)).namesInOrderOfUse())), namesOf(m_small));

        file[pso::asText(file).find("M_Lamp")] ^= 1;
        QVERIFY(errorOf(must(pso::ArchiveView::open(file)).namesInOrderOfUse()).contains("fails its CRC"));
        QVERIFY(must(readBytes(file)).findings.at(0).message.find("tags and use counts") != std::string::npos);
    }

    void mistakesAreNamed()
    {
        pso::ArchiveWriter writer = withUsage();
        QCOMPARE(errorOf(writer.add(created("panel", "lamp"))), "Another pipeline is already named \"lamp\".");
        QCOMPARE(errorOf(writer.add(created("panel", " "))), "A name cannot be empty.");
        QVERIFY(errorOf(writer.countUses("door")).contains("\"door\""));
        QVERIFY(errorOf(pso::ArchiveWriter("amd-gfx8").add(created("panel", "wall"))).contains("amd-gfx8"));
        QVERIFY(errorOf(writer.save(Scratch() / "no/such/folder.psoa")).startsWith("The archive cannot be written"));
        QVERIFY(writer.encode() == withUsage().encode());
    }

    void threadsShareOneWriter()
    {
        pso::ArchiveWriter writer;
        const auto addAll = [&] {
            for (int i = 0; i < 1500; ++i) {
                must(writer.add(created("panel", std::to_string(i))));
                must(writer.countUses(std::to_string(i)));
            }
        };
        std::thread other(addAll);
        addAll();
        other.join();
        QCOMPARE(namesOf(must(readBytes(writer.encode())), "bind_count=2").size(), 1500);
    }

    void aMistypedPathIsNamed()
    {
        const auto complaintAbout = [](const char* pattern, int index) -> QString {
            try {
                return pso::field(pattern, index).path.c_str();
            } catch (const std::out_of_range& error) {
                return error.what();
            }
        };
        QCOMPARE(complaintAbout("raster.cul", 0), "There is no field \"raster.cul\". Did you mean \"raster.cull\"?");
        QCOMPARE(complaintAbout("blend.rt#.src", 8), "The field \"blend.rt#.src\" has no index 8.");
    }

    void anApisNumberGivesOurValue()
    {
        const Field& source = pso::field("blend.rt0.src");
        const Value value = valueFromApi(source, Api::vulkan, VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA);
        QCOMPARE(source.choices->at(value.bits)->name, "inv_src_alpha");
        QCOMPARE(numberInApi(source, Api::d3d12, value.bits), 6U);
    }
};

KILN_TEST(ArchiveWriterTest)
#include "archive_writer_test.moc"
