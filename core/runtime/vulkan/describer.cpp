#include "pso/text.h"
#include "runtime/naming.h"
#include "runtime/vulkan/linking.h"
#include "runtime/vulkan/refusal.h"
#include "runtime/vulkan/render_pass.h"
#include "runtime/vulkan/structure_state.h"
#include "runtime/vulkan/terms.h"

#include <psokiln/runtime/vulkan/describer.h>

#include <mutex>
#include <nlohmann/json.hpp>

namespace psokiln::vulkan {
/// What is behind a handle. Each kind of object has the members that it needs.
struct Noted {
    pso::SharedBytes component;
    nlohmann::ordered_json json;
    std::vector<Subpass> subpasses;
    std::unique_ptr<const pso::PipelineDescription> library;
};

namespace {

pso::SharedBytes codeOf(const VkShaderModuleCreateInfo& module)
{
    return pso::SharedBytes::copyOf({reinterpret_cast<const std::uint8_t*>(module.pCode), module.codeSize});
}

std::span<const VkPipeline> librariesOf(const VkGraphicsPipelineCreateInfo& info)
{
    const auto* linked = findLink<VkPipelineLibraryCreateInfoKHR>(info);
    return linked ? std::span(linked->pLibraries, linked->libraryCount) : std::span<const VkPipeline>();
}

/// A library, or a pipeline that links some, has the parts that it names. Any other has all four.
VkFlags partsOf(const VkGraphicsPipelineCreateInfo& info)
{
    const auto* wide = findLink<WideFlags>(info);
    const auto* library = findLink<VkGraphicsPipelineLibraryCreateInfoEXT>(info);
    if (library)
        return library->flags;
    const bool isPart = (wide ? wide->flags : info.flags) & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR;
    return isPart || !librariesOf(info).empty() ? 0 : Situation().parts;
}

/// `subpass` is null under dynamic rendering.
void findTargets(Situation& situation, const VkGraphicsPipelineCreateInfo& info, const Subpass* subpass)
{
    const auto* rendering = findLink<VkPipelineRenderingCreateInfo>(info);
    situation.hasPass = subpass != nullptr;
    if (subpass) {
        situation.hasColor = std::ranges::any_of(subpass->colors, std::identity());
        situation.hasDepth = subpass->depth != VK_FORMAT_UNDEFINED;
    } else if (situation.has(Situation::output)) { // Without it, a library cannot know that it has no depth target.
        situation.hasColor = rendering && rendering->colorAttachmentCount > 0;
        situation.hasDepth = rendering && (rendering->depthAttachmentFormat || rendering->stencilAttachmentFormat);
    }
}

/// Writes all but the stages, the layout and the pass.
void describeState(PipelineState& state, const Situation& situation, VkGraphicsPipelineCreateInfo info)
{
    std::vector<const DynamicState*> withFields;
    std::vector<VkDynamicState> others;
    for (const VkDynamicState number : situation.dynamic) {
        const DynamicState* known = findDynamicState(number);
        known ? withFields.push_back(known) : others.push_back(number);
    }
    std::ranges::sort(others);
    VkPipelineDynamicStateCreateInfo dynamic =
        info.pDynamicState ? *info.pDynamicState : VkPipelineDynamicStateCreateInfo();
    dynamic.dynamicStateCount = static_cast<std::uint32_t>(others.size());
    dynamic.pDynamicStates = others.data();
    info.pDynamicState = &dynamic;

    // Where all of it is dynamic, the targets' blending need not be given.
    static constexpr std::array<VkPipelineColorBlendAttachmentState, pso::maxTargets> placeholders{};
    VkPipelineColorBlendStateCreateInfo blend{};
    if (situation.draws(Situation::output) && situation.hasColor && info.pColorBlendState &&
        !situation.fixes(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) &&
        !situation.fixes(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT) &&
        !situation.fixes(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT)) {
        blend = *std::exchange(info.pColorBlendState, &blend);
        blend.attachmentCount = std::min<std::uint32_t>(blend.attachmentCount, placeholders.size());
        blend.pAttachments = placeholders.data();
    }

    writeToState(state, situation, structureOf<VkGraphicsPipelineCreateInfo>(), &info);
    completeState(state, withFields,
                  info.pVertexInputState && situation.readsVertices() &&
                      situation.fixes(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT));
}

} // namespace

class Describer::Objects {
public:
    void note(VkObjectType type, auto handle, const auto& describe)
    {
        auto noted = catchingRefusals([&]() -> pso::Result<Pointer> { return std::make_shared<Noted>(describe()); });
        const std::scoped_lock lock(m_mutex);
        m_noted.insert_or_assign({type, std::bit_cast<std::uint64_t>(handle)}, std::move(noted));
    }

    void forget(VkObjectType type, std::uint64_t handle)
    {
        const std::scoped_lock lock(m_mutex);
        m_noted.erase({type, handle});
    }

