package diagnose

import (
	"fmt"
	"math/bits"
	"sync"
	"unsafe"

	"github.com/spvrun/spvrun/interp"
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

	watcher *Watcher
	number  uint32
	slot    slot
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
	grid       *Grid  // nil in a pass
	liveGroups []*liveGroup
	lastLive   *liveGroup
	loners     []loner // by serial number
	vertices   map[identityWords]uint32

	pairs     map[[2]uint32]*pair
	lastPair  *pair
	conflicts int // that have been found, counted or not
	stopped   bool
}

func newCommand() command {
	return command{
		shadow:   shadow{pages: map[uint64]*page{}},
		order:    order{lanes: 1, words: map[uint64]*link{}, releases: map[uint32][]*link{}},
		vertices: map[identityWords]uint32{}, pairs: map[[2]uint32]*pair{},
	}
}

// maxRaceBytes bounds the memory that the search takes: 4 GiB, or 1 GiB where addresses have 32 bits.
var maxRaceBytes int64 = 1 << (28 + bits.UintSize/16)

func (r *races) withinLimits() bool {
	bytes := r.shadow.bytes + r.order.bytes() + int64(len(r.loners))*int64(unsafe.Sizeof(loner{}))
	if !r.stopped && (bytes > maxRaceBytes || max(r.serial, r.epoch) > maxSerial) {
		r.stopped = true
		r.log.Unchecked("data races and barriers in some or all of a draw or dispatch too large to remember")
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
	r.recycle()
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
	a.watcher = w
	w.races.mu.Lock()
	a.number, w.races.accesses = uint32(len(w.races.accesses)), append(w.races.accesses, a)
	w.races.mu.Unlock()

	if a.Workgroup && w.Scratch.hasTags() {
		w.accessTagged(a, offset)
		return
	}
	low, high := region.Address()
	w.emitReport([]ir.Int{offset, low, high}, func(h *Handler, r *interp.Report) {
		h.enqueue(a, r, w.serialsOf(h, r))
		if len(h.queue) >= maxQueued || !w.isCompute {
			h.flush()
		}
	})
}

// serialsOf returns the serial number of each lane's invocation, for the report of an access.
func (w *Watcher) serialsOf(h *Handler, r *interp.Report) []uint32 {
	if w.isCompute {
		return r.Args[whoArg]
	}
	h.words = h.words[:0]
	for lane := range bits.Len64(r.Mask) {
		h.words = append(h.words, h.seatOf(r.First+lane).who)
	}
	return h.words
}

// touchBytes compares a touch of some bytes of a page with the earlier ones, and remembers it. offset is where the
// bytes lie in their region.
func (r *races) touchBytes(t touch, s *seat, p *page, start, size, offset uint32) {
	alignment := start | size
	if alignment&(1<<p.cellShift-1) != 0 {
		r.split(p, alignment)
	}
	for done := uint32(0); done < size; done += 1 << p.cellShift {
		r.touchCell(t, s, p, (start+done)>>p.cellShift, offset+done)
	}
}

func (r *races) touchCell(t touch, s *seat, p *page, cell, offset uint32) {
	a := r.accesses[t.access]
	for set := p.used & conflicts[a.slot]; set != 0; set &= set - 1 {
		earlier := &p.slots[bits.TrailingZeros8(uint8(set))][cell]
		if s.distanceIn(a, earlier) != ordered && !r.throughAtomics(earlier, s) {
			r.found(earlier, a, s.who, offset)
		}
		if a.slot == lastWrite && earlier.isByOther(s.who) {
			earlier.who = 0
		}
	}
	last := &r.cells(p, a.slot)[cell]
	from := s.position
	if a.watcher.onlyBarriersOrder() {
		// The latest readers of a workgroup are then the hardest to order. So claims need not record barriers.
		from.barrier, from.subgroupSize = 0, 0
	}
	d := from.distanceIn(a, last)
	if d != ordered {
		other := &r.cells(p, a.slot+1)[cell]
		if d >= from.distanceIn(a, other) {
			*other = *last
		}
	}
	*last = t
}

// distanceIn is distance for the memory of an access. Workgroup memory passes from one workgroup to the next.
func (p *position) distanceIn(a *Access, t *touch) distance {
	d := p.distance(t)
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
	r.conflicts++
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
		offset = a.watcher.Scratch.withinWorkgroup(offset)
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
