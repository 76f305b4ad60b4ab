package pipeline_test

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func TestFragmentShaderAlone(t *testing.T) {
	const width, height = 37, 19
	for name, want := range map[string]func(u, v float64) [3]float64{
		"uv.frag": func(u, v float64) [3]float64 { return [3]float64{u, v, 0} },
		"direction.frag": func(u, v float64) [3]float64 {
			phi, theta := 2*math.Pi*(u-0.5), math.Pi*(0.5-v)
			return [3]float64{math.Cos(theta) * math.Sin(phi), math.Sin(theta), math.Cos(theta) * math.Cos(phi)}
		},
	} {
		target := newTarget(texture.RGBA32F, width, height)
		check(t, newScreen(name).Render(t.Context(), nil, target))
		texels := must(target.Floats(0))
		for i := range width * height {
			for c, x := range want((float64(i%width)+0.5)/width, (float64(i/width)+0.5)/height) {
				if got := float64(texels[4*i+c]); math.Abs(got-x) > 1e-5 {
					t.Fatalf("%s: channel %d of pixel (%d, %d) is %v, want %v", name, c, i%width, i/width, got, x)
				}
			}
		}
	}
}

func TestDrawsKeepTheValuesThatTheyWereAddedWith(t *testing.T) {
	g, target := newBoxes(state.Fixed{}), newTarget(texture.R32F, 8, 1)
	b, pass := g.NewBindings(), pipeline.Pass{Target: state.Target{Colors: []state.ColorAttachment{{Texture: target}}}}
	for x := float32(0); x < 8; x++ {
		b.Set("corners", mgl32.Vec4{x/4 - 1, -1, 1, 1})
		b.Set("tint.r", x)
		pass.Draw(g, b, pipeline.Draw{Count: 4})
	}
	check(t, pass.Run(t.Context()))
	for x := range 8 {
		if got := target.At(x, 0)[0]; got != float32(x) {
			t.Errorf("pixel %d is %v", x, got)
		}
	}
}

func TestAPassSeesTexturesAsTheyAreWhenItRuns(t *testing.T) {
	g, source, target := newScreen("flat.frag"), reds(1, 3), newTarget(texture.R32F, 1, 1)
	b, pass := g.NewBindings(), pipeline.Pass{Target: state.Target{Colors: []state.ColorAttachment{{Texture: target}}}}
	b.Texture("picture", source)
	pass.Draw(g, b, pipeline.Draw{Count: 3})
	for _, want := range []float32{2, 6} {
		check(t, pass.Run(t.Context()))
		if got := target.At(0, 0)[0]; got != want {
			t.Errorf("got %v, want %v", got, want)
		}
		check(t, source.SetBytes(0, bytesOf([]float32{5, 7})))
	}
}

func TestRunVertices(t *testing.T) {
	g := must(pipeline.NewGraphics(load("box.vert"), nil, state.Fixed{}, pipeline.Options{}))
	b := g.NewBindings()
	b.Push(bytesOf([]float32{1, 2, 3, 4, 0, 0, 0, 1, 0.5}))
	got := must(g.RunVertices(t.Context(), b, pipeline.Draw{Count: 4}, 2))
	if len(got) != 2 || got[1].Position != (mgl32.Vec4{3, 2, 0.5, 1}) ||
		got[1].Locations[0] != [4]uint32{3: math.Float32bits(1)} {
		t.Errorf("got %v", got)
	}
}

func TestCameraFramesAMeshFromTheFront(t *testing.T) {
	path := filepath.Join(t.TempDir(), "far.obj")
	check(t, os.WriteFile(path, []byte("v 900 500 -70\nv 1100 500 -70\nv 1000 700 -70\nf 1 2 3\n"), 0o666))
	mesh := must(pipeline.LoadMesh(path))
	mesh.State.Cull = state.CullBack
	for _, size := range [][2]int{{40, 20}, {20, 40}} {
		width, height := size[0], size[1]
		g := must(pipeline.NewGraphics(must(mesh.Camera(width, height)), load("direction.frag"), mesh.State,
			pipeline.Options{}))
		target := newTarget(texture.RGBA32F, width, height)
		check(t, g.Render(t.Context(), nil, target, mesh.Draw))
		above, below := target.At(width/2, height/2-2), target.At(width/2, height/2+2)
		if above[3] != 1 || below[3] != 1 || above[1] <= below[1] {
			t.Errorf("%v: the model shows %v above %v; want it in the middle, with y up", size, above, below)
		}
		for i := range 20 {
			if target.At(i*width/20, 0)[3]+target.At(0, i*height/20)[3]+target.At(width-1, i*height/20)[3] != 0 {
				t.Fatalf("%v: the model touches the edge", size)
			}
		}
	}
}
