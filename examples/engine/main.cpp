// A small renderer with its own pass, layout and specialization constants. It draws some cards three times: smooth, in
// bands, and in bands from both sides. Where the archive does not exist, it creates its pipelines as it always has, and
// serializes the first two. Where it does, it loads those two and derives the third.
//
// Adopting PSO Kiln takes the lines with m_describer and m_writer to serialize, and loadAndDraw() to load.

#include "gpu.h"

#include <psokiln/pso/archive_writer.h>
#include <psokiln/pso/field_text.h>
#include <psokiln/runtime/vulkan/describer.h>
#include <psokiln/runtime/vulkan/loader.h>

#include <fstream>
#include <iostream>

namespace pso = psokiln::pso;
namespace vulkan = psokiln::vulkan;

namespace {

constexpr std::uint32_t panelSize = 256;
constexpr std::uint32_t vertexCode[] =
#include "cards.vert.inc"
    ;
constexpr std::uint32_t pixelCode[] =
#include "cards.frag.inc"
    ;

template <typename T> T must(pso::Result<T> result)
{
    if (!result)
        throw std::runtime_error(result.error().message);
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

class Renderer {
public:
    Renderer()
    {
        createPass();
        createLayout();
        createFrameData();
    }

    /// Creates the pipelines as it always has, and serializes two of them.
    void drawAndSerialize(const char* archivePath, const char* picturePath)
    {
        const std::array pipelines{createPipeline("cards/smooth", 0, vk::CullModeFlagBits::eBack),
                                   createPipeline("cards/toon", 4, vk::CullModeFlagBits::eBack),
                                   createPipeline(nullptr, 4, vk::CullModeFlagBits::eNone)};
        must(m_writer.save(archivePath));
        draw([&](vk::CommandBuffer commands,
                 std::size_t i) { commands.bindPipeline(vk::PipelineBindPoint::eGraphics, *pipelines[i]); },
             picturePath);
    }

    /// The pipelines point into `file`, which is the engine's own memory. One that is damaged leaves a dump, which PSO
    /// Kiln opens at the diagnosis.
    void loadAndDraw(const pso::Blob& file, std::filesystem::path path, const char* picturePath) const
    {
        const auto loader =
            must(vulkan::Loader::create({vkGetInstanceProcAddr, *m_gpu.instance, VK_API_VERSION_1_3, m_gpu.physical,
                                         *m_gpu.device, &static_cast<const VkDeviceCreateInfo&>(m_gpu.deviceInfo)}));
        const auto archive = must(pso::ArchiveView::open(file));
        std::vector<pso::StoredPipeline> stored; // It holds whatever had to be decompressed.
        const auto load = [&](const char* name, bool hasVariants) {
            const auto& it = stored.emplace_back(must(archive.locate(must(archive.find(name)))));
            const auto pipeline = pso::BorrowingPipeline::deserialize(it.manifest, it.locations, pso::bytecodeTarget);
            if (!pipeline) {
                auto dump = pso::Dump::of(name, it.manifest, it.locations, pso::bytecodeTarget, pipeline.error());
                dump.archive = path.filename().string();
                must(dump.save(path.replace_extension(pso::Dump::extension)));
            }
            return must(
                loader.load(must(pipeline), {.layout = *m_layout, .renderPass = *m_pass, .hasVariants = hasVariants}));
        };
        std::vector pipelines{load("cards/smooth", false), load("cards/toon", true)};

        const pso::Field& cull = pso::field("raster.cull");
        pso::State rasterizer = pipelines[1].state().group(cull.slot);
        rasterizer.set(cull, pso::valueFromApi(cull, pso::Api::vulkan, VK_CULL_MODE_NONE));
        pipelines.push_back(must(loader.derive(pipelines[1], std::array{rasterizer})));

        draw([&](vk::CommandBuffer commands, std::size_t i) { pipelines[i].bind(commands); }, picturePath);
        std::cout << "Loaded " << pipelines.size() << " pipelines; the driver created " << loader.compiles() << ".\n";
    }

private:
    void createPass()
    {
        const auto color = vk::AttachmentDescription({}, Gpu::format)
                               .setLoadOp(vk::AttachmentLoadOp::eClear)
                               .setStencilLoadOp(vk::AttachmentLoadOp::eDontCare)
                               .setStencilStoreOp(vk::AttachmentStoreOp::eDontCare)
                               .setFinalLayout(vk::ImageLayout::eGeneral);
        const vk::AttachmentReference target(0, vk::ImageLayout::eColorAttachmentOptimal);
        const vk::SubpassDescription subpass({}, vk::PipelineBindPoint::eGraphics, {}, target);
        const vk::SubpassDependency toCopy(0, VK_SUBPASS_EXTERNAL, vk::PipelineStageFlagBits::eColorAttachmentOutput,
                                           vk::PipelineStageFlagBits::eTransfer,
                                           vk::AccessFlagBits::eColorAttachmentWrite,
                                           vk::AccessFlagBits::eTransferRead);
        const vk::RenderPassCreateInfo info({}, color, subpass, toCopy);
        m_pass = m_gpu.device->createRenderPassUnique(info);
        m_describer.note(*m_pass, info);
    }

    void createLayout()
    {
        const vk::DescriptorSetLayoutBinding frame(0, vk::DescriptorType::eUniformBuffer, 1,
                                                   vk::ShaderStageFlagBits::eVertex);
        const vk::DescriptorSetLayoutCreateInfo setInfo({}, frame);
        m_setLayout = m_gpu.device->createDescriptorSetLayoutUnique(setInfo);
        m_describer.note(*m_setLayout, setInfo);

        const vk::PushConstantRange size(vk::ShaderStageFlagBits::eVertex, 0, sizeof(float));
        const vk::PipelineLayoutCreateInfo info({}, *m_setLayout, size);
        m_layout = m_gpu.device->createPipelineLayoutUnique(info);
        m_describer.note(*m_layout, info);
    }

    void createFrameData()
    {
        constexpr float colors[] = {0.9F, 0.3F, 0.1F, 1, 0.1F, 0.6F, 0.9F, 1, 0.3F, 0.8F, 0.2F, 1};
        m_frameData = m_gpu.createBuffer(sizeof(colors), vk::BufferUsageFlagBits::eUniformBuffer);
        std::ranges::copy(colors, static_cast<float*>(m_frameData.mapped));
        const vk::DescriptorPoolSize oneBuffer(vk::DescriptorType::eUniformBuffer, 1);
        m_pool = m_gpu.device->createDescriptorPoolUnique({{}, 1, oneBuffer});
        m_set = m_gpu.device->allocateDescriptorSets({*m_pool, *m_setLayout}).front();
        const vk::DescriptorBufferInfo whole(*m_frameData.handle, 0, VK_WHOLE_SIZE);
        m_gpu.device->updateDescriptorSets(vk::WriteDescriptorSet(m_set, 0, 0, oneBuffer.type, {}, whole), {});
    }

    vk::UniqueShaderModule createModule(std::span<const std::uint32_t> code)
    {
        const vk::ShaderModuleCreateInfo info({}, code.size_bytes(), code.data());
        vk::UniqueShaderModule module = m_gpu.device->createShaderModuleUnique(info);
        m_describer.note(*module, info);
        return module;
    }

    /// One without a name is not serialized.
    vk::UniquePipeline createPipeline(const char* name, std::int32_t bands, vk::CullModeFlags cull)
    {
        const vk::UniqueShaderModule vertices = createModule(vertexCode);
        const vk::UniqueShaderModule pixels = createModule(pixelCode);
        const vk::SpecializationMapEntry entry(0, 0, sizeof(bands));
        const vk::SpecializationInfo constants(1, &entry, sizeof(bands), &bands);
        const std::array stages{
            vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits::eVertex, *vertices, "main"),
            vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits::eFragment, *pixels, "main", &constants)};
        const vk::PipelineVertexInputStateCreateInfo noInputs;
        const vk::PipelineInputAssemblyStateCreateInfo triangles({}, vk::PrimitiveTopology::eTriangleList);
        const vk::PipelineViewportStateCreateInfo viewport({}, 1, nullptr, 1);
        const auto raster = vk::PipelineRasterizationStateCreateInfo()
                                .setCullMode(cull)
                                .setFrontFace(vk::FrontFace::eClockwise)
                                .setLineWidth(1);
        const vk::PipelineMultisampleStateCreateInfo samples;
        const auto opaque = vk::PipelineColorBlendAttachmentState().setColorWriteMask(~vk::ColorComponentFlags());
        const auto blend = vk::PipelineColorBlendStateCreateInfo().setAttachments(opaque);
        const std::array dynamicStates{vk::DynamicState::eViewport, vk::DynamicState::eScissor};
        const vk::PipelineDynamicStateCreateInfo dynamic({}, dynamicStates);
        const vk::GraphicsPipelineCreateInfo info({}, stages, &noInputs, &triangles, nullptr, &viewport, &raster,
                                                  &samples, nullptr, &blend, &dynamic, *m_layout, *m_pass);
        if (name)
            must(m_writer.add(must(m_describer.describe(name, info))));
        return m_gpu.device->createGraphicsPipelineUnique({}, info).value;
    }

