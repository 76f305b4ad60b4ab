package vulkan

import (
	"image"
	"math"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/raster"
)

// drawState is all that a pipeline or a command can set. What Vulkan sets in one piece and the engine takes in
// one piece is kept in the engine's form. The rest is put together when a draw needs it.
type drawState struct {
	modes   fixed.State   // switches and enumerations
	numbers fixed.Dynamic // biases, masks and constants

	input   *fixed.VertexInput
	strides [maxVertexBuffers]int

	viewCount int
	viewports [maxViewports]raster.Viewport
	scissors  [maxViewports]image.Rectangle

	// Unless hasDepthClip is set, clamping depth turns clipping off.
	hasDepthClip bool
	hasDepthBias bool

	blendEnables [maxColorAttachments]bool
	equations    [maxColorAttachments]equations
	writeMasks   [maxColorAttachments]uint8
	// disabledColors has a bit for each attachment that is not written, whatever its mask says.
	disabledColors uint8

	pipelineOnly pipelineOnlyState
}

// pipelineOnlyState has no commands. With shader objects it is zero.
type pipelineOnlyState struct {
	minSampleShading float32
	// These are the attachments for which the pipeline has no format. Colours have a bit each.
	unusedColors  uint8
	unusedAspects formats.Aspects
}

type equations struct{ color, alpha fixed.Equation }

// fixedState returns the modes of a draw in a pass.
func (s *drawState) fixedState(pass *rendering) fixed.State {
	state := s.modes
	if !s.hasDepthClip {
		state.Raster.DepthClip = !state.Raster.DepthClamp
	}
	out := &state.Output
	out.SampleShading = s.pipelineOnly.minSampleShading*float32(state.Samples) > 1
	out.Locations = pass.locations
	for i := range out.Blend {
		if (s.disabledColors|s.pipelineOnly.unusedColors)>>i&1 == 0 {
			out.Blend[i].WriteMask = s.writeMasks[i]
		}
		if s.blendEnables[i] {
			out.Blend[i].Enable = true
			out.Blend[i].Color, out.Blend[i].Alpha = s.equations[i].color, s.equations[i].alpha
		}
	}
	missing := pass.missingAspects | s.pipelineOnly.unusedAspects
	if missing&formats.DepthAspect != 0 {
		out.Depth = fixed.Depth{}
	}
	if missing&formats.StencilAspect != 0 {
		out.Stencil = fixed.Stencil{}
	}
	return state
}

// dynamicState returns the numbers of a draw, with its views appended to room.
func (s *drawState) dynamicState(room []fixed.View) fixed.Dynamic {
	numbers := s.numbers
	if !s.hasDepthBias {
		numbers.DepthBias = raster.DepthBias{}
	}
	for i := range max(s.viewCount, 1) {
		room = append(room, fixed.View{Viewport: s.viewports[i], Scissor: s.scissors[i]})
	}
	numbers.Views = room
	return numbers
}

func (s *drawState) setViewCount(count int) {
	s.viewCount = len(slots(s.viewports[:], 0, count, "maxViewports"))
}

func (s *drawState) setViewports(first uint32, viewports []vk.Viewport) {
	to := slots(s.viewports[:], first, len(viewports), "maxViewports")
	for i, viewport := range viewports {
		to[i] = raster.Viewport(viewport)
	}
}

func (s *drawState) setScissors(first uint32, scissors []vk.Rect2D) {
	to := slots(s.scissors[:], first, len(scissors), "maxViewports")
	for i, scissor := range scissors {
		to[i] = rectangleOf(scissor)
	}
}

