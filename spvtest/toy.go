package spvtest

import (
	"maps"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

func isShadertoy(g *pipeline.Graphics) bool {
	stages := g.Info().Stages
	return slices.ContainsFunc(stages[len(stages)-1].Bindings, func(v spirv.Binding) bool {
		return v.Type.Name == frontend.ShadertoyBlock && v.Binding == frontend.ShadertoyBinding
	})
}

// withMips gives mips to the bare textures, as Shadertoy does by default.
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
