#include "runtime/vulkan/create_info.h"

#include "pso/vulkan_terms.h"

#include <psokiln/pso/bytecode.h>

#include <fmt/format.h>

namespace psokiln::vulkan {
namespace {

/// Null if the group has none.
Json extraIn(const pso::State& group, std::string_view path)
{
    const pso::Extra* extra = group.findExtra(path);
    return extra ? parse(extra->json) : Json();
}

pso::Blob fromBase64(std::string_view text)
{
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    pso::Blob bytes;
    std::uint32_t bits = 0;
    int count = 0;
    for (const char digit : text.substr(0, text.find('='))) {
        bits = bits << 6 | (digits.find(digit) & 63);
        count += 6;
        if (count >= 8)
            bytes.push_back(static_cast<std::uint8_t>(bits >> (count -= 8)));
    }
    return bytes;
}

/// Drivers crash on a module that lacks the entry point.
std::string entryPointOf(const PipelineState& state, Stage stage, pso::Bytes spirv)
{
    const std::string& wanted = state.get("stage.#.entry", static_cast<int>(stage)).text;
    const auto info = pso::inspectBytecode(spirv);
    if (info && info->kind == pso::BytecodeKind::spirv) {
        for (const pso::EntryPoint& entry : info->entryPoints) {
            if (entry.stage == stage && (wanted.empty() || entry.name == wanted))
                return entry.name;
        }
    }
    throw Refusal(
        pso::ErrorCode::invalidShader,
        fmt::format("Slot {} holds no SPIR-V with an entry point \"{}\" for that stage.", name(stage), wanted),
        pso::instructionsSlot(stage));
}

} // namespace

std::vector<VkDynamicState> dynamicStatesOf(const PipelineState& state)
{
    std::set<std::uint32_t> numbers;
    for (const pso::DynamicState& each : pso::dynamicStates()) {
        if (state.get(*each.fields.front()).dynamic)
            numbers.insert(each.number);
    }
    for (const pso::DynamicState& each : pso::dynamicStates()) {
        if (each.supersededBy != 0 && numbers.contains(each.supersededBy))
            numbers.erase(each.number);
    }
    for (const Json& number : extraIn(state.group(Slot::options), pso::dynamicStatesPath))
        numbers.insert(number.get<std::uint32_t>());
    std::vector<VkDynamicState> states(numbers.size());
    std::ranges::transform(numbers, states.begin(), [](std::uint32_t it) { return static_cast<VkDynamicState>(it); });
    return states;
}

VkPipelineCreateFlags flagsOf(const PipelineState& state)
{
    constexpr VkPipelineCreateFlags ofTheCapture =
        VK_PIPELINE_CREATE_DISABLE_OPTIMIZATION_BIT | VK_PIPELINE_CREATE_ALLOW_DERIVATIVES_BIT |
        VK_PIPELINE_CREATE_DERIVATIVE_BIT | VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT |
        VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT | VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR |
        VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR | VK_PIPELINE_CREATE_LINK_TIME_OPTIMIZATION_BIT_EXT;
    return static_cast<VkPipelineCreateFlags>(pso::creationFlags(state)) & ~ofTheCapture;
}

CreateInfo::CreateInfo(const Gpu& gpu, SharedObjects& objects, const pso::PipelineDescription& description,
                       std::vector<VkDynamicState> dynamic)
    : layout(objects.layout(description.bindings.view())),
      pass(objects.pass(description.pass.view())),
      m_gpu(gpu),
      m_state(description.state),
      m_dynamic(std::move(dynamic))
{
    const bool isCompute = m_state.kind == pso::PipelineKind::compute;
    for (const Stage stage : pso::allStages) {
        if (!description.shaders[stage].empty() && isCompute == (stage == Stage::cs))
            addStage(objects, stage, description.shaders[stage].view());
    }
    const auto has = [&](Stage stage) { return !description.shaders[stage].empty(); };
    if (isCompute ? !has(Stage::cs) : !has(Stage::vs) && !has(Stage::ms) && !pso::isLibrary(m_state))
        throw Refusal(pso::ErrorCode::missingComponent, "It has no shader to start with.",
                      isCompute ? Slot::cs : Slot::vs);
    m_graphics.pNext = m_out.chainOf(m_state, "");
    if (!isCompute)
        describeGraphics();
}

VkResult CreateInfo::create(VkPipelineCache cache, VkPipelineCreateFlags moreFlags, VkPipeline& pipeline) const
{
    VkGraphicsPipelineCreateInfo graphics = m_graphics;
    graphics.flags = flagsOf(m_state) | moreFlags;
    if (m_state.kind != pso::PipelineKind::compute)
        return m_gpu.vk.CreateGraphicsPipelines(m_gpu.vk.device, cache, 1, &graphics, nullptr, &pipeline);
    const VkComputePipelineCreateInfo compute{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, graphics.pNext,
                                              graphics.flags, m_stages.front(), layout->handle};
    return m_gpu.vk.CreateComputePipelines(m_gpu.vk.device, cache, 1, &compute, nullptr, &pipeline);
}

template <typename Info> Info* CreateInfo::finish(Info info, Slot slot, std::string_view block)
{
    info.flags = Number{extraIn(m_state.group(slot), fmt::format("{}flags", block))};
    info.pNext = m_out.chainOf(m_state, block);
    return m_out.keep(info);
}

void CreateInfo::addStage(SharedObjects& objects, Stage stage, pso::Bytes spirv)
{
    const Slot slot = pso::metadataSlot(stage);
    const std::string block = fmt::format("stages.{}.", name(stage));
    const char* entryPoint = m_out.keep(entryPointOf(m_state, stage, spirv))->c_str();
    const VkPipelineShaderStageCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               .stage = static_cast<VkShaderStageFlagBits>(pso::vulkanBitOf(stage)),
                                               .module = (*m_out.keep(objects.module(spirv)))->handle,
                                               .pName = entryPoint,
                                               .pSpecializationInfo =
                                                   specialization(m_state.group(slot), block + "specializationInfo.")};
    m_stages.push_back(*finish(info, slot, block));
}

