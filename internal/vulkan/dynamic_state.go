package vulkan

import (
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/raster"
)

// edit returns the state of later draws, for a command to change.
func (b *commandBuffer) edit() *drawState {
	b.isStateCurrent = false
	return &b.state
}

func setFaces[T any](faces vk.StencilFaceFlags, front, back *T, value T) {
	if faces&vk.StencilFaceFront != 0 {
		*front = value
	}
	if faces&vk.StencilFaceBack != 0 {
		*back = value
	}
}

func setColors[T any](to *[maxColorAttachments]T, first uint32, values []T) {
	copy(slots(to[:], first, len(values), "maxColorAttachments"), values)
}

func (b *commandBuffer) CmdSetViewport(c *vk.CmdSetViewport) error {
	b.edit().setViewports(c.FirstViewport, c.Viewports)
	return nil
}

func (b *commandBuffer) CmdSetViewportWithCount(c *vk.CmdSetViewportWithCount) error {
	b.edit().setViewCount(len(c.Viewports))
	b.edit().setViewports(0, c.Viewports)
	return nil
}

func (b *commandBuffer) CmdSetScissor(c *vk.CmdSetScissor) error {
	b.edit().setScissors(c.FirstScissor, c.Scissors)
	return nil
}

func (b *commandBuffer) CmdSetScissorWithCount(c *vk.CmdSetScissorWithCount) error {
	b.edit().setScissors(0, c.Scissors)
	return nil
}

func (b *commandBuffer) CmdSetVertexInputEXT(c *vk.CmdSetVertexInputEXT) error {
	b.edit().setVertexInput(c.VertexBindingDescriptions, c.VertexAttributeDescriptions)
	return nil
}

func (b *commandBuffer) CmdSetPrimitiveTopology(c *vk.CmdSetPrimitiveTopology) error {
	b.edit().setTopology(c.PrimitiveTopology)
	return nil
}

func (b *commandBuffer) CmdSetPrimitiveRestartEnable(c *vk.CmdSetPrimitiveRestartEnable) error {
	b.edit().modes.Restart = c.PrimitiveRestartEnable
	return nil
}

func (b *commandBuffer) CmdSetPatchControlPointsEXT(c *vk.CmdSetPatchControlPointsEXT) error {
	b.edit().setPatchSize(c.PatchControlPoints)
	return nil
}

func (b *commandBuffer) CmdSetTessellationDomainOriginEXT(c *vk.CmdSetTessellationDomainOriginEXT) error {
	b.edit().modes.DomainLowerLeft = c.DomainOrigin == vk.TessellationDomainOriginLowerLeft
	return nil
}

func (b *commandBuffer) CmdSetRasterizationStreamEXT(c *vk.CmdSetRasterizationStreamEXT) error {
	b.edit().modes.RasterizedStream = streamOf(c.RasterizationStream)
	return nil
}

func (b *commandBuffer) CmdSetDepthClipNegativeOneToOneEXT(c *vk.CmdSetDepthClipNegativeOneToOneEXT) error {
	b.edit().modes.Raster.NegativeOneToOne = c.NegativeOneToOne
	return nil
}

func (b *commandBuffer) CmdSetDepthClampEnableEXT(c *vk.CmdSetDepthClampEnableEXT) error {
	b.edit().modes.Raster.DepthClamp = c.DepthClampEnable
	return nil
}

func (b *commandBuffer) CmdSetDepthClipEnableEXT(c *vk.CmdSetDepthClipEnableEXT) error {
	b.edit().setDepthClip(c.DepthClipEnable)
	return nil
}

func (b *commandBuffer) CmdSetRasterizerDiscardEnable(c *vk.CmdSetRasterizerDiscardEnable) error {
	b.edit().modes.Raster.Discard = c.RasterizerDiscardEnable
	return nil
}

