#include "runtime/vulkan/create_info.h"

#include "runtime/vulkan/constants.h"
#include "runtime/vulkan/render_pass.h"

#include <psokiln/pso/bytecode.h>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace psokiln::vulkan {
namespace {

/// Drivers crash on a module that lacks the entry point.
std::string entryPointOf(std::string_view wanted, Stage stage, pso::Bytes spirv)
{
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

bool neverRasterizes(const PipelineState& state, const Situation& situation)
{
    return situation.has(Situation::geometry) && state.isOn("raster.discard");
}

/// The driver is given even the state that Vulkan should ignore. The engine's pass may have targets that the pipeline
/// does not know of, and the validation layer asks for the samples of a pipeline that discards.
Situation situationOf(const pso::PipelineDescription& description, std::span<const VkDynamicState> dynamic,
                      bool hasPass)
{
    const PipelineState& state = description.state;
    Situation situation{.dynamic = dynamic, .hasPass = hasPass, .statesSamples = state.get("samples.count").stored};
    if (isLibrary(state))
        situation.parts = libraryParts(state);
    for (const Stage stage : pso::allStages) {
        // Vulkan forbids a pixel shader in a pipeline that can never rasterize.
        if (!description.shaders[stage].empty() && !(stage == Stage::ps && neverRasterizes(state, situation)) &&
            (stage == Stage::cs) == (state.kind == pso::PipelineKind::compute))
            situation.stages |= vulkanBitOf(stage);
    }
    return situation;
}

} // namespace

std::vector<VkDynamicState> dynamicStatesOf(const PipelineState& state)
{
    std::vector<std::uint32_t> numbers = dynamicStatesIn(state);
    if (const pso::Extra* others = state.group(Slot::options).findExtra(paths::dynamicStates)) {
        for (const Json& number : parse(others->json)) // Support has checked them.
            numbers.push_back(number);
    }
    std::vector<VkDynamicState> states;
    for (const std::uint32_t number : std::set(numbers.begin(), numbers.end()))
        states.push_back(static_cast<VkDynamicState>(number));
    return states;
}

VkPipelineCreateFlags flagsOf(const PipelineState& state)
{
    return static_cast<VkPipelineCreateFlags>(lastingFlags(state.group(Slot::hints)));
}

FilledInfo::FilledInfo(const Gpu& gpu, SharedObjects& objects, const pso::PipelineDescription& description,
                       const LoadOptions& options, std::vector<VkDynamicState> dynamic)
    : layout(options.layout ? nullptr : objects.layout(description.bindings.view())),
      pass(options.renderPass ? nullptr : objects.pass(description.pass.view())),
      m_gpu(gpu),
      m_dynamic(std::move(dynamic))
{
    const PipelineState& state = description.state;
    const bool isCompute = state.kind == pso::PipelineKind::compute;
    const Situation situation = situationOf(description, m_dynamic, pass || options.renderPass);
    constexpr VkFlags firstStages =
        VK_SHADER_STAGE_COMPUTE_BIT | VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_MESH_BIT_EXT;
    if (!(situation.stages & firstStages) && (isCompute || !isLibrary(state)))
        throw Refusal(pso::ErrorCode::missingComponent, "It has no shader to start with.",
                      isCompute ? Slot::cs : Slot::vs);

    StateReader reader(state, situation, m_memory, [&gpu](std::string_view needs) { return gpu.has(needs); });
    for (const Stage stage : pso::allStages) {
        if (situation.stages & vulkanBitOf(stage))
            addStage(reader, objects, description, stage);
    }
    const auto read = [&]<typename Info>(Info& info) {
        info = reader.read<Info>();
        info.flags = flagsOf(state) | gpu.options.flags;
        info.layout = layout ? layout->handle : options.layout;
        info.basePipelineIndex = -1;
    };
    if (isCompute) {
        read(compute);
        compute.stage = m_stages.front();
    } else {
        read(graphics);
        finishGraphics(situation, options);
        if (graphics.pMultisampleState)
            finishSamples(description);
        if (neverRasterizes(state, situation))
            graphics.pViewportState = nullptr;
        if (graphics.pViewportState)
            finishViewports(situation);
    }
}

VkResult FilledInfo::create(VkPipelineCache cache, VkPipelineCreateFlags moreFlags, VkPipeline& pipeline) const
{
    const auto createWith = [&](const auto& creator, auto info) {
        info.flags |= moreFlags;
        return creator(m_gpu.vk.device, cache, 1, &info, m_gpu.allocator(), &pipeline);
    };
    return compute.stage.module ? createWith(m_gpu.vk.CreateComputePipelines, compute)
                                : createWith(m_gpu.vk.CreateGraphicsPipelines, graphics);
}

void FilledInfo::addStage(StateReader& reader, SharedObjects& objects, const pso::PipelineDescription& description,
                          Stage stage)
{
    const pso::Bytes spirv = description.shaders[stage].view();
    auto& info = m_stages.emplace_back(
        reader.read<VkPipelineShaderStageCreateInfo>(pathOfStage(stage), static_cast<int>(stage)));
    checkConstants(info.pSpecializationInfo, stage);
    info.stage = static_cast<VkShaderStageFlagBits>(vulkanBitOf(stage));
    info.pName = m_memory.keep(entryPointOf(info.pName, stage, spirv));
    info.module = m_modules.emplace_back(objects.module(spirv))->handle;
}

void FilledInfo::finishGraphics(const Situation& situation, const LoadOptions& options)
{
    if (!situation.hasPass && situation.has(~Situation::vertices) && !m_gpu.has("dynamicRendering"))
        throw Refusal(pso::ErrorCode::unsupported,
                      "It has no render pass, so it needs the engine's own, or dynamicRendering, which the device has "
                      "not enabled.",
                      Slot::pass);
    graphics.renderPass = pass ? pass->handle : options.renderPass;
    graphics.subpass = options.subpass.value_or(graphics.subpass);
    if (pass && graphics.subpass >= pass->subpassCount)
        throw Refusal(pso::ErrorCode::invalidArgument, fmt::format("Its pass has no subpass {}.", graphics.subpass),
                      Slot::targets);

    graphics.stageCount = static_cast<std::uint32_t>(m_stages.size());
    graphics.pStages = m_stages.data();
    m_dynamicInfo.dynamicStateCount = static_cast<std::uint32_t>(m_dynamic.size());
    m_dynamicInfo.pDynamicStates = m_dynamic.data();
    graphics.pDynamicState = &m_dynamicInfo;
}

/// It needs a count that suits its pass, even where it discards or leaves the count to draw time.
void FilledInfo::finishSamples(const pso::PipelineDescription& description)
{
    if (description.state.get("samples.count").bits != 0)
        return;
    const std::vector<Subpass> subpasses =
        description.pass.empty() ? std::vector<Subpass>() : subpassesOf(description.pass.view());
    m_samples = *std::exchange(graphics.pMultisampleState, &m_samples);
    m_samples.rasterizationSamples =
        graphics.subpass < subpasses.size() ? subpasses[graphics.subpass].samples : VK_SAMPLE_COUNT_1_BIT;
}

void FilledInfo::finishViewports(const Situation& situation)
{

    m_viewports = *std::exchange(graphics.pViewportState, &m_viewports);
    const auto finishList = [&](std::string_view path, std::uint32_t& count, const void* items, VkDynamicState list,
                                VkDynamicState withCount) {
        count = situation.fixes(withCount) ? count : 0;
        if (count > 0 && !items && situation.fixes(list))
            throw Refusal(pso::ErrorCode::invalidArgument,
                          fmt::format("{} is neither given nor set at draw time.", path), Slot::options);
    };
    finishList("viewport.rectangles", m_viewports.viewportCount, m_viewports.pViewports, VK_DYNAMIC_STATE_VIEWPORT,
               VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
    finishList("viewport.scissors", m_viewports.scissorCount, m_viewports.pScissors, VK_DYNAMIC_STATE_SCISSOR,
               VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT);
}

} // namespace psokiln::vulkan
