package block

import (
	"encoding/binary"
	"math/bits"
)

// Bits is a 128-bit block, in which bit 0 is the lowest of the first byte.
type Bits struct{ lo, hi uint64 }

// Load reads the block at the start of src.
func Load(src []byte) Bits {
	_ = src[15]
	return Bits{binary.LittleEndian.Uint64(src), binary.LittleEndian.Uint64(src[8:])}
}

// From returns the 64 bits that start at a position below 128. Those past the end are zero.
func (b Bits) From(at uint) uint64 {
	if at >= 64 {
		return b.hi >> (at & 63)
	}
	return b.lo>>at | b.hi<<1<<(^at&63)
}

// Field returns the n bits at a position, for n below 32.
func (b Bits) Field(at, n uint) uint { return uint(b.From(at) & Mask(n)) }

// Below clears the bits from a position on.
func (b Bits) Below(at uint) Bits {
	if at >= 64 {
		return Bits{b.lo, b.hi & (1<<(at-64) - 1)}
	}
	return Bits{b.lo & Mask(at), 0}
}

// Reverse puts the last bit first.
func (b Bits) Reverse() Bits { return Bits{bits.Reverse64(b.hi), bits.Reverse64(b.lo)} }

// Mask has its n lowest bits set, for n below 64.
func Mask(n uint) uint64 { return 1<<(n&63) - 1 }

// SignExtend reads the n lowest bits of v as two's complement.
func SignExtend(v int32, n uint) int32 { return v << (-n & 31) >> (-n & 31) }

// Widen scales a value of 4 to 8 bits to 8, by repeating its highest bits.
func Widen(v int32, n uint) int32 { return v<<((8-n)&31) | v>>((2*n-8)&31) }
