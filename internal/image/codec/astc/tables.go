package astc

import (
	"math/bits"
	"slices"
	"sync"
)

// The number of values in each range, ascending.
var (
	weightLevels   = [...]uint{2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32}
	endpointLevels = [...]uint{6, 8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 80, 96, 128, 160, 192, 256}
)

// tables serve every size of block.
type tables struct {
	trits, quints  [256][5]uint8
	weightRanges   [len(weightLevels)]valueRange
	endpointRanges [len(endpointLevels)]valueRange
	endpointRange  [maxValues/2 + 1][128]*valueRange // the widest in which so many pairs of values fit so many bits
}

var sharedTables = sync.OnceValue(func() *tables {
	t := new(tables)
	for packed := range 256 {
		t.trits[packed] = unpackTrits(uint8(packed))
		t.quints[packed] = unpackQuints(uint8(packed))
	}
	for i, levels := range weightLevels {
		r := &t.weightRanges[i]
		*r = t.newRange(levels)
		for v := range levels {
			r.unquantized[v] = r.unquantizeWeight(v)
		}
	}
	for i, levels := range endpointLevels {
		r := &t.endpointRanges[i]
		*r = t.newRange(levels)
		for v := range levels {
			r.unquantized[v] = r.unquantize(v, 8, endpointScrambles[levels])
		}
		for pairs := range t.endpointRange {
			for size := r.size(2 * uint(pairs)); size < 128; size++ {
				t.endpointRange[pairs][size] = r
			}
		}
	}
	return t
})

// EndpointValues maps the stored endpoint values of a range with so many levels to 0..255.
func EndpointValues(levels uint) *[256]uint8 {
	return &sharedTables().endpointRanges[slices.Index(endpointLevels[:], levels)].unquantized
}

// WeightValues maps the stored weights of a range with so many levels to 0..64.
func WeightValues(levels uint) *[256]uint8 {
	return &sharedTables().weightRanges[slices.Index(weightLevels[:], levels)].unquantized
}

// scramble holds B and C of the specification's unquantization parameters.
// In b, the letter a is a value's lowest bit, and so on.
type scramble struct {
	b string
	c uint
}

var (
	endpointScrambles = [257]scramble{
		6: {"", 204}, 10: {"", 113}, 12: {"b000b0bb0", 93}, 20: {"b0000bb00", 54},
		24: {"cb000cbcb", 44}, 40: {"cb0000cbc", 26}, 48: {"dcb000dcb", 22}, 80: {"dcb0000dc", 13},
		96: {"edcb000ed", 11}, 160: {"edcb0000e", 6}, 192: {"fedcb000f", 5},
	}
	weightScrambles = [33]scramble{
		6: {"", 50}, 10: {"", 28}, 12: {"b000b0b", 23}, 20: {"b0000b0", 13}, 24: {"cb000cb", 11},
	}
)

// unquantize scales a stored value to width bits.
func (r *valueRange) unquantize(v, width uint, s scramble) uint8 {
	var wide uint
	if r.radix == 1 {
		for wide = v << (width - r.bits); wide|wide>>r.bits != wide; {
			wide |= wide >> r.bits
		}
		return uint8(wide)
	}
	for _, letter := range s.b {
		wide <<= 1
		if letter != '0' {
			wide |= v >> (letter - 'a') & 1
		}
	}
	wide = (v>>r.bits*s.c + wide) >> 2
	if v&1 != 0 { // odd values count down from the top
		wide = 1<<width - 1 - wide
	}
	return uint8(wide)
}

func (r *valueRange) unquantizeWeight(v uint) uint8 {
	if r.bits == 0 {
		return uint8(v * 64 / (r.radix - 1))
	}
	w := r.unquantize(v, 6, weightScrambles[r.radix<<r.bits])
	if w > 32 {
		w++
	}
	return w
}

// sumHalves maps an LDR interpolation, e0 × (64 − weight) + e1 × weight, to its half float.
var sumHalves = sync.OnceValue(func() *[1 << 14]uint16 {
	halves := new([1 << 14]uint16)
	for sum := range uint32(255*64 + 1) {
		halves[sum] = unormHalf(uint16((257*sum + 32) >> 6))
	}
	return halves
})

// unormHalf is c ÷ 65536 as a half float, rounded towards zero, except that 65535 gives 1.
func unormHalf(c uint16) uint16 {
	switch {
	case c == 0xffff:
		return 0x3c00
	case c < 4:
		return c << 8 // subnormal
	}
	zeros := bits.LeadingZeros16(c)
	return uint16(13-zeros)<<10 + c<<zeros>>5 // the leading one carries into the exponent
}

// logHalf turns an interpolated HDR value into the nearest finite half float, by three straight pieces to an octave.
func logHalf(c uint16) uint16 {
	exponent, m := int32(c>>11), int32(c&0x7ff)
	return uint16(min(exponent<<10+max(3*m, 4*m-512, 5*m-2048)>>3, 0x7bff))
}
