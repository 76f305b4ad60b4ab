package diagnose

import (
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// A sweep is one access by some lanes of a strip, whose addresses rise evenly from each to the next. Most strips make
// one sweep or a few, and the search for races takes each as a whole where it can.
type sweep struct {
	base           uint64 // the address of the region
	offset, stride uint32
	who            uint32 // the serial number of the first invocation; the others follow, but for the gaps
	gaps           gaps
	phase          uint32 // the workgroup barriers that they have passed
	access         uint32 // an index into races.accesses
	lane, count    uint16
}

// gaps has a bit for each lane, from a sweep's first, that takes no part. Counters and the lists that they fill are
// accessed like that. A sweep with gaps lies within gapLanes.
type gaps uint32

const gapLanes = 32

// lane returns how far the nth lane that takes part is from the first.
func (g gaps) lane(n uint32) uint32 {
	if g == 0 {
		return n
	}
	present := ^uint32(g)
	for range n {
		present &= present - 1
	}
	return uint32(bits.TrailingZeros32(present))
}

// maxQueued keeps a handler's queue in the cache.
const maxQueued = 8 << 10

// The arguments of the report of an access. A compute shader adds who and phase.
const (
	offsetArg = iota
	baseLowArg
	baseHighArg
	whoArg
	phaseArg
)

// enqueue cuts one strip's access into sweeps. whos has the serial number of each lane's invocation.
func (h *Handler) enqueue(a *Access, r *interp.Report, whos []uint32) {
	w, offsets, first := a.watcher, r.Args[offsetArg], bits.TrailingZeros64(r.Mask)
	base := uint64(r.Args[baseHighArg][first])<<32 | uint64(r.Args[baseLowArg][first])
	queue := slices.Grow(h.queue, ir.MaxWidth)
	for mask := r.Mask; mask != 0; {
		lane := bits.TrailingZeros64(mask)
		queue = queue[:len(queue)+1]
		s := &queue[len(queue)-1] // filled where it lies, since copying fresh fields stalls the CPU
		s.base, s.offset, s.stride, s.who, s.gaps, s.phase = base, offsets[lane], 0, whos[lane], 0, 0
		s.access, s.lane, s.count = a.number, uint16(r.First+lane), 1
		if w.Scratch.hasBarriers() {
			s.phase = r.Args[phaseArg][lane]
		}
		span := 1
		if active := mask >> lane; mayRiseEvenly(offsets[lane:], active) {
			if w.Scratch.hasBarriers() { // each workgroup has a phase of its own
				active &= 1<<(w.lanes-(s.who-1)%w.lanes) - 1
			}
			span = s.extend(offsets[lane:], whos[lane:], active)
		}
		mask &^= 1<<(lane+span) - 1
	}
	h.queue = queue
}

// mayRiseEvenly reports whether the offsets of the active lanes begin to. Unless they are near, it takes three to
// show that.
func mayRiseEvenly(offsets []uint32, active uint64) bool {
	const near = 16
	others := active &^ 1
	if others == 0 {
		return false
	}
	second := offsets[bits.TrailingZeros64(others)]
	others &= others - 1
	stride := second - offsets[0]
	return stride <= near || others != 0 && offsets[bits.TrailingZeros64(others)]-second == stride && second > offsets[0]
}

// extend adds to a sweep of one lane as many of the active lanes as can be in it, and returns how many lanes it spans.
func (s *sweep) extend(offsets, whos []uint32, active uint64) (span int) {
	if active == 1 {
		return 1
	}
	stride := offsets[bits.TrailingZeros64(active&^1)] - s.offset
	span = evenLanes(offsets[:bits.TrailingZeros64(^active)], whos, stride)
	count := span
	for later := active % (1 << gapLanes) >> span << span; later != 0; later &= later - 1 {
		lane := bits.TrailingZeros64(later)
		if offsets[lane] != s.offset+uint32(count)*stride || whos[lane] != s.who+uint32(lane) {
			break
		}
		count, span = count+1, lane+1
	}
	s.stride, s.count = stride, uint16(count)
	if count < span {
		s.gaps = gaps(^active & (1<<span - 1))
	}
	return span
}

// evenLanes returns in how many lanes from the first the offsets rise by stride, and the serial numbers by one.
func evenLanes(offsets, whos []uint32, stride uint32) int {
	offset, who := offsets[0], whos[0]
	whos = whos[:len(offsets)]
	for lane := range offsets {
		if offsets[lane] != offset || whos[lane] != who {
			return lane
		}
		offset += stride
		who++
	}
	return len(offsets)
}
