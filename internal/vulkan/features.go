package vulkan

import (
	"reflect"
	"sync"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// The features of each version of Vulkan. Those of other extensions are beside their names, in extensions*.go.

var features10 = vk.PhysicalDeviceFeatures{
	RobustBufferAccess:        true,
	FullDrawIndexUint32:       true,
	MultiDrawIndirect:         true,
	DrawIndirectFirstInstance: true,

	GeometryShader:                         true,
	TessellationShader:                     true,
	ShaderTessellationAndGeometryPointSize: true,

	MultiViewport:           true,
	DepthClamp:              true,
	DepthBiasClamp:          true,
	DepthBounds:             true,
	FillModeNonSolid:        true,
	WideLines:               true,
	LargePoints:             true,
	SampleRateShading:       true,
	VariableMultisampleRate: true,
	AlphaToOne:              true,
	IndependentBlend:        true,
	DualSrcBlend:            true,
	LogicOp:                 true,

	OcclusionQueryPrecise:   true,
	PipelineStatisticsQuery: true,
	InheritedQueries:        true,

	ImageCubeArray:             true,
	SamplerAnisotropy:          true,
	TextureCompressionETC2:     true,
	TextureCompressionASTC_LDR: true,
	TextureCompressionBC:       true,

	VertexPipelineStoresAndAtomics:          true,
	FragmentStoresAndAtomics:                true,
	ShaderImageGatherExtended:               true,
	ShaderStorageImageExtendedFormats:       true,
	ShaderStorageImageMultisample:           true,
	ShaderStorageImageReadWithoutFormat:     true,
	ShaderStorageImageWriteWithoutFormat:    true,
	ShaderUniformBufferArrayDynamicIndexing: true,
	ShaderSampledImageArrayDynamicIndexing:  true,
	ShaderStorageBufferArrayDynamicIndexing: true,
	ShaderStorageImageArrayDynamicIndexing:  true,
	ShaderClipDistance:                      true,
	ShaderCullDistance:                      true,
	ShaderFloat64:                           true,
	ShaderInt64:                             true,
	ShaderInt16:                             true,
	ShaderResourceMinLod:                    true,
}

var features11 = vk.PhysicalDeviceVulkan11Features{
	SamplerYcbcrConversion:             true,
	StorageBuffer16BitAccess:           true,
	UniformAndStorageBuffer16BitAccess: true,
	StoragePushConstant16:              true,
	StorageInputOutput16:               true,
	Multiview:                          true,
	MultiviewGeometryShader:            true,
	MultiviewTessellationShader:        true,
	VariablePointersStorageBuffer:      true,
	VariablePointers:                   true,
	ShaderDrawParameters:               true,
}

var features12 = vk.PhysicalDeviceVulkan12Features{
	SamplerMirrorClampToEdge:    true,
	SamplerFilterMinmax:         true,
	DrawIndirectCount:           true,
	ImagelessFramebuffer:        true,
	SeparateDepthStencilLayouts: true,
	HostQueryReset:              true,
	TimelineSemaphore:           true,
	BufferDeviceAddress:         true,

	ShaderOutputViewportIndex:         true,
	ShaderOutputLayer:                 true,
	StorageBuffer8BitAccess:           true,
	UniformAndStorageBuffer8BitAccess: true,
	StoragePushConstant8:              true,
	ShaderBufferInt64Atomics:          true,
	ShaderSharedInt64Atomics:          true,
	ShaderFloat16:                     true,
	ShaderInt8:                        true,
	ScalarBlockLayout:                 true,
	UniformBufferStandardLayout:       true,
	ShaderSubgroupExtendedTypes:       true,
	SubgroupBroadcastDynamicId:        true,

	VulkanMemoryModel:                             true,
	VulkanMemoryModelDeviceScope:                  true,
	VulkanMemoryModelAvailabilityVisibilityChains: true,

	DescriptorIndexing:                                 true,
	ShaderInputAttachmentArrayDynamicIndexing:          true,
	ShaderUniformTexelBufferArrayDynamicIndexing:       true,
	ShaderStorageTexelBufferArrayDynamicIndexing:       true,
	ShaderUniformBufferArrayNonUniformIndexing:         true,
	ShaderSampledImageArrayNonUniformIndexing:          true,
	ShaderStorageBufferArrayNonUniformIndexing:         true,
	ShaderStorageImageArrayNonUniformIndexing:          true,
	ShaderInputAttachmentArrayNonUniformIndexing:       true,
	ShaderUniformTexelBufferArrayNonUniformIndexing:    true,
	ShaderStorageTexelBufferArrayNonUniformIndexing:    true,
	DescriptorBindingUniformBufferUpdateAfterBind:      true,
	DescriptorBindingSampledImageUpdateAfterBind:       true,
	DescriptorBindingStorageImageUpdateAfterBind:       true,
	DescriptorBindingStorageBufferUpdateAfterBind:      true,
	DescriptorBindingUniformTexelBufferUpdateAfterBind: true,
	DescriptorBindingStorageTexelBufferUpdateAfterBind: true,
	DescriptorBindingUpdateUnusedWhilePending:          true,
	DescriptorBindingPartiallyBound:                    true,
	DescriptorBindingVariableDescriptorCount:           true,
	RuntimeDescriptorArray:                             true,
}

var features13 = vk.PhysicalDeviceVulkan13Features{
	RobustImageAccess:                   true,
	PipelineCreationCacheControl:        true,
	PrivateData:                         true,
	ShaderDemoteToHelperInvocation:      true,
	ShaderTerminateInvocation:           true,
	SubgroupSizeControl:                 true,
	ComputeFullSubgroups:                true,
	Synchronization2:                    true,
	TextureCompressionASTC_HDR:          true,
	ShaderZeroInitializeWorkgroupMemory: true,
	DynamicRendering:                    true,
	ShaderIntegerDotProduct:             true,
	Maintenance4:                        true,

	InlineUniformBlock: true,
	DescriptorBindingInlineUniformBlockUpdateAfterBind: true,
}

var features14 = vk.PhysicalDeviceVulkan14Features{
	HostImageCopy:                          true,
	GlobalPriorityQuery:                    true,
	ShaderSubgroupRotate:                   true,
	ShaderSubgroupRotateClustered:          true,
	ShaderFloatControls2:                   true,
	ShaderExpectAssume:                     true,
	RectangularLines:                       true,
	BresenhamLines:                         true,
	SmoothLines:                            true,
	StippledSmoothLines:                    true,
	StippledRectangularLines:               true,
	StippledBresenhamLines:                 true,
	VertexAttributeInstanceRateDivisor:     true,
	VertexAttributeInstanceRateZeroDivisor: true,
	IndexTypeUint8:                         true,
	DynamicRenderingLocalRead:              true,
	Maintenance5:                           true,
	Maintenance6:                           true,
	PipelineRobustness:                     true,
	PushDescriptor:                         true,
}

// allFeatures holds every struct that can extend VkPhysicalDeviceFeatures2.
var allFeatures = sync.OnceValue(func() vk.Chain {
	versions := vk.Chain{&features11, &features12, &features13, &features14}
	chain := append(vk.Chain{
		&vk.PhysicalDeviceProtectedMemoryFeatures{},
		&vk.PhysicalDevicePipelineProtectedAccessFeatures{},
	}, versions...)
	for _, e := range extensions {
		if e.features != nil {
			chain = append(chain, withCoreFields(e.features, versions))
		}
	}
	return chain
})

// withCoreFields copies an extension's struct. Where a version of Vulkan has taken a field over, its value is used,
// so that the two ways to ask cannot disagree.
func withCoreFields(link vk.Link, versions vk.Chain) vk.Link {
	own := reflect.ValueOf(link).Elem()
	merged := reflect.New(own.Type())
	merged.Elem().Set(own)
	for field, value := range merged.Elem().Fields() {
		for _, version := range versions {
			core := reflect.ValueOf(version).Elem().FieldByName(field.Name)
			if core.IsValid() {
				value.Set(core)
			}
		}
	}
	return merged.Interface().(vk.Link)
}

// offersFeatures reports whether the device has all that a program asks for in one struct of its chain.
func offersFeatures(wanted vk.Link) bool {
	if core, ok := wanted.(*vk.PhysicalDeviceFeatures2); ok {
		return isSubset(reflect.ValueOf(core.Features), reflect.ValueOf(features10))
	}
	asked := reflect.ValueOf(wanted).Elem()
	for _, link := range allFeatures() {
		offered := reflect.ValueOf(link).Elem()
		if offered.Type() == asked.Type() {
			return isSubset(asked, offered)
		}
	}
	return true
}

// isSubset compares two structs of features, of one type.
func isSubset(asked, offered reflect.Value) bool {
	for i := range asked.NumField() {
		if asked.Field(i).Bool() && !offered.Field(i).Bool() {
			return false
		}
	}
	return true
}
