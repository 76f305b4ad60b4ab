package diagnose_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/pipeline"
)

// bufferWords is enough for several pages of shadow memory.
const bufferWords = 8 << 10

// A bufferScript is a script for buffer.comp, with every access that it makes.
type bufferScript struct {
	size, groups int
	words        []uint32
	phase        int
	touches      map[int][]bufferAccess // by word
	races        bool
}

type bufferAccess struct{ invocation, action, word, phase int }

func (a bufferAccess) wordRange() (from, to int) {
	if a.action == readAll || a.action == writeAll {
		return a.word &^ 3, a.word&^3 + 4
	}
	return a.word, a.word + 1
}

// wouldRace is the definition of a data race.
func (s *bufferScript) wouldRace(a bufferAccess) bool {
	reads := func(action int) bool { return action == read || action == readAll }
	for word, end := a.wordRange(); word < end; word++ {
		for _, b := range s.touches[word] {
			harmless := reads(a.action) && reads(b.action) || a.action == add && b.action == add
			ordered := a.invocation == b.invocation || a.invocation/s.size == b.invocation/s.size && a.phase != b.phase
			if !harmless && !ordered {
				return true
			}
		}
	}
	return false
}

// A bufferStep is a row of a script, in one of the patterns of real kernels.
type bufferStep struct {
	action, start, stride int
	isPacked              bool    // only those that take part move on by the stride
	share                 float64 // that take part
}

func randomStep(rng *rand.Rand, actions []int) bufferStep {
	strides := []int{0, 1, 1, 1, 2, 3, 4, 4, 8, 16, 17, 1024, bufferWords - 1, rng.IntN(bufferWords)}
	return bufferStep{
		action: actions[rng.IntN(len(actions))], start: rng.IntN(bufferWords), stride: strides[rng.IntN(len(strides))],
		isPacked: rng.IntN(2) == 0, share: []float64{1, 1, 1, 0.9, 0.5, 0.05}[rng.IntN(6)],
	}
}

// addRow leaves out the accesses that would race, but for one if mayRace is set.
func (s *bufferScript) addRow(rng *rand.Rand, step bufferStep, mayRace bool) {
	row, word := make([]uint32, s.size*s.groups), step.start
	if step.action == wait {
		s.words = append(s.words, slices.Repeat([]uint32{wait << 24}, len(row))...)
		s.phase++
		return
	}
	racer := rng.IntN(len(row))
	for invocation := range row {
		a := bufferAccess{invocation, step.action, word % bufferWords, s.phase}
		races := s.wouldRace(a)
		takesPart := rng.Float64() < step.share && (!races || mayRace && !s.races && invocation >= racer)
		if takesPart {
			s.races = s.races || races
			row[invocation] = uint32(a.action<<24 | a.word)
			for word, end := a.wordRange(); word < end; word++ {
				s.touches[word] = append(s.touches[word], a)
			}
		}
		if takesPart || !step.isPacked {
			word += step.stride
		}
	}
	s.words = append(s.words, row...)
}

// randomScript has at most one access that races with earlier ones.
func randomScript(rng *rand.Rand, size, groups int, actions []int) *bufferScript {
	s := &bufferScript{size: size, groups: groups, touches: map[int][]bufferAccess{}}
	mayRace, step := rng.IntN(3) > 0, randomStep(rng, actions)
	rows := 1 + rng.IntN(6)
	for row := range rows {
		s.addRow(rng, step, mayRace && (row == rows-1 || rng.IntN(3) == 0))
		next := randomStep(rng, actions)
		switch rng.IntN(4) { // most kernels come back to the same words, or to their neighbours
		case 0:
			step = next
		case 1:
			step.action, step.start = next.action, step.start+rng.IntN(5)
		default:
			step.action, step.share = next.action, next.share
		}
	}
	return s
}

func (s *bufferScript) check(t *testing.T, c *pipeline.Compute) *pipeline.Report {
	t.Helper()
	b := c.NewBindings()
	b.Buffer("0:0", interp.Bytes(s.words))
	b.Buffer("0:1", make([]byte, 16*s.size*s.groups))
	b.Buffer("0:2", make([]byte, 4+4*bufferWords)[4:]) // so that some vectors lie in two pages
	ctx, report := pipeline.WithDebug(t.Context(), pipeline.Debug{Check: true})
	if err := c.Dispatch(ctx, b, s.groups, 1, 1); err != nil {
		t.Fatal(err)
	}
	return report()
}

func TestRacesInBuffersAreFoundExactly(t *testing.T) {
	shaders := map[string][]int{
		"buffer":          {read, read, readAll, write, write, writeAll, add},
		"buffer-barriers": {read, read, readAll, write, write, writeAll, add, wait, wait},
		"buffer-writes":   {write, writeAll},
	}
	for name, actions := range shaders {
		t.Run(name, func(t *testing.T) {
			forEachSize(t, func(t *testing.T, size int, rng *rand.Rand) {
				shader := must(pipeline.LoadShader("testdata/"+name+".comp.spv")).WithConstant("0", size)
				c := must(pipeline.NewCompute(shader, pipeline.Options{}))
				for trial := range 40 {
					s := randomScript(rng, size, 1+rng.IntN(5), actions)
					findings := s.check(t, c).Findings
					isOther := func(f diagnose.Finding) bool { return f.Kind != diagnose.DataRace }
					if s.races != (len(findings) > 0) || slices.ContainsFunc(findings, isOther) {
						t.Fatalf("races is %v in trial %d, but the findings are %v", s.races, trial, findings)
					}
				}
			})
		})
	}
}

func TestRacesAreReportedAlikeOnAllEnginesAndThreads(t *testing.T) {
	const size, groups = 64, 200
	rng := rand.New(rand.NewPCG(1, 2))
	s := &bufferScript{size: size, groups: groups, words: make([]uint32, 2*size*groups)}
	for i := range s.words {
		s.words[i] = uint32([]int{write, writeAll}[rng.IntN(2)]<<24 | rng.IntN(bufferWords))
	}
	shader := must(pipeline.LoadShader("testdata/buffer-writes.comp.spv")).WithConstant("0", size)
	var first *pipeline.Report
	for _, engine := range pipeline.Engines() {
		for _, threads := range []int{1, 2, 5} {
			if engine == pipeline.Interpreter && threads > 1 {
				continue // Go's race detector would see the shader's own races
			}
			report := s.check(t, must(pipeline.NewCompute(shader, pipeline.Options{Engine: engine, Threads: threads})))
			if first == nil {
				first = report
			}
			if len(report.Findings) == 0 || !reflect.DeepEqual(report, first) {
				t.Errorf("%v with %d threads reports\n%v\nbut the first\n%v", engine, threads, report, first)
			}
		}
	}
}
