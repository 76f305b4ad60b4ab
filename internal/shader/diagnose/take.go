package diagnose

import "math/bits"

// take compares sweeps with the earlier accesses, and remembers them.
func (r *races) take(h *Handler, sweeps []sweep) {
	for i := range sweeps {
		s := &sweeps[i]
		if s.phase > 0 {
			r.liveGroup(s.who, s.phase)
		}
		a := r.accesses[s.access]
		for _, span := range a.Spans {
			for taken := uint32(0); taken < uint32(s.count); {
				taken += r.takePage(h, a, s, taken, span)
			}
		}
	}
}

// takePage takes a span for the lanes of a sweep after those taken, as far as they stay in one page. It returns how
// many do.
func (r *races) takePage(h *Handler, a *Access, s *sweep, taken uint32, span Span) (count uint32) {
	offset := s.offset + taken*s.stride + span.Offset
	address := s.base + uint64(offset)
	start := uint32(address % pageBytes)
	if room := pageBytes - start; span.Size > room { // the first lane goes on into the next page
		first := *s
		first.count = uint16(taken + 1)
		r.takePage(h, a, &first, taken, Span{span.Offset, room})
		return r.takePage(h, a, &first, taken, Span{span.Offset + room, span.Size - room})
	}
	count = uint32(s.count) - taken
	if room := pageBytes - start - span.Size; uint64(count-1)*uint64(s.stride) > uint64(room) {
		count = room/s.stride + 1
	}
	p, lane := r.page(address), s.gaps.lane(taken)
	c := p.nextClaim()
	c.who, c.epoch, c.access = s.who+lane, r.epoch, s.access
	c.gaps, c.holes = s.gaps>>lane, s.holes>>lane
	c.start, c.stride, c.size, c.count = uint16(start), uint16(min(s.stride, pageBytes)), uint16(span.Size), uint16(count)
	if !r.admit(p, c, a) && !p.renew(c, a) {
		r.takeByCells(h, s, p, c, offset)
	}
	return count
}

// renew is a quick takeByCells for the commonest claim, as when a loop fills a tile again: no other invocation has
// touched its bytes. It reports whether that held. If not, the lanes that it has taken can be taken again.
func (p *page) renew(c *claim, a *Access) bool {
	cells, shift := p.slots[a.slot], p.cellShift%pageShift
	start, stride, size := uint32(c.start), uint32(c.stride), uint32(c.size)
	if cells == nil || a.Atomic || c.gaps != 0 || c.holes != 0 || (start|stride|size)&(1<<shift-1) != 0 {
		return false
	}
	others := p.used & conflicts[a.slot] &^ (1 << a.slot)
	for who := c.who; who < c.who+uint32(c.count); who++ {
		for cell := start >> shift; cell < (start+size)>>shift; cell++ {
			for set := others; set != 0; set &= set - 1 {
				if p.slots[bits.TrailingZeros8(uint8(set))][cell].isByOther(who) {
					return false
				}
			}
			last := &cells[cell]
			if last.isByOther(who) {
				return false
			}
			last.who, last.epoch, last.access = who, c.epoch, c.access
		}
		start += stride
	}
	return true
}

// takeByCells takes a claim of a sweep lane by lane. firstOffset is where it begins in its region.
func (r *races) takeByCells(h *Handler, s *sweep, p *page, c *claim, firstOffset uint32) {
	a := r.accesses[s.access]
	w := a.watcher
	synchronizes := a.Atomic && w.Fenced
	r.eachLane(c, func(n uint32) {
		who, offset := c.who+c.gaps.lane(n), firstOffset+n*s.stride
		seat := w.seat(h, int(s.lane)+int(who-s.who), who, s.phase)
		if synchronizes && a.Read {
			r.acquire(seat, s.base+uint64(offset))
		}
		t := touch{seat.who, r.epoch, s.access}
		r.touchBytes(t, seat, p, uint32(c.start)+n*uint32(c.stride), uint32(c.size), offset)
		if synchronizes && a.Write {
			r.release(seat, s.base+uint64(offset))
		}
	})
}

// eachLane visits the lanes of a claim. Where they share their bytes and cannot race with each other, the first and
// the last stand for all, unless they find a race.
func (r *races) eachLane(c *claim, visit func(n uint32)) {
	a, from, to := r.accesses[c.access], uint32(0), uint32(c.count)
	if c.stride == 0 && to > 2 && a.slot != lastWrite && a.watcher.onlyBarriersOrder() {
		before := r.conflicts
		visit(from)
		visit(to - 1)
		if r.conflicts == before {
			return
		}
		from++ // the last comes again, to be remembered as the latest
	}
	for n := from; n < to; n++ {
		if !c.holes.has(n) {
			visit(n)
		}
	}
}
