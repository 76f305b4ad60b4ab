package pass_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// Draws that change pipelines and values at random take several waves, and must still land in order.
func TestManyDrawsLandInOrder(t *testing.T) {
	const width, height = 256, 64
	subtract := state.Equation{Src: state.One, Dst: state.One, Op: state.Subtract}
	onEveryEngine(t, func(f fixture) {
		rng := rand.New(rand.NewPCG(9, 9))
		pipelines := []*pipeline.Graphics{
			f.pipeline("uniform.frag", state.Fixed{Blend: adding}),
			f.pipeline("uniform.frag", state.Fixed{Blend: []state.Blend{{Enable: true, Color: subtract, Alpha: subtract}}}),
		}
		bindings := []*pipeline.Bindings{pipelines[0].NewBindings(), pipelines[1].NewBindings()}
		tex := f.texture(texture.RGBA32F, width, height, 1)
		pass := pipeline.Pass{Target: colorTarget(tex), Threads: 3}
		var want [height][width]float32
		which := 0
		for i := range 3000 {
			which ^= rng.IntN(3) / 2
			x0, y0, size := rng.IntN(width), rng.IntN(height), 1<<rng.IntN(6)
			bindings[which].Push(bytesOf([]float32{float32(i), 0, 0, 0}))
			pass.Draw(pipelines[which], bindings[which],
				drawOf(screen{width, height}.rectangle(float32(x0), float32(y0), float32(x0+size), float32(y0+size), white)...))
			for y := y0; y < min(y0+size, height); y++ {
				for x := x0; x < min(x0+size, width); x++ {
					want[y][x] = float32(i) + float32(1-2*which)*want[y][x]
				}
			}
		}
		f.check(pass.Run(f.Context()))
		f.expect("sum", f.read(tex), 0, func(x, y, _ int) vec4 { return vec4{want[y][x]} })
	})
}

func TestWideAndSmallTrianglesKeepTheirOrder(t *testing.T) {
	const width, height = 512, 256
	s := screen{width, height}
	onEveryEngine(t, func(f fixture) {
		d := drawOf(slices.Concat(
			s.rectangle(1, 1, 3, 3, vec4{1}), cover(0, vec4{2}), s.rectangle(2, 2, 4, 4, vec4{4}),
			s.rectangle(3, 3, 40, 40, vec4{8}),
			s.rectangle(0, 3, width, height, vec4{16}), s.rectangle(3, 0, 5, 5, vec4{32}))...)
		d.Dynamic.BlendConstants = vec4{-1}
		g := f.pipeline("color.frag", state.Fixed{
			Blend: []state.Blend{{Enable: true, Color: state.Equation{Src: state.One, Dst: state.ConstantColor}}},
		})
		f.expect("sum", f.render(width, height, 1, g, nil, d), 0, func(x, y, _ int) (want vec4) {
			for i, box := range [][4]int{
				{1, 1, 3, 3}, {0, 0, width, height}, {2, 2, 4, 4}, {3, 3, 40, 40}, {0, 3, width, height}, {3, 0, 5, 5},
			} {
				if x >= box[0] && y >= box[1] && x < box[2] && y < box[3] {
					want[0] = float32(int(1)<<i) - want[0]
				}
			}
			return want
		})
	})
}

func TestSideEffectsGoByPrimitiveThenBlock(t *testing.T) {
	const width, height = 256, 64
	s := screen{width, height}
	triangles := append(randomTriangles(rand.New(rand.NewPCG(10, 10)), s, 20), [3]point{{4, 4}, {5.5, 4}, {4, 5.5}})
	var vertices []vertex
	want := []uint32{0}
	for id, t := range triangles {
		for _, p := range t {
			vertices = append(vertices, s.at(float32(p.x), float32(p.y), white))
		}
		for i := range width * height {
			x, y := i/16%(width/4)*4+i/4%2*2+i%2, i/(4*width)*4+i/8%2*2+i/2%2
			if inside(point{float64(x) + 0.5, float64(y) + 0.5}, t[:]...) {
				want = append(want, uint32(id<<20|y<<10|x))
			}
		}
	}
	want[0] = uint32(len(want) - 1)
	onEveryEngine(t, func(f fixture) {
		g, log := f.pipeline("log.frag", state.Fixed{}), make([]byte, 4*len(want))
		b := g.NewBindings()
		b.Buffer("0:0", log)
		f.run(state.Target{Width: width, Height: height}, g, b, drawOf(vertices...))
		if !slices.Equal(log, bytesOf(want)) {
			f.Fatal("the fragments were logged in another order, or helpers were logged too")
		}
	})
}

