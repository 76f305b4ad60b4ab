package filter

import (
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
)

// A Texel is red, green, blue and alpha: floats, or integers if the format has them.
// A 64-bit format gives the low and the high word of red.
type Texel = [4]ir.Value

// An Address names one texel. Operands that the instruction lacks stay zero.
type Address struct {
	// Coord is the axes and then the layer. For a cube it is x, y, and 6 × layer + face.
	Coord         []ir.Int
	Offset        []ir.Int
	Level, Sample ir.Int
}

// Fetch reads one texel of a sampled image, storage image, input attachment or texel buffer.
// Out of range it gives a texel whose bits are all zero.
func (m Image) Fetch(at Address) Texel {
	return m.compute(func(v *view) Texel {
		p := v.resolve(at)
		words, inside := v.load(v.layout, v.locate(p)), v.contains(p, at.Level)
		for i, word := range words {
			words[i] = ir.Select(inside, word, v.b.Int(0))
		}
		return v.swizzled(decode(v.layout, words))
	})
}

// Write stores one texel of a storage image or texel buffer, in the active lanes where at is in range.
// Unset channels are zero.
func (m Image) Write(at Address, value Texel) {
	for i := range value {
		if !isSet(value[i]) {
			value[i] = ir.Value(m.Index.Const(0))
		}
	}
	m.each(func(v *view) {
		v.withTexel(at, func(memory ir.Region, offset ir.Int) {
			v.layout.Store(memory, offset, encode(v.layout, value))
		})
	})
}

// WithTexel runs body, for atomics, in the active lanes where at is in range. It may build body several times.
func (m Image) WithTexel(at Address, body func(memory ir.Region, offset ir.Int)) {
	m.each(func(v *view) { v.withTexel(at, body) })
}

// InRange reports whether the image has a texel at the address.
func (m Image) InRange(at Address) ir.Bool {
	return m.query(func(v *view) []ir.Int { return []ir.Int{v.contains(v.resolve(at), at.Level).ToInt()} })[0].NonZero()
}

func (v *view) withTexel(at Address, body func(memory ir.Region, offset ir.Int)) {
	p := v.resolve(at)
	v.b.If(v.contains(p, at.Level), func() {
		body(v.texels, v.locate(p))
		if v.marksWrites {
			v.markWrite()
		}
	})
}

func (v *view) swizzled(t Texel) Texel {
	one := ir.Value(v.b.Float(1))
	if v.layout.Kind().IsInteger() {
		one = ir.Value(v.b.Int(1))
	}
	return layout.Swizzled(v.swizzle, t, ir.Value(v.b.Int(0)), one)
}

// A position is a texel of a view. The layer and the sample may be unset.
type position struct {
	level         level
	axes          []ir.Int
	layer, sample ir.Int
}

func (v *view) resolve(at Address) position {
	p := position{level: v.level(at.Level), axes: make([]ir.Int, v.dimensions()), sample: at.Sample}
	for axis := range p.axes {
		p.axes[axis] = v.b.Int(0)
		if axis < len(at.Coord) {
			p.axes[axis] = at.Coord[axis]
		}
		if axis < len(at.Offset) {
			p.axes[axis] = p.axes[axis].Add(at.Offset[axis])
		}
	}
	if (v.kind.IsArray() || v.kind.IsCube()) && len(at.Coord) > len(p.axes) {
		p.layer = at.Coord[len(p.axes)]
	}
	return p
}

// contains reports whether p is in range, and level too if it is set.
func (v *view) contains(p position, level ir.Int) ir.Bool {
	inside := v.hasLevel(level)
	if v.minLod {
		inside = inside.And(p.level.number().GreaterEq(v.viewMinLod().ToInt()))
	}
	for axis, i := range p.axes {
		inside = inside.And(i.LessU(p.level.extent(axis)))
	}
	if isSet(p.layer) {
		inside = inside.And(p.layer.LessU(v.word(layersWord)))
	}
	if isSet(p.sample) {
		inside = inside.And(p.sample.LessU(v.word(samplesWord)))
	}
	return inside
}

// hasLevel is true for an unset level.
func (v *view) hasLevel(level ir.Int) ir.Bool {
	switch {
	case !isSet(level):
		return v.b.Bool(true)
	case !v.mipped:
		return level.Eq(v.b.Int(0))
	}
	return level.LessU(v.word(levelsWord))
}

// locate returns the offset of a texel.
func (v *view) locate(p position) ir.Int {
	offset := p.level.layerStart(p.layer)
	for axis, i := range p.axes {
		offset = offset.Add(i.Mul(p.level.pitch(axis)))
	}
	if isSet(p.sample) && v.multisample {
		offset = offset.Add(p.sample.Mul(p.level.pitch(2)))
	}
	return offset
}

// load reads the words of a texel, or arbitrary ones if the offset is out of range.
func (v *view) load(format formats.Layout, offset ir.Int) []ir.Int {
	if v.tight {
		return format.LoadExact(v.texels, offset)
	}
	return format.Load(v.texels, offset)
}
