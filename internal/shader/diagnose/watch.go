package diagnose

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Workgroups describes a shader to a Watcher. Outside compute shaders, only Fenced counts.
type Workgroups struct {
	Size         [3]int
	SubgroupSize int
	ID           [3]ir.Int
	LocalIndex   ir.Int
	// Fenced is set if invocations can order their accesses through atomics or interlocks.
	Fenced bool
}

// A Watcher follows the invocations of one program, to find data races and divergent barriers.
type Watcher struct {
	probe               *Probe
	races               *races
	size                [3]int
	lanes, subgroupSize uint32
	fenced              bool
	phase               ir.Var[ir.Int] // workgroup barriers that the lane has passed
}

// A seat is the state of the invocation in one lane of a machine.
type seat struct {
	position
	team *team // nil outside compute shaders

	known, lastAcquired *link // what atomics have ordered before it
}

// A team is a workgroup that is running.
type team struct {
	id             [3]int32
	first, seated  uint32
	phase, barrier uint32 // barriers passed, and the epoch that began at the last
	acquired       *link  // by any of its invocations
	known          *link  // the same, before the last barrier
	arrival        arrival
}

// An arrival counts the invocations that have passed a barrier, until all have.
type arrival struct {
	barrier             *Place
	phase, first, count uint32
}

// Watch starts to watch a shader. Call it where all lanes that will report are active.
func (p *Probe) Watch(shape Workgroups) *Watcher {
	w := &Watcher{probe: p, races: &p.log.races, size: [3]int{1, 1, 1}, lanes: 1, subgroupSize: 1, fenced: shape.Fenced}
	if p.identity.Stage != spirv.Compute {
		id := p.identity.ID
		w.report([]ir.Int{id[0], id[1], id[2], p.identity.Primitive}, w.seatAlone)
		return w
	}
	p.b.FixWidest() // so that accesses come in the same order on every engine
	w.phase = ir.NewVar(p.b.Int(0))
	w.size, w.subgroupSize = shape.Size, uint32(shape.SubgroupSize)
	w.lanes = uint32(w.size[0] * w.size[1] * w.size[2])
	w.report([]ir.Int{shape.ID[0], shape.ID[1], shape.ID[2], shape.LocalIndex}, w.seatInTeams)
	return w
}

// report hands a whole strip to take, with the seats of its lanes and under the lock.
func (w *Watcher) report(words []ir.Int, take func(m *machine, seats []seat, r *interp.Report)) {
	id := w.probe.log.listen(func(m *machine, r *interp.Report) {
		missing := r.First + ir.MaxWidth - len(m.seats)
		if missing > 0 {
			m.seats = append(m.seats, make([]seat, missing)...)
		}
		w.races.mu.Lock()
		defer w.races.mu.Unlock()
		if w.races.withinLimits() {
			take(m, m.seats[r.First:], r)
		}
	})
	w.probe.b.If(w.probe.identity.Real, func() { w.probe.b.Report(id, words...) })
}

func idIn(r *interp.Report, lane int) [3]int32 {
	return [3]int32{int32(r.Args[0][lane]), int32(r.Args[1][lane]), int32(r.Args[2][lane])}
}

func (w *Watcher) newGroup(id [3]int32, primitive int32) (first uint32) {
	r := w.races
	first = r.serial + 1
	r.serial += w.lanes
	r.groups = append(r.groups, group{first: first, id: id, primitive: primitive, watcher: w})
	return first
}

func (w *Watcher) seatAlone(_ *machine, seats []seat, r *interp.Report) {
	for mask := r.Mask; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros64(mask)
		who := w.serialOf(idIn(r, lane), int32(r.Args[3][lane]))
		seats[lane] = seat{position: position{who: who, first: who, lanes: 1, subgroupSize: 1}}
	}
}

// serialOf numbers a fragment or a vertex. A vertex that is shaded again does not race with itself.
func (w *Watcher) serialOf(id [3]int32, primitive int32) uint32 {
	if w.probe.identity.Stage != spirv.Vertex {
		return w.newGroup(id, primitive)
	}
	r := w.races
	if r.vertices[id] == 0 {
		r.vertices[id] = w.newGroup(id, primitive)
	}
	return r.vertices[id]
}