const VkSpecializationInfo* CreateInfo::specialization(const pso::State& metadata, const std::string& block)
{
    const Json entries = extraIn(metadata, block + "mapEntries");
    const Json encoded = extraIn(metadata, block + "data");
    if (entries.empty())
        return nullptr;
    const pso::Blob& data = *m_out.keep(fromBase64(encoded.is_null() ? "" : encoded.get<std::string>()));
    const auto entry = [&](const Json& json) {
        const Numbers in{json};
        const VkSpecializationMapEntry made{in["constantID"], in["offset"], in["size"]};
        if (!pso::fits(made.offset, made.size, data.size()))
            throw Refusal(pso::ErrorCode::invalidArgument,
                          fmt::format("Specialization constant {} lies outside its data.", made.constantID),
                          metadata.slot());
        return made;
    };
    return m_out.keep(VkSpecializationInfo{countOf(entries), m_out.each(entries, entry), data.size(), data.data()});
}

/// A pipeline that linked libraries has all of their state, and is created whole.
void CreateInfo::describeGraphics()
{
    constexpr VkFlags vertices = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT;
    constexpr VkFlags geometry = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
    constexpr VkFlags pixels = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
    constexpr VkFlags output = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
    VkGraphicsPipelineCreateInfo& info = m_graphics;
    VkFlags parts = vertices | geometry | pixels | output;
    if (pso::isLibrary(m_state)) {
        parts = Number{extraIn(m_state.group(Slot::options), pso::libraryPartsPath)};
        m_out.prepend(info.pNext,
                      VkGraphicsPipelineLibraryCreateInfoEXT{
                          .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, .flags = parts});
    }
    if (!pass && parts != vertices)
        m_out.prepend(info.pNext, rendering());
    // Vulkan forbids a pixel shader in a pipeline that can never rasterize.
    if (parts & geometry && m_fixed.raster.rasterizerDiscardEnable &&
        !isDynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE))
        std::erase_if(m_stages, [](const auto& it) { return it.stage == VK_SHADER_STAGE_FRAGMENT_BIT; });
    const auto hasStage = [&](Stage stage) {
        return std::ranges::count(m_stages, pso::vulkanBitOf(stage), &VkPipelineShaderStageCreateInfo::stage) > 0;
    };

    info.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
    info.stageCount = countOf(m_stages);
    info.pStages = m_stages.data();
    if (parts & vertices && !hasStage(Stage::ms)) {
        info.pVertexInputState = vertexInput();
        info.pInputAssemblyState = inputAssembly();
    }
    if (parts & geometry) {
        info.pTessellationState = hasStage(Stage::hs) ? tessellation() : nullptr;
        info.pViewportState = m_fixed.raster.rasterizerDiscardEnable ? nullptr : viewports();
        info.pRasterizationState = rasterization();
    }
    if (parts & output || (parts & pixels && m_state.get("samples.count").stored))
        info.pMultisampleState = multisampling();
    if (parts & pixels)
        info.pDepthStencilState = finish(m_fixed.depthStencil, Slot::depthStencil, "depthStencilState.");
    if (parts & output) {
        VkPipelineColorBlendStateCreateInfo blend = m_fixed.blend;
        blend.pAttachments = m_fixed.targets.data();
        info.pColorBlendState = finish(blend, Slot::blend, "colorBlendState.");
    }
    info.pDynamicState =
        m_out.keep(VkPipelineDynamicStateCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                                                    .dynamicStateCount = countOf(m_dynamic),
                                                    .pDynamicStates = m_dynamic.data()});
    info.layout = layout->handle;
    info.renderPass = pass ? pass->handle : VK_NULL_HANDLE;
    info.subpass = m_get("targets.subpass");
    if (pass && info.subpass >= pass->subpassCount)
        throw Refusal(pso::ErrorCode::invalidArgument, fmt::format("Its pass has no subpass {}.", info.subpass),
                      Slot::targets);
    info.basePipelineIndex = -1;
}

