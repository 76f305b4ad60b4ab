// Package spvtest tests shaders with go test: it renders them and compares the result with golden images,
// calls their functions, and fails on undefined behaviour.
//
// Its functions stop the test on an error, so that tests need not check for one. Importing it adds the flag
// -update, which writes the golden images; do not define another of that name.
package spvtest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

func must[T any](t testing.TB, value T, err error) T {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	return value
}

// Shader loads a shader, as [pipeline.LoadShader] does.
func Shader(t testing.TB, path string) *pipeline.Shader {
	t.Helper()
	shader, err := pipeline.LoadShader(path)
	return must(t, shader, err)
}

// Texture loads a texture as its file has it.
func Texture(t testing.TB, path string) *texture.Texture {
	t.Helper()
	tex, err := texture.Load(path, texture.Options{})
	return must(t, tex, err)
}

// Mesh loads a model, as [pipeline.LoadMesh] does.
func Mesh(t testing.TB, path string) *pipeline.Mesh {
	t.Helper()
	mesh, err := pipeline.LoadMesh(path)
	return must(t, mesh, err)
}

// Inputs gives a shader its resources by slot or name. A *texture.Texture, a sampler.State, a [Sampled] and a
// []byte are bound as what they are, and any other value goes through [pipeline.Bindings.Set].
type Inputs map[string]any

// Sampled is the input for a combined image and sampler.
type Sampled struct {
	Texture *texture.Texture
	Sampler sampler.State
}

// bind fills b in the order of the names, so that a block comes before a path into it.
func (in Inputs) bind(b *pipeline.Bindings) *pipeline.Bindings {
	for _, name := range slices.Sorted(maps.Keys(in)) {
		switch value := in[name].(type) {
		case *texture.Texture:
			b.Texture(name, value)
		case sampler.State:
			b.Sampler(name, value)
		case Sampled:
			b.Texture(name, value.Texture)
			b.Sampler(name, value.Sampler)
		case []byte:
			b.Buffer(name, value)
		default:
			b.Set(name, value)
		}
	}
	return b
}

// A Scene is one draw.
type Scene struct {
	// With no Vertex shader, the fragment shader covers the target, or a camera frames the Mesh.
	// With neither shader, the Mesh is lit and has its own materials.
	Vertex, Fragment *pipeline.Shader
	Mesh             *pipeline.Mesh
	// View and Map are for the Mesh, which gives the shaders what their names ask for: see [pipeline.Fitting].
	View   pipeline.View
	Map    map[string]string
	Inputs Inputs
	// The target is 64×64 and RGBA8 unless these say otherwise, or SRGBA8 where a Mesh gives its colours.
	Width, Height int
	Format        texture.Format
	// Check fails the test on undefined behaviour or the birth of a NaN.
	Check bool
	// Accept has [pipeline.ParseRules] rules for the findings that are harmless.
	Accept []string
	// Options choose the subgroup size, the engine and so on.
	Options pipeline.Options
}

// Render draws a scene and returns its picture. A Shadertoy's iResolution, and glslViewer's u_resolution, start as
// the picture's size, and a Shadertoy's channels get mips, unless they are [Sampled].
// For more state than a Scene has, use package pipeline.
func Render(t testing.TB, s Scene) *texture.Texture {
	t.Helper()
	const defaultSide = 64
	shape := texture.Shape{Width: cmp.Or(s.Width, defaultSide), Height: cmp.Or(s.Height, defaultSide)}
	model := &pipeline.Model{Vertex: s.Vertex, Fragment: s.Fragment, Draw: pipeline.Draw{Count: 3}}
	var err error
	if s.Mesh != nil {
		model, err = s.Mesh.Fit(pipeline.Fitting{
			Vertex: s.Vertex, Fragment: s.Fragment, Width: shape.Width, Height: shape.Height, View: s.View, Map: s.Map,
		})
		must(t, model, err)
	}
	g, err := pipeline.NewGraphics(model.Vertex, model.Fragment, model.State, s.Options)
	b := must(t, g, err).NewBindings()
	if s.Mesh != nil {
		must(t, b, model.Supply(b, slices.Collect(maps.Keys(s.Inputs))...))
	}
	if isShadertoy(g) {
		s.Inputs = withMips(t, s.Inputs)
	}
	s.Inputs.bind(b)

	format := texture.RGBA8
	if model.Linear {
		format = texture.SRGBA8
	}
	target, err := texture.New(cmp.Or(s.Format, format), shape)
	must(t, target, err)
	run(t, s.Check, s.Accept, func(ctx context.Context) error { return model.Render(ctx, g, b, target) })
	return target
}

// A Kernel is one dispatch.
type Kernel struct {
	Shader *pipeline.Shader
	Inputs Inputs
	// Groups counts the workgroups along x, y and z. Zero means one.
	Groups [3]int
	// Check fails the test on undefined behaviour, data races included, or the birth of a NaN.
	Check bool
	// Accept has [pipeline.ParseRules] rules for the findings that are harmless.
	Accept []string
	// Options choose the subgroup size, the engine and so on.
	Options pipeline.Options
}

// Dispatch runs a kernel and returns its bindings, for [Read].
func Dispatch(t testing.TB, k Kernel) *pipeline.Bindings {
	t.Helper()
	c, err := pipeline.NewCompute(k.Shader, k.Options)
	b := k.Inputs.bind(must(t, c, err).NewBindings())
	run(t, k.Check, k.Accept, func(ctx context.Context) error {
		return c.Dispatch(ctx, b, cmp.Or(k.Groups[0], 1), cmp.Or(k.Groups[1], 1), cmp.Or(k.Groups[2], 1))
	})
	return b
}

// Read returns a buffer or one of its members as a Go value.
func Read[T any](t testing.TB, b *pipeline.Bindings, name string) (value T) {
	t.Helper()
	err := b.Get(name, &value)
	return must(t, value, err)
}

// Call calls a shader's function by name, and returns its result. Pass a pointer for an out or inout
// parameter, and struct{} as T if there is no result. A last argument of type [Inputs] binds what the
// function uses.
func Call[T any](t testing.TB, shader *pipeline.Shader, name string, args ...any) (result T) {
	t.Helper()
	f, err := pipeline.NewFunction(shader, name, pipeline.Options{})
	b := must(t, f, err).NewBindings()
	if last := len(args) - 1; last >= 0 {
		if in, ok := args[last].(Inputs); ok {
			b, args = in.bind(b), args[:last]
		}
	}
	var target any = &result
	if _, isVoid := target.(*struct{}); isVoid {
		target = nil
	}
	err = f.Call(t.Context(), b, target, args...)
	return must(t, result, err)
}

// Check runs work with a context in which shaders are checked, and fails the test for each finding and for each
// thing that could not be checked. Findings that a rule in accept names are left out.
func Check(t testing.TB, work func(context.Context) error, accept ...string) {
	t.Helper()
	run(t, true, accept, work)
}

func run(t testing.TB, check bool, accept []string, work func(context.Context) error) {
	t.Helper()
	rules, err := pipeline.ParseRules(accept...)
	must(t, rules, err)
	ctx, report := t.Context(), func() *pipeline.Report { return new(pipeline.Report) }
	if check {
		ctx, report = pipeline.WithDebug(ctx, pipeline.Debug{Check: true, Accept: rules})
	}
	err = work(ctx)
	for _, finding := range report().Findings {
		t.Error(finding)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, gap := range report().Gaps() {
		t.Error(gap)
	}
}
