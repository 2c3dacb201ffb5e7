#include "device/vulkan/device.h"
#include "plain_device.h"
#include "runtime/vulkan/features.h"
#include "support/capture.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/field_text.h>

#include <fmt/format.h>
#include <thread>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// What the driver was given, noted on the way to it.
struct Seen {
    PFN_vkGetDeviceProcAddr getDeviceProcAddr = nullptr;
    std::set<std::string> lookedUp;
    std::map<std::string, int> calls;
    float samplerMaxLod = 0;
    std::uint32_t immutableSamplers = 0;
    std::uint32_t pushOffset = 0;
    std::uint32_t viewMask = 0;
    std::uint32_t specialized = 0;
};

Seen& seen()
{
    static Seen all;
    return all;
}

template <typename Function> Function real(VkDevice device, const char* name)
{
    ++seen().calls[name];
    return reinterpret_cast<Function>(seen().getDeviceProcAddr(device, name));
}

#define SPY(function, Info, Handle, note) \
    if (std::string_view(name) == #function) \
    return reinterpret_cast<PFN_vkVoidFunction>( \
        +[](VkDevice on, const Info* info, const VkAllocationCallbacks* memory, std::add_pointer_t<Handle> made) { \
            static_cast<void>(note); \
            return real<PFN_##function>(on, #function)(on, info, memory, made); \
        })

VkResult spyOnPipelines(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                        const VkGraphicsPipelineCreateInfo* info, const VkAllocationCallbacks* memory, VkPipeline* made)
{
    if (const VkSpecializationInfo* constants = info->pStages[0].pSpecializationInfo)
        std::memcpy(&seen().specialized, static_cast<const char*>(constants->pData) + constants->pMapEntries[0].offset,
                    4);
    return real<PFN_vkCreateGraphicsPipelines>(device, "vkCreateGraphicsPipelines")(device, cache, count, info, memory,
                                                                                    made);
}

PFN_vkVoidFunction spyOnDevice(VkDevice device, const char* name)
{
    seen().lookedUp.insert(name);
    SPY(vkCreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule, 0);
    SPY(vkCreateSampler, VkSamplerCreateInfo, VkSampler, seen().samplerMaxLod = info->maxLod);
    SPY(vkCreateDescriptorSetLayout, VkDescriptorSetLayoutCreateInfo, VkDescriptorSetLayout,
        seen().immutableSamplers += info->bindingCount > 0 && info->pBindings[0].pImmutableSamplers);
    SPY(vkCreatePipelineLayout, VkPipelineLayoutCreateInfo, VkPipelineLayout,
        seen().pushOffset += info->pushConstantRangeCount > 0 ? info->pPushConstantRanges[0].offset : 0);
    SPY(vkCreateRenderPass, VkRenderPassCreateInfo, VkRenderPass,
        seen().viewMask =
            info->pNext ? static_cast<const VkRenderPassMultiviewCreateInfo*>(info->pNext)->pViewMasks[0] : 0);
    SPY(vkCreateRenderPass2, VkRenderPassCreateInfo2, VkRenderPass, seen().viewMask = info->pSubpasses[0].viewMask);
    return std::string_view(name) == "vkCreateGraphicsPipelines" ? reinterpret_cast<PFN_vkVoidFunction>(spyOnPipelines)
                                                                 : seen().getDeviceProcAddr(device, name);
}

PFN_vkVoidFunction spyOnInstance(VkInstance instance, const char* name)
{
    if (std::string_view(name) != "vkGetDeviceProcAddr")
        return gpu::systemEntryPoints()(instance, name);
    seen() = {reinterpret_cast<PFN_vkGetDeviceProcAddr>(gpu::systemEntryPoints()(instance, name))};
    return reinterpret_cast<PFN_vkVoidFunction>(spyOnDevice);
}

pso::SharedArchive bakedFrom(const Archive& archive, bool compress = false)
{
    return must(pso::SharedArchive::open(SharedBytes(encoded(archive, ".psoa", compress)), pso::bytecodeTarget));
}

State changed(const vulkan::Pipeline& base, std::string_view path, std::string_view value)
{
    const Field& field = pso::field(path);
    State group = base.state().group(field.slot);
    group.set(field, must(pso::parseValue(field, value, Api::vulkan)));
    return group;
}

constexpr const char* first = "000000000000000a";

} // namespace