    void draw(const std::function<void(vk::CommandBuffer, std::size_t)>& bind, const char* picturePath) const
    {
        const auto record = [&](vk::CommandBuffer commands) {
            commands.bindDescriptorSets(vk::PipelineBindPoint::eGraphics, *m_layout, 0, m_set, {});
            commands.pushConstants<float>(*m_layout, vk::ShaderStageFlagBits::eVertex, 0, 1.1F);
            for (std::size_t panel = 0; panel < 3; ++panel) {
                bind(commands, panel);
                commands.setViewport(
                    0, vk::Viewport(static_cast<float>(panel * panelSize), 0, panelSize, panelSize, 0, 1));
                commands.draw(9, 1, 0, 0);
            }
        };
        m_gpu.render(*m_pass, record, picturePath);
    }

    const Gpu m_gpu{{3 * panelSize, panelSize}};
    vk::UniqueRenderPass m_pass;
    vk::UniqueDescriptorSetLayout m_setLayout;
    vk::UniquePipelineLayout m_layout;
    Gpu::Buffer m_frameData;
    vk::UniqueDescriptorPool m_pool;
    vk::DescriptorSet m_set;
    vulkan::Describer m_describer;
    pso::ArchiveWriter m_writer;
};

} // namespace

int main(int argc, char** argv)
try {
    if (argc != 3) {
        std::cerr << "Usage: engine-example ARCHIVE.psoa PICTURE.ppm\n";
        return 2;
    }
    if (std::ifstream file(argv[1], std::ios::binary); file)
        Renderer().loadAndDraw({std::istreambuf_iterator<char>(file), {}}, argv[1], argv[2]);
    else
        Renderer().drawAndSerialize(argv[1], argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
