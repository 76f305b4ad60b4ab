package cubemap

import (
	"testing"

	"github.com/spvrun/spvrun/spvtest"
	"github.com/spvrun/spvrun/texture"
)

func TestSkyIsUpToDate(t *testing.T) {
	faces := spvtest.Render(t, spvtest.Scene{Fragment: spvtest.Shader(t, "faces.frag.spv"), Width: 6 * 256, Height: 256})
	spvtest.GoldenWithin(t, faces, "sky.png", spvtest.Tolerance{Channel: 1})
}

func TestZenithIsTheTopFace(t *testing.T) {
	sky, err := texture.Load("sky.png", texture.Options{Cube: true})
	if err != nil {
		t.Fatal(err)
	}
	picture := spvtest.Render(t, spvtest.Scene{
		Fragment: spvtest.Shader(t, "sky.frag.spv"),
		Inputs:   spvtest.Inputs{"sky": sky},
	})
	want := spvtest.Texture(t, "sky.png").At(2*256+128, 128)
	if got := picture.At(0, 0); got != want {
		t.Errorf("the top row is %v, want the middle of +Y, %v", got, want)
	}
}
