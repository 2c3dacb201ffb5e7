#include "runtime/vulkan/features.h"

#include "pso/text.h"

#include <algorithm>
#include <span>

namespace psokiln::vulkan {
namespace {

/// Every structure of features is a header and then switches, so their names in order are all that it takes to read
/// one. That also serves for structures that are newer than the headers.
struct FeatureList {
    std::int32_t type;
    std::string_view names; ///< As far as the last one that matters here.
};

/// Features that a pipeline's state can need.
constexpr FeatureList ofState[] = {
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2,
     "robustBufferAccess fullDrawIndexUint32 imageCubeArray independentBlend geometryShader tessellationShader "
     "sampleRateShading dualSrcBlend logicOp multiDrawIndirect drawIndirectFirstInstance depthClamp depthBiasClamp "
     "fillModeNonSolid depthBounds wideLines largePoints alphaToOne multiViewport samplerAnisotropy"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
     "storageBuffer16BitAccess uniformAndStorageBuffer16BitAccess storagePushConstant16 storageInputOutput16 "
     "multiview"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
     "robustImageAccess inlineUniformBlock descriptorBindingInlineUniformBlockUpdateAfterBind "
     "pipelineCreationCacheControl privateData shaderDemoteToHelperInvocation shaderTerminateInvocation "
     "subgroupSizeControl computeFullSubgroups synchronization2 textureCompressionASTC_HDR "
     "shaderZeroInitializeWorkgroupMemory dynamicRendering"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MULTIVIEW_FEATURES, "multiview"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DYNAMIC_RENDERING_FEATURES, "dynamicRendering"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_CREATION_CACHE_CONTROL_FEATURES, "pipelineCreationCacheControl"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_FEATURES_EXT, "extendedDynamicState"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_2_FEATURES_EXT,
     "extendedDynamicState2 extendedDynamicState2LogicOp extendedDynamicState2PatchControlPoints"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTENDED_DYNAMIC_STATE_3_FEATURES_EXT,
     "extendedDynamicState3TessellationDomainOrigin extendedDynamicState3DepthClampEnable "
     "extendedDynamicState3PolygonMode extendedDynamicState3RasterizationSamples extendedDynamicState3SampleMask "
     "extendedDynamicState3AlphaToCoverageEnable extendedDynamicState3AlphaToOneEnable "
     "extendedDynamicState3LogicOpEnable extendedDynamicState3ColorBlendEnable extendedDynamicState3ColorBlendEquation "
     "extendedDynamicState3ColorWriteMask extendedDynamicState3RasterizationStream "
     "extendedDynamicState3ConservativeRasterizationMode extendedDynamicState3ExtraPrimitiveOverestimationSize "
     "extendedDynamicState3DepthClipEnable extendedDynamicState3SampleLocationsEnable "
     "extendedDynamicState3ColorBlendAdvanced extendedDynamicState3ProvokingVertexMode "
     "extendedDynamicState3LineRasterizationMode extendedDynamicState3LineStippleEnable "
     "extendedDynamicState3DepthClipNegativeOneToOne"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VERTEX_INPUT_DYNAMIC_STATE_FEATURES_EXT, "vertexInputDynamicState"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COLOR_WRITE_ENABLE_FEATURES_EXT, "colorWriteEnable"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_ENABLE_FEATURES_EXT, "depthClipEnable"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT, "depthClipControl"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT, "provokingVertexLast"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT,
     "rectangularLines bresenhamLines smoothLines stippledRectangularLines stippledBresenhamLines stippledSmoothLines"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_GRAPHICS_PIPELINE_LIBRARY_FEATURES_EXT, "graphicsPipelineLibrary"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVE_TOPOLOGY_LIST_RESTART_FEATURES_EXT, "primitiveTopologyListRestart"},
    {vulkan14Features, "globalPriorityQuery shaderSubgroupRotate shaderSubgroupRotateClustered shaderFloatControls2 "
                       "shaderExpectAssume rectangularLines bresenhamLines smoothLines stippledRectangularLines "
                       "stippledBresenhamLines stippledSmoothLines vertexAttributeInstanceRateDivisor "
                       "vertexAttributeInstanceRateZeroDivisor indexTypeUint8 dynamicRenderingLocalRead maintenance5 "
                       "maintenance6 pipelineProtectedAccess pipelineRobustness hostImageCopy pushDescriptor"},
};

/// With robustBufferAccess, these are what Fossilize records of a device because drivers compile differently for them.
constexpr FeatureList changingCode[] = {
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_ROBUSTNESS_FEATURES, "robustImageAccess"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
     "robustBufferAccess2 robustImageAccess2 nullDescriptor"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_ROBUSTNESS_FEATURES_EXT, "pipelineRobustness"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_FEATURES_KHR,
     "pipelineFragmentShadingRate primitiveFragmentShadingRate attachmentFragmentShadingRate"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADING_RATE_ENUMS_FEATURES_NV,
     "fragmentShadingRateEnums supersampleFragmentShadingRates noInvocationFragmentShadingRates"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT,
     "taskShader meshShader multiviewMeshShader primitiveFragmentShadingRateMeshShader meshShaderQueries"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DESCRIPTOR_BUFFER_FEATURES_EXT,
     "descriptorBuffer descriptorBufferCaptureReplay descriptorBufferImageLayoutIgnored "
     "descriptorBufferPushDescriptors"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PRIMITIVES_GENERATED_QUERY_FEATURES_EXT,
     "primitivesGeneratedQuery primitivesGeneratedQueryWithRasterizerDiscard "
     "primitivesGeneratedQueryWithNonZeroStreams"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_2D_VIEW_OF_3D_FEATURES_EXT, "image2DViewOf3D sampler2DViewOf3D"},
    {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_NV, "taskShaderNV meshShaderNV"},
    {shaderObjectFeatures, "shaderObject"},
    {maintenance8Features, "maintenance8"},
};

