package render

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/state"
)

const alphaChannel = 3

// writeColor blends the shader's output into the samples that are alive. With no output, nothing is written.
func (f *fragmentBuilder) writeColor(attachment int, outputs *lower.Outputs) {
	layout := f.format.layout(attachment)
	color, written := f.colorOutput(outputs, attachment, 0, layout)
	if !written {
		return
	}
	var blend state.Blend
	if attachment < len(f.fixed.Blend) {
		blend = f.fixed.Blend[attachment]
	}
	f.checkColor(attachment, outputs, blend)
	old := make([][]ir.Int, len(f.samples))
	for i := range old {
		old[i] = f.loadTexel(attachment, &f.samples[i])
	}
	var all []ir.Int // the words of each sample in turn
	if blend.Enable && !layout.Kind().IsInteger() {
		second, _ := f.colorOutput(outputs, attachment, 1, layout)
		mixer := f.newBlender(layout.Kind(), color, second)
		all = f.mapSamples(old, func(texel []ir.Int) []ir.Int {
			return layout.EncodeFloat(mixer.blend(blend, layout.DecodeFloat(texel)))
		})
	} else {
		all = slices.Repeat(layout.Encode(color), len(old))
	}
	for i := range f.samples {
		s, words := &f.samples[i], all[i*layout.Words():][:layout.Words()]
		for word := range words {
			changed := layout.Mask(word, uint8(state.AllChannels&^blend.Keep))
			if layout.Mask(word, uint8(blend.Keep))&^changed != 0 {
				words[word] = merge(old[i][word], words[word], changed)
			}
			if changed != 0 {
				f.storeWord(s.alive, attachment, s, word, words[word])
			}
		}
		f.traceColor(s, attachment, old[i], words)
	}
}

// mapSamples joins what change makes of each sample. Away from edges they are all the same, and one will do.
func (f *fragmentBuilder) mapSamples(samples [][]ir.Int, change func([]ir.Int) []ir.Int) []ir.Int {
	if len(samples) == 1 {
		return change(samples[0])
	}
	return routine.Either(f.IfAny, differ(samples), func() (all []ir.Int) {
		for _, texel := range samples {
			all = append(all, change(texel)...)
		}
		return all
	}, func() []ir.Int { return slices.Repeat(change(samples[0]), len(samples)) })
}

// colorOutput returns the four channels at a location. Missing ones are 0, 0, 0, 1.
func (f *fragmentBuilder) colorOutput(outputs *lower.Outputs, location, index int, layout formats.Layout) (color [4]ir.Value, written bool) {
	integer := layout.Kind().IsInteger()
	for channel := range color {
		out, found := outputs.Find(location, channel, index)
		written = written || found
		switch {
		case found && integer:
			color[channel] = ir.Value(bitsOf(out))
		case integer:
			color[channel] = ir.Value(f.Int(int32(channel / alphaChannel)))
		case found && (channel != alphaChannel || !f.fixed.AlphaToOne):
			color[channel] = out.Value
		default:
			color[channel] = ir.Value(f.Float(float32(channel / alphaChannel)))
		}
	}
	return color, written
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

func (m *blender) blend(blend state.Blend, dst [4]ir.Float) (result [4]ir.Float) {
	m.dst = dst
	for channel, equation := range [4]state.Equation{blend.Color, blend.Color, blend.Color, blend.Alpha} {
		result[channel] = m.solve(equation, channel)
	}
	return result
}

// solve leaves out a term whose factor is Zero, even if its colour is not finite.
func (m *blender) solve(e state.Equation, channel int) ir.Float {
	src, dst := m.src[channel], m.dst[channel]
	switch e.Op {
	case state.Min:
		return src.Min(dst)
	case state.Max:
		return src.Max(dst)
	case state.Subtract:
		dst = dst.Neg()
	case state.ReverseSubtract:
		src = src.Neg()
	}
	term := func(x ir.Float, factor state.Factor) ir.Float {
		switch factor {
		case state.Zero:
			return x.Const(0)
		case state.One:
			return x
		}
		return x.Mul(m.factor(factor, channel))
	}
	if e.Dst == state.Zero {
		return term(src, e.Src)
	}
	return dst.MulAdd(m.factor(e.Dst, channel), term(src, e.Src))
}

func (m *blender) factor(factor state.Factor, channel int) ir.Float {
	switch one := m.src[0].Const(1); factor {
	case state.One:
		return one
	case state.SrcColor:
		return m.src[channel]
	case state.SrcAlpha:
		return m.src[alphaChannel]
	case state.DstColor:
		return m.dst[channel]
	case state.DstAlpha:
		return m.dst[alphaChannel]
	case state.ConstantColor:
		return m.constant[channel]
	case state.ConstantAlpha:
		return m.constant[alphaChannel]
	case state.Src1Color:
		return m.src1[channel]
	case state.Src1Alpha:
		return m.src1[alphaChannel]
	case state.SrcAlphaSaturate:
		if channel == alphaChannel {
			return one
		}
		return m.src[alphaChannel].Min(m.factor(state.OneMinusDstAlpha, channel))
	default: // each of the others is one minus the factor before it
		rest := one.Sub(m.factor(factor-1, channel))
		if m.kind == formats.SNorm {
			return rest.Min(one)
		}
		return rest
	}
}