    /// With the samplers and set layouts that it refers to in place.
    template <typename Info> nlohmann::ordered_json jsonOf(const Info& info) const
    {
        const auto expand = [this](const Structure& kind, std::uint64_t handle) {
            return &kind == &structureOf<VkSamplerCreateInfo>()
                       ? find(VK_OBJECT_TYPE_SAMPLER, handle, "immutable sampler", Slot::bindings)->json
                       : find(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, handle, "set layout", Slot::bindings)->json;
        };
        return JsonWriter{expand}.write(structureOf<Info>(), &info);
    }

    pso::PipelineDescription describe(const VkGraphicsPipelineCreateInfo& info) const
    {
        pso::PipelineDescription description{PipelineState(pso::PipelineKind::graphics, pso::Api::vulkan)};
        Situation situation{partsOf(info)};
        forEachLink(structureOf<VkGraphicsPipelineCreateInfo>(), &info,
                    [](const Structure&, const void*) {}); // An unknown link may give pointers another meaning.
        if (info.pDynamicState)
            situation.dynamic = {info.pDynamicState->pDynamicStates, info.pDynamicState->dynamicStateCount};
        situation.discards = situation.has(Situation::geometry) && info.pRasterizationState &&
                             info.pRasterizationState->rasterizerDiscardEnable &&
                             situation.fixes(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
        if (situation.has(Situation::geometry | Situation::pixels)) {
            for (const VkPipelineShaderStageCreateInfo& stage : std::span(info.pStages, info.stageCount)) {
                addStage(description, stage);
                situation.stages |= stage.stage;
            }
            description.bindings = layoutOf(info.layout);
        }

        const Pointer pass = info.renderPass && situation.has(~Situation::vertices)
                                 ? find(VK_OBJECT_TYPE_RENDER_PASS, info.renderPass, "render pass", Slot::pass)
                                 : nullptr;
        if (pass && info.subpass >= pass->subpasses.size())
            throw Refusal(pso::ErrorCode::invalidArgument, fmt::format("Its pass has no subpass {}.", info.subpass),
                          Slot::targets);
        const Subpass* subpass = pass ? &pass->subpasses[info.subpass] : nullptr;
        findTargets(situation, info, subpass);
        describeState(description.state, situation, info);
        if (pass) {
            description.pass = pass->component;
            subpass->setIn(description.state.group(Slot::targets));
        }
        if (!librariesOf(info).empty())
            link(description, info, situation.parts);
        return description;
    }

    pso::PipelineDescription describe(const VkComputePipelineCreateInfo& info) const
    {
        pso::PipelineDescription description{PipelineState(pso::PipelineKind::compute, pso::Api::vulkan)};
        writeToState(description.state, {}, structureOf<VkComputePipelineCreateInfo>(), &info);
        addStage(description, info.stage);
        description.bindings = layoutOf(info.layout);
        return description;
    }

    pso::Result<pso::NamedPipeline> create(std::string_view name, const auto& info) const
    {
        return runtime::named(
            name, catchingRefusals([&] {
                pso::PipelineDescription description = describe(info);
                // A derivative names its base by a handle, which means nothing to a later run.
                pso::State& hints = description.state.group(Slot::hints);
                if (const std::uint64_t flags = creationFlags(hints); flags & VK_PIPELINE_CREATE_DERIVATIVE_BIT) {
                    const std::string path(hints.findExtra(paths::wideFlags) ? paths::wideFlags : paths::flags);
                    hints.setExtra({path, std::to_string(flags ^ VK_PIPELINE_CREATE_DERIVATIVE_BIT)});
                    if (flags == VK_PIPELINE_CREATE_DERIVATIVE_BIT && path == paths::flags)
                        hints.eraseExtra(path);
                }
                pso::BytecodeCompiler compiler;
                return (isLibrary(description.state) ? pso::OwningPipeline::createLibrary
                                                     : pso::OwningPipeline::create)(description, compiler);
            }));
    }

private:
    using Pointer = std::shared_ptr<const Noted>;

    Pointer find(VkObjectType type, auto handle, std::string_view what, Slot slot) const
    {
        const std::scoped_lock lock(m_mutex);
        const auto found = m_noted.find({type, std::bit_cast<std::uint64_t>(handle)});
        if (found == m_noted.end())
            throw Refusal(pso::ErrorCode::notFound, fmt::format("Its {} was never given to Describer::note().", what),
                          slot);
        if (!found->second)
            throw Refusal(found->second.error().code,
                          fmt::format("Its {} cannot be described. {}", what, found->second.error().message), slot);
        return *found->second;
    }

    pso::SharedBytes layoutOf(VkPipelineLayout layout) const
    {
        return layout ? find(VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout, "layout", Slot::bindings)->component
                      : pso::SharedBytes();
    }

    void link(pso::PipelineDescription& linked, const VkGraphicsPipelineCreateInfo& info, std::uint32_t parts) const
    {
        linked.bindings = layoutOf(info.layout);
        for (VkPipeline handle : librariesOf(info)) {
            const Pointer noted = find(VK_OBJECT_TYPE_PIPELINE, handle, "library", Slot::hints);
            const pso::PipelineDescription& library = *noted->library;
            if (linkState(linked.state, parts, library.state, {!linked.pass.empty(), !library.pass.empty()}) ==
                PassOwner::library)
                linked.pass = library.pass;
            for (const Stage stage : pso::allStages) {
                if (linked.shaders[stage].empty())
                    linked.shaders[stage] = library.shaders[stage];
            }
            if (linked.bindings.empty()) {
                linked.bindings = library.bindings;
            } else if (!library.bindings.empty()) {
                Json merged = parse(pso::asText(linked.bindings.view()));
                mergeLayout(merged, parse(pso::asText(library.bindings.view())));
                linked.bindings = componentOf(merged);
            }
        }
    }

    void addStage(pso::PipelineDescription& description, const VkPipelineShaderStageCreateInfo& info) const
    {
        const std::optional<Stage> stage = stageOfBit(info.stage);
        if (!stage)
            throw Refusal(pso::ErrorCode::unsupported,
                          beyondLibrary(fmt::format("the shader stage {:#x}", std::uint32_t{info.stage})));
        writeToState(description.state, {}, structureOf<VkPipelineShaderStageCreateInfo>(), &info, pathOfStage(*stage),
                     static_cast<int>(*stage));
        const auto* inPlace = findLink<VkShaderModuleCreateInfo>(info);
        description.shaders[*stage] =
            inPlace && !info.module ? codeOf(*inPlace)
                                    : find(VK_OBJECT_TYPE_SHADER_MODULE, info.module,
                                           pso::lowerCase(label(*stage)) + "'s module", pso::instructionsSlot(*stage))
                                          ->component;
    }

    mutable std::mutex m_mutex;
    std::map<std::pair<VkObjectType, std::uint64_t>, pso::Result<Pointer>> m_noted;
};

Describer::Describer() : m_objects(std::make_unique<Objects>()) {}
Describer::Describer(Describer&&) noexcept = default;
Describer& Describer::operator=(Describer&&) noexcept = default;
Describer::~Describer() = default;

void Describer::note(VkShaderModule module, const VkShaderModuleCreateInfo& info)
{
    m_objects->note(VK_OBJECT_TYPE_SHADER_MODULE, module, [&] {
        forEachLink(structureOf<VkShaderModuleCreateInfo>(), &info, {});
        return Noted{codeOf(info)};
    });
}

void Describer::forget(VkShaderModule module)
{
    forget(VK_OBJECT_TYPE_SHADER_MODULE, std::bit_cast<std::uint64_t>(module));
}

void Describer::forget(VkObjectType type, std::uint64_t handle)
{
    m_objects->forget(type, handle);
}

void Describer::note(VkPipeline library, const VkGraphicsPipelineCreateInfo& info)
{
    m_objects->note(VK_OBJECT_TYPE_PIPELINE, library, [&] {
        return Noted{.library = std::make_unique<pso::PipelineDescription>(m_objects->describe(info))};
    });
}

void Describer::note(VkSampler immutableSampler, const VkSamplerCreateInfo& info)
{
    m_objects->note(VK_OBJECT_TYPE_SAMPLER, immutableSampler, [&] { return Noted{.json = m_objects->jsonOf(info)}; });
}

void Describer::note(VkDescriptorSetLayout setLayout, const VkDescriptorSetLayoutCreateInfo& info)
{
    m_objects->note(VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, setLayout,
                    [&] { return Noted{.json = m_objects->jsonOf(info)}; });
}

void Describer::note(VkPipelineLayout layout, const VkPipelineLayoutCreateInfo& info)
{
    m_objects->note(VK_OBJECT_TYPE_PIPELINE_LAYOUT, layout,
                    [&] { return Noted{componentOf(m_objects->jsonOf(info))}; });
}

void Describer::note(VkRenderPass pass, const VkRenderPassCreateInfo& info)
{
    m_objects->note(VK_OBJECT_TYPE_RENDER_PASS, pass, [&] { return Noted{encodePass(&info), {}, subpassesOf(&info)}; });
}

void Describer::note(VkRenderPass pass, const VkRenderPassCreateInfo2& info)
{
    m_objects->note(VK_OBJECT_TYPE_RENDER_PASS, pass, [&] { return Noted{encodePass(&info), {}, subpassesOf(&info)}; });
}

pso::Result<pso::NamedPipeline> Describer::describe(std::string_view name,
                                                    const VkGraphicsPipelineCreateInfo& info) const
{
    return m_objects->create(name, info);
}

pso::Result<pso::NamedPipeline> Describer::describe(std::string_view name,
                                                    const VkComputePipelineCreateInfo& info) const
{
    return m_objects->create(name, info);
}

} // namespace psokiln::vulkan
