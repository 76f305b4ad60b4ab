package formats

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

// Store writes the texels' words at the given byte offsets, and no byte beside them.
func (l Layout) Store(r ir.Region, offset ir.Int, words []ir.Int) {
	whole := l.Bytes / 4
	for at := 0; at < whole; at += 4 {
		r.Store(offset.AddConst(int32(4*at)), words[at:min(at+4, whole)]...)
	}
	if l.Bytes&2 != 0 {
		r.Store16(offset.AddConst(int32(4*whole)), words[whole])
	}
	if l.Bytes&1 != 0 {
		r.Store8(offset.AddConst(int32(l.Bytes-1)), words[whole].ShrConst(8*(l.Bytes&2)))
	}
}

// Encode is the inverse of Decode. Values are clamped to the channel's range and
// rounded to nearest even; a NaN becomes 0 in a format that has none. Bits that
// belong to no channel are zero. Channels that the format lacks may be unset.
func (l Layout) Encode(rgba [4]ir.Value) []ir.Int {
	if l.SharedExponent {
		return []ir.Int{encodeShared(ir.Float(rgba[0]), ir.Float(rgba[1]), ir.Float(rgba[2]))}
	}
	words := make([]ir.Int, l.Words())
	put := func(offset int, bits ir.Int) {
		word := &words[offset/32]
		if *word == (ir.Int{}) {
			*word = bits
		} else {
			*word = word.Or(bits)
		}
	}
	var zero ir.Int
	for i, c := range l.Channels {
		if c.Bits == 0 {
			continue
		}
		zero = ir.Int(rgba[i]).Const(0)
		if c.Bits == 64 {
			words[2*i], words[2*i+1] = c.widen(rgba[i])
		} else {
			put(c.Offset, c.encode(rgba[i]))
		}
	}
	for i := range words {
		if words[i] == (ir.Int{}) {
			words[i] = zero
		}
	}
	return words
}

// EncodeFloat is Encode with integer channels given as floats, which it rounds
// and clamps to 32 bits or fewer.
func (l Layout) EncodeFloat(rgba [4]ir.Float) []ir.Int {
	var values [4]ir.Value
	for i, c := range l.Channels {
		values[i] = ir.Value(rgba[i])
		if c.Kind.IsInteger() {
			values[i] = ir.Value(saturate(rgba[i], c.Kind.IsSigned()))
		}
	}
	return l.Encode(values)
}

// saturate is the 32-bit integer nearest to x.
func saturate(x ir.Float, signed bool) ir.Int {
	b := x.Builder()
	if signed {
		return ir.Select(x.GreaterEq(b.Float(1<<31)), b.Int(math.MaxInt32), zeroIfNaN(x).RoundToInt())
	}
	x = x.Max(b.Float(0))
	upper := ir.Select(x.GreaterEq(b.Float(1<<32)), b.Int(-1), x.AddConst(-1<<32).ToInt())
	return ir.Select(x.GreaterEq(b.Float(1<<31)), upper, x.RoundToInt())
}

func zeroIfNaN(x ir.Float) ir.Float { return ir.Select(x.IsNaN(), x.Const(0), x) }

// rounder, added to a number below 2²², rounds it and leaves the integer in the low bits.
// A signed number needs half as much again.
const rounder = 1 << 23

