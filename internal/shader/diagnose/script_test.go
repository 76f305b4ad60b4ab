package diagnose_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/pipeline"
)

// The actions of script.comp and buffer.comp.
const (
	read = iota + 1
	write
	readAll
	writeAll
	wait
	add
)

const scriptGroups = 3

// A scriptRunner checks scripts with workgroups of one size, on every engine.
type scriptRunner struct {
	size      int
	pipelines map[pipeline.Engine]*pipeline.Compute
}

func forEachSize(t *testing.T, test func(t *testing.T, size int, rng *rand.Rand)) {
	for _, size := range []int{2, 7, 32, 64, 150} {
		t.Run(fmt.Sprint(size), func(t *testing.T) { test(t, size, rand.New(rand.NewPCG(1, uint64(size)))) })
	}
}

func forEachWorkgroupSize(t *testing.T, test func(*testing.T, scriptRunner, *rand.Rand)) {
	forEachSize(t, func(t *testing.T, size int, rng *rand.Rand) {
		runner := scriptRunner{size, map[pipeline.Engine]*pipeline.Compute{}}
		shader := must(pipeline.LoadShader("testdata/script.comp.spv")).WithConstant("0", size)
		for _, engine := range pipeline.Engines() {
			runner.pipelines[engine] = must(pipeline.NewCompute(shader, pipeline.Options{Engine: engine}))
		}
		test(t, runner, rng)
	})
}

func (r scriptRunner) check(t *testing.T, script []uint32) []diagnose.Finding {
	t.Helper()
	return onEveryEngine(t, pipeline.Debug{Check: true}, func(s session) error {
		c := r.pipelines[s.options.Engine]
		b := c.NewBindings()
		b.Buffer("0:0", interp.Bytes(script))
		b.Buffer("0:1", make([]byte, 16*r.size*scriptGroups))
		return c.Dispatch(s.ctx, b, scriptGroups, 1, 1)
	}).Findings
}

type scriptAccess struct{ invocation, action, word int }

// racesWith is the definition of a data race, for two accesses with no barrier between.
func (a scriptAccess) racesWith(b scriptAccess) bool {
	overlap := a.word == b.word || a.word/4 == b.word/4 && max(a.action, b.action) >= readAll
	writes := func(action int) bool { return action == write || action == writeAll }
	return overlap && a.invocation != b.invocation && (writes(a.action) || writes(b.action))
}

func TestRacesInWorkgroupMemoryAreFoundExactly(t *testing.T) {
	forEachWorkgroupSize(t, func(t *testing.T, runner scriptRunner, rng *rand.Rand) {
		for range 16 {
			var script []uint32
			var sinceBarrier []scriptAccess
			races := false
			few := []int{rng.IntN(runner.size), rng.IntN(runner.size), rng.IntN(runner.size)}
			for range 6 {
				row := make([]uint32, runner.size)
				if rng.IntN(3) == 0 {
					row, sinceBarrier = slices.Repeat([]uint32{wait << 8}, runner.size), nil
				}
				for _, invocation := range few[rng.IntN(len(few)):] {
					if row[invocation] != 0 {
						continue
					}
					action := []int{read, read, read, readAll, readAll, readAll, write, writeAll}[rng.IntN(8)]
					a := scriptAccess{invocation, action, rng.IntN(12)}
					races = races || slices.ContainsFunc(sinceBarrier, a.racesWith)
					sinceBarrier = append(sinceBarrier, a)
					row[invocation] = uint32(a.action<<8 | a.word)
				}
				script = append(script, row...)
			}
			findings := runner.check(t, script)
			isOther := func(f diagnose.Finding) bool { return f.Kind != diagnose.DataRace }
			if races != (len(findings) > 0) || slices.ContainsFunc(findings, isOther) {
				t.Fatalf("races is %v for the script %x, but the findings are %v", races, script, findings)
			}
		}
	})
}

func TestABarrierThatAnyInvocationMissesIsFound(t *testing.T) {
	forEachWorkgroupSize(t, func(t *testing.T, runner scriptRunner, rng *rand.Rand) {
		last := runner.size - 1
		some := 1 + rng.IntN(last)
		for _, absent := range [][2]int{{0, 1}, {last, last + 1}, {some, some + 1}, {0, some}, {some, last + 1}} {
			script := slices.Repeat([]uint32{wait << 8}, 3*runner.size)
			clear(script[2*runner.size:][absent[0]:absent[1]])
			present, first := runner.size-(absent[1]-absent[0]), 0
			if absent[0] == 0 {
				first = absent[1]
			}
			got := runner.check(t, script)
			if len(got) != 1 || got[0].Kind != diagnose.DivergentBarrier || got[0].First.ID[0] != first ||
				got[0].Count != present*scriptGroups {
				t.Errorf("without the invocations from %d to %d, got %v", absent[0], absent[1]-1, got)
			}
		}
	})
}
