package compute_test

import (
	"fmt"
	"testing"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
)

func quickest() interp.Engine {
	engines := interp.Engines()
	return engines[len(engines)-1]
}

// places returns what place.comp writes.
func places(size [2]uint32, base, groups [3]uint32) (words []uint32) {
	for z := range groups[2] {
		for y := range groups[1] {
			for x := range groups[0] {
				for lane := range size[0] * size[1] {
					across, down := (base[0]+x)*size[0]+lane%size[0], (base[1]+y)*size[1]+lane/size[0]
					words = append(words, 1+across+down<<10+(base[2]+z)<<20)
				}
			}
		}
	}
	return words
}

func TestEveryInvocationRunsOnceInItsPlace(t *testing.T) {
	base := [3]uint32{3, 5, 2}
	everywhere(t, func(f fixture) {
		for _, size := range [][2]uint32{{1, 1}, {3, 1}, {4, 2}, {8, 8}, {70, 1}} {
			words := make([]uint32, 1<<17)
			spec := lower.Specialization{0: uint64(size[0]), 1: uint64(size[1])}
			d := pushing(f.load("place", spec, one(words)), base[0], base[1], base[2], 0)
			d.Base = base
			for _, groups := range [][3]uint32{{1, 1, 1}, {1, 37, 1}, {1, 1, 9}, {3, 50, 11}, {7, 3, 2}, {301, 2, 1}} {
				clear(words)
				f.dispatch(d, groups[0], groups[1], groups[2])
				want := append(places(size, base, groups), make([]uint32, 1024)...)
				f.expect(fmt.Sprint(groups, " workgroups of ", size), words, want)
			}
		}
	})
}

// chains records rounds of dispatches of one workgroup each. A round reads what the one before has written.
func chains(d gpu.Dispatch, rounds, each uint32) *gpu.Commands {
	commands := new(gpu.Commands)
	for round := range rounds {
		for i := range each {
			commands.Dispatch(pushing(d, 64*(round*each+each-1-i), 64*((round+1)*each+i)))
		}
		commands.Barrier()
	}
	return commands
}

func TestBarriersOrderDispatches(t *testing.T) {
	const rounds, each = 2, 70
	want := counting(64 * each)
	for i := range want {
		for range rounds * 500 {
			want[i] = want[i]*3 + 1
		}
	}
	everywhere(t, func(f fixture) {
		words := counting(64 * each * (rounds + 1))
		f.run(chains(f.load("chain", nil, one(words)), rounds, each))
		f.expect("the last round", words[64*each*rounds:], want)
	})
}

func TestDispatchesWithoutBarriersShareALoop(t *testing.T) {
	f := fixture{t, quickest(), 4}
	commands := chains(f.load("chain", nil, one(make([]uint32, 1<<12))), 3, 10)
	times, err := workers.Record(func() error { f.run(commands); return nil })
	if err != nil || len(times.Loops) != 3 || times.Loops[0].Threads != f.threads {
		t.Errorf("got the loops %+v, and the error %v", times.Loops, err)
	}
}

// BenchmarkSmallDispatches gives the time of each of many dispatches of one workgroup.
func BenchmarkSmallDispatches(b *testing.B) {
	const count = 1000
	f := fixture{b, quickest(), 0}
	words := one(make([]uint32, 64*2*count))
	tiny := new(gpu.Commands)
	d := f.load("place", lower.Specialization{0: 64, 1: 1}, words)
	for i := range uint32(count) {
		tiny.Dispatch(pushing(d, 0, 0, 0, 64*i))
		tiny.Barrier()
	}
	d = f.load("chain", nil, words)
	for _, c := range []struct {
		name     string
		commands *gpu.Commands
	}{{"tiny", tiny}, {"loops in sequence", chains(d, count, 1)}, {"loops side by side", chains(d, 1, count)}} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				fixture{b, f.engine, 0}.run(c.commands)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/dispatch")
		})
	}
}
