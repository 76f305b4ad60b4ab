package dds

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// An expansion reads texels of Direct3D 9 that no Vulkan format can hold as they are.
type expansion struct {
	bytes       int // of a texel in the file
	appendTexel func(texels []byte, word uint32) []byte
}

func (e *expansion) appendRow(texels, row []byte) []byte {
	for texel := range slices.Chunk(row, e.bytes) {
		var word [4]byte
		copy(word[:], texel)
		texels = e.appendTexel(texels, little.Uint32(word[:]))
	}
	return texels
}

// expandPalette reads indices into 256 colours that come before them. A second byte in a texel is its alpha.
func (b *body) expandPalette(p pixelFormat) (err error) {
	const paletteBytes = 256 * 4
	if p.Bits != 8 && p.Bits != 16 {
		return unsupported.Feature("a palette with %d bits a texel", p.Bits)
	}
	palette, err := payload.Part(b.data, 0, paletteBytes, "the palette")
	if err != nil {
		return err
	}
	b.data = b.data[paletteBytes:]
	b.stored = &expansion{int(p.Bits / 8), func(texels []byte, word uint32) []byte {
		color := [4]byte(palette[4*(word&0xff):])
		if p.Bits == 16 {
			color[3] = byte(word >> 8)
		}
		return append(texels, color[:]...)
	}}
	b.Format, err = payload.Named("R8G8B8A8_UNORM")
	return err
}

// expandMasks reads any bit fields as floats, and reports whether the masks describe some.
func (b *body) expandMasks(p pixelFormat) bool {
	masks := p.channelMasks()
	if p.Bits == 0 || p.Bits > 32 || p.Bits%8 != 0 || p.Flags&isYUV != 0 || masks == [4]uint32{} {
		return false
	}
	for _, mask := range masks {
		field := mask >> bits.TrailingZeros32(mask)
		if field&(field+1) != 0 || bits.Len32(mask) > int(p.Bits) {
			return false
		}
	}
	signed := p.Flags&(isSigned|isSignedWithLuminance) != 0
	isSignedChannel := [4]bool{signed, signed, p.Flags&isSigned != 0, false}
	b.stored = &expansion{int(p.Bits / 8), func(texels []byte, word uint32) []byte {
		values := [4]float32{0, 0, 0, 1}
		for c, mask := range masks {
			if mask != 0 {
				values[c] = normalized(word, mask, isSignedChannel[c])
			}
			texels = little.AppendUint32(texels, math.Float32bits(values[c]))
		}
		return texels
	}}
	format, err := payload.Named("R32G32B32A32_SFLOAT")
	b.Format = format
	b.Format.Name = fmt.Sprintf("%d-bit masks %#x", p.Bits, masks)
	return err == nil
}

// normalized returns the bit field under a mask, from 0 to 1 or from -1 to 1.
func normalized(word, mask uint32, signed bool) float32 {
	shift := bits.TrailingZeros32(mask)
	field, largest := int64(word&mask>>shift), int64(mask>>shift)
	if signed && largest > 1 {
		if field > largest/2 {
			field -= largest + 1
		}
		largest /= 2
	}
	return float32(max(float64(field)/float64(largest), -1))
}
