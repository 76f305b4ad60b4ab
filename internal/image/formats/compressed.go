package formats

import (
	"fmt"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/codec/astc"
	"github.com/spvrun/spvrun/internal/image/codec/bc"
	"github.com/spvrun/spvrun/internal/image/codec/block"
	"github.com/spvrun/spvrun/internal/image/codec/etc"
)

// Compression describes the blocks of a compressed format.
type Compression struct {
	// Codec decodes blocks, unless they are those of a Planar format. Formats whose blocks decode to the same
	// bytes share it.
	Codec *block.Codec
	// Decoded is the format of what Codec writes.
	Decoded Layout
	// Opaque says that the format has no alpha, though Decoded has.
	Opaque bool
	// Class is equal for formats that may view each other's images.
	Class string
}

// VkFormat numbers at which the families of block formats begin.
const (
	FirstBC      = 131
	FirstETC     = 147
	FirstASTC    = 157 // for each block size, UNORM and then SRGB
	FirstASTCHDR = 1000066000
)

// fixedBlocks are the formats from FirstBC up to FirstASTC.
var fixedBlocks = [...]struct {
	name  string
	codec *block.Codec
}{
	{"BC1_RGB_UNORM", &bc.BC1RGB}, {"BC1_RGB_SRGB", &bc.BC1RGB},
	{"BC1_RGBA_UNORM", &bc.BC1RGBA}, {"BC1_RGBA_SRGB", &bc.BC1RGBA},
	{"BC2_UNORM", &bc.BC2}, {"BC2_SRGB", &bc.BC2},
	{"BC3_UNORM", &bc.BC3}, {"BC3_SRGB", &bc.BC3},
	{"BC4_UNORM", &bc.BC4}, {"BC4_SNORM", &bc.BC4Signed},
	{"BC5_UNORM", &bc.BC5}, {"BC5_SNORM", &bc.BC5Signed},
	{"BC6H_UFLOAT", &bc.BC6H}, {"BC6H_SFLOAT", &bc.BC6HSigned},
	{"BC7_UNORM", &bc.BC7}, {"BC7_SRGB", &bc.BC7},
	{"ETC2_R8G8B8_UNORM", &etc.RGB}, {"ETC2_R8G8B8_SRGB", &etc.RGB},
	{"ETC2_R8G8B8A1_UNORM", &etc.RGBA1}, {"ETC2_R8G8B8A1_SRGB", &etc.RGBA1},
	{"ETC2_R8G8B8A8_UNORM", &etc.RGBA}, {"ETC2_R8G8B8A8_SRGB", &etc.RGBA},
	{"EAC_R11_UNORM", &etc.R11}, {"EAC_R11_SNORM", &etc.R11Signed},
	{"EAC_R11G11_UNORM", &etc.RG11}, {"EAC_R11G11_SNORM", &etc.RG11Signed},
}

// ASTCSizes is the number of block sizes, which Vulkan, OpenGL and DXGI list in the same order.
const ASTCSizes = 14

var astcSizes = [ASTCSizes][2]int{
	{4, 4}, {5, 4}, {5, 5}, {6, 5}, {6, 6}, {8, 5}, {8, 6}, {8, 8},
	{10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12},
}

// Compressed returns every compressed format, in the order of their numbers. The slice is shared.
func Compressed() []Layout { return compressedLayouts() }

var compressedLayouts = sync.OnceValue(func() (all []Layout) {
	for i, row := range &fixedBlocks {
		all = append(all, blockLayout(FirstBC+i, row.name, row.codec))
	}
	addASTC := func(number int, size [2]int, kind string, profile astc.Profile) {
		codec := astc.New(size[0], size[1], profile)
		all = append(all, blockLayout(number, fmt.Sprintf("ASTC_%dx%d_%s", size[0], size[1], kind), &codec))
	}
	for i, size := range astcSizes {
		addASTC(FirstASTC+2*i, size, "UNORM", astc.LDR)
		addASTC(FirstASTC+2*i+1, size, "SRGB", astc.SRGB)
	}
	for i, size := range astcSizes {
		addASTC(FirstASTCHDR+i, size, "SFLOAT", astc.HDR)
	}
	return all
})

func blockLayout(number int, name string, codec *block.Codec) Layout {
	class := name[:strings.LastIndexByte(name, '_')]
	kind := name[strings.LastIndexByte(name, '_')+1:]
	opaque := class == "BC1_RGB" || class == "BC6H" || class == "ETC2_R8G8B8"
	return Layout{
		Number: uint32(number), Name: name + "_BLOCK", Bytes: codec.Bytes,
		Compression: &Compression{codec, DecodedBy(codec, kind == "SRGB"), opaque, class},
	}
}

// DecodedBy returns the format of the texels that a codec writes.
func DecodedBy(codec *block.Codec, srgb bool) Layout {
	name := [...]string{
		block.RGBA8: "R8G8B8A8_UNORM", block.RGBA16F: "R16G16B16A16_SFLOAT",
		block.R16: "R16_UNORM", block.R16Snorm: "R16_SNORM",
		block.RG16: "R16G16_UNORM", block.RG16Snorm: "R16G16_SNORM",
	}[codec.Texel]
	if srgb {
		name = "R8G8B8A8_SRGB"
	}
	layout, _ := Named(name)
	return layout
}

// Find is Lookup for any format, compressed or not.
func Find(number uint32) (Layout, bool) {
	if layout, ok := Lookup(number); ok {
		return layout, true
	}
	all := Compressed()
	for i := range all {
		if all[i].Number == number {
			return all[i], true
		}
	}
	return Layout{}, false
}

// BlockSize returns the texels across and down that Bytes hold: 1 by 1 unless the format is compressed.
func (l Layout) BlockSize() (width, height int) {
	if c := l.Compression; c != nil {
		return c.Codec.Width, c.Codec.Height
	}
	return 1, 1
}

// Blocks returns the blocks across and down that cover so many texels.
func (l Layout) Blocks(width, height int) (across, down int) {
	if c := l.Compression; c != nil {
		return ceil.Div(width, c.Codec.Width), ceil.Div(height, c.Codec.Height)
	}
	return width, height
}
