package lanemath

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

// π as the sum of two floats.
const (
	piHigh = 0x1.921fb6p1
	piLow  = math.Pi - piHigh
)

// reduce returns x − n·step·π for the nearest whole n, and n's lowest bit as a sign bit.
// It holds while |n| < 2²².
func reduce(x ir.Float, step float32) (rest ir.Float, odd ir.Int) {
	rounded := x.MulAdd(x.Const(1/math.Pi/step), x.Const(rounder))
	n := rounded.AddConst(-rounder)
	rest = n.MulAdd(x.Const(-piHigh*step), x)
	return n.MulAdd(x.Const(-piLow*step), rest), ir.Int(rounded).ShlConst(31)
}

// sinNearZero is sin x for |x| ≤ π/2, and within ±1 for any finite x.
func sinNearZero(x ir.Float) ir.Float {
	return limit(oddSeries(x, -0.166666582, 0.00833303016, -0.000198068476, 2.59949456e-06), -1, 1)
}

// cosNearZero is the same for cos x. Its polynomial never exceeds 1.
func cosNearZero(x ir.Float) ir.Float {
	return x.Const(-1).Max(Polynomial(x.Mul(x), 1, -0.5, 0.041666653, -0.00138885097, 2.47654152e-05, -2.61144436e-07))
}

// Sin is the sine of x. Past |x| = 10⁷, where floats are a radian apart, it is only some value within ±1.
func Sin(x ir.Float) ir.Float {
	rest, odd := reduce(x, 1)
	return sinNearZero(ir.Int(rest).Xor(odd).AsFloat())
}

// Cos is the cosine of x, over the same range as Sin, with which it shares its first steps.
func Cos(x ir.Float) ir.Float {
	rest, odd := reduce(x, 1)
	return cosNearZero(rest).Mul(signedOne(odd))
}

// Tan is the tangent of x.
func Tan(x ir.Float) ir.Float {
	rest, odd := reduce(x, 0.5)
	sin, cos, turned := sinNearZero(rest), cosNearZero(rest), odd.NonZero()
	return ir.Select(turned, cos.Neg(), sin).Div(ir.Select(turned, sin, cos))
}

// Asin is the arc sine of x.
func Asin(x ir.Float) ir.Float {
	// Above ½, asin a = π/2 − 2 asin √((1 − a) / 2).
	a, half := x.Abs(), x.Const(0.5)
	far := a.Greater(half)
	angle := oddSeries(ir.Select(far, a.Neg().MulAdd(half, half).Sqrt(), a), 0.16665563, 0.0754094049,
		0.0400069021, 0.0500113703)
	return withSignOf(ir.Select(far, angle.MulAdd(x.Const(-2), x.Const(math.Pi/2)), angle), x)
}

// Acos is the arc cosine of x.
func Acos(x ir.Float) ir.Float {
	a := x.Abs()
	ratio := Polynomial(a, math.Pi/2, -0.214591622, 0.0888100788, -0.0489973687, 0.0272347089,
		-0.0114202313, 0.0023818058)
	angle := x.Const(1).Sub(a).Sqrt().Mul(ratio)
	return ir.Select(x.Less(x.Const(0)), x.Const(math.Pi).Sub(angle), angle)
}

// octantAngle is atan ratio for a ratio from 0 to 1, or atan (1 / ratio) where steep holds.
func octantAngle(ratio ir.Float, steep ir.Bool) ir.Float {
	angle := oddSeries(ratio, -0.333284914, 0.198978662, -0.135445446, 0.0848404244, -0.0377961732, 0.00810618512)
	return ir.Select(steep, ratio.Const(math.Pi/2).Sub(angle), angle)
}

// Atan is the arc tangent of x.
func Atan(x ir.Float) ir.Float {
	a, one := x.Abs(), x.Const(1)
	return withSignOf(octantAngle(one.Div(a).Min(a), a.Greater(one)), x)
}

// Atan2 is the angle of the point (x, y), with the special values of math.Atan2.
func Atan2(y, x ir.Float) ir.Float {
	ax, ay, zero := x.Abs(), y.Abs(), x.Const(0)
	diagonal := ir.Select(ax.Eq(zero), zero, x.Const(1)) // stands in for 0/0 and ∞/∞
	angle := octantAngle(ir.Select(ax.Eq(ay), diagonal, ax.Min(ay).Div(ay.Max(ax))), ay.Greater(ax))
	behind := ir.Int(x).Less(ir.Int(zero))
	return withSignOf(ir.Select(behind, x.Const(math.Pi).Sub(angle), angle), y)
}
