// Package numeric computes SPIR-V's arithmetic, bit, relational, logical and conversion instructions, and
// those of GLSL.std.450, as lane code on scalars of every width.
//
// Vectors are flat slices of scalars, matrices are their columns one after another, and structs their members.
package numeric

import (
	"fmt"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
	"github.com/spvrun/spvrun/spirv"
)

// Type is a scalar type. Integers have no sign: instructions bring their own. The zero Type is invalid.
type Type uint8

// The scalar types.
const (
	Bool Type = iota + 1
	Int8
	Int16
	Int32
	Int64
	Float16
	Float32
	Float64
)

// TypeOf returns the type of a scalar, or of the components of a vector or matrix, and otherwise zero.
func TypeOf(t *spirv.Type) Type {
	if t == nil {
		return 0
	}
	t = t.Scalar()
	if t.Kind == spirv.Bool {
		return Bool
	}
	for u := Int8; u <= Float64; u++ {
		if u.Width() == t.Width && (u.IsInt() && t.Kind == spirv.Int || u.IsFloat() && t.Kind == spirv.Float) {
			return u
		}
	}
	return 0
}

// Width returns the number of bits, which is 1 for Bool.
func (t Type) Width() int { return int([...]uint8{0, 1, 8, 16, 32, 64, 16, 32, 64}[t]) }

// IsInt reports whether t is an integer type.
func (t Type) IsInt() bool { return t >= Int8 && t <= Int64 }

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return t >= Float16 }

// Wide reports whether t takes two words.
func (t Type) Wide() bool { return t == Int64 || t == Float64 }

func (t Type) String() string {
	switch {
	case t == Bool:
		return "bool"
	case t.IsInt():
		return fmt.Sprint("int", t.Width())
	case t.IsFloat():
		return fmt.Sprint("float", t.Width())
	}
	return "no scalar"
}

// A Scalar is one value of a Type in each lane.
//
// Low and High may be copied, selected, shuffled and kept in variables as they are. What reaches a buffer
// or an integer must leave through Bits.
type Scalar struct {
	// Low is the truth value of a Bool, and otherwise the low word of the bits, zero-extended.
	Low ir.Value
	// High is the high word of a wide type, and otherwise unset.
	High ir.Value
	Type Type
}

// OfBool wraps a truth value.
func OfBool(x ir.Bool) Scalar { return Scalar{Low: ir.Value(x), Type: Bool} }

// OfInt wraps a 32-bit integer.
func OfInt(x ir.Int) Scalar { return Scalar{Low: ir.Value(x), Type: Int32} }

// OfLong wraps a 64-bit integer.
func OfLong(x lanemath.Long) Scalar { return Scalar{ir.Value(x.Low), ir.Value(x.High), Int64} }

// OfFloat wraps a 32-bit float.
func OfFloat(x ir.Float) Scalar { return Scalar{Low: ir.Value(x), Type: Float32} }

// OfDouble wraps a 64-bit float.
func OfDouble(x ir.Double) Scalar { return Scalar{ir.Value(x.Low), ir.Value(x.High), Float64} }

// Const returns the constant that has the low bits of bits. A Bool is true unless they are zero.
func Const(b *ir.Builder, t Type, bits uint64) Scalar {
	if t == Bool {
		return OfBool(b.Bool(bits != 0))
	}
	if t.Wide() {
		return FromBits(t, b.Uint(uint32(bits)), b.Uint(uint32(bits>>32)))
	}
	return FromBits(t, b.Uint(uint32(bits)), ir.Int{})
}

// FromBits is the inverse of Bits. It ignores bits beyond t's width, and high unless t is wide.
func FromBits(t Type, low, high ir.Int) Scalar {
	switch {
	case t == Bool:
		return OfBool(low.NonZero())
	case t.Wide():
		return Scalar{ir.Value(low), ir.Value(high), t}
	case t.Width() < 32:
		low = low.AndConst(1<<t.Width() - 1)
	}
	return Scalar{Low: ir.Value(low), Type: t}
}

