package pipeline_test

import (
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func BenchmarkTenThousandDraws(b *testing.B) {
	g := newBoxes(state.Fixed{})
	bindings := g.NewBindings()
	pass := pipeline.Pass{
		Target: state.Target{Colors: []state.ColorAttachment{{Texture: newTarget(texture.RGBA8, 1000, 1000)}}},
	}
	record := func() {
		pass.Reset()
		for i := range 10000 {
			x, y := float32(i%100)/50-1, float32(i/100)/50-1
			bindings.Set("corners", [4]float32{x, y, x + 0.02, y + 0.02})
			pass.Draw(g, bindings, pipeline.Draw{Count: 4})
		}
	}
	b.Run("record", func(b *testing.B) {
		for b.Loop() {
			record()
		}
	})
	record()
	b.Run("run", func(b *testing.B) {
		for b.Loop() {
			check(b, pass.Run(b.Context()))
		}
	})
}

func BenchmarkSmallDispatch(b *testing.B) {
	c := newCompute("reduce.comp")
	bindings := c.NewBindings()
	for b.Loop() {
		check(b, c.Dispatch(b.Context(), bindings, 1, 1, 1))
	}
}

func BenchmarkNewComputeAndDispatch(b *testing.B) {
	shader := load("reduce.comp")
	for b.Loop() {
		check(b, must(pipeline.NewCompute(shader, pipeline.Options{})).Dispatch(b.Context(), nil, 1, 1, 1))
	}
}

func BenchmarkCall(b *testing.B) {
	f := function("twice(f32)")
	var result float32
	for b.Loop() {
		check(b, f.Call(b.Context(), nil, &result, 1))
	}
}
