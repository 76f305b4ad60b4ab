package pipeline_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// compileText skips the test if the language's compiler is missing.
func compileText(t *testing.T, name, text string, options pipeline.SourceOptions) *pipeline.Shader {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	shader, err := pipeline.CompileShader(t.Context(), path, options)
	if _, isMissing := errors.AsType[*frontend.MissingError](err); isMissing {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return shader
}

// topAndBottom draws into two pixels of floats.
func topAndBottom(t *testing.T, vertex, fragment *pipeline.Shader, draw pipeline.Draw) (top, bottom [4]float32) {
	t.Helper()
	g, err := pipeline.NewGraphics(vertex, fragment, state.Fixed{Cull: state.CullBack}, pipeline.Options{})
	if vertex == nil {
		g, err = pipeline.NewGraphics(nil, fragment, state.Fixed{}, pipeline.Options{})
	}
	target, _ := texture.New(texture.RGBA32F, texture.Shape{Width: 1, Height: 2})
	if err == nil {
		err = g.Render(t.Context(), nil, target, draw)
	}
	if err != nil {
		t.Fatal(err)
	}
	return target.At(0, 0), target.At(0, 1)
}

func TestHLSLInTheLibrary(t *testing.T) {
	shader := compileText(t, "both.txt", `
		float4 place(uint i : SV_VertexID, uint instance : SV_InstanceID, out float a : A, out float b : B) : SV_Position {
			a = 1;
			b = BASE + instance;
			return float4(3.0 * i - 3, i == 1 ? 3 : 0, 0, 1); // the upper half, clockwise
		}
		float4 first(nointerpolation float a : A) : SV_Target { return a; }
		float4 second(nointerpolation float b : B) : SV_Target { return b; }`,
		pipeline.SourceOptions{Language: pipeline.HLSL, Defines: []string{"BASE=5"}})
	top, bottom := topAndBottom(t, shader, shader.WithEntry("second"), pipeline.Draw{First: 9, Count: 3, FirstInstance: 2})
	if top[0] != 5 || bottom[0] != 0 {
		t.Errorf("the top is %v and the bottom %v", top, bottom)
	}
	_, err := pipeline.NewGraphics(shader, shader, state.Fixed{}, pipeline.Options{})
	if !errors.Is(err, pipeline.ErrSeveralEntryPoints) {
		t.Errorf("got %v", err)
	}
}

func TestOverridesInTheLibrary(t *testing.T) {
	shader := compileText(t, "a.wgsl", `override red = 1.5; @id(4) override count = 1u;
		@fragment fn f() -> @location(0) vec4f { return vec4f(red, f32(count), 0, 1); }`, pipeline.SourceOptions{})
	top, _ := topAndBottom(t, nil, shader.WithConstant("4", 9), pipeline.Draw{Count: 3})
	if top != [4]float32{1.5, 9, 0, 1} {
		t.Errorf("got %v", top)
	}
}

func TestDialectsInTheLibrary(t *testing.T) {
	viewer := compileText(t, "a.frag",
		"uniform float u_time; void main() { gl_FragColor = vec4(gl_FragCoord.y + u_time); }",
		pipeline.SourceOptions{})
	if top, bottom := topAndBottom(t, nil, viewer, pipeline.Draw{Count: 3}); top[3] != 1.5 || bottom[3] != 0.5 {
		t.Errorf("the top is %v and the bottom %v", top, bottom)
	}
}

// On Shadertoy, iResolution is the viewport's size in pixels, and pixel centres count from the lower left.
func TestAResolutionIsTheTargetsUntilItIsSet(t *testing.T) {
	for name, text := range map[string]string{
		"iResolution": "void mainImage(out vec4 color, in vec2 pixel) { color = vec4(iResolution.xy, pixel); }",
		"u_resolution": `uniform vec3 u_resolution;
			void main() { gl_FragColor = vec4(u_resolution.xy, gl_FragCoord.xy); }`,
	} {
		shader := compileText(t, "a.frag", text, pipeline.SourceOptions{})
		g := must(pipeline.NewGraphics(nil, shader, state.Fixed{}, pipeline.Options{}))
		b := g.NewBindings()
		wantTopLeft := func(height int, want [4]float32) {
			target := newTarget(texture.RGBA32F, 3, height)
			check(t, g.Render(t.Context(), b, target))
			if got := target.At(0, 0); got != want {
				t.Errorf("%s: got %v, want %v", name, got, want)
			}
		}
		wantTopLeft(2, [4]float32{3, 2, 0.5, 1.5})
		wantTopLeft(4, [4]float32{3, 4, 0.5, 3.5})
		b.Set(name, [3]float32{7, 4, 1})
		wantTopLeft(4, [4]float32{7, 4, 0.5, 3.5})
	}
}

// WebGL has every variable that lacks an initializer start as zero, each time that its declaration is reached.
func TestAToysArraysAndStructsStartAsZeroInALoop(t *testing.T) {
	const toy = `#define N 2
		struct S { float x; vec2 list[N]; };
		S global, globals[2];
		float count() { S s[2]; return ++s[1].x; }
		void mainImage(out vec4 color, in vec2 pixel) {
			for (int i = 0; i < 3; i++) {
				float a[3], b = a[1], large[500];
				float sample[N][N];
				highp vec2[2] c;
				S s, given = S(5., c);
				struct { int n; } local;
				for (S step; step.x < 1.; step.x++) s.list[1].y++;
				color = vec4(++a[1] + b, ++sample[1][1] * ++large[int(pixel.x)], s.list[1].y * ++c[0].x, ++local.n);
				color *= count() * given.x / 5. + global.x + globals[1].x;
			}
		}`
	top, _ := topAndBottom(t, nil, compileText(t, "a.frag", toy, pipeline.SourceOptions{}), pipeline.Draw{Count: 3})
	if top != [4]float32{1, 1, 1, 1} {
		t.Errorf("got %v, want ones", top)
	}
}

func TestAToyLearnsOfItsTargetWhenThePassRuns(t *testing.T) {
	shader := compileText(t, "a.frag",
		"void mainImage(out vec4 color, in vec2 pixel) { color = vec4(iResolution.xy, pixel.y, 0); }",
		pipeline.SourceOptions{})
	var pass pipeline.Pass
	pass.Draw(must(pipeline.NewGraphics(nil, shader, state.Fixed{}, pipeline.Options{})), nil, pipeline.Draw{Count: 3})
	for target, want := range map[*texture.Texture][4]float32{
		newTarget(texture.RGBA32F, 3, 2): {3, 2, 1.5, 0},
		newTarget(texture.RGBA32F, 5, 4): {5, 4, 3.5, 0},
		newTarget(texture.RGBA8, 1, 2):   {1, 1, 1, 1},
	} {
		pass.Target.Colors = []state.ColorAttachment{{Texture: target}}
		check(t, pass.Run(t.Context()))
		if got := target.At(0, 0); got != want {
			t.Errorf("%v: got %v, want %v", target, got, want)
		}
	}
}
