package bc

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

func decodeBC6H(dst []byte, pitch int, src []byte) { decodeFloat(dst, pitch, block.Load(src), false) }

func decodeBC6HSigned(dst []byte, pitch int, src []byte) {
	decodeFloat(dst, pitch, block.Load(src), true)
}

func decodeFloat(dst []byte, pitch int, b block.Bits, signed bool) {
	const halfOne = 0x3c00
	number, at := b.Field(0, 2), uint(2)
	if number >= 2 {
		number, at = b.Field(0, 5), 5
	}
	m := &bc6hModes[number]
	p, indexBits, indicesAt := &whole, uint(4), uint(65)
	if m.subsets == 2 {
		p, indexBits, indicesAt = partitionOf(2, b.Field(77, 5)), 3, 82
	}
	var e [12]int32 // left zero by a reserved mode, which is black
	m.endpoints(&e, b, at, signed)

	subsets := p.subsets
	indices := p.indices(b.From(indicesAt), indexBits)
	weights := &indexWeights[indexBits]
	for y := range 4 {
		row := (*[32]byte)(dst[y*pitch:])
		for x := range 4 {
			w := int32(weights[indices&block.Mask(indexBits)&15])
			pair := (*[6]int32)(e[subsets&1*6:])
			r := blendHalf(pair[0], pair[3], w, signed)
			g := blendHalf(pair[1], pair[4], w, signed)
			b := blendHalf(pair[2], pair[5], w, signed)
			binary.LittleEndian.PutUint64(row[8*x:], r|g<<16|b<<32|halfOne<<48)
			subsets, indices = subsets>>2, indices>>(indexBits&7)
		}
	}
}

// endpoints gathers the scattered fields that start at bit at, and scales them to 16 bits.
func (m *bc6hMode) endpoints(e *[12]int32, b block.Bits, at uint, signed bool) {
	for _, f := range m.fields {
		e[f.target] |= int32(b.Field(at, uint(f.width))) << (f.lowest & 31)
		at += uint(f.width)
	}
	base := [3]int32(e[:3])
	for endpoint := range 2 * m.subsets {
		for c := range uint(3) {
			v := e[3*endpoint+c]
			if endpoint > 0 && m.deltaBits[c] != 0 {
				v = (base[c] + block.SignExtend(v, m.deltaBits[c])) & int32(block.Mask(m.endpointBits))
			}
			if signed {
				v = unquantizeSigned(block.SignExtend(v, m.endpointBits), m.endpointBits)
			} else {
				v = unquantize(v, m.endpointBits)
			}
			e[3*endpoint+c] = v
		}
	}
}

func unquantize(x int32, n uint) int32 {
	switch {
	case n >= 15 || x == 0:
		return x
	case x == 1<<n-1:
		return 0xffff
	}
	return (x<<15 + 0x4000) >> (n - 1)
}

func unquantizeSigned(x int32, n uint) int32 {
	if n >= 16 || x == 0 {
		return x
	}
	sign := x>>31 | 1
	if x*sign >= 1<<(n-1)-1 {
		return 0x7fff * sign
	}
	return (x*sign<<15 + 0x4000) >> (n - 1) * sign
}

// blendHalf interpolates, and scales the result to the bits of a half float.
func blendHalf(e0, e1, weight int32, signed bool) uint64 {
	i := (e0*64 + (e1-e0)*weight + 32) >> 6
	if !signed {
		return uint64(i * 31 >> 6)
	}
	sign := i >> 31
	return uint64((i^sign-sign)*31>>5 | sign&0x8000)
}
