package filter

import (
	"image"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
)

// The fields of a seam, which says where the texels just beyond one edge of a face lie. Each takes four bits
// and is signed.
const (
	seamFaces = 4 * iota // from this face to the neighbour
	seamX                // the first texel is in the neighbour's first column (0) or its last (1)
	seamY
	seamStepX // from each texel to the next
	seamStepY
)

// seams has, for each axis, the seam before and the seam after each face.
var seams = func() (all [2][16]uint32) {
	for axis := range all {
		for i := range 12 {
			face, side := i/2, i%2
			var at [2]int
			at[axis] = [2]int{-1, 2}[side] // on a face of 2 by 2
			next, first := layout.AcrossEdge(face, image.Pt(at[0], at[1]), 2)
			at[1-axis] = 1
			_, second := layout.AcrossEdge(face, image.Pt(at[0], at[1]), 2)
			for field, n := range []int{next - face, first.X, first.Y, second.X - first.X, second.Y - first.Y} {
				all[axis][i] |= uint32(n&15) << (4 * field)
			}
		}
	}
	return all
}()

// acrossSeams returns the offsets of the texels of a footprint that may hang over its face's edges
// ("Cube Map Edge Handling"). Beyond a corner it takes the face's own corner texel.
func (r *reader) acrossSeams(f *footprint) []ir.Int {
	bytes := f.level.pitch(0)
	pitch := f.level.pitch(1)
	faceBytes := f.level.pitch(2)
	last := f.level.entry(lasts, 0)
	face := f.level.layerStart(f.place.layer)
	var (
		index       [2][2]ir.Int
		outside     [2][2]ir.Bool
		first, step [2]ir.Int // of the texels beyond the edge that each axis crosses
	)
	for axis, sp := range f.spans {
		for side, i := range sp.index {
			index[axis][side] = i.Clamp(r.b.Int(0), last)
			outside[axis][side] = index[axis][side].NotEq(i)
		}
		edge := f.place.cube.face.ShlConst(1).Add(outside[axis][1].ToInt())
		seam := r.record.Lookup(r.b.Int(int32(4*(seamWords+16*axis))), edge)
		toBytes := func(x, y int) ir.Int {
			return seam.SignedField(x, 4).Mul(bytes).Add(seam.SignedField(y, 4).Mul(pitch))
		}
		first[axis] = face.Add(seam.SignedField(seamFaces, 4).Mul(faceBytes)).Add(toBytes(seamX, seamY).Mul(last))
		step[axis] = toBytes(seamStepX, seamStepY)
	}
	offsets := make([]ir.Int, 4)
	for n := range offsets {
		x, y := index[0][n&1], index[1][n>>1]
		offX, offY := outside[0][n&1], outside[1][n>>1]
		offset := face.Add(y.Mul(pitch)).Add(x.Mul(bytes))
		offset = ir.Select(offX.AndNot(offY), first[0].Add(y.Mul(step[0])), offset)
		offsets[n] = ir.Select(offY.AndNot(offX), first[1].Add(x.Mul(step[1])), offset)
	}
	return offsets
}
