package diagnose

import (
	"math/bits"
	"sync"
	"unsafe"
)

// A touch is one access to memory, as shadow memory remembers it.
type touch struct {
	who    uint32 // the invocation's serial number; zero if there has been no access
	epoch  uint32 // see [order]
	access uint32 // an index into races.accesses
}

func (t *touch) isByOther(who uint32) bool { return t.who != who && t.who != 0 }

// A slot is one of the touches that are remembered of each byte. A write replaces the last, and all that other
// invocations did before it. Reads and atomics do not race among themselves, so for each the latest is kept, and the
// one that is hardest to order.
type slot uint8

const (
	lastWrite slot = iota
	lastRead
	otherRead
	lastAtomicWrite
	otherAtomicWrite
	lastAtomicRead
	otherAtomicRead
	slotCount
)

// A slotSet has a bit for each slot.
type slotSet uint8

// conflicts lists, by the slot that an access goes to, those whose touches it can race with.
var conflicts = [slotCount]slotSet{
	lastWrite:       1<<slotCount - 1,
	lastRead:        1<<lastWrite | 1<<lastAtomicWrite | 1<<otherAtomicWrite,
	lastAtomicWrite: 1<<lastWrite | 1<<lastRead | 1<<otherRead,
	lastAtomicRead:  1 << lastWrite,
}

const (
	pageShift = 12
	pageBytes = 1 << pageShift
	// A page starts with one cell for 16 bytes, and splits them when it sees a smaller or unaligned access.
	widestCellShift = 4
)

// A page shadows pageBytes of the address space.
type page struct {
	number uint64
	claims
	hasCells  bool
	cellShift uint8
	used      slotSet
	slots     [slotCount][]touch // by cell; nil until one is needed
}

// A shadow holds the touches of all memory, by its address, so that it sees through aliases.
type shadow struct {
	pages  map[uint64]*page
	recent [256]*page
	bytes  int64 // that it takes itself
}

func (s *shadow) page(address uint64) *page {
	number := address >> pageShift
	cached := &s.recent[(number^number>>8)%uint64(len(s.recent))]
	if *cached == nil || (*cached).number != number {
		*cached = s.findPage(number)
	}
	return *cached
}

func (s *shadow) findPage(number uint64) *page {
	p := s.pages[number]
	if p == nil {
		p = sparePages.Get().(*page)
		*p = page{number: number, claims: claims{list: p.list[:0]}, cellShift: widestCellShift}
		s.pages[number] = p
		s.bytes += int64(unsafe.Sizeof(*p))
	}
	return p
}

// spareCells has, by cell shift, the first cells of slices that earlier commands are done with. Fresh memory costs
// more than all else that checking does to it.
var spareCells [widestCellShift + 1]sync.Pool

var sparePages = sync.Pool{New: func() any { return new(page) }}

// recycle leaves all pages and cells to later commands.
func (s *shadow) recycle() {
	for _, p := range s.pages {
		for _, cells := range p.slots {
			if cells != nil {
				spareCells[p.cellShift].Put(&cells[0])
			}
		}
		sparePages.Put(p)
	}
}

func (s *shadow) newCells(cellShift uint8) []touch {
	var cells []touch
	if spare, ok := spareCells[cellShift].Get().(*touch); ok {
		cells = unsafe.Slice(spare, pageBytes>>cellShift)
		clear(cells)
	} else {
		cells = make([]touch, pageBytes>>cellShift)
	}
	s.bytes += int64(len(cells)) * int64(unsafe.Sizeof(touch{}))
	return cells
}

// cells returns a page's touches of one slot.
func (s *shadow) cells(p *page, which slot) []touch {
	if p.slots[which] == nil {
		p.slots[which] = s.newCells(p.cellShift)
		p.used |= 1 << which
	}
	return p.slots[which]
}

// split makes a page's cells as small as the lowest bit of alignment.
func (s *shadow) split(p *page, alignment uint32) {
	shift := uint8(bits.TrailingZeros32(alignment))
	for which, old := range p.slots {
		if old == nil {
			continue
		}
		cells := s.newCells(shift)
		for i := range cells {
			cells[i] = old[i>>(p.cellShift-shift)]
		}
		p.slots[which] = cells
		s.bytes -= int64(len(old)) * int64(unsafe.Sizeof(touch{}))
	}
	p.cellShift = shift
}
