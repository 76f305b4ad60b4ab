package bc

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

const opaque = 0xff << 24

func decodeBC1RGB(dst []byte, pitch int, src []byte) { decodeBC1(dst, pitch, src, opaque) }

func decodeBC1RGBA(dst []byte, pitch int, src []byte) { decodeBC1(dst, pitch, src, 0) }

// decodeBC1 takes the fourth colour of blocks that have only three of their own.
func decodeBC1(dst []byte, pitch int, src []byte, black uint32) {
	c0, c1, indices := colorFields(src)
	var palette [4]uint32
	if c0 > c1 {
		fourColors(&palette, c0, c1, opaque)
	} else {
		palette = [4]uint32{mix(c0, c0) | opaque, mix(c1, c1) | opaque, mix(c0, c1) | opaque, black}
	}
	var texels [16]uint32
	block.Paint(&texels, &palette, indices)
	block.Store32(dst, pitch, &texels)
}

func decodeBC2(dst []byte, pitch int, src []byte) {
	var texels [16]uint32
	paintColors(&texels, src[8:])
	alphas := binary.LittleEndian.Uint64(src)
	for i := range texels {
		texels[i] |= uint32(alphas&15) * 17 << 24
		alphas >>= 4
	}
	block.Store32(dst, pitch, &texels)
}

func decodeBC3(dst []byte, pitch int, src []byte) {
	var texels [16]uint32
	paintColors(&texels, src[8:])
	var alphas [16]uint16
	decodeUnsigned(&alphas, src, 0xff)
	for i, alpha := range &alphas {
		texels[i] |= uint32(alpha) << 24
	}
	block.Store32(dst, pitch, &texels)
}

// paintColors decodes the colour half of BC2 and BC3, which always has four colours.
func paintColors(texels *[16]uint32, src []byte) {
	c0, c1, indices := colorFields(src)
	var palette [4]uint32
	fourColors(&palette, c0, c1, 0)
	block.Paint(texels, &palette, indices)
}

// rgb565 has its components ten bits apart, red highest, so that sums of a few have room and order is kept.
type rgb565 uint32

func colorFields(src []byte) (c0, c1 rgb565, indices uint32) {
	spread := func(c uint64) rgb565 { return rgb565(c&0xf800<<9 | c&0x7e0<<5 | c&0x1f) }
	word := binary.LittleEndian.Uint64(src)
	return spread(word), spread(word >> 16), uint32(word >> 32)
}

func fourColors(palette *[4]uint32, c0, c1 rgb565, alpha uint32) {
	*palette = [4]uint32{sixth(6*c0) | alpha, sixth(6*c1) | alpha, sixth(4*c0+2*c1) | alpha, sixth(2*c0+4*c1) | alpha}
}

func mix(c0, c1 rgb565) uint32 { return sixth(3 * (c0 + c1)) }

// sixth divides a sum of colours by six. The specification defines a real number; this is the nearest 8-bit one.
func sixth(sum rgb565) uint32 {
	r, g, b := uint32(sum>>20), uint32(sum>>10&0x3ff), uint32(sum&0x3ff)
	return (r*255+3*31)/(6*31) | (g*255+3*63)/(6*63)<<8 | (b*255+3*31)/(6*31)<<16
}
