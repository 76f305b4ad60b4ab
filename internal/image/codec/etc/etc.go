// Package etc decodes ETC1, ETC2 and EAC, as the Khronos Data Format Specification defines them.
package etc

import "github.com/spvrun/spvrun/internal/image/codec/block"

// The codecs. An sRGB format has the same codec as its UNORM twin, and ETC1 is a subset of RGB.
var (
	RGB        = block.Stateless(8, block.RGBA8, decodeRGB)
	RGBA1      = block.Stateless(8, block.RGBA8, decodeRGBA1)
	RGBA       = block.Stateless(16, block.RGBA8, decodeRGBA)
	R11        = block.Stateless(8, block.R16, decodeR11)
	R11Signed  = block.Stateless(8, block.R16Snorm, decodeR11Signed)
	RG11       = block.Stateless(16, block.RG16, decodeRG11)
	RG11Signed = block.Stateless(16, block.RG16Snorm, decodeRG11Signed)
)
