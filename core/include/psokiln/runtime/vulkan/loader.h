#pragma once

#include <psokiln/pso/shared_archive.h>

#include <vulkan/vulkan_core.h>

/// From a .psoa to a VkPipeline. docs/engine.md is the guide.
namespace psokiln::vulkan {

/// The engine's device. It must outlive every Loader and Pipeline; the structures need only last for Loader::create().
struct Device {
    PFN_vkGetInstanceProcAddr getInstanceProcAddr = nullptr;
    VkInstance instance = VK_NULL_HANDLE;
    std::uint32_t apiVersion = VK_API_VERSION_1_1; ///< The version that the instance was created for.
    VkPhysicalDevice physical = VK_NULL_HANDLE;
    VkDevice handle = VK_NULL_HANDLE;
    const VkDeviceCreateInfo* createdWith = nullptr; ///< Says which extensions and features are enabled.
    const VkAllocationCallbacks* allocator =
        nullptr; ///< For every object that the loader creates, if the engine has its own.
    /// For a layer, whose instance cannot be asked for the device's functions.
    PFN_vkGetDeviceProcAddr getDeviceProcAddr = nullptr;
};

struct Options {
    /// Off, every variant is a pipeline of its own.
    bool usesDynamicState = true;
    /// Off, a pipeline that the driver's cache lacks is an error. That needs pipelineCreationCacheControl.
    bool mayCompile = true;
    /// For tools: create what the device can of a pipeline, where an engine would get an error.
    bool leavesOutUnsupported = false;
    VkPipelineCreateFlags flags = 0;        ///< Added to every pipeline's own.
    VkPipelineCache cache = VK_NULL_HANDLE; ///< The engine's own, if it has one.
};

/// What the engine says about one pipeline. Those derived from it get the same.
struct LoadOptions {
    /// The engine's own, in place of those that the pipeline describes. They must outlive it.
    VkPipelineLayout layout = VK_NULL_HANDLE;
    VkRenderPass renderPass = VK_NULL_HANDLE;
    std::optional<std::uint32_t> subpass; ///< Unset, it is the pipeline's own.
    /// Its variants are to be its own VkPipeline, so it too is bound through bind(). An archive knows this of its
    /// bases.
    bool hasVariants = false;
};

/// A part of a pipeline's state that the device, or this library, cannot honour.
struct Unsupported {
    pso::Slot slot;
    const pso::Field* field = nullptr; ///< Null for an extra, and for a shader.
    std::string path;
    std::string message;
};

/// A pipeline with all that it needs. Copies are cheap. It keeps its Vulkan objects and its archive's memory alive, so
/// it may outlive both its Loader and its base. Keep it until the commands that use it have run.
class Pipeline {
public:
    /// Binds the handle, and sets the state that makes it this variant.
    void bind(VkCommandBuffer commands) const;

    VkPipeline handle() const;
    /// False if binding handle() is enough, as it is for a pipeline that is no variant and has none.
    bool needsBind() const;
    VkPipelineLayout layout() const;
    /// Empty if the layout is the engine's own.
    std::span<const VkDescriptorSetLayout> setLayouts() const;
    /// Null if it is for dynamic rendering, with the formats that its state gives.
    VkRenderPass renderPass() const;
    /// What it was authored to leave to draw time, such as the viewport. The engine sets these after bind().
    std::span<const VkDynamicState> leftToEngine() const;
    const pso::PipelineState& state() const;

    /// Empty, unless it is a variant that could not be its base's VkPipeline.
    const std::string& whyNotShared() const;
    /// True if it had to be compiled although a baked cache is in use.
    bool missedBakedCache() const;

private:
    friend class Loader;
    struct Data;

    explicit Pipeline(std::shared_ptr<const Data> data) : m_data(std::move(data)) {}

    std::shared_ptr<const Data> m_data;
};

class FilledInfo;

/// For an engine that makes the call itself. It keeps alive all that it points to, and adds no dynamic state.
/// Copies are cheap. Keep one for as long as the layout or pass that it names is in use, unless those are the engine's
/// own.
class CreateInfo {
public:
    /// The pipeline's kind says which of these is filled in.
    const VkGraphicsPipelineCreateInfo& graphics() const;
    const VkComputePipelineCreateInfo& compute() const;

private:
    friend class Loader;
    CreateInfo(std::shared_ptr<const void> context, std::shared_ptr<const FilledInfo> info)
        : m_context(std::move(context)), m_info(std::move(info))
    {
    }

    std::shared_ptr<const void> m_context;
    std::shared_ptr<const FilledInfo> m_info;
};

/// Creates pipelines on one device. Equal modules, samplers, layouts and passes are made once, and so are pipelines
/// that differ only in what the device can set at draw time. Its const functions are safe on several threads, and
/// threads that ask for one pipeline share one compile.
class Loader {
public:
    [[nodiscard]] static pso::Result<Loader> create(const Device& device, const Options& options = {});
    Loader(Loader&&) noexcept;
    Loader& operator=(Loader&&) noexcept;
    ~Loader();

    /// Hands the driver the cache that was baked for it. A driver would take a foreign or damaged one without a word,
    /// and compile; this names what differs. ErrorCode::notFound means that the archive has none.
    /// It needs pipelineCreationCacheControl, to tell a miss, and limits the loader to the cache's settings.
    [[nodiscard]] pso::Result<> useBakedCache(const pso::SharedArchive& archive);

    [[nodiscard]] pso::Result<Pipeline> load(const pso::SharedArchive& archive, std::string_view name,
                                             const LoadOptions& options = {}) const;
    /// The memory that it was deserialized from must outlive the result.
    [[nodiscard]] pso::Result<Pipeline> load(const pso::BorrowingPipeline& pipeline,
                                             const LoadOptions& options = {}) const;
    [[nodiscard]] pso::Result<Pipeline> load(pso::PipelineDescription description,
                                             const LoadOptions& options = {}) const;
    [[nodiscard]] pso::Result<CreateInfo> createInfo(pso::PipelineDescription description,
                                                     const LoadOptions& options = {}) const;
    /// Each group replaces the whole group of its slot, as in pso::BorrowingPipeline::derive().
    [[nodiscard]] pso::Result<Pipeline> derive(const Pipeline& base, std::span<const pso::State> groups) const;

    /// All of it, where loading names only the first.
    std::vector<Unsupported> unsupportedIn(const pso::PipelineState& state) const;

    /// Destroys the objects that no Pipeline uses. Until then the Loader keeps them for later loads, apart from
    /// pipelines with a layout or pass of the engine's.
    void releaseUnused() const;
    /// How many pipelines the driver has been asked to create.
    std::uint64_t compiles() const;

    const pso::Driver& driver() const;
    /// The features in use that change what the driver compiles, as words with spaces between. A cache is baked for
    /// these.
    std::string settings() const;
    /// Leaves unused, in later loads, the dynamic state that these settings do not name.
    void limitTo(std::string_view settings);
    /// What the driver has put into the cache so far, with what a later run needs to check it.
    [[nodiscard]] pso::Result<pso::DriverCache> driverCache() const;

private:
    class Impl;

    explicit Loader(std::unique_ptr<Impl> impl);

    std::unique_ptr<Impl> m_impl;
};

} // namespace psokiln::vulkan
