package pipeline_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

type light struct {
	Direction mgl32.Vec3 `spv:"dir"`
	Power     float32
}

func TestGoValuesCrossLayouts(t *testing.T) {
	type scene struct {
		Time         float64
		Lights       [2]light
		NormalMatrix mgl32.Mat3
		View         mgl32.Mat4
		Steps        []int
	}
	type result struct {
		Time         float32
		Tag          uint32
		Lights       [2]light
		NormalMatrix mgl32.Mat3
		Origin       mgl32.Vec4
		Steps        [3]int
	}
	c := must(pipeline.NewCompute(load("values.comp").WithConstant("gain", 2), pipeline.Options{}))
	b := c.NewBindings()
	lights, normal := [2]light{{mgl32.Vec3{1, 2, 3}, 4}, {mgl32.Vec3{5, 6, 7}, 8}}, mgl32.Mat3{1, 2, 3, 4, 5, 6, 7, 8, 9}
	b.Set("scene", scene{1.5, lights, normal, mgl32.Translate3D(10, 20, 30), []int{-1, 0, 1}})
	b.Set("scene.lights[1].dir.y", 60)
	b.Set("Push.tag", 77)
	check(t, c.Dispatch(t.Context(), b, 1, 1, 1))
	lights[1].Direction[1] = 60
	want := result{3, 77, lights, normal, mgl32.Vec4{10, 20, 30, 1}, [3]int{-1, 0, 1}}
	if got := get[result](t, b, "result"); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSetLeavesTheCallersUniformsAlone(t *testing.T) {
	b, mine := newCompute("values.comp").NewBindings(), make([]byte, 256)
	b.Buffer("scene", mine)
	b.Set("scene.time", 2)
	if got := get[float32](t, b, "scene.time"); got != 2 || mine[3] != 0 {
		t.Errorf("time is %v and the caller's bytes are %v; want 2 and zeros", got, mine[:4])
	}
}

func TestEveryKindOfResource(t *testing.T) {
	eachWay(t, func(t *testing.T, options pipeline.Options) {
		c := sized("resources.comp", options)
		b, canvas := c.NewBindings(), newTarget(texture.RGBA32F, 2, 1)
		b.Buffer("parts[0]", bytesOf([]float32{1}))
		b.Buffer("0:0[1]", bytesOf([]float32{2}))
		b.Texture("maps[0]", reds(10, 20))
		b.Texture("maps[1]", reds(30, 40))
		b.Sampler("filters[1]", sampler.State{Mag: sampler.Nearest})
		b.TexelBuffer("40:3", []byte{0, 255}, texture.R8)
		b.Texture("canvas", canvas)
		b.Set("pointer", b.Address(bytesOf([]float32{5, 6, 7}))+4)
		check(t, c.Dispatch(t.Context(), b, 1, 1, 1))
		for x, want := range [][4]float32{{1, 15, 0, 6}, {2, 40, 1, 7}} {
			if got := canvas.At(x, 0); got != want {
				t.Errorf("texel %d is %v, want %v", x, got, want)
			}
		}
	})
}

func TestStandIns(t *testing.T) {
	c := sized("resources.comp", pipeline.Options{StandIns: true})
	b := c.NewBindings()
	check(t, c.Dispatch(t.Context(), b, 1, 1, 1))
	got, want := must(b.Lookup("canvas")).Texture.At(1, 0), [4]float32{0, 0.5, 0, 0}
	if got != want {
		t.Errorf("got %v, want zeros and the red of the pattern's middle: %v", got, want)
	}
}

func TestBindingMistakes(t *testing.T) {
	cube := must(texture.New(texture.RGBA8, texture.Shape{Type: texture.TypeCube, Width: 4, Height: 4}))
	multisample := must(texture.New(texture.RGBA8, texture.Shape{Width: 4, Height: 4, Samples: 4}))
	const maps = `testdata/resources.comp.spv: "maps" (set 0, binding 1) `
	tests := []struct {
		name, shader string
		bind         func(*pipeline.Bindings)
		want         string
	}{
		{"unbound", "values.comp", func(*pipeline.Bindings) {},
			`testdata/values.comp.spv: entry point "main" uses "scene" (set 0, binding 0), but nothing is bound there; bind a uniform buffer`},
		{"no push constants", "values.comp", func(b *pipeline.Bindings) { b.Set("scene.time", 1) },
			`testdata/values.comp.spv: entry point "main" uses "Push" (push constants), but nothing is bound there; bind the push constants`},
		{"too small", "values.comp", func(b *pipeline.Bindings) { b.Buffer("0:0", make([]byte, 16)) },
			`testdata/values.comp.spv: "scene" (set 0, binding 0) takes 196 bytes, but was given 16`},
		{"undeclared", "values.comp", func(b *pipeline.Bindings) { b.Buffer("3:1", nil) },
			`no shader declares "3:1"; the bindings are scene (0:0), result (0:1), unused (0:2)`},
		{"misspelt member", "values.comp", func(b *pipeline.Bindings) { b.Set("tiem", 1) },
			`no block has a member "tiem"; the members are lights, normalMatrix, origin, steps, tag, time, view`},
		{"misspelt inner member", "values.comp", func(b *pipeline.Bindings) { b.Set("lights[0].dri", 1) },
			`lights[0].dri: Light has no member "dri"; it has dir, power`},
		{"short vector", "values.comp", func(b *pipeline.Bindings) { b.Set("lights[0].dir", mgl32.Vec2{}) },
			`lights[0].dir: vec3<f32> does not match a list of 2`},
		{"texture for a buffer", "values.comp", func(b *pipeline.Bindings) { b.Texture("scene", cube) },
			`testdata/values.comp.spv: "scene" (set 0, binding 0) takes a uniform buffer, not a texture`},
		{"nil texture", "values.comp", func(b *pipeline.Bindings) { b.Texture("unused", nil) },
			`the texture for unused is nil or empty`},
		{"cube for 2D", "resources.comp", func(b *pipeline.Bindings) { b.Texture("maps", cube) },
			maps + `is a texture2D<f32> and takes a 2D texture, but the texture is 4x4 cube`},
		{"multisample", "resources.comp", func(b *pipeline.Bindings) { b.Texture("maps", multisample) },
			maps + `is a texture2D<f32> and takes a texture with one sample, but the texture is 4x4 2D, 4 samples`},
		{"integers for floats", "resources.comp",
			func(b *pipeline.Bindings) { b.Texture("maps", newTarget(texture.R32UI, 1, 1)) },
			maps + `is a texture2D<f32> and reads floats, but the format R32_UINT holds integers`},
		{"element out of range", "resources.comp", func(b *pipeline.Bindings) { b.Texture("maps[2]", cube) },
			`"maps" (set 0, binding 1) has no element 2: it has 2`},
		{"push constants undeclared", "spin.comp", func(b *pipeline.Bindings) { b.Push(nil) },
			`no shader declares push constants`},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			c := newCompute(tt.shader)
			b := c.NewBindings()
			tt.bind(b)
			if err := c.Dispatch(t.Context(), b, 1, 1, 1); err == nil || err.Error() != tt.want {
				t.Errorf("got  %v\nwant %s", err, tt.want)
			}
		})
	}
}

