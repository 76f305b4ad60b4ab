package vulkan

import (
	"math"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

const (
	maxImageSide   = 16384
	maxVolumeSide  = 2048
	maxImageLayers = 2048
	// This is the least that Vulkan allows. It is an upper bound: images that come close may fail too.
	maxImageBytes = 1 << 31

	// Shaders reach a buffer through 32-bit offsets, which are signed.
	maxBufferSize     = 1<<31 - 256
	maxAllocationSize = 1 << 32
	// bufferAlignment suits the widest scalar and a vector of four floats.
	bufferAlignment = 16
	// memoryAlignment is a cache line, so that workers on neighbouring resources share none.
	memoryAlignment = 64

	maxObjects         = 1 << 20
	maxDescriptors     = 1 << 20
	maxSets            = 8
	maxDynamicBuffers  = 16
	maxInlineBlocks    = 8
	maxInlineBlockSize = 4096
	maxPushConstants   = 256

	maxVertexBuffers    = 32
	maxVertexAttributes = 32
	maxFeedbackBuffers  = stage.MaxFeedbackBuffers
	maxStreams          = stage.MaxStreams
	maxPatchSize        = 32
	maxVaryings         = 128
	maxViewports        = fixed.MaxViewports
	maxColorAttachments = 8
	maxInvocations      = 1024

	sampleCounts = vk.SampleCount1 | vk.SampleCount2 | vk.SampleCount4 | vk.SampleCount8
)

var limits = vk.PhysicalDeviceLimits{
	MaxImageDimension1D:       maxImageSide,
	MaxImageDimension2D:       maxImageSide,
	MaxImageDimension3D:       maxVolumeSide,
	MaxImageDimensionCube:     maxImageSide,
	MaxImageArrayLayers:       maxImageLayers,
	MaxTexelBufferElements:    1 << 27,
	MaxUniformBufferRange:     65536,
	MaxStorageBufferRange:     maxBufferSize,
	MaxPushConstantsSize:      maxPushConstants,
	MaxMemoryAllocationCount:  32768,
	MaxSamplerAllocationCount: maxObjects,
	BufferImageGranularity:    1,

	MaxBoundDescriptorSets:                maxSets,
	MaxPerStageDescriptorSamplers:         maxDescriptors,
	MaxPerStageDescriptorUniformBuffers:   maxDescriptors,
	MaxPerStageDescriptorStorageBuffers:   maxDescriptors,
	MaxPerStageDescriptorSampledImages:    maxDescriptors,
	MaxPerStageDescriptorStorageImages:    maxDescriptors,
	MaxPerStageDescriptorInputAttachments: maxDescriptors,
	MaxPerStageResources:                  maxDescriptors,
	MaxDescriptorSetSamplers:              maxDescriptors,
	MaxDescriptorSetUniformBuffers:        maxDescriptors,
	MaxDescriptorSetUniformBuffersDynamic: maxDynamicBuffers,
	MaxDescriptorSetStorageBuffers:        maxDescriptors,
	MaxDescriptorSetStorageBuffersDynamic: maxDynamicBuffers,
	MaxDescriptorSetSampledImages:         maxDescriptors,
	MaxDescriptorSetStorageImages:         maxDescriptors,
	MaxDescriptorSetInputAttachments:      maxDescriptors,

	MaxVertexInputAttributes:      maxVertexAttributes,
	MaxVertexInputBindings:        maxVertexBuffers,
	MaxVertexInputAttributeOffset: 2047,
	MaxVertexInputBindingStride:   2048,
	MaxVertexOutputComponents:     maxVaryings,
	MaxDrawIndexedIndexValue:      math.MaxUint32,
	MaxDrawIndirectCount:          math.MaxUint32,
	MaxClipDistances:              8,
	MaxCullDistances:              8,

	MaxCombinedClipAndCullDistances: 8,

	MaxTessellationGenerationLevel:                  64,
	MaxTessellationPatchSize:                        maxPatchSize,
	MaxTessellationControlPerVertexInputComponents:  maxVaryings,
	MaxTessellationControlPerVertexOutputComponents: maxVaryings,
	MaxTessellationControlPerPatchOutputComponents:  maxVaryings,
	MaxTessellationControlTotalOutputComponents:     maxPatchSize * maxVaryings,
	MaxTessellationEvaluationInputComponents:        maxVaryings,
	MaxTessellationEvaluationOutputComponents:       maxVaryings,

	MaxGeometryShaderInvocations:     32,
	MaxGeometryInputComponents:       maxVaryings,
	MaxGeometryOutputComponents:      maxVaryings,
	MaxGeometryOutputVertices:        1024,
	MaxGeometryTotalOutputComponents: 1024,

	MaxFragmentInputComponents:         maxVaryings,
	MaxFragmentOutputAttachments:       maxColorAttachments,
	MaxFragmentDualSrcAttachments:      1,
	MaxFragmentCombinedOutputResources: maxDescriptors,

	MaxComputeSharedMemorySize:     65536,
	MaxComputeWorkGroupCount:       [3]uint32{65535, 65535, 65535},
	MaxComputeWorkGroupInvocations: maxInvocations,
	MaxComputeWorkGroupSize:        [3]uint32{maxInvocations, maxInvocations, maxInvocations},

	SubTexelPrecisionBits: 8,
	MipmapPrecisionBits:   8,
	MaxSamplerLodBias:     16,
	MaxSamplerAnisotropy:  16,
	MinTexelOffset:        -32,
	MaxTexelOffset:        31,
	MinTexelGatherOffset:  -32,
	MaxTexelGatherOffset:  31,

	MaxViewports:          maxViewports,
	MaxViewportDimensions: [2]uint32{maxImageSide, maxImageSide},
	ViewportBoundsRange:   [2]float32{-2 * maxImageSide, 2*maxImageSide - 1},
	ViewportSubPixelBits:  8,
	SubPixelPrecisionBits: 8,
	PointSizeRange:        [2]float32{1, 2048},
	LineWidthRange:        [2]float32{1, 255}, // a smooth line that hides a whole target would show no edge
	PointSizeGranularity:  1.0 / 128,
	LineWidthGranularity:  1.0 / 128,
	StrictLines:           true,

	MinInterpolationOffset:          -0.5,
	MaxInterpolationOffset:          0.5 - 1.0/256,
	SubPixelInterpolationOffsetBits: 8,

	MaxFramebufferWidth:  maxImageSide,
	MaxFramebufferHeight: maxImageSide,
	MaxFramebufferLayers: maxImageLayers,
	MaxColorAttachments:  maxColorAttachments,

	FramebufferColorSampleCounts:         sampleCounts,
	FramebufferDepthSampleCounts:         sampleCounts,
	FramebufferStencilSampleCounts:       sampleCounts,
	FramebufferNoAttachmentsSampleCounts: sampleCounts,
	SampledImageColorSampleCounts:        sampleCounts,
	SampledImageIntegerSampleCounts:      sampleCounts,
	SampledImageDepthSampleCounts:        sampleCounts,
	SampledImageStencilSampleCounts:      sampleCounts,
	StorageImageSampleCounts:             sampleCounts,
	MaxSampleMaskWords:                   1,
	StandardSampleLocations:              true,

	MinMemoryMapAlignment:              memoryAlignment,
	MinTexelBufferOffsetAlignment:      bufferAlignment,
	MinUniformBufferOffsetAlignment:    bufferAlignment,
	MinStorageBufferOffsetAlignment:    bufferAlignment,
	OptimalBufferCopyOffsetAlignment:   1,
	OptimalBufferCopyRowPitchAlignment: 1,
	NonCoherentAtomSize:                memoryAlignment,

	TimestampComputeAndGraphics: true,
	TimestampPeriod:             1,
	DiscreteQueuePriorities:     2,
}
