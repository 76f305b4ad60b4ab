package numeric

import (
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
)

// signedness is how an instruction reads its integers.
type signedness bool

const (
	unsigned signedness = false
	signed   signedness = true
)

// word extends an integer of at most 32 bits.
func (s signedness) word(x Scalar) ir.Int {
	if s {
		return x.Int()
	}
	return x.Uint()
}

// resize extends or cuts an integer to another width.
func (s signedness) resize(x Scalar, to Type) Scalar {
	switch {
	case x.Type == to:
		return x
	case to != Int64:
		return ofWord(to, s.word(x))
	case s == signed:
		return OfLong(lanemath.SignExtend(x.Int()))
	}
	return OfLong(x.Long())
}

// limits returns the bits of the lowest and the highest value of an integer type.
func (s signedness) limits(t Type) (lowest, highest uint64) {
	if s {
		return 1 << (t.Width() - 1), 1<<(t.Width()-1) - 1
	}
	return 0, ^uint64(0) >> (64 - t.Width())
}

func divU(x, y Scalar) Scalar {
	return operator{word: ir.Int.DivU, long: lanemath.Long.DivU}.apply(x, y)
}

func remU(x, y Scalar) Scalar {
	if x.Type != Int64 {
		return ofWord(x.Type, x.Uint().RemU(y.Uint()))
	}
	return Sub(x, Mul(divU(x, y), y))
}

func rem(x, y Scalar) Scalar { return Sub(x, Mul(div(x, y), y)) }

// mod is the remainder with the sign of y.
func mod(x, y Scalar) Scalar {
	if x.Type != Int64 {
		return ofWord(x.Type, x.Int().Mod(y.Int()))
	}
	r := rem(x, y)
	return Select(isNegative(Xor(r, y)).AndNot(isZero(r)), Add(r, y), r)
}

func addCarry(x, y Scalar) (sum, carry Scalar) {
	sum = Add(x, y)
	return sum, Select(lessU(sum, x), x.number(1), x.number(0))
}

func subBorrow(x, y Scalar) (difference, borrow Scalar) {
	return Sub(x, y), Select(lessU(x, y), x.number(1), x.number(0))
}

func mulExtended(x, y Scalar) (low, high Scalar) {
	return Mul(x, y), highHalf(x, y, operator{word: ir.Int.MulHigh, long: lanemath.Long.MulHigh, read: signed})
}

func mulExtendedU(x, y Scalar) (low, high Scalar) {
	return Mul(x, y), highHalf(x, y, operator{word: ir.Int.MulHighU, long: lanemath.Long.MulHighU})
}

func highHalf(x, y Scalar, mulHigh operator) Scalar {
	width := x.Type.Width()
	if width < 32 {
		return ofWord(x.Type, mulHigh.read.word(x).Mul(mulHigh.read.word(y)).ShrConst(width))
	}
	return mulHigh.apply(x, y)
}

// AddSaturating is x + y for integers, or the nearest value of their type.
func AddSaturating(x, y Scalar, isSigned bool) Scalar {
	return signedness(isSigned).addSaturating(x, y)
}

func (s signedness) addSaturating(x, y Scalar) Scalar {
	sum := Add(x, y)
	if s == unsigned {
		return Select(lessU(sum, x), x.number(-1), sum)
	}
	lowest, highest := s.limits(x.Type)
	limit := Select(isNegative(x), Const(x.Builder(), x.Type, lowest), Const(x.Builder(), x.Type, highest))
	return Select(isNegative(And(Xor(sum, x), Xor(sum, y))), limit, sum)
}

// integerDot is the dot product of two vectors, or of words that hold four bytes each. A third operand is
// added with saturation.
func integerDot(left, right signedness) formula {
	return giving(ints, func(in *Instruction, dst []Scalar) []Scalar {
		xs, ys, to := in.Operands[0], in.Operands[1], TypeOf(in.Result)
		if xs[0].Type != ys[0].Type {
			return dst
		}
		sum := Const(xs[0].Builder(), to, 0)
		if len(xs) == 4 && xs[0].Type == Int8 {
			xs, ys = []Scalar{join(xs, Int32)}, []Scalar{join(ys, Int32)}
		}
		if len(xs) == 1 { // the exact sum fits a signed word
			sum = signed.resize(OfInt(xs[0].Uint().DotBytes(bool(left), ys[0].Uint(), bool(right))), to)
		} else {
			for i, x := range xs {
				sum = Add(sum, Mul(left.resize(x, to), right.resize(ys[i], to)))
			}
		}
		if len(in.Operands) > 2 {
			sum = left.addSaturating(sum, in.Operands[2][0])
		}
		return append(dst, sum)
	})
}
