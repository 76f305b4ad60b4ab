package numeric

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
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

// asInteger returns the bits of a float.
func asInteger(x Scalar) Scalar {
	low, high := x.Bits()
	return FromBits([...]Type{Float16: Int16, Float32: Int32, Float64: Int64}[x.Type], low, high)
}
