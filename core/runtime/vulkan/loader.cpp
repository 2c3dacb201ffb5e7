#include "runtime/deriving.h"
#include "runtime/vulkan/baked_cache.h"
#include "runtime/vulkan/create_info.h"
#include "runtime/vulkan/support.h"

#include <psokiln/runtime/vulkan/loader.h>

#include <atomic>

namespace psokiln::vulkan {
namespace {

using pso::ContentId;

constexpr std::array variantSlots{Slot::blend, Slot::rasterizer, Slot::depthStencil};

constexpr auto otherSlots = [] {
    std::array<Slot, pso::slotCount - variantSlots.size()> slots{};
    std::ranges::set_difference(pso::allSlots, variantSlots, slots.begin());
    return slots;
}();

/// Hashes everything that deriving leaves alone.
ContentId familyOf(const pso::PipelineDescription& description, const LoadOptions& options)
{
    const auto counts = [](Slot slot) {
        return slot != Slot::limits && slot != Slot::hints && !std::ranges::count(variantSlots, slot);
    };
    return pso::contentIdOf(std::array{runtime::hashOf(description, counts), ContentId{flagsOf(description.state)},
                                       std::bit_cast<ContentId>(options.layout),
                                       std::bit_cast<ContentId>(options.renderPass),
                                       ContentId{options.subpass ? *options.subpass + 1ULL : 0}});
}

} // namespace

/// What a Pipeline needs of its device after its Loader has gone.
struct Context {
    Context(const Device& device, const Options& options) : gpu(device, options) {}

    const Gpu gpu;
    VariantStates states{gpu};
};

/// A VkPipeline, which several variants may share.
struct Compiled : Owned<VkPipeline> {
    using Owned::Owned;

    std::shared_ptr<const Layout> layout;
    std::shared_ptr<const Pass> pass;
    std::vector<VkDynamicState> leftToEngine;
    bool missedBakedCache = false;
};

struct Pipeline::Data {
    std::shared_ptr<const Context> context;
    pso::PipelineDescription description;
    LoadOptions options;
    ContentId family{};
    VariantStates::Set dynamic = 0;
    FixedFunction values;
    std::shared_ptr<const Compiled> compiled;
    std::string whyNotShared;
};

class Loader::Impl {
public:
    Impl(const Device& device, const Options& options) : context(std::make_shared<Context>(device, options)) {}

    /// `base` is the state of the pipeline that it is a variant of, if any.
    std::shared_ptr<Pipeline::Data> make(pso::PipelineDescription description, const LoadOptions& options,
                                         ContentId family, const PipelineState* base)
    {
        auto data = std::make_shared<Pipeline::Data>(Pipeline::Data{context, std::move(description), options, family});
        PipelineState& state = data->description.state;
        support.fit(state, variantSlots);
        data->dynamic = options.hasVariants ? states.chooseFor(state) : 0;
        if (data->dynamic != 0)
            data->values = FixedFunction(state);
        const ContentId own = variantKeyOf(state, data->dynamic);
        // Once the engine has destroyed its objects, their handles may come to stand for others.
        const bool isKept = !options.layout && !options.renderPass;
        data->compiled =
            m_pipelines.get(pso::contentIdOf(std::array{family, own}), [&] { return compile(*data); }, isKept);
        if (base && variantKeyOf(*base, options.hasVariants ? states.chooseFor(*base) : 0) != own)
            data->whyNotShared = whyNotShared(*base, state);
        return data;
    }

    pso::Result<Pipeline> load(pso::PipelineDescription description, const LoadOptions& options,
                               const PipelineState* base)
    {
        KILN_CHECK(runtime::checkKind(description.state, pso::Api::vulkan));
        return catchingRefusals([&]() -> pso::Result<Pipeline> {
            const ContentId family = familyOf(description, options);
            return Pipeline(make(std::move(description), options, family, base));
        });
    }

