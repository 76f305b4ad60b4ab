package interp

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/spvrun/spvrun/interp/ir"
)

// logLanes appends the index of each active lane to a list whose first word is its length.
func logLanes(list ir.Region) {
	b := list.Builder()
	list.Store(list.Atomic(ir.AtomicAdd, b.Int(0), b.Int(1)).AddConst(1).MulConst(4), b.LaneIndex())
}

func TestTurnComesBetweenFreeAndOrderedEffects(t *testing.T) {
	const lanes, idle, span = 500, 64, 256
	tests := []struct {
		name         string
		prepare      func(b *ir.Builder)
		stoppedSpans uint32 // in which no strip overtakes the first that waits
	}{
		{"no barriers", func(*ir.Builder) {}, 0},
		{"barriers", func(b *ir.Builder) { b.Barrier() }, 0},
		{"spans", func(b *ir.Builder) { b.BarrierSpan(span); b.Barrier() }, 0},
		{"strips in order", func(b *ir.Builder) { b.KeepStripOrder() }, 1},
		{"spans with strips in order", func(b *ir.Builder) { b.KeepStripOrder(); b.BarrierSpan(span); b.Barrier() }, 2},
	}
	var want []uint32
	for lane := uint32(idle); lane < lanes; lane += 2 {
		want = append(want, lane)
	}
	for _, tt := range tests {
		for _, v := range variants() {
			m := v.machine(t, func(b *ir.Builder) {
				free, ordered := b.NewRegion(ir.RegionInfo{}), b.NewRegion(ir.RegionInfo{})
				tt.prepare(b)
				logLanes(free)
				b.If(b.LaneIndex().GreaterEq(b.Int(idle)).And(b.LaneIndex().AndConst(1).Eq(b.Int(0))), func() {
					b.AwaitTurn()
					b.AwaitTurn()
					logLanes(ordered)
				})
			})
			beforeTurn := uint32(lanes)
			if tt.stoppedSpans > 0 {
				beforeTurn = idle + tt.stoppedSpans*uint32(v.width)
			}
			for range 2 {
				free, ordered := make([]uint32, lanes+1), make([]uint32, lanes+1)
				var seen [][2]uint32
				m.OnTurn = func() error {
					seen = append(seen, [2]uint32{free[0], ordered[0]})
					return nil
				}
				run(t, m, lanes, free, ordered)
				if len(seen) != 1 || seen[0] != [2]uint32{beforeTurn, 0} {
					t.Errorf("%s on %v: turns came after %v effects", tt.name, v, seen)
				}
				if got := ordered[1:][:ordered[0]]; free[0] != lanes || !slices.Equal(got, want) {
					t.Errorf("%s on %v: %d lanes ran, and their order is %v", tt.name, v, free[0], got)
				}
			}
		}
	}
}

func TestOnlyAReachedTurnIsAwaited(t *testing.T) {
	refused := errors.New("refused")
	for _, v := range variants() {
		m := v.machine(t, func(b *ir.Builder) { b.If(b.LaneIndex().Eq(b.Int(100)), b.AwaitTurn) })
		m.OnTurn = func() error { return refused }
		if err := m.Run(t.Context(), 101); !errors.Is(err, refused) {
			t.Errorf("%v: got %v, want the handler's error", v, err)
		}
		if err := m.Run(t.Context(), 100); err != nil {
			t.Errorf("%v: got %v, though no lane reached the turn", v, err)
		}
	}
}

func TestMachinesReduceIntoOneRegion(t *testing.T) {
	const machines, lanes, words = 3, 3000, 5
	for op := range ir.AtomicFloatAdd {
		want := slices.Repeat([]uint32{op.Identity()}, words)
		for lane := range uint32(machines * lanes) {
			want[lane%lanes%words] = op.Eval(want[lane%lanes%words], lane%lanes*0x9e3779b9, 0)
		}
		for _, v := range variants() {
			got := slices.Repeat([]uint32{op.Identity()}, words)
			var group sync.WaitGroup
			for range machines {
				m := v.machine(t, func(b *ir.Builder) {
					lane := b.LaneIndex()
					at := lane.RemU(b.Int(words)).MulConst(4)
					b.NewRegion(ir.RegionInfo{}).Reduce(op, at, lane.Mul(b.Uint(0x9e3779b9)))
				})
				m.Bind(0, Bytes(got))
				group.Go(func() {
					if err := m.Run(t.Context(), lanes); err != nil {
						t.Error(err)
					}
				})
			}
			group.Wait()
			if !slices.Equal(got, want) {
				t.Errorf("operation %d on %v: got %x, want %x", op, v, got, want)
			}
		}
	}
}
