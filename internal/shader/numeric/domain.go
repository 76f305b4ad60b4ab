package numeric

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

// This file has the conditions under which SPIR-V leaves a result undefined. A NaN operand meets none that
// compares it: that is reported where it was born.

func operandIs(related func(x, y Scalar) ir.Bool, bound int64) formula {
	return test1(func(x Scalar) ir.Bool { return related(x, x.number(bound)) })
}

func magnitudeIs(related func(x, y Scalar) ir.Bool, bound int64) formula {
	return test1(func(x Scalar) ir.Bool { return related(abs(x), x.number(bound)) })
}

func boundsCross(below func(x, y Scalar) ir.Bool) formula {
	return each3(func(_, low, high Scalar) Scalar { return OfBool(below(high, low)) })
}

func divisorIsZero(_, y Scalar) ir.Bool { return isZero(y) }
func bothAreZero(x, y Scalar) ir.Bool   { return isZero(x).And(isZero(y)) }

func quotientIsUndefined(x, y Scalar) ir.Bool {
	lowest, _ := signed.limits(x.Type)
	return isZero(y).Or(Eq(x, Const(x.Builder(), x.Type, lowest)).And(Eq(y, y.number(-1))))
}

func powIsUndefined(x, y Scalar) ir.Bool {
	return isNegative(x).Or(isZero(x).And(lessEq(y, y.number(0))))
}

func exponentIsTooLarge(x, n Scalar) ir.Bool {
	most := [...]int32{Float16: 16, Float32: 128, Float64: 1024}[x.Type]
	return n.Index().Greater(x.Builder().Int(most))
}

func shiftIsTooLong(x, n Scalar) ir.Bool { return lessEqU(n.number(int64(x.Type.Width())), n) }

// fieldIsTooLong looks at the last two operands, the offset and the count.
func fieldIsTooLong(in *Instruction, dst []Scalar) []Scalar {
	base := in.Operands[0][0]
	end := base.Builder().Int(0)
	for _, operand := range in.Operands[len(in.Operands)-2:] {
		end = end.Add(MinU(operand[0], operand[0].number(0xff)).Uint()) // cut short, so that the sum cannot wrap
	}
	return append(dst, OfBool(end.GreaterU(end.Const(int32(base.Type.Width())))))
}

func lengthIsZero(in *Instruction, dst []Scalar) []Scalar {
	return append(dst, OfBool(isZero(norm(in.widened().Operands[0]))))
}

func isSingular(in *Instruction, dst []Scalar) []Scalar {
	m, _ := squareOf(in.widened().Operands[0])
	return append(dst, OfBool(isZero(m.determinant())))
}

// IsNotFinite holds for an infinity or a NaN.
func IsNotFinite(x Scalar) ir.Bool {
	if x.Type == Float32 {
		// As integers, the bits of an infinity and of every NaN are above those of the largest float.
		return ir.Int(x.Float().Abs()).Greater(x.Builder().Uint(math.Float32bits(math.MaxFloat32)))
	}
	return IsNaN(x).Or(IsInf(x))
}
