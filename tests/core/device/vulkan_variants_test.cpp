#include "analysis/machine_stats.h"
#include "bake/validation.h"
#include "compare/nearest.h"
#include "device/vulkan/device.h"
#include "recipe/derive.h"
#include "recipe/presets.h"
#include "state/field_diff.h"
#include "state/vulkan_state.h"
#include "support/capture.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/field_text.h>

#include <QRegularExpression>

#include <fmt/format.h>
#include <random>

using namespace psokiln;
using namespace psokiln::test;

namespace {

constexpr const char* base = "000000000000000a";

/// The capture with the variant "v" of pipeline a.
Result<Blob> bakeVariant(const Capture& capture, std::vector<std::string> assignments)
{
    const Scratch scratch;
    const Project project = openProject(scratch.write("game.foz", capture.bytes()));
    KILN_TRY(const Derived derived,
             deriveVariants(project, {.base = base, .name = "v", .assignments = std::move(assignments)}));
    Job job;
    KILN_TRY(const BakePlan plan, planBake(derived.project, {scratch / "out.foz"}, job));
    KILN_CHECK(commitBake(plan, job));
    return contentOf(scratch / "out.foz");
}

QString variantRecord(const Capture& capture, const std::string& assignment = "raster.cull=none")
{
    return QString::fromStdString(recordIn(must(bakeVariant(capture, {assignment})), "v"));
}

/// Pipeline a links library 12, which only links 10 and 11, and gives the output part itself.
Capture nestedLibraries()
{
    const auto* noOutput = R"("colorBlendState": null, "multisampleState": null)";
    const auto* noShaders =
        R"("stages": [], "rasterizationState": null, "depthStencilState": null, "viewportState": null)";
    const auto* dynamic = R"("dynamicState": {"dynamicState": [0, 1, 1000381000]})";
    return Capture()
        .addGraphics(0x10,
                     fmt::format(R"({{"flags": 2048, "pNext": [{{"sType": 1000320002, "flags": 1}}], {}, {}, {}}})",
                                 noOutput, noShaders, dynamic))
        .addGraphics(
            0x11,
            fmt::format(
                R"({{"flags": 2048, "subpass": 1, "pNext": [{{"sType": 1000320002, "flags": 6}}], "inputAssemblyState": null, {},
            "dynamicState": {{"dynamicState": [1000381000, 1000455013]}}}})",
                noOutput))
        .add(foz::Tag::graphics, 0x12, R"({"flags": 2048, "renderPass": "0000000000000000", "subpass": 0,
            "pNext": [{"sType": 1000290000, "libraries": ["0000000000000010", "0000000000000011"]}]})")
        .addGraphics(0xa, fmt::format(R"({{"renderPass": "0000000000000000", "inputAssemblyState": null, {}, {},
            "pNext": [{{"sType": 1000320002, "flags": 8}}, {{"sType": 1000290000, "libraries": ["0000000000000012"]}}]}})",
                                      noShaders, dynamic));
}

std::string randomAssignment(std::mt19937& random)
{
    for (;;) {
        const Field& field = pso::allFields()[random() % pso::allFields().size()];
        // Lavapipe lacks the features for the last two, which is no fault of a variant.
        if (pso::isDerivable(PipelineKind::graphics, field.slot) && field.choices && field.index < 2 &&
            field.path != "depth.bounds_test" && field.path != "raster.conservative")
            return fmt::format("{}={}", field.path,
                               field.choices->choices[random() % field.choices->choices.size()].name);
    }
}

} // namespace

/// A variant of a Vulkan pipeline differs from its base only where asked, and is valid.
class VulkanVariantsTest : public QObject {
    Q_OBJECT

