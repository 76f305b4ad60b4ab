package filter

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A reader reads the texels of one filter.
type reader struct {
	*lookup
	linear   bool
	adjacent bool // whether coordinates are wrapped, and not each texel: see adjacentSpan
	averages bool // whether only the weighted sum of a footprint shows, and not its texels
	codec    codec
}

func (l *lookup) reader(f sampler.Filter) *reader {
	r := l.newReader(f == sampler.Linear, f == sampler.Linear && !l.modes.unnormalized)
	r.averages = l.modes.reduction == sampler.WeightedAverage && l.Trace == nil
	return r
}

func (l *lookup) newReader(linear, adjacent bool) *reader {
	r := &reader{lookup: l, linear: linear, adjacent: adjacent, codec: ownCodec(l.layout)}
	if adjacent {
		r.codec = filterCodec(l.ImageKey)
	}
	if l.compares() {
		r.codec = r.codec.eager()
	}
	return r
}

// A footprint is what a filter reads from one level. Bit a of a texel's number picks its side of span a.
type footprint struct {
	place  place
	level  level
	spans  []span
	words  [][]ir.Int
	stored []color // after "Border Replacement"
	texels []color // and after "Depth Compare Operation"
}

func (r *reader) footprint(p place, lv level, offset []ir.Int) *footprint {
	f := r.undecoded(p, lv, offset)
	r.decode(f)
	return f
}

// undecoded returns a footprint that has only the words of its texels.
func (r *reader) undecoded(p place, lv level, offset []ir.Int) *footprint {
	lv.padded = r.adjacent
	f := &footprint{place: p, level: lv}
	find, read := r.nearestSpan, r.readEach
	if r.adjacent {
		find, read = r.adjacentSpan, r.readAdjacent
	} else if r.linear {
		find = r.linearSpan
	}
	for axis, s := range p.coord {
		f.spans = append(f.spans, find(lv, axis, s, offset))
	}
	f.words = read(f)
	return f
}

func (r *reader) decode(f *footprint) {
	for n, words := range f.words {
		stored := r.bordered(r.codec.decode(words), f, n)
		f.stored, f.texels = append(f.stored, stored), append(f.texels, r.compared(stored))
	}
}

func (r *reader) readEach(f *footprint) [][]ir.Int {
	texels := make([][]ir.Int, 1)
	if r.linear {
		texels = make([][]ir.Int, 1<<len(f.spans))
	}
	for n := range texels {
		texels[n] = r.load(r.layout, r.locate(position{level: f.level, axes: f.indices(n), layer: f.place.layer}))
	}
	return texels
}

// indices returns the position of texel n.
func (f *footprint) indices(n int) []ir.Int {
	indices := make([]ir.Int, len(f.spans))
	for axis, sp := range f.spans {
		indices[axis] = sp.index[n>>axis&1]
	}
	return indices
}

// bordered is "Border Replacement" for texel n of a footprint.
func (r *reader) bordered(c color, f *footprint, n int) color {
	var inside ir.Bool
	for axis, sp := range f.spans {
		here := sp.inside[n>>axis&1]
		switch {
		case isSet(here) && isSet(inside):
			inside = inside.And(here)
		case isSet(here):
			inside = here
		}
	}
	if !isSet(inside) {
		return c
	}
	for _, k := range r.channels() {
		border := r.setting(borderWords + k).MulConst(float32(r.codec.late[k]))
		if r.layout.Kind().IsInteger() {
			border = r.setting(integerBorderWords + k)
		}
		c[k] = ir.Select(inside, c[k], border)
	}
	return c
}

// compared is "Depth Compare Operation".
func (l *lookup) compared(c color) color {
	if l.compares() {
		c[0] = ir.Select(Compare(l.modes.compare, l.reference, c[0]), l.b.Float(1), l.b.Float(0))
	}
	return c
}