const VkPipelineVertexInputStateCreateInfo* CreateInfo::vertexInput()
{
    auto& buffers = *m_out.keep(std::vector<VkVertexInputBindingDescription>());
    auto& attributes = *m_out.keep(std::vector<VkVertexInputAttributeDescription>());
    for (int i = 0; i < pso::maxVertexInputs; ++i) {
        if (m_state.get("vertex.buffer#.slot", i).stored)
            buffers.push_back({m_get("vertex.buffer#.slot", i), m_get("vertex.buffer#.stride", i),
                               m_get.as<VkVertexInputRate>("vertex.buffer#.per_instance", i)});
        if (m_state.get("vertex.attr#.location", i).stored)
            attributes.push_back({m_get("vertex.attr#.location", i), m_get("vertex.attr#.slot", i),
                                  m_get.format("vertex.attr#.format", i), m_get("vertex.attr#.offset", i)});
    }
    const VkPipelineVertexInputStateCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                    .vertexBindingDescriptionCount = countOf(buffers),
                                                    .pVertexBindingDescriptions = buffers.data(),
                                                    .vertexAttributeDescriptionCount = countOf(attributes),
                                                    .pVertexAttributeDescriptions = attributes.data()};
    return finish(info, Slot::vertexLayout, "vertexInputState.");
}

const VkPipelineInputAssemblyStateCreateInfo* CreateInfo::inputAssembly()
{
    // Even where the topology is dynamic, its class is fixed.
    const std::uint32_t topology = pso::choices::topology.toApi(pso::Api::vulkan, m_state.get("topology").bits)
                                       .value_or(VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST);
    const VkPipelineInputAssemblyStateCreateInfo info{.sType =
                                                          VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                      .topology = static_cast<VkPrimitiveTopology>(topology),
                                                      .primitiveRestartEnable = m_get("primitive_restart")};
    return finish(info, Slot::options, "inputAssemblyState.");
}

const VkPipelineTessellationStateCreateInfo* CreateInfo::tessellation()
{
    auto* info =
        finish(VkPipelineTessellationStateCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                                                     .patchControlPoints = m_get("tessellation.control_points")},
               Slot::options, "tessellationState.");
    m_out.prepend(info->pNext, VkPipelineTessellationDomainOriginStateCreateInfo{
                                   .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
                                   .domainOrigin = m_get.as<VkTessellationDomainOrigin>("tessellation.origin")});
    return info;
}

const VkPipelineViewportStateCreateInfo* CreateInfo::viewports()
{
    const auto fixedList = [&](std::string_view path, VkDynamicState state, std::uint32_t count) {
        if (count == 0 || isDynamic(state))
            return Json();
        const Json list = m_state.get(path).text.empty() ? Json() : parse(m_state.get(path).text);
        if (list.size() != count)
            throw Refusal(pso::ErrorCode::invalidArgument,
                          fmt::format("{} is neither given in full nor set at draw time.", path), Slot::options);
        return list;
    };
    const auto viewport = [](const Json& json) {
        const Numbers in{json};
        return VkViewport{in["x"], in["y"], in["width"], in["height"], in["minDepth"], in["maxDepth"]};
    };
    const auto scissor = [](const Json& json) {
        const Numbers in{json};
        return VkRect2D{{in["x"], in["y"]}, {in["width"], in["height"]}};
    };
    VkPipelineViewportStateCreateInfo counted{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = isDynamic(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT) ? 0 : m_get("viewport.count"),
        .scissorCount = isDynamic(VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT) ? 0 : m_get("viewport.scissor_count")};
    counted.pViewports =
        m_out.each(fixedList("viewport.rectangles", VK_DYNAMIC_STATE_VIEWPORT, counted.viewportCount), viewport);
    counted.pScissors =
        m_out.each(fixedList("viewport.scissors", VK_DYNAMIC_STATE_SCISSOR, counted.scissorCount), scissor);
    auto* info = finish(counted, Slot::options, "viewportState.");
    if (m_get("viewport.negative_depth"))
        m_out.prepend(info->pNext, VkPipelineViewportDepthClipControlCreateInfoEXT{
                                       .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
                                       .negativeOneToOne = VK_TRUE});
    return info;
}

