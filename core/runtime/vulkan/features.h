#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>
#include <vulkan/vulkan_core.h>

namespace psokiln::vulkan {

// The headers may be older than these.
inline constexpr std::uint32_t vulkan14 = VK_MAKE_API_VERSION(0, 1, 4, 0);
inline constexpr std::int32_t vulkan14Features = 55;
inline constexpr std::int32_t shaderObjectFeatures = 1000482000;
inline constexpr std::int32_t maintenance8Features = 1000574000;

/// Of the switches that follow the header of such a structure, in order. Empty if none of them matters here.
std::vector<std::string_view> featureNamesOf(std::int32_t structureType);
/// A driver may compile differently once one of these is enabled, whatever the pipeline.
std::vector<std::string_view> codeChangingFeatures();

/// The names of the device's extensions, and of those of its features that pipeline state can need. What a version of
/// Vulkan took in from an extension goes by that extension's name.
std::set<std::string, std::less<>> enabledIn(const VkDeviceCreateInfo& device, std::uint32_t apiVersion);

} // namespace psokiln::vulkan
