package filter

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

var (
	nearest = sampler.State{Mag: sampler.Nearest, Min: sampler.Nearest, Mip: sampler.Nearest}
	clamped = sampler.State{WrapU: sampler.ClampToEdge, WrapV: sampler.ClampToEdge}
	square  = layout.Shape{Width: 2, Height: 2}
)

func cubeOf(side int, faces ...float32) *layout.Image {
	shape := layout.Shape{Type: layout.TypeCube, Width: side, Height: side}
	return flatImage(shape, func(_, face int) float32 { return faces[face] })
}

func TestCubeEdgesAndCorners(t *testing.T) {
	rows := []row{{1, 1, 0, 0}, {1, 1, 1, 0}}
	for _, side := range []int{1, 2, 5, 64} {
		cube := cubeOf(side, 0.9, 7, 0.3, 7, 0, 7)
		wantRed(t, with(cube, sampler.State{}).run(t, rows, explicit(3)), 2e-7, 0.6, 0.4)
		wantRed(t, with(cube, nearest).run(t, rows, explicit(3)), 0, 0.3, 0) // ties go to z, then y
	}
}

func TestZeroDirectionMeetsPositiveZ(t *testing.T) {
	wantRed(t, with(cubeOf(4, 0, 1, 2, 3, 4, 5), sampler.State{}).run(t, []row{{0, 0, 0, 0}}, explicit(3)), 0, 4)
}

func TestCubeGradientsAreProjected(t *testing.T) {
	cube := levelImage(layout.Shape{Type: layout.TypeCube, Width: 64, Height: 64, Levels: 7})
	rows := []row{{1, 0, 0.5, 0.25, 0, 0}, {10, 0, 5, 2.5, 0, 0}, {1, 0, 0.5, 0.25, 0, 0.125}}
	wantRed(t, with(cube, sampler.State{}).run(t, rows, func(s shader) Texel {
		return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 3), Dx: s.floats(3, 3), Dy: []ir.Float{}})
	}), 0, 2, 2, 0)
}

func TestCubeArrayLayer(t *testing.T) {
	shape := layout.Shape{Type: layout.TypeCubeArray, Width: 2, Height: 2, Layers: 18}
	cubes := flatImage(shape, func(_, layer int) float32 { return float32(layer / 6) })
	rows := []row{{1, 1, 1, -1, 0}, {1, 1, 1, 0.5, 0}, {1, 1, 1, 1.9999, 0}, {1, 1, 1, 7, 0}, {1, 1, 1, 1.5, 0}}
	wantRed(t, with(cubes, sampler.State{}).run(t, rows, explicit(4)), 0, 0, 0, 2, 2, 2)
}

func TestReferenceIsClampedForFixedPointDepth(t *testing.T) {
	compare := func(s shader) Texel {
		return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 2), Dref: s.input(2), Lod: s.b.Float(0)})
	}
	rows, one := []row{{0.3, 0.7, 1.5}}, layout.Shape{Width: 1}
	wantRed(t, with(imageOf[uint16]("D16_UNORM", one, 0xffff), sampler.State{}).run(t, rows, compare), 0, 1)
	wantRed(t, with(imageOf[uint32]("X8_D24_UNORM_PACK32", one, 0xffffff), sampler.State{}).run(t, rows, compare), 0, 1)
	wantRed(t, with(imageOf[float32]("D32_SFLOAT", one, 1), sampler.State{}).run(t, rows, compare), 0, 0)
}

func TestGatherOrder(t *testing.T) {
	got := with(imageOf[float32]("R32_SFLOAT", square, 1, 2, 3, 4), sampler.State{}).run(t, []row{{0.5, 0.5}},
		func(s shader) Texel {
			return s.Gather(s.sampler, Lookup{Coord: s.floats(0, 2)}, 0)
		})
	wantResults(t, got, floatResult(3, 4, 2, 1))
}

func TestGatherOffsets(t *testing.T) {
	image := imageOf[uint8]("R8_UINT", layout.Shape{Width: 3, Height: 3}, 1, 2, 3, 4, 5, 6, 7, 8, 9)
	rows := []row{{0.4, 0.4, 0, 0, 2, 0, -1, 1, 1, 5}} // the footprint starts at texel (0, 0)
	wantResults(t, with(image, sampler.State{}).run(t, rows, func(s shader) Texel {
		return s.Gather(s.sampler, Lookup{
			Coord:   s.floats(0, 2),
			Offsets: [][]ir.Int{s.ints(2, 2), s.ints(4, 2), s.ints(6, 2), s.ints(8, 2)},
		}, 0)
	}), result{1, 3, 6, 8})
}

