package payload

import (
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/image/codec/astc"
	"github.com/spvrun/spvrun/internal/image/codec/bc"
	"github.com/spvrun/spvrun/internal/image/codec/block"
	"github.com/spvrun/spvrun/internal/image/codec/etc"
	"github.com/spvrun/spvrun/internal/image/formats"
)

// Format is a format that files use: an uncompressed one, or blocks.
type Format struct {
	Name   string
	Layout formats.Layout // of the texels once they are decoded
	Codec  *block.Codec   // nil if the file has them in Layout
}

// ImageBytes returns the stored size of one 2D image.
func (f Format) ImageBytes(width, height int) int64 {
	if c := f.Codec; c != nil {
		return int64((width+c.Width-1)/c.Width) * int64((height+c.Height-1)/c.Height) * int64(c.Bytes)
	}
	return int64(width) * int64(height) * int64(f.Layout.Bytes)
}

// VkFormat numbers at which the families of block formats begin.
const (
	FirstBC      = 131
	FirstETC     = 147
	FirstASTC    = 157 // for each block size, UNORM and then SRGB
	FirstASTCHDR = 1000066000
	FirstPVRTC   = 1000054000
	FirstASTC3D  = 1000288000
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
	{4, 4}, {5, 4}, {5, 5}, {6, 5}, {6, 6}, {8, 5}, {8, 6}, {8, 8}, {10, 5}, {10, 6}, {10, 8}, {10, 10}, {12, 10}, {12, 12},
}

// Vulkan finds a format by its VkFormat number. The error names one that is not supported.
func Vulkan(number uint32) (Format, error) {
	if layout, ok := formats.Lookup(number); ok {
		return Format{Name: layout.Name, Layout: layout}, nil
	}
	switch {
	case number-FirstBC < uint32(len(fixedBlocks)):
		row := fixedBlocks[number-FirstBC]
		return Blocks(row.name+"_BLOCK", *row.codec, strings.HasSuffix(row.name, "SRGB")), nil
	case number-FirstASTC < 2*ASTCSizes:
		n := number - FirstASTC
		return astcFormat(n/2, [2]string{"UNORM", "SRGB"}[n%2]), nil
	case number-FirstASTCHDR < ASTCSizes:
		return astcFormat(number-FirstASTCHDR, "SFLOAT"), nil
	case number-FirstPVRTC < 8:
		return Format{}, Unsupported("PVRTC")
	case number-FirstASTC3D < 30:
		return Format{}, Unsupported("ASTC with 3D blocks")
	case number-1000156000 < 34, number-1000330000 < 4:
		return Format{}, Unsupported(fmt.Sprintf("the Y'CbCr format with VkFormat number %d", number))
	}
	return Format{}, Unsupported(fmt.Sprintf("VkFormat number %d", number))
}

// Named finds an uncompressed format by Vulkan's name for it.
func Named(name string) (Format, error) {
	layout, ok := formats.Named(name)
	if !ok {
		return Format{}, Unsupported("the format " + name)
	}
	return Format{Name: name, Layout: layout}, nil
}

// astcFormat decodes UNORM with the HDR profile, which agrees on LDR blocks,
// because OpenGL and DXGI have no other label for HDR ones and tools follow them.
func astcFormat(size uint32, kind string) Format {
	w, h, profile := astcSizes[size][0], astcSizes[size][1], astc.HDR
	if kind == "SRGB" {
		profile = astc.SRGB
	}
	return Blocks(fmt.Sprintf("ASTC_%dx%d_%s_BLOCK", w, h, kind), astc.New(w, h, profile), kind == "SRGB")
}

// Blocks describes the format that a codec decodes.
func Blocks(name string, codec block.Codec, srgb bool) Format {
	decoded := [...]string{
		block.RGBA8: "R8G8B8A8_UNORM", block.RGBA16F: "R16G16B16A16_SFLOAT",
		block.R16: "R16_UNORM", block.R16Snorm: "R16_SNORM",
		block.RG16: "R16G16_UNORM", block.RG16Snorm: "R16G16_SNORM",
	}[codec.Texel]
	if srgb {
		decoded = "R8G8B8A8_SRGB"
	}
	layout, _ := formats.Named(decoded)
	return Format{name, layout, &codec}
}

// Unsupported refuses a feature of a file by name.
func Unsupported(what string) error { return fmt.Errorf("%s is not supported", what) }

// IsUNormColor reports whether the format holds colours from 0 to 1, whatever they are decoded to.
func (f Format) IsUNormColor() bool { return strings.Contains(f.Name, "_UNORM") && !f.Layout.Depth }
