package ir

import "math/bits"

// Int is a 32-bit integer in each lane. Arithmetic wraps. Where the sign matters, methods are signed
// unless their name ends in U.
type Int Value

// Builder returns the builder that made x.
func (x Int) Builder() *Builder { return x.b }

// Const returns a constant from x's builder.
func (x Int) Const(n int32) Int { return x.b.Int(n) }

// Constant returns x if it was built from constants alone.
func (x Int) Constant() (uint32, bool) { return Value(x).Constant() }

// Add is x + y.
func (x Int) Add(y Int) Int { return binary[Int](OpAdd, x, y) }

// AddConst is x + n.
func (x Int) AddConst(n int32) Int { return x.Add(x.Const(n)) }

// Sub is x - y.
func (x Int) Sub(y Int) Int { return binary[Int](OpSub, x, y) }

// Neg is -x.
func (x Int) Neg() Int { return x.Const(0).Sub(x) }

// Abs is |x|.
func (x Int) Abs() Int { return x.Max(x.Neg()) }

// Mul is the low word of x × y.
func (x Int) Mul(y Int) Int { return binary[Int](OpMul, x, y) }

// MulConst is x × n.
func (x Int) MulConst(n int32) Int { return x.Mul(x.Const(n)) }

// MulHighU is the high word of the unsigned product.
func (x Int) MulHighU(y Int) Int { return binary[Int](OpMulHighU, x, y) }

// MulHigh is the high word of the signed product.
func (x Int) MulHigh(y Int) Int {
	return x.MulHighU(y).Sub(x.SarConst(31).And(y)).Sub(y.SarConst(31).And(x))
}

// DivU is x / y, and all ones where y is 0. It is quick for a constant y.
func (x Int) DivU(y Int) Int { return binary[Int](opDivU, x, y) }

// RemU is x % y, and x where y is 0.
func (x Int) RemU(y Int) Int {
	if n, ok := y.powerOfTwo(); ok {
		return x.AndConst(1<<n - 1)
	}
	return x.Sub(x.DivU(y).Mul(y))
}

// powerOfTwo returns n if x is the positive constant 2ⁿ.
func (x Int) powerOfTwo() (n int, ok bool) {
	c, ok := x.Constant()
	return bits.TrailingZeros32(c), ok && int32(c) > 0 && c&(c-1) == 0
}

// Div is x / y rounded towards zero. Where y is 0 it is -1, or 1 for a negative x.
func (x Int) Div(y Int) Int {
	if n, ok := y.powerOfTwo(); ok {
		return x.Add(x.SarConst(31).AndConst(1<<n - 1)).SarConst(n)
	}
	sign := x.Xor(y).SarConst(31)
	return x.Abs().DivU(y.Abs()).Xor(sign).Sub(sign)
}

// Rem is the remainder with the sign of x, and x where y is 0.
func (x Int) Rem(y Int) Int { return x.Sub(x.Div(y).Mul(y)) }

// Mod is the remainder with the sign of y, and x where y is 0.
func (x Int) Mod(y Int) Int {
	if _, ok := y.powerOfTwo(); ok {
		return x.RemU(y)
	}
	r, zero := x.Rem(y), x.Const(0)
	return Select(r.NotEq(zero).And(r.Xor(y).Less(zero)), r.Add(y), r)
}

// And is x & y.
func (x Int) And(y Int) Int { return binary[Int](OpAnd, x, y) }

// AndConst is x & mask.
func (x Int) AndConst(mask uint32) Int { return x.And(x.b.Uint(mask)) }

// AndNot is x &^ y.
func (x Int) AndNot(y Int) Int { return binary[Int](OpAndNot, x, y) }

// Or is x | y.
func (x Int) Or(y Int) Int { return binary[Int](OpOr, x, y) }

// Xor is x ^ y.
func (x Int) Xor(y Int) Int { return binary[Int](OpXor, x, y) }

// Not is ^x.
func (x Int) Not() Int { return x.Xor(x.Const(-1)) }

// Shl is x << (n mod 32).
func (x Int) Shl(n Int) Int { return binary[Int](OpShl, x, n.AndConst(31)) }

// Shr is x >> (n mod 32), shifting zeros in.
func (x Int) Shr(n Int) Int { return binary[Int](OpShr, x, n.AndConst(31)) }

