package numeric

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
)

// bitwise applies an operation that treats every bit alike, so that its result needs no narrowing.
func bitwise(x, y Scalar, truth func(x, y ir.Bool) ir.Bool, word func(x, y ir.Int) ir.Int) Scalar {
	if x.Type == Bool {
		return OfBool(truth(x.Bool(), y.Bool()))
	}
	x.Low = ir.Value(word(x.Uint(), y.Uint()))
	if x.Type.Wide() {
		x.High = ir.Value(word(ir.Int(x.High), ir.Int(y.High)))
	}
	return x
}

// And is x & y, for integers or truth values.
func And(x, y Scalar) Scalar { return bitwise(x, y, ir.Bool.And, ir.Int.And) }

// Or is x | y.
func Or(x, y Scalar) Scalar { return bitwise(x, y, ir.Bool.Or, ir.Int.Or) }

// Xor is x ^ y.
func Xor(x, y Scalar) Scalar { return bitwise(x, y, ir.Bool.Xor, ir.Int.Xor) }

func not(x Scalar) Scalar { return Xor(x, x.number(-1)) }

// A shift moves x by n modulo its width.
type shift func(x Scalar, n ir.Int) Scalar

func shl(x Scalar, n ir.Int) Scalar { return shiftBy(x, n, unsigned, ir.Int.Shl, lanemath.Long.Shl) }
func shr(x Scalar, n ir.Int) Scalar { return shiftBy(x, n, unsigned, ir.Int.Shr, lanemath.Long.Shr) }
func sar(x Scalar, n ir.Int) Scalar { return shiftBy(x, n, signed, ir.Int.Sar, lanemath.Long.Sar) }

func shiftBy(x Scalar, n ir.Int, s signedness, word func(x, n ir.Int) ir.Int,
	long func(lanemath.Long, ir.Int) lanemath.Long) Scalar {
	if x.Type == Int64 {
		return OfLong(long(x.Long(), n))
	}
	width := x.Type.Width()
	if width < 32 {
		n = n.AndConst(uint32(width - 1))
	}
	return ofWord(x.Type, word(s.word(x), n))
}

func shifting(f shift) formula {
	return each2(func(x, n Scalar) Scalar { return f(x, n.Uint()) })
}

// bitsAbove returns how many bits of x's type are left beside count.
func bitsAbove(x Scalar, count ir.Int) ir.Int { return count.Const(int32(x.Type.Width())).Sub(count) }

func insertField(in *Instruction, i int) Scalar {
	base, insert := in.Operands[0][i], in.Operands[1][i]
	offset, count := in.Operands[2][0].Uint(), in.Operands[3][0].Uint()
	mask := shl(Select(count.NonZero(), shr(base.number(-1), bitsAbove(base, count)), base.number(0)), offset)
	return Xor(base, And(Xor(base, shl(insert, offset)), mask))
}

// extracting moves a bit field to the top, and from there to the bottom with down.
func extracting(down shift) formula {
	return each3(func(base, offset, count Scalar) Scalar {
		spare := bitsAbove(base, count.Uint())
		return Select(count.Uint().NonZero(), down(shl(base, spare.Sub(offset.Uint())), spare), base.number(0))
	})
}

func reverse(x Scalar) Scalar {
	if x.Type == Int64 {
		return OfLong(x.Long().Reverse())
	}
	return ofWord(x.Type, lanemath.Reverse(x.Uint()).ShrConst(32-x.Type.Width()))
}

// counting is the formula of a function that gives a count or an index, in a result of any width.
func counting(f func(x Scalar) ir.Int) formula {
	return eachTo(ints, func(x Scalar, to Type) Scalar { return signed.resize(OfInt(f(x)), to) })
}

func countBy(x Scalar, word func(ir.Int) ir.Int, long func(lanemath.Long) ir.Int) ir.Int {
	if x.Type == Int64 {
		return long(x.Long())
	}
	return word(x.Uint())
}

func onesCount(x Scalar) ir.Int  { return countBy(x, lanemath.OnesCount, lanemath.Long.OnesCount) }
func lowestBit(x Scalar) ir.Int  { return countBy(x, lanemath.LowestBit, lanemath.Long.LowestBit) }
func highestBit(x Scalar) ir.Int { return countBy(x, lanemath.HighestBit, lanemath.Long.HighestBit) }

// highestSignedBit finds the highest bit that differs from the sign.
func highestSignedBit(x Scalar) ir.Int {
	return highestBit(Xor(x, sar(x, x.Builder().Int(int32(x.Type.Width()-1)))))
}