class VulkanLoaderTest : public QObject {
    Q_OBJECT

    static QString refusalOf(const Capture& capture)
    {
        constexpr std::array<std::string_view, 3> withheld{
            "VK_EXT_depth_clip_enable", "VK_EXT_blend_operation_advanced", "VK_EXT_extended_dynamic_state3"};
        const gpu::Device device({}, withheld);
        return errorOf(device.createLoader().load(bakedFrom(capture.read()), first));
    }

    const Archive m_sample = openFile(sample("emberfall.psoa"));

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
        qputenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    }

    void anOlderEngineGetsNoCallOfALaterVersion()
    {
        for (const std::uint32_t version : {VK_API_VERSION_1_0, VK_API_VERSION_1_2}) {
            const PlainDevice device(version);
            const vulkan::Loader loader = device.createLoader({}, spyOnInstance);
            QCOMPARE(errorOf(loader.load(bakedFrom(Capture().addCreatable(0xa).read()), first)), "");
            QVERIFY(!seen().lookedUp.contains("vkCmdSetCullMode"));
            QCOMPARE(seen().lookedUp.contains("vkCreateRenderPass2"), version == VK_API_VERSION_1_2);
        }
    }

    void featuresCountInVulkan14sStructureToo()
    {
        struct {
            VkBaseInStructure header{static_cast<VkStructureType>(vulkan::vulkan14Features)};
            std::array<VkBool32, 21> switches{};
        } features;
        features.switches[6] = features.switches[20] = VK_TRUE;
        const auto enabled = vulkan::enabledIn(vk::DeviceCreateInfo().setPNext(&features), vulkan::vulkan14);
        QVERIFY(enabled.contains("bresenhamLines"));
        QVERIFY(enabled.contains("VK_KHR_push_descriptor"));
        QVERIFY(!enabled.contains("smoothLines"));
    }

    void stipplingAndBlendingAreCheckedAgainstTheDevice()
    {
        const auto refusalWith = [](const char* assignments) {
            Job job;
            Recipe recipe = must(readRecipeFile(testData("v1/small.pso.json")));
            recipe.pipelines[0].state = settings(assignments);
            const Project project = must(openProject(testData("v1/small.pso.json")).withFreshSources(recipe, job));
            const auto features = vk::PhysicalDeviceVulkan13Features().setDynamicRendering(true);
            const PlainDevice device(VK_API_VERSION_1_3, &features);
            return errorOf(device.createLoader().load(bakedFrom(project.archive()), "panel"));
        };
        QVERIFY(refusalWith("topology=line raster.stipple=true").contains("stippled"));
        QVERIFY(refusalWith("targets.rt0=R32_UINT blend.rt0.enable=true").contains("cannot blend to R32_UINT"));
    }

    void memoryOfThePreferredKindIsChosen()
    {
        using enum vk::MemoryPropertyFlagBits;
        vk::PhysicalDeviceMemoryProperties memory;
        for (const vk::MemoryPropertyFlags flags :
             {vk::MemoryPropertyFlags(), {eHostVisible}, eHostVisible | eHostCached, {eDeviceLocal}})
            memory.memoryTypes[memory.memoryTypeCount++].propertyFlags = flags;
        QCOMPARE(gpu::chooseMemoryType(memory, 0b1111, eHostVisible, eHostCached), 2U);
        QCOMPARE(gpu::chooseMemoryType(memory, 0b1011, eHostVisible, eHostCached), 1U);
        QCOMPARE(gpu::chooseMemoryType(memory, 0b1111, {}, eDeviceLocal), 3U);
        QVERIFY(!gpu::chooseMemoryType(memory, 0b1001, eHostVisible, {}));
    }

    void theSampleLoadsAndEqualObjectsAreMadeOnce()
    {
        gpu::Device device;
        std::ignore = device->createSamplerUnique(vk::SamplerCreateInfo().setMinLod(1));
        QVERIFY2(!device.takeMessages().empty(), "The validation layer is not listening.");
        const vulkan::Loader loader = device.createLoader({}, spyOnInstance);
        const pso::SharedArchive archive = bakedFrom(m_sample);
        std::set<ComponentIndex> layouts;
        std::set<ComponentIndex> shaders;
        for (const Pipeline& pipeline : m_sample.pipelines()) {
            const vulkan::Pipeline loaded = must(loader.load(archive, pipeline.name));
            layouts.insert(pipeline.components[Slot::bindings]);
            shaders.insert(pipeline.components.begin(), pipeline.components.begin() + pso::stageCount);
            QCOMPARE(loaded.whyNotShared(), "");
            if (pipeline.isVariant())
                QCOMPARE(loaded.handle(), must(loader.load(archive, m_sample[pipeline.base].name)).handle());
        }
        shaders.erase(noComponent);
        QCOMPARE(seen().calls["vkCreateShaderModule"], std::ssize(shaders));
        QCOMPARE(seen().calls["vkCreatePipelineLayout"], std::ssize(layouts));
        QVERIFY(std::cmp_less_equal(loader.compiles(),
                                    std::ranges::count(m_sample.pipelines(), false, &Pipeline::isVariant)));
        QCOMPARE(toList(device.takeMessages()), QStringList());
    }

    void aPipelineOutlivesItsLoaderAndACompressedArchive()
    {
        gpu::Device device;
        auto file = std::make_shared<const Blob>(encoded(m_sample, ".psoa"));
        const std::weak_ptr watched = file;
        const auto loadFrom = [&](SharedBytes bytes) {
            return must(device.createLoader().load(
                must(pso::SharedArchive::open(std::move(bytes), pso::bytecodeTarget)), "opaque/rock"));
        };
        std::vector pipelines{loadFrom({file, *file}), loadFrom(SharedBytes(encoded(m_sample, ".psoa", true)))};
        file.reset();
        QVERIFY(!watched.expired());
        // Without dynamic state, deriving reads the shaders again.
        for (const vulkan::Pipeline& base : pipelines)
            must(device.createLoader({.usesDynamicState = false})
                     .derive(base, std::array{changed(base, "raster.cull", "none")}));
        pipelines.clear();
        QVERIFY(watched.expired());
        QCOMPARE(toList(device.takeMessages()), QStringList());
    }

    void whereTheDeviceLacksTheStateAVariantSaysSo()
    {
        const gpu::Device device({}, std::array<std::string_view, 1>{"VK_EXT_extended_dynamic_state3"});
        const vulkan::Loader loader = device.createLoader();
        const vulkan::Pipeline base = must(loader.load(bakedFrom(m_sample), "opaque/rock"));
        const vulkan::Pipeline twoSided = must(loader.derive(base, std::array{changed(base, "raster.cull", "none")}));
        const vulkan::Pipeline wire = must(loader.derive(base, std::array{changed(base, "raster.fill", "wireframe")}));
        QVERIFY(twoSided.handle() == base.handle());
        QVERIFY(twoSided.whyNotShared().empty());
        QVERIFY(wire.handle() != base.handle());
        QCOMPARE(wire.whyNotShared(),
                 "It changes raster.fill, which takes extendedDynamicState3PolygonMode to set at draw time.");
        QCOMPARE(loader.compiles(), 2U);
        QVERIFY(must(loader.load(bakedFrom(openFile(testData("v1/small.psoa"))), "panel/glow"))
                    .whyNotShared()
                    .starts_with("It changes blend.rt0."));
        QVERIFY(errorOf(loader.derive(base, std::array{base.state().group(Slot::targets)})).contains("cannot replace"));
    }

    void aCaptureKeepsItsSamplersViewsAndConstants()
    {
        constexpr auto attachment = R"({"format": 37, "samples": 1, "finalLayout": 1, "loadOp": 2})";
        Capture capture;
        capture.add(foz::Tag::sampler, 5, R"({"maxLod": 7.5})")
            .add(
                foz::Tag::setLayout, 6,
                R"({"bindings": [{"binding": 9, "descriptorType": 0, "descriptorCount": 1, "stageFlags": 16, "immutableSamplers": ["0000000000000005"]}, {"binding": 0, "descriptorType": 6, "descriptorCount": 1, "stageFlags": 1}]})")
            .add(
                foz::Tag::pipelineLayout, 7,
                R"({"setLayouts": ["0000000000000006", "0000000000000006"], "pushConstantRanges": [{"stageFlags": 1, "offset": 16, "size": 8}]})")
            .add(
                foz::Tag::renderPass, 8,
                fmt::format(
                    R"({{"attachments": [{}], "subpasses": [{{"colorAttachments": [{{"attachment": 0, "layout": 2}}]}}], "pNext": [{{"sType": 1000053000, "viewMasks": [3]}}]}})",
                    attachment))
            .addGraphics(
                0xa,
                R"({"layout": "0000000000000007", "renderPass": "0000000000000008", "stages": [{"name": "onScreen", "module": "0000000000000001", "stage": 1, "specializationInfo": {"dataSize": 8, "data": "AAAAAHhWNBI=", "mapEntries": [{"constantID": 0, "offset": 4, "size": 4}]}}]})");
        const gpu::Device device;
        const vulkan::Loader loader = device.createLoader({}, spyOnInstance);
        pso::PipelineDescription description = must(bakedFrom(capture.read()).load(first));
        const vulkan::Pipeline pipeline = must(loader.load(description));
        QVERIFY(pipeline.renderPass());
        QVERIFY(pipeline.setLayouts().size() == 2);
        QVERIFY(pipeline.setLayouts()[0] == pipeline.setLayouts()[1]);
        QCOMPARE(seen().samplerMaxLod, 7.5F);
        QCOMPARE(seen().immutableSamplers, 1U);
        QCOMPARE(seen().pushOffset, 16U);
        QCOMPARE(seen().viewMask, 3U);
        QCOMPARE(seen().specialized, 0x1234'5678U);
        QVERIFY(std::ranges::equal(pipeline.leftToEngine(),
                                   std::array{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR}));

        description.pass = SharedBytes::copyOf(pso::asBytes(fmt::format(
            R"({{"renderPasses2": {{"attachments": [{}], "subpasses": [{{"viewMask": 5, "colorAttachments": [{{"attachment": 0, "layout": 2}}]}}]}}}})",
            attachment)));
        must(loader.load(description));
        QCOMPARE(seen().viewMask, 5U);
    }

    void whatCannotBeHonouredIsNamed_data()
    {
        QTest::addColumn<QString>("patch");
        QTest::addColumn<QString>("named");
        QTest::newRow("feature")
            << R"({"rasterizationState": {"pNext": [{"sType": 1000102001, "depthClipEnable": 0}]}})"
            << "raster.depth_clip=false needs depthClipEnable";
        QTest::newRow("value") << R"({"rasterizationState": {"cullMode": 77}})" << "raster.cull=";
        QTest::newRow("operation")
            << R"({"colorBlendState": {"attachments": [{"blendEnable": 1, "colorBlendOp": 1000148012, "colorWriteMask": 15}]}})"
            << "VK_EXT_blend_operation_advanced";
        QTest::newRow("structure") << R"({"rasterizationState": {"pNext": [{"sType": 1000999000, "x": 1}]}})"
                                   << "type 1000999000";
        QTest::newRow("dynamic") << R"({"dynamicState": {"dynamicState": [0, 1, 1000455014]}})"
                                 << "Setting raster.conservative at draw time";
        QTest::newRow("unknown dynamic") << R"({"dynamicState": {"dynamicState": [0, 1, 1000999000]}})"
                                         << "dynamic state 1000999000";
        QTest::newRow("samples") << R"({"multisampleState": {"rasterizationSamples": 3}})" << "samples.count=3";
        QTest::newRow("many samples") << R"({"multisampleState": {"rasterizationSamples": 32}})" << "samples.count=32";
        QTest::newRow("subpass") << R"({"subpass": 5})" << "no subpass 5";
        QTest::newRow("viewport") << R"({"dynamicState": null})" << "viewport.rectangles";
        QTest::newRow("entry") << R"({"stages": [{"name": "other", "module": "0000000000000001", "stage": 1}]})"
                               << "other";
        QTest::newRow("constant")
            << R"({"stages": [{"name": "onScreen", "module": "0000000000000001", "stage": 1, "specializationInfo": {"data": "AAAA", "mapEntries": [{"constantID": 6, "offset": 0, "size": 4}]}}]})"
            << "constant 6";
    }

    void whatCannotBeHonouredIsNamed()
    {
        QFETCH(QString, patch);
        QFETCH(QString, named);
        const QString refusal = refusalOf(Capture().addCreatable(0xa, patch.toStdString()));
        QVERIFY2(refusal.contains(named), qPrintable(refusal));
    }

    void stateThatOnlyLooksAlikeIsNotShared()
    {
        const gpu::Device device;
        const vulkan::Loader loader = device.createLoader({.usesDynamicState = false});
        pso::PipelineDescription description = must(bakedFrom(m_sample).load("opaque/rock"));
        description.state.set(pso::field("raster.depth_clamp"), {.dynamic = true});
        const vulkan::Pipeline clipping = must(loader.load(description));
        description.state.set(pso::field("raster.depth_clip"), {});
        QVERIFY(must(loader.load(description)).handle() != clipping.handle());
        description.state.set(pso::field("stencil.back.reference"), {.dynamic = true});
        QVERIFY(errorOf(loader.load(description)).contains("together, or neither"));
    }

    void otherTargetsApisAndDamageAreRefused()
    {
        const gpu::Device device;
        const vulkan::Loader loader = device.createLoader();
        Blob file = contentOf(sample("emberfall.psoa"));
        const auto errorFrom = [&](std::string_view target) {
            return loader.load(must(pso::SharedArchive::open(SharedBytes(file), target)), "opaque/rock").error();
        };
        QCOMPARE(errorFrom("amd-gfx8").code, pso::ErrorCode::wrongTarget);
        file[m_sample.components[pipelineOf(m_sample, "opaque/rock").components[Slot::ps]].place->offset + 40] ^= 1;
        QCOMPARE(errorFrom(pso::bytecodeTarget).slot, Slot::ps);
        QVERIFY(errorOf(loader.load(bakedFrom(openFile(writeDirect3dGame(Scratch().folder()))), "textured"))
                    .contains("Direct3D 12"));
        QCOMPARE(loader.compiles(), 0U);
    }

    void threadsShareOneLoader()
    {
        const gpu::Device device;
        const vulkan::Loader loader = device.createLoader();
        const pso::SharedArchive archive = bakedFrom(m_sample, true);
        std::array<std::vector<VkPipeline>, 3> handles;
        {
            std::vector<std::jthread> threads;
            threads.reserve(handles.size());
            for (std::vector<VkPipeline>& own : handles)
                threads.emplace_back([&] {
                    for (PipelineIndex i = 0; i < 12; ++i)
                        own.push_back(must(loader.load(archive, m_sample[i].name)).handle());
                });
        }
        QVERIFY(handles[0] == handles[1]);
        QVERIFY(handles[1] == handles[2]);
    }
};

KILN_TEST(VulkanLoaderTest)
#include "vulkan_loader_test.moc"
