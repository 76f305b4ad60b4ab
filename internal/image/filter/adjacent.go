package filter

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// readAdjacent reads the texels of a footprint whose spans are pairs of neighbours.
func (r *reader) readAdjacent(f *footprint) [][]ir.Int {
	start := f.level.layerStart(f.place.layer)
	switch len(f.spans) {
	case 1:
		return r.readLine(f, start)
	case 2:
		return r.readSquares(f, start)
	}
	depths := r.wrappedOffsets(f, 2)
	return r.readSquares(f, start.Add(depths[0]), start.Add(depths[1]))
}

// readLine reads the two texels of a 1D image. Unless it repeats, the second is the first or the one behind it.
func (r *reader) readLine(f *footprint, start ir.Int) [][]ir.Int {
	format, columns := r.codec.layout, r.wrappedOffsets(f, 0)
	if r.tight || format.Bytes > 4 && format.Bytes != 8 || r.modes.wrap[0] == sampler.Repeat {
		return [][]ir.Int{r.load(format, start.Add(columns[0])), r.load(format, start.Add(columns[1]))}
	}
	first, second := r.loadPair(start.Add(columns[0]))
	for i := range second {
		second[i] = ir.Select(columns[0].Eq(columns[1]), first[i], second[i])
	}
	return [][]ir.Int{first, second}
}

// loadPair reads a texel of up to four bytes, or of eight, and the one behind it.
func (r *reader) loadPair(offset ir.Int) (first, second []ir.Int) {
	bytes := r.codec.layout.Bytes
	words := r.texels.LoadWords(offset, (2*bytes+3)/4)
	if bytes >= 4 {
		return words[: bytes/4 : bytes/4], words[bytes/4:]
	}
	next := words[0].ShrConst(8 * bytes)
	if len(words) > 1 {
		next = next.Or(words[1].ShlConst(32 - 8*bytes))
	}
	return words[:1:1], []ir.Int{next}
}

// readSquares reads 2×2 texels from each of some slices. Nearly all footprints are two pairs in adjacent
// rows, which is much the quickest to load. Those that cross an edge are read again, texel by texel.
func (r *reader) readSquares(f *footprint, starts ...ir.Int) (texels [][]ir.Int) {
	if !r.loadsPairs() {
		for _, offset := range r.wrappedSquares(f, starts) {
			texels = append(texels, r.load(r.codec.layout, offset))
		}
		return texels
	}
	for _, start := range starts {
		texels = append(texels, r.readPairs(f, start)...)
	}
	crosses, each := r.crossesEdge(f), r.codec.layout.Words()
	if !isSet(crosses) {
		return texels
	}
	var words []ir.Var[ir.Int]
	for _, word := range slices.Concat(texels...) {
		words = append(words, ir.NewVar(word))
	}
	r.b.IfAny(crosses, func() {
		// Inactive lanes keep what they had, which then does not depend on the other lanes of the strip.
		replaced := crosses.And(r.b.Active())
		for n, offset := range r.wrappedSquares(f, starts) {
			// A vector of which no lane crosses then loads from one place, which takes no gather.
			for i, word := range r.load(r.codec.layout, ir.Select(replaced, offset, r.b.Int(0))) {
				words[n*each+i].Set(ir.Select(replaced, word, texels[n][i]))
			}
		}
	}, nil)
	for i, word := range words {
		texels[i/each][i%each] = word.Get()
	}
	return texels
}

// crossesEdge holds where readPairs does not give the footprint's texels. It is unset if that cannot happen.
func (r *reader) crossesEdge(f *footprint) ir.Bool {
	beyond := func(axis int) ir.Bool { return f.spans[axis].index[0].GreaterEqU(f.level.entry(lasts, axis)) }
	var always, unlessApron ir.Bool
	for axis, mode := range r.modes.wrap[:2] {
		switch {
		case r.turnsInward(axis):
		case r.seamless(): // one test serves for both sides of a square
			unlessApron = f.spans[0].index[0].MaxU(f.spans[1].index[0]).GreaterEqU(f.level.entry(lasts, 0))
		case mode == sampler.ClampToBorder, mode == sampler.Repeat && !r.kind.IsCube():
			unlessApron = either(unlessApron, beyond(axis))
		default:
			always = either(always, beyond(axis))
		}
	}
	if r.allPadded || !isSet(unlessApron) {
		return always
	}
	return either(always, unlessApron.AndNot(f.level.hasApron()))
}

// either is a or b, of which a may be unset.
func either(a, b ir.Bool) ir.Bool {
	if isSet(a) {
		return a.Or(b)
	}
	return b
}

// turnsInward reports whether a span at an edge may take the texel further in, with no weight, in place of
// a second copy of the edge's. It then never crosses. That gives the same bits only if the sums are exact.
func (r *reader) turnsInward(axis int) bool {
	exact := r.compares() || r.codec.sumsExactly()
	return exact && r.averages && r.loadsPairs() && !r.seamless() && r.dimensions() > 1 && axis < 2 &&
		r.modes.wrap[axis] != sampler.Repeat && !slices.Contains(r.modes.wrap[:], sampler.ClampToBorder)
}

// loadsPairs reports whether two texels can be had for the price of one.
func (r *reader) loadsPairs() bool {
	bytes := r.codec.layout.Bytes
	return !r.tight && (bytes <= 4 || bytes == 8 || bytes == 16)
}

// readPairs reads 2×2 texels as if the slice had no edges.
func (r *reader) readPairs(f *footprint, start ir.Int) (texels [][]ir.Int) {
	x := f.spans[0].index[0]
	y := f.spans[1].index[0]
	pitch := f.level.pitch(1)
	bytes := r.codec.layout.Bytes
	if bytes >= 4 {
		square := r.texels.Footprint(start, pitch, x, y, bytes/4)
		return square[:]
	}
	upper := start.Add(y.Mul(pitch)).Add(x.MulConst(int32(bytes)))
	for _, offset := range []ir.Int{upper, upper.Add(pitch)} {
		first, second := r.loadPair(offset)
		texels = append(texels, first, second)
	}
	return texels
}

// wrappedSquares returns the offsets of 2×2 texels in each of some slices.
func (r *reader) wrappedSquares(f *footprint, starts []ir.Int) (offsets []ir.Int) {
	if r.seamless() {
		return r.acrossSeams(f)
	}
	columns, rows := r.wrappedOffsets(f, 0), r.wrappedOffsets(f, 1)
	for _, start := range starts {
		for n := range 4 {
			offsets = append(offsets, start.Add(rows[n>>1]).Add(columns[n&1]))
		}
	}
	return offsets
}

// wrappedOffsets returns the bytes along an axis to the two texels of a span. One that is a step outside
// becomes the far edge's if the axis repeats, and otherwise the near edge's.
func (r *reader) wrappedOffsets(f *footprint, axis int) [2]ir.Int {
	index, zero, last := f.spans[axis].index, r.b.Int(0), f.level.entry(lasts, axis)
	if r.modes.wrap[axis] == sampler.Repeat {
		index = [2]ir.Int{index[0].MinU(last), ir.Select(index[1].LessEqU(last), index[1], zero)}
	} else {
		index = [2]ir.Int{index[0].Clamp(zero, last), index[1].Clamp(zero, last)}
	}
	return [2]ir.Int{index[0].Mul(f.level.pitch(axis)), index[1].Mul(f.level.pitch(axis))}
}
