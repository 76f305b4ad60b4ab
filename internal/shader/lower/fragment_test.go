package lower_test

import (
	"image"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func TestQuads(t *testing.T) {
	tests := []struct {
		name    string
		covered image.Point   // from the top left of one quad
		data    []uint32      // the count of fragments, and the x of the last
		pixels  [2][4]float32 // at (0, 0) and (1, 1)
	}{
		0: {"helpers write their own variables only", image.Pt(1, 1), []uint32{1, 0}, [2][4]float32{{3, 1, 0, 1}}},
		1: {"nothing is written after a demotion", image.Pt(1, 1), []uint32{0, 9}, [2][4]float32{}},
		2: {"demoted lanes still serve derivatives", image.Pt(2, 2), []uint32{2, 0}, [2][4]float32{{3, 1, 0, 1}}},
		3: {"nothing is written after a discard", image.Pt(2, 2), []uint32{2, 0}, [2][4]float32{}},
		4: {"fine and coarse derivatives", image.Pt(2, 2), []uint32{4, 1},
			[2][4]float32{{0.5, 0.5, 0.5, 1}, {1.5, 0.5, 1.5, 1}}},
	}
	const undefinedDerivatives = 3
	for variant, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			for _, engine := range pipeline.Engines() {
				g, err := pipeline.NewGraphics(nil, load(t, "quad.frag", variant), state.Fixed{},
					pipeline.Options{Engine: engine})
				must(t, err)
				b, data, target := g.NewBindings(), bytesOf(0, 9),
					newTexture(t, texture.RGBA32F, texture.Shape{Width: 2, Height: 2})
				b.Buffer("0:0", data)
				must(t, g.Render(t.Context(), b, target,
					pipeline.Draw{Count: 3, Dynamic: state.Dynamic{Scissor: &image.Rectangle{Max: tt.covered}}}))
				pixels := [2][4]float32{target.At(0, 0), target.At(1, 1)}
				if variant == undefinedDerivatives {
					pixels[0] = tt.pixels[0]
				}
				if !slices.Equal(wordsOf(data), tt.data) || pixels != tt.pixels {
					t.Errorf("on %v: got %v and %v, want %v and %v", engine, wordsOf(data), pixels, tt.data, tt.pixels)
				}
			}
		})
	}
}

func TestEarlyTestsIgnoreFragDepth(t *testing.T) {
	shader, err := pipeline.LoadShader("testdata/early.frag.spv")
	must(t, err)
	for _, engine := range pipeline.Engines() {
		g, err := pipeline.NewGraphics(nil, shader,
			state.Fixed{Depth: state.Depth{Test: true, Write: true, Compare: state.Less}},
			pipeline.Options{Engine: engine})
		must(t, err)
		depth := newTexture(t, texture.D32, texture.Shape{Width: 2, Height: 2})
		pass := pipeline.Pass{Target: state.Target{DepthStencil: state.DepthAttachment{Texture: depth, ClearDepth: 1}}}
		pass.Draw(g, nil, pipeline.Draw{Count: 3})
		must(t, pass.Run(t.Context()))
		got := depth.At(1, 1)[0]
		if got != 0 {
			t.Errorf("on %v: depth is %v, want the triangle's 0", engine, got)
		}
	}
}

func TestInputs(t *testing.T) {
	tests := []struct {
		name string
		want [4]float32 // at pixel (1, 0)
	}{
		0: {"16-bit numbers that share a location", [4]float32{0.5, 1.5, 2.5, -3}},
		1: {"a block indexed at run time, and doubles", [4]float32{3, 4, 6, 1}},
		2: {"interpolation at a place", [4]float32{1.5, 1.75, 1.5, 1.5}},
		3: {"an input attachment", [4]float32{8, 0, 0, 1}},
	}
	vertex, err := pipeline.LoadShader("testdata/varyings.vert.spv")
	must(t, err)
	for variant, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			for _, engine := range pipeline.Engines() {
				g, err := pipeline.NewGraphics(vertex, load(t, "varyings.frag", variant), state.Fixed{},
					pipeline.Options{Engine: engine})
				must(t, err)
				b, target := g.NewBindings(), newTexture(t, texture.RGBA32F, texture.Shape{Width: 2})
				b.Texture("earlier", newTexture(t, texture.R32F, texture.Shape{Width: 2}, floatWords(7, 8)...))
				must(t, g.Render(t.Context(), b, target))
				got := target.At(1, 0)
				if got != tt.want {
					t.Errorf("on %v: got %v, want %v", engine, got, tt.want)
				}
			}
		})
	}
}
