package basis

import (
	"encoding/binary"
	"errors"

	"github.com/spvrun/spvrun/internal/image/codec/block"
	"github.com/spvrun/spvrun/internal/image/codec/etc"
)

// codebooks hold everything that ETC1S blocks are made of.
type codebooks struct {
	endpoints [][4]uint32 // four shades of one colour
	selectors []uint32    // which shade each texel has
}

// referenceBytes is the size of one block of a slice: a 16-bit index into each codebook.
const referenceBytes = 4

func (c *codebooks) readEndpoints(data []byte, count int) error {
	r := bitReader{data: data}
	dark := r.huffman()
	middle := r.huffman()
	bright := r.huffman()
	intensities := r.huffman()
	next := func(previous int32) int32 {
		model := bright
		if previous <= 9 {
			model = dark
		} else if previous <= 21 {
			model = middle
		}
		return (previous + int32(r.symbol(model))) & 31
	}
	gray := r.bits(1) == 1
	var table, red, green, blue int32 = 0, 16, 16, 16
	c.endpoints = make([][4]uint32, count)
	for i := range c.endpoints {
		table = (table + int32(r.symbol(intensities))) & 7
		red = next(red)
		if gray {
			green, blue = red, red
		} else {
			green, blue = next(green), next(blue)
		}
		c.endpoints[i] = etc.Shades(red, green, blue, table)
	}
	return r.err
}

func (c *codebooks) readSelectors(data []byte, count int) error {
	r := bitReader{data: data}
	if r.bits(2) != 0 {
		return errors.New("they use the global codebook of early Basis Universal versions, which KTX 2 does not allow")
	}
	var changes *huffman
	if r.bits(1) == 0 {
		changes = r.huffman()
	}
	c.selectors = make([]uint32, count)
	for i := range c.selectors {
		for shift := 0; shift < 32; shift += 8 {
			if changes == nil || i == 0 {
				c.selectors[i] |= uint32(r.bits(8)) << shift
			} else {
				c.selectors[i] |= (uint32(r.symbol(changes)) ^ c.selectors[i-1]>>shift) & 0xff << shift
			}
		}
	}
	return r.err
}

func (c *codebooks) lookUp(texels *[16]uint32, reference []byte) {
	block.Paint(texels, &c.endpoints[binary.LittleEndian.Uint16(reference)],
		c.selectors[binary.LittleEndian.Uint16(reference[2:])])
}

func (c *codebooks) paintOpaque(dst []byte, pitch int, src []byte) {
	var texels [16]uint32
	c.lookUp(&texels, src)
	block.Store32(dst, pitch, &texels)
}

// paintWithAlpha takes alpha from the green of the second slice.
func (c *codebooks) paintWithAlpha(dst []byte, pitch int, src []byte) {
	var texels, alphas [16]uint32
	c.lookUp(&texels, src)
	c.lookUp(&alphas, src[referenceBytes:])
	for i, alpha := range &alphas {
		texels[i] = texels[i]&0xffffff | alpha>>8<<24
	}
	block.Store32(dst, pitch, &texels)
}
