package filter

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A reader reads the texels of one filter, from the padded copy or from the image's own.
type reader struct {
	*lookup
	linear, fromPadded bool
	codec              codec
}

func (l *lookup) reader(f sampler.Filter) *reader {
	return l.newReader(f == sampler.Linear, f == sampler.Linear && !l.modes.unnormalized)
}

func (l *lookup) newReader(linear, fromPadded bool) *reader {
	r := &reader{l, linear, fromPadded, ownCodec(l.layout)}
	if fromPadded {
		r.codec = paddedCodec(l.ImageKey)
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
	stored []color // after "Border Replacement"
	texels []color // and after "Depth Compare Operation"
}

func (r *reader) footprint(p place, lv level, offset []ir.Int) *footprint {
	f := &footprint{place: p, level: lv}
	find, read := r.nearestSpan, r.readOwn
	if r.fromPadded {
		find, read = r.paddedSpan, r.readPadded
	} else if r.linear {
		find = r.linearSpan
	}
	for axis, s := range p.coord {
		f.spans = append(f.spans, find(lv, axis, s, offset))
	}
	for n, words := range read(f) {
		stored := r.bordered(r.codec.decode(words), f, n)
		f.stored, f.texels = append(f.stored, stored), append(f.texels, r.compared(stored))
	}
	return f
}

func (r *reader) readOwn(f *footprint) [][]ir.Int {
	texels := make([][]ir.Int, 1)
	if r.linear {
		texels = make([][]ir.Int, 1<<len(f.spans))
	}
	for n := range texels {
		texels[n] = r.load(position{level: f.level, axes: f.indices(n), layer: f.place.layer})
	}
	return texels
}

// indices returns the position of texel n among the image's own.
func (f *footprint) indices(n int) []ir.Int {
	indices := make([]ir.Int, len(f.spans))
	for axis, sp := range f.spans {
		indices[axis] = sp.index[n>>axis&1]
	}
	return indices
}

func (r *reader) readPadded(f *footprint) [][]ir.Int {
	memory, start := r.memory(paddedForm(r.ImageKey, r.modes)), f.level.entry(paddedGeometry, 0)
	if isSet(f.place.layer) {
		start = start.Add(f.place.layer.Mul(r.word(paddedLayerWord)))
	}
	switch len(f.spans) {
	case 1:
		return r.readPair(memory, start, f.spans[0].index[0])
	case 2:
		return r.readSquare(memory, start, f)
	}
	slice := f.level.entry(paddedGeometry, 2)
	start = start.Add(f.spans[2].index[0].Mul(slice))
	return append(r.readSquare(memory, start, f), r.readSquare(memory, start.Add(slice), f)...)
}

func (r *reader) readSquare(memory ir.Region, start ir.Int, f *footprint) [][]ir.Int {
	x, y, pitch := f.spans[0].index[0], f.spans[1].index[0], f.level.entry(paddedGeometry, 1)
	if bytes := r.codec.layout.Bytes; bytes >= 4 && bytes <= 16 {
		texels := memory.Footprint(start, pitch, x, y, bytes/4)
		return texels[:]
	}
	row := start.Add(y.Mul(pitch))
	return append(r.readPair(memory, row, x), r.readPair(memory, row.Add(pitch), x)...)
}

func (r *reader) readPair(memory ir.Region, row, x ir.Int) [][]ir.Int {
	layout := r.codec.layout
	offset := row.Add(x.MulConst(int32(layout.Bytes)))
	if layout.Bytes <= 2 {
		word := memory.Load(offset)
		return [][]ir.Int{{word}, {word.ShrConst(8 * layout.Bytes)}}
	}
	return [][]ir.Int{layout.Load(memory, offset), layout.Load(memory, offset.AddConst(int32(layout.Bytes)))}
}

// bordered is "Border Replacement" for texel n of a footprint.
func (r *reader) bordered(c color, f *footprint, n int) color {
	var inside ir.Bool
	for axis, sp := range f.spans {
		switch here := sp.inside[n>>axis&1]; {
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
		border := r.number(borderWords + k).MulConst(float32(r.codec.late[k]))
		if r.layout.Kind().IsInteger() {
			border = border.ToInt().AsFloat()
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
