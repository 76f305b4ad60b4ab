package raster

import "github.com/spvrun/spvrun/interp/ir"

// A place packs into one word a quad of a tile and the number of a record. Its quadBits are the quad's byte offset in
// a plane, the record is above recordShift, and the lowest four bits are flags.
//
// A plane is a tile's storage for one word of each pixel, in swizzled order: rows of squares of 4×4 pixels, in each
// square two columns of two quads, and in each quad two rows of two pixels.
type place uint32

const (
	columnBits, columnShift = (quadsAcross - 1) << 5, 4 // these give a quad's first pixel
	rowBits, rowShift       = (TileHeight/4 - 1) * quadsAcross << 5, tileWidthBits + 2
	quadBits                = columnBits | rowBits | lowerQuad
	recordShift             = 16

	lowerQuad  = 1 << 4 // the quad is two pixels below what rowBits say
	nextColumn = 2 << columnShift
)

func (p place) record() int { return int(p >> recordShift) }

// QuadStride is the distance in bytes between a plane's quads that lie side by side.
const QuadStride = nextColumn

// RowOffset returns where a plane has the first two pixels of a row.
func RowOffset(y int) int { return int(rowPlace(y)) + y%2*8 }

// ColumnOffset returns how far a pixel lies from the first of its row.
func ColumnOffset(x int) int { return x/2*QuadStride + x%2*4 }

func rowPlace(y int) place { return place(y<<rowShift&rowBits | y&2*lowerQuad/2) }

// QuadOffset returns where a plane has the quad of a pixel of the target.
func QuadOffset(x, y ir.Int) ir.Int {
	column := x.ShlConst(columnShift).AndConst(columnBits)
	row := y.ShlConst(rowShift).AndConst(rowBits)
	return column.Or(row).Or(y.AndConst(2).MulConst(lowerQuad / 2))
}

// scaledRow returns the first row of a place's quad, shifted left by rowShift.
func scaledRow(at ir.Int) ir.Int {
	// One multiplication adds a copy of the bits, shifted so that lowerQuad lands on the bit for two rows.
	const twoRows = 2 << rowShift
	return at.AndConst(rowBits | lowerQuad).MulConst(1 + twoRows/lowerQuad).AndConst(rowBits | twoRows)
}
