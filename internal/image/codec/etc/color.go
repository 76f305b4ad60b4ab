package etc

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

func decodeRGB(dst []byte, pitch int, src []byte) {
	var texels [16]uint32
	load(src).colors(&texels, false)
	block.Store32(dst, pitch, &texels)
}

func decodeRGBA1(dst []byte, pitch int, src []byte) {
	var texels [16]uint32
	load(src).colors(&texels, true)
	block.Store32(dst, pitch, &texels)
}

func decodeRGBA(dst []byte, pitch int, src []byte) {
	var texels [16]uint32
	var alphas [16]uint16
	load(src).alphas(&alphas)
	load(src[8:]).colors(&texels, false)
	for i, alpha := range &alphas {
		texels[i] = texels[i]&0xffffff | uint32(alpha)<<24
	}
	block.Store32(dst, pitch, &texels)
}

// word is a 64-bit block, with its bits numbered as in the specification's tables.
type word uint64

func load(src []byte) word { return word(binary.BigEndian.Uint64(src)) }

// bits returns the field from bit high down to bit low.
func (w word) bits(high, low uint) int32 { return int32(uint64(w) >> low & (1<<(high-low+1) - 1)) }

type rgb struct{ r, g, b int32 }

func (c rgb) widen(n uint) rgb {
	return rgb{block.Widen(c.r, n), block.Widen(c.g, n), block.Widen(c.b, n)}
}

// plus is the opaque texel that is d brighter than c in each component.
func (c rgb) plus(d int32) uint32 {
	return clamp255(c.r+d) | clamp255(c.g+d)<<8 | clamp255(c.b+d)<<16 | 0xff<<24
}

func clamp255(x int32) uint32 { return uint32(min(max(x, 0), 255)) }

// modifiers are the small and the large step of each intensity table.
var modifiers = [8][2]int32{{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}

// distances belong to the T and H modes.
var distances = [8]int32{3, 6, 11, 16, 23, 32, 41, 64}

// Shades returns, darkest first, the four RGBA8 colours of a 5-bit base colour with an intensity table.
func Shades(r, g, b, table int32) [4]uint32 {
	var p [4]uint32
	rgb{r, g, b}.widen(5).palette(&p, table)
	return [4]uint32{p[3], p[2], p[0], p[1]}
}

// palette lists the colours of a subblock by pixel index.
func (c rgb) palette(p *[4]uint32, table int32) {
	small, large := modifiers[table&7][0], modifiers[table&7][1]
	p[0] = c.plus(small)
	p[1] = c.plus(large)
	p[2] = c.plus(-small)
	p[3] = c.plus(-large)
}

// colors decodes any mode. With punchthrough, bit 33 says "opaque" and there is no individual mode.
func (w word) colors(texels *[16]uint32, punchthrough bool) {
	bit33 := w.bits(33, 33) == 1
	if !bit33 && !punchthrough {
		first := rgb{w.bits(63, 60), w.bits(55, 52), w.bits(47, 44)}
		second := rgb{w.bits(59, 56), w.bits(51, 48), w.bits(43, 40)}
		w.subblocks(texels, first.widen(4), second.widen(4), true)
		return
	}
	first := rgb{w.bits(63, 59), w.bits(55, 51), w.bits(47, 43)}
	second := rgb{
		first.r + block.SignExtend(w.bits(58, 56), 3),
		first.g + block.SignExtend(w.bits(50, 48), 3),
		first.b + block.SignExtend(w.bits(42, 40), 3),
	}
	switch {
	case uint32(second.r) > 31:
		w.paintWhole(texels, w.paletteT(), bit33)
	case uint32(second.g) > 31:
		w.paintWhole(texels, w.paletteH(), bit33)
	case uint32(second.b) > 31:
		w.planar(texels)
	default:
		w.subblocks(texels, first.widen(5), second.widen(5), bit33)
	}
}

func (w word) subblocks(texels *[16]uint32, first, second rgb, opaque bool) {
	var palette [8]uint32
	first.palette((*[4]uint32)(palette[:]), w.bits(39, 37))
	second.palette((*[4]uint32)(palette[4:]), w.bits(36, 34))
	if !opaque {
		palette[0], palette[2], palette[4], palette[6] = first.plus(0), 0, second.plus(0), 0
	}
	const rightHalf, lowerHalf = 0xff00, 0xcccc
	if w.bits(32, 32) == 0 {
		w.paint(texels, &palette, rightHalf)
	} else {
		w.paint(texels, &palette, lowerHalf)
	}
}

func (w word) paletteT() [8]uint32 {
	first := rgb{w.bits(60, 59)<<2 | w.bits(57, 56), w.bits(55, 52), w.bits(51, 48)}.widen(4)
	second := rgb{w.bits(47, 44), w.bits(43, 40), w.bits(39, 36)}.widen(4)
	d := distances[w.bits(35, 34)<<1|w.bits(32, 32)]
	return [8]uint32{first.plus(0), second.plus(d), second.plus(0), second.plus(-d)}
}

func (w word) paletteH() [8]uint32 {
	first := rgb{w.bits(62, 59), w.bits(58, 56)<<1 | w.bits(52, 52), w.bits(51, 51)<<3 | w.bits(49, 47)}.widen(4)
	second := rgb{w.bits(46, 43), w.bits(42, 39), w.bits(38, 35)}.widen(4)
	index := w.bits(34, 34)<<2 | w.bits(32, 32)<<1
	if first.r<<16|first.g<<8|first.b >= second.r<<16|second.g<<8|second.b {
		index++
	}
	d := distances[index]
	return [8]uint32{first.plus(d), first.plus(-d), second.plus(d), second.plus(-d)}
}

func (w word) paintWhole(texels *[16]uint32, palette [8]uint32, opaque bool) {
	if !opaque {
		palette[2] = 0
	}
	w.paint(texels, &palette, 0)
}

// paint looks up each pixel index; the texels set in second use the palette's upper half.
// Both run down the columns.
func (w word) paint(texels *[16]uint32, palette *[8]uint32, second uint64) {
	planes := uint64(uint32(w)) | second<<32
	for i := range 16 {
		texels[i&3*4+i>>2] = palette[planes&1|planes>>15&2|planes>>30&4]
		planes >>= 1
	}
}

func (w word) planar(texels *[16]uint32) {
	widen := func(r, g, b int32) rgb { return rgb{block.Widen(r, 6), block.Widen(g, 7), block.Widen(b, 6)} }
	o := widen(w.bits(62, 57), w.bits(56, 56)<<6|w.bits(54, 49), w.bits(48, 48)<<5|w.bits(44, 43)<<3|w.bits(41, 39))
	h := widen(w.bits(38, 34)<<1|w.bits(32, 32), w.bits(31, 25), w.bits(24, 19))
	v := widen(w.bits(18, 13), w.bits(12, 6), w.bits(5, 0))
	for i := range int32(16) {
		x, y := i&3, i>>2
		at := func(o, h, v int32) int32 { return (x*(h-o) + y*(v-o) + 4*o + 2) >> 2 }
		texels[i] = rgb{at(o.r, h.r, v.r), at(o.g, h.g, v.g), at(o.b, h.b, v.b)}.plus(0)
	}
}
