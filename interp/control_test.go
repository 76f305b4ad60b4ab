package interp

import (
	"context"
	"errors"
	"io"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"testing"

	"github.com/spvrun/spvrun/interp/ir"
)

// expectLanes checks the word that emit computes in each lane, on every variant that is wide enough.
func expectLanes(t *testing.T, minWidth int, emit func(b *ir.Builder) ir.Int, want func(lane int) int) {
	t.Helper()
	const count = 128
	for _, v := range variants() {
		if v.width < minWidth {
			continue
		}
		got := make([]uint32, count)
		run(t, v.machine(t, func(b *ir.Builder) {
			out := b.NewRegion(ir.RegionInfo{})
			out.StoreStream(b.Int(0), emit(b))
		}), count, got)
		for lane := range got {
			if int(got[lane]) != want(lane) {
				t.Fatalf("%v: lane %d = %d, want %d", v, lane, got[lane], want(lane))
			}
		}
	}
}

func TestShuffle(t *testing.T) {
	for size := 4; size <= ir.MaxWidth; size *= 2 {
		expectLanes(t, size,
			func(b *ir.Builder) ir.Int {
				return ir.Shuffle(b.LaneIndex().MulConst(3), b.LaneIndex().MulConst(5).AddConst(1), size)
			},
			func(lane int) int { return 3 * (lane/size*size + (5*lane+1)%size) })
	}
}

func TestRepeatGroup(t *testing.T) {
	for _, size := range []int{32, 64} {
		expectLanes(t, size,
			func(b *ir.Builder) ir.Int { return ir.RepeatGroup(b.LaneIndex().MulConst(3), 1, size) },
			func(lane int) int { return 3 * (lane/size*size + 16 + lane%16) })
	}
}

func TestMulAddLane(t *testing.T) {
	expectLanes(t, 0, func(b *ir.Builder) ir.Int {
		x := b.LaneIndex().ToFloat()
		return x.MulAddLane(13, x, x.MulAddLane(2, b.Float(5), x)).ToInt()
	}, func(lane int) int { return (lane&^15+13)*lane + (lane&^15+2)*5 + lane })
}

func TestQuadSeesInactiveLanes(t *testing.T) {
	expectLanes(t, 0, func(b *ir.Builder) (x ir.Int) {
		b.If(b.LaneIndex().AndConst(3).Eq(b.Int(1)), func() { x = ir.Quad(b.LaneIndex().MulConst(3), 0, 3, 0, 0) })
		return x
	}, func(lane int) int { return pick(lane%4 == 1, 3*(lane+2), 0) })
}

func TestEachDistinctPicksRegions(t *testing.T) {
	expectLanes(t, 0, func(b *ir.Builder) (size ir.Int) {
		regions := b.NewRegionArray(3, ir.RegionInfo{ReadOnly: true, Data: []byte{9, 0, 0, 0}})
		b.EachDistinct(b.LaneIndex().RemU(b.Int(5)), func(same ir.Int) { size = regions.At(same).LoadAt(0).Add(same) })
		return size
	}, func(lane int) int { return 9 + lane%5 })
}

func TestBarrierWaitsForAllStrips(t *testing.T) {
	expectLanes(t, 0, func(b *ir.Builder) ir.Int {
		shared, x := b.NewRegion(ir.RegionInfo{MinSize: 512}), ir.NewVar(b.LaneIndex())
		b.For(b.Int(40), func(ir.Int) {
			shared.Store(b.LaneIndex().MulConst(4), x.Get())
			b.Barrier()
			x.Set(shared.Load(b.LaneIndex().AddConst(67).AndConst(127).MulConst(4)))
			b.Barrier()
		})
		return x.Get()
	}, func(lane int) int { return (lane + 40*67) % 128 })
}

