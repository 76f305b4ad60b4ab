package pass_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

type blendInputs struct{ src, src1, dst, constant vec4 }

// factor follows Vulkan's table of blend factors.
func (in blendInputs) factor(f state.Factor, c int) float32 {
	saturate := min(in.src[3], 1-in.dst[3])
	if c == 3 {
		saturate = 1
	}
	return [...]float32{
		0, 1, in.src[c], 1 - in.src[c], in.dst[c], 1 - in.dst[c], in.src[3], 1 - in.src[3], in.dst[3], 1 - in.dst[3],
		in.constant[c], 1 - in.constant[c], in.constant[3], 1 - in.constant[3], saturate,
		in.src1[c], 1 - in.src1[c], in.src1[3], 1 - in.src1[3],
	}[f]
}

// blend clamps all that goes in and comes out to a fixed-point format's range.
func (in blendInputs) blend(b state.Blend, low, high float32) (out vec4) {
	clamp := func(x float32) float32 { return min(max(x, low), high) }
	for c := range out {
		in.src[c], in.src1[c], in.constant[c] = clamp(in.src[c]), clamp(in.src1[c]), clamp(in.constant[c])
	}
	for c, e := range []state.Equation{b.Color, b.Color, b.Color, b.Alpha} {
		s, d := in.src[c]*clamp(in.factor(e.Src, c)), in.dst[c]*clamp(in.factor(e.Dst, c))
		out[c] = clamp([...]float32{s + d, s - d, d - s, min(in.src[c], in.dst[c]), max(in.src[c], in.dst[c])}[e.Op])
		if b.Keep>>c&1 != 0 {
			out[c] = in.dst[c]
		}
	}
	return out
}

func TestEveryBlendFactorAndOperation(t *testing.T) {
	const factors, ops, width = int(state.OneMinusSrc1Alpha) + 1, int(state.Max) + 1, 16
	formats := []struct {
		format    texture.Format
		low, high float32
		tolerance float64
	}{
		{texture.RGBA32F, -100, 100, 1e-6},
		{texture.RGBA8, 0, 1, 0.501 / 255},
		{texture.SRGBA8, 0, 1, 1.2 / 255},
		{92, -1, 1, 0.51 / 32767}, // R16G16B16A16_SNORM
	}
	onEveryEngine(t, func(f fixture) {
		rng := rand.New(rand.NewPCG(5, 5))
		random := func() (v vec4) {
			for i := range v {
				v[i] = rng.Float32()*1.8 - 0.5
			}
			return v
		}
		for i := range factors * ops {
			// Each factor meets each operation in each of the four places.
			factor := func(shift int) state.Factor { return state.Factor((i + shift*(1+i/factors)) % factors) }
			blend := state.Blend{
				Enable: true, Keep: state.Channels(max(rng.IntN(64)-48, 0)),
				Color: state.Equation{Src: factor(0), Dst: factor(1), Op: state.BlendOp(i / factors)},
				Alpha: state.Equation{Src: factor(2), Dst: factor(3), Op: state.BlendOp((i/factors + 1) % ops)},
			}
			g := f.pipeline("dual.frag", state.Fixed{Blend: []state.Blend{blend}})
			var vertices []vertex
			var before []float32
			for x := float32(0); x < width; x++ {
				vertices = append(vertices, screen{width, 1}.rectangle(x, 0, x+1, 1, random())...)
				before = append(before, new(random())[:]...)
			}
			d := drawOf(vertices...)
			d.Dynamic.BlendConstants = random()
			for _, tt := range formats {
				tex, err := texture.FromFloats(tt.format, texture.Shape{Width: width}, before)
				f.check(err)
				dst := f.read(tex)
				f.run(state.Target{Colors: []state.ColorAttachment{{Texture: tex, Load: true}}}, g, nil, d)
				f.expect(fmt.Sprintf("%+v in %v", blend, tt.format), f.read(tex), tt.tolerance, func(x, _, _ int) vec4 {
					src := vertices[6*x].color
					return blendInputs{
						src, vec4{src[1], src[2], src[3], src[0]}, dst.at(x, 0, 0), d.Dynamic.BlendConstants,
					}.blend(blend, tt.low, tt.high)
				})
			}
		}
	})
}

