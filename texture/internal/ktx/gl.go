package ktx

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// transferFormat finds the format that the header's format and type describe, and the swizzle that OpenGL implies
// for luminance. The internal format adds only whether the texels are sRGB or integers.
func (h header1) transferFormat() (payload.Format, string, error) {
	if h.Type == 0 || h.Format == 0 && compressedFormat(h.InternalFormat) != 0 || compressedFormat(h.Format) != 0 {
		return h.internalFormat()
	}
	return glPixels{cmp.Or(h.Format, h.BaseFormat), h.Type}.find(h.InternalFormat)
}

// internalFormat is transferFormat for a header in which only the internal format can be trusted.
func (h header1) internalFormat() (payload.Format, string, error) {
	if pixels, ok := sizedFormats[h.InternalFormat]; ok {
		return pixels.find(h.InternalFormat)
	}
	number := compressedFormat(h.InternalFormat)
	if number == 0 {
		return payload.Format{}, "", unsupported.Feature("OpenGL's internal format %#04x",
			h.InternalFormat)
	}
	format, err := payload.Vulkan(number)
	return format, latcSwizzle(h.InternalFormat), err
}

func (p glPixels) find(internal uint32) (payload.Format, string, error) {
	base := baseFormat(p.format)
	if sized, ok := sizedFormats[internal]; ok && baseFormat(sized.format).integer {
		base.integer = true
	}
	if p.kind == glUnsignedInt8888Reversed { // the same bytes, once they are little-endian
		p.kind = glUnsignedByte
	}
	name := packedName(p.kind, base)
	if name == "" {
		name = plainName(p.kind, base, isSRGB(internal))
	}
	format, err := payload.Named(name)
	if err != nil || base.channels == "" {
		return format, "", unsupported.Feature("OpenGL's format %#04x with type %#04x", p.format, p.kind)
	}
	return format, base.swizzle, nil
}

// glBase is what a GL format enumerant says: the channels, in order.
type glBase struct {
	channels string
	integer  bool
	swizzle  string
}

func baseFormat(format uint32) glBase {
	for _, row := range [...]struct {
		plain, integer    uint32
		channels, swizzle string
	}{
		{glRed, glRedInteger, "R", ""},
		{glRG, glRGInteger, "RG", ""},
		{glRGB, glRGBInteger, "RGB", ""},
		{glRGBA, glRGBAInteger, "RGBA", ""},
		{0x80e0, 0x8d9a, "BGR", ""},
		{glBGRA, 0x8d9b, "BGRA", ""},
		{0x8c40, 0, "RGB", ""},  // SRGB, which OpenGL ES allows here
		{0x8c42, 0, "RGBA", ""}, // SRGB_ALPHA
		{glAlpha, 0x8d97, "R", "000r"},
		{glLuminance, 0x8d9c, "R", "rrr1"},
		{glLuminanceAlpha, 0x8d9d, "RG", "rrrg"},
		{0x8c46, 0, "R", "rrr1"},  // SLUMINANCE
		{0x8c44, 0, "RG", "rrrg"}, // SLUMINANCE_ALPHA
		{0x8049, 0, "R", "rrrr"},  // INTENSITY
		{glDepth, 0, "D", ""},
		{0, glStencil, "S", ""},
		{glDepthStencil, 0, "DS", ""},
	} {
		if format != 0 && (format == row.plain || format == row.integer) {
			return glBase{row.channels, format == row.integer, row.swizzle}
		}
	}
	return glBase{}
}

func isSRGB(internal uint32) bool {
	return internal >= 0x8c40 && internal <= 0x8c47 || internal == 0x8fbd || internal == 0x8fbe
}

