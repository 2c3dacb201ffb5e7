#pragma once

#include "gpu.h"

/// The state that the tests vary.
struct CardState {
    vk::CullModeFlags cull;
    vk::PolygonMode fill = vk::PolygonMode::eFill;
    vk::CompareOp depthTest = vk::CompareOp::eLess;
    vk::ColorBlendEquationEXT blend{
        vk::BlendFactor::eSrcAlpha, vk::BlendFactor::eOneMinusSrcAlpha, {}, vk::BlendFactor::eOne};
    vk::ColorComponentFlags channels{0xf};

    /// For pipelines that leave it to draw time.
    void set(vk::CommandBuffer commands) const;
};

enum class Making : std::uint8_t { whole, withDynamicState, fromLibraries };

/// Like a real engine, it destroys its modules and its layout at once.
vk::UniquePipeline createCards(Gpu& gpu, Making making, int place, const CardState& state, const char* name);
vk::UniquePipeline createCompute(const Gpu& gpu);
