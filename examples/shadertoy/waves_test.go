package shadertoy

import (
	"testing"

	"github.com/spvrun/spvrun/spvtest"
)

func TestSeaIsBelowTheSky(t *testing.T) {
	picture := spvtest.Render(t, spvtest.Scene{
		Fragment: spvtest.Shader(t, "waves.glsl.spv"),
		Inputs:   spvtest.Inputs{"iTime": 1.5},
	})
	top, bottom := picture.At(32, 0), picture.At(32, 63)
	if top[2] < 0.85 || bottom[2] > 0.45 {
		t.Errorf("the top is %v and the bottom %v; want light blue over dark", top, bottom)
	}
}
