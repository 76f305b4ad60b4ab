package pipeline_test

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(name string) *pipeline.Shader {
	return must(pipeline.LoadShader("testdata/" + name + ".spv"))
}

func newCompute(name string) *pipeline.Compute {
	return must(pipeline.NewCompute(load(name), pipeline.Options{}))
}

func newScreen(name string) *pipeline.Graphics {
	return must(pipeline.NewGraphics(nil, load(name), state.Fixed{}, pipeline.Options{}))
}

func newBoxes(fixed state.Fixed) *pipeline.Graphics {
	fixed.Topology = state.TriangleStrip
	return must(pipeline.NewGraphics(load("box.vert"), load("paint.frag"), fixed, pipeline.Options{}))
}

func newTarget(format texture.Format, width, height int) *texture.Texture {
	return must(texture.New(format, texture.Shape{Width: width, Height: height}))
}

// reds returns a row of texels with the given red channels.
func reds(values ...float32) *texture.Texture {
	row := newTarget(texture.R32F, len(values), 1)
	if err := row.SetBytes(0, bytesOf(values)); err != nil {
		panic(err)
	}
	return row
}

func bytesOf[T uint32 | float32](values []T) []byte {
	return must(binary.Append(nil, binary.LittleEndian, values))
}

func get[T any](t testing.TB, b *pipeline.Bindings, name string) (value T) {
	t.Helper()
	check(t, b.Get(name, &value))
	return value
}

// eachWay runs a test on every engine, with one thread and with several.
func eachWay(t *testing.T, test func(*testing.T, pipeline.Options)) {
	for _, engine := range pipeline.Engines() {
		for _, threads := range []int{1, 3} {
			t.Run(fmt.Sprintf("%v/%d threads", engine, threads), func(t *testing.T) {
				test(t, pipeline.Options{Engine: engine, Threads: threads})
			})
		}
	}
}