    /// Support::fit() must have seen to blend, rasterizer and depth-stencil already. `dynamic` are the states that
    /// bind() will set, and `leftToEngine` gets those that the pipeline was authored with.
    std::shared_ptr<const FilledInfo> fill(pso::PipelineDescription description, const LoadOptions& options,
                                           VariantStates::Set dynamic, std::vector<VkDynamicState>& leftToEngine)
    {
        support.fit(description.state, otherSlots);
        if (!gpu.options.leavesOutUnsupported)
            support.checkFormats(description.state);
        leftToEngine = dynamicStatesOf(description.state);
        std::vector<VkDynamicState> all = states.numbersOf(dynamic);
        all.insert(all.end(), leftToEngine.begin(), leftToEngine.end());
        states.clear(description.state, dynamic);
        return std::make_shared<FilledInfo>(gpu, m_objects, description, options, std::move(all));
    }

    void adopt(const pso::DriverCache& baked)
    {
        const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                             .initialDataSize = baked.data.size(),
                                             .pInitialData = baked.data.view().data()};
        auto made = std::make_unique<Owned<VkPipelineCache>>(gpu, gpu.vk.DestroyPipelineCache);
        made->create(gpu.vk.CreatePipelineCache, info, "its cache");
        if (cache())
            check(gpu.vk.MergePipelineCaches(gpu.vk.device, cache(), 1, &made->handle), "its cache");
        else
            m_ownCache = std::move(made);
        m_hasBakedCache = true;
    }

    VkPipelineCache cache() const { return m_ownCache ? m_ownCache->handle : gpu.options.cache; }

    void releaseUnused()
    {
        m_pipelines.releaseUnused();
        m_objects.releaseUnused();
    }

    const std::shared_ptr<Context> context;
    const Gpu& gpu = context->gpu;
    VariantStates& states = context->states;
    const Support support{gpu};
    std::atomic<std::uint64_t> compiles = 0;

private:
    /// Hashes the part of a variant's groups that is compiled in.
    ContentId variantKeyOf(const PipelineState& state, VariantStates::Set dynamic) const
    {
        ContentId key =
            pso::contentIdOf(std::array{ContentId{dynamic}, pso::contentIdOf(states.remainderOf(state, dynamic))});
        for (const Slot slot : variantSlots) {
            for (const pso::Extra& extra : state.group(slot).extras())
                key = pso::contentIdOf(std::array{key, pso::contentId(pso::asBytes(extra.path + '=' + extra.json))});
        }
        return key;
    }

    std::string whyNotShared(const PipelineState& base, const PipelineState& variant) const
    {
        const VariantStates::Set inBoth = states.chooseFor(base) & states.chooseFor(variant);
        VariantStates::Remainder changed;
        std::ranges::set_symmetric_difference(states.remainderOf(base, inBoth), states.remainderOf(variant, inBoth),
                                              std::back_inserter(changed));
        return changed.empty()
                   ? "It changes state that cannot be set at draw time."
                   : states.whyCompiledIn(*pso::findField(static_cast<pso::FieldId>(changed.front().first)));
    }

    std::shared_ptr<const Compiled> compile(const Pipeline::Data& data)
    {
        auto made = std::make_shared<Compiled>(gpu, gpu.vk.DestroyPipeline);
        const auto info = fill(data.description, data.options, data.dynamic, made->leftToEngine);
        made->layout = info->layout;
        made->pass = info->pass;
        ++compiles;
        const bool asksCache = !gpu.options.mayCompile || m_hasBakedCache;
        const VkPipelineCreateFlags onlyCached =
            asksCache ? VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT : 0;
        VkResult result = info->create(cache(), onlyCached, made->handle);
        made->missedBakedCache = result == VK_PIPELINE_COMPILE_REQUIRED;
        if (made->missedBakedCache && !gpu.options.mayCompile)
            throw Refusal(pso::ErrorCode::compileRequired,
                          "The driver's cache lacks this pipeline, and compiling is not allowed.");
        if (made->missedBakedCache)
            result = info->create(cache(), 0, made->handle);
        check(result, "the pipeline");
        return made;
    }

