package raster

import "github.com/spvrun/spvrun/interp/ir"

// A record has what shading needs to know of a primitive: four planes, each with one word of other data.
type record [4]plane

// A plane is the function c + dx·x + dy·y, of pixels from the centre of the record's origin.
type plane struct {
	c, dx, dy float32
	extra     uint32
}

const planeSize, recordSize = 16, 64

// A Plane names a quantity that is linear in framebuffer coordinates.
type Plane int

// The planes. The weight of a vertex is its barycentric coordinate in the framebuffer, over its w. For a
// point, the weights are its sprite coordinates instead.
const (
	Depth    Plane = iota // extra: the primitive's number in its group, and above it whether it faces back
	Weight1               // extra: vertices 0 and 1
	Weight2               // extra: vertex 2
	InverseW              // extra: the origin's x and y

	// Across is the distance in pixels from a smooth line's axis. A line has no third vertex, so Weight2 is free.
	Across = Weight2
)

// halves packs two 16-bit numbers.
func halves(low, high ir.Int) ir.Int { return low.Or(high.ShlConst(16)) }
