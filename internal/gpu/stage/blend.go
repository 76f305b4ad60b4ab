package stage

import (
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

const alphaChannel = 3

// writeColor blends the shader's output into the samples that are alive. With no output, nothing is written.
func (f *fragmentBuilder) writeColor(attachment int, blend fixed.Blend, outputs *lower.Outputs) {
	layout := f.tile.Layout(attachment)
	location := f.output.Locations.Of(attachment)
	color, written := f.colorOutput(outputs, location, 0, layout)
	if !written {
		return
	}
	f.checkColor(attachment, outputs, blend)
	old := make([][]ir.Int, len(f.samples))
	for i := range old {
		old[i] = f.loadTexel(attachment, &f.samples[i])
	}
	var all []ir.Int // the words of each sample in turn
	kind := layout.Kind()
	switch {
	case f.output.Logic && !kind.IsFloat() && kind != formats.SRGB:
		source := layout.Encode(color)
		for _, texel := range old {
			for word := range texel {
				all = append(all, logic(f.output.LogicOp, source[word], texel[word]))
			}
		}
	case blend.Enable && !kind.IsInteger():
		second, _ := f.colorOutput(outputs, location, 1, layout)
		mixer := f.newBlender(kind, color, second)
		all = f.mapSamples(old, func(texel []ir.Int) []ir.Int {
			return layout.EncodeFloat(mixer.blend(blend, layout.DecodeFloat(texel)))
		})
	default:
		all = slices.Repeat(layout.Encode(color), len(old))
	}
	for i := range f.samples {
		s, words := &f.samples[i], all[i*layout.Words():][:layout.Words()]
		for word := range words {
			changed := layout.Mask(word, blend.WriteMask)
			if layout.Mask(word, fixed.AllChannels)&^changed != 0 {
				words[word] = merge(old[i][word], words[word], changed)
			}
			if changed != 0 {
				f.storeWord(s.alive, attachment, s, word, words[word])
			}
		}
		f.traceColor(s, attachment, old[i], words)
	}
}

// logic follows Vulkan, "Logical Operations".
func logic(op fixed.LogicOp, source, destination ir.Int) ir.Int {
	// The bits of op are a truth table, which picks among these minterms.
	cases := [...]ir.Int{
		source.And(destination),
		source.And(destination.Not()),
		source.Not().And(destination),
		source.Or(destination).Not(),
	}
	result := source.Const(0)
	for bit, where := range cases {
		if op>>bit&1 != 0 {
			result = result.Or(where)
		}
	}
	return result
}

// SamplesDiffer holds where a pixel's samples are not all the same.
func SamplesDiffer(samples [][]ir.Int) ir.Bool {
	differences := samples[0][0].Const(0)
	for _, words := range samples[1:] {
		for i, word := range words {
			differences = differences.Or(word.Xor(samples[0][i]))
		}
	}
	return differences.NonZero()
}

// mapSamples applies change to each sample, and concatenates the results. Away from edges a pixel's samples are all
// the same, so a fast path changes only the first.
func (f *fragmentBuilder) mapSamples(samples [][]ir.Int, change func([]ir.Int) []ir.Int) []ir.Int {
	if len(samples) == 1 {
		return change(samples[0])
	}
	return routine.Either(f.IfAny, SamplesDiffer(samples), func() (all []ir.Int) {
		for _, texel := range samples {
			all = append(all, change(texel)...)
		}
		return all
	}, func() []ir.Int { return slices.Repeat(change(samples[0]), len(samples)) })
}

// colorOutput returns the four channels at a location. Missing ones are 0, 0, 0, 1.
func (f *fragmentBuilder) colorOutput(
	outputs *lower.Outputs, location, index int, layout formats.Layout,
) (color [4]ir.Value, written bool) {
	integer := layout.Kind().IsInteger()
	for channel := range color {
		out, found := outputs.Find(location, channel, index)
		written = written || found
		switch {
		case found && integer:
			color[channel] = ir.Value(bitsOf(out))
		case integer:
			color[channel] = ir.Value(f.Int(int32(channel / alphaChannel)))
		case found && (channel != alphaChannel || !f.output.AlphaToOne):
			color[channel] = out.Value
		default:
			color[channel] = ir.Value(f.Float(float32(channel / alphaChannel)))
		}
	}
	if f.smooth && !integer {
		color[alphaChannel] = ir.Value(ir.Float(color[alphaChannel]).Mul(f.lineCoverage()))
	}
	return color, written
}

// lineCoverage is the share of a pixel that a smooth line covers, as if the pixel were turned to lie along it.
func (f *fragmentBuilder) lineCoverage() ir.Float {
	p := f.pixels.Primitive()
	distance := p.At(raster.Across, nil)
	halfWidth := f.params.Float(&f.params.Fields.lineWidth).MulConst(0.5)
	across := shareBetween(halfWidth.Add(distance), halfWidth.Sub(distance))

	// The weight of each vertex falls to zero at the other, so over its slope it is the distance from there.
	inPixels := func(weight, dx, dy ir.Float) ir.Float { return weight.Div(dx.MulAdd(dx, dy.Mul(dy)).Sqrt()) }
	second := p.At(raster.Weight1, nil)
	first := p.At(raster.InverseW, nil).Sub(second)
	secondX, secondY := p.Slope(raster.Weight1)
	bothX, bothY := p.Slope(raster.InverseW)
	along := shareBetween(inPixels(second, secondX, secondY), inPixels(first, bothX.Sub(secondX), bothY.Sub(secondY)))
	return across.Mul(along)
}

// shareBetween returns how much of a pixel lies between two parallel edges, from how far its centre is inside each.
func shareBetween(one, other ir.Float) ir.Float {
	half := one.Const(0.5)
	return one.Min(half).Add(other.Min(half)).Max(one.Const(0))
}

// A blender follows Vulkan, "Blending".
type blender struct {
	kind                     formats.Kind
	src, src1, constant, dst [4]ir.Float
}

func (f *fragmentBuilder) newBlender(kind formats.Kind, src, src1 [4]ir.Value) blender {
	m := blender{kind: kind}
	for i := range src {
		m.src[i], m.src1[i] = m.clamp(ir.Float(src[i])), m.clamp(ir.Float(src1[i]))
		m.constant[i] = m.clamp(f.params.Float(&f.params.Fields.constants[i]))
	}
	return m
}

// clamp limits a value to the range of a fixed-point attachment.
func (m *blender) clamp(x ir.Float) ir.Float {
	switch m.kind {
	case formats.UNorm, formats.SRGB:
		return x.Clamp(x.Const(0), x.Const(1))
	case formats.SNorm:
		return x.Clamp(x.Const(-1), x.Const(1))
	}
	return x
}

func (m *blender) blend(blend fixed.Blend, dst [4]ir.Float) (result [4]ir.Float) {
	m.dst = dst
	for channel, equation := range [4]fixed.Equation{blend.Color, blend.Color, blend.Color, blend.Alpha} {
		result[channel] = m.solve(equation, channel)
	}
	return result
}

// solve leaves out a term whose factor is Zero, even if its colour is not finite.
func (m *blender) solve(e fixed.Equation, channel int) ir.Float {
	src, dst := m.src[channel], m.dst[channel]
	switch e.Op {
	case fixed.Min:
		return src.Min(dst)
	case fixed.Max:
		return src.Max(dst)
	case fixed.Subtract:
		dst = dst.Neg()
	case fixed.ReverseSubtract:
		src = src.Neg()
	}
	term := func(x ir.Float, factor fixed.Factor) ir.Float {
		switch factor {
		case fixed.Zero:
			return x.Const(0)
		case fixed.One:
			return x
		}
		return x.Mul(m.factor(factor, channel))
	}
	if e.Dst == fixed.Zero {
		return term(src, e.Src)
	}
	return dst.MulAdd(m.factor(e.Dst, channel), term(src, e.Src))
}

func (m *blender) factor(factor fixed.Factor, channel int) ir.Float {
	one := m.src[0].Const(1)
	switch factor {
	case fixed.One:
		return one
	case fixed.SrcColor:
		return m.src[channel]
	case fixed.SrcAlpha:
		return m.src[alphaChannel]
	case fixed.DstColor:
		return m.dst[channel]
	case fixed.DstAlpha:
		return m.dst[alphaChannel]
	case fixed.ConstantColor:
		return m.constant[channel]
	case fixed.ConstantAlpha:
		return m.constant[alphaChannel]
	case fixed.Src1Color:
		return m.src1[channel]
	case fixed.Src1Alpha:
		return m.src1[alphaChannel]
	case fixed.SrcAlphaSaturate:
		if channel == alphaChannel {
			return one
		}
		return m.src[alphaChannel].Min(m.factor(fixed.OneMinusDstAlpha, channel))
	default: // each of the others is one minus the factor before it
		rest := one.Sub(m.factor(factor-1, channel))
		if m.kind == formats.SNorm {
			return rest.Min(one)
		}
		return rest
	}
}
