package lanemath

import "github.com/spvrun/spvrun/interp/ir"

// Long is a 64-bit integer in each lane. Its methods are named as those of ir.Int, and agree with them
// on division by zero.
type Long struct{ Low, High ir.Int }

// ZeroExtend widens unsigned x.
func ZeroExtend(x ir.Int) Long { return Long{x, x.Const(0)} }

// SignExtend widens signed x.
func SignExtend(x ir.Int) Long { return Long{x, x.SarConst(31)} }

// SelectLong is yes in the lanes where c holds, and no in the others.
func SelectLong(c ir.Bool, yes, no Long) Long {
	return Long{ir.Select(c, yes.Low, no.Low), ir.Select(c, yes.High, no.High)}
}

// Const returns a constant from x's builder.
func (x Long) Const(n int64) Long { return Long{x.Low.Const(int32(n)), x.Low.Const(int32(n >> 32))} }

// Add is x + y.
func (x Long) Add(y Long) Long {
	low := x.Low.Add(y.Low)
	return Long{low, x.High.Add(y.High).Add(carry(x.Low, y.Low, low))}
}

// carry is 1 where x + y, which is sum, has wrapped. For a constant y the sign bits tell, which is quicker.
func carry(x, y, sum ir.Int) ir.Int {
	c, constant := y.Constant()
	switch {
	case !constant:
		return sum.LessU(x).ToInt()
	case c == 0:
		return y
	case c < signBit:
		return x.AndNot(sum).ShrConst(31)
	}
	return sum.AndNot(x).SarConst(31).AddConst(1)
}

// Sub is x - y.
func (x Long) Sub(y Long) Long {
	return Long{x.Low.Sub(y.Low), x.High.Sub(y.High).Sub(x.Low.LessU(y.Low).ToInt())}
}

// product is the whole product of two unsigned words.
func product(x, y ir.Int) Long { return Long{x.Mul(y), x.MulHighU(y)} }

// Mul is the low half of x × y.
func (x Long) Mul(y Long) Long {
	p := product(x.Low, y.Low)
	return Long{p.Low, x.Low.Mul(y.High).Add(x.High.Mul(y.Low)).Add(p.High)}
}

// MulHighU is the high half of the unsigned product.
func (x Long) MulHighU(y Long) Long {
	first := product(x.High, y.Low).Add(ZeroExtend(x.Low.MulHighU(y.Low)))
	second := product(x.Low, y.High).Add(ZeroExtend(first.Low))
	return product(x.High, y.High).Add(ZeroExtend(first.High)).Add(ZeroExtend(second.High))
}

// MulHigh is the high half of the signed product.
func (x Long) MulHigh(y Long) Long { return x.MulHighU(y).Sub(x.sign().And(y)).Sub(y.sign().And(x)) }

// sign is all ones where x is negative.
func (x Long) sign() Long {
	s := x.High.SarConst(31)
	return Long{s, s}
}

// withSign negates x where sign is all ones.
func (x Long) withSign(sign Long) Long { return x.Xor(sign).Sub(sign) }

// Abs is |x|.
func (x Long) Abs() Long { return x.withSign(x.sign()) }

// DivU is x / y.
func (x Long) DivU(y Long) Long {
	// The reciprocal errs low by more than all roundings together, so no estimate is too large.
	// The first leaves a quotient below 2¹⁶, and the second one below 2.
	reciprocal := x.Low.Builder().Double(1 - 0x1p-50).Div(y.ToDoubleU())
	q := Truncate(x.ToDoubleU().Mul(reciprocal))
	q = q.Add(ZeroExtend(x.Sub(q.Mul(y)).ToDoubleU().Mul(reciprocal).Trunc().LowWord()))
	q = q.Add(ZeroExtend(x.Sub(q.Mul(y)).LessU(y).Not().ToInt()))
	return SelectLong(y.Eq(y.Const(0)), y.Const(-1), q)
}

