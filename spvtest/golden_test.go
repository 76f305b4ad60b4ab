package spvtest

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

// A recorder keeps the failures that would end a test.
type recorder struct {
	testing.TB
	failures string
}

func (r *recorder) Error(args ...any) { r.failures += fmt.Sprintln(args...) }

func rings(t testing.TB, count float32) *texture.Texture {
	return Render(t, Scene{
		Fragment: Shader(t, "../examples/golden/rings.frag.spv"),
		Inputs:   Inputs{"tint": []int{1, 1, 1}, "count": count},
	})
}

func updating(work func()) {
	defer func(old bool) { *update = old }(*update)
	*update = true
	work()
}

func TestGoldenLifeCycle(t *testing.T) {
	if *update {
		t.Skip("it needs goldens that stay as they are")
	}
	for _, extension := range []string{".png", ".ktx2"} {
		dir := filepath.Join(t.TempDir(), "new")
		path, first, second := filepath.Join(dir, "a"+extension), rings(t, 3), rings(t, 3)
		texels := second.Bytes(0)
		texels[4*(64*7+5)] ^= 2
		must(t, 0, second.SetBytes(0, texels))
		expect := func(picture *texture.Texture, tolerance Tolerance, files int, phrases ...string) {
			t.Helper()
			r := &recorder{TB: t}
			GoldenWithin(r, picture, path, tolerance)
			if entries, _ := os.ReadDir(dir); len(entries) != files || (r.failures == "") != (len(phrases) == 0) {
				t.Errorf("%d files, want %d; failures: %q", len(entries), files, r.failures)
			}
			for _, phrase := range phrases {
				if !strings.Contains(r.failures, phrase) {
					t.Errorf("%q lacks %q", r.failures, phrase)
				}
			}
		}
		expect(first, Tolerance{}, 0, "there is no golden image", "-update")
		updating(func() { expect(first, Tolerance{}, 1) })
		expect(second, Tolerance{}, 3, "1 of 4096", "(5, 7)", "a.actual"+extension, "a.diff.png")
		expect(second, Tolerance{Channel: 2}, 1)
		expect(second, Tolerance{Pixels: 1}, 1)
		expect(first, Tolerance{}, 1)
		updating(func() { expect(second, Tolerance{}, 1) })
		expect(second, Tolerance{}, 1)
	}
}

func TestGoldenRefusesWhatItWouldClamp(t *testing.T) {
	nan := float32(math.NaN())
	tests := []struct {
		format texture.Format
		color  []float32
		file   string
		want   string
	}{
		{texture.RGBA32F, []float32{1.001, 0.5, -0.001, 1}, "a.png", ""},
		{texture.RGBA32F, []float32{500, nan, -7, 1}, "a.png", "the pixel at (0, 0) is (500, NaN, -7, 1)"},
		{texture.RGBA16F, []float32{0, 0, 0, nan}, "a.png", "a PNG holds values from 0 to 1"},
		{texture.RGBA32F, []float32{500, nan, -7, 1}, "a.exr", ""},
		{texture.RGBA32I, []float32{-1, 0, 0, 1}, "a.png", "integers from 0 to 65535"},
		{texture.RGBA32UI, []float32{65536, 0, 0, 1}, "a.png", "integers from 0 to 65535"},
		{texture.RGBA32I, []float32{1 << 25, 0, 0, 1}, "a.exr", "24 bits"},
		{texture.D24S8, []float32{1, 0, 0, 1}, "a.png", "stencil"},
		{texture.D24S8, []float32{1, 0, 0, 1}, "a.ktx2", ""},
	}
	for _, tt := range tests {
		picture, err := texture.FromFloats(tt.format, texture.Shape{Width: 1}, tt.color)
		r := &recorder{TB: t}
		updating(func() { Golden(r, must(t, picture, err), filepath.Join(t.TempDir(), tt.file)) })
		if (r.failures == "") != (tt.want == "") || !strings.Contains(r.failures, tt.want) {
			t.Errorf("%v of %v in %s: got %q, want %q", tt.color, tt.format, tt.file, r.failures, tt.want)
		}
	}
}

func TestKernelTakesOptions(t *testing.T) {
	for _, size := range []int{4, 64} {
		kernel := Kernel{Shader: Shader(t, "testdata/subgroup.spvasm"), Inputs: Inputs{"0:0": make([]byte, 4)}}
		kernel.Options.SubgroupSize = size
		if got := Read[int](t, Dispatch(t, kernel), "size"); got != size {
			t.Errorf("the subgroup size is %d, want %d", got, size)
		}
	}
}

func TestCheckFailsTheTest(t *testing.T) {
	r := &recorder{TB: t}
	Render(r, Scene{Fragment: Shader(t, "../examples/nan/ball.frag.spv"), Check: true})
	if !strings.Contains(r.failures, "ball.frag:8") {
		t.Errorf("the failures are %q, want the line of the square root", r.failures)
	}
	r.failures = ""
	f, err := pipeline.NewFunction(Shader(t, "../examples/function/lighting.frag.spv"), "reinhard", pipeline.Options{})
	Check(r, func(ctx context.Context) error { return must(t, f, err).Call(ctx, nil, nil, -1) })
	if !strings.Contains(r.failures, "x / (1 + x)") {
		t.Errorf("the failures are %q, want the division by zero", r.failures)
	}
}

func TestAcceptedFindingsPass(t *testing.T) {
	for rule, passes := range map[string]bool{"ball.frag:8": true, "outside the domain": true, "ball.frag:7": false} {
		r := &recorder{TB: t}
		Render(r, Scene{Fragment: Shader(t, "../examples/nan/ball.frag.spv"), Check: true, Accept: []string{rule}})
		if (r.failures == "") != passes {
			t.Errorf("with %q accepted, the failures are %q", rule, r.failures)
		}
	}
}

func TestCallWithInputsAndNoResult(t *testing.T) {
	shader := Shader(t, "../pipeline/testdata/functions.frag.spv")
	if got := Call[float32](t, shader, "scaled", 4, Inputs{"scale": 0.5}); got != 2 {
		t.Errorf("scaled(4) = %v, want 2", got)
	}
	Call[struct{}](t, shader, "main")
}

// BenchmarkGoldenTest is a whole test of 64×64 pixels: loading, compiling, drawing and comparing.
func BenchmarkGoldenTest(b *testing.B) {
	path := filepath.Join(b.TempDir(), "rings.png")
	updating(func() { Golden(b, rings(b, 6), path) })
	for b.Loop() {
		Golden(b, rings(b, 6), path)
	}
}