// Strips pass a count on at each barrier, and leave at different times. The loop is long enough to be polled.
func TestStripsMayEndWhileOthersWait(t *testing.T) {
	const lanes, rounds = 4 * ir.MaxWidth, 3000
	for _, v := range variants() {
		counts := make([]uint32, lanes)
		run(t, v.machine(t, func(b *ir.Builder) {
			memory, lane := b.NewRegion(ir.RegionInfo{}), b.LaneIndex()
			b.For(lane.ShrConst(6).MulConst(3).AndConst(3).AddConst(1).MulConst(rounds), func(ir.Int) {
				next := memory.Load(lane.AddConst(ir.MaxWidth).AndConst(lanes - 1).MulConst(4))
				b.Barrier()
				memory.Store(lane.MulConst(4), next.AddConst(1))
				b.Barrier()
			})
		}), lanes, counts)
		// The quarters make 1, 4, 3 and 2 times the rounds. One that has ended keeps its count.
		for quarter, want := range []uint32{rounds, rounds + 3, rounds + 2, rounds + 1} {
			if got := counts[quarter*ir.MaxWidth]; got != want {
				t.Errorf("%v: quarter %d counted %d, want %d", v, quarter, got, want)
			}
		}
	}
}

func TestReport(t *testing.T) {
	for _, v := range variants() {
		m := v.machine(t, func(b *ir.Builder) {
			b.If(b.LaneIndex().RemU(b.Int(37)).Eq(b.Int(5)), func() { b.Report(8, b.LaneIndex().MulConst(2), b.Int(1)) })
		})
		var got []uint32
		m.OnReport = func(r Report) error {
			for i := range r.Args[0] {
				if r.Mask>>i&1 != 0 {
					got = append(got, r.ID, uint32(r.First+i), r.Args[0][i], r.Args[1][i])
				}
			}
			return nil
		}
		run(t, m, 79)
		if !slices.Equal(got, []uint32{8, 5, 10, 1, 8, 42, 84, 1}) {
			t.Errorf("%v: reported %v", v, got)
		}
	}
}

// spin makes each lane count to the word of its own in slot 0, twice.
func spin(limit uint32) func(b *ir.Builder) {
	return func(b *ir.Builder) {
		b.LimitLoops(limit)
		trips := b.NewRegion(ir.RegionInfo{ReadOnly: true}).Load(b.LaneIndex().MulConst(4))
		for _, n := range []ir.Int{trips, b.Int(100).Sub(trips).Max(b.Int(0))} {
			i := ir.NewVar(b.Int(0))
			b.Loop(func(exit ir.Label) {
				b.BreakIf(i.Get().GreaterEq(n), exit)
				b.CountIteration(7)
				// Neither other exits nor uncounted loops may put off the look at the count.
				b.If(i.Get().AndConst(0xfff).Eq(b.Int(1)), func() { b.Report(0) })
				b.For(i.Get().AndConst(1), func(ir.Int) {})
				i.Set(i.Get().AddConst(1))
			})
		}
	}
}

func TestLoopLimitCountsEachLane(t *testing.T) {
	for _, v := range variants() {
		m := v.machine(t, spin(100))
		run(t, m, 3, []uint32{100, 0, 50})
		for _, trips := range []uint32{101, 1<<31 - 1} {
			m.Bind(0, Bytes([]uint32{100, trips}))
			var limit *LoopLimitError
			if err := m.Run(t.Context(), 2); !errors.As(err, &limit) || *limit != (LoopLimitError{7, 1, 100}) {
				t.Errorf("%v: %d iterations gave %v", v, trips, err)
			}
		}
	}
}

func TestCancelledContextEndsALoop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, v := range variants() {
		m := v.machine(t, spin(1<<31))
		m.Bind(0, Bytes([]uint32{1<<31 - 1}))
		if err := m.Run(ctx, 1); !errors.Is(err, context.Canceled) {
			t.Errorf("%v: got %v", v, err)
		}
	}
}

func TestSurvivesCollectionAndProfiling(t *testing.T) {
	if err := pprof.StartCPUProfile(io.Discard); err == nil {
		defer pprof.StopCPUProfile()
	}
	var running sync.WaitGroup
	for _, e := range Engines()[1:] {
		for range 3 {
			m := variant{engine: e, width: 32}.machine(t, spin(1<<31))
			running.Go(func() {
				m.Bind(0, Bytes([]uint32{pick[uint32](testing.Short(), 1e5, 5e6)}))
				if err := m.Run(t.Context(), 1); err != nil {
					t.Error(err)
				}
			})
		}
	}
	for range 20 {
		runtime.GC()
	}
	running.Wait()
}
