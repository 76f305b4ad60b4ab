package convert

import (
	"math"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
)

// FillMips computes each level after the first from the one before. A texel is
// the mean, in linear values, of the area that it covers. Integers and stencil
// have no mean, and take the texel nearest to its centre.
func FillMips(m *layout.Image) error {
	for level := 1; level < m.Shape().Levels; level++ {
		if err := shrink(m, level); err != nil {
			return err
		}
	}
	return nil
}

// taps is how many of n texels lie under one of the next level.
func taps(n int) int { return min(n, 2+n%2) }

// weight is the share of tap k in texel i of the next level, out of weights(n).
func weight(n, i, k int) int {
	if taps(n) < 3 {
		return 1
	}
	return [3]int{n/2 - i, n / 2, i + 1}[k]
}

func weights(n int) int {
	if taps(n) < 3 {
		return taps(n)
	}
	return n
}

// shrinkRow makes one row of a level. Its parameters are the row's width and
// the total weight, and then the offset and weight of each source row.
type shrinkRow struct {
	layout        formats.Layout
	columns, rows int // taps
	middleRow     int // of the taps; where two are as near, the second, as in a blit
}

func shrink(m *layout.Image, level int) error {
	texel, _ := formats.Lookup(m.Layout().Number) // with both aspects
	w, h, d := m.Shape().Size(level - 1)
	width, height, depth := m.Shape().Size(level)
	p := shrinkRow{layout: texel, columns: taps(w), rows: taps(h) * taps(d), middleRow: taps(d)/2*taps(h) + taps(h)/2}
	pitch := width * texel.Bytes
	total := float32(weights(w) * weights(h) * weights(d))
	return each(p, height*depth*m.Shape().Layers, width, func(worker *worker, row int) error {
		y, z, layer := row%height, row/height%depth, row/height/depth
		worker.params = append(worker.params, uint32(width), math.Float32bits(total))
		for k := range taps(d) {
			for j := range taps(h) {
				offset := ((layer*d+2*z+k)*h + 2*y + j) * w * texel.Bytes
				worker.params = append(worker.params, uint32(offset),
					math.Float32bits(float32(weight(h, y, j)*weight(d, z, k))))
			}
		}
		return worker.run(m.Level(level)[row*pitch:][:pitch], m.Level(level-1), width)
	})
}

func (p shrinkRow) build(b *ir.Builder, r regions) {
	x, l := b.LaneIndex(), p.layout
	load := func(column, row int) []ir.Int {
		pair := r.params.LoadAt(8 + 8*row).Add(x.MulConst(int32(2 * l.Bytes)))
		return l.LoadExact(r.src, pair.AddConst(int32(column*l.Bytes)))
	}
	if l.Kind().IsInteger() || l.Stencil {
		l.Store(r.dst, x.MulConst(int32(l.Bytes)), load(p.columns/2, p.middleRow))
		return
	}
	width := r.params.LoadAt(0)
	var sum [4]ir.Float
	for tap := range p.rows * p.columns {
		row, column := tap/p.columns, tap%p.columns
		share := r.params.LoadAt(12 + 8*row).AsFloat()
		if p.columns == 3 {
			share = share.Mul([3]ir.Int{width.Sub(x), width, x.AddConst(1)}[column].ToFloat())
		}
		for i, v := range l.DecodeUnscaled(load(column, row)) {
			if tap == 0 {
				sum[i] = v.Mul(share)
			} else {
				sum[i] = v.MulAdd(share, sum[i])
			}
		}
	}
	for i, scale := range l.Scales() {
		sum[i] = scale.Apply(sum[i].Div(r.params.LoadAt(4).AsFloat()))
	}
	l.Store(r.dst, x.MulConst(int32(l.Bytes)), l.EncodeFloat(sum))
}
