package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// shaderExtensions add to what shaders may do.
var shaderExtensions = []extension{
	{
		name: "VK_KHR_compute_shader_derivatives",
		features: &vk.PhysicalDeviceComputeShaderDerivativesFeaturesKHR{
			ComputeDerivativeGroupLinear: true,
			ComputeDerivativeGroupQuads:  true,
		},
		properties: &vk.PhysicalDeviceComputeShaderDerivativesPropertiesKHR{},
	},
	{
		name: "VK_KHR_cooperative_matrix",
		features: &vk.PhysicalDeviceCooperativeMatrixFeaturesKHR{
			CooperativeMatrix:                   true,
			CooperativeMatrixRobustBufferAccess: true,
		},
		properties: &vk.PhysicalDeviceCooperativeMatrixPropertiesKHR{
			CooperativeMatrixSupportedStages: vk.ShaderStageCompute,
		},
	},
	{
		name:       "VK_KHR_fragment_shader_barycentric",
		features:   &vk.PhysicalDeviceFragmentShaderBarycentricFeaturesKHR{FragmentShaderBarycentric: true},
		properties: &vk.PhysicalDeviceFragmentShaderBarycentricPropertiesKHR{},
	},
	{
		name: "VK_EXT_fragment_shader_interlock",
		features: &vk.PhysicalDeviceFragmentShaderInterlockFeaturesEXT{
			FragmentShaderSampleInterlock: true,
			FragmentShaderPixelInterlock:  true,
		},
	},
	{name: "VK_EXT_post_depth_coverage"},
	{
		name: "VK_EXT_shader_atomic_float",
		features: &vk.PhysicalDeviceShaderAtomicFloatFeaturesEXT{
			ShaderBufferFloat32Atomics:   true,
			ShaderBufferFloat32AtomicAdd: true,
			ShaderBufferFloat64Atomics:   true,
			ShaderBufferFloat64AtomicAdd: true,
			ShaderSharedFloat32Atomics:   true,
			ShaderSharedFloat32AtomicAdd: true,
			ShaderSharedFloat64Atomics:   true,
			ShaderSharedFloat64AtomicAdd: true,
			ShaderImageFloat32Atomics:    true,
			ShaderImageFloat32AtomicAdd:  true,
		},
	},
	{
		name: "VK_EXT_shader_atomic_float2",
		features: &vk.PhysicalDeviceShaderAtomicFloat2FeaturesEXT{
			ShaderBufferFloat16Atomics:      true,
			ShaderBufferFloat16AtomicAdd:    true,
			ShaderBufferFloat16AtomicMinMax: true,
			ShaderBufferFloat32AtomicMinMax: true,
			ShaderBufferFloat64AtomicMinMax: true,
			ShaderSharedFloat16Atomics:      true,
			ShaderSharedFloat16AtomicAdd:    true,
			ShaderSharedFloat16AtomicMinMax: true,
			ShaderSharedFloat32AtomicMinMax: true,
			ShaderSharedFloat64AtomicMinMax: true,
			ShaderImageFloat32AtomicMinMax:  true,
		},
	},
	{
		name:     "VK_EXT_shader_image_atomic_int64",
		features: &vk.PhysicalDeviceShaderImageAtomicInt64FeaturesEXT{ShaderImageInt64Atomics: true},
	},
	{
		name:     "VK_KHR_shader_maximal_reconvergence",
		features: &vk.PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR{ShaderMaximalReconvergence: true},
	},
	{
		name:     "VK_KHR_shader_quad_control",
		features: &vk.PhysicalDeviceShaderQuadControlFeaturesKHR{ShaderQuadControl: true},
	},
	{
		name: "VK_KHR_shader_relaxed_extended_instruction",
		features: &vk.PhysicalDeviceShaderRelaxedExtendedInstructionFeaturesKHR{
			ShaderRelaxedExtendedInstruction: true,
		},
	},
	{
		name:     "VK_EXT_shader_replicated_composites",
		features: &vk.PhysicalDeviceShaderReplicatedCompositesFeaturesEXT{ShaderReplicatedComposites: true},
	},
	{name: "VK_EXT_shader_stencil_export"},
	{name: "VK_EXT_shader_subgroup_ballot"},
	{name: "VK_EXT_shader_subgroup_vote"},
	{
		name: "VK_KHR_shader_subgroup_uniform_control_flow",
		features: &vk.PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR{
			ShaderSubgroupUniformControlFlow: true,
		},
	},
	{
		name: "VK_KHR_workgroup_memory_explicit_layout",
		features: &vk.PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR{
			WorkgroupMemoryExplicitLayout:                  true,
			WorkgroupMemoryExplicitLayoutScalarBlockLayout: true,
			WorkgroupMemoryExplicitLayout8BitAccess:        true,
			WorkgroupMemoryExplicitLayout16BitAccess:       true,
		},
	},
}
