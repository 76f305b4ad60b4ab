package shadergen_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/testkit/shadergen"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/pipeline"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random shader")
	seeds     = flag.Uint64("seeds", 200, "how many random shaders to run")
	keep      = flag.String("keep", "", "a folder to write the random shaders to")
)

func inputOf(seed uint64) []uint32 {
	r, input := rand.New(rand.NewPCG(seed, 1)), make([]uint32, shadergen.InputWords)
	for i := range input {
		input[i] = r.Uint32()
	}
	return input
}

func TestEnginesAgreeWithPlainEvaluation(t *testing.T) {
	count := *seeds
	if testing.Short() {
		count = min(count, 20)
	}
	t.Log("engines:", pipeline.Engines())
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		p, name := shadergen.Generate(seed), fmt.Sprint(seed, ".spvasm")
		if *keep != "" {
			if err := os.WriteFile(*keep+"/"+name, []byte(p.Source), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		input, groups := inputOf(seed), 1+100/p.WorkgroupSize
		want := p.Run(input, groups)
		for _, engine := range pipeline.Engines() {
			got := make([]uint32, len(want))
			if err := dispatch(t, name, p, pipeline.Options{Engine: engine}, groups, input, got); err != nil {
				t.Errorf("seed %d on %v: %v", seed, engine, err)
			} else if !slices.Equal(got, want) {
				t.Errorf("seed %d on %v: %s", seed, engine, difference(got, want))
			}
		}
	}
}

func dispatch(
	t *testing.T, name string, p *shadergen.Program, options pipeline.Options, groups int, input, output []uint32,
) error {
	shader, err := pipeline.ParseShader(name, []byte(p.Source))
	if err != nil {
		return err
	}
	compute, err := pipeline.NewCompute(shader, options)
	if err != nil {
		return err
	}
	b := compute.NewBindings()
	b.Buffer("0:0", interp.Bytes(input))
	b.Buffer("0:1", interp.Bytes(output))
	return compute.Dispatch(t.Context(), b, groups, 1, 1)
}

func difference(got, want []uint32) string {
	i := 0
	for got[i] == want[i] {
		i++
	}
	return fmt.Sprintf("word %d of invocation %d is %#x, want %#x",
		i%shadergen.OutputWords, i/shadergen.OutputWords-1, got[i], want[i])
}
