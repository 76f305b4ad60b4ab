package diagnose

import (
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

// A sweep is one access by some lanes of a strip, whose addresses rise evenly from each to the next. Most strips make
// one sweep or a few, and the search for races takes each as a whole where it can. One that spans at most 32 lanes may
// have either gaps or holes.
type sweep struct {
	base           uint64 // the address of the region
	offset, stride uint32
	who            uint32 // the serial number of the first invocation; the others follow, but for the gaps
	gaps           gaps
	holes          holes
	phase          uint32 // the workgroup barriers that they have passed
	access         uint32 // an index into races.accesses
	lane, count    uint16
}

// gaps has a bit for each lane, from a sweep's first, that takes no part and no place: the address moves on only with
// those that do. Counters and the lists that they fill are accessed like that.
type gaps uint32

// holes has a bit for each lane that takes no part, but keeps its place and counts as one of the sweep's, as when a
// store is under a condition.
type holes uint32

func (h holes) has(lane uint32) bool { return h>>lane&1 != 0 }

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
		*s = sweep{}
		s.base, s.offset, s.who = base, offsets[lane], whos[lane]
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

// mayRiseEvenly reports whether the offsets of the active lanes may. It spares scattered ones the attempt.
func mayRiseEvenly(offsets []uint32, active uint64) bool {
	const near = 16
	if active&0b111 != 0b111 {
		return active != 1
	}
	stride := offsets[1] - offsets[0]
	return stride <= near || offsets[2]-offsets[1] == stride
}

// extend adds to a sweep of one lane as many of the active lanes as can be in it, and returns how many lanes it spans.
func (s *sweep) extend(offsets, whos []uint32, active uint64) (span int) {
	second := bits.TrailingZeros64(active &^ 1)
	if active == 1 || offsets[second] < s.offset {
		return 1
	}
	step := offsets[second] - s.offset
	dense := evenLanes(offsets[:bits.TrailingZeros64(^active)], whos, step)
	s.stride, s.count = step, uint16(dense)
	rest := uint32(active >> dense << dense)
	if rest == 0 {
		return dense
	}

	// follow returns the span of the lanes that go on evenly, if each moves on by one place or by its distance.
	follow := func(stride uint32, byDistance bool) int {
		span, place := dense, dense
		for later := rest; later != 0; later &= later - 1 {
			lane := bits.TrailingZeros32(later)
			if byDistance {
				place = lane
			}
			if uint64(offsets[lane]) != uint64(s.offset)+uint64(place)*uint64(stride) || whos[lane] != s.who+uint32(lane) {
				break
			}
			span, place = lane+1, place+1
		}
		return span
	}
	absent := func(span int) uint32 { return uint32(^active & (1<<span - 1)) }
	span = follow(step, false)
	if rest>>span != 0 && step > 0 {
		stride := step / uint32(second)
		if longer := follow(stride, true); longer > span {
			s.stride, s.count, s.holes = stride, uint16(longer), holes(absent(longer))
			return longer
		}
	}
	s.gaps = gaps(absent(span))
	s.count = uint16(span - bits.OnesCount32(absent(span)))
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
