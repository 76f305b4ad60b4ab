package raster

import "math"

// A rowWalk is a conservative scan conversion: it finds the blocks of a box that a shape may cover, a row at a time.
type rowWalk struct {
	left, top, bottom int   // in pixels
	last              int64 // the index of a row's last block
	blockHeight       int
	// sides has up to two left edges and two right edges. A third on one side is ignored, which only lists more
	// blocks.
	sides [2][2]reach
	found [2]uint
}

// A reach is how many blocks an edge lets a row extend to one side of the box's first, in fixed point.
// It is exact for edges of up to 4,096 pixels, and beyond that errs on the long side.
type reach struct{ blocks, perRow int64 }

const (
	reachBits  = 32
	reachSlack = TileHeight/2 + 2 // more than rounding can lose over a tile's rows
	// rowStep is how many places are written at a time. Writing too many is cheaper than a mispredicted branch.
	rowStep = 8
)

func (w *rowWalk) begin(x0, y0, x1, y1, blockHeight int) {
	w.left, w.top, w.bottom, w.blockHeight = x0&-BlockWidth, y0&-blockHeight, y1, blockHeight
	w.last = int64(x1-1-w.left) / BlockWidth
	const far = math.MaxInt64
	w.sides[0][0].blocks, w.sides[0][1].blocks, w.sides[1][0].blocks, w.sides[1][1].blocks = far, far, far, far
}

// limit adds an edge, with c its greatest value in the first block.
func (w *rowWalk) limit(a, b, c int64) {
	if a == 0 {
		return
	}
	side := uint64(a) >> 63 // 0 for a left edge, 1 for a right one
	scale := (1 << reachBits) / (BlockWidth * 16) / math.Abs(float64(a))
	r := &w.sides[side][w.found[side]%2]
	// Half a unit more of c keeps the quotient away from whole numbers.
	r.blocks = int64(float64(2*c+1)*(scale/2)) + reachSlack
	r.perRow = int64(float64(b*int64(16*w.blockHeight)) * scale)
	w.found[side]++
}

// queueBlocks lists the blocks for the cover kernel.
func (s *Scanner) queueBlocks(w *rowWalk) {
	const next = 2 * nextColumn
	left, right, n := &w.sides[0], &w.sides[1], uint(s.blocks)
	corner := place(s.outlines<<recordShift | w.left<<columnShift)
	for y := w.top; y < w.bottom; y += w.blockHeight {
		from := max(-(min(left[0].blocks, left[1].blocks) >> reachBits), 0)
		last := min(min(right[0].blocks, right[1].blocks)>>reachBits, w.last)
		end := n + uint(max(last+1-from, 0))
		for at := corner + rowPlace(y) + place(from)*next; ; at += rowStep * next {
			p := (*[rowStep]place)(s.work.places[n%maxBlocks:])
			p[0] = at
			p[1] = at + next
			p[2] = at + 2*next
			p[3] = at + 3*next
			p[4] = at + 4*next
			p[5] = at + 5*next
			p[6] = at + 6*next
			p[7] = at + 7*next
			n += rowStep
			if n >= end {
				break
			}
		}
		n = end
		left[0].blocks += left[0].perRow
		left[1].blocks += left[1].perRow
		right[0].blocks += right[0].perRow
		right[1].blocks += right[1].perRow
	}
	s.blocks = int(n)
}