// plainName spells the format whose channels each have the given type.
func plainName(glType uint32, base glBase, srgb bool) string {
	var bits int
	var kind string
	switch {
	case glType == glFloat:
		bits, kind = 32, "SFLOAT"
	case glType == glHalf || glType == glHalfOES:
		bits, kind = 16, "SFLOAT"
	case glType >= glByte && glType <= glUnsignedInt:
		n := glType - glByte
		bits, kind = 8<<(n/2), "SU"[n%2:][:1]+"NORM"
		if base.integer {
			kind = kind[:1] + "INT"
		} else if srgb && bits == 8 {
			kind = "SRGB"
		}
	}
	return spell(base.channels, bits, bits, bits, bits) + "_" + kind
}

// packedName spells the format of a packed type, or returns "".
func packedName(glType uint32, base glBase) string {
	forward, backward := base.channels, ""
	for _, letter := range forward {
		backward = string(letter) + backward
	}
	switch glType {
	case 0x8033:
		return spell(forward, 4, 4, 4, 4) + "_UNORM_PACK16"
	case 0x8365:
		return spell(backward, 4, 4, 4, 4) + "_UNORM_PACK16"
	case 0x8363:
		return spell(forward, 5, 6, 5, 0) + "_UNORM_PACK16"
	case 0x8364:
		return spell(backward, 5, 6, 5, 0) + "_UNORM_PACK16"
	case 0x8034:
		return spell(forward, 5, 5, 5, 1) + "_UNORM_PACK16"
	case 0x8366:
		return spell(backward, 1, 5, 5, 5) + "_UNORM_PACK16"
	case 0x8368:
		if base.integer {
			return spell(backward, 2, 10, 10, 10) + "_UINT_PACK32"
		}
		return spell(backward, 2, 10, 10, 10) + "_UNORM_PACK32"
	case 0x8c3b:
		return "B10G11R11_UFLOAT_PACK32"
	case 0x8c3e:
		return "E5B9G9R9_UFLOAT_PACK32"
	case 0x84fa:
		return "D24_UNORM_S8_UINT"
	case 0x8dad:
		return "D32_SFLOAT_S8_UINT"
	}
	return ""
}

// spell gives each of up to four channels its width, as in R5G6B5.
func spell(channels string, bits ...int) string {
	var name strings.Builder
	for i, letter := range channels {
		fmt.Fprintf(&name, "%c%d", letter, bits[i])
	}
	return name.String()
}

// compressedFormat returns the VkFormat number of a compressed internal format, or 0.
func compressedFormat(internal uint32) uint32 {
	const bc, etc, astc = formats.FirstBC, formats.FirstETC, formats.FirstASTC
	for _, run := range [...]struct{ first, count, vulkan, step uint32 }{
		{0x83f0, 4, bc, 2},      // S3TC
		{0x8c4c, 4, bc + 1, 2},  // S3TC, sRGB
		{0x8dbb, 4, bc + 8, 1},  // RGTC
		{0x8c70, 4, bc + 8, 1},  // LATC
		{0x8e8c, 2, bc + 14, 1}, // BPTC
		{0x8e8e, 1, bc + 13, 0}, // BPTC, signed float
		{0x8e8f, 1, bc + 12, 0}, // BPTC, unsigned float
		{0x8d64, 1, etc, 0},     // ETC1
		{0x9274, 6, etc, 1},     // ETC2
		{0x9270, 4, etc + 6, 1}, // EAC
		{0x93b0, formats.ASTCSizes, astc, 2},
		{0x93d0, formats.ASTCSizes, astc + 1, 2},
		{0x93c0, 10, payload.FirstASTC3D, 0},
		{0x93e0, 10, payload.FirstASTC3D, 0},
		{0x8c00, 4, payload.FirstPVRTC, 0},
		{0x8a54, 4, payload.FirstPVRTC, 0},
		{0x9137, 2, payload.FirstPVRTC, 0},
		{0x93f0, 2, payload.FirstPVRTC, 0},
	} {
		n := internal - run.first
		if n < run.count {
			return run.vulkan + n*run.step
		}
	}
	return 0
}

func latcSwizzle(internal uint32) string {
	if n := internal - 0x8c70; n < 4 {
		return [2]string{"rrr1", "rrrg"}[n/2]
	}
	return ""
}
