package pass

import (
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/raster"
)

// A wave is consecutive batches that are in memory at once.
type wave struct {
	batches   []*batch
	allocated []*batch // every batch that it has allocated, for reuse
	used      int      // how many of those have been used since forget
	// parity is 0 or 1, and selects the wave's list in each tile. One wave is drawn while the next is being binned.
	parity int
	// hasEffects is set if it is one draw with side effects, and isOrdered if its fragment shader has them.
	hasEffects, isOrdered bool
}

// A batch is the consecutive primitives that one worker takes from their vertices to the tiles' lists, or one clear.
type batch struct {
	number int // in its wave
	pieces []piece
	clear  *clearStep
	// stipplePhase is the binner's at its start and, once it is made, at its end.
	stipplePhase float64

	// There is one part, unless tessellation or a geometry shader makes more than raster.MaxPrimitives.
	parts          []*part
	allocatedParts []*part // for reuse
	// vertexData has the records of the vertices, and primitiveIDs what fragment shaders read of the primitives.
	vertexData, primitiveIDs []uint32

	captures []capture
	captured []uint32 // the numbers of their vertices
}

// A part is up to raster.MaxPrimitives of a batch, set up and binned.
type part struct {
	raster.Batch
	batch  *batch
	number int     // in its batch
	groups []group // one for each of the raster.Batch's
	links  []link  // one for each tile that it touches
}

// A group is consecutive primitives that one run of a fragment program can shade together.
type group struct {
	stage.FragmentGroup
	step *step
	// These are indices into the batch's vertexData and primitiveIDs, which may be reallocated while it is made.
	records, firstID int
}

// A link is a node of a tile's bin: the lock-free list of the parts that touch the tile.
type link struct {
	part  *part
	touch raster.Touch
	next  *link
}

func (w *wave) addBatch() *batch {
	n := len(w.batches)
	if n == len(w.allocated) {
		w.allocated = append(w.allocated, &batch{number: n})
	}
	w.batches, w.used = w.allocated[:n+1], max(w.used, n+1)
	return w.batches[n]
}

func (b *batch) addPart() *part {
	n := len(b.parts)
	if n == len(b.allocatedParts) {
		b.allocatedParts = append(b.allocatedParts, &part{batch: b, number: n})
	}
	b.parts = b.allocatedParts[:n+1]
	return b.parts[n]
}

func (w *wave) forget() {
	for _, b := range w.allocated[:w.used] {
		for _, p := range b.allocatedParts {
			p.Forget()
			clear(p.groups[:cap(p.groups)])
		}
		clear(b.pieces[:cap(b.pieces)])
		clear(b.captures[:cap(b.captures)])
		b.clear = nil
	}
	w.batches, w.used = nil, 0
}
