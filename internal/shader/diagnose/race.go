package diagnose

import (
	"fmt"
	"math"
	"math/bits"
	"sync"

	"github.com/spvrun/spvrun/interp/ir"
)

// An Access is an instruction that reads or writes memory that invocations share.
type Access struct {
	At          Place
	Name        string // of the variable
	Workgroup   bool   // in workgroup memory
	Texel       bool   // in an image
	Write, Read bool   // an atomic counts as a read only if its result is used
	Atomic      bool
	Spans       []Span

	number uint32
	slot   slot
}

// A Span is some bytes of an access, from its address.
type Span struct{ Offset, Size uint32 }

// races is the state of the search for data races.
type races struct {
	running  sync.Mutex // held during a command
	mu       sync.Mutex // taken before Log.mu
	log      *Log
	accesses []*Access
	command
}

// A command is what is known of the accesses of one dispatch or pass.
type command struct {
	shadow
	order
	serial     uint32 // of the last invocation
	vertices   map[[3]int32]uint32
	liveGroups []*liveGroup // by their places in the run
	pairs      map[[2]uint32]*pair
	lastPair   *pair
	stopped    bool
}

func newCommand() command {
	return command{
		shadow: shadow{pages: map[uint64]*page{}}, order: order{words: map[uint64]*link{}},
		vertices: map[[3]int32]uint32{}, pairs: map[[2]uint32]*pair{},
	}
}

// maxRaceBytes bounds the memory that the search takes: 4 GiB, or 1 GiB where addresses have 32 bits.
var maxRaceBytes int64 = 1 << (28 + bits.UintSize/16)

func (r *races) withinLimits() bool {
	const maxCount = math.MaxUint32 - 1<<20 // leaves room for one report
	bytes := r.shadow.bytes + r.order.bytes()
	if !r.stopped && (bytes > maxRaceBytes || max(r.serial, r.epoch) > maxCount) {
		r.stopped = true
		r.log.Unchecked("data races and barriers in the later part of a draw or dispatch too large to remember")
	}
	return !r.stopped
}

// Command runs one dispatch or pass, whose accesses happen after all earlier ones. Checked commands run one at a time.
// It may be called on nil.
func (g *Log) Command(run func() error) error {
	if !g.Checks() {
		if g != nil {
			defer g.commands.Add(1)
		}
		return run()
	}
	g.races.running.Lock()
	defer g.races.running.Unlock()
	err := run()
	g.endCommand()
	return err
}

func (g *Log) endCommand() {
	r := &g.races
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.overwork {
		g.Unchecked("data races between accesses that only very long chains of atomics could order")
	}
	r.recycleCells()
	r.command = newCommand()
	g.commands.Add(1)
}

// Access notes that the active lanes touch a region at an offset. They must all fit in it.
func (w *Watcher) Access(a *Access, region ir.Region, offset ir.Int) {
	switch {
	case a.Atomic && a.Write:
		a.slot = lastAtomicWrite
	case a.Atomic:
		a.slot = lastAtomicRead
	case a.Write:
		a.slot = lastWrite
	default:
		a.slot = lastRead
	}
	w.races.mu.Lock()
	a.number, w.races.accesses = uint32(len(w.races.accesses)), append(w.races.accesses, a)
	w.races.mu.Unlock()

	if a.Workgroup && w.Scratch.hasTags() {
		w.accessTagged(a, offset)
		return
	}
	mayBeAlone := w.isCompute() && !a.Atomic && len(a.Spans) == 1
	low, high := region.Address()
	w.report([]ir.Int{offset, low, high}, func(v *visit) {
		first := bits.TrailingZeros64(v.Mask)
		base := uint64(v.Args[2][first])<<32 | uint64(v.Args[1][first])
		for mask := v.Mask; ; mask &= mask - 1 {
			if mayBeAlone {
				mask = v.skipLoneAccesses(a, base, mask)
			}
			if mask == 0 {
				return
			}
			lane := bits.TrailingZeros64(mask)
			w.access(a, v.seat(lane), base, v.Args[0][lane])
		}
	})
}

// skipLoneAccesses remembers the accesses of a mask's lanes for as long as they are of the commonest sort: to a cell
// that no other invocation has touched. It returns the lanes that are left.
func (v *visit) skipLoneAccesses(a *Access, base, mask uint64) uint64 {
	r, span := v.watcher.races, a.Spans[0]
	offsets, inRun, localIndex, phase := v.Args[0], v.inRun, v.localIndex, v.phase
	var live *liveGroup
	var p *page
	var cells []touch
	var liveInRun uint32
	for ; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros64(mask)
		if live == nil || inRun[lane] != liveInRun || phase[lane] != live.phase {
			live, liveInRun = v.liveGroup(lane), inRun[lane]
		}
		address := base + uint64(offsets[lane]+span.Offset)
		if p == nil || p.number != address>>pageShift {
			p = r.page(address)
			cells = p.slots[a.slot]
			if cells == nil || 1<<p.cellShift != span.Size {
				break
			}
		}
		who, cell := live.first+localIndex[lane], uint32(address%pageBytes)>>(p.cellShift%pageShift)
		if uint32(address)&(span.Size-1) != 0 || !p.isOnlyTouchedBy(who, cell, conflicts[a.slot]|1<<a.slot) {
			break
		}
		last := &cells[cell]
		last.who, last.epoch, last.access = who, r.epoch, a.number
	}
	return mask
}

