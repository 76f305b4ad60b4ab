package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// A Workgroups describes a compute shader to a Watcher.
type Workgroups struct {
	Size         [3]int
	SubgroupSize int
	// Fenced is set if the shader has memory barriers or atomics that acquire and release, so that
	// invocations can order their accesses through an atomic.
	Fenced bool
}

// A Watcher finds data races, divergent barriers and reads of unwritten workgroup memory in one dispatch.
// It keeps the last write and two reads of each word, so it reports true races only, but may miss some.
type Watcher struct {
	Workgroups
	probe *Probe
	// Each lane counts the barriers that it has passed: those of the workgroup, and all.
	phase, subphase ir.Var[ir.Int]

	clock   uint64
	groups  map[[3]int32]*workgroup
	pages   map[pageKey]*page
	seats   []seat // by lane
	counted map[caseKey]bool
}

// A seat remembers where the invocation in a lane belongs.
type seat struct {
	id    [3]int
	group *workgroup
	local int
}

// A workgroup is what is known of one that has made a report.
type workgroup struct {
	id                 [3]int32
	released, acquired uint64 // when it last wrote and read atomically
	arrivals           map[arrivalKey]*arrival
}

type arrivalKey struct {
	barrier *Place
	phase   uint32
}

type arrival struct {
	first Invocation
	count int
}

type caseKey struct {
	site uint32
	who  [3]int
}

// An Access is an instruction that reads or writes memory that invocations share.
type Access struct {
	At   Place
	Name string // of the variable
	// Memory tells buffers apart. Variables that are bound to the same slot share a number.
	Memory      uint64
	Workgroup   bool // in workgroup memory
	Initialised bool // before the shader starts
	Write, Read bool // a read counts for an atomic only if its result is used
	Atomic      bool
	Spans       [][2]uint32 // offsets from the address, and sizes, in bytes
}

// A touch is one access to a word.
type touch struct {
	by              *Access
	group           *workgroup
	time            uint64
	phase, subphase uint32
	local           uint16 // the invocation's index in its workgroup
	bytes           uint8  // a bit for each of the word's
}

type history struct {
	write touch
	reads [2]touch
}

const (
	pageWords = 64
	// maxPages bounds the watcher's memory at about 500 MB. Past it, older accesses are forgotten.
	maxPages = 1 << 16
)

type page [pageWords]history

type pageKey struct {
	memory             uint64
	descriptor, number uint32
	workgroup          bool
}

// Watch starts to watch the accesses and barriers of a compute shader.
func (p *Probe) Watch(shape Workgroups) *Watcher {
	w := &Watcher{
		Workgroups: shape, probe: p, phase: ir.NewVar(p.b.Int(0)), subphase: ir.NewVar(p.b.Int(0)),
		groups: map[[3]int32]*workgroup{}, pages: map[pageKey]*page{}, counted: map[caseKey]bool{},
	}
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	p.log.watchers = append(p.log.watchers, w)
	return w
}

func (w *Watcher) seat(lane int, who *Invocation) *seat {
	if lane >= len(w.seats) {
		w.seats = append(w.seats, make([]seat, lane+1-len(w.seats))...)
	}
	s := &w.seats[lane]
	if s.group == nil || s.id[0] != who.ID[0] || s.id[1] != who.ID[1] || s.id[2] != who.ID[2] {
		s.id = who.ID
		s.group, s.local = w.locate(who)
	}
	return s
}

func (w *Watcher) locate(who *Invocation) (group *workgroup, local int) {
	var id [3]int32
	for axis := 2; axis >= 0; axis-- {
		id[axis], local = int32(who.ID[axis]/w.Size[axis]), local*w.Size[axis]+who.ID[axis]%w.Size[axis]
	}
	if group = w.groups[id]; group == nil {
		group = &workgroup{id: id}
		w.groups[id] = group
	}
	return group, local
}

func (w *Watcher) invocation(t *touch) Invocation {
	who, local := Invocation{Stage: w.probe.identity.Stage}, int(t.local)
	for axis, size := range w.Size {
		who.ID[axis], local = int(t.group.id[axis])*size+local%size, local/size
	}
	return who
}

// Barrier notes that the active lanes wait for their workgroup, or else for their subgroup.
func (w *Watcher) Barrier(at Place, wholeWorkgroup bool) {
	if w.subphase.Set(w.subphase.Get().AddConst(1)); !wholeWorkgroup {
		return
	}
	w.probe.report([]ir.Int{w.phase.Get()}, func(_ *machine, lane int, who Invocation, words []uint32) {
		group := w.seat(lane, &who).group
		if group.arrivals == nil {
			group.arrivals = map[arrivalKey]*arrival{}
		}
		key := arrivalKey{&at, words[0]}
		a := group.arrivals[key]
		if a == nil {
			a = &arrival{first: who}
			group.arrivals[key] = a
		}
		if a.count++; a.count == w.lanes() {
			delete(group.arrivals, key)
		}
	})
	w.phase.Set(w.phase.Get().AddConst(1))
}

func (w *Watcher) lanes() int { return w.Size[0] * w.Size[1] * w.Size[2] }

