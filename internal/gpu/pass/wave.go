package pass

import (
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/raster"
)

// A wave is consecutive batches that are in memory at once.
type wave struct {
	batches []*batch
	made    []*batch // every batch that it has ever had, for reuse
	used    int      // of those, since forget
	// parity tells it from the wave before and the wave after, which may be at work at the same time.
	parity int
	// hasEffects is set if it is one draw with side effects, and isOrdered if its fragment shader has them.
	hasEffects, isOrdered bool
}

// A batch is the consecutive primitives that one worker takes from their vertices to the tiles' lists, or one clear.
type batch struct {
	number int // in its wave
	pieces []piece
	clear  *clearStep

	// parts has one, unless tessellation or a geometry shader makes more primitives than that can hold.
	parts     []*part
	madeParts []*part // for reuse
	// vertexData has the records of the vertices, and primitiveIDs what fragment shaders read of the primitives.
	vertexData, primitiveIDs []uint32

	captures []capture
	captured []uint32 // the numbers of their vertices
}

// A part is binned primitives.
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
	// These are places in the batch's vertexData and primitiveIDs, which may move while it is made.
	records, firstID int
}

// A link puts a part on the list of one tile.
type link struct {
	part  *part
	touch raster.Touch
	next  *link
}

func (w *wave) addBatch() *batch {
	n := len(w.batches)
	if n == len(w.made) {
		w.made = append(w.made, &batch{number: n})
	}
	w.batches, w.used = w.made[:n+1], max(w.used, n+1)
	return w.batches[n]
}

func (b *batch) addPart() *part {
	n := len(b.parts)
	if n == len(b.madeParts) {
		b.madeParts = append(b.madeParts, &part{batch: b, number: n})
	}
	b.parts = b.madeParts[:n+1]
	return b.parts[n]
}

func (w *wave) forget() {
	for _, b := range w.made[:w.used] {
		for _, p := range b.madeParts {
			p.Forget()
			clear(p.groups[:cap(p.groups)])
		}
		clear(b.pieces[:cap(b.pieces)])
		clear(b.captures[:cap(b.captures)])
		b.clear = nil
	}
	w.batches, w.used = nil, 0
}
