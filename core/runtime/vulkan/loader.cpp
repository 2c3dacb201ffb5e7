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

/// Hashes everything that deriving leaves alone.
ContentId familyOf(const pso::PipelineDescription& description)
{
    const PipelineState& state = description.state;
    pso::PerSlot<ContentId> ids{};
    for (const Stage stage : pso::allStages)
        ids[pso::instructionsSlot(stage)] = pso::contentId(description.shaders[stage].view());
    for (const Slot slot : pso::allSlots) {
        if (pso::holdsState(slot) && slot != Slot::limits && !std::ranges::count(variantSlots, slot) &&
            !state.group(slot).empty())
            ids[slot] = slot == Slot::hints ? ContentId{flagsOf(state)} : pso::contentId(state.group(slot).encode());
    }
    ids[Slot::bindings] = pso::contentId(description.bindings.view());
    ids[Slot::pass] = pso::contentId(description.pass.view());
    return pso::contentIdOf(ids);
}

template <typename Work> std::invoke_result_t<Work> catchingRefusals(const Work& work)
try {
    return work();
} catch (const Refusal& refusal) {
    return pso::fail(refusal.code, refusal.what(), refusal.slot);
} catch (const Json::exception&) {
    return pso::fail(pso::ErrorCode::invalidArgument, "The state that it keeps beside its fields is malformed.");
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
    Pipeline make(pso::PipelineDescription description, ContentId family, const PipelineState* base)
    {
        auto data = std::make_shared<Pipeline::Data>(Pipeline::Data{context, std::move(description), family});
        PipelineState& state = data->description.state;
        support.fit(state, variantSlots);
        data->dynamic = states.chooseFor(state);
        data->values = FixedFunction(state);
        const ContentId own = variantKeyOf(state);
        data->compiled = m_pipelines.get(pso::contentIdOf(std::array{family, own}), [&] { return compile(*data); });
        if (base && variantKeyOf(*base) != own)
            data->whyNotShared = whyNotShared(*base, state);
        return Pipeline(std::move(data));
    }

    void adopt(const pso::DriverCache& baked)
    {
        const VkPipelineCacheCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                             .initialDataSize = baked.data.size(),
                                             .pInitialData = baked.data.view().data()};
        auto made = std::make_unique<Owned<VkPipelineCache>>(gpu, gpu.vk.DestroyPipelineCache);
        check(gpu.vk.CreatePipelineCache(made->device, &info, nullptr, &made->handle), "its cache");
        if (cache())
            check(gpu.vk.MergePipelineCaches(made->device, cache(), 1, &made->handle), "its cache");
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
    ContentId variantKeyOf(const PipelineState& state) const
    {
        const VariantStates::Set dynamic = states.chooseFor(state);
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
        pso::PipelineDescription description = data.description;
        support.fit(description.state, pso::allSlots);
        if (!gpu.options.leavesOutUnsupported)
            support.checkFormats(description.state);
        auto made = std::make_shared<Compiled>(gpu, gpu.vk.DestroyPipeline);
        made->leftToEngine = dynamicStatesOf(description.state);
        std::vector<VkDynamicState> dynamic = states.numbersOf(data.dynamic);
        dynamic.insert(dynamic.end(), made->leftToEngine.begin(), made->leftToEngine.end());
        states.clear(description.state, data.dynamic);

        const CreateInfo info(gpu, m_objects, description, std::move(dynamic));
        made->layout = info.layout;
        made->pass = info.pass;
        ++compiles;
        const bool asksCache = !gpu.options.mayCompile || m_hasBakedCache;
        const VkPipelineCreateFlags onlyCached =
            asksCache ? VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT : 0;
        VkResult result = info.create(cache(), gpu.options.flags | onlyCached, made->handle);
        made->missedBakedCache = result == VK_PIPELINE_COMPILE_REQUIRED;
        if (made->missedBakedCache && !gpu.options.mayCompile)
            throw Refusal(pso::ErrorCode::compileRequired,
                          "The driver's cache lacks this pipeline, and compiling is not allowed.");
        if (made->missedBakedCache)
            result = info.create(cache(), gpu.options.flags, made->handle);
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

VkPipelineLayout Pipeline::layout() const
{
    return m_data->compiled->layout->handle;
}

std::span<const VkDescriptorSetLayout> Pipeline::setLayouts() const
{
    return m_data->compiled->layout->sets;
}

VkRenderPass Pipeline::renderPass() const
{
    return m_data->compiled->pass ? m_data->compiled->pass->handle : VK_NULL_HANDLE;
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

Loader::Loader(std::unique_ptr<Impl> impl) : m_impl(std::move(impl)) {}
Loader::Loader(Loader&&) noexcept = default;
Loader& Loader::operator=(Loader&&) noexcept = default;
Loader::~Loader() = default;

pso::Result<Loader> Loader::create(const Device& device, const Options& options)
{
    if (!device.getInstanceProcAddr || !device.instance || !device.physical || !device.handle || !device.createdWith)
        return pso::fail(pso::ErrorCode::invalidArgument, "Every member of the device must be given.");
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

pso::Result<Pipeline> Loader::load(const pso::SharedArchive& archive, std::string_view name) const
{
    KILN_TRY(const std::uint32_t index, archive.view().find(name));
    KILN_TRY(pso::PipelineDescription description, archive.load(index));
    KILN_TRY(const std::uint32_t root, archive.view().rootOf(index));
    if (root == index)
        return load(std::move(description));
    KILN_CHECK(runtime::checkKind(description.state, pso::Api::vulkan));
    // A variant needs none of the groups that it replaces, so damage to those only leaves the comparison out.
    const auto base = archive.load(root);
    return catchingRefusals([&]() -> pso::Result<Pipeline> {
        const ContentId family = familyOf(description);
        return m_impl->make(std::move(description), family, base ? &base->state : nullptr);
    });
}

pso::Result<Pipeline> Loader::load(pso::PipelineDescription description) const
{
    KILN_CHECK(runtime::checkKind(description.state, pso::Api::vulkan));
    return catchingRefusals([&]() -> pso::Result<Pipeline> {
        const ContentId family = familyOf(description);
        return m_impl->make(std::move(description), family, nullptr);
    });
}

pso::Result<Pipeline> Loader::derive(const Pipeline& base, std::span<const pso::State> groups) const
{
    KILN_TRY(pso::PipelineDescription description, runtime::withGroups(base.m_data->description, groups));
    return catchingRefusals([&]() -> pso::Result<Pipeline> {
        return m_impl->make(std::move(description), base.m_data->family, &base.state());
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
