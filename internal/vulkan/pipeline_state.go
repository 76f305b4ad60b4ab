package vulkan

import (
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/raster"
)

// stateOf reads all the state that a pipeline's description gives. Values that are dynamic may be anything,
// so they are set aside before the rest is checked.
func stateOf(info *vk.GraphicsPipelineCreateInfo) (s drawState) {
	r := stateReader{drawState: &s}
	if info.DynamicState != nil {
		r.dynamic = info.DynamicState.DynamicStates
	}
	if info.VertexInputState != nil {
		r.readVertexInput(info.VertexInputState)
	}
	if assembly := info.InputAssemblyState; assembly != nil {
		if r.isStatic(vk.DynamicStatePrimitiveTopology) {
			s.setTopology(assembly.Topology)
		}
		s.modes.Restart = assembly.PrimitiveRestartEnable
	}
	if info.TessellationState != nil {
		r.readTessellation(info.TessellationState)
	}
	if info.ViewportState != nil {
		r.readViewports(info.ViewportState)
	}
	if info.RasterizationState != nil {
		r.readRasterization(info.RasterizationState)
	}
	s.setSampleMask(nil)
	if info.MultisampleState != nil {
		r.readMultisampling(info.MultisampleState)
	}
	if info.DepthStencilState != nil {
		r.readDepthStencil(info.DepthStencilState)
	}
	if info.ColorBlendState != nil {
		r.readBlending(info.ColorBlendState)
	}
	if info.RenderPass == 0 {
		r.readFormats(vk.Find[vk.PipelineRenderingCreateInfo](info.Next))
	}
	return s
}

type stateReader struct {
	*drawState
	dynamic []vk.DynamicState
}

func (r stateReader) isStatic(state vk.DynamicState) bool { return !slices.Contains(r.dynamic, state) }

func (r stateReader) readVertexInput(info *vk.PipelineVertexInputStateCreateInfo) {
	var divisors []vk.VertexInputBindingDivisorDescription
	if more := vk.Find[vk.PipelineVertexInputDivisorStateCreateInfo](info.Next); more != nil {
		divisors = more.VertexBindingDivisors
	}
	binding := func(b vk.VertexInputBindingDescription) vk.VertexInputBindingDescription2EXT {
		whole := vk.VertexInputBindingDescription2EXT{
			Binding: b.Binding, Stride: b.Stride, InputRate: b.InputRate, Divisor: 1,
		}
		for _, d := range divisors {
			if d.Binding == b.Binding {
				whole.Divisor = d.Divisor
			}
		}
		return whole
	}
	attribute := func(a vk.VertexInputAttributeDescription) vk.VertexInputAttributeDescription2EXT {
		return vk.VertexInputAttributeDescription2EXT(a)
	}
	r.setVertexInput(
		converted(info.VertexBindingDescriptions, binding), converted(info.VertexAttributeDescriptions, attribute),
	)
}

func (r stateReader) readTessellation(info *vk.PipelineTessellationStateCreateInfo) {
	if r.isStatic(vk.DynamicStatePatchControlPointsEXT) {
		r.setPatchSize(info.PatchControlPoints)
	}
	if origin := vk.Find[vk.PipelineTessellationDomainOriginStateCreateInfo](info.Next); origin != nil {
		r.modes.DomainLowerLeft = origin.DomainOrigin == vk.TessellationDomainOriginLowerLeft
	}
}

func (r stateReader) readViewports(info *vk.PipelineViewportStateCreateInfo) {
	if r.isStatic(vk.DynamicStateViewportWithCount) {
		r.setViewCount(int(info.ViewportCount))
	}
	r.setViewports(0, info.Viewports)
	r.setScissors(0, info.Scissors)
	if clip := vk.Find[vk.PipelineViewportDepthClipControlCreateInfoEXT](info.Next); clip != nil {
		r.modes.Raster.NegativeOneToOne = clip.NegativeOneToOne
	}
}

func (r stateReader) readRasterization(info *vk.PipelineRasterizationStateCreateInfo) {
	r.modes.Raster.DepthClamp = info.DepthClampEnable
	r.modes.Raster.Discard = info.RasterizerDiscardEnable
	if r.isStatic(vk.DynamicStatePolygonModeEXT) {
		r.setPolygonMode(info.PolygonMode)
	}
	r.modes.Cull = raster.Cull(info.CullMode)
	r.modes.Clockwise = info.FrontFace == vk.FrontFaceClockwise
	r.hasDepthBias = info.DepthBiasEnable
	r.numbers.DepthBias = raster.DepthBias{
		Constant: info.DepthBiasConstantFactor, Slope: info.DepthBiasSlopeFactor, Clamp: info.DepthBiasClamp,
	}
	r.numbers.LineWidth = info.LineWidth
	if clip := vk.Find[vk.PipelineRasterizationDepthClipStateCreateInfoEXT](info.Next); clip != nil {
		r.setDepthClip(clip.DepthClipEnable)
	}
	stream := vk.Find[vk.PipelineRasterizationStateStreamCreateInfoEXT](info.Next)
	if stream != nil && r.isStatic(vk.DynamicStateRasterizationStreamEXT) {
		r.modes.RasterizedStream = streamOf(stream.RasterizationStream)
	}
	if provoking := vk.Find[vk.PipelineRasterizationProvokingVertexStateCreateInfoEXT](info.Next); provoking != nil {
		r.modes.Raster.ProvokingLast = provoking.ProvokingVertexMode == vk.ProvokingVertexModeLastVertexEXT
	}
	if lines := vk.Find[vk.PipelineRasterizationLineStateCreateInfo](info.Next); lines != nil {
		if r.isStatic(vk.DynamicStateLineRasterizationModeEXT) {
			r.setLineMode(lines.LineRasterizationMode)
		}
		r.modes.Raster.Stippled = lines.StippledLineEnable
		r.numbers.Stipple = raster.Stipple{Factor: uint16(lines.LineStippleFactor), Pattern: lines.LineStipplePattern}
	}
}

