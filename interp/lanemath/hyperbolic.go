package lanemath

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

// halfExps returns e^|x| / 2 and e^-|x| / 2. Halving first puts off overflow as long as possible.
func halfExps(x ir.Float) (rising, falling ir.Float) {
	rising = Exp2(x.Abs().MulAdd(x.Const(math.Log2E), x.Const(-1)))
	return rising, x.Const(0.25).Div(rising)
}

// oddFunction is magnitude with x's sign, but an odd series for |x| < reach, where closed forms cancel.
func oddFunction(x, magnitude ir.Float, reach float32, series ...float32) ir.Float {
	a := x.Abs()
	return withSignOf(ir.Select(a.Less(x.Const(reach)), oddSeries(a, series...), magnitude), x)
}

// taylorReach is how far four terms of the Taylor series below are as good as the closed forms.
const taylorReach = 0.22

// Sinh is the hyperbolic sine of x.
func Sinh(x ir.Float) ir.Float {
	rising, falling := halfExps(x)
	return oddFunction(x, rising.Sub(falling), 1, 0.166667163, 0.00833027437, 0.000203728327)
}

// Cosh is the hyperbolic cosine of x.
func Cosh(x ir.Float) ir.Float {
	rising, falling := halfExps(x)
	return rising.Add(falling)
}

// Tanh is the hyperbolic tangent of x.
func Tanh(x ir.Float) ir.Float {
	gap := x.Const(2).Div(Exp2(x.Abs().MulConst(2 * math.Log2E)).AddConst(1))
	return oddFunction(x, x.Const(1).Sub(gap), taylorReach, -1.0/3, 2.0/15, -17.0/315)
}

// logOfRootSum is log(x + √square), for a square of x² ± 1, which may have overflowed.
func logOfRootSum(x, square ir.Float) ir.Float {
	huge := x.Greater(x.Const(0x1p60))
	return Log(ir.Select(huge, x, x.Add(square.Sqrt()))).Add(ir.Select(huge, x.Const(math.Ln2), x.Const(0)))
}

// Asinh is the inverse of Sinh.
func Asinh(x ir.Float) ir.Float {
	return oddFunction(x, logOfRootSum(x.Abs(), x.MulAdd(x, x.Const(1))), taylorReach, -1.0/6, 3.0/40, -15.0/336)
}

// Acosh is the inverse of Cosh.
func Acosh(x ir.Float) ir.Float {
	// x·|x| makes the root NaN for every x below 1.
	return logOfRootSum(x, x.MulAdd(x.Abs(), x.Const(-1)))
}

// Atanh is the inverse of Tanh.
func Atanh(x ir.Float) ir.Float {
	a, one := x.Abs(), x.Const(1)
	return oddFunction(x, Log2(one.Add(a).Div(one.Sub(a))).MulConst(math.Ln2/2), taylorReach, 1.0/3, 1.0/5, 1.0/7)
}
