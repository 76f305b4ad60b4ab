package lower_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// FuzzOperands changes two operands in a valid module, which most often leaves it readable but wrongly typed.
func FuzzOperands(f *testing.F) {
	paths, err := filepath.Glob("../[dl]*/testdata/*.spv") // these tests' shaders, and those of package diagnose
	must(f, err)
	var modules [][]uint32
	for i, path := range paths {
		data, err := os.ReadFile(path)
		must(f, err)
		modules = append(modules, wordsOf(data))
		f.Add(uint8(i), uint16(500), int8(1), uint16(100), uint16(90), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, which uint8, nudged uint16, by int8, to, from uint16, debug bool) {
		words := append([]uint32(nil), modules[int(which)%len(modules)]...)
		words[int(nudged)%len(words)] += uint32(by)
		words[int(to)%len(words)] = words[int(from)%len(words)]
		shader, err := pipeline.ParseShader("changed.spv", bytesOf(words...))
		if err != nil {
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if debug {
			ctx, _ = pipeline.WithDebug(ctx, pipeline.Debug{Check: true, Trace: true, Print: true, Chosen: &[3]int{}})
		}
		if err := runAnyStage(ctx, t, shader); err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}

func runAnyStage(ctx context.Context, t testing.TB, shader *pipeline.Shader) error {
	options := pipeline.Options{StandIns: true, MaxLoops: 1000, Threads: 1}
	if _, err := shader.EntryPoint(spirv.Compute); err == nil {
		c, err := pipeline.NewCompute(shader, options)
		if err != nil {
			return err
		}
		return c.Dispatch(ctx, nil, 1, 1, 1)
	}
	g, err := pipeline.NewGraphics(nil, shader, state.Fixed{}, options)
	if err != nil {
		return err
	}
	return g.Render(ctx, nil, newTexture(t, texture.RGBA8, texture.Shape{Width: 2}))
}