func (s *drawState) setVertexInput(
	bindings []vk.VertexInputBindingDescription2EXT, attributes []vk.VertexInputAttributeDescription2EXT,
) {
	var numbered [maxVertexBuffers]vk.VertexInputBindingDescription2EXT
	for _, binding := range bindings {
		slots(numbered[:], binding.Binding, 1, "maxVertexInputBindings")[0] = binding
		s.strides[binding.Binding] = int(binding.Stride)
	}
	s.input = fixed.NewVertexInput(converted(attributes,
		func(a vk.VertexInputAttributeDescription2EXT) fixed.Attribute {
			if a.Location >= maxVertexAttributes || formatOf(a.Format).BufferFeatures()&formats.VertexBuffer == 0 {
				violate("there can be no vertex attribute of %v at location %d", a.Format, a.Location)
			}
			binding := slots(numbered[:], a.Binding, 1, "maxVertexInputBindings")[0]
			return fixed.Attribute{
				Location: int(a.Location), Format: uint32(a.Format),
				Buffer: int(a.Binding), Offset: int(min(a.Offset, math.MaxInt32)),
				PerInstance: binding.InputRate == vk.VertexInputRateInstance, Divisor: binding.Divisor,
			}
		}))
}

func (s *drawState) setTopology(topology vk.PrimitiveTopology) {
	s.modes.Topology = fixed.Topology(within(topology, vk.PrimitiveTopologyPatchList))
}

func (s *drawState) setPatchSize(vertices uint32) {
	if vertices > maxPatchSize {
		violate("a patch has %d vertices, and maxTessellationPatchSize is %d", vertices, maxPatchSize)
	}
	s.modes.PatchVertices = uint8(vertices)
}

func streamOf(index uint32) uint8 {
	if index >= maxStreams {
		violate("there is no stream %d: maxTransformFeedbackStreams is %d", index, maxStreams)
	}
	return uint8(index)
}

func (s *drawState) setPolygonMode(mode vk.PolygonMode) {
	s.modes.Raster.PolygonMode = raster.PolygonMode(within(mode, vk.PolygonModePoint))
}

func (s *drawState) setLineMode(mode vk.LineRasterizationMode) {
	s.modes.Raster.LineMode = raster.LineMode(within(mode, vk.LineRasterizationModeRectangularSmooth))
}

func (s *drawState) setDepthClip(enable bool) {
	s.hasDepthClip, s.modes.Raster.DepthClip = true, enable
}

func (s *drawState) setSampleMask(words []uint32) {
	s.modes.Output.SampleMask = math.MaxUint8
	if len(words) > 0 {
		s.modes.Output.SampleMask = uint8(words[0])
	}
}

func (s *drawState) setLogicOp(op vk.LogicOp) {
	// Where logic is off, the operation may be anything.
	s.modes.Output.LogicOp = fixed.LogicOp(op) & fixed.LastLogicOp
}

func (s *drawState) setColorWrites(enables []bool) {
	s.disabledColors = 0
	for i, isEnabled := range enables[:min(len(enables), maxColorAttachments)] {
		if !isEnabled {
			s.disabledColors |= 1 << i
		}
	}
}

func stencilFaceOf(compare vk.CompareOp, fail, depthFail, pass vk.StencilOp) fixed.StencilFace {
	opOf := func(op vk.StencilOp) fixed.StencilOp {
		return fixed.StencilOp(within(op, vk.StencilOpDecrementAndWrap))
	}
	return fixed.StencilFace{
		Compare: comparisonOf(compare), Fail: opOf(fail), DepthFail: opOf(depthFail), Pass: opOf(pass),
	}
}

func equationsOf(e vk.ColorBlendEquationEXT) equations {
	equationOf := func(source, destination vk.BlendFactor, op vk.BlendOp) fixed.Equation {
		return fixed.Equation{
			Src: fixed.Factor(within(source, vk.BlendFactorOneMinusSRC1Alpha)),
			Dst: fixed.Factor(within(destination, vk.BlendFactorOneMinusSRC1Alpha)),
			Op:  fixed.BlendOp(within(op, vk.BlendOpMax)),
		}
	}
	return equations{
		color: equationOf(e.SrcColorBlendFactor, e.DstColorBlendFactor, e.ColorBlendOp),
		alpha: equationOf(e.SrcAlphaBlendFactor, e.DstAlphaBlendFactor, e.AlphaBlendOp),
	}
}

func writeMaskOf(channels vk.ColorComponentFlags) uint8 { return uint8(channels) & fixed.AllChannels }