// encode returns the channel's bits, in their place in a word.
func (c Channel) encode(v ir.Value) ir.Int {
	x, n, b := ir.Float(v), ir.Int(v), ir.Int(v).Builder()
	largest, at := float32(c.largest()), c.Offset%32
	junk := uint32(0) // bits that may be set in n beside the channel's
	switch {
	case c.Kind == UNorm && c.Bits > 22:
		n = x.Clamp(b.Float(0), b.Float(1)).MulConst(largest).RoundToInt()
	case c.Kind == UNorm:
		n = ir.Int(x.Clamp(b.Float(0), b.Float(1)).MulAdd(b.Float(largest), b.Float(rounder)))
		junk = math.Float32bits(rounder)
	case c.Kind == SRGB:
		n = linearToSRGB(x.Clamp(b.Float(0), b.Float(1))).RoundToInt()
	case c.Kind == SNorm:
		n = ir.Int(zeroIfNaN(x).Clamp(b.Float(-1), b.Float(1)).MulAdd(b.Float(largest), b.Float(1.5*rounder)))
	case c.Kind == UScaled:
		n = x.Clamp(b.Float(0), b.Float(largest)).RoundToInt()
	case c.Kind == SScaled:
		n = zeroIfNaN(x).Clamp(b.Float(-largest-1), b.Float(largest)).RoundToInt()
	case c.Kind == UFloat:
		n = encodeSmallFloat(x, c.Bits-5)
	case c.Kind == SFloat && c.Bits == 16:
		n = x.Bits().AsFloat().ToHalf()
	case c.Kind == SFloat:
		return x.Bits()
	case c.Bits == 32:
		return n
	case c.Kind == UInt:
		n = n.MinU(b.Uint(c.largest()))
	default:
		n = n.Clamp(b.Uint(^c.largest()), b.Uint(c.largest()))
	}
	mask := uint32(1)<<c.Bits - 1
	if c.Kind.IsSigned() && !c.Kind.IsFloat() {
		junk = ^mask
	}
	if junk<<at != 0 {
		n = n.AndConst(mask)
	}
	return n.ShlConst(at)
}

func (c Channel) widen(v ir.Value) (low, high ir.Int) {
	n := ir.Int(v)
	switch c.Kind {
	case UInt:
		return n, n.Const(0)
	case SInt:
		return n, n.SarConst(31)
	}
	d := ir.Float(v).ToDouble()
	return d.Low, d.High
}

// encodeSmallFloat gives the unsigned float with five bits of exponent and m of mantissa.
// Negative numbers become 0, and finite ones stay finite.
func encodeSmallFloat(x ir.Float, m int) ir.Int {
	b, dropped, infinity := x.Builder(), 23-m, int32(31)<<m
	finite := x.Clamp(b.Float(0), b.Float(float32(int(1)<<16-1<<(15-m))))
	bits := ir.Int(finite)
	normal := bits.Add(bits.Field(dropped, 1)).AddConst(1<<(dropped-1) - 1 - (127-15)<<23).ShrConst(dropped)
	denormal := finite.MulConst(float32(int(1) << (14 + m))).RoundToInt()
	n := ir.Select(finite.Less(b.Float(1.0/(1<<14))), denormal, normal)
	n = ir.Select(x.Greater(b.Float(math.MaxFloat32)), b.Int(infinity), n)
	return ir.Select(x.IsNaN(), b.Int(infinity|1<<(m-1)), n)
}

// encodeShared follows Vulkan, "RGB to Shared Exponent Conversion".
func encodeShared(rgb ...ir.Float) ir.Int {
	b := rgb[0].Builder()
	for i, x := range rgb {
		rgb[i] = x.Clamp(b.Float(0), b.Float(511.0/512*(1<<16)))
	}
	// mantissa is floor(x / 2^(exponent - sharedBias) + ½), with no rounding on the way.
	mantissa := func(x ir.Float, exponent ir.Int) ir.Int {
		return x.Mul(powerOfTwo(b.Int(sharedBias + 1).Sub(exponent))).ToInt().AddConst(1).ShrConst(1)
	}
	largest := rgb[0].Max(rgb[1]).Max(rgb[2])
	exponent := ir.Int(largest).ShrConst(23).AddConst(16 - 127).Max(b.Int(0))
	exponent = exponent.Add(mantissa(largest, exponent).ShrConst(9))
	word := exponent.ShlConst(sharedExponentAt)
	for i, x := range rgb {
		word = word.Or(mantissa(x, exponent).ShlConst(9 * i))
	}
	return word
}
