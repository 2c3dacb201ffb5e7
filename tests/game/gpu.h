#pragma once

#include <functional>
#include <vulkan/vulkan.hpp>

/// A device with a small picture to draw into. It asks for no feature that the game does not use.
class Gpu {
public:
    static constexpr vk::Extent2D size{64, 64};

    Gpu(bool setsStateAtDrawTime, bool linksLibraries, bool drawsLines);

    /// Records the pass, with what `draw` adds in a secondary command buffer, and a copy of the picture.
    void record(const std::function<void(vk::CommandBuffer)>& draw) const;
    /// Runs what was last recorded, and gives the pixels.
    std::vector<std::uint32_t> submit() const;

private:
    vk::UniqueDeviceMemory allocate(const vk::MemoryRequirements& needs) const;
    void addTarget(vk::Format format, vk::ImageUsageFlags usage, vk::ImageAspectFlags aspect);

    vk::DynamicLoader m_library;
    vk::UniqueInstance m_instance;
    vk::UniqueDebugUtilsMessengerEXT m_messenger;
    vk::PhysicalDevice m_physical;

public:
    int validationMessages = 0;
    vk::UniqueDevice device;
    vk::UniqueRenderPass pass;
    std::vector<vk::UniquePipeline> libraries; ///< Lavapipe 22 crashes if they go before what links them.

private:
    std::vector<vk::UniqueDeviceMemory> m_memories;
    std::vector<vk::UniqueImage> m_images;
    std::vector<vk::UniqueImageView> m_views;
    vk::UniqueFramebuffer m_framebuffer;
    vk::UniqueBuffer m_pixels;
    vk::UniqueCommandPool m_pool;
    vk::CommandBuffer m_primary;
    vk::CommandBuffer m_secondary;
};
