package determinism

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"hash"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/pipeline"
)

var update = flag.Bool("update", false, "rewrite the pinned hashes")

const hashFile = "../../../testdata/determinism/hashes.txt"

// A scene writes its results to a trial.
type scene struct {
	name string
	run  func(t *trial)
}

// A trial is one run of a scene.
type trial struct {
	*testing.T
	options pipeline.Options
	random  *rand.PCG
	results hash.Hash
}

func (s scene) hash(t *testing.T, options pipeline.Options) string {
	run := trial{t, options, rand.NewPCG(1, 2), sha256.New()}
	s.run(&run)
	return fmt.Sprintf("%x", run.results.Sum(nil)[:8])
}

// settings has each engine on several threads, and the quickest also on one and on two.
func settings() (all []pipeline.Options) {
	engines := pipeline.Engines()
	for _, e := range engines {
		all = append(all, pipeline.Options{Engine: e, Threads: 5})
	}
	if testing.Short() {
		return all[len(all)-1:]
	}
	return append(all, pipeline.Options{Threads: 1}, pipeline.Options{Threads: 2})
}

func readHashes(t *testing.T) map[string]string {
	text, err := os.ReadFile(hashFile)
	if err != nil {
		t.Fatal(err)
	}
	pinned := map[string]string{}
	for line := range strings.Lines(string(text)) {
		name, sum, _ := strings.Cut(strings.TrimSpace(line), " ")
		pinned[name] = sum
	}
	return pinned
}

func writeHashes(t *testing.T, pinned map[string]string) {
	var text []byte
	for _, name := range slices.Sorted(maps.Keys(pinned)) {
		text = fmt.Appendln(text, name, pinned[name])
	}
	if err := atomicfile.Write(hashFile, text); err != nil {
		t.Fatal(err)
	}
}

func TestPinnedHashes(t *testing.T) {
	t.Log("engines:", pipeline.Engines())
	scenes := slices.Concat(computeScenes(), samplingScenes(), rasterScenes(), formatScenes(), fileScenes())
	old, pinned := readHashes(t), map[string]string{}
	for i, s := range scenes {
		pinned[s.name] = old[s.name]
		if testing.Short() && !*update && i%4 != 0 {
			continue
		}
		t.Run(s.name, func(t *testing.T) {
			for k, options := range settings() {
				got := s.hash(t, options)
				if *update && k == 0 {
					pinned[s.name] = got
				}
				if got != pinned[s.name] {
					t.Errorf("engine %v, %d threads: hash %s, but %q is pinned", options.Engine, options.Threads, got, pinned[s.name])
				}
			}
		})
	}
	if *update && !t.Failed() {
		writeHashes(t, pinned)
	} else if len(old) != len(scenes) {
		t.Errorf("%d hashes are pinned, for %d scenes", len(old), len(scenes))
	}
}