func TestDepthCubeArrayIsRenderedFaceByFaceThenSampled(t *testing.T) {
	const layers = 12
	onEveryEngine(t, func(f fixture) {
		cubes, err := texture.New(texture.D32, texture.Shape{
			Type: texture.TypeCubeArray, Width: 16, Height: 16, Layers: layers, Levels: 2,
		})
		f.check(err)
		depthOnly, shading := f.pipeline("", state.Fixed{Depth: writingDepth}), f.pipeline("shadow.frag", state.Fixed{})
		level, err := cubes.View(texture.View{FirstLevel: 1})
		f.check(err)
		b := shading.NewBindings()
		b.Texture("cubes", level)
		b.Sampler("cubes", sampler.State{Compare: sampler.Less})
		for shift := range 2 { // the second round must not see what the sampler kept of the first
			for layer := range layers {
				face, err := cubes.View(texture.View{Type: texture.Type2D, FirstLevel: 1, FirstLayer: layer})
				f.check(err)
				f.run(state.Target{DepthStencil: state.DepthAttachment{Texture: face, ClearDepth: 1}}, depthOnly,
					nil, drawOf(cover(float32(layer+shift)/16, white)...))
			}
			f.expect("lit", f.render(layers, 16, 1, shading, b, drawOf(cover(0, white)...)), 0, func(x, y, _ int) vec4 {
				return onlyIf(y < x+shift, white)
			})
		}
		f.expect("level 0", f.read(cubes), 0, everywhere(vec4{3: 1}))
	})
}

func TestMultisampleTargetsAreFetchedBySample(t *testing.T) {
	s := screen{8, 8}
	onEveryEngine(t, func(f fixture) {
		draw, fetch := f.pipeline("color.frag", state.Fixed{Depth: writingDepth}), f.pipeline("fetch.frag", state.Fixed{})
		v := []vertex{s.at(0, 0, white), s.at(1, 8, white), s.at(8, 3, white)}
		v[0].position[2], v[1].position[2], v[2].position[2] = 0, 1.0/8, 1 // x/8
		for _, samples := range []int{2, 4, 8} {
			target := colorTarget(f.texture(texture.RGBA8, 8, 8, samples))
			target.DepthStencil = state.DepthAttachment{Texture: f.texture(texture.D32, 8, 8, samples), ClearDepth: 1}
			f.run(target, draw, nil, drawOf(v...))
			b := fetch.NewBindings()
			b.Texture("colors", target.Colors[0].Texture)
			b.Texture("depths", target.DepthStencil.Texture)
			f.expect(fmt.Sprint(samples, " samples"), f.render(8*samples, 8, 1, fetch, b, drawOf(cover(0, white)...)),
				1e-6, func(x, y, _ int) vec4 {
					px, py := samplePoint(x/samples, y, x%samples, samples)
					if inside(point{px, py}, point{0, 0}, point{1, 8}, point{8, 3}) {
						return vec4{1, 1, 1, float32(px / 8)}
					}
					return vec4{3: 1}
				})
		}
	})
}

func TestInputAttachment(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		first, g := f.pipeline("inputs.frag", state.Fixed{}), f.pipeline("subpass.frag", state.Fixed{})
		before, b := f.texture(texture.RGBA16F, 131, 35, 1), g.NewBindings()
		f.run(colorTarget(before), first, showing(first, showFragCoord), drawOf(cover(0.5, white)...))
		b.Texture("before", before)
		f.expect("doubled", f.render(131, 35, 1, g, b, drawOf(cover(0, white)...)), 0, func(x, y, _ int) vec4 {
			return vec4{float32(2*x + 1), float32(2*y + 1), 1, 2}
		})
	})
}

func TestOnlyUsedVerticesCanReachTheLoopLimit(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		f.options.MaxLoops = 100
		g, v := f.stages("endless.vert", "color.frag", state.Fixed{}), cover(0, white)
		d := drawOf(v[0], v[1], vertex{color: vec4{-1}}, v[2])
		d.Indices, d.Count = bytesOf([]uint32{0, 1, 3, 0, 1, 3, 0, 1, 2}), 6
		f.expect("unused", f.render(2, 2, 1, g, nil, d), 0, everywhere(white))
		d.Count = 9
		err := g.Render(f.Context(), nil, f.texture(texture.RGBA8, 2, 2, 1), d)
		if err == nil || !strings.Contains(err.Error(), "loop limit") {
			f.Fatalf("got %v, want the loop limit", err)
		}
	})
}

