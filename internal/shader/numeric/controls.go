package numeric

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
)

// Controls are an entry point's execution modes for floats. The zero value keeps denormals, and rounds to nearest.
type Controls struct{ flushed, towardZero typeSet }

// Set obeys DenormFlushToZero or RoundingModeRTZ for floats of a width. Other modes change nothing.
func (c *Controls) Set(mode grammar.ExecutionMode, width uint32) {
	types := map[uint32]typeSet{16: 1 << Float16, 32: singles, 64: doubles}[width]
	switch mode {
	case grammar.ExecutionModeDenormFlushToZero:
		c.flushed |= types
	case grammar.ExecutionModeRoundingModeRTZ:
		c.towardZero |= types
	}
}

// Rounding returns the mode for results of type t that have no FPRoundingMode decoration.
func (c Controls) Rounding(t Type) grammar.FPRoundingMode {
	if c.towardZero.has(t) {
		return grammar.FPRoundingModeRTZ
	}
	return grammar.FPRoundingModeRTE
}

// Flush returns x, or a zero of its sign if it is a denormal of a type that is flushed.
func (c Controls) Flush(x Scalar) Scalar {
	if !c.flushed.has(x.Type) {
		return x
	}
	return flush(x)
}

func flush(x Scalar) Scalar {
	smallestNormal := [...]float64{Float16: 0x1p-14, Float32: 0x1p-126, Float64: 0x1p-1022}[x.Type]
	return Select(less(abs(x), x.real(smallestNormal)), Mul(x, x.number(0)), x)
}

// runFlushing is run with denormal operands and results flushed to zero.
func (r *rule) runFlushing(in *Instruction, dst []Scalar) []Scalar {
	if in.Controls.flushed == 0 || in.preservesBits() {
		return r.run(in, dst)
	}
	flushed := *in
	flushed.Operands = slices.Clone(in.Operands)
	for k, operand := range in.Operands {
		flushed.Operands[k] = make([]Scalar, len(operand))
		for i, x := range operand {
			flushed.Operands[k][i] = in.Controls.Flush(x)
		}
	}
	out := r.run(&flushed, dst)
	for i := len(dst); i < len(out); i++ {
		out[i] = in.Controls.Flush(out[i])
	}
	return out
}

func (in *Instruction) preservesBits() bool {
	return in.Op == grammar.OpBitcast || in.Op == grammar.OpTranspose ||
		in.GLSL == grammar.GLSLPackDouble2x32 || in.GLSL == grammar.GLSLUnpackDouble2x32
}

// unpackHalves is UnpackHalf2x16. Vulkan flushes its halves, though no operand or result has their type.
func unpackHalves(in *Instruction, dst []Scalar) []Scalar {
	return unpacking(Float16, func(half Scalar) Scalar {
		if in.Controls.flushed&shorter != 0 {
			half = flush(half)
		}
		return OfFloat(half.Float())
	})(in, dst)
}

// strictFormula returns what computes an instruction that is Strict, or nil if the usual formula does.
func strictFormula(instruction grammar.GLSL) formula {
	lesser, greater := breakingTies(Min, Or), breakingTies(Max, And)
	switch instruction {
	case grammar.GLSLFSign:
		return each1(func(x Scalar) Scalar { return Select(IsNaN(x), x.number(0), sign(x)) })
	case grammar.GLSLFMin, grammar.GLSLNMin:
		return each2(lesser)
	case grammar.GLSLFMax, grammar.GLSLNMax:
		return each2(greater)
	case grammar.GLSLFClamp, grammar.GLSLNClamp:
		return each3(func(x, low, high Scalar) Scalar { return lesser(greater(x, low), high) })
	}
	return nil
}

// breakingTies returns pick, except that it combines the bits of equal operands. Those differ only in zeros.
func breakingTies(pick, combine func(x, y Scalar) Scalar) func(x, y Scalar) Scalar {
	return func(x, y Scalar) Scalar {
		low, high := combine(asInteger(x), asInteger(y)).Bits()
		return Select(Eq(x, y), FromBits(x.Type, low, high), pick(x, y))
	}
}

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

// asInteger returns the bits of a float.
func asInteger(x Scalar) Scalar {
	low, high := x.Bits()
	return FromBits([...]Type{Float16: Int16, Float32: Int32, Float64: Int64}[x.Type], low, high)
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
