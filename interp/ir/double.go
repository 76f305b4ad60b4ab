package ir

// Double is an IEEE binary64 number in each lane, as the low and the high word of its bits.
// Arithmetic gives the canonical NaN, 0x7ff8000000000000, so the words may be used freely.
type Double struct{ Low, High Int }

// Double returns a constant.
func (b *Builder) Double(x float64) Double {
	low, high := splitDouble(x)
	return Double{b.Uint(low), b.Uint(high)}
}

func double(op DoubleOp, operands ...Double) Double {
	b := operands[0].Low.b
	var args []Value
	for _, x := range operands {
		args = append(args, Value(x.Low), Value(x.High))
	}
	var bits [6]uint32
	for i, a := range args {
		c, ok := a.Constant()
		if !ok {
			words := b.results(b.emit(Inst{Op: OpDouble, Imm: uint32(op), Words: 2}, args...), 2)
			return Double{words[0], words[1]}
		}
		bits[i] = c
	}
	low, high := op.Eval(&bits)
	return Double{b.Uint(low), b.Uint(high)}
}

// Add is x + y.
func (x Double) Add(y Double) Double { return double(DoubleAdd, x, y) }

// Sub is x - y.
func (x Double) Sub(y Double) Double { return double(DoubleSub, x, y) }

// Mul is x × y.
func (x Double) Mul(y Double) Double { return double(DoubleMul, x, y) }

// Div is x / y.
func (x Double) Div(y Double) Double { return double(DoubleDiv, x, y) }

// MulAdd is x × y + z, rounded once.
func (x Double) MulAdd(y, z Double) Double { return double(DoubleFMA, x, y, z) }

// Sqrt is the correctly rounded square root.
func (x Double) Sqrt() Double { return double(DoubleSqrt, x) }

// Floor rounds down.
func (x Double) Floor() Double { return double(DoubleFloor, x) }

// Ceil rounds up.
func (x Double) Ceil() Double { return double(DoubleCeil, x) }

// Trunc rounds towards zero.
func (x Double) Trunc() Double { return double(DoubleTrunc, x) }

// RoundEven rounds to the nearest whole number, and ties to even.
func (x Double) RoundEven() Double { return double(DoubleRoundEven, x) }

// Neg flips the sign.
func (x Double) Neg() Double { return Double{x.Low, x.High.Xor(x.High.b.Uint(signBit))} }

// Abs clears the sign.
func (x Double) Abs() Double { return Double{x.Low, x.High.AndConst(signBit - 1)} }

// Eq is x == y.
func (x Double) Eq(y Double) Bool { return double(DoubleEq, x, y).Low.NonZero() }

// Less is x < y.
func (x Double) Less(y Double) Bool { return double(DoubleLt, x, y).Low.NonZero() }

// LessEq is x <= y.
func (x Double) LessEq(y Double) Bool { return double(DoubleLe, x, y).Low.NonZero() }

// ToFloat is the nearest float.
func (x Double) ToFloat() Float { return Float(double(DoubleToFloat, x).Low) }

// ToDouble widens x.
func (x Float) ToDouble() Double { return double(DoubleFromFloat, Double{Int(x), x.b.Int(0)}) }

// twoTo52High is the high word of 2⁵², below which a double's low word counts ones.
const twoTo52High = 0x43300000

// ToDoubleU converts unsigned x exactly.
func (x Int) ToDoubleU() Double { return Double{x, x.b.Uint(twoTo52High)}.Sub(x.b.Double(1 << 52)) }

// ToDouble converts signed x exactly.
func (x Int) ToDouble() Double {
	return Double{x.Xor(x.b.Uint(signBit)), x.b.Uint(twoTo52High)}.Sub(x.b.Double(1<<52 + 1<<31))
}

// LowWord is x, rounded to the nearest whole number, modulo 2³². It needs |x| < 2⁵¹.
func (x Double) LowWord() Int { return x.Add(x.Low.b.Double(1<<52 + 1<<51)).Low }
