package amber

import (
	"image"
	"math"

	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/state"
)

// The settings here are not Amber's. They say the rest of Vulkan's state, so that any program's draw can be a script.

// switches returns the settings that are on or off.
func (d *pipelineDecl) switches() map[string]*bool {
	f := &d.fixed
	return map[string]*bool{
		"ROBUST_BUFFERS":      &d.robust,
		"PRIMITIVE_RESTART":   &f.PrimitiveRestart,
		"DOMAIN_LOWER_LEFT":   &f.DomainLowerLeft,
		"RASTERIZER_DISCARD":  &f.Discard,
		"CLOCKWISE":           &f.Clockwise,
		"PROVOKING_LAST":      &f.ProvokingLast,
		"NEGATIVE_ONE_TO_ONE": &f.NegativeOneToOne,
		"UNRESTRICTED_DEPTH":  &f.DepthUnrestricted,
		"SAMPLE_SHADING":      &f.SampleShading,
		"ALPHA_TO_COVERAGE":   &f.AlphaToCoverage,
		"ALPHA_TO_ONE":        &f.AlphaToOne,
	}
}

func (p *parser) pipelineExtension(d *pipelineDecl, keyword string) {
	switch keyword {
	case "LAYERS":
		d.layers = p.integer(1, maxSide)
	case "VIEW_MASK":
		d.viewMask = p.uint32()
	case "SAMPLES":
		d.samples = p.sampleCount()
	case "SAMPLE_MASK":
		d.fixed.SkipSamples = ^p.uint32()
	case "SCISSOR":
		corner := image.Pt(p.integer(0, maxSide), p.integer(0, maxSide))
		p.expect("SIZE")
		size := image.Pt(p.integer(0, maxSide), p.integer(0, maxSide))
		d.dynamic.Scissor = &image.Rectangle{Min: corner, Max: corner.Add(size)}
	case "CULL_MODE":
		d.fixed.Cull = state.Cull(p.oneOf(CullModes))
	case "LINE_MODE":
		d.fixed.LineMode = state.LineMode(p.oneOf(LineModes))
	case "LINE_WIDTH":
		d.dynamic.LineWidth = p.float()
	case "LINE_STIPPLE":
		d.fixed.Stippled = true
		d.dynamic.Stipple.Factor = uint16(p.integer(1, 256))
		d.dynamic.Stipple.Pattern = uint16(p.integer(0, math.MaxUint16))
	case "BLEND_CONSTANTS":
		d.dynamic.BlendConstants = p.fourFloats()
	case "LOGIC_OP":
		d.fixed.Logic = new(state.LogicOp(p.oneOf(LogicOps)))
	case "WRITE_MASK":
		p.expect("LOCATION")
		blend := &d.blends[p.integer(0, maxLocation)]
		blend.Keep = state.AllChannels &^ state.Channels(p.integer(0, int(state.AllChannels)))
	default:
		setting := d.switches()[keyword]
		if setting == nil {
			p.expected("a pipeline setting or END", keyword)
			return
		}
		*setting = p.onOff()
	}
}

func (p *parser) fourFloats() [4]float32 {
	return [4]float32{p.float(), p.float(), p.float(), p.float()}
}

func (p *parser) samplerExtension(s *sampler.State, keyword string) {
	switch keyword {
	case "LOD_BIAS":
		s.Bias = p.float()
	case "MAX_ANISOTROPY":
		s.Anisotropy = p.float()
	case "REDUCTION":
		s.Reduction = sampler.Reduction(p.oneOf(Reductions))
	case "SEPARATE_FACES":
		s.SeparateFaces = p.onOff()
	case "FLOAT_BORDER":
		s.Border = p.fourFloats()
	case "INT_BORDER":
		for i := range s.IntegerBorder {
			s.IntegerBorder[i] = int32(p.integer(math.MinInt32, math.MaxInt32))
		}
	default:
		p.expected("a sampler setting", keyword)
	}
}