func TestEachLaneHasItsOwnLevel(t *testing.T) {
	image := levelImage(layout.Shape{Width: 8, Height: 8, Levels: 4})
	rows := []row{{0.5, 0.5, 0}, {0.5, 0.5, 1}, {0.5, 0.5, 2}, {0.5, 0.5, 3}, {0.5, 0.5, 1.5}, {0.5, 0.5, 9}}
	wantRed(t, with(image, sampler.State{}).run(t, rows, explicit(2)), 0, 0, 1, 2, 3, 1.5, 3)
	wantRed(t, with(image, nearest).run(t, rows, explicit(2)), 0, 0, 1, 2, 3, 1, 3)
}

func TestConstantLevels(t *testing.T) {
	image := levelImage(layout.Shape{Width: 8, Height: 8, Levels: 4})
	for lod, want := range map[float32]float32{-1: 0, 0: 0, 0.25: 0.25, 2: 2, 8: 3, 1e30: 3} {
		wantRed(t, with(image, sampler.State{}).run(t, []row{{0.5, 0.5}}, func(s shader) Texel {
			return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 2), Lod: s.b.Float(lod)})
		}), 0, want)
	}
}

func TestSeventeenLevels(t *testing.T) {
	image := levelImage(layout.Shape{Type: layout.Type1D, Width: 1 << 16, Levels: 17})
	wantRed(t, with(image, sampler.State{}).run(t, []row{{0.9, 0}, {0.9, 15.5}, {0.9, 16}}, explicit(1)), 0, 0, 15.5, 16)
}

func TestSRGBIsDecodedBeforeFiltering(t *testing.T) {
	image := imageOf[uint8]("R8G8B8A8_SRGB", layout.Shape{Width: 2}, 0, 0, 0, 0, 255, 255, 255, 255)
	wantResults(t, with(image, sampler.State{}).run(t, []row{{0.5, 0.5, 0}}, explicit(2)), floatResult(0.5, 0.5, 0.5, 0.5))
}

func TestSRGBIsRoundedToSixteenBits(t *testing.T) {
	var rows []row
	for n := range 256 {
		rows = append(rows, row{float32(n)})
	}
	for n, got := range (setup{}).run(t, rows, func(s shader) Texel { return texelOf(formats.SRGBToFixed(s.input(0))) }) {
		want := math.Round(formats.LinearOne * srgbToLinear(float64(n)/255))
		if float64(got.float(0)) != want || float64(formats.SRGBToFixedTable()[n]) != want {
			t.Errorf("%d decodes to %v, want %v", n, got.float(0), want)
		}
	}
}

func TestInfinityStaysWithinItsFootprint(t *testing.T) {
	inf := float32(math.Inf(1))
	image := imageOf("R32_SFLOAT", layout.Shape{Width: 4, Levels: 2}, 1, 1, 1, inf)
	copy(image.Level(1), imageOf("R32_SFLOAT", layout.Shape{Width: 2}, inf, inf).Level(0))
	rows := []row{{0, 0.3, 0}, {0.8, 0.3, 0}, {0.8, 0.3, 0.5}, {0.3, 0.3, 0.5}}
	wantRed(t, with(image, clamped).run(t, rows, explicit(2)), 0, 1, inf, inf, inf)
}

func randomRows(count, columns int) []row {
	rng, rows := rand.New(rand.NewPCG(1, 1)), make([]row, count)
	for i := range rows {
		for range columns {
			rows[i] = append(rows[i], between(rng, -1, 1.5))
		}
	}
	return rows
}

