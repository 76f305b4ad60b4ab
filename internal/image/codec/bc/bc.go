// Package bc decodes BC1 to BC7, the S3TC, RGTC and BPTC formats of the Khronos Data Format Specification.
package bc

import "github.com/spvrun/spvrun/internal/image/codec/block"

// The codecs. An sRGB format has the same codec as its UNORM twin.
var (
	BC1RGB     = block.Stateless(8, block.RGBA8, decodeBC1RGB)
	BC1RGBA    = block.Stateless(8, block.RGBA8, decodeBC1RGBA)
	BC2        = block.Stateless(16, block.RGBA8, decodeBC2)
	BC3        = block.Stateless(16, block.RGBA8, decodeBC3)
	BC4        = block.Stateless(8, block.R16, decodeBC4)
	BC4Signed  = block.Stateless(8, block.R16Snorm, decodeBC4Signed)
	BC5        = block.Stateless(16, block.RG16, decodeBC5)
	BC5Signed  = block.Stateless(16, block.RG16Snorm, decodeBC5Signed)
	BC6H       = block.Stateless(16, block.RGBA16F, decodeBC6H)
	BC6HSigned = block.Stateless(16, block.RGBA16F, decodeBC6HSigned)
	BC7        = block.Stateless(16, block.RGBA8, decodeBC7)
)
