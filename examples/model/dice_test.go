package model

import (
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spvtest"
	"github.com/spvrun/spvrun/texture"
)

func TestDiceWithTheirOwnMaterials(t *testing.T) {
	picture := spvtest.Render(t, spvtest.Scene{Mesh: spvtest.Mesh(t, "dice.gltf"), Width: 128, Height: 128, Check: true})
	spvtest.Golden(t, picture, "testdata/dice.png")
}

// Seen from the front, the picture is 8 units wide, at 16 pixels to a unit. The ivory die shows one pip.
func TestToonShadersGetEachMaterial(t *testing.T) {
	const radius = 2.8722813 // of the sphere around both dice
	picture := spvtest.Render(t, spvtest.Scene{
		Vertex: spvtest.Shader(t, "toon.vert.spv"), Fragment: spvtest.Shader(t, "toon.frag.spv"),
		Mesh:  spvtest.Mesh(t, "dice.gltf"),
		View:  pipeline.View{Eye: &[3]float64{0, 0, 9}, Orthographic: true, Zoom: radius / 4, Light: &[3]float64{0, 0, 9}},
		Width: 128, Height: 128, Format: texture.RGBA32F,
	})
	const pip = 0.009134 // the sRGB code 24
	for place, want := range map[[2]int]mgl32.Vec4{
		{27, 64}:  {1, 0.9, 0.7, 1},
		{40, 64}:  {pip, 0.9 * pip, 0.7 * pip, 1},
		{101, 64}: {0.8, 0.05, 0.05, 1},
		{64, 64}:  {},
	} {
		if got := mgl32.Vec4(picture.At(place[0], place[1])); got.Sub(want).Len() > 1e-3 {
			t.Errorf("the pixel at %v is %v, want %v", place, got, want)
		}
	}
}
