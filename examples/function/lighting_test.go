package function

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/spvtest"
)

type light struct{ Direction, Color mgl32.Vec3 }

func TestLambert(t *testing.T) {
	shader := spvtest.Shader(t, "lighting.frag.spv")
	noon := light{Direction: mgl32.Vec3{0, -1, 0}, Color: mgl32.Vec3{1, 0.5, 0}}
	got := spvtest.Call[mgl32.Vec3](t, shader, "lambert", mgl32.Vec3{3, 4, 0}, noon)
	if want := noon.Color.Mul(0.8); !got.ApproxEqualThreshold(want, 1e-6) {
		t.Errorf("lambert = %v, want %v", got, want)
	}
}

func TestReinhard(t *testing.T) {
	if got := spvtest.Call[float32](t, spvtest.Shader(t, "lighting.frag.spv"), "reinhard", 3); got != 0.75 {
		t.Errorf("reinhard(3) = %v, want 0.75", got)
	}
}
