package filter

import (
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A Lookup holds the operands of a filtering instruction. Those that it lacks stay zero.
type Lookup struct {
	// Coord is the instruction's whole coordinate: the axes, and then the layer or the projective divisor.
	Coord      []ir.Float
	Projective bool
	// Dref makes it a depth comparison, whose result is the first channel.
	Dref ir.Float
	// With neither Lod nor Dx and Dy, the level of detail comes from differences within the quad.
	Lod, Bias, MinLod ir.Float
	Dx, Dy            []ir.Float
	// Offset moves the lookup by whole texels. It need not be constant.
	Offset []ir.Int
	// Offsets gives each of a gather's four texels an offset of its own.
	Offsets [][]ir.Int
	// Trace, if set, is called while building, for each texel, at a place where just the lanes that use it are active.
	Trace func(Tap)
}

// A lookup is one filtering instruction, with the image and sampler that its active lanes share.
type lookup struct {
	*view
	Lookup
	modes     SamplerKey
	settings  ir.Region  // the sampler's record
	axes      []ir.Float // the coordinate after projection, or a cube's direction
	layer     ir.Int     // unset unless the image is an array
	reference ir.Float
	lod       ir.Float // for Trace
}

func (m Image) look(s Sampler, operands Lookup, body func(l *lookup) Texel) Texel {
	result := m.zeros()
	m.each(func(v *view) {
		s.Of.Each(s.Index, func(key SamplerKey, record ir.Region) {
			l := &lookup{view: v, Lookup: operands, modes: key.On(v.ImageKey), settings: record, lod: v.b.Float(0)}
			l.readCoordinate()
			result.set(body(l))
		})
	})
	return result.get()
}

// setting reads a word of the sampler's record.
func (l *lookup) setting(word int) ir.Float { return l.settings.LoadAt(4 * word).AsFloat() }

func (l *lookup) compares() bool { return isSet(l.Dref) }

// seamless reports whether the image is a cube whose faces are filtered across their edges.
func (l *lookup) seamless() bool { return l.kind.IsCube() && !l.modes.separateFaces }

// lodMatters reports whether the level of detail can change the result.
func (l *lookup) lodMatters() bool {
	return !l.modes.unnormalized && (l.mipped || l.modes.mag != l.modes.min || l.modes.anisotropic)
}

// zeroExtended returns the first n of values, with zeros for those that a malformed instruction lacks.
func (l *lookup) zeroExtended(values []ir.Float, n int) []ir.Float {
	all := make([]ir.Float, n)
	for i := copy(all, values); i < n; i++ {
		all[i] = l.b.Float(0)
	}
	return all
}

// readCoordinate follows "Projection Operation" and "Array Layer Selection".
func (l *lookup) readCoordinate() {
	n := l.dimensions()
	if l.kind.IsCube() {
		n, l.Offset, l.Offsets = 3, nil, nil
	}
	coord := l.zeroExtended(l.Coord, n+1)
	l.axes, l.reference = coord[:n], l.Dref
	if l.Projective {
		for i := range l.axes {
			l.axes[i] = l.axes[i].Div(coord[n])
		}
		if l.compares() {
			l.reference = l.reference.Div(coord[n])
		}
	}
	if l.compares() && l.layout.Kind() == formats.UNorm {
		l.reference = l.reference.Clamp(l.b.Float(0), l.b.Float(1))
	}
	if l.kind.IsArray() {
		l.layer = coord[n].Clamp(l.b.Float(0), l.arrayLength().AddConst(-1).ToFloat()).RoundToInt()
	}
}

// A place is a point of one layer or face.
type place struct {
	coord []ir.Float
	layer ir.Int // counting faces; unset if there is only one
	cube  projection
}

func (l *lookup) place(axes []ir.Float) place {
	if !l.kind.IsCube() {
		return place{coord: axes, layer: l.layer}
	}
	cube := project([3]ir.Float(axes))
	p := place{coord: cube.coord[:], layer: cube.face, cube: cube}
	if isSet(l.layer) {
		p.layer = p.layer.Add(l.layer.MulConst(6))
	}
	return p
}

// Sample filters the image.
func (m Image) Sample(s Sampler, operands Lookup) Texel {
	return m.perform(s, operands, operation{})
}

// An operation is sampling, or the gathering of a channel.
type operation struct {
	gathers bool
	channel int
}

func (op operation) build(l *lookup) Texel {
	switch {
	case op.gathers:
		return l.gatherChannel(op.channel)
	case l.Converts() && !l.compares():
		return l.sampleConverted()
	}
	return l.complete(l.sample())
}

func (l *lookup) sample() color {
	p := l.place(l.axes)
	if l.modes.unnormalized || !l.lodMatters() && l.Trace == nil {
		return l.filterFirstLevel(p, l.modes.mag, l.b.Float(1))
	}
	s := l.stretch(p)
	l.lod = l.clamped(l.biased(s.lod))
	if isSet(s.count) {
		return l.filterAlong(s)
	}
	return l.filter(p, l.b.Float(1))
}

// filterAlong combines lookups along the footprint's longer axis ("Texel Anisotropic Filtering").
func (l *lookup) filterAlong(s stretch) color {
	zero := l.b.Float(0)
	result := newVars(color{zero, zero, zero, zero})
	step := l.b.Float(1).Div(s.count.AddConst(1))
	average := l.modes.reduction == sampler.WeightedAverage
	l.b.For(s.count.ToInt(), func(i ir.Int) {
		along := i.AddConst(1).ToFloat().MulAdd(step, l.b.Float(-0.5))
		axes := make([]ir.Float, len(l.axes))
		for axis := range axes {
			axes[axis] = s.longer[axis].MulAdd(along, l.axes[axis])
		}
		c, sum := l.filter(l.place(axes), l.b.Float(1).Div(s.count)), result.get()
		for _, k := range l.channels() {
			if average {
				sum[k] = sum[k].Add(c[k])
			} else {
				sum[k] = ir.Select(i.NonZero(), l.extreme(sum[k], c[k]), c[k])
			}
		}
		result.set(sum)
	})
	c := result.get()
	if average {
		for _, k := range l.channels() {
			c[k] = c[k].Div(s.count)
		}
	}
	return c
}

// filter applies the magnifying or the minifying filter. share is the result's weight, for Trace.
func (l *lookup) filter(p place, share ir.Float) color {
	if l.modes.mag == l.modes.min {
		return l.filterLevels(p, l.modes.min, share)
	}
	zero := l.b.Float(0)
	result := newVars(color{zero, zero, zero, zero})
	l.b.IfElse(l.lod.Greater(zero),
		func() { result.set(l.filterLevels(p, l.modes.min, share)) },
		func() { result.set(l.magnify(p, share)) })
	return result.get()
}

// magnify filters the first level that the view shows.
func (l *lookup) magnify(p place, share ir.Float) color {
	if l.minLod {
		return l.filterLevels(p, l.modes.mag, share)
	}
	return l.filterFirstLevel(p, l.modes.mag, share)
}

func (l *lookup) filterFirstLevel(p place, f sampler.Filter, share ir.Float) color {
	r := l.reader(f)
	return scale(r.filterLevel(p, l.firstLevel(), share), r.codec.late)
}

// filterLevels follows "Image Level(s) Selection" and "Texel Mipmap Filtering".
func (l *lookup) filterLevels(p place, f sampler.Filter, share ir.Float) color {
	lod, known := constantOf(l.lod)
	known = known && !l.minLod
	if !l.mipped || known && lod <= 0 {
		return l.filterFirstLevel(p, f, share)
	}
	r, d := l.reader(f), l.levelOf(l.lod)
	finer := l.level(d.ToInt())
	if l.modes.mip == sampler.Nearest || known && lod <= layout.MaxLevels && lod == float32(int(lod)) {
		return scale(r.filterLevel(p, finer, share), r.codec.late)
	}
	delta := d.Sub(d.Floor())
	first := r.filterLevel(p, finer, share.Mul(l.b.Float(1).Sub(delta)))
	result := newVars(first)
	l.b.If(delta.Greater(l.b.Float(0)), func() {
		result.set(l.blend(first, r.filterLevel(p, finer.next(), share.Mul(delta)), delta))
	})
	return scale(result.get(), r.codec.late)
}

// channels returns those that the format has, which are all that filters work on.
func (l *lookup) channels() []int {
	if l.compares() {
		return []int{0}
	}
	present := make([]int, 0, 4)
	for i, c := range l.layout.Channels {
		if c.Bits > 0 {
			present = append(present, i)
		}
	}
	return present
}

// complete follows "Component Substitution" and "Component Swizzle".
func (l *lookup) complete(c color) Texel {
	if l.layout.Kind().IsInteger() {
		return l.swizzled(convert[ir.Value](c))
	}
	zero := l.b.Float(0)
	whole := color{zero, zero, zero, l.b.Float(1)}
	for _, k := range l.channels() {
		whole[k] = c[k]
	}
	return l.swizzled(convert[ir.Value](whole))
}
