package vulkan

import (
	"slices"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// An extension is one that the device offers, with the structs that it adds to the device's description.
type extension struct {
	name       string
	features   vk.Link
	properties vk.Link
}

var extensions = slices.Concat(promotedExtensions, shaderExtensions, otherExtensions)

func offersExtension(name string) bool {
	return slices.ContainsFunc(extensions, func(e extension) bool { return e.name == name })
}

// An extension that has two names gives its structs once.
var otherExtensions = []extension{
	{
		name: "VK_EXT_attachment_feedback_loop_dynamic_state",
		features: &vk.PhysicalDeviceAttachmentFeedbackLoopDynamicStateFeaturesEXT{
			AttachmentFeedbackLoopDynamicState: true,
		},
	},
	{
		name:     "VK_EXT_attachment_feedback_loop_layout",
		features: &vk.PhysicalDeviceAttachmentFeedbackLoopLayoutFeaturesEXT{AttachmentFeedbackLoopLayout: true},
	},
	{
		name: "VK_EXT_border_color_swizzle",
		features: &vk.PhysicalDeviceBorderColorSwizzleFeaturesEXT{
			BorderColorSwizzle:          true,
			BorderColorSwizzleFromImage: true,
		},
	},
	{
		name:     "VK_EXT_color_write_enable",
		features: &vk.PhysicalDeviceColorWriteEnableFeaturesEXT{ColorWriteEnable: true},
	},
	{
		name: "VK_EXT_conditional_rendering",
		features: &vk.PhysicalDeviceConditionalRenderingFeaturesEXT{
			ConditionalRendering:          true,
			InheritedConditionalRendering: true,
		},
	},
	{
		name:       "VK_EXT_custom_border_color",
		properties: &vk.PhysicalDeviceCustomBorderColorPropertiesEXT{MaxCustomBorderColorSamplers: maxObjects},
		features: &vk.PhysicalDeviceCustomBorderColorFeaturesEXT{
			CustomBorderColors:             true,
			CustomBorderColorWithoutFormat: true,
		},
	},
	{name: "VK_EXT_depth_clamp_zero_one"},
	{
		name:     "VK_KHR_depth_clamp_zero_one",
		features: &vk.PhysicalDeviceDepthClampZeroOneFeaturesKHR{DepthClampZeroOne: true},
	},
	{
		name:     "VK_EXT_depth_clip_control",
		features: &vk.PhysicalDeviceDepthClipControlFeaturesEXT{DepthClipControl: true},
	},
	{
		name:     "VK_EXT_depth_clip_enable",
		features: &vk.PhysicalDeviceDepthClipEnableFeaturesEXT{DepthClipEnable: true},
	},
	{name: "VK_EXT_depth_range_unrestricted"},
	{
		name: "VK_EXT_dynamic_rendering_unused_attachments",
		features: &vk.PhysicalDeviceDynamicRenderingUnusedAttachmentsFeaturesEXT{
			DynamicRenderingUnusedAttachments: true,
		},
	},
	{
		name: "VK_EXT_extended_dynamic_state3",
		features: &vk.PhysicalDeviceExtendedDynamicState3FeaturesEXT{
			ExtendedDynamicState3TessellationDomainOrigin:  true,
			ExtendedDynamicState3RasterizationStream:       true,
			ExtendedDynamicState3DepthClampEnable:          true,
			ExtendedDynamicState3PolygonMode:               true,
			ExtendedDynamicState3RasterizationSamples:      true,
			ExtendedDynamicState3SampleMask:                true,
			ExtendedDynamicState3AlphaToCoverageEnable:     true,
			ExtendedDynamicState3AlphaToOneEnable:          true,
			ExtendedDynamicState3LogicOpEnable:             true,
			ExtendedDynamicState3ColorBlendEnable:          true,
			ExtendedDynamicState3ColorBlendEquation:        true,
			ExtendedDynamicState3ColorWriteMask:            true,
			ExtendedDynamicState3DepthClipEnable:           true,
			ExtendedDynamicState3ProvokingVertexMode:       true,
			ExtendedDynamicState3LineRasterizationMode:     true,
			ExtendedDynamicState3LineStippleEnable:         true,
			ExtendedDynamicState3DepthClipNegativeOneToOne: true,
		},
		properties: &vk.PhysicalDeviceExtendedDynamicState3PropertiesEXT{DynamicPrimitiveTopologyUnrestricted: true},
	},
	{
		name:     "VK_EXT_graphics_pipeline_library",
		features: &vk.PhysicalDeviceGraphicsPipelineLibraryFeaturesEXT{GraphicsPipelineLibrary: true},
		properties: &vk.PhysicalDeviceGraphicsPipelineLibraryPropertiesEXT{
			GraphicsPipelineLibraryFastLinking:                        true,
			GraphicsPipelineLibraryIndependentInterpolationDecoration: true,
		},
	},
	{
		name: "VK_EXT_image_2d_view_of_3d",
		features: &vk.PhysicalDeviceImage2DViewOf3DFeaturesEXT{
			Image2DViewOf3D:   true,
			Sampler2DViewOf3D: true,
		},
	},
	{name: "VK_EXT_image_view_min_lod", features: &vk.PhysicalDeviceImageViewMinLodFeaturesEXT{MinLod: true}},
	{name: "VK_KHR_incremental_present"},
	{name: "VK_EXT_index_type_uint8"},
	{
		name:       "VK_EXT_legacy_vertex_attributes",
		features:   &vk.PhysicalDeviceLegacyVertexAttributesFeaturesEXT{LegacyVertexAttributes: true},
		properties: &vk.PhysicalDeviceLegacyVertexAttributesPropertiesEXT{NativeUnalignedPerformance: true},
	},
	{name: "VK_EXT_line_rasterization"},
	{name: "VK_EXT_load_store_op_none"},
	{
		name:     "VK_KHR_maintenance7",
		features: &vk.PhysicalDeviceMaintenance7FeaturesKHR{Maintenance7: true},
		properties: &vk.PhysicalDeviceMaintenance7PropertiesKHR{
			MaxDescriptorSetTotalUniformBuffersDynamic:                maxDynamicBuffers,
			MaxDescriptorSetTotalStorageBuffersDynamic:                maxDynamicBuffers,
			MaxDescriptorSetTotalBuffersDynamic:                       2 * maxDynamicBuffers,
			MaxDescriptorSetUpdateAfterBindTotalUniformBuffersDynamic: maxDynamicBuffers,
			MaxDescriptorSetUpdateAfterBindTotalStorageBuffersDynamic: maxDynamicBuffers,
			MaxDescriptorSetUpdateAfterBindTotalBuffersDynamic:        2 * maxDynamicBuffers,
		},
	},
	{
		name:     "VK_KHR_maintenance8",
		features: &vk.PhysicalDeviceMaintenance8FeaturesKHR{Maintenance8: true},
	},
	{
		name:     "VK_KHR_maintenance9",
		features: &vk.PhysicalDeviceMaintenance9FeaturesKHR{Maintenance9: true},
		properties: &vk.PhysicalDeviceMaintenance9PropertiesKHR{
			DefaultVertexAttributeValue: vk.DefaultVertexAttributeValueZeroZeroZeroZeroKHR,
		},
	},
	{
		name:       "VK_EXT_multi_draw",
		features:   &vk.PhysicalDeviceMultiDrawFeaturesEXT{MultiDraw: true},
		properties: &vk.PhysicalDeviceMultiDrawPropertiesEXT{MaxMultiDrawCount: 2048},
	},
	{name: "VK_EXT_memory_budget"},
	{
		name:     "VK_EXT_mutable_descriptor_type",
		features: &vk.PhysicalDeviceMutableDescriptorTypeFeaturesEXT{MutableDescriptorType: true},
	},
	{
		name: "VK_EXT_nested_command_buffer",
		features: &vk.PhysicalDeviceNestedCommandBufferFeaturesEXT{
			NestedCommandBuffer:                true,
			NestedCommandBufferRendering:       true,
			NestedCommandBufferSimultaneousUse: true,
		},
		properties: &vk.PhysicalDeviceNestedCommandBufferPropertiesEXT{MaxCommandBufferNestingLevel: 64},
	},
	{
		name:     "VK_EXT_non_seamless_cube_map",
		features: &vk.PhysicalDeviceNonSeamlessCubeMapFeaturesEXT{NonSeamlessCubeMap: true},
	},
	{name: "VK_KHR_pipeline_library"},
	{
		name: "VK_EXT_primitive_topology_list_restart",
		features: &vk.PhysicalDevicePrimitiveTopologyListRestartFeaturesEXT{
			PrimitiveTopologyListRestart:      true,
			PrimitiveTopologyPatchListRestart: true,
		},
	},
	{
		name: "VK_EXT_primitives_generated_query",
		features: &vk.PhysicalDevicePrimitivesGeneratedQueryFeaturesEXT{
			PrimitivesGeneratedQuery:                      true,
			PrimitivesGeneratedQueryWithRasterizerDiscard: true,
			PrimitivesGeneratedQueryWithNonZeroStreams:    true,
		},
	},
	{
		name: "VK_EXT_provoking_vertex",
		features: &vk.PhysicalDeviceProvokingVertexFeaturesEXT{
			ProvokingVertexLast:                       true,
			TransformFeedbackPreservesProvokingVertex: true,
		},
		properties: &vk.PhysicalDeviceProvokingVertexPropertiesEXT{
			ProvokingVertexModePerPipeline:                       true,
			TransformFeedbackPreservesTriangleFanProvokingVertex: true,
		},
	},
	{name: "VK_EXT_robustness2"},
	{
		name: "VK_KHR_robustness2",
		features: &vk.PhysicalDeviceRobustness2FeaturesKHR{
			RobustBufferAccess2: true,
			RobustImageAccess2:  true,
			NullDescriptor:      true,
		},
		properties: &vk.PhysicalDeviceRobustness2PropertiesKHR{
			RobustStorageBufferAccessSizeAlignment: 1,
			RobustUniformBufferAccessSizeAlignment: 1,
		},
	},
	{
		name:       "VK_EXT_shader_object",
		features:   &vk.PhysicalDeviceShaderObjectFeaturesEXT{ShaderObject: true},
		properties: &vk.PhysicalDeviceShaderObjectPropertiesEXT{ShaderBinaryUUID: cacheUUID},
	},
	{name: "VK_KHR_swapchain"},
	{name: "VK_KHR_swapchain_mutable_format"},
	{
		name: "VK_EXT_transform_feedback",
		features: &vk.PhysicalDeviceTransformFeedbackFeaturesEXT{
			TransformFeedback: true,
			GeometryStreams:   true,
		},
		properties: &vk.PhysicalDeviceTransformFeedbackPropertiesEXT{
			MaxTransformFeedbackStreams:                maxStreams,
			MaxTransformFeedbackBuffers:                maxFeedbackBuffers,
			MaxTransformFeedbackBufferSize:             maxBufferSize,
			MaxTransformFeedbackStreamDataSize:         512,
			MaxTransformFeedbackBufferDataSize:         512,
			MaxTransformFeedbackBufferDataStride:       2048,
			TransformFeedbackQueries:                   true,
			TransformFeedbackRasterizationStreamSelect: true,
			TransformFeedbackDraw:                      true,
		},
	},
	{
		name:     "VK_KHR_unified_image_layouts",
		features: &vk.PhysicalDeviceUnifiedImageLayoutsFeaturesKHR{UnifiedImageLayouts: true},
	},
	{
		name:       "VK_EXT_vertex_attribute_divisor",
		properties: &vk.PhysicalDeviceVertexAttributeDivisorPropertiesEXT{},
	},
	{
		name:     "VK_EXT_vertex_input_dynamic_state",
		features: &vk.PhysicalDeviceVertexInputDynamicStateFeaturesEXT{VertexInputDynamicState: true},
	},
	{
		name:     "VK_EXT_ycbcr_image_arrays",
		features: &vk.PhysicalDeviceYcbcrImageArraysFeaturesEXT{YcbcrImageArrays: true},
	},
}
