#pragma once

#include <string_view>

/// The paths of the structure table that code asks for by name.
///
/// A path joins Fossilize's member names with dots, and gives array positions in brackets. An item of a chain goes by
/// its sType, and a shader stage by its name: "rasterizationState.pNext.1000102001.flags", "stages.ps.name".
namespace psokiln::vulkan::paths {

inline constexpr std::string_view chain = "pNext";
inline constexpr std::string_view linkType = "sType";
inline constexpr std::string_view stages = "stages";
inline constexpr std::string_view specialization = "specializationInfo";
inline constexpr std::string_view specializationData = "specializationInfo.data";
inline constexpr std::string_view vertexInput = "vertexInputState";
inline constexpr std::string_view highSampleMask = "multisampleState.sampleMask[1]";
inline constexpr std::string_view rendering = "pNext.1000044002";
inline constexpr std::string_view outputLocations = "pNext.1000232001.colorAttachmentLocations";
/// Lists the dynamic states for which there is no field.
inline constexpr std::string_view dynamicStates = "dynamicState.dynamicState";
/// Says which parts of a pipeline a library holds.
inline constexpr std::string_view libraryParts = "pNext.1000320002.flags";

// These name other records, or say which stage a module is for. They become components.
inline constexpr std::string_view layout = "layout";
inline constexpr std::string_view renderPass = "renderPass";
inline constexpr std::string_view stage = "stage";
inline constexpr std::string_view module = "module";

// These are among a pipeline's hints.
inline constexpr std::string_view flags = "flags";
inline constexpr std::string_view wideFlags = "pNext.1000470005.flags";
inline constexpr std::string_view baseHandle = "basePipelineHandle";
inline constexpr std::string_view baseIndex = "basePipelineIndex";
inline constexpr std::string_view linkedLibraries = "pNext.1000290000.libraries";
/// PSO Kiln's own mark on what its layer recorded. In the running program, even dynamic state can then be edited.
inline constexpr std::string_view recorded = "recordedLive";
/// Says that depth clipping is stated, although it is what depth clamping would imply.
inline constexpr std::string_view statedClip = "rasterizationState.pNext.1000102001.flags";

// These are in a layout's or a pass's own JSON.
inline constexpr std::string_view setLayouts = "setLayouts";
inline constexpr std::string_view firstPass = "renderPasses";
inline constexpr std::string_view secondPass = "renderPasses2";

} // namespace psokiln::vulkan::paths