    /// The names of the rules that the validation layer finds broken.
    static QSet<QString> messagesOn(gpu::Device& device, const Archive& archive, std::string_view name)
    {
        static const QRegularExpression rule(R"(\[ (\S+) \])");
        // With dynamic state, the layer would have nothing to judge until a draw.
        must(device.createLoader({.usesDynamicState = false, .leavesOutUnsupported = true})
                 .load(must(descriptionOf(archive, pipelineOf(archive, name)))));
        QSet<QString> rules;
        for (const std::string& message : device.takeMessages())
            rules.insert(rule.match(QString::fromStdString(message)).captured(1));
        return rules;
    }

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
        qputenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    }

    void clippingFollowsClampUnlessItIsStated()
    {
        QVERIFY(!variantRecord(Capture().addGraphics(0xa), "raster.depth_clamp=true").contains("depthClipEnable"));
        QVERIFY(!variantRecord(Capture().addGraphics(0xa, R"({"dynamicState": {"dynamicState": [1000455003]}})"))
                     .contains("depthClipEnable"));
        const Capture stated = Capture().addGraphics(
            0xa, R"({"rasterizationState": {"pNext": [{"sType": 1000102001, "flags": 0, "depthClipEnable": 1}]}})");
        QVERIFY(variantRecord(stated).contains(R"("depthClipEnable":1)"));
        QVERIFY(variantRecord(stated, "raster.depth_clamp=true").contains(R"("depthClipEnable":1)"));
    }

    void aLinkedVariantHasAllThatItsLibrariesGive()
    {
        const QString record = variantRecord(nestedLibraries());
        QVERIFY2(record.contains(R"("subpass":1)") && record.contains(R"("topology":3)"), qPrintable(record));
        QCOMPARE(record.count("1000381000"), 1);
        QVERIFY(record.contains("1000455013"));
        QVERIFY(!record.contains("1000320002"));

        const Archive archive = nestedLibraries().read();
        QVERIFY(isLibrary(archive.state(pipelineOf(archive, "0000000000000012"))));
        QVERIFY(!isLibrary(archive.state(pipelineOf(archive, base))));
        const Capture flagged = Capture().addGraphics(0xa, R"({"pNext": [{"sType": 1000470005, "flags": 2048}]})");
        QVERIFY(errorOf(bakeVariant(flagged, {"raster.cull=none"})).contains("This is a library"));
    }

    void eachPartComesFromTheLibraryThatDeclaresIt()
    {
        const auto rendering = [](std::string_view formats) {
            return fmt::format(R"({{"sType": 1000044002, "viewMask": 0, "colorAttachmentFormats": [{}],
                "depthAttachmentFormat": 0, "stencilAttachmentFormat": 0}})",
                               formats);
        };
        const Capture capture =
            Capture()
                .addGraphics(0x10,
                             fmt::format(R"({{"flags": 2048, "renderPass": "0000000000000000", "colorBlendState": null,
                    "rasterizationState": {{"cullMode": 2}}, "pNext": [{{"sType": 1000320002, "flags": 7}}, {}]}})",
                                         rendering("")))
                .addGraphics(
                    0xa,
                    fmt::format(
                        R"({{"renderPass": "0000000000000000", "stages": [], "rasterizationState": {{"cullMode": 1}},
                    "pNext": [{{"sType": 1000320002, "flags": 8}}, {}, {{"sType": 1000290000, "libraries": ["0000000000000010"]}}]}})",
                        rendering("37")));
        QCOMPARE(valueOf(capture.read(), base, "raster.cull"), "back");
        QVERIFY(variantRecord(capture).contains(R"("colorAttachmentFormats":[37])"));
    }

    void whatADriverWouldRefuseIsNotBaked()
    {
        const Capture discarding = Capture().addGraphics(
            0xa, R"({"rasterizationState": {"rasterizerDiscardEnable": 1}, "colorBlendState": null})");
        QVERIFY(errorOf(bakeVariant(discarding, {"raster.discard=false"})).contains("draw with: blend"));

        const Capture readOnly = Capture().addGraphics(0xa, R"({"subpass": 1})");
        QVERIFY(errorOf(bakeVariant(readOnly, {"depth.write=true"})).contains("depth target read-only"));
        QVERIFY(errorOf(bakeVariant(readOnly, {"stencil.enable=true", "stencil.front.pass=replace"}))
                    .contains("stencil target read-only"));
        QVERIFY(bakeVariant(readOnly, {"stencil.enable=true"}));
        QVERIFY(bakeVariant(Capture().addGraphics(0xa), {"depth.write=true"}));
    }

    void theOrderOfMembersHasNoEffect()
    {
        const auto specialized = [](std::string_view entry) {
            return Capture().addGraphics(
                0xa, fmt::format(R"({{"stages": [{{"name": "main", "module": "0000000000000001", "stage": 1,
                "specializationInfo": {{"mapEntries": [{{{}}}]}}}}]}})",
                                 entry));
        };
        const Capture original = specialized(R"("size": 4, "constantID": 0)");
        const Archive rebaked = must(readBytes(must(bakeVariant(original, {"raster.cull=none"}))));
        QCOMPARE(rebaked[0].components[Slot::vsMetadata], rebaked[1].components[Slot::vsMetadata]);

        Job job;
        const auto verdictIn = [&](const Capture& shipped) {
            return must(coverageOf(shipped.read(), rebaked, job)).closest[1].verdict;
        };
        QCOMPARE(verdictIn(specialized(R"("constantID": 0, "size": 4)")), Verdict::derivable);
        QCOMPARE(verdictIn(specialized(R"("constantID": 1, "size": 4)")), Verdict::needsCompile);

        // A pipeline of the same effect wins over one that has the same bytes in all but derivable state.
        Archive shipped = specialized(R"("constantID": 0, "size": 4)").read();
        Pipeline other = rebaked[1];
        other.base = noPipeline;
        for (ComponentIndex& each : other.components)
            each = each == noComponent
                       ? each
                       : shipped.addComponent(rebaked.components[each].kind, rebaked.components[each].bytes());
        shipped.add(other);
        QCOMPARE(nearest(shipped, rebaked, rebaked[0], 1).at(0).verdict, Verdict::covered);
    }

    void blendingHasNoEffectWithoutChannels()
    {
        const auto differences = [](int mask) {
            const auto* patch =
                R"({{"colorBlendState": {{"attachments": [{{"blendEnable": {}, "colorBlendOp": 1000148012, "colorWriteMask": {}}}]}}}})";
            const Archive archive = Capture()
                                        .addGraphics(0xa, fmt::format(fmt::runtime(patch), 0, mask))
                                        .addGraphics(0xb, fmt::format(fmt::runtime(patch), 1, mask))
                                        .read();
            return diffFields(archive.state(archive[0]), archive.state(archive[1]), Comparison::effect).size();
        };
        QCOMPARE(differences(0), 0U);
        QCOMPARE(differences(1), 1U);
        QCOMPARE(pso::choices::blendOp.at(pso::choices::blendOp.fromApi(Api::vulkan, VK_BLEND_OP_MULTIPLY_EXT))->name,
                 "multiply");
        QCOMPARE(pso::choices::blendOp.at(pso::choices::blendOp.fromApi(Api::vulkan, VK_BLEND_OP_BLUE_EXT))->name,
                 "blue");
    }

    void aVariantIsRefusedOrBringsNoNewMessage_data()
    {
        QTest::addColumn<QString>("file");
        QTest::newRow("sample") << pathText(sample("emberfall.psoa"));
        for (const char* name : {"qtquick3d", "sascha-willems-2019", "vkcube", "zink-glmark2", "zink-piglit-libraries",
                                 "zink-piglit-tess-blend"}) {
            if (hasCorpus())
                QTest::newRow(name) << pathText(corpus("foz") / name) + ".foz";
        }
    }

    void aVariantIsRefusedOrBringsNoNewMessage()
    {
        QFETCH(QString, file);
        gpu::Device device;
        std::ignore = device->createSamplerUnique(vk::SamplerCreateInfo().setMinLod(1));
        QVERIFY2(!device.takeMessages().empty(), "The validation layer is not listening.");
        const Project project = openProject(pathOf(file));
        const Archive& archive = project.archive();
        std::mt19937 random(14); // NOLINT(bugprone-random-generator-seed): failures must repeat
        int created = 0;
        for (int bases = 0; bases < 12;) {
            const Pipeline& pipeline = archive[random() % archive.size()];
            if (pipeline.kind != PipelineKind::graphics || isLibrary(archive.state(pipeline)))
                continue;
            ++bases;
            const QSet<QString> before = messagesOn(device, archive, pipeline.name);
            std::vector<DeriveRequest> requests(15, {.base = pipeline.name, .name = "v"});
            for (DeriveRequest& request : requests)
                request.assignments = {randomAssignment(random), randomAssignment(random)};
            for (const Presets presets({}); const Preset& preset : presets.all())
                requests.push_back({.base = pipeline.name, .name = "v", .presets = {preset.name}});
            for (const DeriveRequest& request : requests) {
                Job job;
                const auto derived = deriveVariants(project, request);
                if (!derived || !must(newErrors(derived->project, job)).empty())
                    continue;
                ++created;
                const QSet<QString> added = messagesOn(device, derived->project.archive(), "v") - before;
                QVERIFY2(added.isEmpty(),
                         fmt::format("{} {}{}: {}", pipeline.name, fmt::join(request.presets, " "),
                                     fmt::join(request.assignments, " "), added.values().join(' ').toStdString())
                             .c_str());
            }
        }
        QVERIFY(created > 0 || file.contains("zink")); // Zink sets nearly all such state at draw time.
        qInfo("%d variants were created.", created);
    }
};

KILN_TEST(VulkanVariantsTest)
#include "vulkan_variants_test.moc"