func TestWhiteFiltersToExactlyOne(t *testing.T) {
	whites := map[string][]byte{
		"R8G8B8A8_UNORM": {255}, "R8G8B8A8_SRGB": {255}, "R8_SNORM": {127}, "R5G6B5_UNORM_PACK16": {255},
		"R16G16_UNORM":             {255},
		"A2B10G10R10_UNORM_PACK32": {255}, "R16G16B16A16_SFLOAT": {0, 0x3c}, "R32_SFLOAT": {0, 0, 0x80, 0x3f},
		"D16_UNORM": {255},
	}
	shapes := []layout.Shape{
		{Width: 7, Height: 5, Levels: 3},
		{Width: 5, Height: 5, Depth: 3, Levels: 3},
		{Type: layout.TypeCube, Width: 3, Height: 3, Levels: 2},
	}
	rows := randomRows(256, 4)
	for format, white := range whites {
		for _, shape := range shapes {
			image := newImage(format, shape)
			for level := range shape.Levels {
				copy(image.Level(level), bytes.Repeat(white, len(image.Level(level))))
			}
			state := sampler.State{WrapV: sampler.ClampToBorder, Border: sampler.Color{1, 1, 1, 1}, Anisotropy: 7}
			wantRed(t, with(image, state).run(t, rows, func(s shader) Texel {
				l := Lookup{Coord: s.floats(0, 3), Bias: s.input(3)}
				if image.Layout().Depth {
					l.Dref = s.b.Float(1)
				}
				return s.Sample(s.sampler, l)
			}), 0, slices.Repeat([]float32{1}, len(rows))...)
		}
	}
}

// A strip that samples only centres takes a shortcut, which must not show.
func TestCentresDoNotDependOnOtherLanes(t *testing.T) {
	const side = 16
	for _, format := range []string{"R8G8B8A8_SRGB", "R8G8_SNORM", "R16G16B16A16_UNORM", "R5G6B5_UNORM_PACK16"} {
		texel := newImage(format, square).Layout()
		image := randomImage(rand.New(rand.NewPCG(3, 4)), texel, layout.Shape{Width: side, Height: side})
		sample := func(othersShift float32) []result {
			var rows []row
			for i := range side * side {
				x, y := float32(i%side)+0.5, float32(i/side)+0.5
				rows = append(rows, row{x / side, y / side}, row{(x + othersShift) / side, y / side})
			}
			return with(image, sampler.State{}).run(t, rows, func(s shader) Texel {
				return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 2)})
			})
		}
		alone, mixed := sample(0), sample(0.25)
		for i := 0; i < len(alone); i += 2 {
			if alone[i] != mixed[i] {
				t.Fatalf("%s, texel %d: got %v among centres, and %v among others", format, i/2, alone[i], mixed[i])
			}
		}
	}
}

// Drawing a texture at its own size gives back its texels, whatever that size and although it has mip levels.
func TestTexelCentresAreExact(t *testing.T) {
	for _, format := range []string{"R8G8B8A8_UNORM", "R16G16B16A16_UNORM", "R32G32B32A32_SFLOAT"} {
		for _, width := range []int{6, 250, 1920, 5000} {
			texel := newImage(format, square).Layout()
			image := randomImage(rand.New(rand.NewPCG(1, 2)), texel, layout.Shape{Width: width, Height: 2, Levels: 2})
			var rows []row
			for i := range 2 * width {
				x, y := i/4*2+i&1, i>>1&1
				rows = append(rows, row{(float32(x) + 0.5) * (1 / float32(width)), (float32(y) + 0.5) / 2, float32(x), float32(y)})
			}
			sampled := with(image, sampler.State{}).run(t, rows, func(s shader) Texel {
				return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 2)})
			})
			fetched := with(image, sampler.State{}).run(t, rows, func(s shader) Texel {
				return s.Fetch(Address{Coord: s.ints(2, 2)})
			})
			if !slices.Equal(sampled, fetched) {
				t.Errorf("%s, %d wide: sampling at texel centres differs from fetching", format, width)
			}
		}
	}
}

