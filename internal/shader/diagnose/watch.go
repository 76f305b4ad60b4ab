package diagnose

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Workgroups describes a shader to a Watcher. Outside compute shaders, only Fenced counts.
type Workgroups struct {
	Size         [3]int
	SubgroupSize int
	ID           [3]ir.Int
	InRun        ir.Int // tells apart the workgroups that run together
	LocalIndex   ir.Int
	// Fenced is set if invocations can order their accesses through atomics or interlocks.
	Fenced bool

	// Memory holds each lane's workgroup memory from the offset Base, and with it the watcher's Scratch.
	Memory  ir.Region
	Base    ir.Int
	Scratch Scratch
}

// A Watcher follows the invocations of one program, to find data races and divergent barriers.
type Watcher struct {
	Workgroups
	probe    *Probe
	races    *races
	lanes    uint32         // invocations in a workgroup
	phase    ir.Var[ir.Int] // workgroup barriers that the lane has passed
	barriers uint32         // that have been emitted
	tagged   []*Access      // by the number in a tag
}

// A seat is the state of the invocation in one lane of a machine.
type seat struct {
	position
	liveGroup *liveGroup // nil outside compute shaders

	known, lastAcquired *link // what atomics have ordered before it
}

// A liveGroup is the state of a running workgroup that has reported something.
type liveGroup struct {
	id             [3]int32
	first          uint32 // the serial number of its first invocation
	phase, barrier uint32 // barriers passed, and the epoch that began at the last
	diverged       bool   // only part of it has reached some barrier
	acquired       *link  // by any of its invocations
	known          *link  // the same, before the last barrier
}

// A visit is one strip's report to a watcher.
type visit struct {
	*interp.Report
	watcher *Watcher
	seats   []seat // by lane

	// In a compute shader, these say who is in each lane.
	groupX, groupY, groupZ, inRun, localIndex, phase []uint32
}

// Watch starts to watch a shader. Call it where all lanes that will report are active.
func (p *Probe) Watch(shape Workgroups) *Watcher {
	w := &Watcher{Workgroups: shape, probe: p, races: &p.log.races}
	if w.isCompute() {
		p.b.FixWidest() // so that accesses come in the same order on every engine
		w.phase = ir.NewVar(p.b.Int(0))
	} else {
		w.Size = [3]int{1, 1, 1}
		id := p.identity.ID
		w.report([]ir.Int{id[0], id[1], id[2], p.identity.Primitive}, w.seatAlone)
	}
	w.lanes = uint32(w.Size[0] * w.Size[1] * w.Size[2])
	return w
}

func (w *Watcher) isCompute() bool { return w.probe.identity.Stage == spirv.Compute }

// report hands a whole strip to take, under the lock.
func (w *Watcher) report(words []ir.Int, take func(v *visit)) {
	own := len(words)
	if w.isCompute() {
		words = append(words[:own:own], w.ID[0], w.ID[1], w.ID[2], w.InRun, w.LocalIndex, w.phase.Get())
	}
	id := w.probe.log.listen(func(m *machine, r *interp.Report) {
		missing := r.First + ir.MaxWidth - len(m.seats)
		if missing > 0 {
			m.seats = append(m.seats, make([]seat, missing)...)
		}
		v := &m.visit
		v.Report, v.watcher, v.seats = r, w, m.seats[r.First:]
		who := r.Args[own:]
		if len(who) > 0 {
			v.groupX, v.groupY, v.groupZ = who[0], who[1], who[2]
			v.inRun, v.localIndex, v.phase = who[3], who[4], who[5]
		}
		w.races.mu.Lock()
		defer w.races.mu.Unlock()
		if w.races.withinLimits() {
			take(v)
		}
	})
	w.probe.b.If(w.probe.identity.Real, func() { w.probe.b.Report(id, words...) })
}

func (w *Watcher) newGroup(id [3]int32, primitive int32) (first uint32) {
	r := w.races
	first = r.serial + 1
	r.serial += w.lanes
	r.groups = append(r.groups, group{first: first, id: id, primitive: primitive, watcher: w})
	return first
}

// seatAlone starts invocations that have no workgroup.
func (w *Watcher) seatAlone(v *visit) {
	for mask := v.Mask; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros64(mask)
		id := [3]int32{int32(v.Args[0][lane]), int32(v.Args[1][lane]), int32(v.Args[2][lane])}
		who := w.serialOf(id, int32(v.Args[3][lane]))
		v.seats[lane] = seat{position: position{who: who, first: who, lanes: 1, subgroupSize: 1}}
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

// seat returns the state of a lane's invocation. That of a compute shader is made when it is first needed, so an
// invocation that reports nothing costs nothing.
func (v *visit) seat(lane int) *seat {
	s, w := &v.seats[lane], v.watcher
	if !w.isCompute() {
		return s
	}
	live := v.liveGroup(lane)
	who := live.first + v.localIndex[lane]
	if s.liveGroup != live || s.who != who {
		*s = seat{}
		s.liveGroup, s.who, s.first = live, who, live.first
		s.lanes, s.subgroupSize = w.lanes, uint32(w.SubgroupSize)
	}
	if s.barrier != live.barrier {
		s.barrier, s.known = live.barrier, live.known
	}
	return s
}

// liveGroup returns a lane's workgroup, after the barriers that the lane has passed.
func (v *visit) liveGroup(lane int) *liveGroup {
	r := v.watcher.races
	inRun := int(v.inRun[lane])
	if inRun >= len(r.liveGroups) {
		r.liveGroups = append(r.liveGroups, make([]*liveGroup, inRun+1-len(r.liveGroups))...)
	}
	id := [3]int32{int32(v.groupX[lane]), int32(v.groupY[lane]), int32(v.groupZ[lane])}
	live := r.liveGroups[inRun]
	if live == nil || live.id[0] != id[0] || live.id[1] != id[1] || live.id[2] != id[2] {
		live = &liveGroup{id: id, first: v.watcher.newGroup(id, 0)}
		r.liveGroups[inRun] = live
	}
	if v.phase[lane] > live.phase {
		r.epoch++
		live.phase, live.barrier, live.known = v.phase[lane], r.epoch, live.acquired
	}
	return live
}

// AfterSubgroupBarrier notes that the active lanes have waited for their subgroup.
func (w *Watcher) AfterSubgroupBarrier() {
	w.report(nil, func(v *visit) {
		w.races.epoch++
		for mask := v.Mask; mask != 0; mask &= mask - 1 {
			s := v.seat(bits.TrailingZeros64(mask))
			s.subgroupBarrier, s.known = w.races.epoch, s.liveGroup.acquired
		}
	})
}

// Interlock notes that the active fragments enter or leave their critical section, which is a lock for each pixel.
func (w *Watcher) Interlock(enter bool) {
	id := w.probe.identity.ID
	w.report(id[:2], func(v *visit) {
		for mask := v.Mask; mask != 0; mask &= mask - 1 {
			lane := bits.TrailingZeros64(mask)
			lock := 1<<63 | uint64(v.Args[1][lane])<<32 | uint64(v.Args[0][lane]) // no memory has such an address
			if enter {
				w.races.acquire(v.seat(lane), lock)
			} else {
				w.races.release(v.seat(lane), lock)
			}
		}
	})
}
