package filter

import (
	"bytes"
	"image"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/sampler"
)

func TestWritesShowWithoutNewRecords(t *testing.T) {
	m := imageOf[float32]("R32_SFLOAT", layout.Shape{Width: 2, Height: 2, Levels: 2})
	p := with(m, sampler.State{}).build(t, interp.Auto, []row{{0, 0, 0}, {0, 0, 1}}, explicit(2))
	wantRed(t, p.run(t), 0, 0, 0)
	copy(m.Level(0), interp.Bytes([]float32{1, 2, 3, 6}))
	copy(m.Level(1), interp.Bytes([]float32{7}))
	wantRed(t, p.run(t), 0, 3, 7)
}

func TestMemoryWithoutSpareBytes(t *testing.T) {
	rng, rows := rand.New(rand.NewPCG(5, 5)), randomRows(256, 4)
	for _, format := range []string{"R8_UNORM", "R8G8_UNORM", "R8G8B8_SRGB", "R16G16B16_UNORM", "R8G8B8A8_UNORM"} {
		for range 4 {
			roomy := randomImage(rng, newImage(format, square).Layout(), randomShape(rng))
			plan := must(layout.PlanOf(roomy.Layout(), roomy.Shape(), layout.Sampled, layout.Linear))
			texels, _ := roomy.Span()
			tight := must(layout.Place(plan, texels[:plan.TexelBytes()]))
			lookup := func(s shader) Texel {
				return s.Sample(s.sampler,
					Lookup{Coord: s.floats(0, 4), Lod: s.input(3)})
			}
			if !slices.Equal(with(tight, clamped).run(t, rows, lookup), with(roomy, clamped).run(t, rows, lookup)) {
				t.Errorf("%s %v gives other results without spare bytes", format, roomy.Shape())
			}
		}
	}
}

func TestViewMinLod(t *testing.T) {
	m := levelImage(layout.Shape{Width: 8, Height: 8, Levels: 4}).WithMinLOD(1.25)
	rows := []row{{0, 0, -1}, {0, 0, 1}, {0, 0, 2.5}}
	wantRed(t, with(m, sampler.State{}).run(t, rows, explicit(2)), 0, 1.25, 1.25, 2.5)
	wantRed(t, with(m, sampler.State{Mag: sampler.Nearest}).run(t, rows, explicit(2)), 0, 1.25, 1.25, 2.5)
	wantRed(t, with(m, nearest).run(t, rows, explicit(2)), 0, 1, 1, 2)
	hidden := flatImage(layout.Shape{Width: 2, Height: 2, Levels: 2}, func(int, int) float32 { return 5 }).WithMinLOD(1)
	wantRed(t, with(hidden, nearest).run(t, []row{{0, 0, 0}, {0, 0, 1}}, func(s shader) Texel {
		return s.Fetch(Address{Coord: s.ints(0, 2), Level: s.ints(2, 1)[0]})
	}), 0, 0, 5)
}

func TestGatherFromALevel(t *testing.T) {
	m := levelImage(layout.Shape{Width: 8, Height: 8, Levels: 4})
	wantRed(t, with(m, sampler.State{}).run(t, []row{{0, 0, 0.4}, {0, 0, 1.6}, {0, 0, 9}}, func(s shader) Texel {
		return s.Gather(s.sampler, Lookup{Coord: s.floats(0, 2), Lod: s.input(2)}, 0)
	}), 0, 0, 2, 3)
}

func TestSeparateFaces(t *testing.T) {
	cube, rows := cubeOf(4, 1, 7, 3, 7, 5, 7), []row{{1, 0.999, 0, 0}, {1, 1, 1, 0}}
	state := clamped
	state.SeparateFaces = true
	wantRed(t, with(cube, state).run(t, rows, explicit(3)), 0, 1, 5)
	state.WrapU, state.WrapV = sampler.ClampToBorder, sampler.ClampToBorder
	wantRed(t, with(cube, state).run(t, rows, explicit(3)), 0.01, 0.5, 1.25)
}

func TestIntegerBorder(t *testing.T) {
	m, rows := newImage("R32G32_SINT", square), []row{{-1, 0, 0}}
	state := sampler.State{WrapU: sampler.ClampToBorder, Border: sampler.Color{-2.7, 3}}
	wantResults(t, with(m, state).run(t, rows, explicit(2)), result{1<<32 - 2, 3, 0, 1})
	state.IntegerBorder = [4]int32{1<<30 + 1, 0}
	wantResults(t, with(m, state).run(t, rows, explicit(2)), result{1<<30 + 1, 0, 0, 1})
}

