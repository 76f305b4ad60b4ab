package diagnose

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp"
)

// A sweep is one access by neighbouring lanes, whose invocations have consecutive serial numbers and whose addresses
// rise evenly. Most strips make one sweep or a few, and the search for races takes each as a whole where it can.
type sweep struct {
	base           uint64 // the address of the region
	offset, stride uint32
	who            uint32 // the serial number of the first invocation
	phase          uint32 // the workgroup barriers that they have passed
	access         uint32 // an index into races.accesses
	lane, count    uint16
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
	for mask := r.Mask; mask != 0; {
		lane := bits.TrailingZeros64(mask)
		s := sweep{base: base, offset: offsets[lane], who: whos[lane], access: a.number, lane: uint16(r.First + lane)}
		count := bits.TrailingZeros64(^(mask >> lane))
		if w.Scratch.hasBarriers() { // each workgroup has a phase of its own
			s.phase = r.Args[phaseArg][lane]
			count = min(count, int(w.lanes-(s.who-1)%w.lanes))
		}
		count, s.stride = evenLanes(offsets[lane:][:count], whos[lane:][:count])
		s.count = uint16(count)
		h.queue = append(h.queue, s)
		mask &^= 1<<(lane+count) - 1
	}
}

// evenLanes returns how many lanes from the first can be one sweep, and its stride.
func evenLanes(offsets, whos []uint32) (count int, stride uint32) {
	if len(offsets) == 1 || offsets[1] < offsets[0] {
		return 1, 0
	}
	stride = offsets[1] - offsets[0]
	offset, who := offsets[0], whos[0]
	whos = whos[:len(offsets)]
	for lane := range offsets {
		if offsets[lane] != offset || whos[lane] != who {
			return lane, stride
		}
		offset += stride
		who++
	}
	return len(offsets), stride
}

// take compares a sweep with the earlier accesses, and remembers it.
func (r *races) take(h *Handler, s sweep) {
	if s.phase > 0 {
		r.liveGroup(s.who, s.phase)
	}
	for _, span := range r.accesses[s.access].Spans {
		rest := s
		rest.offset += span.Offset
		for rest.count > 0 {
			taken := r.takeFirstPage(h, &rest, span.Size)
			rest.offset += uint32(taken) * rest.stride
			rest.who += uint32(taken)
			rest.lane += taken
			rest.count -= taken
		}
	}
}

// takeFirstPage takes size bytes for each lane of a sweep that lies in its first page, and returns how many lanes do.
func (r *races) takeFirstPage(h *Handler, s *sweep, size uint32) (lanes uint16) {
	address := s.base + uint64(s.offset)
	room := pageBytes - uint32(address%pageBytes)
	if size > room { // the first lane goes on into the next page
		first := *s
		first.count = 1
		r.takeFirstPage(h, &first, room)
		first.offset += room
		return r.takeFirstPage(h, &first, size-room)
	}
	c := claim{touch: touch{s.who, r.epoch, s.access}, start: uint16(address % pageBytes), size: uint16(size), count: s.count}
	if uint64(c.count-1)*uint64(s.stride) > uint64(room-size) {
		c.count = uint16((room-size)/s.stride + 1)
	}
	if c.count > 1 {
		c.stride = uint16(s.stride)
	}
	p := r.page(address)
	if !r.claim(p, &c) {
		r.takeByCells(h, s, p, &c)
	}
	return c.count
}

// takeByCells takes a claim of a sweep lane by lane.
func (r *races) takeByCells(h *Handler, s *sweep, p *page, c *claim) {
	a := r.accesses[s.access]
	w := a.watcher
	synchronizes := a.Atomic && w.Fenced
	r.eachLane(c, func(i uint32) {
		seat, offset := w.seat(h, int(s.lane)+int(i), s.who+i, s.phase), s.offset+i*s.stride
		if synchronizes && a.Read {
			r.acquire(seat, s.base+uint64(offset))
		}
		t := touch{seat.who, r.epoch, s.access}
		r.touchBytes(t, seat, p, uint32(c.start)+i*uint32(c.stride), uint32(c.size), offset)
		if synchronizes && a.Write {
			r.release(seat, s.base+uint64(offset))
		}
	})
}

// eachLane visits the lanes of a claim. Where they share their bytes and cannot race with each other, the first and
// the last stand for all, unless they find a race.
func (r *races) eachLane(c *claim, visit func(lane uint32)) {
	a, from, to := r.accesses[c.access], uint32(0), uint32(c.count)
	if c.stride == 0 && to > 2 && a.slot != lastWrite && a.watcher.onlyBarriersOrder() {
		before := r.conflicts
		visit(from)
		visit(to - 1)
		if r.conflicts == before {
			return
		}
		from, to = from+1, to-1
	}
	for lane := from; lane < to; lane++ {
		visit(lane)
	}
}
