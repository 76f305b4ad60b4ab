package determinism

import (
	"fmt"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

func computeScenes() (scenes []scene) {
	for part, name := range []string{"float32", "float16", "float64", "int32", "int8-16", "int64"} {
		scenes = append(scenes, scene{"arithmetic/" + name, func(t *trial) { arithmetic(t, part) }})
	}
	for size := 4; size <= 64; size *= 2 {
		scenes = append(scenes, scene{fmt.Sprint("subgroups/", size), func(t *trial) {
			t.options.SubgroupSize = size
			together(t, 0)
		}})
	}
	for part, name := range []string{"atomics/ordered", "atomics/unordered", "divergence"} {
		scenes = append(scenes, scene{name, func(t *trial) { together(t, 1+part) }})
	}
	return scenes
}

// dispatch runs a shader from random words to a buffer of outputBytes, which it records.
func (t *trial) dispatch(s *pipeline.Shader, groups, inputWords, outputBytes int, bind func(*pipeline.Bindings)) {
	c, err := pipeline.NewCompute(s, t.options)
	t.check(err)
	b, outputs := c.NewBindings(), make([]byte, outputBytes)
	b.Buffer("0:0", t.words(inputWords))
	b.Buffer("0:1", outputs)
	bind(b)
	t.check(c.Dispatch(t.Context(), b, groups, 1, 1))
	t.record(outputs)
	if n := c.Info().SteppedOps; n != 0 {
		t.Errorf("%v leaves %d operations to the interpreter", c.Info().Engine, n)
	}
}

func arithmetic(t *trial, part int) {
	const groups, invocations = 8, 8 * 32
	s := t.shader("arithmetic.comp").WithConstant("0", part)
	t.dispatch(s, groups, 3*4*invocations, 256*16*invocations, func(*pipeline.Bindings) {})
}

func together(t *trial, part int) {
	const groups, invocations = 23, 23 * 70
	counters, image := make([]byte, 112), t.blank(texture.R32UI, texture.Shape{Width: 2, Height: 2})
	t.dispatch(t.shader("together.comp").WithConstant("0", part), groups, 4*invocations, 8*16*invocations,
		func(b *pipeline.Bindings) {
			b.Buffer("0:2", counters)
			b.Texture("0:3", image)
		})
	t.record(counters, image.Bytes(0))
}
