#include "runtime/vulkan/structure_members.h"

namespace psokiln::vulkan {
namespace {

using pso::Slot;

// clang-format off
void listStages(StructureTable& table)
{
    PLAIN(VkSpecializationMapEntry, VALUE(offset), VALUE(size), VALUE(constantID));
    PLAIN(VkSpecializationInfo, VALUE(dataSize), LIST("data", pData, dataSize).alwaysListed(),
        LIST("mapEntries", pMapEntries, mapEntryCount).alwaysListed());
    TYPED(VkPipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO, VALUE(flags).implied(),
        NAMED("name", pName).in("stage.#.entry"), NAMED(paths::specialization, pSpecializationInfo));
    LINK(VkPipelineShaderStageRequiredSubgroupSizeCreateInfo, PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        "VK_EXT_subgroup_size_control", VALUE(requiredSubgroupSize));
    LINK(VkShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO, ""); // Its code takes the place of the stage's module.
    LINK(VkShaderModuleValidationCacheCreateInfoEXT, SHADER_MODULE_VALIDATION_CACHE_CREATE_INFO_EXT, "");
    table.allow<VkShaderModuleCreateInfo, VkShaderModuleValidationCacheCreateInfoEXT>();
    LINK(VkDebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT, "");
    LINK(VkPipelineRobustnessCreateInfoEXT, PIPELINE_ROBUSTNESS_CREATE_INFO_EXT, "pipelineRobustness",
        VALUE(storageBuffers), VALUE(vertexInputs), VALUE(uniformBuffers), VALUE(images));
}

void listGeometry(StructureTable& table)
{
    PLAIN(VkVertexInputAttributeDescription, VALUE(location).in("vertex.attr#.location"),
        VALUE(binding).in("vertex.attr#.slot"), VALUE(format).in("vertex.attr#.format"),
        VALUE(offset).in("vertex.attr#.offset"));
    PLAIN(VkVertexInputBindingDescription, VALUE(binding).in("vertex.buffer#.slot"),
        VALUE(stride).in("vertex.buffer#.stride"), VALUE(inputRate).in("vertex.buffer#.per_instance"));
    PLAIN(VkVertexInputBindingDivisorDescriptionEXT, VALUE(binding), VALUE(divisor));
    TYPED(VkPipelineVertexInputStateCreateInfo, PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, VALUE(flags).implied(),
        LIST("attributes", pVertexAttributeDescriptions, vertexAttributeDescriptionCount).implied(),
        LIST("bindings", pVertexBindingDescriptions, vertexBindingDescriptionCount).implied()).slot = Slot::vertexLayout;
    LINK(VkPipelineVertexInputDivisorStateCreateInfoEXT, PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT,
        "VK_EXT_vertex_attribute_divisor", VALUE(vertexBindingDivisorCount),
        LIST("vertexBindingDivisors", pVertexBindingDivisors, vertexBindingDivisorCount));

    TYPED(VkPipelineInputAssemblyStateCreateInfo, PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, VALUE(flags).implied(),
        VALUE(topology).in("topology"), VALUE(primitiveRestartEnable).in("primitive_restart"));

    TYPED(VkPipelineTessellationStateCreateInfo, PIPELINE_TESSELLATION_STATE_CREATE_INFO, VALUE(flags).implied(),
        VALUE(patchControlPoints).in("tessellation.control_points"));
    LINK(VkPipelineTessellationDomainOriginStateCreateInfo, PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
        "VK_KHR_maintenance2", VALUE(domainOrigin).in("tessellation.origin"));

    PLAIN(VkViewport, VALUE(x), VALUE(y), VALUE(width), VALUE(height), VALUE(minDepth), VALUE(maxDepth));
    PLAIN(VkRect2D, NAMED("x", offset.x), NAMED("y", offset.y), NAMED("width", extent.width), NAMED("height", extent.height));
    TYPED(VkPipelineViewportStateCreateInfo, PIPELINE_VIEWPORT_STATE_CREATE_INFO, VALUE(flags).implied(),
        VALUE(viewportCount).in("viewport.count"), VALUE(scissorCount).in("viewport.scissor_count"),
        LIST_OF("viewports", pViewports, it.viewportCount).in("viewport.rectangles")
            .usedIf(WHERE(it.fixes(VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT))),
        LIST_OF("scissors", pScissors, it.scissorCount).in("viewport.scissors")
            .usedIf(WHERE(it.fixes(VK_DYNAMIC_STATE_SCISSOR, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))));
    LINK(VkPipelineViewportDepthClipControlCreateInfoEXT, PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
        "depthClipControl", VALUE(negativeOneToOne).in("viewport.negative_depth"));
}

void listRasterizer(StructureTable& table)
{
    TYPED(VkPipelineRasterizationStateCreateInfo, PIPELINE_RASTERIZATION_STATE_CREATE_INFO, VALUE(flags).implied(),
        VALUE(depthClampEnable).in("raster.depth_clamp"), VALUE(rasterizerDiscardEnable).in("raster.discard"),
        VALUE(polygonMode).in("raster.fill"), VALUE(cullMode).in("raster.cull"), VALUE(frontFace).in("raster.front_ccw"),
        VALUE(depthBiasEnable).in("raster.bias_enable"), VALUE(depthBiasConstantFactor).in("raster.depth_bias"),
        VALUE(depthBiasSlopeFactor).in("raster.slope_bias"), VALUE(depthBiasClamp).in("raster.bias_clamp"),
        VALUE(lineWidth).in("raster.line_width")).slot = Slot::rasterizer;
    LINK(VkPipelineRasterizationDepthClipStateCreateInfoEXT, PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT,
        "depthClipEnable", VALUE(flags).implied(), VALUE(depthClipEnable).in("raster.depth_clip"));
    LINK(VkPipelineRasterizationConservativeStateCreateInfoEXT, PIPELINE_RASTERIZATION_CONSERVATIVE_STATE_CREATE_INFO_EXT,
        "VK_EXT_conservative_rasterization", VALUE(flags).implied(),
        VALUE(conservativeRasterizationMode).in("raster.conservative"), VALUE(extraPrimitiveOverestimationSize).implied());
    LINK(VkPipelineRasterizationProvokingVertexStateCreateInfoEXT, PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
        "VK_EXT_provoking_vertex", VALUE(provokingVertexMode).in("raster.provoking_vertex"));
    LINK(VkPipelineRasterizationLineStateCreateInfoEXT, PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
        "VK_EXT_line_rasterization", VALUE(lineRasterizationMode).in("raster.line_mode"),
        VALUE(stippledLineEnable).in("raster.stipple"), VALUE(lineStippleFactor).in("raster.stipple_factor"),
        VALUE(lineStipplePattern).in("raster.stipple_pattern"));
    LINK(VkPipelineRasterizationStateStreamCreateInfoEXT, PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT,
        "VK_EXT_transform_feedback", VALUE(flags), VALUE(rasterizationStream));
}

void listOutput(StructureTable& table)
{
    TYPED(VkPipelineMultisampleStateCreateInfo, PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, VALUE(flags).implied(),
        VALUE(rasterizationSamples).in("samples.count"), VALUE(sampleShadingEnable).in("samples.shading"),
        VALUE(minSampleShading).in("samples.min_shading"), VALUE(alphaToCoverageEnable).in("blend.alpha_to_coverage"),
        VALUE(alphaToOneEnable).in("samples.alpha_to_one"),
        LIST_OF("sampleMask", pSampleMask, it.rasterizationSamples > VK_SAMPLE_COUNT_32_BIT ? 2 : 1).in("samples.mask")
            .usedIf(WHERE(it.fixes(VK_DYNAMIC_STATE_SAMPLE_MASK_EXT)))).slot = Slot::targets;

    PLAIN(VkStencilOpState, VALUE(compareOp).in("stencil.#.func"), VALUE(passOp).in("stencil.#.pass"),
        VALUE(failOp).in("stencil.#.fail"), VALUE(depthFailOp).in("stencil.#.depth_fail"),
        VALUE(compareMask).in("stencil.#.read_mask"), VALUE(writeMask).in("stencil.#.write_mask"),
        VALUE(reference).in("stencil.#.reference"));
    TYPED(VkPipelineDepthStencilStateCreateInfo, PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO, VALUE(flags).implied(),
        VALUE(depthTestEnable).in("depth.test"), VALUE(depthWriteEnable).in("depth.write"),
        VALUE(depthCompareOp).in("depth.func"), VALUE(depthBoundsTestEnable).in("depth.bounds_test"),
        VALUE(minDepthBounds).in("depth.bounds_min"), VALUE(maxDepthBounds).in("depth.bounds_max"),
        VALUE(stencilTestEnable).in("stencil.enable"), VALUE(front), VALUE(back).ofFace(1)).slot = Slot::depthStencil;

    PLAIN(VkPipelineColorBlendAttachmentState, VALUE(blendEnable).in("blend.rt#.enable"),
        VALUE(srcColorBlendFactor).in("blend.rt#.src"), VALUE(dstColorBlendFactor).in("blend.rt#.dst"),
        VALUE(colorBlendOp).in("blend.rt#.op"), VALUE(srcAlphaBlendFactor).in("blend.rt#.src_alpha"),
        VALUE(dstAlphaBlendFactor).in("blend.rt#.dst_alpha"), VALUE(alphaBlendOp).in("blend.rt#.op_alpha"),
        VALUE(colorWriteMask).in("blend.rt#.write_mask"));
    TYPED(VkPipelineColorBlendStateCreateInfo, PIPELINE_COLOR_BLEND_STATE_CREATE_INFO, VALUE(flags).implied(),
        LIST("attachments", pAttachments, attachmentCount).countedBy("targets.count").implied(),
        VALUE(logicOpEnable).in("blend.rt0.logic_enable"), VALUE(logicOp).in("blend.rt0.logic_op"),
        VALUE(blendConstants).in("blend.constant.#")).slot = Slot::blend;
    LINK(VkPipelineColorBlendAdvancedStateCreateInfoEXT, PIPELINE_COLOR_BLEND_ADVANCED_STATE_CREATE_INFO_EXT,
        "VK_EXT_blend_operation_advanced", VALUE(srcPremultiplied), VALUE(dstPremultiplied), VALUE(blendOverlap));
    LINK(VkPipelineColorWriteCreateInfoEXT, PIPELINE_COLOR_WRITE_CREATE_INFO_EXT, "colorWriteEnable",
        VALUE(attachmentCount), LIST("colorWriteEnables", pColorWriteEnables, attachmentCount)
            .usedIf(WHERE(it.fixes(VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT))));
}

/// A pipeline's stages, layout and pass are components of their own, and so are not among its members here.
void listPipelines(StructureTable& table)
{
    PLAIN(VkExtent2D, VALUE(width), VALUE(height));
    TYPED(VkPipelineDynamicStateCreateInfo, PIPELINE_DYNAMIC_STATE_CREATE_INFO, VALUE(flags).implied(),
        LIST("dynamicState", pDynamicStates, dynamicStateCount).implied());

    TYPED(VkGraphicsPipelineCreateInfo, GRAPHICS_PIPELINE_CREATE_INFO, VALUE(flags).implied(),
        VALUE(subpass).in("targets.subpass"), NAMED("dynamicState", pDynamicState),
        NAMED(paths::vertexInput, pVertexInputState).usedIf(WHERE(it.readsVertices() && it.fixes(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT))),
        NAMED("inputAssemblyState", pInputAssemblyState).usedIf(WHERE(it.readsVertices())),
        NAMED("tessellationState", pTessellationState).usedIf(WHERE(it.stages & VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)),
        NAMED("viewportState", pViewportState).usedIf(WHERE(it.draws(it.geometry))),
        NAMED("rasterizationState", pRasterizationState).usedIf(WHERE(it.has(it.geometry))),
        NAMED("multisampleState", pMultisampleState).usedIf(WHERE(it.draws(it.output) || (it.draws(it.pixels) && it.statesSamples))),
        NAMED("depthStencilState", pDepthStencilState).usedIf(WHERE(it.draws(it.pixels) && it.hasDepth)),
        NAMED("colorBlendState", pColorBlendState).usedIf(WHERE(it.draws(it.output) && it.hasColor)));
    Structure& rendering = LINK(VkPipelineRenderingCreateInfo, PIPELINE_RENDERING_CREATE_INFO, "dynamicRendering",
        VALUE(viewMask).in("views.mask"),
        LIST("colorAttachmentFormats", pColorAttachmentFormats, colorAttachmentCount).in("targets.rt#")
            .countedBy("targets.count").usedIf(WHERE(it.draws(it.output))),
        VALUE(depthAttachmentFormat).in("targets.depth"), VALUE(stencilAttachmentFormat).in("targets.stencil"));
    rendering.slot = Slot::targets;
    rendering.isUsed = WHERE(!it.hasPass);
    LINK(VkGraphicsPipelineLibraryCreateInfoEXT, GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, "graphicsPipelineLibrary", VALUE(flags));
    LINK(VkPipelineLibraryCreateInfoKHR, PIPELINE_LIBRARY_CREATE_INFO_KHR, ""); // The libraries' state becomes its own.
    LINK(VkPipelineFragmentShadingRateStateCreateInfoKHR, PIPELINE_FRAGMENT_SHADING_RATE_STATE_CREATE_INFO_KHR,
        "VK_KHR_fragment_shading_rate",
        VALUE(fragmentSize).usedIf(WHERE(it.fixes(VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR))),
        VALUE(combinerOps).usedIf(WHERE(it.fixes(VK_DYNAMIC_STATE_FRAGMENT_SHADING_RATE_KHR))));

    TYPED(VkComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO, VALUE(flags).implied());
    constexpr auto VK_STRUCTURE_TYPE_WIDE_FLAGS = static_cast<VkStructureType>(1000470005);
    LINK(WideFlags, WIDE_FLAGS, "", VALUE(flags)).slot = Slot::hints;
    LINK(VkPipelineCreationFeedbackCreateInfo, PIPELINE_CREATION_FEEDBACK_CREATE_INFO, "");
    table.allow<VkComputePipelineCreateInfo, VkPipelineRobustnessCreateInfoEXT>();
    table.allow<VkGraphicsPipelineCreateInfo, VkPipelineRobustnessCreateInfoEXT, WideFlags, VkPipelineCreationFeedbackCreateInfo>();
}

void listLayouts(StructureTable& table)
{
    PLAIN(VkComponentMapping, VALUE(r), VALUE(g), VALUE(b), VALUE(a));
    TYPED(VkSamplerCreateInfo, SAMPLER_CREATE_INFO, VALUE(flags), VALUE(magFilter), VALUE(minFilter), VALUE(mipmapMode),
        VALUE(addressModeU), VALUE(addressModeV), VALUE(addressModeW), VALUE(mipLodBias), VALUE(anisotropyEnable),
        VALUE(maxAnisotropy), VALUE(compareEnable), VALUE(compareOp), VALUE(minLod), VALUE(maxLod), VALUE(borderColor),
        VALUE(unnormalizedCoordinates));
    LINK(VkSamplerCustomBorderColorCreateInfoEXT, SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT, "VK_EXT_custom_border_color",
        NAMED("customBorderColor", customBorderColor.uint32), VALUE(format));
    LINK(VkSamplerBorderColorComponentMappingCreateInfoEXT, SAMPLER_BORDER_COLOR_COMPONENT_MAPPING_CREATE_INFO_EXT,
        "VK_EXT_border_color_swizzle", VALUE(components), VALUE(srgb));
    LINK(VkSamplerReductionModeCreateInfo, SAMPLER_REDUCTION_MODE_CREATE_INFO, "VK_EXT_sampler_filter_minmax", VALUE(reductionMode));

    PLAIN(VkDescriptorSetLayoutBinding, VALUE(binding), VALUE(descriptorType), VALUE(descriptorCount), VALUE(stageFlags),
        table.madeFrom<VkSamplerCreateInfo>(LIST_OF("immutableSamplers", pImmutableSamplers,
            it.descriptorType <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER ? it.descriptorCount : 0)));
    PLAIN(VkMutableDescriptorTypeListEXT, LIST("", pDescriptorTypes, descriptorTypeCount).alwaysListed());
    TYPED(VkDescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO, VALUE(flags),
        LIST("bindings", pBindings, bindingCount).alwaysListed());
    LINK(VkDescriptorSetLayoutBindingFlagsCreateInfo, DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
        "VK_EXT_descriptor_indexing", LIST("bindingFlags", pBindingFlags, bindingCount));
    LINK(VkMutableDescriptorTypeCreateInfoEXT, MUTABLE_DESCRIPTOR_TYPE_CREATE_INFO_EXT, "VK_EXT_mutable_descriptor_type",
        LIST("mutableDescriptorTypeLists", pMutableDescriptorTypeLists, mutableDescriptorTypeListCount).alwaysListed());

    PLAIN(VkPushConstantRange, VALUE(stageFlags), VALUE(offset), VALUE(size));
    TYPED(VkPipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, VALUE(flags),
        table.madeFrom<VkDescriptorSetLayoutCreateInfo>(LIST(paths::setLayouts, pSetLayouts, setLayoutCount)).alwaysListed(),
        LIST("pushConstantRanges", pPushConstantRanges, pushConstantRangeCount).alwaysListed());
}

/// What both versions of a render pass have.
template <typename Pass, typename Attachment, typename Subpass, typename Reference, typename Dependency>
void listPass(StructureTable& table)
{
    PLAIN(Attachment, VALUE(flags), VALUE(format), VALUE(samples), VALUE(loadOp), VALUE(storeOp), VALUE(stencilLoadOp),
        VALUE(stencilStoreOp), VALUE(initialLayout), VALUE(finalLayout));
    PLAIN(Reference, VALUE(attachment), VALUE(layout));
    PLAIN(Subpass, VALUE(flags), VALUE(pipelineBindPoint), LIST("inputAttachments", pInputAttachments, inputAttachmentCount),
        LIST("colorAttachments", pColorAttachments, colorAttachmentCount),
        LIST_OF("resolveAttachments", pResolveAttachments, it.colorAttachmentCount),
        NAMED("depthStencilAttachment", pDepthStencilAttachment),
        LIST("preserveAttachments", pPreserveAttachments, preserveAttachmentCount));
    PLAIN(Dependency, VALUE(srcSubpass), VALUE(dstSubpass), VALUE(srcStageMask), VALUE(dstStageMask), VALUE(srcAccessMask),
        VALUE(dstAccessMask), VALUE(dependencyFlags));
    PLAIN(Pass, VALUE(flags), LIST("attachments", pAttachments, attachmentCount),
        LIST("subpasses", pSubpasses, subpassCount).alwaysListed(), LIST("dependencies", pDependencies, dependencyCount));
}

void listPasses(StructureTable& table)
{
    listPass<VkRenderPassCreateInfo, VkAttachmentDescription, VkSubpassDescription, VkAttachmentReference, VkSubpassDependency>(table);
    PLAIN(VkInputAttachmentAspectReference, VALUE(subpass), VALUE(inputAttachmentIndex), VALUE(aspectMask));
    TYPED(VkRenderPassCreateInfo, RENDER_PASS_CREATE_INFO);
    LINK(VkRenderPassMultiviewCreateInfo, RENDER_PASS_MULTIVIEW_CREATE_INFO, "multiview",
        LIST("viewMasks", pViewMasks, subpassCount), LIST("viewOffsets", pViewOffsets, dependencyCount),
        LIST("correlationMasks", pCorrelationMasks, correlationMaskCount));
    LINK(VkRenderPassInputAttachmentAspectCreateInfo, RENDER_PASS_INPUT_ATTACHMENT_ASPECT_CREATE_INFO, "VK_KHR_maintenance2",
        LIST("aspectReferences", pAspectReferences, aspectReferenceCount).alwaysListed());

    listPass<VkRenderPassCreateInfo2, VkAttachmentDescription2, VkSubpassDescription2, VkAttachmentReference2, VkSubpassDependency2>(table);
    TYPED(VkRenderPassCreateInfo2, RENDER_PASS_CREATE_INFO_2, LIST("correlatedViewMasks", pCorrelatedViewMasks, correlatedViewMaskCount));
    TYPED(VkAttachmentDescription2, ATTACHMENT_DESCRIPTION_2);
    LINK(VkAttachmentDescriptionStencilLayout, ATTACHMENT_DESCRIPTION_STENCIL_LAYOUT, "VK_KHR_separate_depth_stencil_layouts",
        VALUE(stencilInitialLayout), VALUE(stencilFinalLayout));
    TYPED(VkAttachmentReference2, ATTACHMENT_REFERENCE_2, VALUE(aspectMask));
    LINK(VkAttachmentReferenceStencilLayout, ATTACHMENT_REFERENCE_STENCIL_LAYOUT, "VK_KHR_separate_depth_stencil_layouts",
        VALUE(stencilLayout));
    TYPED(VkSubpassDescription2, SUBPASS_DESCRIPTION_2, VALUE(viewMask));
    LINK(VkSubpassDescriptionDepthStencilResolve, SUBPASS_DESCRIPTION_DEPTH_STENCIL_RESOLVE, "VK_KHR_depth_stencil_resolve",
        VALUE(depthResolveMode), VALUE(stencilResolveMode), NAMED("depthStencilResolveAttachment", pDepthStencilResolveAttachment));
    TYPED(VkSubpassDependency2, SUBPASS_DEPENDENCY_2, VALUE(viewOffset));
    LINK(VkMemoryBarrier2, MEMORY_BARRIER_2, "VK_KHR_synchronization2", VALUE(srcStageMask), VALUE(srcAccessMask),
        VALUE(dstStageMask), VALUE(dstAccessMask));
}
// clang-format on

} // namespace

StructureTable::StructureTable()
{
    for (const auto list :
         {listStages, listGeometry, listRasterizer, listOutput, listPipelines, listLayouts, listPasses})
        list(*this);
}

} // namespace psokiln::vulkan
