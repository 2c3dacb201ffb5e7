#include "device/vulkan/device.h"
#include "plain_device.h"
#include "support/fixtures.h"
#include "support/test_main.h"

#include <psokiln/pso/field_text.h>

#include <barrier>
#include <thread>

using namespace psokiln;
using namespace psokiln::test;

namespace {

/// Counts the commands that are recorded, which go no further, and holds up each compile so that threads meet in it.
struct Counting {
    static inline int commands = 0;
    static inline PFN_vkGetDeviceProcAddr deviceFunctions = nullptr;
    static inline PFN_vkCreateGraphicsPipelines create = nullptr;

    static void VKAPI_CALL command() { ++commands; }

    static VkResult VKAPI_CALL createSlowly(VkDevice device, VkPipelineCache cache, std::uint32_t count,
                                            const VkGraphicsPipelineCreateInfo* info,
                                            const VkAllocationCallbacks* memory, VkPipeline* made)
    {
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        return create(device, cache, count, info, memory, made);
    }

    static PFN_vkVoidFunction VKAPI_CALL ofDevice(VkDevice device, const char* name)
    {
        if (std::string_view(name) != "vkCreateGraphicsPipelines")
            return std::string_view(name).starts_with("vkCmd") ? command : deviceFunctions(device, name);
        create = reinterpret_cast<PFN_vkCreateGraphicsPipelines>(deviceFunctions(device, name));
        return reinterpret_cast<PFN_vkVoidFunction>(createSlowly);
    }

    static PFN_vkVoidFunction VKAPI_CALL ofInstance(VkInstance instance, const char* name)
    {
        if (std::string_view(name) != "vkGetDeviceProcAddr")
            return gpu::systemEntryPoints()(instance, name);
        deviceFunctions = reinterpret_cast<PFN_vkGetDeviceProcAddr>(gpu::systemEntryPoints()(instance, name));
        return reinterpret_cast<PFN_vkVoidFunction>(ofDevice);
    }

    static int commandsToBind(const vulkan::Pipeline& pipeline)
    {
        commands = 0;
        pipeline.bind(VK_NULL_HANDLE);
        return commands;
    }
};

std::array<State, 1> culling(const vulkan::Pipeline& base, VkCullModeFlags faces)
{
    State rasterizer = base.state().group(Slot::rasterizer);
    rasterizer.set(pso::field("raster.cull"), valueFromApi(pso::field("raster.cull"), Api::vulkan, faces));
    return {rasterizer};
}

} // namespace

/// The loader in an engine that keeps its own passes, layouts, memory and bind calls.
class EngineObjectsTest : public QObject {
    Q_OBJECT

    pso::BorrowingPipeline deserialized(std::string_view name) const
    {
        const pso::StoredPipeline stored = must(m_archive.view().locate(must(m_archive.view().find(name))));
        return must(pso::BorrowingPipeline::deserialize(stored.manifest, stored.locations, pso::bytecodeTarget));
    }

    static vk::UniqueRenderPass passOf(const gpu::Device& device)
    {
        const auto final = [](vk::Format format) {
            return vk::AttachmentDescription({}, format)
                .setLoadOp(vk::AttachmentLoadOp::eClear)
                .setFinalLayout(vk::ImageLayout::eGeneral);
        };
        const std::array attachments{final(vk::Format::eR8G8B8A8Unorm), final(vk::Format::eD16Unorm)};
        const vk::AttachmentReference color(0, vk::ImageLayout::eGeneral);
        const vk::AttachmentReference depth(1, vk::ImageLayout::eGeneral);
        const std::array subpasses{vk::SubpassDescription(), vk::SubpassDescription({}, {}, {}, color, {}, &depth)};
        return device->createRenderPassUnique({{}, attachments, subpasses});
    }

    static pso::SharedArchive cards()
    {
        const Project project = openProject(testData("cards/cards.pso.json"));
        Recipe recipe = project.recipe();
        recipe.pipelines.push_back(recipe.pipelines[0]);
        recipe.pipelines[1].name = "alone";
        return must(pso::SharedArchive::open(SharedBytes(encoded(must(project.withRecipe(recipe)).archive(), ".psoa")),
                                             pso::bytecodeTarget));
    }

    const pso::SharedArchive m_archive = cards();

private Q_SLOTS:
    void initTestCase()
    {
        qputenv("VK_LOADER_DRIVERS_SELECT", "*lvp*");
        qputenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    }

    void aPipelineWithoutVariantsIsBoundByItsHandleAlone()
    {
        const gpu::Device device;
        const vulkan::Loader loader = device.createLoader({}, Counting::ofInstance);
        for (const vulkan::Pipeline& plain :
             {must(loader.load(m_archive, "alone")), must(loader.load(deserialized("cards")))}) {
            QVERIFY(!plain.needsBind());
            QCOMPARE(Counting::commandsToBind(plain), 1);
        }
        const vulkan::Pipeline base = must(loader.load(m_archive, "cards"));
        QVERIFY(base.needsBind() && Counting::commandsToBind(base) > 1);
        QCOMPARE(must(loader.load(m_archive, "cards/glow")).handle(), base.handle());
    }

