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

// A batch is consecutive primitives, or one clear.
type batch struct {
	raster.Batch
	number int // in its wave
	pieces []piece
	clear  *clearStep

	groups       []group // one for each of the raster.Batch's
	primitiveIDs []uint32
	links        []link // one for each tile that it touches
}

// A group is consecutive primitives that one run of a fragment program can shade together.
type group struct {
	stage.FragmentGroup
	step *step
	// These are places in the batch's VertexData and primitiveIDs, which may move while it is made.
	varyingsStart, firstID int
}

// A link puts a batch on the list of one tile.
type link struct {
	batch *batch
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

func (w *wave) forget() {
	for _, b := range w.made[:w.used] {
		b.Forget()
		clear(b.pieces[:cap(b.pieces)])
		clear(b.groups[:cap(b.groups)])
		b.clear = nil
	}
	w.batches, w.used = nil, 0
}
