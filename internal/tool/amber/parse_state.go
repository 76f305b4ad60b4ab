package amber

import (
	"math"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/state"
)

func (p *parser) viewport() state.Viewport {
	v := state.Viewport{X: p.float(), Y: p.float(), MaxDepth: 1}
	p.expect("SIZE")
	v.Width, v.Height = p.float(), p.float()
	for p.more() {
		if p.keyword("MIN_DEPTH MAX_DEPTH") == "MIN_DEPTH" {
			v.MinDepth = p.float()
		} else {
			v.MaxDepth = p.float()
		}
	}
	return v
}

func (p *parser) labelledFloat(label string) float32 {
	p.expect(label)
	return p.float()
}

func (p *parser) depth(d *pipelineDecl) {
	for word := range p.block() {
		switch word {
		case "TEST":
			d.fixed.Depth.Test = p.onOff()
		case "WRITE":
			d.fixed.Depth.Write = p.onOff()
		case "COMPARE_OP":
			d.fixed.Depth.Compare = p.compareOp()
		case "CLAMP":
			d.fixed.DepthClamp = p.onOff()
		case "CLIP":
			d.fixed.DepthClip = new(p.onOff())
		case "BOUNDS_TEST":
			d.fixed.Depth.Bounds = p.onOff()
		case "BOUNDS": // Amber records the bounds, and never turns their test on
			d.dynamic.MinDepthBound = p.labelledFloat("min")
			d.dynamic.MaxDepthBound = p.labelledFloat("max")
		case "BIAS":
			d.dynamic.DepthBias = state.DepthBias{
				Constant: p.labelledFloat("constant"), Clamp: p.labelledFloat("clamp"), Slope: p.labelledFloat("slope"),
			}
		default:
			p.expected("a depth setting or END", word)
		}
	}
}

func (p *parser) stencil(d *pipelineDecl) {
	faces := p.keyword("front back front_and_back")
	operation := func() state.StencilOp { return state.StencilOp(p.oneOf(StencilOps)) }
	bits := func() uint8 { return uint8(p.wholeNumber(-1, math.MaxUint32)) }
	front, back := &d.fixed.Stencil.Front, &d.fixed.Stencil.Back
	for word := range p.block() {
		switch word {
		case "TEST":
			d.fixed.Stencil.Test = p.onOff()
		case "FAIL_OP":
			setFaces(faces, &front.Fail, &back.Fail, operation())
		case "PASS_OP":
			setFaces(faces, &front.Pass, &back.Pass, operation())
		case "DEPTH_FAIL_OP":
			setFaces(faces, &front.DepthFail, &back.DepthFail, operation())
		case "COMPARE_OP":
			setFaces(faces, &front.Compare, &back.Compare, p.compareOp())
		case "COMPARE_MASK":
			setFaces(faces, &front.IgnoreBits, &back.IgnoreBits, ^bits())
		case "WRITE_MASK":
			setFaces(faces, &front.KeepBits, &back.KeepBits, ^bits())
		case "REFERENCE":
			setFaces(faces, &d.dynamic.FrontReference, &d.dynamic.BackReference, bits())
		default:
			p.expected("a stencil setting or END", word)
		}
	}
}

// setFaces sets a field of each face that a STENCIL block names.
func setFaces[T any](faces string, front, back *T, value T) {
	if faces != "back" {
		*front = value
	}
	if faces != "front" {
		*back = value
	}
}

// blend takes a block for every attachment or, as an extension, for one.
func (p *parser) blend(d *pipelineDecl) {
	chosen := d.blends[:]
	if p.accept("LOCATION") {
		chosen = chosen[p.integer(0, maxLocation):][:1]
	}
	b := chosen[0]
	for word := range p.block() {
		switch word {
		case "SRC_COLOR_FACTOR":
			b.Color.Src = p.blendFactor()
		case "DST_COLOR_FACTOR":
			b.Color.Dst = p.blendFactor()
		case "COLOR_OP":
			b.Color.Op = p.blendOp()
		case "SRC_ALPHA_FACTOR":
			b.Alpha.Src = p.blendFactor()
		case "DST_ALPHA_FACTOR":
			b.Alpha.Dst = p.blendFactor()
		case "ALPHA_OP":
			b.Alpha.Op = p.blendOp()
		default:
			p.expected("a blend setting or END", word)
		}
	}
	for i := range chosen {
		chosen[i].Enable, chosen[i].Color, chosen[i].Alpha = true, b.Color, b.Alpha
	}
}

func (p *parser) blendFactor() state.Factor {
	if p.accept("costant_alpha") { // Amber's spelling
		return state.ConstantAlpha
	}
	return state.Factor(p.oneOf(BlendFactors))
}

const advancedBlendOps = `zero src dst src_over dst_over src_in dst_in src_out dst_out src_atop dst_atop xor
	multiply screen overlay darken lighten color_dodge color_burn hard_light soft_light difference exclusion
	invert invert_rgb linear_dodge linear_burn vivid_light linear_light pin_light hard_mix
	hsl_hue hsl_saturation hsl_color hsl_luminosity plus plus_clamped plus_clamped_alpha plus_darker
	minus minus_clamped contrast invert_org invert_ovg red green blue`

func (p *parser) blendOp() state.BlendOp {
	switch {
	case p.accept("substract"): // Amber's spelling
		return state.Subtract
	case p.accept("reverse_substract"):
		return state.ReverseSubtract
	case slices.Contains(strings.Fields(advancedBlendOps), p.peek()):
		p.check(unsupported.Feature("the advanced blend operation %s", p.peek()))
	}
	return state.BlendOp(p.oneOf(BlendOps))
}
