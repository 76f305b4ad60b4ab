// Package astc decodes two-dimensional ASTC, LDR and HDR, as the Khronos Data Format Specification defines it.
package astc

import "github.com/spvrun/spvrun/texture/internal/block"

// Profile says how a block's values become texels.
type Profile uint8

// The profiles, one for each of Vulkan's three families of ASTC formats.
const (
	LDR  Profile = iota // UNORM, decoded to half floats, which is Vulkan's default
	SRGB                // SRGB, decoded to 8 bits
	HDR                 // SFLOAT, decoded to half floats
)

// New returns the codec for blocks of width × height texels, each from 4 to 12. It is cheap.
func New(width, height int, profile Profile) block.Codec {
	texel := block.RGBA16F
	if profile == SRGB {
		texel = block.RGBA8
	}
	return block.Codec{Width: width, Height: height, Bytes: 16, Texel: texel, NewFunc: func() block.Func {
		panic("not written yet")
	}}
}
