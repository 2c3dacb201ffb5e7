#include "benchmarks.h"
#include "null_driver.h"
#include "support/game.h"

#include <QFile>
#include <QTest>
#include <QThread>

#include <deque>
#include <random>
#include <vulkan/vulkan.hpp>

namespace psokiln::bench {
namespace {

using namespace test;

Path ownLayer()
{
    return resolvedPath(program("psokiln-cli").parent_path(), KILN_LAYER) / "psokiln-layer.so";
}

/// Makes pipelines as a game does: ten states of each pair of shaders, which are the sample's with one word changed.
std::vector<VkPipeline> createPipelines(const NullDevice& device, int count)
{
    static const Archive emberfall = openFile(sample("emberfall.psoa"));
    const auto create = [&]<typename Handle>(auto function, const auto& info, Handle handle) {
        function(device.handle, &static_cast<const std::remove_cvref_t<decltype(info)>::NativeType&>(info), nullptr,
                 &handle);
        return handle;
    };
    const vk::AttachmentDescription attachment({}, vk::Format::eR8G8B8A8Unorm);
    const vk::AttachmentReference target(0, vk::ImageLayout::eGeneral);
    const vk::SubpassDescription subpass({}, {}, {}, target);
    VkRenderPass pass =
        create(KILN_CALL(device, CreateRenderPass), vk::RenderPassCreateInfo({}, attachment, subpass), VkRenderPass());
    VkPipelineLayout layout =
        create(KILN_CALL(device, CreatePipelineLayout), vk::PipelineLayoutCreateInfo(), VkPipelineLayout());
    const vk::VertexInputBindingDescription buffer(0, 32);
    const std::array<vk::VertexInputAttributeDescription, 3> attributes{{{0, 0, vk::Format::eR32G32B32Sfloat},
                                                                         {1, 0, vk::Format::eR32G32B32Sfloat, 12},
                                                                         {2, 0, vk::Format::eR32G32Sfloat, 24}}};
    const vk::PipelineVertexInputStateCreateInfo inputs({}, buffer, attributes);
    const vk::PipelineInputAssemblyStateCreateInfo assembly({}, vk::PrimitiveTopology::eTriangleList);
    const vk::PipelineViewportStateCreateInfo viewports({}, 1, nullptr, 1);
    auto raster = vk::PipelineRasterizationStateCreateInfo().setLineWidth(1);
    const vk::PipelineMultisampleStateCreateInfo samples;
    vk::PipelineColorBlendAttachmentState opaque;
    const vk::PipelineColorBlendStateCreateInfo blend({}, false, {}, opaque);
    const std::array atDrawTime{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, atDrawTime);
    std::array<vk::PipelineShaderStageCreateInfo, 2> stages{
        {{{}, vk::ShaderStageFlagBits::eVertex}, {{}, vk::ShaderStageFlagBits::eFragment}}};
    const Pipeline& rock = pipelineOf(emberfall, "opaque/rock");
    const std::array entries{emberfall.entryPoint(rock, Stage::vs), emberfall.entryPoint(rock, Stage::ps)};
    const VkGraphicsPipelineCreateInfo info =
        vk::GraphicsPipelineCreateInfo({}, stages, &inputs, &assembly, nullptr, &viewports, &raster, &samples, nullptr,
                                       &blend, &dynamic, layout, pass);

    const auto createModule = KILN_CALL(device, CreateShaderModule);
    const auto createPipeline = KILN_CALL(device, CreateGraphicsPipelines);
    std::vector<VkPipeline> pipelines(count);
    for (int i = 0; i < count; ++i) {
        for (std::size_t stage = 0; stage < stages.size() && i % 10 == 0; ++stage) {
            const SharedBytes code = emberfall.components[rock.components[stage == 0 ? Slot::vs : Slot::ps]].bytes();
            std::vector<std::uint32_t> words(code.size() / sizeof(std::uint32_t));
            std::memcpy(words.data(), code.view().data(), code.size());
            words[2] = i; // It says which tool made it.
            stages[stage]
                .setPName(entries[stage].c_str())
                .setModule(create(createModule, vk::ShaderModuleCreateInfo({}, words), VkShaderModule()));
        }
        opaque.colorWriteMask = vk::ColorComponentFlags(1 + i % 10);
        createPipeline(device.handle, VK_NULL_HANDLE, 1, &info, nullptr, &pipelines[i]);
    }
    return pipelines;
}

/// Records, submits and presents, as one thread of a game does.
class Frames {
public:
    Frames(const NullDevice& device, std::vector<VkPipeline> bound)
        : m_queue(device.queue),
          m_bound(std::move(bound)),
          m_begin(KILN_CALL(device, BeginCommandBuffer)),
          m_bind(KILN_CALL(device, CmdBindPipeline)),
          m_submit(KILN_CALL(device, QueueSubmit)),
          m_present(KILN_CALL(device, QueuePresentKHR))
    {
        const VkCommandBufferAllocateInfo one = vk::CommandBufferAllocateInfo().setCommandBufferCount(1);
        KILN_CALL(device, AllocateCommandBuffers)(device.handle, &one, &m_commands);
    }

