package vulkan

import (
	"math"
	"sync"

	"github.com/spvrun/spvrun/internal/vulkan/shim"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// Nothing here follows the machine: a program that chooses its way by what it is told must choose alike everywhere.

// A UUID is any 16 bytes. These never change, since no cache holds compiled code.
var (
	deviceUUID = [vk.UUIDSize]byte([]byte("spvrun-device-01"))
	driverUUID = [vk.UUIDSize]byte([]byte("spvrun-driver-01"))
	cacheUUID  = [vk.UUIDSize]byte([]byte("spvrun-caches-01"))
)

const (
	defaultSubgroupSize = 32
	minSubgroupSize     = 4
	maxSubgroupSize     = 64

	shaderStages = vk.ShaderStageAllGraphics | vk.ShaderStageCompute

	subgroupOperations = vk.SubgroupFeatureBasic | vk.SubgroupFeatureVote | vk.SubgroupFeatureArithmetic |
		vk.SubgroupFeatureBallot | vk.SubgroupFeatureShuffle | vk.SubgroupFeatureShuffleRelative |
		vk.SubgroupFeatureClustered | vk.SubgroupFeatureQuad | vk.SubgroupFeatureRotate |
		vk.SubgroupFeatureRotateClustered
)

// The vendor, device and driver IDs stay zero: only Khronos and the PCI-SIG give those out.
var properties10 = vk.PhysicalDeviceProperties{
	ApiVersion:        shim.APIVersion(),
	DriverVersion:     vk.MakeVersion(0, 1, 0),
	DeviceType:        vk.PhysicalDeviceTypeCPU,
	DeviceName:        "spvrun",
	PipelineCacheUUID: cacheUUID,
	Limits:            limits,
}

var properties11 = vk.PhysicalDeviceVulkan11Properties{
	DeviceUUID:                  deviceUUID,
	DriverUUID:                  driverUUID,
	SubgroupSize:                defaultSubgroupSize,
	SubgroupSupportedStages:     shaderStages,
	SubgroupSupportedOperations: subgroupOperations,
	PointClippingBehavior:       vk.PointClippingBehaviorUserClipPlanesOnly,
	MaxMultiviewViewCount:       8,
	MaxMultiviewInstanceIndex:   math.MaxInt32,
	MaxPerSetDescriptors:        maxDescriptors,
	MaxMemoryAllocationSize:     maxAllocationSize,

	SubgroupQuadOperationsInAllStages: true,
}

var properties12 = vk.PhysicalDeviceVulkan12Properties{
	DriverName: "spvrun",
	DriverInfo: "a GPU in Go",

	DenormBehaviorIndependence:            vk.ShaderFloatControlsIndependenceAll,
	RoundingModeIndependence:              vk.ShaderFloatControlsIndependenceAll,
	ShaderSignedZeroInfNanPreserveFloat16: true,
	ShaderSignedZeroInfNanPreserveFloat32: true,
	ShaderSignedZeroInfNanPreserveFloat64: true,
	ShaderDenormPreserveFloat16:           true,
	ShaderDenormPreserveFloat32:           true,
	ShaderDenormPreserveFloat64:           true,
	ShaderDenormFlushToZeroFloat16:        true,
	ShaderDenormFlushToZeroFloat32:        true,
	ShaderDenormFlushToZeroFloat64:        true,
	ShaderRoundingModeRTZFloat16:          true,
	ShaderRoundingModeRTZFloat32:          true,
	ShaderRoundingModeRTZFloat64:          true,
	ShaderRoundingModeRTEFloat16:          true,
	ShaderRoundingModeRTEFloat32:          true,
	ShaderRoundingModeRTEFloat64:          true,

	RobustBufferAccessUpdateAfterBind:                    true,
	MaxUpdateAfterBindDescriptorsInAllPools:              math.MaxUint32,
	MaxPerStageDescriptorUpdateAfterBindSamplers:         maxDescriptors,
	MaxPerStageDescriptorUpdateAfterBindUniformBuffers:   maxDescriptors,
	MaxPerStageDescriptorUpdateAfterBindStorageBuffers:   maxDescriptors,
	MaxPerStageDescriptorUpdateAfterBindSampledImages:    maxDescriptors,
	MaxPerStageDescriptorUpdateAfterBindStorageImages:    maxDescriptors,
	MaxPerStageDescriptorUpdateAfterBindInputAttachments: maxDescriptors,
	MaxPerStageUpdateAfterBindResources:                  maxDescriptors,
	MaxDescriptorSetUpdateAfterBindSamplers:              maxDescriptors,
	MaxDescriptorSetUpdateAfterBindUniformBuffers:        maxDescriptors,
	MaxDescriptorSetUpdateAfterBindUniformBuffersDynamic: maxDynamicBuffers,
	MaxDescriptorSetUpdateAfterBindStorageBuffers:        maxDescriptors,
	MaxDescriptorSetUpdateAfterBindStorageBuffersDynamic: maxDynamicBuffers,
	MaxDescriptorSetUpdateAfterBindSampledImages:         maxDescriptors,
	MaxDescriptorSetUpdateAfterBindStorageImages:         maxDescriptors,
	MaxDescriptorSetUpdateAfterBindInputAttachments:      maxDescriptors,

	SupportedDepthResolveModes:   vk.ResolveModeSampleZero,
	SupportedStencilResolveModes: vk.ResolveModeSampleZero,
	IndependentResolveNone:       true,
	IndependentResolve:           true,

	FilterMinmaxSingleComponentFormats:  true,
	FilterMinmaxImageComponentMapping:   true,
	MaxTimelineSemaphoreValueDifference: math.MaxUint64,
	FramebufferIntegerColorSampleCounts: sampleCounts,
}

var properties13 = vk.PhysicalDeviceVulkan13Properties{
	MinSubgroupSize:              minSubgroupSize,
	MaxSubgroupSize:              maxSubgroupSize,
	MaxComputeWorkgroupSubgroups: maxInvocations / minSubgroupSize,
	RequiredSubgroupSizeStages:   vk.ShaderStageCompute,

	MaxInlineUniformBlockSize:                               maxInlineBlockSize,
	MaxPerStageDescriptorInlineUniformBlocks:                maxInlineBlocks,
	MaxPerStageDescriptorUpdateAfterBindInlineUniformBlocks: maxInlineBlocks,
	MaxDescriptorSetInlineUniformBlocks:                     maxInlineBlocks,
	MaxDescriptorSetUpdateAfterBindInlineUniformBlocks:      maxInlineBlocks,
	MaxInlineUniformTotalSize:                               maxInlineBlocks * maxInlineBlockSize,

	StorageTexelBufferOffsetAlignmentBytes:       bufferAlignment,
	StorageTexelBufferOffsetSingleTexelAlignment: true,
	UniformTexelBufferOffsetAlignmentBytes:       bufferAlignment,
	UniformTexelBufferOffsetSingleTexelAlignment: true,
	MaxBufferSize: maxBufferSize,
}

var properties14 = vk.PhysicalDeviceVulkan14Properties{
	CopySrcLayouts:                  hostCopyLayouts,
	CopyDstLayouts:                  hostCopyLayouts,
	OptimalTilingLayoutUUID:         [16]byte([]byte("spvrun, no gaps.")),
	IdenticalMemoryTypeRequirements: true,

	LineSubPixelPrecisionBits:    8,
	MaxVertexAttribDivisor:       math.MaxUint32,
	SupportsNonZeroFirstInstance: true,
	MaxPushDescriptors:           32,

	DynamicRenderingLocalReadDepthStencilAttachments: true,
	DynamicRenderingLocalReadMultisampledAttachments: true,

	EarlyFragmentSampleMaskTestBeforeSampleCounting: true,
	DepthStencilSwizzleOneSupport:                   true,
	BlockTexelViewCompatibleMultipleLayers:          true,
	MaxCombinedImageSamplerDescriptorCount:          1,

	DefaultRobustnessStorageBuffers: vk.PipelineRobustnessBufferBehaviorRobustBufferAccess,
	DefaultRobustnessUniformBuffers: vk.PipelineRobustnessBufferBehaviorRobustBufferAccess,
	DefaultRobustnessVertexInputs:   vk.PipelineRobustnessBufferBehaviorRobustBufferAccess,
	DefaultRobustnessImages:         vk.PipelineRobustnessImageBehaviorRobustImageAccess2,
}

// allProperties holds every struct that can extend VkPhysicalDeviceProperties2.
var allProperties = sync.OnceValue(func() vk.Chain {
	versions := vk.Chain{&properties11, &properties12, &properties13, &properties14}
	chain := vk.Chain{
		&vk.PhysicalDeviceProtectedMemoryProperties{},
		&vk.PhysicalDeviceLayeredApiPropertiesListKHR{},
		withCoreFields(&vk.PhysicalDeviceIDProperties{}, versions),
		&vk.PhysicalDeviceSubgroupProperties{
			SubgroupSize:              properties11.SubgroupSize,
			SupportedStages:           properties11.SubgroupSupportedStages,
			SupportedOperations:       properties11.SubgroupSupportedOperations,
			QuadOperationsInAllStages: properties11.SubgroupQuadOperationsInAllStages,
		},
	}
	for _, e := range extensions {
		if e.properties != nil {
			chain = append(chain, withCoreFields(e.properties, versions))
		}
	}
	return append(chain, versions...)
})
