package numeric

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
)

// An operator is one binary operation in each representation. Forms that it lacks are nil.
type operator struct {
	word   func(x, y ir.Int) ir.Int
	long   func(x, y lanemath.Long) lanemath.Long
	float  func(x, y ir.Float) ir.Float
	double func(x, y ir.Double) ir.Double
	// read says how narrow integers are extended. Unless it is signed, they are taken as they are held.
	read signedness
}

func (o operator) apply(x, y Scalar) Scalar {
	switch x.Type {
	case Int64:
		return OfLong(o.long(x.Long(), y.Long()))
	case Float64:
		return OfDouble(o.double(x.Double(), y.Double()))
	case Float16, Float32:
		return NarrowFloat(x.Type, o.float(x.Float(), y.Float()))
	}
	return ofWord(x.Type, o.word(o.read.word(x), o.read.word(y)))
}

// ofWord cuts x to an integer type of at most 32 bits.
func ofWord(t Type, x ir.Int) Scalar { return FromBits(t, x, ir.Int{}) }

// number returns n as a constant of x's type.
func (x Scalar) number(n int64) Scalar {
	if x.Type.IsFloat() {
		return x.real(float64(n))
	}
	return Const(x.Builder(), x.Type, uint64(n))
}

// real returns c as a constant of x's float type.
func (x Scalar) real(c float64) Scalar { return Real(x.Builder(), x.Type, c) }

// Real returns c as a constant of the float type t.
func Real(b *ir.Builder, t Type, c float64) Scalar {
	if t == Float64 {
		return OfDouble(b.Double(c))
	}
	return NarrowFloat(t, b.Float(float32(c)))
}

// Add is x + y, for integers or floats of one type, as are the operands of the functions below.
func Add(x, y Scalar) Scalar {
	return operator{word: ir.Int.Add, long: lanemath.Long.Add, float: ir.Float.Add, double: ir.Double.Add}.apply(x, y)
}

// Sub is x - y.
func Sub(x, y Scalar) Scalar {
	return operator{word: ir.Int.Sub, long: lanemath.Long.Sub, float: ir.Float.Sub, double: ir.Double.Sub}.apply(x, y)
}

// Mul is x × y.
func Mul(x, y Scalar) Scalar {
	return operator{word: ir.Int.Mul, long: lanemath.Long.Mul, float: ir.Float.Mul, double: ir.Double.Mul}.apply(x, y)
}

// MulAdd is x × y + z, for integers or floats. Floats are rounded once.
func MulAdd(x, y, z Scalar) Scalar {
	if x.Type.IsFloat() {
		return mulAdd(x, y, z)
	}
	return Add(Mul(x, y), z)
}

func div(x, y Scalar) Scalar {
	return operator{ir.Int.Div, lanemath.Long.Div, ir.Float.Div, ir.Double.Div, signed}.apply(x, y)
}

func neg(x Scalar) Scalar {
	if x.Type.IsFloat() {
		return mapFloat(x, ir.Float.Neg, ir.Double.Neg)
	}
	return Sub(x.number(0), x)
}

func abs(x Scalar) Scalar {
	if x.Type.IsFloat() {
		return mapFloat(x, ir.Float.Abs, ir.Double.Abs)
	}
	return Max(x, neg(x))
}

// sign is 1, -1, or x itself if that is a zero or NaN.
func sign(x Scalar) Scalar {
	if x.Type.IsInt() {
		return clamp(x, x.number(-1), x.number(1))
	}
	zero := x.number(0)
	return Select(less(zero, x), x.number(1), Select(less(x, zero), x.number(-1), x))
}

// quickMin is x < y ? x : y, so a NaN on either side gives y.
func quickMin(x, y Scalar) Scalar {
	if x.Type.Wide() {
		return Select(less(x, y), x, y)
	}
	return operator{word: ir.Int.Min, float: ir.Float.Min, read: signed}.apply(x, y)
}

// quickMax is x > y ? x : y.
func quickMax(x, y Scalar) Scalar {
	if x.Type.Wide() {
		return Select(less(y, x), x, y)
	}
	return operator{word: ir.Int.Max, float: ir.Float.Max, read: signed}.apply(x, y)
}