// endWorkgroups makes findings of the first barrier in each workgroup that some invocations did not reach.
// Those after it are out of step as a consequence. It needs the lock.
func (w *Watcher) endWorkgroups() {
	g := w.probe.log
	for _, group := range w.groups {
		keys := slices.Collect(maps.Keys(group.arrivals))
		if len(keys) == 0 {
			continue
		}
		key := slices.MinFunc(keys, func(a, b arrivalKey) int {
			return cmp.Or(cmp.Compare(a.phase, b.phase), cmp.Compare(a.barrier.Instruction.Index, b.barrier.Instruction.Index),
				group.arrivals[a].first.compare(group.arrivals[b].first))
		})
		fault, a := Fault{*key.barrier, DivergentBarrier, "only part of the workgroup reaches the barrier"}, group.arrivals[key]
		s := g.sites[g.siteNumber(siteKey{Fault: fault})-1]
		if g.count(s, a.first) {
			s.operands = fmt.Sprintf("%d of %d invocations", a.count, w.lanes())
		}
		s.count += a.count - 1
		group.arrivals = nil
	}
}

// Access notes that the active lanes touch memory, at an address within one descriptor's buffer.
func (w *Watcher) Access(a *Access, descriptor, address ir.Int) {
	var recent pageCache
	words := []ir.Int{descriptor, address, w.phase.Get(), w.subphase.Get()}
	w.probe.report(words, func(_ *machine, lane int, who Invocation, words []uint32) {
		s := w.seat(lane, &who)
		group := s.group
		w.clock++
		t := touch{by: a, group: group, time: w.clock, phase: words[2], subphase: words[3], local: uint16(s.local)}
		if a.Atomic && a.Read {
			group.acquired = w.clock
		}
		for _, span := range a.Spans {
			for at, size := words[1]+span[0], span[1]; size > 0; {
				n := min(size, 4-at%4)
				t.bytes = uint8(1<<n-1) << (at % 4)
				w.touch(w.history(&recent, a, words[0], at, group), &t, at)
				at, size = at+n, size-n
			}
		}
		if a.Atomic && a.Write {
			group.released = w.clock
		}
	})
}

// A pageCache holds the pages that one instruction has touched lately.
type pageCache [16]struct {
	descriptor, number uint32
	page               *page
}

func (w *Watcher) page(key pageKey) *page {
	found := w.pages[key]
	if found == nil {
		if len(w.pages) >= maxPages {
			maps.DeleteFunc(w.pages, func(k pageKey, _ *page) bool { return !k.workgroup })
		}
		found = new(page)
		w.pages[key] = found
	}
	return found
}

func (w *Watcher) history(recent *pageCache, a *Access, descriptor, at uint32, group *workgroup) *history {
	number := at / 4 / pageWords
	cached := &recent[number%uint32(len(recent))]
	if cached.page == nil || cached.number != number || cached.descriptor != descriptor {
		cached.descriptor, cached.number, cached.page = descriptor, number, w.page(pageKey{a.Memory, descriptor, number, a.Workgroup})
	}
	h := &cached.page[at/4%pageWords]
	if last := cmp.Or(h.write.group, h.reads[0].group); a.Workgroup && last != group {
		*h = history{} // the memory has passed to the next workgroup
	}
	return h
}

func (w *Watcher) touch(h *history, t *touch, at uint32) {
	a := t.by
	if a.Read && !a.Initialised && h.write.by == nil {
		w.find(siteKey{Fault: Fault{a.At, Uninitialised, "it reads " + a.Name + " before the workgroup has written it"}}, t, nil, at)
	}
	w.compare(&h.write, t, at)
	if !a.Write {
		// Keeping a read by another invocation lets either of the two be found to race with a write.
		if first := &h.reads[0]; first.group != t.group || first.local != t.local {
			h.reads[1] = *first
		}
		h.reads[0] = *t
		return
	}
	w.compare(&h.reads[0], t, at)
	w.compare(&h.reads[1], t, at)
	h.write = *t
}

func (w *Watcher) compare(earlier, t *touch, at uint32) {
	if earlier.bytes&t.bytes == 0 || earlier.by.Atomic && t.by.Atomic || w.ordered(earlier, t) {
		return
	}
	first, second := t, earlier
	if earlier.by.At.Instruction.Index > t.by.At.Instruction.Index { // whichever came first, it is one finding
		first, second = earlier, t
	}
	message := fmt.Sprintf("it %s %s, which another invocation %s with no barrier between", first.by.verb(), first.by.Name, second.by.verb())
	w.find(siteKey{Fault{first.by.At, DataRace, message}, second.by.At}, first, second, at)
}

func (a *Access) verb() string {
	if a.Write {
		return "writes"
	}
	return "reads"
}

func (w *Watcher) ordered(earlier, t *touch) bool {
	if w.Fenced && earlier.group.released >= earlier.time && t.group.acquired > earlier.time {
		return true
	}
	sameSubgroup := int(earlier.local^t.local) < w.SubgroupSize
	return earlier.group == t.group &&
		(earlier.local == t.local || earlier.phase != t.phase || sameSubgroup && earlier.subphase != t.subphase)
}

func (w *Watcher) find(key siteKey, t, other *touch, at uint32) {
	g, who := w.probe.log, w.invocation(t)
	g.mu.Lock()
	defer g.mu.Unlock()
	number := g.siteNumber(key)
	if w.counted[caseKey{number, who.ID}] {
		return
	}
	w.counted[caseKey{number, who.ID}] = true
	if s := g.sites[number-1]; g.count(s, who) {
		if s.operands = fmt.Sprint("byte ", at); other != nil {
			s.operands += ", with " + w.invocation(other).String()
		}
	}
}
