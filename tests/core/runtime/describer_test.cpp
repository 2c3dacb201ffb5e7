#include "analysis/machine_stats.h"
#include "device/vulkan/device.h"
#include "state/field_diff.h"
#include "support/capture.h"
#include "support/fixtures.h"
#include "support/interception.h"
#include "support/test_main.h"

#include <psokiln/pso/pixel_formats.h>

#include <QDir>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// Any use of it would crash.
template <typename T> const T* wildPointer()
{
    return std::bit_cast<const T*>(std::uintptr_t{64});
}

template <typename Handle> Handle handleNumbered(std::uint64_t number)
{
    return std::bit_cast<Handle>(number);
}

/// An engine's create infos for a pipeline with one colour target, whose objects have made-up handles.
struct EngineInfos {
    EngineInfos()
    {
        describer.note(stage.module, vk::ShaderModuleCreateInfo({}, code.size(),
                                                                reinterpret_cast<const std::uint32_t*>(code.data())));
        describer.note(pipeline.layout, vk::PipelineLayoutCreateInfo());
        describer.note(pipeline.renderPass, vk::RenderPassCreateInfo({}, attachment, subpass));
    }

    PipelineState described() const { return must(must(describer.describe("rock", pipeline)).pipeline.state()); }
    QString refusal() const { return errorOf(describer.describe("rock", pipeline)); }

    Blob code = contentOf(testData("v1/sprite.vs.spv"));
    vk::AttachmentDescription attachment{{}, vk::Format::eR8G8B8A8Unorm};
    vk::AttachmentReference target{0, vk::ImageLayout::eGeneral};
    vk::SubpassDescription subpass{{}, vk::PipelineBindPoint::eGraphics, {}, target};
    vk::PipelineShaderStageCreateInfo stage{
        {}, vk::ShaderStageFlagBits::eVertex, handleNumbered<VkShaderModule>(1), "onScreen"};
    vk::PipelineVertexInputStateCreateInfo inputs;
    vk::PipelineInputAssemblyStateCreateInfo assembly;
    vk::PipelineViewportStateCreateInfo viewports{{}, 1, wildPointer<vk::Viewport>(), 1, wildPointer<vk::Rect2D>()};
    vk::PipelineRasterizationStateCreateInfo raster;
    vk::PipelineMultisampleStateCreateInfo samples;
    vk::PipelineColorBlendAttachmentState opaque;
    vk::PipelineColorBlendStateCreateInfo blend{{}, false, {}, opaque};
    std::vector<vk::DynamicState> states{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    vk::PipelineDynamicStateCreateInfo dynamic{{}, states};
    vk::GraphicsPipelineCreateInfo pipeline{{},
                                            stage,
                                            &inputs,
                                            &assembly,
                                            wildPointer<vk::PipelineTessellationStateCreateInfo>(),
                                            &viewports,
                                            &raster,
                                            &samples,
                                            wildPointer<vk::PipelineDepthStencilStateCreateInfo>(),
                                            &blend,
                                            &dynamic,
                                            handleNumbered<VkPipelineLayout>(1),
                                            handleNumbered<VkRenderPass>(1)};
    vulkan::Describer describer;
};

} // namespace

class DescriberTest : public QObject {
    Q_OBJECT

    struct Trip {
        Archive written;
        std::size_t equal = 0;   ///< Every component but the hints is the same.
        QStringList differences; ///< Of those that lost more than state which Vulkan ignores.
    };

