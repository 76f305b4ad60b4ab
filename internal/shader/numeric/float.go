package numeric

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
	"github.com/spvrun/spvrun/spirv"
)

func mapFloat(x Scalar, float func(ir.Float) ir.Float, double func(ir.Double) ir.Double) Scalar {
	if x.Type == Float64 {
		return OfDouble(double(x.Double()))
	}
	return NarrowFloat(x.Type, float(x.Float()))
}

func floor(x Scalar) Scalar     { return mapFloat(x, ir.Float.Floor, ir.Double.Floor) }
func ceil(x Scalar) Scalar      { return mapFloat(x, ir.Float.Ceil, ir.Double.Ceil) }
func trunc(x Scalar) Scalar     { return mapFloat(x, ir.Float.Trunc, ir.Double.Trunc) }
func roundEven(x Scalar) Scalar { return mapFloat(x, ir.Float.RoundEven, ir.Double.RoundEven) }
func sqrt(x Scalar) Scalar      { return mapFloat(x, ir.Float.Sqrt, ir.Double.Sqrt) }

func fract(x Scalar) Scalar       { return Sub(x, floor(x)) }
func inverseSqrt(x Scalar) Scalar { return div(x.number(1), sqrt(x)) }

// mulAdd is x × y + z, rounded once. Halves go through doubles, which hold every bit that can matter.
func mulAdd(x, y, z Scalar) Scalar {
	if x.Type == Float32 {
		return OfFloat(x.Float().MulAdd(y.Float(), z.Float()))
	}
	return resizeFloat(OfDouble(x.Double().MulAdd(y.Double(), z.Double())), x.Type, grammar.FPRoundingModeRTE)
}

// The remainders round their product, so that a quotient that rounded up to a whole number tends to leave
// zero and not a small value of the wrong sign.
func floatRem(x, y Scalar) Scalar { return Sub(x, Mul(y, trunc(div(x, y)))) }
func floatMod(x, y Scalar) Scalar { return Sub(x, Mul(y, floor(div(x, y)))) }

// scaling multiplies by a constant that is rounded to the type of the operand, as Vulkan defines radians and degrees.
func scaling(factor float64) func(Scalar) Scalar {
	return func(x Scalar) Scalar { return Mul(x, x.real(factor)) }
}

// mix is x × (1 − a) + y × a, exactly at both ends.
func mix(x, y, a Scalar) Scalar { return mulAdd(y, a, mulAdd(neg(x), a, x)) }

func step(edge, x Scalar) Scalar { return Select(less(x, edge), x.number(0), x.number(1)) }

func smoothStep(edge0, edge1, x Scalar) Scalar {
	t := clamp(div(Sub(x, edge0), Sub(edge1, edge0)), x.number(0), x.number(1))
	return Mul(Mul(t, t), mulAdd(t, x.number(-2), x.number(3)))
}

func pow(x, y Scalar) Scalar   { return OfFloat(lanemath.Pow(x.Float(), y.Float())) }
func atan2(y, x Scalar) Scalar { return OfFloat(lanemath.Atan2(y.Float(), x.Float())) }

// modf gives two parts with x's sign, even where they are zero.
func modf(in *Instruction, i int) (fraction, integer Scalar) {
	x := in.Operands[0][i]
	magnitude := Select(IsInf(x), x.number(0), fract(abs(x)))
	return Select(isZero(x), x, Select(isNegative(x), neg(magnitude), magnitude)), trunc(x)
}

func frexp(in *Instruction, i int) (fraction, exponent Scalar) {
	to := Int32
	t := in.Result
	if t.Kind == spirv.Struct && len(t.Members) == 2 && TypeOf(t.Members[1].Type).IsInt() {
		to = TypeOf(t.Members[1].Type)
	}
	x := in.Operands[0][i]
	if x.Type == Float64 {
		f, n := lanemath.FrexpDouble(x.Double())
		return OfDouble(f), signed.resize(OfInt(n), to)
	}
	f, n := lanemath.Frexp(x.Float())
	return OfFloat(f), signed.resize(OfInt(n), to)
}

func ldexp(x, n Scalar) Scalar {
	if x.Type == Float64 {
		return OfDouble(lanemath.LdexpDouble(x.Double(), n.Index()))
	}
	return OfFloat(lanemath.Ldexp(x.Float(), n.Index()))
}
