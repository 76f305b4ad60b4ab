package formats

import (
	"fmt"
	"sync"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

// Planar describes a format that is sampled through a Y'CbCr conversion. Each of its planes is an image of its own.
// Green stands for luma, and blue and red for chroma.
type Planar struct {
	Number uint32
	Planes []Layout
	// Halved says along which axes two texels share their chroma. All planes but the first are that much smaller.
	Halved [2]bool
	// Sources are the uncompressed formats through which the planes are sampled. The first has luma.
	Sources []Source
}

// A Source is where some of a Planar format's channels lie.
type Source struct {
	Plane  int
	Format Layout
	// Channels has, for red, green, blue and alpha, the letter of Format's channel that holds it, or '0'.
	Channels [4]byte
}

// FindPlanar returns the Planar format of a VkFormat number, or nil.
func FindPlanar(number uint32) *Planar { return planarFormats()[number] }

var planarFormats = sync.OnceValue(func() map[uint32]*Planar {
	const first444With2Planes = 1000330000
	all := map[uint32]*Planar{}
	for i, depth := range []struct {
		first          uint32 // of the seven formats that Vulkan 1.1 has at each depth
		one, two, four string
	}{
		{1000156000, "R8_UNORM", "R8G8_UNORM", "R8G8B8A8_UNORM"},
		{1000156010, "R10X6_UNORM_PACK16", "R10X6G10X6_UNORM_2PACK16", "R10X6G10X6B10X6A10X6_UNORM_4PACK16"},
		{1000156020, "R12X4_UNORM_PACK16", "R12X4G12X4_UNORM_2PACK16", "R12X4G12X4B12X4A12X4_UNORM_4PACK16"},
		{1000156027, "R16_UNORM", "R16G16_UNORM", "R16G16B16A16_UNORM"},
	} {
		one, _ := Named(depth.one)
		two, _ := Named(depth.two)
		four, _ := Named(depth.four)
		add := func(number uint32, p Planar) {
			p.Number = number
			all[number] = &p
		}
		add(depth.first, packed422(depth.first, source(0, two, "0r00"), source(0, four, "a0g0")))
		add(depth.first+1, packed422(depth.first+1, source(0, two, "0g00"), source(0, four, "b0r0")))
		luma := source(0, one, "0r00")
		for k, halved := range [][2]bool{{true, true}, {true, false}, {}} {
			number := depth.first + 2 + 2*uint32(k)
			add(number, withPlanes(halved, luma, source(1, one, "00r0"), source(2, one, "r000")))
			number++
			if halved == [2]bool{} {
				number = first444With2Planes + uint32(i)
			}
			add(number, withPlanes(halved, luma, source(1, two, "g0r0")))
		}
		if four.Pack > 0 {
			add(four.Number, withPlanes([2]bool{}, source(0, four, "rgba")))
		}
	}
	return all
})

func source(plane int, format Layout, channels string) Source {
	return Source{plane, format, [4]byte([]byte(channels))}
}

func withPlanes(halved [2]bool, sources ...Source) Planar {
	p := Planar{Halved: halved, Sources: sources}
	for _, s := range sources {
		p.Planes = append(p.Planes, s.Format)
	}
	return p
}

// packed422 has one plane of blocks of two texels, which transfers treat as those of a compressed format.
func packed422(number uint32, luma, chroma Source) Planar {
	name, bytes := fmt.Sprintf("4:2:2 format %d", number), chroma.Format.Bytes
	pairs := &Compression{Codec: &block.Codec{Width: 2, Height: 1, Bytes: bytes}, Class: name}
	return Planar{
		Planes: []Layout{{Number: number, Name: name, Bytes: bytes, Compression: pairs}},
		Halved: [2]bool{true, false}, Sources: []Source{luma, chroma},
	}
}

// Features returns what images of the format can do, with either tiling.
func (p *Planar) Features() Features {
	features := SampledImage | FilterLinear | transferable |
		MidpointChroma | CositedChroma | ChromaFilterLinear | SeparateChromaFilter
	if len(p.Planes) > 1 {
		features |= Disjoint
	}
	return features
}