    /// Loads each pipeline that the device can, and describes and writes what the driver was given.
    static Trip roundTrip(const Archive& archive)
    {
        const gpu::Device device(gpu::forAnyPipeline);
        Interception between(gpu::systemEntryPoints());
        for (const Pipeline& pipeline : archive.pipelines()) {
            between.name = pipeline.name;
            if (const auto description = descriptionOf(archive, pipeline);
                description && device.createLoader({}, Interception::entryPoints).load(*description))
                must(between.outcome);
        }
        Trip trip{must(readBytes(between.writer.encode()))};
        for (const Pipeline& after : trip.written.pipelines()) {
            const Pipeline& before = pipelineOf(archive, after.name);
            trip.equal += std::ranges::all_of(pso::allSlots, [&](Slot slot) {
                return slot == Slot::hints ||
                       archive.idOf(before.components[slot]) == trip.written.idOf(after.components[slot]);
            });
            for (const FieldPair& pair :
                 diffFields(archive.state(before), trip.written.state(after), Comparison::effect)) {
                const bool isUnused = pair.to.slot == Slot::depthStencil && pair.to.value.isAbsent() &&
                                      pso::PixelFormat(archive.state(before).get("targets.depth").bits).isNone();
                if (pair.to.slot != Slot::limits && !isUnused)
                    trip.differences.append(QString::fromStdString(
                        fmt::format("{} {}: {} to {}", after.name, pair.to.path, pair.from.text(), pair.to.text())));
            }
        }
        return trip;
    }

private Q_SLOTS:
    void initTestCase() { qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*"); }

    void everyCorpusPipelineSurvivesLoadingAndDescribing_data()
    {
        REQUIRE_CORPUS();
        QTest::addColumn<QString>("file");
        for (const QString& file : QDir(QString::fromStdString(toUtf8(corpus("foz")))).entryList({"*.foz"}))
            QTest::newRow(qPrintable(file)) << file;
    }

    void everyCorpusPipelineSurvivesLoadingAndDescribing()
    {
        QFETCH(QString, file);
        const Archive archive = openFile(corpus("foz/" + file.toStdString()));
        const Trip first = roundTrip(archive);
        qInfo("%u of %u load, and %zu come back byte for byte.", first.written.size(), archive.size(), first.equal);
        QCOMPARE(first.written.size(), archive.size());
        QCOMPARE(first.differences.mid(0, 8).join('\n'), "");
        QCOMPARE(roundTrip(first.written).equal, archive.size());
    }

    void theSampleComesBackWithTheSameEffectAndThenStaysAsItIs()
    {
        const Archive archive = openFile(sample("emberfall.psoa"));
        const Trip first = roundTrip(archive);
        QCOMPARE(first.written.size(), archive.size());
        QCOMPARE(first.differences.mid(0, 8).join('\n'), "");
        QCOMPARE(roundTrip(first.written).equal, archive.size());
    }

    void describingGivesWhatReadingFossilizesJsonGives()
    {
        Capture capture;
        capture
            .add(
                foz::Tag::sampler, 5,
                R"({"flags": 0, "minFilter": 1, "magFilter": 0, "maxAnisotropy": 0.0, "compareOp": 3, "anisotropyEnable": 0, "mipmapMode": 1, "addressModeU": 2, "addressModeV": 1, "addressModeW": 0, "borderColor": 2, "unnormalizedCoordinates": 0, "compareEnable": 1, "mipLodBias": -0.5, "minLod": 1.0, "maxLod": 7.5, "pNext": [{"sType": 1000130001, "reductionMode": 0}]})")
            .add(
                foz::Tag::setLayout, 6,
                R"({"flags": 0, "bindings": [{"binding": 9, "descriptorType": 0, "descriptorCount": 1, "stageFlags": 16, "immutableSamplers": ["0000000000000005"]}, {"binding": 0, "descriptorType": 6, "descriptorCount": 1, "stageFlags": 1}], "pNext": [{"sType": 1000161000, "bindingFlags": [0, 0]}]})")
            .add(
                foz::Tag::pipelineLayout, 7,
                R"({"flags": 0, "setLayouts": ["0000000000000006"], "pushConstantRanges": [{"stageFlags": 1, "offset": 16, "size": 8}]})")
            .add(
                foz::Tag::renderPass, 8,
                R"({"flags": 0, "attachments": [{"flags": 0, "format": 37, "finalLayout": 1, "initialLayout": 0, "loadOp": 1, "storeOp": 0, "samples": 1, "stencilLoadOp": 2, "stencilStoreOp": 1}, {"flags": 0, "format": 129, "finalLayout": 3, "initialLayout": 0, "loadOp": 1, "storeOp": 0, "samples": 1, "stencilLoadOp": 1, "stencilStoreOp": 0}], "subpasses": [{"flags": 0, "pipelineBindPoint": 0, "colorAttachments": [{"attachment": 0, "layout": 2}], "depthStencilAttachment": {"attachment": 1, "layout": 3}}], "pNext": [{"sType": 1000053000, "viewMasks": [3]}]})")
            .addGraphics(
                0xa,
                R"({"layout": "0000000000000007", "renderPass": "0000000000000008", "dynamicState": {"dynamicState": [1, 8, 1000381000]},
                "viewportState": {"viewports": [{"x": 0.0, "y": 0.5, "width": 64.0, "height": 32.0, "minDepth": 0.0, "maxDepth": 1.0}]},
                "rasterizationState": {"pNext": [{"sType": 1000102001, "flags": 0, "depthClipEnable": 0}, {"sType": 1000254001, "provokingVertexMode": 1}]},
                "stages": [{"name": "onScreen", "module": "0000000000000001", "stage": 1, "specializationInfo": {"dataSize": 5, "data": "AHhWNBI=", "mapEntries": [{"offset": 1, "size": 4, "constantID": 0}]}}]})");
        const Archive archive = capture.read();
        const Trip trip = roundTrip(archive);
        QCOMPARE(trip.written.size(), 1U);
        QCOMPARE(valueOf(trip.written, archive[0].name, "raster.depth_clip"), "false");
        QCOMPARE(valueOf(trip.written, archive[0].name, "raster.provoking_vertex"), "last");
        for (const Slot slot : {Slot::bindings, Slot::pass, Slot::vs, Slot::vsMetadata, Slot::options})
            QVERIFY(trip.written.idOf(trip.written[0].components[slot]) == archive.idOf(archive[0].components[slot]));
    }