// The texture package's own conversion tells what each format makes of a colour.
func TestEveryFormatIsClearedLoadedAndDrawn(t *testing.T) {
	const width, height = 139, 35
	cleared, drawn := vec4{0.25, 1, 0, 0.75}, vec4{1, 0.125, 0.75, 0}
	onEveryEngine(t, func(f fixture) {
		g := f.pipeline("color.frag", state.Fixed{})
		for _, layout := range formats.All() {
			if layout.Depth || layout.Stencil || layout.Is64() || layout.Kind().IsInteger() {
				continue
			}
			format := texture.Format(layout.Number)
			both, err := texture.FromFloats(format, texture.Shape{Width: 2}, append(cleared[:], drawn[:]...))
			f.check(err)
			want, tex, s := f.read(both), f.texture(format, width, height, 1), screen{width, height}
			target := state.Target{Colors: []state.ColorAttachment{{Texture: tex, Clear: [4]float64{0.25, 1, 0, 0.75}}}}
			f.run(target, g, nil, drawOf(s.rectangle(3, 1, 20, 8, drawn)...))
			target.Colors[0].Load = true
			f.run(target, g, nil, drawOf(s.rectangle(101, 30, 138, 34, drawn)...))
			f.expect(layout.Name, f.read(tex), 0, func(x, y, _ int) vec4 {
				if x >= 3 && x < 20 && y >= 1 && y < 8 || x >= 101 && x < 138 && y >= 30 && y < 34 {
					return want.at(1, 0, 0)
				}
				return want.at(0, 0, 0)
			})
		}
	})
}

func TestSeveralTargets(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		keepGreen := state.AddBlend()
		keepGreen.Keep = state.Green
		g := f.pipeline("targets.frag", state.Fixed{Blend: []state.Blend{state.AddBlend(), keepGreen}})
		var target state.Target
		for _, format := range []texture.Format{texture.RGBA16F, texture.RGBA8UI, texture.RGBA8, texture.RGBA32I} {
			target.Colors = append(target.Colors, state.ColorAttachment{
				Texture: f.texture(format, 5, 3, 1), Clear: [4]float64{1, 1, 0, 1},
			})
		}
		f.run(target, g, nil, drawOf(cover(0, vec4{0.25, 0.5, 0.75, 1})...))
		for i, want := range []vec4{{1.25, 1.5, 0.75, 2}, {50, 1, 150, 200}, {1, 1, 0, 1}, {-25, -50, -75, -100}} {
			f.expect(fmt.Sprint("attachment ", i), f.read(target.Colors[i].Texture), 0, everywhere(want))
		}
	})
}

func TestResolveAveragesInLinearSpace(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		for _, samples := range []int{2, 4, 8} {
			g := f.pipeline("color.frag", state.Fixed{SkipSamples: 0x55})
			d := drawOf(screen{256, 2}.rectangle(0, 0, 5, 2, white)...)
			alone := f.texture(texture.SRGBA8, 256, 2, 1)
			kept := f.texture(texture.SRGBA8, 256, 2, samples)
			resolved := f.texture(texture.SRGBA8, 256, 2, 1)
			f.run(state.Target{Samples: samples, Colors: []state.ColorAttachment{{Texture: alone}}}, g, nil, d)
			f.run(state.Target{Colors: []state.ColorAttachment{{Texture: kept, Resolve: resolved}}}, g, nil, d)
			half := func(x, _, _ int) vec4 { return onlyIf(x < 5, vec4{0.5, 0.5, 0.5, 0.5}) }
			f.expect("samples in the pass alone", f.read(alone), 0.004, half)
			f.expect("resolve attachment", f.read(resolved), 0.004, half)
			f.expect("samples", f.read(kept), 0, func(x, _, sample int) vec4 { return onlyIf(x < 5 && sample%2 == 1, white) })
		}
	})
}

func TestCoverageFromTheShader(t *testing.T) {
	onEveryEngine(t, func(f fixture) {
		color := vec4{0, 0, 0b10110010, 1}
		got := f.render(3, 3, 8, f.pipeline("late.frag", state.Fixed{}), nil, drawOf(cover(0, color)...))
		f.expect("sample mask", got, 0, func(_, _, sample int) vec4 { return onlyIf(0b10110010>>sample&1 != 0, color) })

		g := f.pipeline("color.frag", state.Fixed{AlphaToCoverage: true, AlphaToOne: true})
		for _, alpha := range []float32{-1, 0, 0.25, 0.5, 0.7, 1, 2} {
			got := f.render(3, 3, 4, g, nil, drawOf(cover(0, vec4{1, 1, 1, alpha})...))
			f.expect(fmt.Sprint("alpha ", alpha), got, 0, func(_, _, sample int) vec4 {
				return onlyIf(float64(sample) < math.Round(4*float64(alpha)), white)
			})
		}
	})
}
