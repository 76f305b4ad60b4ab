package numeric

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
)

// towardZeroFormula returns what computes an instruction when results round toward zero. It is nil if the usual
// formula serves, because that is exact or Vulkan does not ask for correct rounding.
func towardZeroFormula(in *Instruction) formula {
	switch in.Op {
	case grammar.OpFAdd:
		return each2(addTowardZero)
	case grammar.OpFSub:
		return each2(subTowardZero)
	case grammar.OpFMul, grammar.OpVectorTimesScalar, grammar.OpMatrixTimesScalar:
		return each2(mulTowardZero)
	case grammar.OpFmaKHR:
		return each3(mulAddTowardZero)
	case grammar.OpDot:
		return func(in *Instruction, dst []Scalar) []Scalar {
			return append(dst, dotTowardZero(in.Operands[0], 1, in.Operands[1]))
		}
	case grammar.OpVectorTimesMatrix:
		return vectorTimesMatrix(dotTowardZero)
	case grammar.OpMatrixTimesVector, grammar.OpMatrixTimesMatrix, grammar.OpOuterProduct:
		return matrixProduct(dotTowardZero)
	case grammar.OpConvertSToF:
		return eachTo(floats, signed.toFloatTowardZero)
	case grammar.OpConvertUToF:
		return eachTo(floats, unsigned.toFloatTowardZero)
	}
	switch in.GLSL {
	case grammar.GLSLFma:
		return each3(func(x, y, z Scalar) Scalar { return addTowardZero(mulTowardZero(x, y), z) })
	case grammar.GLSLFract:
		return each1(func(x Scalar) Scalar { return subTowardZero(x, floor(x)) })
	case grammar.GLSLLdexp:
		return each2(ldexpTowardZero)
	}
	return nil
}

// stepTowardZero gives the next smaller magnitude where nearest was rounded away from zero. That takes an infinity
// to the largest finite value.
func stepTowardZero(nearest Scalar, roundedAway ir.Bool) Scalar {
	bits := asInteger(nearest)
	low, high := Select(roundedAway, Sub(bits, bits.number(1)), bits).Bits()
	return FromBits(nearest.Type, low, high)
}

func addTowardZero(x, y Scalar) Scalar {
	xIsSmaller := less(abs(x), abs(y))
	large, small := Select(xIsSmaller, y, x), Select(xIsSmaller, x, y)
	sum := Add(x, y)
	lost := Sub(small, Sub(sum, large)) // exactly, by Dekker's Fast2Sum
	return stepTowardZero(sum, isNegative(Select(isNegative(sum), neg(lost), lost)))
}

func subTowardZero(x, y Scalar) Scalar { return addTowardZero(x, neg(y)) }

func mulTowardZero(x, y Scalar) Scalar {
	product := Mul(x, y)
	lost := mulAdd(abs(x), abs(y), neg(abs(product))) // its sign is right even if it underflows to zero
	return stepTowardZero(product, isNegative(asInteger(lost)).AndNot(IsNaN(lost)))
}

// mulAddTowardZero is for halves and 32-bit floats, whose products are exact as doubles.
func mulAddTowardZero(x, y, z Scalar) Scalar {
	sum := addTowardZero(OfDouble(x.Double().Mul(y.Double())), OfDouble(z.Double()))
	return resizeFloat(sum, x.Type, grammar.FPRoundingModeRTZ)
}

func dotTowardZero(x []Scalar, stride int, y []Scalar) Scalar {
	sum := mulTowardZero(x[0], y[0])
	for i := 1; i < len(y); i++ {
		sum = addTowardZero(sum, mulTowardZero(x[i*stride], y[i]))
	}
	return sum
}

func ldexpTowardZero(x, n Scalar) Scalar {
	scaled := ldexp(x, n)
	if x.Type == Float16 {
		scaled = NarrowFloat(Float16, scaled.Float())
	}
	back := ldexp(scaled, OfInt(n.Index().Max(n.Builder().Int(-1<<30)).Neg()))
	return stepTowardZero(scaled, less(OfDouble(x.Double().Abs()), OfDouble(back.Double().Abs())))
}

// toFloatTowardZero clears the bits that the float cannot hold, which makes the conversion exact.
func (s signedness) toFloatTowardZero(x Scalar, to Type) Scalar {
	const largestHalf = 65504
	x = s.resize(x, max(x.Type, Int32))
	negative := x.Builder().Bool(false)
	if s {
		negative = isNegative(x)
	}
	magnitude := Select(negative, neg(x), x)
	if to == Float16 {
		magnitude = MinU(magnitude, x.number(largestHalf))
	}
	fractionBits := [...]int32{Float16: 10, Float32: 23, Float64: 52}[to]
	excess := highestBit(magnitude).AddConst(-fractionBits).Max(x.Builder().Int(0))
	exact := unsigned.toFloat(shl(shr(magnitude, excess), excess), to)
	return Select(negative, neg(exact), exact)
}