// Bits returns x as memory holds it, zero-extended, with 1 or 0 for a Bool. high is unset unless x is wide.
func (x Scalar) Bits() (low, high ir.Int) {
	switch x.Type {
	case Bool:
		return x.Bool().ToInt(), ir.Int{}
	case Float32:
		return ir.Float(x.Low).Bits(), ir.Int{}
	}
	return ir.Int(x.Low), ir.Int(x.High)
}

// Constant returns x's bits, with 1 or 0 for a Bool, if it was built from constants alone.
func (x Scalar) Constant() (bits uint64, ok bool) {
	low, ok := x.Low.Constant()
	if x.Type == Bool {
		return uint64(low & 1), ok
	}
	if !ok || !x.Type.Wide() {
		return uint64(low), ok
	}
	high, ok := x.High.Constant()
	return uint64(high)<<32 | uint64(low), ok
}

// Builder returns the builder that made x.
func (x Scalar) Builder() *ir.Builder { return x.Low.Builder() }

// Bool returns the truth value of a Bool.
func (x Scalar) Bool() ir.Bool { return ir.Bool(x.Low) }

// Uint returns the low word of an integer, zero-extended.
func (x Scalar) Uint() ir.Int { return ir.Int(x.Low) }

// Int returns the low word of an integer, sign-extended.
func (x Scalar) Int() ir.Int {
	w := x.Type.Width()
	if w < 32 {
		return x.Uint().SignedField(0, w)
	}
	return x.Uint()
}

// Index returns a signed integer, saturated to 32 bits.
func (x Scalar) Index() ir.Int {
	if x.Type != Int64 {
		return x.Int()
	}
	l := x.Long()
	return ir.Select(l.High.Eq(l.Low.SarConst(31)), l.Low, l.High.SarConst(31).Xor(l.Low.Const(1<<31-1)))
}

// Long returns an integer, zero-extended to 64 bits.
func (x Scalar) Long() lanemath.Long {
	if x.Type.Wide() {
		return lanemath.Long{Low: ir.Int(x.Low), High: ir.Int(x.High)}
	}
	return lanemath.ZeroExtend(x.Uint())
}

// Float returns a float of any width as the nearest 32-bit one.
func (x Scalar) Float() ir.Float {
	switch x.Type {
	case Float16:
		return x.Uint().HalfToFloat()
	case Float64:
		return x.Double().ToFloat()
	}
	return ir.Float(x.Low)
}

// Double returns a float of any width as a 64-bit one.
func (x Scalar) Double() ir.Double {
	if x.Type == Float64 {
		return ir.Double{Low: ir.Int(x.Low), High: ir.Int(x.High)}
	}
	return x.Float().ToDouble()
}

// NarrowFloat returns x as the nearest value of the float type t.
func NarrowFloat(t Type, x ir.Float) Scalar {
	switch t {
	case Float16:
		return Scalar{Low: ir.Value(x.ToHalf()), Type: t}
	case Float64:
		return OfDouble(x.ToDouble())
	}
	return OfFloat(x)
}

// Select is yes in the lanes where c holds, and no in the others. Both have the same type.
func Select(c ir.Bool, yes, no Scalar) Scalar {
	yes.Low = ir.Select(c, yes.Low, no.Low)
	if yes.Type.Wide() {
		yes.High = ir.Select(c, yes.High, no.High)
	}
	return yes
}

// Move returns x after applying move, which must only pick among lanes, to each of its words.
func (x Scalar) Move(move func(ir.Int) ir.Int) Scalar {
	if x.Type == Bool {
		return OfBool(move(x.Bool().ToInt()).NonZero())
	}
	x.Low = ir.Value(move(ir.Int(x.Low)))
	if x.Type.Wide() {
		x.High = ir.Value(move(ir.Int(x.High)))
	}
	return x
}