func TestAnisotropy(t *testing.T) {
	gradients := func(s shader) Texel {
		return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 2), Dx: s.floats(2, 2), Dy: s.floats(4, 2)})
	}
	// Footprints of 16×2, 2×16, 4×4, 64×2 and 0×0 texels.
	rows := []row{
		{0, 0, 0.25, 0, 0, 1. / 32},
		{0, 0, 1. / 32, 0, 0, 0.25},
		{0, 0, 1. / 16, 0, 0, 1. / 16},
		{0, 0, 1, 0, 0, 1. / 32},
		{0, 0, 0, 0, 0, 0},
	}
	levels := levelImage(layout.Shape{Width: 64, Height: 64, Levels: 7})
	wantRed(t, with(levels, sampler.State{}).run(t, rows, gradients), 0, 4, 4, 2, 6, 0)
	wantRed(t, with(levels, sampler.State{Anisotropy: 4}).run(t, rows, gradients), 0, 2, 2, 2, 4, 0)
	wantRed(t, with(levels, sampler.State{Anisotropy: 16}).run(t, rows, gradients), 0, 1, 1, 2, 2, 0)

	// Three lookups, at -¼, 0 and ¼ of a step of 8 texels, meet texels 1, 3 and 5; along y they all meet texel 3.
	image := imageOf[float32]("R32_SFLOAT", layout.Shape{Width: 8}, 100, 1, 100, 2, 100, 9, 100, 100)
	rows = []row{{3.5 / 8, 0.5, 1, 0, 0, 0}, {3.5 / 8, 0.5, 0, 0, 1, 0}, {3.5 / 8, 0.5, 0, 0, 0, 8}}
	wantRed(t, with(image, sampler.State{Anisotropy: 3}).run(t, rows, gradients), 0, 4, 4, 2)
	wantRed(t, with(image, sampler.State{Anisotropy: 3, Reduction: sampler.Minimum}).run(t, rows, gradients), 0, 1, 1, 2)
	wantRed(t, with(image, sampler.State{Anisotropy: 3, Reduction: sampler.Maximum}).run(t, rows, gradients), 0, 9, 9, 2)
}

func TestReductionsSkipTexelsOfNoWeight(t *testing.T) {
	image, state := imageOf[float32]("R32_SFLOAT", square, 5, 2, 9, 1), clamped
	rows := []row{{0.5, 0.5, 0}, {0.25, 0.25, 0}, {0.5, 0.25, 0}, {0.25, 0.5, 0}}
	state.Reduction = sampler.Minimum
	wantRed(t, with(image, state).run(t, rows, explicit(2)), 0, 1, 5, 2, 5)
	state.Reduction = sampler.Maximum
	wantRed(t, with(image, state).run(t, rows, explicit(2)), 0, 9, 5, 5, 9)
}

func TestQueryLod(t *testing.T) {
	image := levelImage(layout.Shape{Width: 64, Height: 16, Levels: 3})
	query := func(state sampler.State, texels float32) []result {
		rows := []row{{0, 0}, {texels / 64, 0}, {0, texels / 32}, {texels / 64, texels / 32}}
		return with(image, state).run(t, rows, func(s shader) Texel {
			return texelOf(s.QueryLod(s.sampler, s.floats(0, 2)))
		})[:1]
	}
	wantResults(t, query(sampler.State{}, 2), floatResult(1, 1))
	wantResults(t, query(sampler.State{}, 0.25), floatResult(0, -2))
	wantResults(t, query(sampler.State{}, 32), floatResult(2, 5))
	wantResults(t, query(sampler.State{Bias: 0.5}, 2), floatResult(1.5, 1.5))
	wantResults(t, query(sampler.State{Bias: 0.5, Mip: sampler.Nearest}, 2), floatResult(1, 1.5))
	wantResults(t, query(sampler.State{MaxLOD: 0.5, HasMaxLOD: true}, 4), floatResult(0.5, 2))
}

func TestBiasIsLimited(t *testing.T) {
	image := levelImage(layout.Shape{Width: 8, Height: 8, Levels: 4})
	wantRed(t, with(image, sampler.State{Bias: 10}).run(t, []row{{0, 0, 0x1p-17, 0, 10}}, func(s shader) Texel {
		return s.Sample(s.sampler, Lookup{Coord: s.floats(0, 2), Dx: s.floats(2, 2), Bias: s.input(4)})
	}), 0, -14+16)
}

func TestViews(t *testing.T) {
	shape := layout.Shape{Width: 8, Height: 8, Layers: 9, Levels: 4}
	image := flatImage(shape, func(level, layer int) float32 { return float32(10*level + layer) })
	array := must(image.Sub(layout.Type2DArray, layout.Range{First: 1, Count: 2}, layout.Range{First: 3, Count: 2}))
	wantRed(t, with(array, sampler.State{}).run(t, []row{{0, 0, 0, 0}, {0, 0, 5, 0.5}, {0, 0, -1, 9}}, explicit(3)),
		0, 13, 19, 23)
	cube := must(image.Sub(layout.TypeCube, layout.Range{First: 2}, layout.Range{First: 2}))
	wantRed(t, with(cube, sampler.State{}).run(t, []row{{-1, 0, 0, 0}, {1, 0, -1, 1}}, explicit(3)), 0, 23, (32+37)/2.)

	both := imageOf[uint32]("D24_UNORM_S8_UINT", layout.Shape{Width: 1}, 0xffffff<<8|42)
	stencil := must(both.WithLayout(both.Layout().StencilAspect()))
	wantResults(t, with(both, sampler.State{}).run(t, []row{{0, 0, 0}}, explicit(2)), floatResult(1, 0, 0, 1))
	wantResults(t, with(stencil, sampler.State{}).run(t, []row{{0, 0, 0}}, explicit(2)), result{42, 0, 0, 1})
}