func TestCompressedImagesAreReadDecoded(t *testing.T) {
	unsigned, _ := formats.Find(139) // BC4_UNORM_BLOCK
	signed, _ := formats.Find(140)
	m := must(layout.New(unsigned, layout.Shape{Width: 6, Height: 4, Layers: 2}))
	// A block whose indices are all 0 is its first byte all over.
	copy(m.Plane(0, 1, 0), bytes.Join([][]byte{{127, 0, 0, 0, 0, 0, 0, 0}, {255, 0, 0, 0, 0, 0, 0, 0}}, nil))
	if err := m.Refresh(t.Context(), 1, 0, layout.Range{First: 1, Count: 1}, image.Rect(0, 0, 6, 4)); err != nil {
		t.Fatal(err)
	}
	rows := []row{{0.1, 0.5, 0, 0}, {0.1, 0.5, 1, 0}, {0.9, 0.5, 1, 0}}
	wantRed(t, with(m, nearest).run(t, rows, explicit(3)), 1e-4, 0, 127.0/255, 1)
	wantRed(t, with(must(m.WithLayout(signed)), nearest).run(t, rows, explicit(3)), 1e-4, 0, 1, -1.0/127)
}

func TestBorderOfOpaqueBlocksHasNoAlpha(t *testing.T) {
	opaque, _ := formats.Find(formats.FirstETC)
	m := must(layout.New(opaque, square)).WithSwizzle(must(layout.ParseSwizzle("agbr")))
	state := sampler.State{WrapU: sampler.ClampToBorder, Border: sampler.Color{0.5, 0, 0, 0}}
	wantResults(t, with(m, state).run(t, []row{{-1, 0.5, 0}}, explicit(2)), floatResult(1, 0, 0, 0.5))
}

func TestKeysForgetWhatCannotMatter(t *testing.T) {
	flat := NewViewRecord(newImage("R8_UNORM", square), false).Key
	key := func(s sampler.State) SamplerKey { return NewSamplerRecord(s).Key.On(flat) }
	unused := sampler.State{WrapW: sampler.ClampToBorder, Mip: sampler.Nearest, SeparateFaces: true}
	if key(unused) != key(sampler.State{}) {
		t.Errorf("%+v makes a key of its own", unused)
	}
	if key(clamped) == key(sampler.State{}) {
		t.Error("the key lacks the wrap modes")
	}
}

// A padded plane is only ever quicker, however the image was filled and whichever part of it is viewed.
func TestPaddedPlanesChangeNoBits(t *testing.T) {
	for seed := range 150 {
		rng := rand.New(rand.NewPCG(uint64(seed), 7))
		tr := randomTrial(rng)
		if seed%3 == 0 {
			shape := layout.Shape{Type: pick(rng, layout.Type2DArray, layout.TypeCubeArray), Width: 9, Height: 9,
				Layers: 12, Levels: 4}
			if seed%30 == 0 { // its first level is too large to pad
				shape.Width, shape.Height = 300, 300
			}
			texel := newImage(pick(rng, "R8G8B8A8_SRGB", "R16G16_UNORM"), square).Layout()
			tr = trial{reference: newReference(randomImage(rng, texel, shape), pick(rng, tr.State, sampler.State{})),
				op: "lod"}
		}
		plain, padded := tr.image, paddedCopy(t, rng, tr.image)
		if seed%6 == 0 {
			kind := pick(rng, layout.Type2DArray, layout.TypeCubeArray)
			layers := layout.Range{First: pick(rng, 0, 2, 6), Count: 6}
			levels := layout.Range{First: rng.IntN(2), Count: 1 + rng.IntN(3)}
			plain, padded = must(plain.Sub(kind, levels, layers)), must(padded.Sub(kind, levels, layers))
			tr.reference = newReference(plain, tr.State)
		}
		rows := tr.rows(rng)
		if !slices.Equal(with(padded, tr.State).run(t, rows, tr.build), with(plain, tr.State).run(t, rows, tr.build)) {
			t.Fatalf("seed %d, %v: the padded image gives other bits", seed, tr)
		}
	}
}

// paddedCopy refreshes each level in four pieces.
func paddedCopy(t *testing.T, rng *rand.Rand, m *layout.Image) *layout.Image {
	shape := m.Shape()
	padded := must(layout.NewFor(layout.Sampled, m.Layout(), shape)).WithSwizzle(m.Swizzle())
	for level := range shape.Levels {
		copy(padded.Level(level), m.Level(level))
		width, height, depth := shape.Size(level)
		x, y := rng.IntN(width), rng.IntN(height)
		for _, corner := range []image.Point{{0, 0}, {width, 0}, {0, height}, {width, height}} {
			layers := layout.Range{Count: shape.Layers * depth}
			if err := padded.Refresh(t.Context(), 2, level, layers, image.Rect(x, y, corner.X, corner.Y)); err != nil {
				t.Fatal(err)
			}
		}
	}
	return padded
}