    void pointersThatVulkanIgnoresAreNotFollowed()
    {
        EngineInfos engine;
        const vk::PipelineRenderingCreateInfo unused(0, 3, wildPointer<vk::Format>());
        engine.pipeline.pNext = &unused;
        QVERIFY(engine.described().group(Slot::depthStencil).empty());
        QCOMPARE(engine.described().get("targets.count").bits, 1U);

        const vk::DescriptorSetLayoutBinding buffer(0, vk::DescriptorType::eUniformBuffer, 2, {},
                                                    wildPointer<vk::Sampler>());
        engine.describer.note(handleNumbered<VkDescriptorSetLayout>(1), vk::DescriptorSetLayoutCreateInfo({}, buffer));

        using enum vk::DynamicState;
        engine.states = {
            eViewport,         eScissor, eVertexInputEXT, eSampleMaskEXT, eColorBlendEnableEXT, eColorBlendEquationEXT,
            eColorWriteMaskEXT};
        engine.dynamic.setDynamicStates(engine.states);
        engine.pipeline.pVertexInputState = wildPointer<vk::PipelineVertexInputStateCreateInfo>();
        engine.samples.pSampleMask = wildPointer<vk::SampleMask>();
        engine.blend.pAttachments = wildPointer<vk::PipelineColorBlendAttachmentState>();
        QVERIFY(engine.described().get("blend.rt0.src").dynamic);

        engine.raster.rasterizerDiscardEnable = true;
        engine.pipeline.setPViewportState(wildPointer<vk::PipelineViewportStateCreateInfo>())
            .setPMultisampleState(wildPointer<vk::PipelineMultisampleStateCreateInfo>())
            .setPColorBlendState(wildPointer<vk::PipelineColorBlendStateCreateInfo>());
        QVERIFY(engine.described().isOn("raster.discard"));
        engine.pipeline.renderPass = nullptr;
        QCOMPARE(engine.described().get("targets.count").bits, 0U);
    }

    void aPipelineThatDiscardsLoadsWithItsPassesSamples()
    {
        EngineInfos engine;
        engine.attachment.setSamples(vk::SampleCountFlagBits::e4).setFinalLayout(vk::ImageLayout::eGeneral);
        engine.describer.note(engine.pipeline.renderPass,
                              vk::RenderPassCreateInfo({}, engine.attachment, engine.subpass));
        engine.raster.setRasterizerDiscardEnable(true).setLineWidth(1);
        pso::ArchiveWriter writer;
        must(writer.add(must(engine.describer.describe("it", engine.pipeline))));
        const auto archive = must(pso::SharedArchive::open(SharedBytes(writer.encode()), pso::bytecodeTarget));
        const gpu::Device device;
        QCOMPARE(must(device.createLoader().createInfo(must(archive.load("it"))))
                     .graphics()
                     .pMultisampleState->rasterizationSamples,
                 VK_SAMPLE_COUNT_4_BIT);
    }