func (w *Watcher) seatInTeams(m *machine, seats []seat, r *interp.Report) {
	var t *team
	for mask := r.Mask; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros64(mask)
		id := idIn(r, lane)
		if t == nil || t.id != id {
			t = w.team(m, id)
		}
		at := position{who: t.first + r.Args[3][lane], first: t.first, lanes: w.lanes, subgroupSize: w.subgroupSize}
		seats[lane] = seat{position: at, team: t}
		t.seated++
	}
}

// team returns the workgroup with an ID among those that are still taking their seats, or a new one.
func (w *Watcher) team(m *machine, id [3]int32) *team {
	m.forming = slices.DeleteFunc(m.forming, func(t *team) bool { return t.seated >= w.lanes })
	i := slices.IndexFunc(m.forming, func(t *team) bool { return t.id == id })
	if i >= 0 {
		return m.forming[i]
	}
	t := &team{id: id, first: w.newGroup(id, 0)}
	m.forming = append(m.forming, t)
	return t
}

func (o *order) invocation(who uint32) Invocation {
	g := o.groupOf(who)
	v := Invocation{Stage: g.watcher.probe.identity.Stage, Primitive: int(g.primitive)}
	local := int(who - g.first)
	for axis, size := range g.watcher.size {
		v.ID[axis], local = int(g.id[axis])*size+local%size, local/size
	}
	return v
}

// AfterBarrier notes that the active lanes have waited for their workgroup.
func (w *Watcher) AfterBarrier(at Place) {
	w.phase.Set(w.phase.Get().AddConst(1))
	w.report([]ir.Int{w.phase.Get()}, func(_ *machine, seats []seat, r *interp.Report) {
		phases := r.Args[0]
		for mask := r.Mask; mask != 0; {
			first, count := bits.TrailingZeros64(mask), uint32(0)
			for ; mask != 0; mask &= mask - 1 {
				lane := bits.TrailingZeros64(mask)
				if seats[lane].team != seats[first].team || phases[lane] != phases[first] {
					break
				}
				count++
			}
			w.pass(&seats[first], arrival{&at, phases[first], seats[first].who, count})
		}
	})
}

// pass notes that some invocations of one workgroup have passed a barrier.
func (w *Watcher) pass(first *seat, a arrival) {
	r, t := w.races, first.team
	if a.phase > t.phase {
		r.epoch++
		t.phase, t.barrier, t.known = a.phase, r.epoch, t.acquired
	}
	switch {
	case t.arrival.barrier == nil:
		t.arrival = a
		r.incomplete[t] = true
	case t.arrival.barrier == a.barrier && t.arrival.phase == a.phase:
		t.arrival.count += a.count
	}
	if t.arrival.count == w.lanes {
		t.arrival = arrival{}
		delete(r.incomplete, t)
	}
}

// catchUp orders a seat after its workgroup's last barrier.
func (s *seat) catchUp() {
	t := s.team
	if t != nil && s.barrier != t.barrier {
		s.barrier, s.known = t.barrier, t.known
	}
}

// AfterSubgroupBarrier notes that the active lanes have waited for their subgroup.
func (w *Watcher) AfterSubgroupBarrier() {
	w.report(nil, func(_ *machine, seats []seat, r *interp.Report) {
		w.races.epoch++
		for mask := r.Mask; mask != 0; mask &= mask - 1 {
			s := &seats[bits.TrailingZeros64(mask)]
			s.catchUp()
			s.subgroupBarrier, s.known = w.races.epoch, s.team.acquired
		}
	})
}

// Interlock notes that the active fragments enter or leave their critical section, which is a lock for each pixel.
func (w *Watcher) Interlock(enter bool) {
	id := w.probe.identity.ID
	w.report(id[:2], func(_ *machine, seats []seat, r *interp.Report) {
		for mask := r.Mask; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros64(mask)
			lock := 1<<63 | uint64(r.Args[1][lane])<<32 | uint64(r.Args[0][lane]) // no memory has such an address
			if enter {
				w.races.acquire(&seats[lane], lock)
			} else {
				w.races.release(&seats[lane], lock)
			}
		}
	})
}

// findDivergence makes findings of the first barrier in each workgroup that some invocations did not reach.
func (g *Log) findDivergence() {
	r := &g.races
	for t := range r.incomplete {
		a := &t.arrival
		fault := Fault{*a.barrier, DivergentBarrier, "only part of the workgroup reaches the barrier"}
		s := g.site(siteKey{Fault: fault})
		if s.add(r.invocation(a.first), int(a.count)) {
			s.operands = fmt.Sprintf("%d of %d invocations", a.count, r.groupOf(a.first).watcher.lanes)
		}
	}
}