// Min is the smaller of two signed integers or floats. A NaN gives the other operand.
func Min(x, y Scalar) Scalar { return Select(IsNaN(y), x, quickMin(x, y)) }

// Max is the larger of two signed integers or floats. A NaN gives the other operand.
func Max(x, y Scalar) Scalar { return Select(IsNaN(y), x, quickMax(x, y)) }

// MinU is the smaller of two unsigned integers.
func MinU(x, y Scalar) Scalar {
	if x.Type.Wide() {
		return Select(lessU(x, y), x, y)
	}
	return ofWord(x.Type, x.Uint().MinU(y.Uint()))
}

// MaxU is the larger of two unsigned integers.
func MaxU(x, y Scalar) Scalar {
	if x.Type.Wide() {
		return Select(lessU(y, x), x, y)
	}
	return ofWord(x.Type, x.Uint().MaxU(y.Uint()))
}

func clamp(x, low, high Scalar) Scalar       { return quickMin(quickMax(x, low), high) }
func clampNumber(x, low, high Scalar) Scalar { return Min(Max(x, low), high) }
func clampU(x, low, high Scalar) Scalar      { return MinU(MaxU(x, low), high) }

// A relation is one comparison in each representation.
type relation struct {
	word   func(x, y ir.Int) ir.Bool
	long   func(x, y lanemath.Long) ir.Bool
	float  func(x, y ir.Float) ir.Bool
	double func(x, y ir.Double) ir.Bool
	read   signedness
}

func (r relation) holds(x, y Scalar) ir.Bool {
	switch x.Type {
	case Int64:
		return r.long(x.Long(), y.Long())
	case Float64:
		return r.double(x.Double(), y.Double())
	case Float16, Float32:
		return r.float(x.Float(), y.Float())
	}
	return r.word(r.read.word(x), r.read.word(y))
}

// Eq is x == y, for any type. It is false for a NaN.
func Eq(x, y Scalar) ir.Bool {
	if x.Type == Bool {
		return x.Bool().Xor(y.Bool()).Not()
	}
	return relation{ir.Int.Eq, lanemath.Long.Eq, ir.Float.Eq, ir.Double.Eq, unsigned}.holds(x, y)
}

func notEq(x, y Scalar) ir.Bool {
	if x.Type.Wide() {
		return Eq(x, y).Not()
	}
	return relation{word: ir.Int.NotEq, float: ir.Float.NotEq}.holds(x, y)
}

func less(x, y Scalar) ir.Bool {
	return relation{ir.Int.Less, lanemath.Long.Less, ir.Float.Less, ir.Double.Less, signed}.holds(x, y)
}

func lessEq(x, y Scalar) ir.Bool {
	if x.Type == Int64 {
		return less(y, x).Not()
	}
	return relation{word: ir.Int.LessEq, float: ir.Float.LessEq, double: ir.Double.LessEq, read: signed}.holds(x, y)
}

func lessU(x, y Scalar) ir.Bool {
	return relation{word: ir.Int.LessU, long: lanemath.Long.LessU}.holds(x, y)
}

func lessEqU(x, y Scalar) ir.Bool {
	if x.Type == Int64 {
		return lessU(y, x).Not()
	}
	return x.Uint().LessEqU(y.Uint())
}

func lessOrGreater(x, y Scalar) ir.Bool { return less(x, y).Or(less(y, x)) }

func swapped(f func(x, y Scalar) ir.Bool) func(x, y Scalar) ir.Bool {
	return func(x, y Scalar) ir.Bool { return f(y, x) }
}

func negated(f func(x, y Scalar) ir.Bool) func(x, y Scalar) ir.Bool {
	return func(x, y Scalar) ir.Bool { return f(x, y).Not() }
}

func isZero(x Scalar) ir.Bool     { return Eq(x, x.number(0)) }
func isNegative(x Scalar) ir.Bool { return less(x, x.number(0)) }

// IsNaN reports where x is a NaN, which only a float can be.
func IsNaN(x Scalar) ir.Bool {
	if !x.Type.IsFloat() {
		return x.Builder().Bool(false)
	}
	return notEq(x, x)
}

// IsInf reports where a float is infinite.
func IsInf(x Scalar) ir.Bool { return Eq(abs(x), x.real(math.Inf(1))) }