    void draw(int count) const
    {
        const VkSubmitInfo submit{.commandBufferCount = 1, .pCommandBuffers = &m_commands};
        for (int frame = 0; frame < count; ++frame) {
            m_begin(m_commands, nullptr);
            for (VkPipeline pipeline : m_bound)
                m_bind(m_commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline);
            m_submit(m_queue, 1, &submit, VK_NULL_HANDLE);
            m_present(m_queue, nullptr);
        }
    }

private:
    VkQueue m_queue;
    std::vector<VkPipeline> m_bound;
    PFN_vkBeginCommandBuffer m_begin;
    PFN_vkCmdBindPipeline m_bind;
    PFN_vkQueueSubmit m_submit;
    PFN_vkQueuePresentKHR m_present;
    VkCommandBuffer m_commands = VK_NULL_HANDLE;
};

/// psokiln-cli, waiting for a launcher's program.
struct RecorderProcess : QProcess {
    explicit RecorderProcess(const Path& output)
    {
        start(pathText(test::program("psokiln-cli")), {"record", "--no-backup", "-o", pathText(output)});
        if (!QTest::qWaitFor([] { return QFile::exists(live::launcherAddress().c_str()); }))
            throw std::runtime_error("The recorder has not started.");
    }
    ~RecorderProcess() override
    {
        terminate();
        waitForFinished();
    }
};

/// With the counting at submit, of 2,000 pipelines in a random order.
double nanosecondsPerBind(const Path& layer, int threads)
{
    constexpr int frames = 1000;
    const NullDevice device(layer);
    std::vector<VkPipeline> pipelines = createPipelines(device, 2000);
    std::ranges::shuffle(pipelines, std::mt19937(1));
    std::deque<Frames> workers;
    while (std::ssize(workers) < threads)
        workers.emplace_back(device, pipelines);
    const auto drawAll = [&] {
        std::deque<std::jthread> running;
        for (const Frames& worker : workers)
            running.emplace_back(&Frames::draw, &worker, frames);
    };
    return 1e9 * secondsFor(drawAll, 15) / frames / static_cast<double>(pipelines.size());
}

struct CreationCost {
    double onGameThread = 1e9;
    double inProcess = 1e9; ///< Of all its threads, until they have fallen idle.
};

CreationCost microsecondsPerPipeline(const Path& layer, const Scratch& scratch)
{
    constexpr int count = 2000;
    CreationCost best;
    for (int run = 0; run < 7; ++run) {
        qputenv("FOSSILIZE_DUMP_PATH", toUtf8(scratch / fmt::format("capture{}", run)).c_str());
        const std::clock_t start = std::clock();
        {
            const NullDevice device(layer);
            best.onGameThread =
                std::min(best.onGameThread, 1e6 * secondsFor([&] { createPipelines(device, count); }, 1) / count);
        }
        for (std::clock_t before = 0; std::clock() - before > CLOCKS_PER_SEC / 1000; QThread::msleep(100))
            before = std::clock();
        best.inProcess =
            std::min(best.inProcess, 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / count);
    }
    return best;
}

double residentMebibytes(qint64 process)
{
    QFile status(QString("/proc/%1/status").arg(process));
    return status.open(QIODevice::ReadOnly)
               ? QString(status.readAll()).section("RssAnon:", 1).section("kB", 0, 0).toDouble() / 1024
               : 0;
}

/// The most frames from the driver's making a twin until it is bound, at 250 frames a second.
int framesUntilEditShows(const Scratch& scratch)
{
    const auto recorder = must(live::Recorder::start({scratch / "edits.psoa"}));
    const NullDevice device(ownLayer());
    const Frames frames(device, createPipelines(device, 1));
    while (recorder->read(&live::Recording::size) == 0)
        frames.draw(1);
    const Archive archive = recorder->read(&live::Recording::archive);
    int most = 0;
    for (std::uint32_t mask = 2; mask < 16; ++mask) {
        State blend = archive.group(Slot::blend, archive[0].components[Slot::blend]);
        blend.set(pso::field("blend.rt0.write_mask"), Value::of(mask));
        VkPipeline before = NullDevice::lastCreated;
        recorder->setWishes({{archive[0].recordedKey(), {.groups = {blend.encode()}}}});
        int since = 0;
        for (bool isShown = false; !isShown; std::this_thread::sleep_for(std::chrono::milliseconds(4))) {
            frames.draw(1);
            since += NullDevice::lastCreated != before;
            isShown = since > 0 && NullDevice::lastBound == NullDevice::lastCreated;
        }
        most = std::max(most, since);
    }
    return most;
}

} // namespace

void liveLayer()
{
    const Scratch scratch;
    prepareForGames(scratch);
    qputenv(live::addressVariable, live::launcherAddress().c_str());
    const int framesToShow = framesUntilEditShows(scratch);

    auto recorder = std::make_unique<RecorderProcess>(scratch / "binds.psoa");
    const auto extraPerBind = [](int threads) {
        return nanosecondsPerBind(ownLayer(), threads) - nanosecondsPerBind({}, threads);
    };
    const double onOneThread = extraPerBind(1);
    const double onTwoThreads = extraPerBind(2);
    const CreationCost plain = microsecondsPerPipeline({}, scratch);
    const CreationCost own = microsecondsPerPipeline(ownLayer(), scratch);

    recorder.reset();
    recorder = std::make_unique<RecorderProcess>(scratch / "frames.psoa");
    const NullDevice device(ownLayer());
    const Frames frames(device, createPipelines(device, 200));
    const auto memoryAfter = [&](int count) {
        frames.draw(count);
        QTest::qWait(3000);
        return std::pair(residentMebibytes(QCoreApplication::applicationPid()),
                         residentMebibytes(recorder->processId()));
    };
    const auto early = memoryAfter(100'000);
    const auto late = memoryAfter(1'000'000);

    printGoals({{"Nanoseconds more for a bind, on one thread", onOneThread, 30},
                {"The same on each of two threads", onTwoThreads, 30},
                {"Frames from an edit's compile until it shows", static_cast<double>(framesToShow), 2},
                {"MiB more in the game after a million more frames", late.first - early.first, 1},
                {"MiB more in the recorder, which keeps their times", late.second - early.second, 64}});
    fmt::print(
        "\n| Microseconds more for a pipeline | On the game's thread | In the game's process |\n|---|--:|--:|\n");
    const auto print = [&](std::string_view name, const CreationCost& cost) {
        fmt::print("| {} | {:.1f} | {:.1f} |\n", name, cost.onGameThread - plain.onGameThread,
                   cost.inProcess - plain.inProcess);
    };
    print("PSO Kiln's layer", own);
    if (const Path fossilize = pathOf(qEnvironmentVariable("FOSSILIZE_LAYER")); !fossilize.empty())
        print("Fossilize's layer", microsecondsPerPipeline(fossilize, scratch));
    else
        fmt::print("\nSet FOSSILIZE_LAYER to libVkLayer_fossilize.so to compare with that.\n");
}

} // namespace psokiln::bench