    SharedObjects m_objects{gpu};
    runtime::ObjectCache<Compiled> m_pipelines;
    std::unique_ptr<Owned<VkPipelineCache>> m_ownCache;
    bool m_hasBakedCache = false;
};

void Pipeline::bind(VkCommandBuffer commands) const
{
    const bool isCompute = state().kind == pso::PipelineKind::compute;
    m_data->context->gpu.vk.CmdBindPipeline(
        commands, isCompute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS, handle());
    m_data->context->states.record(commands, m_data->values, m_data->dynamic);
}

VkPipeline Pipeline::handle() const
{
    return m_data->compiled->handle;
}

bool Pipeline::needsBind() const
{
    return m_data->dynamic != 0;
}

VkPipelineLayout Pipeline::layout() const
{
    return m_data->compiled->layout ? m_data->compiled->layout->handle : m_data->options.layout;
}

std::span<const VkDescriptorSetLayout> Pipeline::setLayouts() const
{
    return m_data->compiled->layout ? m_data->compiled->layout->sets : std::span<const VkDescriptorSetLayout>();
}

VkRenderPass Pipeline::renderPass() const
{
    return m_data->compiled->pass ? m_data->compiled->pass->handle : m_data->options.renderPass;
}

std::span<const VkDynamicState> Pipeline::leftToEngine() const
{
    return m_data->compiled->leftToEngine;
}

const PipelineState& Pipeline::state() const
{
    return m_data->description.state;
}

const std::string& Pipeline::whyNotShared() const
{
    return m_data->whyNotShared;
}

bool Pipeline::missedBakedCache() const
{
    return m_data->compiled->missedBakedCache;
}

const VkGraphicsPipelineCreateInfo& CreateInfo::graphics() const
{
    return m_info->graphics;
}

const VkComputePipelineCreateInfo& CreateInfo::compute() const
{
    return m_info->compute;
}

Loader::Loader(std::unique_ptr<Impl> impl) : m_impl(std::move(impl)) {}
Loader::Loader(Loader&&) noexcept = default;
Loader& Loader::operator=(Loader&&) noexcept = default;
Loader::~Loader() = default;

pso::Result<Loader> Loader::create(const Device& device, const Options& options)
{
    if (!device.getInstanceProcAddr || !device.instance || !device.physical || !device.handle || !device.createdWith)
        return pso::fail(pso::ErrorCode::invalidArgument,
                         "Every member of the device before its allocator must be given.");
    return catchingRefusals([&]() -> pso::Result<Loader> {
        auto impl = std::make_unique<Impl>(device, options);
        if (!options.mayCompile && !impl->gpu.has("pipelineCreationCacheControl"))
            return pso::fail(
                pso::ErrorCode::unsupported,
                "Ruling out compiles needs pipelineCreationCacheControl, which the device has not enabled.");
        return Loader(std::move(impl));
    });
}

pso::Result<> Loader::useBakedCache(const pso::SharedArchive& archive)
{
    KILN_TRY(const std::vector<pso::DriverCache> caches, archive.driverCaches());
    KILN_TRY(const pso::DriverCache chosen, chooseCache(caches, driver(), settings()));
    if (!m_impl->gpu.has("pipelineCreationCacheControl"))
        return pso::fail(pso::ErrorCode::unsupported,
                         "Without pipelineCreationCacheControl a miss would go unnoticed. Enable it.");
    return catchingRefusals([&] {
        m_impl->adopt(chosen);
        limitTo(chosen.settings);
        return pso::Result<>();
    });
}

pso::Result<Pipeline> Loader::load(const pso::SharedArchive& archive, std::string_view name,
                                   const LoadOptions& options) const
{
    KILN_TRY(const std::uint32_t index, archive.view().find(name));
    KILN_TRY(pso::PipelineDescription description, archive.load(index));
    KILN_TRY(const std::uint32_t root, archive.view().rootOf(index));
    LoadOptions known = options;
    known.hasVariants = options.hasVariants || root != index || archive.hasVariants(index);
    if (root == index)
        return load(std::move(description), known);
    // A variant needs none of the groups that it replaces, so damage to those only leaves the comparison out.
    const auto base = archive.load(root);
    return m_impl->load(std::move(description), known, base ? &base->state : nullptr);
}