func (b *commandBuffer) CmdSetPolygonModeEXT(c *vk.CmdSetPolygonModeEXT) error {
	b.edit().setPolygonMode(c.PolygonMode)
	return nil
}

func (b *commandBuffer) CmdSetCullMode(c *vk.CmdSetCullMode) error {
	b.edit().modes.Cull = raster.Cull(c.CullMode)
	return nil
}

func (b *commandBuffer) CmdSetFrontFace(c *vk.CmdSetFrontFace) error {
	b.edit().modes.Clockwise = c.FrontFace == vk.FrontFaceClockwise
	return nil
}

func (b *commandBuffer) CmdSetProvokingVertexModeEXT(c *vk.CmdSetProvokingVertexModeEXT) error {
	b.edit().modes.Raster.ProvokingLast = c.ProvokingVertexMode == vk.ProvokingVertexModeLastVertexEXT
	return nil
}

func (b *commandBuffer) CmdSetDepthBiasEnable(c *vk.CmdSetDepthBiasEnable) error {
	b.edit().hasDepthBias = c.DepthBiasEnable
	return nil
}

func (b *commandBuffer) CmdSetDepthBias(c *vk.CmdSetDepthBias) error {
	b.edit().numbers.DepthBias = raster.DepthBias{
		Constant: c.DepthBiasConstantFactor, Slope: c.DepthBiasSlopeFactor, Clamp: c.DepthBiasClamp,
	}
	return nil
}

func (b *commandBuffer) CmdSetLineWidth(c *vk.CmdSetLineWidth) error {
	b.edit().numbers.LineWidth = c.LineWidth
	return nil
}

func (b *commandBuffer) CmdSetLineRasterizationModeEXT(c *vk.CmdSetLineRasterizationModeEXT) error {
	b.edit().setLineMode(c.LineRasterizationMode)
	return nil
}

func (b *commandBuffer) CmdSetLineStippleEnableEXT(c *vk.CmdSetLineStippleEnableEXT) error {
	b.edit().modes.Raster.Stippled = c.StippledLineEnable
	return nil
}

func (b *commandBuffer) CmdSetLineStipple(c *vk.CmdSetLineStipple) error {
	b.edit().numbers.Stipple = raster.Stipple{Factor: uint16(c.LineStippleFactor), Pattern: c.LineStipplePattern}
	return nil
}

func (b *commandBuffer) CmdSetDepthTestEnable(c *vk.CmdSetDepthTestEnable) error {
	b.edit().modes.Output.Depth.Test = c.DepthTestEnable
	return nil
}

func (b *commandBuffer) CmdSetDepthWriteEnable(c *vk.CmdSetDepthWriteEnable) error {
	b.edit().modes.Output.Depth.Write = c.DepthWriteEnable
	return nil
}

func (b *commandBuffer) CmdSetDepthCompareOp(c *vk.CmdSetDepthCompareOp) error {
	b.edit().modes.Output.Depth.Compare = comparisonOf(c.DepthCompareOp)
	return nil
}

func (b *commandBuffer) CmdSetDepthBoundsTestEnable(c *vk.CmdSetDepthBoundsTestEnable) error {
	b.edit().modes.Output.Depth.Bounds = c.DepthBoundsTestEnable
	return nil
}

func (b *commandBuffer) CmdSetDepthBounds(c *vk.CmdSetDepthBounds) error {
	numbers := &b.edit().numbers
	numbers.MinDepthBound, numbers.MaxDepthBound = c.MinDepthBounds, c.MaxDepthBounds
	return nil
}

func (b *commandBuffer) CmdSetStencilTestEnable(c *vk.CmdSetStencilTestEnable) error {
	b.edit().modes.Output.Stencil.Test = c.StencilTestEnable
	return nil
}

func (b *commandBuffer) CmdSetStencilOp(c *vk.CmdSetStencilOp) error {
	stencil := &b.edit().modes.Output.Stencil
	setFaces(c.FaceMask, &stencil.Front, &stencil.Back, stencilFaceOf(c.CompareOp, c.FailOp, c.DepthFailOp, c.PassOp))
	return nil
}