/// What a later name or feature stands for.
constexpr std::pair<std::string_view, std::string_view> aliases[] = {
    {"VK_KHR_line_rasterization", "VK_EXT_line_rasterization"},
    {"VK_KHR_vertex_attribute_divisor", "VK_EXT_vertex_attribute_divisor"},
    {"vertexAttributeInstanceRateDivisor", "VK_EXT_vertex_attribute_divisor"},
    {"pushDescriptor", "VK_KHR_push_descriptor"},
};

/// What each version has without being asked.
constexpr std::pair<std::uint32_t, std::string_view> inCore[] = {
    {VK_API_VERSION_1_1, "VK_KHR_maintenance2"},
    {VK_API_VERSION_1_2, "VK_KHR_create_renderpass2 VK_KHR_depth_stencil_resolve VK_EXT_descriptor_indexing "
                         "VK_EXT_sampler_filter_minmax VK_KHR_separate_depth_stencil_layouts"},
    {VK_API_VERSION_1_3,
     "extendedDynamicState extendedDynamicState2 VK_EXT_subgroup_size_control VK_KHR_synchronization2"},
    {vulkan14, "VK_EXT_line_rasterization"},
};

} // namespace

std::vector<std::string_view> featureNamesOf(std::int32_t structureType)
{
    for (const std::span<const FeatureList> lists : {std::span<const FeatureList>(ofState), {changingCode}}) {
        if (const auto found = std::ranges::find(lists, structureType, &FeatureList::type); found != lists.end())
            return pso::split(found->names, ' ');
    }
    return {};
}

std::vector<std::string_view> codeChangingFeatures()
{
    std::vector<std::string_view> names{"robustBufferAccess"};
    for (const FeatureList& list : changingCode)
        std::ranges::copy(pso::split(list.names, ' '), std::back_inserter(names));
    return names;
}

std::set<std::string, std::less<>> enabledIn(const VkDeviceCreateInfo& device, std::uint32_t apiVersion)
{
    std::set<std::string, std::less<>> enabled(device.ppEnabledExtensionNames,
                                               device.ppEnabledExtensionNames + device.enabledExtensionCount);
    const auto add = [&](std::int32_t type, const void* switches) {
        for (const auto* isOn = static_cast<const VkBool32*>(switches);
             const std::string_view name : featureNamesOf(type)) {
            if (*isOn++)
                enabled.emplace(name);
        }
    };
    if (device.pEnabledFeatures)
        add(VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, device.pEnabledFeatures);
    for (const auto* link = static_cast<const VkBaseInStructure*>(device.pNext); link; link = link->pNext)
        add(link->sType, link + 1);

    for (const auto& [later, earlier] : aliases) {
        if (enabled.contains(later))
            enabled.emplace(earlier);
    }
    for (const auto& [version, names] : inCore) {
        for (const std::string_view name : pso::split(apiVersion >= version ? names : "", ' '))
            enabled.emplace(name);
    }
    return enabled;
}

} // namespace psokiln::vulkan