// Sar is x >> (n mod 32), shifting the sign in.
func (x Int) Sar(n Int) Int { return binary[Int](OpSar, x, n.AndConst(31)) }

// ShlConst is Shl by a constant.
func (x Int) ShlConst(n int) Int { return binary[Int](OpShl, x, x.Const(int32(n&31))) }

// ShrConst is Shr by a constant.
func (x Int) ShrConst(n int) Int { return binary[Int](OpShr, x, x.Const(int32(n&31))) }

// SarConst is Sar by a constant.
func (x Int) SarConst(n int) Int { return binary[Int](OpSar, x, x.Const(int32(n&31))) }

// Field is the width bits of x from bit at, zero-extended. A whole byte takes one instruction.
func (x Int) Field(at, width int) Int { return x.ShrConst(at).AndConst(uint32(1<<uint64(width) - 1)) }

// SignedField is Field, sign-extended.
func (x Int) SignedField(at, width int) Int { return x.ShlConst(32 - at - width).SarConst(32 - width) }

// DotBytes is the sum of the products of the four bytes of x and y, each of which is signed or not.
func (x Int) DotBytes(xSigned bool, y Int, ySigned bool) Int {
	xEven, xOdd := x.widenBytes(xSigned)
	yEven, yOdd := y.widenBytes(ySigned)
	return binary[Int](OpDotHalves, xEven, yEven).Add(binary[Int](OpDotHalves, xOdd, yOdd))
}

// widenBytes returns bytes 0 and 2 as halves, and bytes 1 and 3.
func (x Int) widenBytes(signed bool) (even, odd Int) {
	const evenBytes = 0x00ff00ff
	if signed {
		return unary[Int](OpOddBytes, x.ShlConst(8)), unary[Int](OpOddBytes, x)
	}
	return x.AndConst(evenBytes), x.ShrConst(8).AndConst(evenBytes)
}

// Min is the smaller of x and y.
func (x Int) Min(y Int) Int { return binary[Int](OpMin, x, y) }

// Max is the larger of x and y.
func (x Int) Max(y Int) Int { return binary[Int](OpMax, x, y) }

// MinU is the smaller of x and y.
func (x Int) MinU(y Int) Int { return binary[Int](OpMinU, x, y) }

// MaxU is the larger of x and y.
func (x Int) MaxU(y Int) Int { return binary[Int](OpMaxU, x, y) }

// Clamp is min(max(x, low), high).
func (x Int) Clamp(low, high Int) Int { return x.Max(low).Min(high) }

// Eq is x == y.
func (x Int) Eq(y Int) Bool { return binary[Bool](OpEq, x, y) }

// NotEq is x != y.
func (x Int) NotEq(y Int) Bool { return binary[Bool](OpNe, x, y) }

// NonZero is x != 0.
func (x Int) NonZero() Bool { return x.NotEq(x.Const(0)) }

// Less is x < y.
func (x Int) Less(y Int) Bool { return binary[Bool](OpLt, x, y) }

// LessEq is x <= y.
func (x Int) LessEq(y Int) Bool { return binary[Bool](OpLe, x, y) }

// Greater is x > y.
func (x Int) Greater(y Int) Bool { return y.Less(x) }

// GreaterEq is x >= y.
func (x Int) GreaterEq(y Int) Bool { return y.LessEq(x) }

// LessU is x < y.
func (x Int) LessU(y Int) Bool { return binary[Bool](OpLtU, x, y) }

// LessEqU is x <= y.
func (x Int) LessEqU(y Int) Bool { return binary[Bool](OpLeU, x, y) }

// GreaterU is x > y.
func (x Int) GreaterU(y Int) Bool { return y.LessU(x) }

// GreaterEqU is x >= y.
func (x Int) GreaterEqU(y Int) Bool { return y.LessEqU(x) }

// ToFloat is the float nearest to signed x.
func (x Int) ToFloat() Float { return unary[Float](OpIntToF, x) }

// ToFloatU is the float nearest to unsigned x.
func (x Int) ToFloatU() Float { return unary[Float](opUintToF, x) }

// AsFloat is the float that has x's bits.
func (x Int) AsFloat() Float { return Float(x) }

// HalfToFloat widens the 16-bit float in x's low half. A NaN becomes quiet.
func (x Int) HalfToFloat() Float { return unary[Float](OpHalfToF, x) }
