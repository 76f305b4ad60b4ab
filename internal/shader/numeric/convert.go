package numeric

import (
	"math"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
)

// bounds returns the lowest value of an integer type, and one more than the highest. Both are exact as floats.
func (s signedness) bounds(t Type) (low, end float64) {
	half := float64(uint64(1) << (t.Width() - 1))
	if s {
		return -half, half
	}
	return 0, 2 * half
}

// fromFloat rounds x towards zero and saturates. A NaN gives zero.
func (s signedness) fromFloat(x Scalar, to Type) Scalar {
	if s == unsigned && to == Int32 && x.Type == Float32 {
		return OfInt(floatToUint(x.Float()))
	}
	var n Scalar
	if x.Type == Float64 || to == Int64 {
		n = s.resize(OfLong(lanemath.Truncate(x.Double())), to)
	} else {
		n = ofWord(to, x.Float().ToInt())
	}
	b := x.Builder()
	low, end := s.bounds(to)
	lowest, highest := s.limits(to)
	if x.Type != Float32 || to != Int32 { // where ToInt has given the lowest value already
		n = Select(less(x, x.real(low)), Const(b, to, lowest), n)
	}
	return Select(IsNaN(x), n.number(0), Select(lessEq(x.real(end), x), Const(b, to, highest), n))
}

func floatToUint(x ir.Float) ir.Int {
	x = x.Max(x.Const(0))
	wrapped := x.AddConst(-0x1p32).Min(x.Const(-1))
	return ir.Select(x.Less(x.Const(0x1p31)), x, wrapped).ToInt()
}

// cannotHold is true where x, rounded towards zero, is not a value of the integer type.
func (s signedness) cannotHold(x Scalar, to Type) Scalar {
	if x.Type == Float16 {
		x = OfFloat(x.Float())
	}
	low, end := s.bounds(to)
	return OfBool(lessEq(x.real(low), trunc(x)).And(less(x, x.real(end))).Not())
}

// toFloat rounds an integer to nearest. One that a 32-bit float cannot hold is beyond every half,
// so going through it rounds once.
func (s signedness) toFloat(x Scalar, to Type) Scalar {
	switch {
	case x.Type == Int64 && to == Float64:
		return OfDouble(bySign(s, lanemath.Long.ToDouble, lanemath.Long.ToDoubleU)(x.Long()))
	case x.Type == Int64:
		return NarrowFloat(to, bySign(s, lanemath.Long.ToFloat, lanemath.Long.ToFloatU)(x.Long()))
	case to == Float64:
		return OfDouble(bySign(s, ir.Int.ToDouble, ir.Int.ToDoubleU)(s.word(x)))
	case x.Type == Int32 && s == unsigned:
		return NarrowFloat(to, x.Uint().ToFloatU())
	}
	return NarrowFloat(to, s.word(x).ToFloat())
}

func bySign[T any](s signedness, ifSigned, ifUnsigned T) T {
	if s {
		return ifSigned
	}
	return ifUnsigned
}

// Convert returns a float as the nearest of another float type, or extends or cuts an integer to another width.
func Convert(x Scalar, to Type, isSigned bool) Scalar {
	if x.Type.IsFloat() {
		return resizeFloat(x, to, grammar.FPRoundingModeRTE)
	}
	return signedness(isSigned).resize(x, to)
}

func convertFloat(in *Instruction, i int) Scalar {
	return resizeFloat(in.Operands[0][i], TypeOf(in.Result), in.Rounding)
}

func resizingFloat(to Type) func(Scalar) Scalar {
	return func(x Scalar) Scalar { return resizeFloat(x, to, grammar.FPRoundingModeRTE) }
}

// resizeFloat converts between float types, rounding once.
func resizeFloat(x Scalar, to Type, mode grammar.FPRoundingMode) Scalar {
	switch {
	case x.Type == to:
		return x
	case x.Type == Float64 && to == Float16:
		x = roundToOdd(x)
	}
	nearest := NarrowFloat(to, x.Float())
	if to > x.Type || mode == grammar.FPRoundingModeRTE {
		return nearest
	}
	back, away := NarrowFloat(x.Type, nearest.Float()), x.Builder().Bool(false)
	switch mode {
	case grammar.FPRoundingModeRTP:
		away = isNegative(x).Not()
	case grammar.FPRoundingModeRTN:
		away = isNegative(x)
	}
	// Neighbouring magnitudes have neighbouring bits, up to infinity.
	bits, _ := nearest.Bits()
	up, down := less(abs(back), abs(x)).And(away), less(abs(x), abs(back)).AndNot(away)
	return FromBits(to, bits.Add(up.ToInt()).Sub(down.ToInt()), ir.Int{})
}