func (r stateReader) readMultisampling(info *vk.PipelineMultisampleStateCreateInfo) {
	r.modes.Samples = uint8(info.RasterizationSamples)
	r.setSampleMask(info.SampleMask)
	if info.SampleShadingEnable {
		r.pipelineOnly.minSampleShading = info.MinSampleShading
	}
	r.modes.Output.AlphaToCoverage = info.AlphaToCoverageEnable
	r.modes.Output.AlphaToOne = info.AlphaToOneEnable
}

func (r stateReader) readDepthStencil(info *vk.PipelineDepthStencilStateCreateInfo) {
	depth, stencil := &r.modes.Output.Depth, &r.modes.Output.Stencil
	*depth = fixed.Depth{Test: info.DepthTestEnable, Write: info.DepthWriteEnable, Bounds: info.DepthBoundsTestEnable}
	if r.isStatic(vk.DynamicStateDepthCompareOp) {
		depth.Compare = comparisonOf(info.DepthCompareOp)
	}
	r.numbers.MinDepthBound, r.numbers.MaxDepthBound = info.MinDepthBounds, info.MaxDepthBounds

	stencil.Test = info.StencilTestEnable
	readFace := func(face *fixed.StencilFace, values *fixed.StencilValues, from *vk.StencilOpState) {
		if r.isStatic(vk.DynamicStateStencilOp) {
			*face = stencilFaceOf(from.CompareOp, from.FailOp, from.DepthFailOp, from.PassOp)
		}
		*values = fixed.StencilValues{
			Reference: uint8(from.Reference), CompareMask: uint8(from.CompareMask), WriteMask: uint8(from.WriteMask),
		}
	}
	readFace(&stencil.Front, &r.numbers.Front, &info.Front)
	readFace(&stencil.Back, &r.numbers.Back, &info.Back)
}

func (r stateReader) readBlending(info *vk.PipelineColorBlendStateCreateInfo) {
	r.modes.Output.Logic = info.LogicOpEnable
	r.setLogicOp(info.LogicOp)
	r.numbers.BlendConstants = info.BlendConstants
	enables := slots(r.blendEnables[:], 0, len(info.Attachments), "maxColorAttachments")
	for i, a := range info.Attachments {
		enables[i] = a.BlendEnable
		r.writeMasks[i] = writeMaskOf(a.ColorWriteMask)
		mayBlend := a.BlendEnable || !r.isStatic(vk.DynamicStateColorBlendEnableEXT)
		if mayBlend && r.isStatic(vk.DynamicStateColorBlendEquationEXT) {
			r.equations[i] = equationsOf(vk.ColorBlendEquationEXT{
				SrcColorBlendFactor: a.SrcColorBlendFactor, DstColorBlendFactor: a.DstColorBlendFactor,
				SrcAlphaBlendFactor: a.SrcAlphaBlendFactor, DstAlphaBlendFactor: a.DstAlphaBlendFactor,
				ColorBlendOp: a.ColorBlendOp, AlphaBlendOp: a.AlphaBlendOp,
			})
		}
	}
	if writes := vk.Find[vk.PipelineColorWriteCreateInfoEXT](info.Next); writes != nil {
		r.setColorWrites(writes.ColorWriteEnables)
	}
}

// readFormats notes the attachments that a pipeline for dynamic rendering leaves alone. info may be nil.
func (r stateReader) readFormats(info *vk.PipelineRenderingCreateInfo) {
	if info == nil {
		info = new(vk.PipelineRenderingCreateInfo)
	}
	r.pipelineOnly.unusedColors = math.MaxUint8
	for i, format := range info.ColorAttachmentFormats {
		if format != vk.FormatUndefined {
			r.pipelineOnly.unusedColors &^= 1 << i
		}
	}
	r.pipelineOnly.unusedAspects = missingAspects(info.DepthAttachmentFormat, info.StencilAttachmentFormat)
}

// missingAspects returns those whose format, view or mode is zero.
func missingAspects[T vk.Format | vk.ImageView | vk.ResolveModeFlags](depth, stencil T) (missing formats.Aspects) {
	if depth == 0 {
		missing |= formats.DepthAspect
	}
	if stencil == 0 {
		missing |= formats.StencilAspect
	}
	return missing
}
