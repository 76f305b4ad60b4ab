package pipeline_test

import (
	"context"
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// These examples use a helper, must, that stops the program on an error.
func Example() {
	shader := must(pipeline.LoadShader("../examples/cubemap/sky.frag.spv"))
	g := must(pipeline.NewGraphics(nil, shader, state.Fixed{}, pipeline.Options{}))
	b := g.NewBindings()
	b.Texture("sky", must(texture.Load("../examples/cubemap/sky.png", texture.Options{Cube: true})))
	target := must(texture.New(texture.RGBA8, texture.Shape{Width: 256, Height: 128}))
	if err := g.Render(context.Background(), b, target); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.1f\n", target.At(0, 0)) // or target.Save("out.png")
	// Output: [0.2 0.4 0.7 1.0]
}

func ExampleCompute_Dispatch() {
	type particle struct{ Position, Velocity mgl32.Vec3 }
	c := must(pipeline.NewCompute(must(pipeline.LoadShader("../examples/compute/step.comp.spv")), pipeline.Options{}))
	b := c.NewBindings()
	b.Set("particles", []particle{{Velocity: mgl32.Vec3{2, 4, 0}}})
	b.Set("dt", 0.5)
	if err := c.Dispatch(context.Background(), b, 1, 1, 1); err != nil {
		log.Fatal(err)
	}
	var moved []particle
	if err := b.Get("particles", &moved); err != nil {
		log.Fatal(err)
	}
	fmt.Println(moved[0].Position)
	// Output: [1 2 0]
}

func ExamplePass() {
	vertex := must(pipeline.LoadShader("testdata/box.vert.spv"))
	fragment := must(pipeline.LoadShader("testdata/paint.frag.spv"))
	fixed := state.Fixed{Topology: state.TriangleStrip, Blend: []state.Blend{state.AlphaBlend()}}
	g := must(pipeline.NewGraphics(vertex, fragment, fixed, pipeline.Options{}))
	target := must(texture.New(texture.RGBA16F, texture.Shape{Width: 8, Height: 8}))

	pass := pipeline.Pass{
		Target: state.Target{Samples: 4, Colors: []state.ColorAttachment{{Texture: target, Clear: [4]float64{0, 0, 1, 1}}}},
	}
	b := g.NewBindings()
	b.Set("corners", mgl32.Vec4{-1, -1, 1, 1})
	for _, tint := range []mgl32.Vec4{{1, 0, 0, 0.5}, {0, 1, 0, 0.5}} {
		b.Set("tint", tint)
		pass.Draw(g, b, pipeline.Draw{Count: 4})
	}
	if err := pass.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println(target.At(4, 4))
	// Output: [0.25 0.5 0.25 1]
}

func ExampleMesh() {
	mesh := must(pipeline.LoadMesh("../examples/function/gem.obj"))
	lighting := must(pipeline.LoadShader("../examples/function/lighting.frag.spv"))
	g := must(pipeline.NewGraphics(must(mesh.Camera(64, 64)), lighting, mesh.State, pipeline.Options{}))
	b := g.NewBindings()
	b.Set("light", struct{ Direction, Color mgl32.Vec3 }{mgl32.Vec3{0, -1, 0}, mgl32.Vec3{1, 1, 1}})
	picture := must(texture.New(texture.RGBA8, texture.Shape{Width: 64, Height: 64}))

	var pass pipeline.Pass
	pass.Target = state.Target{
		Samples:      4,
		Colors:       []state.ColorAttachment{{Texture: picture}},
		DepthStencil: state.DepthAttachment{Format: texture.D32, ClearDepth: 1},
	}
	pass.Draw(g, b, mesh.Draw)
	if err := pass.Run(context.Background()); err != nil {
		log.Fatal(err)
	}
	fmt.Println("alpha in the corner and the middle:", picture.At(0, 0)[3], picture.At(32, 32)[3])
	// Output: alpha in the corner and the middle: 0 1
}

func ExampleFunction_Call() {
	shader := must(pipeline.LoadShader("../examples/function/lighting.frag.spv"))
	reinhard := must(pipeline.NewFunction(shader, "reinhard", pipeline.Options{}))
	var y float32
	if err := reinhard.Call(context.Background(), nil, &y, 3); err != nil {
		log.Fatal(err)
	}
	fmt.Println(y)
	// Output: 0.75
}

func ExampleWithDebug() {
	g := must(pipeline.NewGraphics(nil, must(pipeline.LoadShader("../examples/nan/ball.frag.spv")), state.Fixed{},
		pipeline.Options{}))
	ctx, report := pipeline.WithDebug(context.Background(), pipeline.Debug{Check: true})
	if err := g.Render(ctx, nil, must(texture.New(texture.RGBA8, texture.Shape{Width: 4, Height: 4}))); err != nil {
		log.Fatal(err)
	}
	for _, finding := range report().Findings {
		fmt.Println(finding.Count, "pixels:", finding.Source)
	}
	// Output: 4 pixels: float height = sqrt(1 - dot(p, p));
}
