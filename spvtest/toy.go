package spvtest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// prepareToy gives a Shadertoy or a shader of glslViewer's what its host would, and returns the inputs to bind.
func prepareToy(t testing.TB, g *pipeline.Graphics, b *pipeline.Bindings, size texture.Shape, inputs Inputs) Inputs {
	t.Helper()
	stages := g.Info().Stages
	for _, v := range stages[len(stages)-1].Bindings {
		isResolution := func(m spirv.Member) bool { return m.Name == "u_resolution" && m.Type.Len == 2 }
		if strings.HasPrefix(v.Type.Name, frontend.LooseBlockPrefix) &&
			slices.ContainsFunc(v.Type.Members, isResolution) {
			b.Set("u_resolution", [2]int{size.Width, size.Height})
		}
		if v.Type.Name == frontend.ShadertoyBlock && v.Binding == frontend.ShadertoyBinding {
			b.Set("iResolution", [3]int{size.Width, size.Height, 1})
			inputs = withMips(t, inputs)
		}
	}
	return inputs
}

func withMips(t testing.TB, inputs Inputs) Inputs {
	t.Helper()
	inputs = maps.Clone(inputs)
	for name, value := range inputs {
		if tex, ok := value.(*texture.Texture); ok && tex.Shape().Levels == 1 && !tex.Format().IsInteger() {
			mipped, err := tex.WithMips()
			inputs[name] = must(t, mipped, err)
		}
	}
	return inputs
}