// Div is x / y rounded towards zero.
func (x Long) Div(y Long) Long { return x.Abs().DivU(y.Abs()).withSign(x.Xor(y).sign()) }

// And is x & y.
func (x Long) And(y Long) Long { return Long{x.Low.And(y.Low), x.High.And(y.High)} }

// Or is x | y.
func (x Long) Or(y Long) Long { return Long{x.Low.Or(y.Low), x.High.Or(y.High)} }

// Xor is x ^ y.
func (x Long) Xor(y Long) Long { return Long{x.Low.Xor(y.Low), x.High.Xor(y.High)} }

// Shl is x << (n mod 64).
func (x Long) Shl(n ir.Int) Long {
	low := x.Low.Shl(n)
	carried := x.Low.ShrConst(1).Shr(n.Not()) // by 32 − n, in two steps since that may be 32
	return SelectLong(n.AndConst(32).NonZero(), Long{n.Const(0), low}, Long{low, x.High.Shl(n).Or(carried)})
}

// Shr is x >> (n mod 64), shifting zeros in.
func (x Long) Shr(n ir.Int) Long { return x.shiftRight(n, x.High.Shr(n), n.Const(0)) }

// Sar is x >> (n mod 64), shifting the sign in.
func (x Long) Sar(n ir.Int) Long { return x.shiftRight(n, x.High.Sar(n), x.High.SarConst(31)) }

func (x Long) shiftRight(n, high, fill ir.Int) Long {
	carried := x.High.ShlConst(1).Shl(n.Not())
	return SelectLong(n.AndConst(32).NonZero(), Long{high, fill}, Long{x.Low.Shr(n).Or(carried), high})
}

// Eq is x == y.
func (x Long) Eq(y Long) ir.Bool { return x.Low.Eq(y.Low).And(x.High.Eq(y.High)) }

// Less is x < y.
func (x Long) Less(y Long) ir.Bool { return x.High.Less(y.High).Or(x.lessInLowWord(y)) }

// LessU is x < y.
func (x Long) LessU(y Long) ir.Bool { return x.High.LessU(y.High).Or(x.lessInLowWord(y)) }

func (x Long) lessInLowWord(y Long) ir.Bool { return x.High.Eq(y.High).And(x.Low.LessU(y.Low)) }

// ToDouble is the double nearest to signed x.
func (x Long) ToDouble() ir.Double { return x.overLowWord(x.High.ToDouble()) }

// ToDoubleU is the double nearest to unsigned x.
func (x Long) ToDoubleU() ir.Double { return x.overLowWord(x.High.ToDoubleU()) }

func (x Long) overLowWord(high ir.Double) ir.Double {
	return high.MulAdd(x.Low.Builder().Double(0x1p32), x.Low.ToDoubleU())
}

// ToFloatU is the float nearest to unsigned x.
func (x Long) ToFloatU() ir.Float {
	// Folding the bits that a double may lack into one sticky bit keeps it from rounding twice.
	const lost = 1<<11 - 1
	sticky := x.Low.Or(x.Low.AndConst(lost).AddConst(lost)).AndConst(^uint32(lost))
	return Long{ir.Select(x.High.ShrConst(21).NonZero(), sticky, x.Low), x.High}.ToDoubleU().ToFloat()
}

// ToFloat is the float nearest to signed x.
func (x Long) ToFloat() ir.Float {
	return ir.Int(x.Abs().ToFloatU()).Or(x.High.AndConst(signBit)).AsFloat()
}

// Truncate rounds x towards zero. The result must lie from -2⁶³ to 2⁶⁴ − 1, and is taken modulo 2⁶⁴.
func Truncate(x ir.Double) Long {
	b, whole := x.Low.Builder(), x.Trunc()
	high := whole.Mul(b.Double(0x1p-32)).Floor()
	return Long{high.MulAdd(b.Double(-0x1p32), whole).LowWord(), high.LowWord()}
}
