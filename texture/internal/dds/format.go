package dds

import (
	"math"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// Flags of a pixel format.
const (
	hasAlpha              = 0x1
	alphaOnly             = 0x2
	hasFourCC             = 0x4
	hasPalette            = 0x20
	isYUV                 = 0x200
	isLuminance           = 0x20000
	isSignedWithLuminance = 0x40000
	isSigned              = 0x80000
	nvidiaSRGB            = 0x40000000
)

// dxgiNames gives Vulkan's name for each uncompressed DXGI format. A typeless one is read as its usual type.
var dxgiNames = [...]string{
	1: "R32G32B32A32_SFLOAT", "R32G32B32A32_SFLOAT", "R32G32B32A32_UINT", "R32G32B32A32_SINT",
	5: "R32G32B32_SFLOAT", "R32G32B32_SFLOAT", "R32G32B32_UINT", "R32G32B32_SINT",
	9: "R16G16B16A16_SFLOAT", "R16G16B16A16_SFLOAT", "R16G16B16A16_UNORM", "R16G16B16A16_UINT", "R16G16B16A16_SNORM",
	"R16G16B16A16_SINT",
	15: "R32G32_SFLOAT", "R32G32_SFLOAT", "R32G32_UINT", "R32G32_SINT",
	19: "D32_SFLOAT_S8_UINT", "D32_SFLOAT_S8_UINT", "D32_SFLOAT_S8_UINT", "D32_SFLOAT_S8_UINT",
	23: "A2B10G10R10_UNORM_PACK32", "A2B10G10R10_UNORM_PACK32", "A2B10G10R10_UINT_PACK32", "B10G11R11_UFLOAT_PACK32",
	27: "R8G8B8A8_UNORM", "R8G8B8A8_UNORM", "R8G8B8A8_SRGB", "R8G8B8A8_UINT", "R8G8B8A8_SNORM", "R8G8B8A8_SINT",
	33: "R16G16_SFLOAT", "R16G16_SFLOAT", "R16G16_UNORM", "R16G16_UINT", "R16G16_SNORM", "R16G16_SINT",
	39: "R32_SFLOAT", "D32_SFLOAT", "R32_SFLOAT", "R32_UINT", "R32_SINT",
	44: "D24_UNORM_S8_UINT", "D24_UNORM_S8_UINT", "X8_D24_UNORM_PACK32", "D24_UNORM_S8_UINT",
	48: "R8G8_UNORM", "R8G8_UNORM", "R8G8_UINT", "R8G8_SNORM", "R8G8_SINT",
	53: "R16_UNORM", "R16_SFLOAT", "D16_UNORM", "R16_UNORM", "R16_UINT", "R16_SNORM", "R16_SINT",
	60: "R8_UNORM", "R8_UNORM", "R8_UINT", "R8_SNORM", "R8_SINT", "A8_UNORM",
	67: "E5B9G9R9_UFLOAT_PACK32",
	85: "R5G6B5_UNORM_PACK16", "A1R5G5B5_UNORM_PACK16", "B8G8R8A8_UNORM", "B8G8R8A8_UNORM",
	90: "B8G8R8A8_UNORM", "B8G8R8A8_SRGB", "B8G8R8A8_UNORM", "B8G8R8A8_SRGB",
	115: "A4R4G4B4_UNORM_PACK16",
	191: "R4G4B4A4_UNORM_PACK16",
}

func dxgiFormat(n uint32) (format payload.Format, swizzle string, err error) {
	// Block formats come as typeless, then the two typed ones.
	const firstBC1, firstBC6, firstASTC = 70, 94, 133
	second := func(n uint32) uint32 { return max(n, 1) - 1 }
	switch {
	case n-firstBC1 < 15:
		n -= firstBC1
		format, err = payload.Vulkan(formats.FirstBC + 2 + n/3*2 + second(n%3))
	case n-firstBC6 < 6:
		n -= firstBC6
		format, err = payload.Vulkan(formats.FirstBC + 12 + n/3*2 + second(n%3))
	case n-firstASTC < 4*formats.ASTCSizes && (n-firstASTC)%4 < 3:
		n -= firstASTC
		format, err = payload.Vulkan(formats.FirstASTC + n/4*2 + second(n%4))
	case n < uint32(len(dxgiNames)) && dxgiNames[n] != "":
		format, err = payload.Named(dxgiNames[n])
		if n == 88 || n == 92 || n == 93 { // B8G8R8X8
			swizzle = "rgb1"
		}
	default:
		err = unsupported.Feature("DXGI format %d", n)
	}
	return format, swizzle, err
}

// fourCCs gives the DXGI format for each code.
var fourCCs = [...]struct {
	code string
	dxgi uint32
}{
	{"DXT1", 71}, {"DXT2", 74}, {"DXT3", 74}, {"DXT4", 77}, {"DXT5", 77},
	{"ATI1", 80}, {"BC4U", 80}, {"BC4S", 81}, {"ATI2", 83}, {"BC5U", 83}, {"BC5S", 84},
	{"BC6H", 95}, {"BC7L", 98}, {"BC7\x00", 98}, {"A2XY", 83}, {"AT1N", 81}, {"AT2N", 84},
	// These name the channels that a game's shaders expect in DXT5. They are read as they are stored.
	{"A2D5", 77}, {"xGBR", 77}, {"RxBG", 77}, {"RBxG", 77}, {"xRBG", 77}, {"RGxB", 77}, {"xGxR", 77},
	{"GXRB", 77}, {"GRXB", 77}, {"RXGB", 77}, {"BRGX", 77},
}

// d3dFormats gives the DXGI format for each Direct3D 9 number that writers put in place of a code.
var d3dFormats = [...]uint8{
	21: 87, 22: 88, 23: 85, 25: 86, 26: 115, 28: 65, 31: 24, 32: 28, 34: 35, 36: 11,
	60: 51, 63: 31, 64: 37, 80: 55, 82: 40, 110: 13, 111: 54, 112: 34, 113: 10, 114: 41, 115: 16, 116: 2,
}

// code returns the FourCC, or "" if masks describe the texels. Some writers set no flag at all.
func (p pixelFormat) code() string {
	if p.FourCC == [4]byte{} || p.Flags&hasFourCC == 0 && p.Flags != 0 {
		return ""
	}
	return string(p.FourCC[:])
}

// mended returns the pixel format that a writer with a known fault meant.
func (p pixelFormat) mended(byNVIDIA bool) pixelFormat {
	onlyRed := p.Masks[0] != 0 && p.Masks[1]|p.Masks[2] == 0 && p.Flags&isSigned == 0
	if p.code() != "" || !onlyRed {
		return p
	}
	if p.Masks[0] == math.MaxUint32 { // Direct3D 9 has no other channel of 32 bits
		const r32f = 114
		return pixelFormat{FourCC: [4]byte{r32f}}
	}
	if byNVIDIA || p.Flags&hasAlpha != 0 && p.Masks[3] != 0 { // early versions flagged luminance as RGB
		p.Flags |= isLuminance
	}
	if p.Bits == 8 && p.Masks[3] == 0xff00 && p.Flags&hasAlpha != 0 { // the count leaves alpha out
		p.Bits = 16
	}
	return p
}

func codedFormat(fourCC [4]byte) (payload.Format, string, error) {
	code, number := string(fourCC[:]), little.Uint32(fourCC[:])
	for _, row := range &fourCCs {
		if row.code == code {
			return dxgiFormat(row.dxgi)
		}
	}
	if number < uint32(len(d3dFormats)) && d3dFormats[number] != 0 {
		return dxgiFormat(uint32(d3dFormats[number]))
	}
	if vulkan := etcFormat(code); vulkan != 0 {
		format, err := payload.Vulkan(vulkan)
		return format, "", err
	}
	return payload.Format{}, "", unsupported.Feature("the FourCC %q (%d)", code, number)
}

func etcFormat(code string) uint32 {
	switch code {
	case "ETC ", "ETC1", "ETC2":
		return formats.FirstETC
	case "ETCP":
		return formats.FirstETC + 2
	case "ETCA":
		return formats.FirstETC + 4
	}
	return 0
}

// channelMasks returns the masks that count, of red, green, blue and alpha.
func (p pixelFormat) channelMasks() [4]uint32 {
	masks := p.Masks
	if p.Flags&(isSigned|hasAlpha|alphaOnly) == 0 {
		masks[3] = 0
	}
	if p.Flags&isLuminance != 0 {
		masks[1], masks[2] = masks[0], masks[0]
	}
	return masks
}

// maskedFormat finds the format that has a channel under each mask. It prefers
// one with every channel in its place; a swizzle makes up for any other.
func (p pixelFormat) maskedFormat() (payload.Format, string, error) {
	masks, kind := p.channelMasks(), formats.UNorm
	if p.Flags&isSigned != 0 {
		kind = formats.SNorm
	}
	isPlain := p.Flags&(isYUV|isSignedWithLuminance) == 0 && masks != [4]uint32{} && p.Bits <= 32
	var best payload.Format
	bestSwizzle, bestScore := "", -1
	for _, l := range formats.All() {
		if !isPlain || uint32(8*l.Bytes) != p.Bits || l.Kind() != kind || l.Depth {
			continue
		}
		if swizzle, score := match(l, masks); score > bestScore {
			best = payload.Format{Name: l.Name, Layout: l}
			bestSwizzle = swizzle
			bestScore = score
		}
	}
	if bestScore < 0 {
		return best, "", unsupported.Feature("the %d-bit pixel format with flags %#x and masks %#x",
			p.Bits, p.Flags, p.Masks)
	}
	return best, bestSwizzle, nil
}

// match returns the swizzle that reads the masks from a layout, and the number
// of channels that it leaves in place, or -1 if there is none.
func match(l formats.Layout, masks [4]uint32) (string, int) {
	swizzle, inPlace := []byte("0001"), 0
	for i, mask := range masks {
		for c := range 4 {
			if l.Mask(0, 1<<c) == mask && (mask != 0 || c == i) {
				swizzle[i] = "rgba"[c]
			}
		}
		if mask != 0 && swizzle[i] <= '1' {
			return "", -1
		}
		if swizzle[i] == "rgba"[i] {
			inPlace++
		}
	}
	if inPlace == 4 {
		return "", inPlace
	}
	return string(swizzle), inPlace
}