// Each of the two invocations of resources.comp reads one element of maps and of parts.
func TestAHoleInAnArrayIsNamedIfItIsReached(t *testing.T) {
	tests := []struct {
		bound   []string
		missing string
	}{
		{[]string{"maps[0]", "maps[1]", "parts[0]", "parts[1]", "parts[900]"}, ""},
		{[]string{"maps[0]", "parts[0]", "parts[1]"}, "maps[1]"},
		{[]string{"maps[1]", "parts[0]", "parts[1]"}, "maps[0]"},
	}
	for _, tt := range tests {
		c := newCompute("resources.comp")
		b := c.NewBindings()
		for _, slot := range tt.bound {
			if strings.HasPrefix(slot, "maps") {
				b.Texture(slot, reds(1))
			} else {
				b.Buffer(slot, make([]byte, 4))
			}
		}
		b.TexelBuffer("row", make([]byte, 8), texture.R32F)
		b.Texture("canvas", newTarget(texture.RGBA32F, 2, 1))
		b.Set("pointer", b.Address(make([]byte, 8)))
		got, err := "", c.Dispatch(t.Context(), b, 1, 1, 1)
		if missing, ok := errors.AsType[*pipeline.MissingBindingError](err); ok {
			got = fmt.Sprintf("%s[%d]", missing.Variable.Name, missing.Element)
		} else {
			check(t, err)
		}
		if got != tt.missing {
			t.Errorf("with %v, %q is missing; want %q", tt.bound, got, tt.missing)
		}
	}
}