    void aDeserializedPipelineDerives()
    {
        gpu::Device device;
        const vulkan::Loader loader = device.createLoader();
        const vulkan::Pipeline plain = must(loader.load(deserialized("alone")));
        QCOMPARE(must(loader.derive(plain, {})).handle(), plain.handle());
        const vulkan::Pipeline twoSided = must(loader.derive(plain, culling(plain, VK_CULL_MODE_NONE)));
        QVERIFY(twoSided.handle() != plain.handle());
        QVERIFY(twoSided.whyNotShared().find("hasVariants") != std::string::npos);
        QCOMPARE(must(loader.derive(plain, culling(plain, VK_CULL_MODE_FRONT_BIT))).handle(), twoSided.handle());

        const vulkan::Pipeline base = must(loader.load(deserialized("alone"), {.hasVariants = true}));
        const vulkan::Pipeline shared = must(loader.derive(base, culling(base, VK_CULL_MODE_NONE)));
        QVERIFY(shared.handle() == base.handle() && shared.whyNotShared().empty());
        QCOMPARE(must(loader.load(must(deserialized("alone").derive(culling(base, VK_CULL_MODE_NONE)))))
                     .state()
                     .choice("raster.cull"),
                 "none");
        QCOMPARE(loader.compiles(), 3U);
        QCOMPARE(toList(device.takeMessages()), QStringList());
    }

    void itTakesTheEnginesPassAndLayoutAndKeepsNothingOfThem()
    {
        gpu::Device device;
        const vulkan::Loader loader = device.createLoader({.usesDynamicState = false});
        const auto pass = passOf(device);
        const auto layout = device->createPipelineLayoutUnique({});
        const vulkan::LoadOptions own{.layout = *layout, .renderPass = *pass, .subpass = 1};
        const vulkan::Pipeline usual = must(loader.load(m_archive, "alone"));
        {
            const vulkan::Pipeline base = must(loader.load(m_archive, "alone", own));
            QVERIFY(base.handle() != usual.handle());
            QCOMPARE(must(loader.load(deserialized("alone"), own)).handle(), base.handle());
            const vulkan::Pipeline variant = must(loader.derive(base, culling(base, VK_CULL_MODE_NONE)));
            QVERIFY(variant.layout() == own.layout && variant.renderPass() == own.renderPass);
            QCOMPARE(loader.compiles(), 3U);
        }
        // By now the handles could stand for other objects.
        must(loader.load(m_archive, "alone", own));
        QCOMPARE(loader.compiles(), 4U);
        QCOMPARE(toList(device.takeMessages()), QStringList());
    }

    void theEngineCanMakeTheCallItself()
    {
        gpu::Device device;
        const auto pass = passOf(device);
        const vulkan::CreateInfo filled = must(device.createLoader().createInfo(must(m_archive.load("cards/two-sided")),
                                                                                {.renderPass = *pass, .subpass = 1}));
        const VkGraphicsPipelineCreateInfo& info = filled.graphics();
        QVERIFY(info.renderPass == VkRenderPass(*pass) && info.subpass == 1 && !info.pNext);
        QCOMPARE(info.pRasterizationState->cullMode, VkCullModeFlags{VK_CULL_MODE_NONE});
        QCOMPARE(info.pDynamicState->dynamicStateCount, 2U);
        QCOMPARE(device->createGraphicsPipelineUnique({}, info).result, vk::Result::eSuccess);
        QCOMPARE(toList(device.takeMessages()), QStringList());
    }

    void everyObjectComesFromTheEnginesAllocator()
    {
        if (isWindows)
            QSKIP("Wine passes no allocation callbacks on to the driver.");
        static std::atomic<int> live;
        const VkAllocationCallbacks counting{
            .pfnAllocation =
                [](void*, std::size_t size, std::size_t, VkSystemAllocationScope) {
                    live += 1;
                    return std::malloc(size);
                },
            .pfnReallocation = [](void*, void* old, std::size_t size, std::size_t,
                                  VkSystemAllocationScope) { return std::realloc(old, size); },
            .pfnFree =
                [](void*, void* memory) {
                    live -= memory != nullptr;
                    std::free(memory);
                }};
        const auto features = vk::PhysicalDeviceVulkan13Features().setDynamicRendering(true);
        const PlainDevice device(VK_API_VERSION_1_3, &features);
        {
            const vulkan::Loader loader = device.createLoader({}, gpu::systemEntryPoints(), &counting);
            must(loader.load(m_archive, "alone"));
            QVERIFY(live > 0);
        }
        QCOMPARE(live, 0);
    }

    void threadsThatAskForOnePipelineShareOneCompile()
    {
        const gpu::Device device;
        const vulkan::Loader loader = device.createLoader({}, Counting::ofInstance);
        std::array<VkPipeline, 4> handles{};
        std::barrier start(handles.size());
        std::vector<std::jthread> threads;
        threads.reserve(handles.size());
        for (VkPipeline& own : handles)
            threads.emplace_back([&] {
                start.arrive_and_wait();
                own = must(loader.load(m_archive, "alone")).handle();
            });
        threads.clear();
        QCOMPARE(loader.compiles(), 1U);
        QCOMPARE(std::ranges::count(handles, handles[0]), 4);
    }
};

KILN_TEST(EngineObjectsTest)
#include "engine_objects_test.moc"