func TestDescriptorArrays(t *testing.T) {
	s := setup{
		images: []*layout.Image{
			imageOf[float32]("R32_SFLOAT", layout.Shape{Width: 2}, 1, 2),
			imageOf[uint8]("R8_USCALED", layout.Shape{Width: 2}, 10, 20),
			imageOf[float32]("R32_SFLOAT", layout.Shape{Width: 4}, 100, 0, 0, 200),
		},
		samplers: []sampler.State{{}, clamped, {WrapU: sampler.ClampToBorder, Border: sampler.Color{6}}},
	}
	rows := []row{{0, 0}, {1, 0}, {2, 0}, {0, 1}, {1, 1}, {2, 1}, {1, 2}, {2, 9}, {-1, 0}}
	got := s.run(t, rows, func(s shader) Texel {
		index, zero := s.ints(0, 2), s.b.Float(0)
		image := Image{s.Of, index[0]}
		red := image.Sample(Sampler{s.sampler.Of, index[1]}, Lookup{Coord: []ir.Float{zero, zero}, Lod: zero})[0]
		return Texel{red, ir.Value(image.Size(ir.Int{})[0])}
	})
	wantRed(t, got, 0, 1.5, 15, 150, 1, 10, 100, 8, 0, 0)
	if got[1][1] != 2 || got[2][1] != 4 || got[8][1] != 0 {
		t.Errorf("widths are %d, %d and %d, want 2, 4 and 0", got[1][1], got[2][1], got[8][1])
	}
}

func TestLargeCube(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	shape := layout.Shape{Type: layout.TypeCubeArray, Width: 100, Height: 100, Layers: 12, Levels: 7}
	tr := trial{
		reference: newReference(randomImage(rng, newImage("R8G8B8_SRGB", square).Layout(), shape), sampler.State{}),
		op:        "lod",
	}
	rows := tr.rows(rng)
	for lane, r := range with(tr.image, tr.State).run(t, rows, tr.build) {
		if low, high := tr.bounds(rows, lane); float64(r.float(1)) < low[1]-1e-4 || float64(r.float(1)) > high[1]+1e-4 {
			t.Errorf("lane %d gives %v, want %v to %v", lane, r.floats(), low, high)
		}
	}
}

func TestTracePlaces(t *testing.T) {
	shape := layout.Shape{Type: layout.TypeCubeArray, Width: 8, Height: 8, Layers: 12, Levels: 3}
	var taps []Tap
	got := with(levelImage(shape), sampler.State{Mip: sampler.Nearest}).run(t, []row{{0.99, 0.5, -1, 1, 1.25}},
		func(s shader) Texel {
			taps = nil
			s.Sample(s.sampler, Lookup{
				Coord: s.floats(0, 4),
				Lod:   s.input(4),
				Trace: func(tap Tap) { taps = append(taps, tap) },
			})
			tap := taps[2]
			return texelOf(tap.Face.MulConst(100).Add(tap.Layer.MulConst(10)).Add(tap.Level), tap.Position[0],
				tap.Position[1], ir.Int(tap.Lod))
		})
	wantResults(t, got, result{511, math.MaxUint32, 1, math.Float32bits(1.25)})
}

func TestLodPrecision(t *testing.T) {
	var rows []row
	for i := range 4096 {
		rows = append(rows, row{float32(math.Exp2(float64(i-2048) / 101))})
	}
	for lane, r := range (setup{}).run(t, rows, func(s shader) Texel { return texelOf(lodOf(s.input(0))) }) {
		want := math.Log2(float64(rows[lane][0])) / 2
		if got := float64(r.float(0)); math.Abs(got-want) > 1.0/400 || want == math.Round(want) && got != want {
			t.Errorf("the level of detail for ρ² = %v is %v, want %v", rows[lane][0], got, want)
		}
	}
}