func TestCancellationEndsAHugeDraw(t *testing.T) {
	f := fixture{TB: t}
	g, d := f.pipeline("color.frag", state.Fixed{}), drawOf(cover(0, white)...)
	d.Instances = new(math.MaxInt32)
	ctx, cancel := context.WithTimeout(t.Context(), 20e6)
	defer cancel()
	if err := g.Render(ctx, nil, f.texture(texture.RGBA8, 512, 512, 1), d); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, want the context's error", err)
	}
	f.expect("the next pass", f.render(200, 50, 1, g, nil, drawOf(cover(0, white)...)), 0, everywhere(white))
}

func TestMistakesAreNamedBeforeAnythingIsWritten(t *testing.T) {
	f := fixture{TB: t}
	g := f.pipeline("color.frag", state.Fixed{})
	for want, spoil := range map[string]func(*state.Target, *pipeline.Draw){
		"draw 0: it reads 3 indices from index 0, but its index buffer holds 2": func(_ *state.Target, d *pipeline.Draw) {
			d.Indices = make([]byte, 11)
		},
		"its pipeline reads 1 vertex buffers, but it has 0": func(_ *state.Target, d *pipeline.Draw) {
			d.VertexBuffers = nil
		},
		"none of those may be negative": func(_ *state.Target, d *pipeline.Draw) {
			d.First = -1
		},
		"reaches past the limit of ±32768": func(_ *state.Target, d *pipeline.Draw) {
			d.Dynamic.Viewport.Width = 1e9
		},
		"the target has 3 samples; it must have 1, 2, 4 or 8": func(t *state.Target, _ *pipeline.Draw) {
			t.Samples = 3
		},
		"the target is 9x4, but its attachments cover only 4x4": func(t *state.Target, _ *pipeline.Draw) {
			t.Width = 9
		},
		"R8G8B8A8_UNORM is not a depth or stencil format": func(t *state.Target, _ *pipeline.Draw) {
			t.DepthStencil.Format = texture.RGBA8
		},
		"there is no format 0": func(t *state.Target, _ *pipeline.Draw) {
			t.DepthStencil.Texture = new(texture.Texture)
		},
		"colour attachment 0: it must resolve into R8G8B8A8_UNORM": func(t *state.Target, _ *pipeline.Draw) {
			t.Colors[0].Resolve = f.texture(texture.R8, 4, 4, 1)
		},
	} {
		tex, d := f.texture(texture.RGBA8, 4, 4, 1), drawOf(cover(0, white)...)
		pass := pipeline.Pass{Target: colorTarget(tex)}
		pass.Target.Colors[0].Clear[0] = 1
		spoil(&pass.Target, &d)
		pass.Draw(g, nil, d)
		if err := pass.Run(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		f.expect(want, f.read(tex), 0, everywhere(vec4{}))
	}
}

// The mesh takes several waves, between which tiles must keep their samples.
func TestLargeMeshIsTheSameOnEveryEngineAndThreadCount(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 11))
	mesh := gridMesh(rng, 140, func(u, v float64) vec4 {
		return vec4{float32(1.1 * u), float32(1.1 * v), rng.Float32(), 1}
	})
	for i := range mesh {
		mesh[i].color[1] = rng.Float32()
	}
	var first []byte
	for i, engine := range slices.Repeat(pipeline.Engines(), 2)[1:] {
		f := fixture{t, pipeline.Options{Engine: engine, Threads: 1 + i}}
		tex := f.texture(texture.RGBA16F, 300, 240, 1)
		target := colorTarget(tex)
		target.Samples, target.DepthStencil = 2, state.DepthAttachment{Format: texture.D16, ClearDepth: 1}
		f.run(target, f.pipeline("color.frag", state.Fixed{Blend: adding, Depth: state.Depth{Test: true, Write: true}}),
			nil, drawOf(mesh...))
		got := f.read(tex)
		f.expect(engine.String(), got, 0, func(x, y, _ int) vec4 { return vec4{1, got.at(x, y, 0)[1], 1, 1} })
		if first == nil {
			first = tex.Bytes(0)
		} else if !slices.Equal(tex.Bytes(0), first) {
			t.Fatalf("%v on %d threads gives other bytes", engine, 1+i)
		}
	}
}
