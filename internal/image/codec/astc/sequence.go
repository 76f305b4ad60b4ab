package astc

import (
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/codec/block"
)

// sequence has room for a block's weights, and for the row past them that infill reads.
type sequence [maxWeights + 2*(maxSide+1)]uint8

// valueRange is one range of the integer sequence encoding: each value is a digit above some plain bits.
type valueRange struct {
	radix       uint // of the digit: 3 for a trit, 5 for a quint, or 1 for none
	bits        uint
	digits      *[256][5]uint8 // of a group, by its packed bits
	unquantized [256]uint8
}

func (t *tables) newRange(levels uint) valueRange {
	n := uint(bits.TrailingZeros(levels))
	r := valueRange{radix: levels >> n, bits: n, digits: &t.trits}
	if r.radix == 5 {
		r.digits = &t.quints
	}
	return r
}

// size is the number of bits that count values take.
func (r *valueRange) size(count uint) uint {
	switch r.radix {
	case 3:
		return count*r.bits + (8*count+4)/5
	case 5:
		return count*r.bits + (7*count+2)/3
	}
	return count * r.bits
}

// read decodes and unquantizes count values from bit at on. The bits after them must be zero.
// It works in groups, so it may write a few more.
func (r *valueRange) read(values *sequence, b block.Bits, at, count uint) {
	n, mask, table := r.bits&15, block.Mask(r.bits), &r.unquantized
	switch r.radix {
	case 3:
		for i := uint(0); i < count; i, at = i+5, at+5*n+8 {
			m0 := b.From(at)
			m1 := m0 >> n >> 2
			m2 := m1 >> n >> 2
			m3 := m2 >> n >> 1
			m4 := m3 >> n >> 2
			t := &r.digits[m0>>n&3|m1>>n&3<<2|m2>>n&1<<4|m3>>n&3<<5|m4>>n&1<<7]
			v := (*[5]uint8)(values[i:])
			v[0] = table[t[0]<<n|uint8(m0&mask)]
			v[1] = table[t[1]<<n|uint8(m1&mask)]
			v[2] = table[t[2]<<n|uint8(m2&mask)]
			v[3] = table[t[3]<<n|uint8(m3&mask)]
			v[4] = table[t[4]<<n|uint8(m4&mask)]
		}
	case 5:
		for i := uint(0); i < count; i, at = i+3, at+3*n+7 {
			m0 := b.From(at)
			m1 := m0 >> n >> 3
			m2 := m1 >> n >> 2
			q, v := &r.digits[m0>>n&7|m1>>n&3<<3|m2>>n&3<<5], (*[3]uint8)(values[i:])
			v[0] = table[q[0]<<n|uint8(m0&mask)]
			v[1] = table[q[1]<<n|uint8(m1&mask)]
			v[2] = table[q[2]<<n|uint8(m2&mask)]
		}
	default:
		for i := uint(0); i < count; i, at = i+4, at+4*n {
			m, v := b.From(at), (*[4]uint8)(values[i:])
			v[0] = table[uint8(m&mask)]
			v[1] = table[uint8(m>>n&mask)]
			v[2] = table[uint8(m>>n>>n&mask)]
			v[3] = table[uint8(m>>n>>n>>n&mask)]
		}
	}
}

// unpackTrits decodes the eight bits that hold five trits.
func unpackTrits(packed uint8) (t [5]uint8) {
	c := packed & 31
	switch {
	case packed>>2&7 == 7:
		c, t[4], t[3] = packed>>5<<2|packed&3, 2, 2
	case packed>>5&3 == 3:
		t[4], t[3] = 2, packed>>7
	default:
		t[4], t[3] = packed>>7, packed>>5&3
	}
	switch {
	case c&3 == 3:
		t[2], t[1], t[0] = 2, c>>4, min(c>>2&3, 2)
	case c>>2&3 == 3:
		t[2], t[1], t[0] = 2, 2, c&3
	default:
		t[2], t[1], t[0] = c>>4, c>>2&3, c&3
	}
	return t
}

// unpackQuints decodes the seven bits that hold three quints.
func unpackQuints(packed uint8) (q [5]uint8) {
	c := packed & 31
	switch {
	case packed&0x67 == 7:
		return [5]uint8{4, 4, 4}
	case packed&0x67 == 6:
		return [5]uint8{4, 4, packed >> 3 & 3}
	case packed&6 == 6:
		q[2], c = 4, packed&0x19|^packed>>4&6
	default:
		q[2] = packed >> 5 & 3
	}
	if c&7 == 5 {
		q[1], q[0] = 4, c>>3
	} else {
		q[1], q[0] = c>>3, c&7
	}
	return q
}
