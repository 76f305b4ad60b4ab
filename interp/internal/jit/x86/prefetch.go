package x86

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

const (
	// prefetchDistance is some strips to the right, in bytes.
	prefetchDistance = 128
	// Two loads of an image serve both mip levels of a lookup. Further lookups mostly read the same lines.
	maxPrefetchingLoads = 2
)

// prefetch with toFirstLevel in its register field brings a line into all caches.
const (
	prefetch         = escape0F | 0x18
	toFirstLevel gpr = 1
)

// readAhead prefetches the texels that later strips are likely to load. A tile reads many short rows of an image
// at once, which the CPU's own prefetcher does not follow.
func (t *target) readAhead(base rm) {
	if t.Index*t.Lanes%ir.MinWidth != 0 || !t.readsAheadHere() {
		return
	}
	t.store(scratchMemory(0), t.Load(t.Arg(1)))
	for _, lane := range [...]int{0, 2, 4, 6} { // one in each row of a block of pixels
		t.scalar(prefetch, toFirstLevel, t.laneAddress(base, scratchMemory(0), lane).plus(prefetchDistance))
	}
}

// readsAheadHere reports whether the current load is one of the first of an image.
func (t *target) readsAheadHere() bool {
	slot, isFixed := t.Constant(t.Arg(0))
	if !isFixed || !t.Program.Regions[slot].Texels || t.InRare() || t.Inst(t.Arg(1)).Is(ir.Uniform) {
		return false
	}
	loads := t.readsAhead[slot]
	if len(loads) < maxPrefetchingLoads && !slices.Contains(loads, t.Current) {
		t.readsAhead[slot] = append(loads, t.Current)
	}
	return slices.Contains(t.readsAhead[slot], t.Current)
}
