package ir

// Float is an IEEE binary32 number in each lane. Operations round to nearest even and keep denormals.
//
// CPUs disagree on the sign and payload of a NaN that arithmetic gives, so those bits must never show:
// leave floats through Bits. The plain conversion Int(x) is for code whose result does not depend on them.
type Float Value

// Builder returns the builder that made x.
func (x Float) Builder() *Builder { return x.b }

// Const returns a constant from x's builder.
func (x Float) Const(c float32) Float { return x.b.Float(c) }

// Bits returns x's bits. If x may come from arithmetic, through whatever variables and selects, a NaN
// becomes 0x7fc00000, which takes two instructions; a float that was only copied keeps its bits for free.
func (x Float) Bits() Int { return Int(x.b.pureUnlessConstant(OpCanonical, Value(x))) }

func (b *Builder) pureUnlessConstant(op Op, x Value) Value {
	if _, ok := x.Constant(); ok {
		return x
	}
	return b.emit(Inst{Op: op}, x)
}

// Add is x + y.
func (x Float) Add(y Float) Float { return binary[Float](OpFAdd, x, y) }

// AddConst is x + c.
func (x Float) AddConst(c float32) Float { return x.Add(x.Const(c)) }

// Sub is x - y.
func (x Float) Sub(y Float) Float { return binary[Float](OpFSub, x, y) }

// Mul is x × y.
func (x Float) Mul(y Float) Float { return binary[Float](OpFMul, x, y) }

// MulConst is x × c.
func (x Float) MulConst(c float32) Float { return x.Mul(x.Const(c)) }

// Div is x / y.
func (x Float) Div(y Float) Float { return binary[Float](OpFDiv, x, y) }

// MulAdd is x × y + z, rounded once. Negating an operand is free.
func (x Float) MulAdd(y, z Float) Float { return Float(x.b.pure(OpFMA, Value(x), Value(y), Value(z))) }

// Sqrt is the correctly rounded square root.
func (x Float) Sqrt() Float { return unary[Float](OpFSqrt, x) }

// Neg flips the sign.
func (x Float) Neg() Float { return unary[Float](OpFNeg, x) }

// Abs clears the sign.
func (x Float) Abs() Float { return unary[Float](OpFAbs, x) }

// Min is x < y ? x : y, so a NaN on either side gives y.
func (x Float) Min(y Float) Float { return binary[Float](OpFMin, x, y) }

// Max is x > y ? x : y, so a NaN on either side gives y.
func (x Float) Max(y Float) Float { return binary[Float](OpFMax, x, y) }

// Clamp is min(max(x, low), high). A NaN x gives low.
func (x Float) Clamp(low, high Float) Float { return x.Max(low).Min(high) }

// Floor rounds down.
func (x Float) Floor() Float { return unary[Float](OpFloor, x) }

// Ceil rounds up.
func (x Float) Ceil() Float { return unary[Float](OpCeil, x) }

// Trunc rounds towards zero.
func (x Float) Trunc() Float { return unary[Float](OpTrunc, x) }

// RoundEven rounds to the nearest whole number, and ties to even.
func (x Float) RoundEven() Float { return unary[Float](OpRoundEven, x) }

// Eq is x == y.
func (x Float) Eq(y Float) Bool { return binary[Bool](OpFEq, x, y) }

// NotEq is x != y, which is true for a NaN. The other comparisons are false for one.
func (x Float) NotEq(y Float) Bool { return binary[Bool](OpFNe, x, y) }

// Less is x < y.
func (x Float) Less(y Float) Bool { return binary[Bool](OpFLt, x, y) }

// LessEq is x <= y.
func (x Float) LessEq(y Float) Bool { return binary[Bool](OpFLe, x, y) }

// Greater is x > y.
func (x Float) Greater(y Float) Bool { return y.Less(x) }

// GreaterEq is x >= y.
func (x Float) GreaterEq(y Float) Bool { return y.LessEq(x) }

// IsNaN is x != x.
func (x Float) IsNaN() Bool { return x.NotEq(x) }

// ToInt rounds towards zero. A NaN, or a result outside int32, gives -2³¹.
func (x Float) ToInt() Int { return unary[Int](OpFToInt, x) }

// RoundToInt is RoundEven and ToInt in one instruction.
func (x Float) RoundToInt() Int { return unary[Int](OpFRoundToInt, x) }

// ToHalf is the nearest 16-bit float, zero-extended.
func (x Float) ToHalf() Int { return unary[Int](OpFToHalf, x.Bits()) }
