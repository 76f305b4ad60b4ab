package diagnose

import (
	"sort"
	"unsafe"
)

// An order knows which accesses of one draw or dispatch happen before which.
//
// Time is counted in epochs, of which each barrier and each releasing atomic begins a new one. Barriers order a
// workgroup or a subgroup by the epoch alone. Atomics build a graph of links, which is searched only for two
// accesses that conflict and that no barrier separates.
type order struct {
	epoch    uint32
	lanes    uint32             // invocations in a workgroup; 1 outside compute shaders
	words    map[uint64]*link   // all that has been released at each address
	releases map[uint32][]*link // of each workgroup, by its first serial number, oldest first

	links    int64
	search   search
	spent    int64 // steps of all searches
	overwork bool  // searching was given up
}

// A position says which earlier accesses are ordered before an invocation's by barriers.
type position struct {
	who             uint32
	first, lanes    uint32 // of its workgroup
	subgroupSize    uint32
	barrier         uint32 // the epoch that began at its workgroup's last barrier
	subgroupBarrier uint32
}

// A distance says what it would take to order a touch before a position.
type distance uint8

const (
	ordered distance = iota
	inSubgroup
	inWorkgroup
	elsewhere
)

func (p *position) distance(t *touch) distance {
	local := t.who - p.first
	switch {
	case t.who == p.who || t.who == 0:
		return ordered
	case local >= p.lanes:
		return elsewhere
	case t.epoch < p.barrier:
		return ordered
	case local^(p.who-p.first) >= p.subgroupSize:
		return inWorkgroup
	case t.epoch < p.subgroupBarrier:
		return ordered
	}
	return inSubgroup
}

// A link stands for everything that happens before its parents and, if it is a release, before that.
type link struct {
	parents [2]*link
	epoch   uint32   // the latest of any release in it
	by      position // of a release; otherwise zero
	visit   uint32   // the last search that came by
}

func (o *order) join(a, b *link) *link {
	switch {
	case b == nil || a == b:
		return a
	case a == nil || b.parents[0] == a || b.parents[1] == a:
		return b
	}
	o.links++
	return &link{parents: [2]*link{a, b}, epoch: max(a.epoch, b.epoch)}
}

func (o *order) bytes() int64 {
	const entryBytes = 64 // about what one takes in either map
	return o.links*int64(unsafe.Sizeof(link{})) + int64(len(o.words)+len(o.releases))*entryBytes
}

// firstOf returns the first serial number of an invocation's workgroup.
func (o *order) firstOf(who uint32) uint32 { return who - (who-1)%o.lanes }

// acquire orders the seat after all releases at an address.
func (o *order) acquire(s *seat, address uint64) {
	released := o.words[address]
	if released == nil || released == s.lastAcquired {
		return
	}
	s.lastAcquired, s.known = released, o.join(s.known, released)
	if s.liveGroup != nil {
		s.liveGroup.acquired = o.join(s.liveGroup.acquired, released)
	}
}

// release publishes, at an address, all that happens before the seat.
func (o *order) release(s *seat, address uint64) {
	o.epoch++
	o.links++
	l := &link{parents: [2]*link{o.words[address], s.known}, epoch: o.epoch, by: s.position}
	o.words[address] = l
	o.releases[s.first] = append(o.releases[s.first], l)
}

// A search marks the links that one link leads to. It goes back only as far as it is asked, and can go on from there.
type search struct {
	from    *link
	visit   uint32
	horizon uint32  // the epoch down to which all links are marked
	older   []*link // where to go on
	stack   []*link
}

// Searches may take this many steps, and stepsPerLink more for each link. That keeps their time linear.
const (
	freeSteps    = 1 << 27
	stepsPerLink = 256
)

// throughAtomics reports whether a chain of releases and acquires leads from a touch to a seat.
func (o *order) throughAtomics(t *touch, s *seat) bool {
	if s.known == nil || s.known.epoch <= t.epoch {
		return false
	}
	if o.spent > freeSteps+stepsPerLink*o.links {
		o.overwork = true
		return true
	}
	o.markBackTo(s.known, t.epoch)
	releases := o.releases[o.firstOf(t.who)]
	later := sort.Search(len(releases), func(i int) bool { return releases[i].epoch > t.epoch })
	for _, l := range releases[later:] {
		o.spent++
		if l.visit == o.search.visit && l.by.distance(t) == ordered {
			return true
		}
	}
	return false
}

func (o *order) markBackTo(from *link, epoch uint32) {
	s := &o.search
	if s.from != from {
		s.from, s.horizon, s.older = from, from.epoch, append(s.older[:0], from)
		s.visit++
	}
	if epoch >= s.horizon {
		return
	}
	s.horizon, s.stack, s.older = epoch, s.older, s.stack[:0]
	for len(s.stack) > 0 {
		l := s.stack[len(s.stack)-1]
		s.stack = s.stack[:len(s.stack)-1]
		o.spent++
		switch {
		case l == nil || l.visit == s.visit:
		case l.epoch <= epoch:
			s.older = append(s.older, l)
		default:
			l.visit = s.visit
			s.stack = append(s.stack, l.parents[:]...)
		}
	}
}
