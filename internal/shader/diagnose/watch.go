package diagnose

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Workgroups describes a shader to a Watcher. Outside compute shaders, only Fenced counts.
type Workgroups struct {
	Invocations  int // in each
	SubgroupSize int
	Number       ir.Int // of the lane's workgroup, in the order of its [Grid]
	LocalIndex   ir.Int
	// Fenced is set if invocations can order their accesses through atomics or interlocks.
	Fenced           bool
	SubgroupBarriers bool

	// Memory holds each lane's workgroup memory from the offset Base, and with it the watcher's Scratch.
	Memory  ir.Region
	Base    ir.Int
	Scratch Scratch
}

func (s *Workgroups) onlyBarriersOrder() bool { return !s.Fenced && !s.SubgroupBarriers }

// A Watcher follows the invocations of one program, to find data races and divergent barriers.
type Watcher struct {
	Workgroups
	probe     *Probe
	races     *races
	isCompute bool
	lanes     uint32         // invocations in a workgroup
	who       ir.Int         // the serial number of a compute shader's invocation
	phase     ir.Var[ir.Int] // workgroup barriers that the lane has passed
	barriers  uint32         // that have been emitted
	tagged    []*Access      // by the number in a tag
}

// A seat is the state of the invocation in one lane of a machine.
type seat struct {
	position
	liveGroup *liveGroup // nil outside compute shaders

	known, lastAcquired *link // what atomics have ordered before it
}

// A liveGroup is the state of a running workgroup that has reported something.
type liveGroup struct {
	first          uint32 // the serial number of its first invocation
	phase, barrier uint32 // barriers passed, and the epoch that began at the last
	diverged       bool   // only part of it has reached some barrier
	acquired       *link  // by any of its invocations
	known          *link  // the same, before the last barrier
}

// A loner is an invocation that has no workgroup.
type loner struct {
	probe *Probe
	id    identityWords
}

// A visit is one strip's report to a watcher, of something other than an access.
type visit struct {
	*interp.Report
	watcher *Watcher
	handler *Handler

	who, phase []uint32 // of each lane, in a compute shader
}

// Watch starts to watch a shader. Call it where all lanes that will report are active.
func (p *Probe) Watch(shape Workgroups) *Watcher {
	w := &Watcher{Workgroups: shape, probe: p, races: &p.log.races, isCompute: p.identity.Stage == spirv.Compute, lanes: 1}
	if !w.isCompute {
		w.report(p.identity.words(), w.seatAlone)
		return w
	}
	p.b.FixWidest() // so that accesses come in the same order on every engine
	w.lanes = uint32(w.Invocations)
	w.who = w.Number.MulConst(int32(w.lanes)).Add(w.LocalIndex).AddConst(1)
	w.phase = ir.NewVar(p.b.Int(0))
	return w
}

// emitReport hands words to a listener, and after them who and phase if it is a compute shader.
func (w *Watcher) emitReport(words []ir.Int, to listener) {
	if w.isCompute {
		words = append(words[:len(words):len(words)], w.who, w.phase.Get())
	}
	id := w.probe.log.listen(to)
	w.probe.b.If(w.probe.identity.Real, func() { w.probe.b.Report(id, words...) })
}

// report hands a whole strip to take, after all earlier accesses and under the lock.
func (w *Watcher) report(words []ir.Int, take func(v *visit)) {
	own := len(words)
	w.emitReport(words, func(h *Handler, r *interp.Report) {
		v := visit{Report: r, watcher: w, handler: h}
		if w.isCompute {
			v.who, v.phase = r.Args[own], r.Args[own+1]
		}
		h.inTurn(func() { take(&v) })
	})
}

// seatAlone gives serial numbers to invocations that have no workgroup.
func (w *Watcher) seatAlone(v *visit) {
	for mask := v.Mask; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros64(mask)
		who := w.serialOf(identityOf(v.Report, lane))
		*v.handler.seatOf(v.First + lane) = seat{position: position{who: who, first: who, lanes: 1, subgroupSize: 1}}
	}
}

// serialOf numbers a fragment or a vertex. A vertex that is shaded again does not race with itself.
func (w *Watcher) serialOf(id identityWords) uint32 {
	r, isVertex := w.races, w.probe.identity.Stage == spirv.Vertex
	if isVertex && r.vertices[id] != 0 {
		return r.vertices[id]
	}
	r.loners = append(r.loners, loner{w.probe, id})
	r.serial++
	if isVertex {
		r.vertices[id] = r.serial
	}
	return r.serial
}

func (h *Handler) seatOf(lane int) *seat {
	if lane >= len(h.seats) {
		h.seats = append(h.seats, make([]seat, lane+ir.MaxWidth-len(h.seats))...)
	}
	return &h.seats[lane]
}

// seat returns the state of the invocation in a lane of a run. That of a compute shader is made when it is first
// needed, so an invocation that reports nothing costs nothing.
func (w *Watcher) seat(h *Handler, lane int, who, phase uint32) *seat {
	s := h.seatOf(lane)
	if !w.isCompute {
		return s
	}
	live := w.races.liveGroup(who, phase)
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

// seat returns the state of the invocation in a lane of the strip.
func (v *visit) seat(lane int) *seat {
	if v.who == nil {
		return v.handler.seatOf(v.First + lane)
	}
	return v.watcher.seat(v.handler, v.First+lane, v.who[lane], v.phase[lane])
}

// maxLiveGroups is how many workgroups may run together. They have consecutive numbers.
const maxLiveGroups = 1 << 10

// liveGroup returns an invocation's workgroup, after the barriers that the invocation has passed.
func (r *races) liveGroup(who, phase uint32) *liveGroup {
	live := r.lastLive
	if live == nil || who-live.first >= r.lanes {
		place := int((who - 1) / r.lanes % maxLiveGroups)
		if place >= len(r.liveGroups) {
			r.liveGroups = append(r.liveGroups, make([]*liveGroup, place+1-len(r.liveGroups))...)
		}
		live = r.liveGroups[place]
		if live == nil || who-live.first >= r.lanes {
			live = &liveGroup{first: r.firstOf(who)}
		}
		r.liveGroups[place], r.lastLive = live, live
	}
	if phase > live.phase {
		r.epoch++
		live.phase, live.barrier, live.known = phase, r.epoch, live.acquired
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
