package block

import "encoding/binary"

// Color holds four components in lanes of 16 bits, so that one multiplication interpolates them all.
// The order is red, blue, green, alpha, which packs into bytes with a single shift.
type Color uint64

// Ones has 1 in every component.
const Ones Color = 0x0001_0001_0001_0001

// RGBA makes a Color of components from 0 to 255.
func RGBA(r, g, b, a int32) Color { return Color(r) | Color(b)<<16 | Color(g)<<32 | Color(a)<<48 }

// Lane is the position of the lowest bit of red (0), green, blue or alpha (3).
func Lane(component uint) uint { return (component&1)<<5 | (component&2)<<3 }

// Components returns red, green, blue and alpha.
func (c Color) Components() (r, g, b, a uint16) {
	return uint16(c), uint16(c >> 32), uint16(c >> 16), uint16(c >> 48)
}

// Floor divides by 64, and packs the result as an RGBA8 texel.
func (c Color) Floor() uint32 {
	c = c >> 6 & (0xff * Ones)
	return uint32(c | c>>24)
}

// Round is Floor, rounding to the nearest.
func (c Color) Round() uint32 { return (c + 32*Ones).Floor() }

// Ramp is the line between two endpoints, as BC7, ASTC and UASTC interpolate it.
type Ramp struct{ start, step, secondStep Color }

// NewRamp runs from e0 at weight 0 to e1 at weight 64. The lanes set in second follow a weight of their own.
// A step borrows from the lane above when it is negative, which the sum repays.
func NewRamp(e0, e1, second Color) Ramp {
	return Ramp{e0 * 64, e1&^second - e0&^second, e1&second - e0&second}
}

// SecondPlane selects one component for NewRamp.
func SecondPlane(component uint) Color { return 0xffff << Lane(component) }

// At is e0 × (64 − weight) + e1 × weight, on a ramp with no second plane.
func (r *Ramp) At(weight uint8) Color { return r.start + r.step*Color(weight) }

// AtBoth is At with a weight for the second plane.
func (r *Ramp) AtBoth(weight, second uint8) Color { return r.At(weight) + r.secondStep*Color(second) }

// Store16 writes a 4×4 block of 16-bit texels, given in row order.
func Store16(dst []byte, pitch int, texels *[16]uint16) {
	for y := range 4 {
		t := texels[4*y : 4*y+4]
		binary.LittleEndian.PutUint64(dst[y*pitch:], uint64(t[0])|uint64(t[1])<<16|uint64(t[2])<<32|uint64(t[3])<<48)
	}
}

// StorePairs writes a 4×4 block of texels with two 16-bit components.
func StorePairs(dst []byte, pitch int, red, green *[16]uint16) {
	var texels [16]uint32
	for i := range texels {
		texels[i] = uint32(red[i]) | uint32(green[i])<<16
	}
	Store32(dst, pitch, &texels)
}

// Store32 writes a 4×4 block of 32-bit texels, given in row order.
func Store32(dst []byte, pitch int, texels *[16]uint32) {
	for y := range 4 {
		row, t := (*[16]byte)(dst[y*pitch:]), texels[4*y:4*y+4]
		binary.LittleEndian.PutUint32(row[0:], t[0])
		binary.LittleEndian.PutUint32(row[4:], t[1])
		binary.LittleEndian.PutUint32(row[8:], t[2])
		binary.LittleEndian.PutUint32(row[12:], t[3])
	}
}

// Paint gives each texel, in row order, the colour that its two bits of indices select.
func Paint(texels *[16]uint32, palette *[4]uint32, indices uint32) {
	for i := 0; i < 16; i, indices = i+4, indices>>8 {
		texels[i], texels[i+1] = palette[indices&3], palette[indices>>2&3]
		texels[i+2], texels[i+3] = palette[indices>>4&3], palette[indices>>6&3]
	}
}
