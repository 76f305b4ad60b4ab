// Package lanemath has the mathematical functions that lane programs lack, as lane code.
package lanemath

import "github.com/spvrun/spvrun/internal/ir"

// Long is a 64-bit integer in each lane. Its methods are named as those of ir.Int.
type Long struct{ Low, High ir.Int }

// ZeroExtend widens unsigned x.
func ZeroExtend(x ir.Int) Long { return Long{x, x.Const(0)} }

// SignExtend widens signed x.
func SignExtend(x ir.Int) Long { return Long{x, x.SarConst(31)} }

// Add is x + y.
func (x Long) Add(y Long) Long { panic("soon") }

// Mul is the low half of x × y.
func (x Long) Mul(y Long) Long { panic("soon") }

// Eq is x == y.
func (x Long) Eq(y Long) ir.Bool { panic("soon") }

// CoarseLog2 is log₂ |x| within 2⁻¹². It is exact at powers of two and never decreases. It is always
// finite: zero and denormals give about -127, and infinities and NaN about 128.
func CoarseLog2(x ir.Float) ir.Float { panic("soon") }

// Log2 is log₂ x.
func Log2(x ir.Float) ir.Float { panic("soon") }

// Exp2 is 2ˣ.
func Exp2(x ir.Float) ir.Float { panic("soon") }

// Pow is xʸ.
func Pow(x, y ir.Float) ir.Float { panic("soon") }

// Sin is the sine of x.
func Sin(x ir.Float) ir.Float { panic("soon") }

// Cos is the cosine of x.
func Cos(x ir.Float) ir.Float { panic("soon") }

// InverseSqrt is 1 / √x.
func InverseSqrt(x ir.Float) ir.Float { panic("soon") }

// OnesCount is the number of bits set in x.
func OnesCount(x ir.Int) ir.Int { panic("soon") }

// HighestBit is the index of x's highest set bit, or -1.
func HighestBit(x ir.Int) ir.Int { panic("soon") }

// LowestBit is the index of x's lowest set bit, or -1.
func LowestBit(x ir.Int) ir.Int { panic("soon") }
