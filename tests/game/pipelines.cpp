#include "pipelines.h"

#include <bit>

namespace {

void setName(const Gpu& gpu, auto object, const char* name)
{
    gpu.device->setDebugUtilsObjectNameEXT({object.objectType, std::bit_cast<std::uint64_t>(object), name});
}

vk::UniqueShaderModule createModule(const Gpu& gpu, const std::vector<std::uint32_t>& code)
{
    return gpu.device->createShaderModuleUnique({{}, code});
}

vk::UniquePipeline createFromLibraries(Gpu& gpu, const vk::GraphicsPipelineCreateInfo& whole)
{
    using Part = vk::GraphicsPipelineLibraryFlagBitsEXT;
    const auto shaders = [&](int stage) {
        return vk::GraphicsPipelineCreateInfo()
            .setStages(whole.pStages[stage])
            .setLayout(whole.layout)
            .setRenderPass(whole.renderPass);
    };
    const std::pair<Part, vk::GraphicsPipelineCreateInfo> parts[] = {
        {Part::eVertexInputInterface, vk::GraphicsPipelineCreateInfo()
                                          .setPVertexInputState(whole.pVertexInputState)
                                          .setPInputAssemblyState(whole.pInputAssemblyState)},
        {Part::ePreRasterizationShaders,
         shaders(0).setPViewportState(whole.pViewportState).setPRasterizationState(whole.pRasterizationState)},
        {Part::eFragmentShader,
         shaders(1).setPDepthStencilState(whole.pDepthStencilState).setPMultisampleState(whole.pMultisampleState)},
        {Part::eFragmentOutputInterface, vk::GraphicsPipelineCreateInfo()
                                             .setPColorBlendState(whole.pColorBlendState)
                                             .setPMultisampleState(whole.pMultisampleState)
                                             .setRenderPass(whole.renderPass)}};
    std::vector<vk::Pipeline> libraries;
    for (auto [part, info] : parts) {
        const vk::GraphicsPipelineLibraryCreateInfoEXT which(part);
        info.setFlags(vk::PipelineCreateFlagBits::eLibraryKHR).setPNext(&which);
        libraries.push_back(*gpu.libraries.emplace_back(gpu.device->createGraphicsPipelineUnique({}, info).value));
    }
    const vk::PipelineLibraryCreateInfoKHR linked(libraries);
    return gpu.device
        ->createGraphicsPipelineUnique({}, vk::GraphicsPipelineCreateInfo().setLayout(whole.layout).setPNext(&linked))
        .value;
}

} // namespace

void CardState::set(vk::CommandBuffer commands) const
{
    commands.setCullMode(cull);
    commands.setPolygonModeEXT(fill);
    commands.setDepthCompareOp(depthTest);
    commands.setColorBlendEnableEXT(0, VK_TRUE);
    commands.setColorBlendEquationEXT(0, blend);
    commands.setColorWriteMaskEXT(0, channels);
}

vk::UniquePipeline createCards(Gpu& gpu, Making making, int place, const CardState& state, const char* name)
{
    const vk::UniqueShaderModule vertex = createModule(gpu,
#include "cards.vert.inc"
    );
    const vk::UniqueShaderModule pixel = createModule(gpu,
#include "cards.frag.inc"
    );
    setName(gpu, *pixel, "/builds/secret/cards.frag");
    const vk::UniquePipelineLayout layout = gpu.device->createPipelineLayoutUnique({});
    const vk::SpecializationMapEntry entry(0, 0, sizeof(place));
    const vk::SpecializationInfo constants(1, &entry, sizeof(place), &place);
    const std::array stages{
        vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits::eVertex, *vertex, "main", &constants),
        vk::PipelineShaderStageCreateInfo({}, vk::ShaderStageFlagBits::eFragment, *pixel, "main", &constants)};
    const vk::PipelineVertexInputStateCreateInfo inputs;
    const vk::PipelineInputAssemblyStateCreateInfo assembly({}, vk::PrimitiveTopology::eTriangleList);
    const vk::Viewport viewport(0, 0, Gpu::size.width, Gpu::size.height, 0, 1);
    const vk::Rect2D scissor({}, Gpu::size);
    const vk::PipelineViewportStateCreateInfo viewports({}, viewport, scissor);
    const auto raster =
        vk::PipelineRasterizationStateCreateInfo({}, false, false, state.fill, state.cull).setLineWidth(1);
    const vk::PipelineMultisampleStateCreateInfo samples;
    const vk::PipelineDepthStencilStateCreateInfo depth({}, true, true, state.depthTest);
    const vk::PipelineColorBlendAttachmentState target(true, state.blend.srcColorBlendFactor,
                                                       state.blend.dstColorBlendFactor, {},
                                                       state.blend.srcAlphaBlendFactor, {}, {}, state.channels);
    const vk::PipelineColorBlendStateCreateInfo blend({}, false, {}, target);
    using enum vk::DynamicState;
    const std::array atDrawTime{
        eCullMode, ePolygonModeEXT, eDepthCompareOp, eColorBlendEnableEXT, eColorBlendEquationEXT, eColorWriteMaskEXT};
    const vk::PipelineDynamicStateCreateInfo dynamic({}, atDrawTime);
    const vk::GraphicsPipelineCreateInfo info({}, stages, &inputs, &assembly, nullptr, &viewports, &raster, &samples,
                                              &depth, &blend, making == Making::withDynamicState ? &dynamic : nullptr,
                                              *layout, *gpu.pass);
    vk::UniquePipeline made = making == Making::fromLibraries
                                  ? createFromLibraries(gpu, info)
                                  : gpu.device->createGraphicsPipelineUnique({}, info).value;
    setName(gpu, *made, name);
    return made;
}

vk::UniquePipeline createCompute(const Gpu& gpu)
{
    const vk::UniqueShaderModule module = createModule(gpu,
#include "idle.comp.inc"
    );
    const vk::UniquePipelineLayout layout = gpu.device->createPipelineLayoutUnique({});
    vk::UniquePipeline made =
        gpu.device
            ->createComputePipelineUnique({}, {{}, {{}, vk::ShaderStageFlagBits::eCompute, *module, "main"}, *layout})
            .value;
    setName(gpu, *made, "Idle");
    return made;
}
