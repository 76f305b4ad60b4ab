package filter

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// manyLookups mixes the bits of that many lookups of each of three forms, through indices that differ between lanes.
func manyLookups(count int, share bool) func(shader) Texel {
	return func(s shader) Texel {
		images, samplers := s.Of, new(s.sampler.Of.(samplers))
		if share {
			images = SharingCode(images)
		}
		hash, zero := [4]ir.Int{}, s.b.Int(0)
		for i := range 3 * count {
			quad := s.b.LaneIndex().ShrConst(2).AddConst(int32(i))
			image, with := Image{images, quad.RemU(s.b.Int(5))}, Sampler{samplers, quad.RemU(s.b.Int(3))}
			l := Lookup{Coord: []ir.Float{s.input(i % 2), s.input(2)}}
			var texel Texel
			switch i % 3 {
			case 0:
				texel = image.Sample(with, l)
			case 1:
				l.Lod, l.Offset = s.b.Float(float32(i)/4), []ir.Int{quad, zero}
				texel = image.Sample(with, l)
			default:
				texel = image.Gather(with, l, 1)
			}
			for k, x := range texel {
				if i == 0 {
					hash[k] = zero
				}
				hash[k] = hash[k].MulConst(31).Add(ir.Float(x).Bits())
			}
		}
		return convert[ir.Value](hash)
	}
}

func manyKinds() setup {
	rng := rand.New(rand.NewPCG(8, 8))
	s := setup{samplers: []sampler.State{{}, nearest,
		{WrapU: sampler.ClampToBorder, Border: sampler.Color{1, 2, 3, 4}}}}
	for _, format := range []string{"R8G8B8A8_SRGB", "R16G16_SFLOAT", "R8G8_UINT", "R5G6B5_UNORM_PACK16"} {
		s.images = append(s.images, randomImage(rng, newImage(format, square).Layout(),
			layout.Shape{Width: 8, Height: 5, Levels: 3}))
	}
	return s
}

func TestSharedCodeGivesTheSameBits(t *testing.T) {
	s, rows := manyKinds(), randomRows(128, 3)
	if !slices.Equal(s.run(t, rows, manyLookups(5, true)), s.run(t, rows, manyLookups(5, false))) {
		t.Error("called lookups differ from inlined ones")
	}
}

func TestSharedCodeDoesNotGrowWithTheKinds(t *testing.T) {
	size := func(count int) int {
		b := ir.NewBuilder()
		image, sampler, _ := manyKinds().declare(b)
		manyLookups(count, true)(shader{image, sampler, b, func(int) ir.Float { return b.LaneIndex().ToFloat() }})
		return b.Len()
	}
	few, many := size(5), size(20)
	if many > few*3/2 {
		t.Errorf("15 lookups take %d instructions, and 60 take %d", few, many)
	}
}