    void aPassThatPointsOutsideItselfIsRefused()
    {
        EngineInfos engine;
        const vk::InputAttachmentAspectReference aspect(0, 5);
        const vk::RenderPassInputAttachmentAspectCreateInfo aspects(aspect);
        const vk::SubpassDependency dependency(0, 7);
        for (const auto& pass : {vk::RenderPassCreateInfo({}, engine.attachment, engine.subpass, dependency),
                                 vk::RenderPassCreateInfo({}, engine.attachment, engine.subpass, {}, &aspects)}) {
            engine.describer.note(engine.pipeline.renderPass, pass);
            QVERIFY(engine.refusal().endsWith("that it lacks."));
        }
    }

    void aStructureThatIsNotKnownIsNamedWhereverItIs()
    {
        const vk::PipelineSampleLocationsStateCreateInfoEXT locations;
        const VkBaseInStructure future{static_cast<VkStructureType>(1000999000)};
        EngineInfos engine;
        for (const void** chain : {&engine.pipeline.pNext, &engine.stage.pNext, &engine.inputs.pNext,
                                   &engine.assembly.pNext, &engine.viewports.pNext, &engine.raster.pNext,
                                   &engine.samples.pNext, &engine.blend.pNext, &engine.dynamic.pNext}) {
            *chain = &future;
            QCOMPARE(
                engine.refusal(),
                "Pipeline \"rock\": It uses a Vulkan structure of type 1000999000, which PSO Kiln does not support.");
            *chain = nullptr;
        }
        engine.samples.pNext = &locations;
        QVERIFY(engine.refusal().contains("VK_EXT_sample_locations"));
        engine.samples.pNext = nullptr;

        const vk::Sampler sampler = handleNumbered<VkSampler>(1);
        const vk::DescriptorSetLayout set = handleNumbered<VkDescriptorSetLayout>(1);
        const vk::SamplerYcbcrConversionInfo video;
        const vk::DescriptorSetLayoutBinding binding(0, vk::DescriptorType::eSampler, {}, sampler);
        engine.describer.note(sampler, vk::SamplerCreateInfo().setPNext(&video));
        engine.describer.note(set, vk::DescriptorSetLayoutCreateInfo({}, binding));
        engine.describer.note(engine.pipeline.layout, vk::PipelineLayoutCreateInfo({}, set));
        QVERIFY2(
            engine.refusal().contains("immutable sampler cannot be described. It uses VK_KHR_sampler_ycbcr_conversion"),
            qPrintable(engine.refusal()));
    }

    void whatChangesNothingIsPassedOver()
    {
        EngineInfos engine;
        const PipelineState plain = engine.described();
        const vk::PipelineCreationFeedbackCreateInfo feedback;
        const vk::ShaderModuleCreateInfo inPlace({}, engine.code.size(),
                                                 reinterpret_cast<const std::uint32_t*>(engine.code.data()));
        engine.pipeline.setPNext(&feedback).setFlags(vk::PipelineCreateFlagBits::eDerivative);
        engine.stage.setModule({}).setPNext(&inPlace);
        QVERIFY(engine.described() == plain);
    }

    void anObjectThatWasNotNotedIsNamed()
    {
        EngineInfos engine;
        engine.pipeline.subpass = 1;
        QVERIFY(engine.refusal().endsWith("Its pass has no subpass 1."));
        engine.pipeline.renderPass = handleNumbered<VkRenderPass>(2);
        QVERIFY(engine.refusal().endsWith("Its render pass was never given to Describer::note()."));
        engine.describer.forget(engine.stage.module);
        QVERIFY(engine.refusal().contains("Its vertex shader's module was never"));
    }
};

KILN_TEST(DescriberTest)
#include "describer_test.moc"
