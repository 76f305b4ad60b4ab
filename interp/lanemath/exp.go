package lanemath

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

// Exp2 is 2ˣ, exactly for whole x. Results that would be denormal are zero.
func Exp2(x ir.Float) ir.Float {
	x = limit(x, -exponentBias, exponentBias+1) // whose powers have the bits of 0 and ∞
	whole := x.Floor()
	scale := ir.Int(whole.AddConst(rounder + exponentBias)).ShlConst(mantissaBits).AsFloat()
	return Polynomial(x.Sub(whole), 1, 0.693152964, 0.240147248, 0.0558549725, 0.00894809421, 0.00189672129).Mul(scale)
}

// Exp is eˣ.
func Exp(x ir.Float) ir.Float { return Exp2(x.MulConst(math.Log2E)) }

// logParts splits positive normal x into a power of two and a factor from √½ to √2, and returns the
// exponent and s·p = log₂ factor. s is NaN if x is negative or NaN, and infinite if x is.
func logParts(x ir.Float) (exponent, s, p ir.Float) {
	const rootHalfBits = 0x3f3504f3
	offset := ir.Int(x).AddConst(-rootHalfBits)
	factor := offset.AndConst(mantissaMask).AddConst(rootHalfBits).AsFloat()
	minusOne := x.Sqrt().MulAdd(x.Const(minNormal), x.Const(-1)) // exactly -1 unless x is special
	s = factor.Add(minusOne).Div(factor.AddConst(1))
	return offset.SarConst(mantissaBits).ToFloat(), s, Polynomial(s.Mul(s), 2.88539052, 0.961552978, 0.597297668)
}

// normalized returns x, times 2²⁴ if it is denormal, and the exponent that undoes that.
func normalized(x ir.Float, denormal ir.Bool) (scaled ir.Float, exponent ir.Float) {
	return ir.Select(denormal, x.MulConst(0x1p24), x), ir.Select(denormal, x.Const(-24), x.Const(0))
}

// Log2 is log₂ x, exactly at powers of two.
func Log2(x ir.Float) ir.Float {
	scaled, shift := normalized(x, x.Less(x.Const(minNormal)))
	exponent, s, p := logParts(scaled)
	return s.MulAdd(p, ir.Select(x.Eq(x.Const(0)), negativeInfinity(x), exponent.Add(shift)))
}

// Log is the natural logarithm of x.
func Log(x ir.Float) ir.Float { return Log2(x).MulConst(math.Ln2) }

// Pow is xʸ. It is exact for x = 0, x = 1, y = 0 and y = 1. A negative x gives NaN and a denormal one counts as
// zero, except for the constant exponents that become products.
func Pow(x, y ir.Float) ir.Float {
	if bits, ok := ir.Value(y).Constant(); ok {
		halves := 2 * math.Float32frombits(bits)
		if halves >= -maxHalves && halves <= maxHalves && halves == float32(int(halves)) {
			return powHalves(x, int(halves))
		}
	}
	exponent, s, p := logParts(x)
	// The logarithm of zero is kept finite, so that 0⁰ is 1.
	log := s.MulAdd(p, ir.Select(x.Less(x.Const(minNormal)), x.Const(-math.MaxFloat32), exponent))
	return ir.Select(y.Eq(y.Const(1)), x, Exp2(y.Mul(log)))
}

// maxHalves is twice the largest exponent for which products are quicker than the logarithm.
const maxHalves = 2048

// powHalves is x to the power of halves / 2, by repeated squaring.
func powHalves(x ir.Float, halves int) ir.Float {
	switch {
	case halves < 0:
		return x.Const(1).Div(powHalves(x, -halves))
	case halves == 0:
		return x.Const(1)
	case halves == 1:
		return x.Sqrt()
	case halves == 2:
		return x
	case halves%2 == 1:
		return powHalves(x, halves-1).Mul(x.Sqrt())
	case halves%4 == 2:
		return powHalves(x, halves-2).Mul(x)
	}
	root := powHalves(x, halves/2)
	return root.Mul(root)
}
