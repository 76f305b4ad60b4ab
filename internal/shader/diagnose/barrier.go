package diagnose

import (
	"fmt"
	"math/bits"

	"github.com/spvrun/spvrun/interp/ir"
)

// barrierBits is the part of a stamp that tells barriers apart. The rest counts those that an invocation has passed.
const barrierBits = 12

// Barrier emits a workgroup barrier, for which wait emits the waiting, and finds out whether all invocations reach it.
//
// Each invocation leaves a stamp in a row before it waits, and afterwards looks for the same stamp from the first
// invocation and from the next. If any is missing, one of those who came sees that. There are two rows, used in turn,
// since a strip may run on to the next barrier before the others have looked.
func (w *Watcher) Barrier(at Place, wait func()) {
	b, phase := w.probe.b, w.phase.Get()
	w.barriers++
	stamp := phase.AddConst(1).ShlConst(barrierBits).Xor(b.Uint(w.barriers % (1 << barrierBits)))
	row := w.Base.AddConst(int32(w.Scratch.start)).Add(phase.AndConst(1).MulConst(int32(w.Scratch.stampBytes)))
	hasCome := func(index ir.Int) ir.Bool { return w.Memory.Load(row.Add(index.ShlConst(2))).Eq(stamp) }

	w.Memory.Store(row.Add(w.LocalIndex.ShlConst(2)), stamp)
	wait()
	w.phase.Set(phase.AddConst(1))

	next := w.LocalIndex.AddConst(1)
	isLast := next.Eq(b.Uint(w.lanes))
	allSeemHere := hasCome(b.Int(0)).And(hasCome(next).Or(isLast))
	b.If(allSeemHere.Not(), func() {
		count, first := ir.NewVar(b.Int(0)), ir.NewVar(w.LocalIndex)
		b.For(b.Uint(w.lanes), func(index ir.Int) {
			here := hasCome(index)
			count.Set(count.Get().Add(here.ToInt()))
			first.Set(ir.Select(here, first.Get().MinU(index), first.Get()))
		})
		w.report([]ir.Int{count.Get(), first.Get()}, func(v *visit) { w.diverged(at, v) })
	})
}

// diverged makes a finding of the first barrier in each workgroup that only some invocations have reached.
func (w *Watcher) diverged(barrier Place, v *visit) {
	g := w.probe.log
	g.mu.Lock()
	defer g.mu.Unlock()
	for mask := v.Mask; mask != 0; mask &= mask - 1 {
		lane := bits.TrailingZeros64(mask)
		live := w.races.liveGroup(v.who[lane], v.phase[lane])
		if live.diverged {
			continue
		}
		live.diverged = true
		count, first := v.Args[0][lane], v.Args[1][lane]
		s := g.site(siteKey{Fault: Fault{barrier, DivergentBarrier, "only part of the workgroup reaches the barrier"}})
		if s.add(w.races.invocation(live.first+first), int(count)) {
			s.operands = fmt.Sprintf("%d of %d invocations", count, w.lanes)
		}
	}
}