const VkPipelineRasterizationStateCreateInfo* CreateInfo::rasterization()
{
    auto* info = finish(m_fixed.raster, Slot::rasterizer, "rasterizationState.");
    const bool mayDifferFromClamp =
        m_fixed.depthClip == m_fixed.raster.depthClampEnable || isDynamic(VK_DYNAMIC_STATE_DEPTH_CLAMP_ENABLE_EXT);
    if (mayDifferFromClamp && m_gpu.has("depthClipEnable") && !m_state.get("raster.depth_clip").isAbsent())
        m_out.prepend(info->pNext,
                      VkPipelineRasterizationDepthClipStateCreateInfoEXT{
                          .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT,
                          .depthClipEnable = m_fixed.depthClip});
    if (m_fixed.conservative != VK_CONSERVATIVE_RASTERIZATION_MODE_DISABLED_EXT ||
        isDynamic(VK_DYNAMIC_STATE_CONSERVATIVE_RASTERIZATION_MODE_EXT))
        m_out.prepend(info->pNext,
                      VkPipelineRasterizationConservativeStateCreateInfoEXT{
                          .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT,
                          .conservativeRasterizationMode = m_fixed.conservative,
                          .extraPrimitiveOverestimationSize =
                              Number{extraIn(m_state.group(Slot::rasterizer),
                                             "rasterizationState.pNext.1000101001.extraPrimitiveOverestimationSize")}});
    if (m_fixed.provokingVertex != VK_PROVOKING_VERTEX_MODE_FIRST_VERTEX_EXT)
        m_out.prepend(info->pNext,
                      VkPipelineRasterizationProvokingVertexStateCreateInfoEXT{
                          .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
                          .provokingVertexMode = m_fixed.provokingVertex});
    if (m_fixed.lines.lineRasterizationMode != VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT ||
        m_fixed.lines.stippledLineEnable || isDynamic(VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT))
        m_out.prepend(info->pNext, m_fixed.lines);
    return info;
}

const VkPipelineMultisampleStateCreateInfo* CreateInfo::multisampling()
{
    const Json high = extraIn(m_state.group(Slot::targets), "multisampleState.sampleMask[1]");
    const std::array<VkSampleMask, 2> mask{m_get("samples.mask"), high.is_null() ? ~0U : high.get<VkSampleMask>()};
    const VkPipelineMultisampleStateCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                    .rasterizationSamples =
                                                        m_get.as<VkSampleCountFlagBits>("samples.count"),
                                                    .sampleShadingEnable = m_get("samples.shading"),
                                                    .minSampleShading = m_get.real("samples.min_shading"),
                                                    .pSampleMask = m_out.keep(mask)->data(),
                                                    .alphaToCoverageEnable = m_fixed.alphaToCoverage,
                                                    .alphaToOneEnable = m_get("samples.alpha_to_one")};
    return finish(info, Slot::targets, "multisampleState.");
}

VkPipelineRenderingCreateInfo CreateInfo::rendering()
{
    if (!m_gpu.has("dynamicRendering"))
        throw Refusal(pso::ErrorCode::unsupported,
                      "It has no render pass, so it needs dynamicRendering, which the device has not enabled.",
                      Slot::pass);
    auto& formats = *m_out.keep(std::vector<VkFormat>(m_fixed.blend.attachmentCount));
    for (int i = 0; VkFormat & format : formats)
        format = m_get.format("targets.rt#", i++);
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
            .viewMask = m_get("views.mask"),
            .colorAttachmentCount = countOf(formats),
            .pColorAttachmentFormats = formats.data(),
            .depthAttachmentFormat = m_get.format("targets.depth"),
            .stencilAttachmentFormat = m_get.format("targets.stencil")};
}

} // namespace psokiln::vulkan
