package pipeline_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/texture"
)

func ExampleMesh_Fit() {
	mesh := must(pipeline.LoadMesh("../examples/model/dice.gltf"))
	model := must(mesh.Fit(pipeline.Fitting{Width: 64, Height: 64, View: pipeline.View{Zoom: 1.2}}))
	g := must(pipeline.NewGraphics(model.Vertex, model.Fragment, model.State, pipeline.Options{}))
	b := g.NewBindings()
	if err := model.Supply(b); err != nil {
		log.Fatal(err)
	}
	target := must(texture.New(texture.SRGBA8, texture.Shape{Width: 64, Height: 64}))
	if err := model.Render(context.Background(), g, b, target); err != nil {
		log.Fatal(err)
	}

	for _, part := range mesh.Parts {
		fmt.Println(part.Count, "indices of", part.Material.Name, must(part.Material.BaseColorTexture.Load()))
	}
	color := target.At(52, 30)
	fmt.Println("red on the right:", color[0] > 4*color[1])
	// Output:
	// 36 indices of ivory 192x128 2D, 8 levels, R8G8B8A8_SRGB
	// 36 indices of red 192x128 2D, 8 levels, R8G8B8A8_SRGB
	// red on the right: true
}

func TestIndicesPastAModelsOwnAreDrawn(t *testing.T) {
	mesh := must(pipeline.LoadMesh("../examples/model/dice.gltf"))
	model := must(mesh.Fit(pipeline.Fitting{Width: 1, Height: 1}))
	b := must(pipeline.NewGraphics(model.Vertex, model.Fragment, model.State, pipeline.Options{})).NewBindings()
	check(t, model.Supply(b))
	for count, want := range map[int][]int{30: {30, 0}, 72: {36, 36}, 90: {36, 54}} {
		model.Draw.Count = count
		var got []int
		for draw := range model.Draws(b) {
			got = append(got, draw.Count)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d indices are drawn as %v, want %v", count, got, want)
		}
	}
}
