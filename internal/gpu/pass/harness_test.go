package pass_test

import (
	"encoding/binary"
	"math"
	"path/filepath"
	"testing"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// Each shader in testdata/render is compiled with: glslang -V --target-env vulkan1.1 NAME -o NAME.spv

type vec4 = [4]float32

type vertex struct{ position, color vec4 }

var vertexLayout = []state.VertexBuffer{{Stride: 32, Attributes: []state.Attribute{
	{Location: 0, Format: texture.RGBA32F}, {Location: 1, Format: texture.RGBA32F, Offset: 16},
}}}

var (
	white  = vec4{1, 1, 1, 1}
	adding = []state.Blend{state.AddBlend()}
)

// A fixture draws on one engine, and fails its test on any error.
type fixture struct {
	testing.TB
	options pipeline.Options
}

func onEveryEngine(t *testing.T, test func(f fixture)) {
	for _, engine := range pipeline.Engines() {
		for form, name := range [...]string{raster.ByQuads: "quads", raster.ByBlocks: "blocks"} {
			t.Run(engine.String()+"/"+name, func(t *testing.T) {
				startWith(t, raster.Form(form))
				test(fixture{t, pipeline.Options{Engine: engine}})
			})
		}
	}
}

// startWith makes the test's fragment programs start in a form, where they can, whatever their first draw.
func startWith(t *testing.T, form raster.Form) {
	usual := stage.PixelsForBlocks
	t.Cleanup(func() { stage.PixelsForBlocks = usual })
	stage.PixelsForBlocks = math.MaxInt
	if form == raster.ByBlocks {
		stage.PixelsForBlocks = 0
	}
}

func (f fixture) check(err error) {
	if err != nil {
		f.Helper()
		f.Fatal(err)
	}
}

func (f fixture) shader(name string) *pipeline.Shader {
	if name == "" {
		return nil
	}
	shader, err := pipeline.LoadShader(filepath.Join("../../../testdata/render", name+".spv"))
	f.check(err)
	return shader
}

func (f fixture) stages(vertex, fragment string, fixed state.Fixed) *pipeline.Graphics {
	f.Helper()
	if fixed.VertexBuffers == nil {
		fixed.VertexBuffers = vertexLayout
	}
	g, err := pipeline.NewGraphics(f.shader(vertex), f.shader(fragment), fixed, f.options)
	f.check(err)
	return g
}

func (f fixture) pipeline(fragment string, fixed state.Fixed) *pipeline.Graphics {
	f.Helper()
	return f.stages("pass.vert", fragment, fixed)
}

func (f fixture) texture(format texture.Format, width, height, samples int) *texture.Texture {
	tex, err := texture.New(format, texture.Shape{Width: width, Height: height, Samples: samples})
	f.check(err)
	return tex
}

func colorTarget(tex *texture.Texture) state.Target {
	return state.Target{Colors: []state.ColorAttachment{{Texture: tex}}}
}

func (f fixture) run(target state.Target, g *pipeline.Graphics, b *pipeline.Bindings, draws ...pipeline.Draw) {
	f.Helper()
	pass := pipeline.Pass{Target: target, Threads: f.options.Threads}
	for _, d := range draws {
		pass.Draw(g, b, d)
	}
	f.check(pass.Run(f.Context()))
}

// A picture is the samples of a texture as floats.
type picture struct {
	texture.Shape
	floats []float32
}

func (f fixture) read(tex *texture.Texture) picture {
	floats, err := tex.Floats(0)
	f.check(err)
	return picture{tex.Shape(), floats}
}

func (p picture) at(x, y, sample int) vec4 {
	return vec4(p.floats[4*((sample*p.Height+y)*p.Width+x):])
}

// render draws into a new float texture.
func (f fixture) render(
	width, height, samples int, g *pipeline.Graphics, b *pipeline.Bindings, draws ...pipeline.Draw,
) picture {
	f.Helper()
	tex := f.texture(texture.RGBA32F, width, height, samples)
	f.run(colorTarget(tex), g, b, draws...)
	return f.read(tex)
}

// expect compares each sample with want, which may pass over one by returning unknown.
func (f fixture) expect(what string, p picture, tolerance float64, want func(x, y, sample int) vec4) {
	f.Helper()
	for i := range p.Samples * p.Height * p.Width {
		x, y, sample := i%p.Width, i/p.Width%p.Height, i/p.Width/p.Height
		got, want := p.at(x, y, sample), want(x, y, sample)
		if want != unknown && !near(got, want, tolerance) {
			f.Fatalf("%s: sample %d of pixel (%d, %d) is %v, want %v", what, sample, x, y, got, want)
		}
	}
}

var unknown = vec4{math.MaxFloat32}

func everywhere(v vec4) func(x, y, sample int) vec4 { return func(_, _, _ int) vec4 { return v } }

func onlyIf(c bool, v vec4) vec4 {
	if c {
		return v
	}
	return vec4{}
}

// near allows an error that is relative above 1, and absolute below.
func near(got, want vec4, tolerance float64) bool {
	for i := range got {
		if !(math.Abs(float64(got[i])-float64(want[i])) <= tolerance*max(1, math.Abs(float64(want[i])))) {
			return false
		}
	}
	return true
}

func bytesOf[T any](values []T) []byte {
	data, err := binary.Append([]byte{}, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return data
}

func drawOf(vertices ...vertex) pipeline.Draw {
	var floats []float32
	for _, v := range vertices {
		floats = append(append(floats, v.position[:]...), v.color[:]...)
	}
	return pipeline.Draw{VertexBuffers: [][]byte{bytesOf(floats)}, Count: len(vertices)}
}

// cover returns a counter-clockwise triangle over the whole target.
func cover(depth float32, color vec4) []vertex {
	return []vertex{{vec4{-1, -1, depth, 1}, color}, {vec4{-1, 3, depth, 1}, color}, {vec4{3, -1, depth, 1}, color}}
}

// A screen places vertices by framebuffer coordinates. That is exact if its sides are powers of two.
type screen struct{ width, height float32 }

func (s screen) at(x, y float32, color vec4) vertex {
	return vertex{vec4{2*x/s.width - 1, 2*y/s.height - 1, 0.5, 1}, color}
}

func (s screen) rectangle(x0, y0, x1, y1 float32, color vec4) []vertex {
	return []vertex{
		s.at(x0, y0, color), s.at(x0, y1, color), s.at(x1, y0, color), s.at(x1, y0, color), s.at(x0, y1, color),
		s.at(x1, y1, color),
	}
}

// samplePositions is Vulkan's table of standard sample locations.
var samplePositions = map[int][][2]float64{
	1: {{0.5, 0.5}},
	2: {{0.75, 0.75}, {0.25, 0.25}},
	4: {{0.375, 0.125}, {0.875, 0.375}, {0.125, 0.625}, {0.625, 0.875}},
	8: {
		{0.5625, 0.3125}, {0.4375, 0.6875}, {0.8125, 0.5625}, {0.3125, 0.1875},
		{0.1875, 0.8125}, {0.0625, 0.4375}, {0.6875, 0.9375}, {0.9375, 0.0625},
	},
}

func samplePoint(x, y, sample, samples int) (float64, float64) {
	return float64(x) + samplePositions[samples][sample][0], float64(y) + samplePositions[samples][sample][1]
}

// What inputs.frag can show.
const (
	showSmooth = iota
	showFlat
	showLinear
	showCentroid
	showIDs
	showFragCoord
	showBarycentric
	showLinearBarycentric
	showAtOffset
	showAtSample
	showPrimitive
	showPointCoord
	showDerivative
)

func showing(g *pipeline.Graphics, which int) *pipeline.Bindings {
	b := g.NewBindings()
	b.Push(bytesOf([]int32{int32(which)}))
	return b
}
