package filter

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// readAdjacent reads the texels of a footprint whose spans are pairs of neighbours.
func (r *reader) readAdjacent(f *footprint) [][]ir.Int {
	start := r.layerStart(f.level, f.place.layer)
	switch len(f.spans) {
	case 1:
		columns := r.wrappedOffsets(f, 0)
		return [][]ir.Int{r.load(start.Add(columns[0])), r.load(start.Add(columns[1]))}
	case 2:
		return r.readSquares(f, start)
	}
	slices := r.wrappedOffsets(f, 2)
	return r.readSquares(f, start.Add(slices[0]), start.Add(slices[1]))
}

// readSquares reads 2×2 texels from each of some slices. Nearly all footprints are two pairs in adjacent
// rows, which is much the quickest to load. Those that cross an edge are read again, texel by texel.
func (r *reader) readSquares(f *footprint, starts ...ir.Int) (texels [][]ir.Int) {
	if !r.loadsPairs() {
		return r.readWrapped(f, starts)
	}
	for _, start := range starts {
		texels = append(texels, r.readPairs(f, start)...)
	}
	var words []ir.Var[ir.Int]
	for _, texel := range texels {
		for _, word := range texel {
			words = append(words, ir.NewVar(word))
		}
	}
	crosses, each := r.crossesEdge(f), r.layout.Words()
	r.b.IfAny(crosses, func() {
		// Inactive lanes keep what they had, which then does not depend on the other lanes of the strip.
		replaced := crosses.And(r.b.Active())
		for n, texel := range r.readWrapped(f, starts) {
			for i, word := range texel {
				words[n*each+i].Set(ir.Select(replaced, word, texels[n][i]))
			}
		}
	}, nil)
	for i, word := range words {
		texels[i/each][i%each] = word.Get()
	}
	return texels
}

func (r *reader) crossesEdge(f *footprint) ir.Bool {
	x, y := f.spans[0].index[0], f.spans[1].index[0]
	lastX := f.level.entry(lasts, 0)
	if r.kind.IsCube() {
		return x.MaxU(y).GreaterEqU(lastX)
	}
	return x.GreaterEqU(lastX).Or(y.GreaterEqU(f.level.entry(lasts, 1)))
}

// loadsPairs reports whether two texels can be had for the price of one.
func (r *reader) loadsPairs() bool {
	bytes := r.layout.Bytes
	return !r.tight && (bytes <= 4 || bytes == 8 || bytes == 16)
}

// readPairs reads 2×2 texels as if the slice had no edges.
func (r *reader) readPairs(f *footprint, start ir.Int) (texels [][]ir.Int) {
	x, y, pitch, bytes := f.spans[0].index[0], f.spans[1].index[0], f.level.pitch(1), r.layout.Bytes
	if bytes >= 4 {
		square := r.texels.Footprint(start, pitch, x, y, bytes/4)
		return square[:]
	}
	upper := start.Add(y.Mul(pitch)).Add(x.MulConst(int32(bytes)))
	for _, offset := range []ir.Int{upper, upper.Add(pitch)} {
		pair := r.texels.LoadWords(offset, (2*bytes+3)/4)
		second := pair[0].ShrConst(8 * bytes)
		if len(pair) > 1 {
			second = second.Or(pair[1].ShlConst(32 - 8*bytes))
		}
		texels = append(texels, pair[:1:1], []ir.Int{second})
	}
	return texels
}

// readWrapped reads 2×2 texels from each of some slices, one by one.
func (r *reader) readWrapped(f *footprint, starts []ir.Int) (texels [][]ir.Int) {
	if r.seamless() {
		for _, offset := range r.acrossSeams(f) {
			texels = append(texels, r.load(offset))
		}
		return texels
	}
	columns, rows := r.wrappedOffsets(f, 0), r.wrappedOffsets(f, 1)
	for _, start := range starts {
		for n := range 4 {
			texels = append(texels, r.load(start.Add(rows[n>>1]).Add(columns[n&1])))
		}
	}
	return texels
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
