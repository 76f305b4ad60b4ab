package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// A stateItem is a piece of drawState that comes whole from a pipeline, or else from commands.
type stateItem struct {
	part vk.GraphicsPipelineLibraryFlagsEXT
	// Any of dynamic leaves it to commands.
	dynamic []vk.DynamicState
	copy    func(to, from *drawState)
}

func unless(dynamic ...vk.DynamicState) []vk.DynamicState { return dynamic }

var stateItems = []stateItem{
	{vertexInputPart, unless(vk.DynamicStateVertexInputEXT), func(to, from *drawState) {
		to.input = from.input
	}},
	{
		vertexInputPart, unless(vk.DynamicStateVertexInputEXT, vk.DynamicStateVertexInputBindingStride),
		func(to, from *drawState) { to.strides = from.strides },
	},
	{vertexInputPart, unless(vk.DynamicStatePrimitiveTopology), func(to, from *drawState) {
		to.modes.Topology = from.modes.Topology
	}},
	{vertexInputPart, unless(vk.DynamicStatePrimitiveRestartEnable), func(to, from *drawState) {
		to.modes.Restart = from.modes.Restart
	}},

	{preRasterizationPart, unless(vk.DynamicStatePatchControlPointsEXT), func(to, from *drawState) {
		to.modes.PatchVertices = from.modes.PatchVertices
	}},
	{preRasterizationPart, unless(vk.DynamicStateTessellationDomainOriginEXT), func(to, from *drawState) {
		to.modes.DomainLowerLeft = from.modes.DomainLowerLeft
	}},
	{preRasterizationPart, unless(vk.DynamicStateRasterizationStreamEXT), func(to, from *drawState) {
		to.modes.RasterizedStream = from.modes.RasterizedStream
	}},
	{preRasterizationPart, unless(vk.DynamicStateViewportWithCount), func(to, from *drawState) {
		to.viewCount = from.viewCount
	}},
	{
		preRasterizationPart, unless(vk.DynamicStateViewport, vk.DynamicStateViewportWithCount),
		func(to, from *drawState) { to.viewports = from.viewports },
	},
	{preRasterizationPart, unless(vk.DynamicStateScissor, vk.DynamicStateScissorWithCount), func(to, from *drawState) {
		to.scissors = from.scissors
	}},
	{preRasterizationPart, unless(vk.DynamicStateDepthClipNegativeOneToOneEXT), func(to, from *drawState) {
		to.modes.Raster.NegativeOneToOne = from.modes.Raster.NegativeOneToOne
	}},
	{preRasterizationPart, unless(vk.DynamicStateDepthClampEnableEXT), func(to, from *drawState) {
		to.modes.Raster.DepthClamp = from.modes.Raster.DepthClamp
	}},
	{preRasterizationPart, unless(vk.DynamicStateDepthClipEnableEXT), func(to, from *drawState) {
		to.hasDepthClip = from.hasDepthClip
		to.modes.Raster.DepthClip = from.modes.Raster.DepthClip
	}},
	{preRasterizationPart, unless(vk.DynamicStateRasterizerDiscardEnable), func(to, from *drawState) {
		to.modes.Raster.Discard = from.modes.Raster.Discard
	}},
	{preRasterizationPart, unless(vk.DynamicStatePolygonModeEXT), func(to, from *drawState) {
		to.modes.Raster.PolygonMode = from.modes.Raster.PolygonMode
	}},
	{preRasterizationPart, unless(vk.DynamicStateCullMode), func(to, from *drawState) {
		to.modes.Cull = from.modes.Cull
	}},
	{preRasterizationPart, unless(vk.DynamicStateFrontFace), func(to, from *drawState) {
		to.modes.Clockwise = from.modes.Clockwise
	}},
	{preRasterizationPart, unless(vk.DynamicStateProvokingVertexModeEXT), func(to, from *drawState) {
		to.modes.Raster.ProvokingLast = from.modes.Raster.ProvokingLast
	}},
	{preRasterizationPart, unless(vk.DynamicStateDepthBiasEnable), func(to, from *drawState) {
		to.hasDepthBias = from.hasDepthBias
	}},
	{preRasterizationPart, unless(vk.DynamicStateDepthBias), func(to, from *drawState) {
		to.numbers.DepthBias = from.numbers.DepthBias
	}},
	{preRasterizationPart, unless(vk.DynamicStateLineWidth), func(to, from *drawState) {
		to.numbers.LineWidth = from.numbers.LineWidth
	}},
	{preRasterizationPart, unless(vk.DynamicStateLineRasterizationModeEXT), func(to, from *drawState) {
		to.modes.Raster.LineMode = from.modes.Raster.LineMode
	}},
	{preRasterizationPart, unless(vk.DynamicStateLineStippleEnableEXT), func(to, from *drawState) {
		to.modes.Raster.Stippled = from.modes.Raster.Stippled
	}},
	{preRasterizationPart, unless(vk.DynamicStateLineStipple), func(to, from *drawState) {
		to.numbers.Stipple = from.numbers.Stipple
	}},

	{fragmentShaderPart, unless(vk.DynamicStateDepthTestEnable), func(to, from *drawState) {
		to.modes.Output.Depth.Test = from.modes.Output.Depth.Test
	}},
	{fragmentShaderPart, unless(vk.DynamicStateDepthWriteEnable), func(to, from *drawState) {
		to.modes.Output.Depth.Write = from.modes.Output.Depth.Write
	}},
	{fragmentShaderPart, unless(vk.DynamicStateDepthCompareOp), func(to, from *drawState) {
		to.modes.Output.Depth.Compare = from.modes.Output.Depth.Compare
	}},
	{fragmentShaderPart, unless(vk.DynamicStateDepthBoundsTestEnable), func(to, from *drawState) {
		to.modes.Output.Depth.Bounds = from.modes.Output.Depth.Bounds
	}},
	{fragmentShaderPart, unless(vk.DynamicStateDepthBounds), func(to, from *drawState) {
		to.numbers.MinDepthBound = from.numbers.MinDepthBound
		to.numbers.MaxDepthBound = from.numbers.MaxDepthBound
	}},
	{fragmentShaderPart, unless(vk.DynamicStateStencilTestEnable), func(to, from *drawState) {
		to.modes.Output.Stencil.Test = from.modes.Output.Stencil.Test
	}},
	{fragmentShaderPart, unless(vk.DynamicStateStencilOp), func(to, from *drawState) {
		to.modes.Output.Stencil.Front = from.modes.Output.Stencil.Front
		to.modes.Output.Stencil.Back = from.modes.Output.Stencil.Back
	}},
	{fragmentShaderPart, unless(vk.DynamicStateStencilCompareMask), func(to, from *drawState) {
		to.numbers.Front.CompareMask = from.numbers.Front.CompareMask
		to.numbers.Back.CompareMask = from.numbers.Back.CompareMask
	}},
	{fragmentShaderPart, unless(vk.DynamicStateStencilWriteMask), func(to, from *drawState) {
		to.numbers.Front.WriteMask = from.numbers.Front.WriteMask
		to.numbers.Back.WriteMask = from.numbers.Back.WriteMask
	}},
	{fragmentShaderPart, unless(vk.DynamicStateStencilReference), func(to, from *drawState) {
		to.numbers.Front.Reference = from.numbers.Front.Reference
		to.numbers.Back.Reference = from.numbers.Back.Reference
	}},

	{fragmentOutputPart, nil, func(to, from *drawState) {
		to.pipelineOnly = from.pipelineOnly
	}},
	{fragmentOutputPart, unless(vk.DynamicStateRasterizationSamplesEXT), func(to, from *drawState) {
		to.modes.Samples = from.modes.Samples
	}},
	{fragmentOutputPart, unless(vk.DynamicStateSampleMaskEXT), func(to, from *drawState) {
		to.modes.Output.SampleMask = from.modes.Output.SampleMask
	}},
	{fragmentOutputPart, unless(vk.DynamicStateAlphaToCoverageEnableEXT), func(to, from *drawState) {
		to.modes.Output.AlphaToCoverage = from.modes.Output.AlphaToCoverage
	}},
	{fragmentOutputPart, unless(vk.DynamicStateAlphaToOneEnableEXT), func(to, from *drawState) {
		to.modes.Output.AlphaToOne = from.modes.Output.AlphaToOne
	}},
	{fragmentOutputPart, unless(vk.DynamicStateLogicOpEnableEXT), func(to, from *drawState) {
		to.modes.Output.Logic = from.modes.Output.Logic
	}},
	{fragmentOutputPart, unless(vk.DynamicStateLogicOpEXT), func(to, from *drawState) {
		to.modes.Output.LogicOp = from.modes.Output.LogicOp
	}},
	{fragmentOutputPart, unless(vk.DynamicStateColorBlendEnableEXT), func(to, from *drawState) {
		to.blendEnables = from.blendEnables
	}},
	{fragmentOutputPart, unless(vk.DynamicStateColorBlendEquationEXT), func(to, from *drawState) {
		to.equations = from.equations
	}},
	{fragmentOutputPart, unless(vk.DynamicStateColorWriteMaskEXT), func(to, from *drawState) {
		to.writeMasks = from.writeMasks
	}},
	{fragmentOutputPart, unless(vk.DynamicStateColorWriteEnableEXT), func(to, from *drawState) {
		to.disabledColors = from.disabledColors
	}},
	{fragmentOutputPart, unless(vk.DynamicStateBlendConstants), func(to, from *drawState) {
		to.numbers.BlendConstants = from.numbers.BlendConstants
	}},
}
