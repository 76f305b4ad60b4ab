package pass_test

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

func holds(op state.Compare, reference, stored float32) bool {
	return map[state.Compare]bool{
		state.Less: reference < stored, state.LessEqual: reference <= stored, state.Equal: reference == stored,
		state.NotEqual: reference != stored,
		state.Greater:  reference > stored, state.GreaterEqual: reference >= stored, state.Always: true,
	}[op]
}

// stencilAfter follows Vulkan, "Stencil Test".
func stencilAfter(face state.StencilFace, stored, reference uint8, depthPasses bool) (passes bool, next uint8) {
	passes, op := holds(face.Compare, float32(reference&^face.IgnoreBits), float32(stored&^face.IgnoreBits)), face.Fail
	if passes && depthPasses {
		op = face.Pass
	} else if passes {
		op = face.DepthFail
	}
	next = [...]uint8{stored, 0, reference, min(stored, 254) + 1, max(stored, 1) - 1, ^stored, stored + 1, stored - 1}[op]
	return passes, stored&face.KeepBits | next&^face.KeepBits
}

// Each pixel has its own stored values and its own triangle, in each of the three orders of tests and shader.
func TestEveryDepthAndStencilOperation(t *testing.T) {
	const width = 64
	depths, stencils := []float32{0, 0.2, 0.6, 1}, []uint8{0, 1, 0x5a, 0x5b, 254, 255}
	onEveryEngine(t, func(f fixture) {
		rng := rand.New(rand.NewPCG(6, 6))
		for i := range 8 * 8 * 3 {
			face := func(n int) state.StencilFace {
				op := func() state.StencilOp { return state.StencilOp(rng.IntN(8) * min(i%5, 1)) }
				return state.StencilFace{
					Compare: state.Compare(n % 8), Pass: state.StencilOp(n / 8 % 8), Fail: op(), DepthFail: op(),
					IgnoreBits: uint8(rng.IntN(2) * 0x81), KeepBits: uint8(rng.IntN(2) * 0x12),
				}
			}
			fixed := state.Fixed{
				Depth:   state.Depth{Test: i%7 != 0, Write: i%11 != 0, Compare: state.Compare(rng.IntN(8)), Bounds: i%13 == 0},
				Stencil: state.Stencil{Test: i%17 != 0, Front: face(i), Back: face(i + 27)},
			}
			shader := []string{"color.frag", "discard.frag", "late.frag"}[i%3]
			format := []texture.Format{texture.D16S8, texture.D24S8, texture.D32S8}[i/3%3]
			dynamic := state.Dynamic{
				FrontReference: stencils[rng.IntN(6)],
				BackReference:  stencils[rng.IntN(6)],
				MinDepthBound:  0.1,
				MaxDepthBound:  0.7,
			}

			var vertices []vertex
			var before []float32
			var wantColors, wantDepths []vec4
			for x := float32(0); x < width; x++ {
				z, stored, stencil := depths[rng.IntN(4)], depths[rng.IntN(4)], stencils[rng.IntN(6)]
				color, face, reference := vec4{z, 1, 1, 1}, fixed.Stencil.Front, dynamic.FrontReference
				killed := shader != "color.frag" && rng.IntN(4) == 0
				if killed {
					color[1], color[2] = -1, 0
				}
				square := screen{width, 1}.rectangle(x, 0, x+1, 1, color)
				for k := range square {
					if shader != "late.frag" {
						square[k].position[2] = z
					}
				}
				if rng.IntN(2) == 0 {
					slices.Reverse(square)
					face, reference = fixed.Stencil.Back, dynamic.BackReference
				}
				vertices, before = append(vertices, square...), append(before, stored, float32(stencil), 0, 1)

				passes := !killed && (!fixed.Depth.Bounds || stored > 0.1 && stored < 0.7)
				depthPasses := !fixed.Depth.Test || holds(fixed.Depth.Compare, z, stored)
				if passes && fixed.Stencil.Test {
					passes, stencil = stencilAfter(face, stencil, reference, depthPasses)
				}
				passes = passes && depthPasses
				if passes && fixed.Depth.Test && fixed.Depth.Write {
					stored = z
				}
				wantColors = append(wantColors, onlyIf(passes, color))
				wantDepths = append(wantDepths, vec4{stored, float32(stencil), 0, 1})
			}
			depthStencil, err := texture.FromFloats(format, texture.Shape{Width: width}, before)
			f.check(err)
			target, d := colorTarget(f.texture(texture.RGBA32F, width, 1, 1)), drawOf(vertices...)
			target.DepthStencil = state.DepthAttachment{Texture: depthStencil, LoadDepth: true, LoadStencil: true}
			d.Dynamic = dynamic
			f.run(target, f.pipeline(shader, fixed), nil, d)
			what := fmt.Sprintf("%s, %v, %+v, %+v", shader, format, fixed.Depth, fixed.Stencil)
			f.expect(what, f.read(target.Colors[0].Texture), 0, func(x, _, _ int) vec4 { return wantColors[x] })
			f.expect(what, f.read(depthStencil), 1e-6, func(x, _, _ int) vec4 { return wantDepths[x] })
		}
	})
}

