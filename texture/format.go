package texture

import (
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/image/formats"
)

// Format is an uncompressed texel or vertex format. Its value is Vulkan's
// VkFormat number, so every such format can be written as Format(n) or found
// with [ParseFormat]; the common ones have constants.
type Format uint32

// Common formats. Those with no suffix are unsigned normalized; F stands for
// float, UI and I for unsigned and signed integers, and a leading S for sRGB.
const (
	R8       Format = 9
	RG8      Format = 16
	RGB8     Format = 23
	SRGB8    Format = 29
	RGBA8    Format = 37
	RGBA8UI  Format = 41
	RGBA8I   Format = 42
	SRGBA8   Format = 43
	BGRA8    Format = 44
	SBGRA8   Format = 50
	RGB10A2  Format = 64
	R16      Format = 70
	R16F     Format = 76
	RG16     Format = 77
	RG16F    Format = 83
	RGBA16   Format = 91
	RGBA16UI Format = 95
	RGBA16I  Format = 96
	RGBA16F  Format = 97
	R32UI    Format = 98
	R32I     Format = 99
	R32F     Format = 100
	RG32F    Format = 103
	RGB32F   Format = 106
	RGBA32UI Format = 107
	RGBA32I  Format = 108
	RGBA32F  Format = 109
	RG11B10F Format = 122
	RGB9E5   Format = 123
	D16      Format = 124
	D24      Format = 125
	D32      Format = 126
	S8       Format = 127
	D16S8    Format = 128
	D24S8    Format = 129
	D32S8    Format = 130
)

// irregularNames are the short names that follow no pattern.
var irregularNames = [...]struct {
	name   string
	format Format
}{
	{"rgb565", 4}, {"rgba4", 2}, {"rgb5a1", 6}, {"rgb10a2", RGB10A2}, {"rgb10a2ui", 68},
	{"rg11b10f", RG11B10F}, {"r11g11b10f", RG11B10F}, {"rgb9e5", RGB9E5},
	{"d16", D16}, {"d24", D24}, {"d32", D32}, {"d32f", D32}, {"s8", S8},
	{"d16s8", D16S8}, {"d24s8", D24S8}, {"d32s8", D32S8}, {"d32fs8", D32S8},
}

// ParseFormat reads a short name (rgba8, srgba8, rg16f, r32ui, rgba8snorm, d32)
// or Vulkan's (R8G8B8A8_UNORM, with or without VK_FORMAT_), in any letter case.
func ParseFormat(name string) (Format, error) {
	upper := strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(name)), "VK_FORMAT_")
	upper = strings.TrimSuffix(strings.TrimSuffix(upper, "_KHR"), "_EXT")
	if layout, ok := formats.Named(upper); ok {
		return Format(layout.Number), nil
	}
	short := strings.ToLower(strings.ReplaceAll(upper, "_", ""))
	for _, row := range &irregularNames {
		if row.name == short {
			return row.format, nil
		}
	}
	for _, layout := range formats.All() {
		if short != "" && regularName(layout) == short {
			return Format(layout.Number), nil
		}
	}
	return 0, fmt.Errorf("unknown format %q; use a name like rgba8, srgba8, rgba16f, r32ui or d32, "+
		"or Vulkan's name of an uncompressed format", name)
}

// regularName spells a format whose channels are whole bytes as rgba16f does, and others not at all.
func regularName(l formats.Layout) string {
	if l.Pack > 0 || l.Depth || l.Stencil {
		return ""
	}
	bits := 8 * l.Bytes / l.Count()
	letters := make([]byte, l.Count())
	for i, c := range l.Channels {
		if c.Bits > 0 {
			letters[c.Offset/bits] = "rgba"[i]
		}
	}
	suffixes := [...]string{formats.SNorm: "snorm", formats.UScaled: "uscaled", formats.SScaled: "sscaled",
		formats.UInt: "ui", formats.SInt: "i", formats.SFloat: "f", formats.SRGB: ""}
	name := fmt.Sprint(string(letters), bits, suffixes[l.Kind()])
	if l.Kind() == formats.SRGB {
		return "s" + name
	}
	return name
}

// String returns Vulkan's name for the format, such as R8G8B8A8_UNORM.
func (f Format) String() string {
	if layout, ok := formats.Lookup(uint32(f)); ok {
		return layout.Name
	}
	return fmt.Sprintf("VkFormat %d", uint32(f))
}

// Size returns the bytes that one texel takes, or 0 for an unknown format.
func (f Format) Size() int { return f.layout().Bytes }

// IsSRGB reports whether red, green and blue are stored with the sRGB curve.
func (f Format) IsSRGB() bool { return f.layout().Kind() == formats.SRGB }

// IsInteger reports whether shaders see the texels as integers.
func (f Format) IsInteger() bool { return f.layout().Kind().IsInteger() }

// HasDepth reports whether the format holds depth.
func (f Format) HasDepth() bool { return f.layout().Depth }

// HasStencil reports whether the format holds stencil.
func (f Format) HasStencil() bool { return f.layout().Stencil }

func (f Format) layout() formats.Layout {
	layout, _ := formats.Lookup(uint32(f))
	return layout
}

// checked is layout for a format that comes from the caller.
func (f Format) checked() (formats.Layout, error) {
	layout, ok := formats.Lookup(uint32(f))
	if !ok {
		return layout, fmt.Errorf("%v is not an uncompressed colour, depth or stencil format", f)
	}
	return layout, nil
}
