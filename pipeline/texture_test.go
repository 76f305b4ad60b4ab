package pipeline_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/testkit/guarded"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// The memory ends at a guard page, so it has no spare bytes.
func TestTexturesOverTheCallersMemory(t *testing.T) {
	g := newScreen("flat.frag")
	for _, format := range []texture.Format{texture.R8, texture.RG8, texture.RGB8, texture.RGBA8} {
		for _, shape := range []texture.Shape{{Width: 1, Height: 1}, {Width: 1, Height: 5}, {Width: 67, Height: 3}} {
			size := shape.Width * shape.Height * format.Size()
			source, drawn := guarded.Bytes(t, size, true), guarded.Bytes(t, size, true)
			b := g.NewBindings()
			b.Texture("picture", must(texture.Over(source, format, shape)))
			target := state.ColorAttachment{Texture: must(texture.Over(drawn, format, shape)), Load: true}
			for frame := range 2 {
				for i := range source {
					source[i] = byte(7*i + frame + 1)
				}
				pass := pipeline.Pass{Target: state.Target{Colors: []state.ColorAttachment{target}}}
				pass.Draw(g, b, pipeline.Draw{Count: 3})
				check(t, pass.Run(t.Context()))
				if !bytes.Equal(drawn, source) {
					t.Errorf("%v %v, frame %d: drew %v from %v", format, shape, frame, drawn, source)
				}
			}
		}
	}
}

func TestTextureForSamplingIsNotWritten(t *testing.T) {
	tex := must(newTarget(texture.RGBA32F, 4, 4).ForSampling())
	b := newCompute("resources.comp").NewBindings()
	b.Texture("canvas", tex)
	for _, err := range []error{b.Err(), newScreen("uv.frag").Render(t.Context(), nil, tex)} {
		if err == nil || !strings.Contains(err.Error(), "for sampling only") {
			t.Errorf("writing it fails with %v", err)
		}
	}
}