func TestAspectsAreClearedSeparately(t *testing.T) {
	f := fixture{TB: t}
	for _, format := range []texture.Format{texture.D16S8, texture.D24S8, texture.D32S8} {
		tex := f.texture(format, 3, 3, 2)
		for _, step := range []struct {
			attachment state.DepthAttachment
			want       vec4
		}{
			{state.DepthAttachment{Texture: tex, ClearDepth: 0.2, ClearStencil: 9}, vec4{0.2, 9, 0, 1}},
			{state.DepthAttachment{Texture: tex, LoadDepth: true, ClearStencil: 200}, vec4{0.2, 200, 0, 1}},
			{state.DepthAttachment{Texture: tex, LoadStencil: true, ClearDepth: 1}, vec4{1, 200, 0, 1}},
		} {
			f.run(state.Target{DepthStencil: step.attachment}, nil, nil)
			f.expect(format.String(), f.read(tex), 1e-6, everywhere(step.want))
		}
	}
}

var writingDepth = state.Depth{Test: true, Write: true, Compare: state.Less}

func (f fixture) renderDepth(
	format texture.Format, g *pipeline.Graphics, b *pipeline.Bindings, draws ...pipeline.Draw,
) picture {
	f.Helper()
	tex := f.texture(format, 16, 4, 1)
	f.run(state.Target{DepthStencil: state.DepthAttachment{Texture: tex, ClearDepth: 1}}, g, b, draws...)
	return f.read(tex)
}

func TestEarlyTestsIgnoreFragDepthAndSpareTheShader(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		g, count := f.pipeline("early.frag", state.Fixed{Depth: writingDepth}), make([]byte, 4)
		b := g.NewBindings()
		b.Buffer("0:0", count)
		got := f.renderDepth(texture.D32, g, b, drawOf(cover(0.5, white)...), drawOf(cover(0.75, white)...))
		f.expect("depth", got, 0, everywhere(vec4{0.5, 0, 0, 1}))
		if n := binary.LittleEndian.Uint32(count); n != 16*4 {
			f.Fatalf("the shader ran %d times, want once for each of 64 pixels", n)
		}
	})
}

func TestDepthBias(t *testing.T) {
	// Depth is 0.25 + x/64.
	slope := func(reach float32) pipeline.Draw {
		return drawOf(vertex{position: vec4{-1, -1, 0.25, 1}}, vertex{position: vec4{-1, reach, 0.25, 1}},
			vertex{position: vec4{3, -1, 0.75, 1}})
	}
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("", state.Fixed{Depth: writingDepth})
		for _, tt := range []struct {
			format texture.Format
			bias   state.DepthBias
			want   float32
		}{
			{texture.D32, state.DepthBias{Slope: 2}, 2.0 / 64},
			{texture.D32, state.DepthBias{Constant: -1 << 16}, -0.5 / (1 << 7)},
			{texture.D32, state.DepthBias{Slope: 8, Clamp: 0.01}, 0.01},
			{texture.D32, state.DepthBias{Slope: -8, Clamp: -0.01}, -0.01},
			{texture.D16, state.DepthBias{Constant: 1000, Slope: 1}, 1000.0/32768 + 1.0/64},
		} {
			for _, d := range []pipeline.Draw{slope(3), slope(1e6)} {
				d.Dynamic.DepthBias = tt.bias
				f.expect(fmt.Sprint(tt.bias), f.renderDepth(tt.format, g, nil, d), 1e-5, func(x, _, _ int) vec4 {
					return vec4{0.25 + (float32(x)+0.5)/64 + tt.want, 0, 0, 1}
				})
			}
		}
	})
}

func TestDepthClampReplacesClipping(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		d := drawOf(vertex{position: vec4{-1, -1, -0.5, 1}}, vertex{position: vec4{-1, 3, -0.5, 1}},
			vertex{position: vec4{3, -1, 3.5, 1}})
		d.Dynamic.Viewport = state.Viewport{Width: 16, Height: 4, MinDepth: 0.25, MaxDepth: 0.75}
		got := f.renderDepth(texture.D32, f.pipeline("", state.Fixed{Depth: writingDepth, DepthClamp: true}), nil, d)
		f.expect("depth", got, 1e-6, func(x, _, _ int) vec4 {
			return vec4{min(max((float32(x)+0.5)/16, 0.25), 0.75), 0, 0, 1}
		})
	})
}
