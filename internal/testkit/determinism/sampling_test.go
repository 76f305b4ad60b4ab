package determinism

import (
	"fmt"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// kinds has the textures of sample.frag, in the order of its parts.
var kinds = []struct {
	name    string
	binding int
	format  texture.Format
	shape   texture.Shape
}{
	{"1d-array", 1, texture.RGBA16F, texture.Shape{Type: texture.Type1DArray, Width: 13, Layers: 3, Levels: 4}},
	{"2d", 2, texture.RGBA32F, texture.Shape{Width: 19, Height: 16, Levels: 5}},
	{"3d", 3, texture.RGBA8, texture.Shape{Width: 8, Height: 5, Depth: 6, Levels: 3}},
	{"cube-array", 4, texture.SRGBA8, texture.Shape{
		Type: texture.TypeCubeArray, Width: 8, Height: 8, Layers: 12, Levels: 4,
	}},
	{"shadow", 5, texture.D32, texture.Shape{Width: 9, Height: 8, Layers: 2, Levels: 2}},
	{"multisample", 7, texture.RGB10A2, texture.Shape{Width: 7, Height: 7, Samples: 4}},
}

var samplers = []string{
	"filter=linear",
	"filter=nearest,wrap=mirror,compare=greater",
	"mip=nearest,wrap=border,border=0.25:-3:1e30:1,compare=not-equal",
	"mag=nearest,wrapu=clamp,wrapv=mirror-clamp,bias=-0.7,minlod=0.3,maxlod=2.5,compare=less",
	"aniso=7,wrap=clamp,compare=greater-equal",
	"reduce=min,compare=equal",
	"reduce=max,mip=nearest,wrap=mirror",
}

func samplingScenes() (scenes []scene) {
	for part, kind := range kinds {
		for i, settings := range samplers {
			if i == 0 || kind.shape.Samples == 0 {
				scenes = append(scenes, scene{"sample/" + kind.name + "/" + settings, func(t *trial) { sample(t, part, settings) }})
			}
		}
	}
	return scenes
}

func (t *trial) graphics(
	vertex, fragment *pipeline.Shader, fixed state.Fixed,
) (*pipeline.Graphics, *pipeline.Bindings) {
	g, err := pipeline.NewGraphics(vertex, fragment, fixed, t.options)
	t.check(err)
	return g, g.NewBindings()
}

func sample(t *trial, part int, settings string) {
	filter, err := sampler.Parse(settings)
	t.check(err)
	g, b := t.graphics(nil, t.shader("sample.frag").WithConstant("0", part), state.Fixed{})
	b.Buffer("0:0", t.words(4*32*24))
	for _, kind := range kinds {
		slot := fmt.Sprint("0:", kind.binding)
		b.Texture(slot, t.filled(kind.format, kind.shape))
		b.Sampler(slot, filter)
	}
	b.Texture("0:6", t.filled(texture.D16, texture.Shape{Type: texture.TypeCube, Width: 4, Height: 4, Levels: 2}))
	b.Sampler("0:6", filter)
	target := t.blank(texture.RGBA32UI, texture.Shape{Width: 32, Height: 24})
	t.recordTexture(target, g.Render(t.Context(), b, target))
}