func (w *Watcher) access(a *Access, s *seat, base uint64, offset uint32) {
	r, synchronizes := w.races, a.Atomic && w.Fenced
	if synchronizes && a.Read {
		r.acquire(s, base+uint64(offset))
	}
	for _, span := range a.Spans {
		for at, left := offset+span.Offset, span.Size; left > 0; {
			address := base + uint64(at)
			p, inPage := r.page(address), uint32(address%pageBytes)
			size := min(left, pageBytes-inPage)
			alignment := inPage | size
			if alignment&(1<<p.cellShift-1) != 0 {
				r.split(p, alignment)
			}
			for done := uint32(0); done < size; done += 1 << p.cellShift {
				r.touch(a, s, p, (inPage+done)>>p.cellShift, at+done)
			}
			at, left = at+size, left-size
		}
	}
	if synchronizes && a.Write {
		r.release(s, base+uint64(offset))
	}
}

// touch compares an access with the earlier ones in a cell, and remembers it.
func (r *races) touch(a *Access, s *seat, p *page, cell, offset uint32) {
	for set := p.used & conflicts[a.slot]; set != 0; set &= set - 1 {
		earlier := &p.slots[bits.TrailingZeros8(uint8(set))][cell]
		if s.distanceIn(a, earlier) != ordered && !r.throughAtomics(earlier, s) {
			r.found(earlier, a, s.who, offset)
		}
		if a.slot == lastWrite {
			earlier.who = 0
		}
	}
	last := &r.cells(p, a.slot)[cell]
	d := s.distanceIn(a, last)
	if d != ordered {
		other := &r.cells(p, a.slot+1)[cell]
		if d >= s.distanceIn(a, other) {
			*other = *last
		}
	}
	last.who, last.epoch, last.access = s.who, r.epoch, a.number
}

// distanceIn is distance for the memory of an access. Workgroup memory passes from one workgroup to the next.
func (s *seat) distanceIn(a *Access, t *touch) distance {
	d := s.distance(t)
	if d == elsewhere && a.Workgroup {
		return ordered
	}
	return d
}

// A pair is two accesses that have raced, with a bit for each invocation that has been counted for it.
type pair struct {
	accesses [2]uint32
	site     *site
	counted  map[uint32]uint64
}

// found counts a race. Whichever access came first, it is one finding, at the later instruction of the two.
func (r *races) found(earlier *touch, a *Access, who, offset uint32) {
	b, other := r.accesses[earlier.access], earlier.who
	if b.At.Module == a.At.Module && b.At.Instruction.Index > a.At.Instruction.Index {
		a, b, who, other = b, a, other, who
	}
	p := r.pair(a, b)
	if p.counted[who/64]>>(who%64)&1 != 0 {
		return
	}
	p.counted[who/64] |= 1 << (who % 64)
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	if !p.site.add(r.invocation(who), 1) {
		return
	}
	if a.Workgroup {
		offset = r.groupOf(who).watcher.Scratch.withinWorkgroup(offset)
	}
	p.site.operands = "with " + r.invocation(other).String()
	if !a.Texel {
		p.site.operands = fmt.Sprintf("byte %d, %s", offset, p.site.operands)
	}
}

func (r *races) pair(a, b *Access) *pair {
	key := [2]uint32{a.number, b.number}
	if r.lastPair != nil && r.lastPair.accesses == key {
		return r.lastPair
	}
	if r.pairs[key] == nil {
		r.addPair(key, a, b)
	}
	r.lastPair = r.pairs[key]
	return r.lastPair
}

func (r *races) addPair(key [2]uint32, a, b *Access) {
	message := fmt.Sprintf("it %s %s, which another invocation %s with no barrier between", a.verb(), a.Name, b.verb())
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	p := &pair{
		accesses: key, site: r.log.site(siteKey{Fault{a.At, DataRace, message}, b.At}),
		counted: map[uint32]uint64{},
	}
	for _, inlined := range r.pairs { // other copies of the same two instructions
		if inlined.site == p.site {
			p.counted = inlined.counted
		}
	}
	r.pairs[key] = p
}

func (a *Access) verb() string {
	if a.Write {
		return "writes"
	}
	return "reads"
}
