package texture_test

import (
	"fmt"
	"log"

	"github.com/spvrun/spvrun/texture"
)

func ExampleLoad() {
	tex, err := texture.Load("testdata/pattern.webp", texture.Options{Color: texture.SRGB, Mips: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tex)
	// Output: 2x1 2D, 2 levels, R8G8B8A8_SRGB
}

func ExampleTexture_View() {
	cube, err := texture.New(texture.RGBA16F, texture.Shape{Type: texture.TypeCube, Width: 1, Height: 1})
	if err != nil {
		log.Fatal(err)
	}
	top, err := cube.View(texture.View{Type: texture.Type2D, FirstLayer: 2})
	if err != nil {
		log.Fatal(err)
	}
	if err := top.SetFloats(0, []float32{0.25, 0.5, 4, 1}); err != nil {
		log.Fatal(err)
	}
	faces, err := cube.Floats(0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(faces[4:8], faces[8:12])
	// Output: [0 0 0 0] [0.25 0.5 4 1]
}
