package pass_test

import (
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

const benchWidth, benchHeight = 1920, 1080

// indexedGrid covers the target with cells of the given size in pixels, two counter-clockwise triangles each.
func indexedGrid(cell float32) pipeline.Draw {
	rng, s := rand.New(rand.NewPCG(1, 1)), screen{benchWidth, benchHeight}
	across, down := uint32(benchHeight/cell), uint32(benchWidth/cell)
	var vertices []vertex
	var indices []uint32
	for i := range (across + 1) * (down + 1) {
		x, y := float32(i/(across+1))+0.3*rng.Float32(), float32(i%(across+1))+0.3*rng.Float32()
		vertices = append(vertices, s.at(x*cell, y*cell, vec4{rng.Float32(), 0.5, 0.5, 0.5}))
		if i%(across+1) < across && i/(across+1) < down {
			indices = append(indices, i, i+1, i+across+1, i+across+1, i+1, i+across+2)
		}
	}
	d := drawOf(vertices...)
	d.Indices, d.Count = bytesOf(indices), len(indices)
	return d
}

// scattered returns primitives at random places, whose vertices lie up to size pixels apart.
func scattered(primitives, corners int, size float32) pipeline.Draw {
	rng, s := rand.New(rand.NewPCG(2, 2)), screen{benchWidth, benchHeight}
	var vertices []vertex
	for range primitives {
		x, y := benchWidth*rng.Float32(), benchHeight*rng.Float32()
		for range corners {
			vertices = append(vertices, s.at(x+size*rng.Float32(), y+size*rng.Float32(), vec4{1, 1, 1, size}))
		}
	}
	return drawOf(vertices...)
}

// BenchmarkStage times 1080p frames on one thread. With a shader that does nothing, each loads one stage.
func BenchmarkStage(b *testing.B) {
	whole := func() pipeline.Draw { return drawOf(cover(0.5, white)...) }
	grid := func(cell float32) func() pipeline.Draw { return func() pipeline.Draw { return indexedGrid(cell) } }
	scatter := func(primitives, corners int, size float32) func() pipeline.Draw {
		return func() pipeline.Draw { return scattered(primitives, corners, size) }
	}
	blending := state.Fixed{Blend: []state.Blend{state.AlphaBlend()}}
	for _, tt := range []struct {
		name    string
		fixed   state.Fixed
		format  texture.Format
		samples int
		draw    func() pipeline.Draw
	}{
		{"clear", state.Fixed{}, texture.RGBA8, 1, func() pipeline.Draw { return drawOf() }},
		{"fill", state.Fixed{}, texture.RGBA8, 1, whole},
		{"fill-half", state.Fixed{}, texture.RGBA16F, 1, whole},
		{"fill-float", state.Fixed{}, texture.RGBA32F, 1, whole},
		{"fill-byte", state.Fixed{}, texture.R8, 1, whole},
		{"blend", blending, texture.RGBA8, 1, whole},
		{"depth", state.Fixed{Depth: writingDepth}, texture.RGBA8, 1, whole},
		{"resolve", state.Fixed{}, texture.RGBA8, 4, whole},
		{"cull-1M", state.Fixed{Cull: state.CullAll}, texture.RGBA8, 1, grid(2)},
		{"tiny-1M", state.Fixed{Depth: writingDepth}, texture.RGBA8, 1, grid(2)},
		{"middling-40k", state.Fixed{Depth: writingDepth}, texture.RGBA8, 1, grid(10)},
		{"middling-40k-4x", state.Fixed{Depth: writingDepth}, texture.RGBA8, 4, grid(10)},
		{"scattered-20k", blending, texture.RGBA8, 1, scatter(20_000, 3, 90)},
		{"points-500k", state.Fixed{Topology: state.Points}, texture.RGBA8, 1, scatter(500_000, 1, 2)},
		{"lines-100k", state.Fixed{Topology: state.Lines}, texture.RGBA8, 1, scatter(100_000, 2, 40)},
	} {
		b.Run(tt.name, func(b *testing.B) {
			f := fixture{TB: b}
			pass := pipeline.Pass{Target: colorTarget(f.texture(tt.format, benchWidth, benchHeight, 1)), Threads: 1}
			pass.Target.Samples = tt.samples
			if tt.fixed.Depth.Test {
				pass.Target.DepthStencil = state.DepthAttachment{Format: texture.D32, ClearDepth: 1}
			}
			pass.Draw(f.pipeline("color.frag", tt.fixed), nil, tt.draw())
			f.time(b, &pass)
		})
	}
}

// BenchmarkDraws draws the same 20,000 triangles in one draw and in 10,000.
func BenchmarkDraws(b *testing.B) {
	for _, tt := range []struct {
		name          string
		draws, values int
	}{{"one", 1, 1}, {"many", 10_000, 1}, {"many-with-own-values", 10_000, 10_000}} {
		b.Run(tt.name, func(b *testing.B) {
			f := fixture{TB: b}
			g, d := f.pipeline("uniform.frag", state.Fixed{}), indexedGrid(14)
			pass := pipeline.Pass{Target: colorTarget(f.texture(texture.RGBA8, benchWidth, benchHeight, 1)), Threads: 1}
			bindings := g.NewBindings()
			for i := range tt.draws {
				if i < tt.values {
					bindings.Push(bytesOf([]float32{float32(i), 0, 0, 1}))
				}
				d.Count = 60_000 / tt.draws
				d.First = i * d.Count
				pass.Draw(g, bindings, d)
			}
			f.time(b, &pass)
		})
	}
}

func BenchmarkSmallFrame(b *testing.B) {
	f := fixture{TB: b}
	pass := pipeline.Pass{Target: colorTarget(f.texture(texture.RGBA8, 64, 64, 1))}
	pass.Draw(f.pipeline("color.frag", state.Fixed{}), nil, drawOf(cover(0, white)...))
	f.time(b, &pass)
}

func (f fixture) time(b *testing.B, pass *pipeline.Pass) {
	f.check(pass.Run(b.Context()))
	b.ReportAllocs()
	for b.Loop() {
		f.check(pass.Run(b.Context()))
	}
}
