package payload

import (
	"strings"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/image/codec/block"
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
		return int64(ceil.Div(width, c.Width)) * int64(ceil.Div(height, c.Height)) * int64(c.Bytes)
	}
	return int64(width) * int64(height) * int64(f.Layout.Bytes)
}

// VkFormat numbers at which the families of block formats that are not supported begin.
const (
	FirstPVRTC  = 1000054000
	FirstASTC3D = 1000288000
)

// Vulkan finds a format by its VkFormat number. The error names one that is not supported.
func Vulkan(number uint32) (Format, error) {
	layout, known := formats.Find(number)
	switch {
	case known && layout.Compression == nil:
		return Format{Name: layout.Name, Layout: layout}, nil
	case known:
		compression := compressionOf(layout)
		return Format{layout.Name, compression.Decoded, compression.Codec}, nil
	case number-FirstPVRTC < 8:
		return Format{}, unsupported.Feature("PVRTC")
	case number-FirstASTC3D < 30:
		return Format{}, unsupported.Feature("ASTC with 3D blocks")
	case number-1000156000 < 34, number-1000330000 < 4:
		return Format{}, unsupported.Feature("the Y'CbCr format with VkFormat number %d", number)
	}
	return Format{}, unsupported.Feature("VkFormat number %d", number)
}

// Named finds an uncompressed format by Vulkan's name for it.
func Named(name string) (Format, error) {
	layout, ok := formats.Named(name)
	if !ok {
		return Format{}, unsupported.Feature("the format %s", name)
	}
	return Format{Name: name, Layout: layout}, nil
}

// compressionOf decodes UNORM ASTC with the HDR profile, which agrees on LDR blocks,
// because OpenGL and DXGI have no other label for HDR ones and tools follow them.
func compressionOf(layout formats.Layout) *formats.Compression {
	n := layout.Number - formats.FirstASTC
	if n < 2*formats.ASTCSizes && n%2 == 0 {
		layout, _ = formats.Find(formats.FirstASTCHDR + n/2)
	}
	return layout.Compression
}

// Blocks describes a format that Vulkan lacks.
func Blocks(name string, codec block.Codec, srgb bool) Format {
	return Format{name, formats.DecodedBy(&codec, srgb), &codec}
}

// IsUNormColor reports whether the format holds colours from 0 to 1, whatever they are decoded to.
func (f Format) IsUNormColor() bool { return strings.Contains(f.Name, "_UNORM") && !f.Layout.Depth }