// roundToOdd narrows a double to a float whose last bit records any loss, so that it can be rounded again.
func roundToOdd(x Scalar) Scalar {
	cut := resizeFloat(x, Float32, grammar.FPRoundingModeRTZ)
	inexact := lessOrGreater(OfDouble(cut.Double()), x)
	return OfFloat(cut.Uint().Or(inexact.ToInt()).AsFloat())
}

// quantizeToHalf rounds to a half's precision. What is too small for a normal half becomes a signed zero.
func quantizeToHalf(x Scalar) Scalar {
	const minNormalHalf = 0x1p-14
	rounded := x.Float().ToHalf().HalfToFloat()
	return OfFloat(ir.Select(rounded.Abs().Less(rounded.Const(minNormalHalf)), rounded.MulConst(0), rounded))
}

// split appends x's bits as scalars of a type that is no wider, lowest first.
func split(dst []Scalar, x Scalar, to Type) []Scalar {
	low, high := x.Bits()
	if to.Width() == x.Type.Width() {
		return append(dst, FromBits(to, low, high))
	}
	for at := 0; at < x.Type.Width(); at += to.Width() {
		word := low
		if at >= 32 {
			word = high
		}
		if at%32 != 0 {
			word = word.ShrConst(at)
		}
		dst = append(dst, FromBits(to, word, ir.Int{}))
	}
	return dst
}

// join is the inverse of split, for parts that are narrower than to.
func join(parts []Scalar, to Type) Scalar {
	var joined [2]ir.Int
	for i, part := range parts {
		at := i * part.Type.Width()
		bits, _ := part.Bits()
		if at%32 != 0 {
			bits = joined[at/32].Or(bits.ShlConst(at))
		}
		joined[at/32] = bits
	}
	return FromBits(to, joined[0], joined[1])
}

func bitcast(in *Instruction, dst []Scalar) []Scalar {
	return reinterpret(dst, in.Operands[0], TypeOf(in.Result))
}

// Reinterpret returns the bits of scalars as those of another type, lowest first. They must fill a whole number.
func Reinterpret(scalars []Scalar, to Type) []Scalar { return reinterpret(nil, scalars, to) }

func reinterpret(dst, from []Scalar, to Type) []Scalar {
	n := to.Width() / from[0].Type.Width()
	if n <= 1 {
		for _, x := range from {
			dst = split(dst, x, to)
		}
		return dst
	}
	if len(from)%n == 0 {
		for ; len(from) > 0; from = from[n:] {
			dst = append(dst, join(from[:n], to))
		}
	}
	return dst
}

// packing makes a word of count components, each narrowed by narrow.
func packing(count int, narrow func(Scalar) Scalar) formula {
	parts := each1(narrow)
	return func(in *Instruction, dst []Scalar) []Scalar {
		if len(in.Operands[0]) != count {
			return dst
		}
		return append(dst, join(parts(in, nil), Int32))
	}
}

// unpacking splits a word into parts, and widens each.
func unpacking(part Type, widen func(Scalar) Scalar) formula {
	return func(in *Instruction, dst []Scalar) []Scalar {
		if len(in.Operands[0]) != 1 {
			return dst
		}
		for _, x := range split(nil, in.Operands[0][0], part) {
			dst = append(dst, widen(x))
		}
		return dst
	}
}

// normalize returns the function that maps [0, 1] or [-1, 1] onto an integer type. A NaN gives zero.
func (s signedness) normalize(to Type) func(Scalar) Scalar {
	low, end := s.bounds(to)
	return func(x Scalar) Scalar {
		unit := clamp(Select(IsNaN(x), x.number(0), x), x.real(math.Max(low, -1)), x.number(1))
		return ofWord(to, unit.Float().MulConst(float32(end-1)).RoundToInt())
	}
}

// denormalize is the inverse of normalize.
func (s signedness) denormalize(x Scalar) Scalar {
	_, end := s.bounds(x.Type)
	f := s.toFloat(x, Float32)
	f = div(f, f.real(end-1))
	if s {
		return quickMax(f, f.number(-1))
	}
	return f
}