func (b *commandBuffer) CmdSetStencilCompareMask(c *vk.CmdSetStencilCompareMask) error {
	numbers := &b.edit().numbers
	setFaces(c.FaceMask, &numbers.Front.CompareMask, &numbers.Back.CompareMask, uint8(c.CompareMask))
	return nil
}

func (b *commandBuffer) CmdSetStencilWriteMask(c *vk.CmdSetStencilWriteMask) error {
	numbers := &b.edit().numbers
	setFaces(c.FaceMask, &numbers.Front.WriteMask, &numbers.Back.WriteMask, uint8(c.WriteMask))
	return nil
}

func (b *commandBuffer) CmdSetStencilReference(c *vk.CmdSetStencilReference) error {
	numbers := &b.edit().numbers
	setFaces(c.FaceMask, &numbers.Front.Reference, &numbers.Back.Reference, uint8(c.Reference))
	return nil
}

func (b *commandBuffer) CmdSetRasterizationSamplesEXT(c *vk.CmdSetRasterizationSamplesEXT) error {
	b.edit().modes.Samples = uint8(c.RasterizationSamples)
	return nil
}

func (b *commandBuffer) CmdSetSampleMaskEXT(c *vk.CmdSetSampleMaskEXT) error {
	b.edit().setSampleMask(c.SampleMask)
	return nil
}

func (b *commandBuffer) CmdSetAlphaToCoverageEnableEXT(c *vk.CmdSetAlphaToCoverageEnableEXT) error {
	b.edit().modes.Output.AlphaToCoverage = c.AlphaToCoverageEnable
	return nil
}

func (b *commandBuffer) CmdSetAlphaToOneEnableEXT(c *vk.CmdSetAlphaToOneEnableEXT) error {
	b.edit().modes.Output.AlphaToOne = c.AlphaToOneEnable
	return nil
}

func (b *commandBuffer) CmdSetLogicOpEnableEXT(c *vk.CmdSetLogicOpEnableEXT) error {
	b.edit().modes.Output.Logic = c.LogicOpEnable
	return nil
}

func (b *commandBuffer) CmdSetLogicOpEXT(c *vk.CmdSetLogicOpEXT) error {
	b.edit().setLogicOp(c.LogicOp)
	return nil
}

func (b *commandBuffer) CmdSetColorBlendEnableEXT(c *vk.CmdSetColorBlendEnableEXT) error {
	setColors(&b.edit().blendEnables, c.FirstAttachment, c.ColorBlendEnables)
	return nil
}

func (b *commandBuffer) CmdSetColorBlendEquationEXT(c *vk.CmdSetColorBlendEquationEXT) error {
	setColors(&b.edit().equations, c.FirstAttachment, converted(c.ColorBlendEquations, equationsOf))
	return nil
}

func (b *commandBuffer) CmdSetColorWriteMaskEXT(c *vk.CmdSetColorWriteMaskEXT) error {
	setColors(&b.edit().writeMasks, c.FirstAttachment, converted(c.ColorWriteMasks, writeMaskOf))
	return nil
}

func (b *commandBuffer) CmdSetColorWriteEnableEXT(c *vk.CmdSetColorWriteEnableEXT) error {
	b.edit().setColorWrites(c.ColorWriteEnables)
	return nil
}

func (b *commandBuffer) CmdSetBlendConstants(c *vk.CmdSetBlendConstants) error {
	b.edit().numbers.BlendConstants = c.BlendConstants
	return nil
}

// A feedback loop needs nothing but its barriers.
func (*commandBuffer) CmdSetAttachmentFeedbackLoopEnableEXT(*vk.CmdSetAttachmentFeedbackLoopEnableEXT) error {
	return nil
}
