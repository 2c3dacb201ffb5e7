#pragma once

#include "runtime/vulkan/gpu.h"

namespace psokiln::vulkan {

/// Judges a pipeline's state by what one device has enabled.
class Support {
public:
    explicit Support(const Gpu& gpu);

    /// In one group. A value that the device lacks but that has no effect is listed too, without a message.
    void list(const PipelineState& state, Slot slot, std::vector<Unsupported>& found) const;
    /// Throws the first that has an effect, unless the options say to leave it out. Takes the others out of the state.
    void fit(PipelineState& state, std::span<const Slot> slots) const;
    /// Throws if the device cannot draw to the targets or read the vertices. Those cannot be left out.
    void checkFormats(const PipelineState& state) const;

private:
    /// Empty if it lacks nothing.
    std::string_view lackingFor(const Field& field, const pso::Value& value, const PipelineState& state) const;
    void listUnblendable(const PipelineState& state, std::vector<Unsupported>& found) const;
    std::string whyNot(const pso::Extra& extra, Slot slot) const;

    const Gpu& m_gpu;
    // By FieldId: what the device lacks for any value but the default, and for setting the field at draw time.
    std::vector<std::string_view> m_lackingForValue;
    std::vector<std::string_view> m_lackingForDynamic;
    std::vector<const Field*> m_leaders; // Of a field that can be dynamic only together with that one.
    const Field& m_restart = pso::field("primitive_restart");
    const Field& m_clip = pso::field("raster.depth_clip");
    const Field& m_lineMode = pso::field("raster.line_mode");
    const Field& m_stipple = pso::field("raster.stipple");
};

} // namespace psokiln::vulkan