pso::Result<Pipeline> Loader::load(const pso::BorrowingPipeline& pipeline, const LoadOptions& options) const
{
    KILN_TRY(pso::PipelineDescription description, pipeline.description());
    return load(std::move(description), options);
}

pso::Result<Pipeline> Loader::load(pso::PipelineDescription description, const LoadOptions& options) const
{
    return m_impl->load(std::move(description), options, nullptr);
}

pso::Result<CreateInfo> Loader::createInfo(pso::PipelineDescription description, const LoadOptions& options) const
{
    KILN_CHECK(runtime::checkKind(description.state, pso::Api::vulkan));
    return catchingRefusals([&]() -> pso::Result<CreateInfo> {
        m_impl->support.fit(description.state, variantSlots);
        std::vector<VkDynamicState> dynamic;
        return CreateInfo(m_impl->context, m_impl->fill(std::move(description), options, 0, dynamic));
    });
}

pso::Result<Pipeline> Loader::derive(const Pipeline& base, std::span<const pso::State> groups) const
{
    KILN_TRY(pso::PipelineDescription description, runtime::withGroups(base.m_data->description, groups));
    // The variants of a base that has no dynamic state of ours share a second pipeline, which has.
    LoadOptions options = base.m_data->options;
    options.hasVariants = options.hasVariants || std::ranges::any_of(variantSlots, [&](Slot slot) {
                              return description.state.group(slot) != base.state().group(slot);
                          });
    return catchingRefusals([&]() -> pso::Result<Pipeline> {
        const auto data = m_impl->make(std::move(description), options, base.m_data->family, &base.state());
        if (data->whyNotShared.empty() && data->dynamic != 0 && !base.needsBind())
            data->whyNotShared =
                "Its base was loaded without LoadOptions::hasVariants, and so has all its state compiled in.";
        return Pipeline(data);
    });
}

std::vector<Unsupported> Loader::unsupportedIn(const PipelineState& state) const
{
    std::vector<Unsupported> found;
    for (const Slot slot : pso::allSlots) {
        const auto listed = catchingRefusals([&] {
            m_impl->support.list(state, slot, found);
            return pso::Result<>();
        });
        if (!listed)
            found.push_back({slot, nullptr, {}, listed.error().message});
    }
    std::erase_if(found, [](const Unsupported& each) { return each.message.empty(); });
    return found;
}

void Loader::releaseUnused() const
{
    m_impl->releaseUnused();
}

std::uint64_t Loader::compiles() const
{
    return m_impl->compiles;
}

const pso::Driver& Loader::driver() const
{
    return m_impl->gpu.driver;
}

std::string Loader::settings() const
{
    return settingsOf(m_impl->gpu, m_impl->states);
}

void Loader::limitTo(std::string_view settings)
{
    m_impl->states.limitTo(settings);
}

pso::Result<pso::DriverCache> Loader::driverCache() const
{
    const Gpu& gpu = m_impl->gpu;
    if (!m_impl->cache())
        return pso::fail(pso::ErrorCode::notFound, "The loader was given no cache.");
    return catchingRefusals([&]() -> pso::Result<pso::DriverCache> {
        std::size_t size = 0;
        check(gpu.vk.GetPipelineCacheData(gpu.vk.device, m_impl->cache(), &size, nullptr), "its cache");
        pso::Blob data(size);
        check(gpu.vk.GetPipelineCacheData(gpu.vk.device, m_impl->cache(), &size, data.data()), "its cache");
        data.resize(size);
        return pso::DriverCache{gpu.driver, settings(), 0, pso::SharedBytes(std::move(data))};
    });
}

} // namespace psokiln::vulkan
