package compute

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/spvtest"
)

type particle struct{ Position, Velocity mgl32.Vec3 }

func TestStep(t *testing.T) {
	results := spvtest.Dispatch(t, spvtest.Kernel{
		Shader: spvtest.Shader(t, "step.comp.spv"),
		Inputs: spvtest.Inputs{"dt": 0.5, "particles": []particle{
			{Position: mgl32.Vec3{0, 1, 0}, Velocity: mgl32.Vec3{2, 0, 0}},
			{Position: mgl32.Vec3{0, 1, 0}, Velocity: mgl32.Vec3{0, -4, 0}},
		}},
		Check: true,
	})
	if got := spvtest.Read[[]particle](t, results, "particles"); got[0].Position != (mgl32.Vec3{1, 1, 0}) {
		t.Errorf("the first particle is at %v, want (1, 1, 0)", got[0].Position)
	}
	if got := spvtest.Read[int](t, results, "fallen"); got != 1 {
		t.Errorf("%d particles have fallen, want 1", got)
	}
}
