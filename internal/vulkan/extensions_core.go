package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// promotedExtensions are listed although Vulkan has taken them in, since programs look for them by name.
// Their empty structs are filled from the features and properties of the version.
var promotedExtensions = []extension{
	// Part of Vulkan 1.1.
	{name: "VK_KHR_16bit_storage", features: &vk.PhysicalDevice16BitStorageFeatures{}},
	{name: "VK_KHR_bind_memory2"},
	{name: "VK_KHR_dedicated_allocation"},
	{name: "VK_KHR_descriptor_update_template"},
	{name: "VK_KHR_device_group"},
	{name: "VK_KHR_external_fence"},
	{name: "VK_KHR_external_memory"},
	{name: "VK_KHR_external_semaphore"},
	{name: "VK_KHR_get_memory_requirements2"},
	{name: "VK_KHR_maintenance1"},
	{name: "VK_KHR_maintenance2", properties: &vk.PhysicalDevicePointClippingProperties{}},
	{name: "VK_KHR_maintenance3", properties: &vk.PhysicalDeviceMaintenance3Properties{}},
	{
		name:       "VK_KHR_multiview",
		features:   &vk.PhysicalDeviceMultiviewFeatures{},
		properties: &vk.PhysicalDeviceMultiviewProperties{},
	},
	{name: "VK_KHR_relaxed_block_layout"},
	{name: "VK_KHR_shader_draw_parameters", features: &vk.PhysicalDeviceShaderDrawParametersFeatures{}},
	{name: "VK_KHR_storage_buffer_storage_class"},
	{name: "VK_KHR_variable_pointers", features: &vk.PhysicalDeviceVariablePointersFeatures{}},
	{name: "VK_KHR_sampler_ycbcr_conversion", features: &vk.PhysicalDeviceSamplerYcbcrConversionFeatures{}},

	// Part of Vulkan 1.2.
	{name: "VK_KHR_8bit_storage", features: &vk.PhysicalDevice8BitStorageFeatures{}},
	{name: "VK_KHR_buffer_device_address", features: &vk.PhysicalDeviceBufferDeviceAddressFeatures{}},
	{name: "VK_KHR_create_renderpass2"},
	{name: "VK_KHR_depth_stencil_resolve", properties: &vk.PhysicalDeviceDepthStencilResolveProperties{}},
	{
		name:       "VK_EXT_descriptor_indexing",
		features:   &vk.PhysicalDeviceDescriptorIndexingFeatures{},
		properties: &vk.PhysicalDeviceDescriptorIndexingProperties{},
	},
	{name: "VK_KHR_draw_indirect_count"},
	{name: "VK_KHR_driver_properties", properties: &vk.PhysicalDeviceDriverProperties{}},
	{name: "VK_EXT_host_query_reset", features: &vk.PhysicalDeviceHostQueryResetFeatures{}},
	{name: "VK_KHR_image_format_list"},
	{name: "VK_KHR_imageless_framebuffer", features: &vk.PhysicalDeviceImagelessFramebufferFeatures{}},
	{name: "VK_EXT_sampler_filter_minmax", properties: &vk.PhysicalDeviceSamplerFilterMinmaxProperties{}},
	{name: "VK_KHR_sampler_mirror_clamp_to_edge"},
	{name: "VK_EXT_scalar_block_layout", features: &vk.PhysicalDeviceScalarBlockLayoutFeatures{}},
	{
		name:     "VK_KHR_separate_depth_stencil_layouts",
		features: &vk.PhysicalDeviceSeparateDepthStencilLayoutsFeatures{},
	},
	{name: "VK_EXT_separate_stencil_usage"},
	{name: "VK_KHR_shader_atomic_int64", features: &vk.PhysicalDeviceShaderAtomicInt64Features{}},
	{name: "VK_KHR_shader_float16_int8", features: &vk.PhysicalDeviceShaderFloat16Int8Features{}},
	{name: "VK_KHR_shader_float_controls", properties: &vk.PhysicalDeviceFloatControlsProperties{}},
	{
		name:     "VK_KHR_shader_subgroup_extended_types",
		features: &vk.PhysicalDeviceShaderSubgroupExtendedTypesFeatures{},
	},
	{name: "VK_EXT_shader_viewport_index_layer"},
	{name: "VK_KHR_spirv_1_4"},
	{
		name:       "VK_KHR_timeline_semaphore",
		features:   &vk.PhysicalDeviceTimelineSemaphoreFeatures{},
		properties: &vk.PhysicalDeviceTimelineSemaphoreProperties{},
	},
	{
		name:     "VK_KHR_uniform_buffer_standard_layout",
		features: &vk.PhysicalDeviceUniformBufferStandardLayoutFeatures{},
	},
	{name: "VK_KHR_vulkan_memory_model", features: &vk.PhysicalDeviceVulkanMemoryModelFeatures{}},

	// Part of Vulkan 1.3.
	{
		name: "VK_EXT_4444_formats",
		features: &vk.PhysicalDevice4444FormatsFeaturesEXT{
			FormatA4R4G4B4: true,
			FormatA4B4G4R4: true,
		},
	},
	{name: "VK_KHR_copy_commands2"},
	{name: "VK_KHR_dynamic_rendering", features: &vk.PhysicalDeviceDynamicRenderingFeatures{}},
	{
		name:     "VK_EXT_extended_dynamic_state",
		features: &vk.PhysicalDeviceExtendedDynamicStateFeaturesEXT{ExtendedDynamicState: true},
	},
	{
		name: "VK_EXT_extended_dynamic_state2",
		features: &vk.PhysicalDeviceExtendedDynamicState2FeaturesEXT{
			ExtendedDynamicState2:                   true,
			ExtendedDynamicState2LogicOp:            true,
			ExtendedDynamicState2PatchControlPoints: true,
		},
	},
	{name: "VK_KHR_format_feature_flags2"},
	{name: "VK_EXT_image_robustness", features: &vk.PhysicalDeviceImageRobustnessFeatures{}},
	{
		name:       "VK_EXT_inline_uniform_block",
		features:   &vk.PhysicalDeviceInlineUniformBlockFeatures{},
		properties: &vk.PhysicalDeviceInlineUniformBlockProperties{},
	},
	{
		name:       "VK_KHR_maintenance4",
		features:   &vk.PhysicalDeviceMaintenance4Features{},
		properties: &vk.PhysicalDeviceMaintenance4Properties{},
	},
	{
		name:     "VK_EXT_pipeline_creation_cache_control",
		features: &vk.PhysicalDevicePipelineCreationCacheControlFeatures{},
	},
	{name: "VK_EXT_pipeline_creation_feedback"},
	{name: "VK_EXT_private_data", features: &vk.PhysicalDevicePrivateDataFeatures{}},
	{
		name:     "VK_EXT_shader_demote_to_helper_invocation",
		features: &vk.PhysicalDeviceShaderDemoteToHelperInvocationFeatures{},
	},
	{
		name:       "VK_KHR_shader_integer_dot_product",
		features:   &vk.PhysicalDeviceShaderIntegerDotProductFeatures{},
		properties: &vk.PhysicalDeviceShaderIntegerDotProductProperties{},
	},
	{name: "VK_KHR_shader_non_semantic_info"},
	{
		name:     "VK_KHR_shader_terminate_invocation",
		features: &vk.PhysicalDeviceShaderTerminateInvocationFeatures{},
	},
	{
		name:       "VK_EXT_subgroup_size_control",
		features:   &vk.PhysicalDeviceSubgroupSizeControlFeatures{},
		properties: &vk.PhysicalDeviceSubgroupSizeControlProperties{},
	},
	{name: "VK_KHR_synchronization2", features: &vk.PhysicalDeviceSynchronization2Features{}},
	{
		name:       "VK_EXT_texel_buffer_alignment",
		features:   &vk.PhysicalDeviceTexelBufferAlignmentFeaturesEXT{TexelBufferAlignment: true},
		properties: &vk.PhysicalDeviceTexelBufferAlignmentProperties{},
	},
	{
		name:     "VK_EXT_texture_compression_astc_hdr",
		features: &vk.PhysicalDeviceTextureCompressionASTCHDRFeatures{},
	},
	{name: "VK_EXT_tooling_info"},
	{
		name:     "VK_KHR_zero_initialize_workgroup_memory",
		features: &vk.PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures{},
	},
	{
		name:     "VK_EXT_ycbcr_2plane_444_formats",
		features: &vk.PhysicalDeviceYcbcr2Plane444FormatsFeaturesEXT{Ycbcr2plane444Formats: true},
	},

	// Part of Vulkan 1.4.
	{name: "VK_KHR_dynamic_rendering_local_read", features: &vk.PhysicalDeviceDynamicRenderingLocalReadFeatures{}},
	{
		name:       "VK_EXT_host_image_copy",
		features:   &vk.PhysicalDeviceHostImageCopyFeatures{},
		properties: &vk.PhysicalDeviceHostImageCopyProperties{},
	},
	{name: "VK_KHR_global_priority", features: &vk.PhysicalDeviceGlobalPriorityQueryFeatures{}},
	{name: "VK_KHR_index_type_uint8", features: &vk.PhysicalDeviceIndexTypeUint8Features{}},
	{
		name:       "VK_KHR_line_rasterization",
		features:   &vk.PhysicalDeviceLineRasterizationFeatures{},
		properties: &vk.PhysicalDeviceLineRasterizationProperties{},
	},
	{name: "VK_KHR_load_store_op_none"},
	{
		name:       "VK_KHR_maintenance5",
		features:   &vk.PhysicalDeviceMaintenance5Features{},
		properties: &vk.PhysicalDeviceMaintenance5Properties{},
	},
	{
		name:       "VK_KHR_maintenance6",
		features:   &vk.PhysicalDeviceMaintenance6Features{},
		properties: &vk.PhysicalDeviceMaintenance6Properties{},
	},
	{name: "VK_KHR_map_memory2"},
	{
		name:       "VK_EXT_pipeline_robustness",
		features:   &vk.PhysicalDevicePipelineRobustnessFeatures{},
		properties: &vk.PhysicalDevicePipelineRobustnessProperties{},
	},
	{name: "VK_KHR_push_descriptor", properties: &vk.PhysicalDevicePushDescriptorProperties{}},
	{name: "VK_KHR_shader_expect_assume", features: &vk.PhysicalDeviceShaderExpectAssumeFeatures{}},
	{name: "VK_KHR_shader_float_controls2", features: &vk.PhysicalDeviceShaderFloatControls2Features{}},
	{name: "VK_KHR_shader_subgroup_rotate", features: &vk.PhysicalDeviceShaderSubgroupRotateFeatures{}},
	{
		name:       "VK_KHR_vertex_attribute_divisor",
		properties: &vk.PhysicalDeviceVertexAttributeDivisorProperties{},
		features:   &vk.PhysicalDeviceVertexAttributeDivisorFeatures{},
	},
}
