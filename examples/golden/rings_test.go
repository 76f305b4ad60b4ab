package golden

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/spvtest"
)

func TestRings(t *testing.T) {
	picture := spvtest.Render(t, spvtest.Scene{
		Fragment: spvtest.Shader(t, "rings.frag.spv"),
		Inputs:   spvtest.Inputs{"tint": mgl32.Vec3{1, 0.5, 0}, "count": 6},
	})
	spvtest.Golden(t, picture, "testdata/rings.png")
}
