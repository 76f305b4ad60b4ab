package numeric

import (
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/spv"
	"github.com/spvrun/spvrun/spirv"
)

// An Instruction is a SPIR-V instruction whose operands have been evaluated.
type Instruction struct {
	Op   spv.Op
	GLSL spv.GLSL // if Op is OpExtInst
	// Result is the result type.
	Result *spirv.Type
	// Operands holds the first Arity operands. Literals and the pointer of Modf and Frexp are left out.
	Operands [][]Scalar
	// Rounding is the result's FPRoundingMode decoration. Zero rounds to nearest even.
	Rounding spv.FPRoundingMode
}

// Arity returns how many operands Eval takes for an instruction, or 0 if this package does not compute it.
// glsl matters only if op is OpExtInst. OpSelect, and OpBitcast of pointers, are left to the caller.
func Arity(op spv.Op, glsl spv.GLSL) int { panic("soon") }

// Eval appends the scalars of the result to dst. They match the result type, except that Modf and Frexp
// give the value to store after it, which for Frexp is of Int32. Operands of the wrong type or size are an error.
func (in *Instruction) Eval(dst []Scalar) ([]Scalar, error) { panic("soon") }

// Undefined returns the lanes in which the operands are outside the instruction's domain, and what is wrong
// with them, such as "the base of pow is negative". why is empty if all operands are allowed.
// Eval must have accepted the instruction.
func (in *Instruction) Undefined() (where ir.Bool, why string) { panic("soon") }

// Add is x + y, for integers or floats of one type, as are the operands of the functions below.
func Add(x, y Scalar) Scalar { panic("soon") }

// Sub is x - y.
func Sub(x, y Scalar) Scalar { panic("soon") }

// Mul is x × y.
func Mul(x, y Scalar) Scalar { panic("soon") }

// Min is the smaller of two signed integers or floats. A NaN gives the other operand.
func Min(x, y Scalar) Scalar { panic("soon") }

// Max is the larger of two signed integers or floats. A NaN gives the other operand.
func Max(x, y Scalar) Scalar { panic("soon") }

// MinU is the smaller of two unsigned integers.
func MinU(x, y Scalar) Scalar { panic("soon") }

// MaxU is the larger of two unsigned integers.
func MaxU(x, y Scalar) Scalar { panic("soon") }

// And is x & y, for integers or truth values.
func And(x, y Scalar) Scalar { panic("soon") }

// Or is x | y.
func Or(x, y Scalar) Scalar { panic("soon") }

// Xor is x ^ y.
func Xor(x, y Scalar) Scalar { panic("soon") }

// Eq is x == y, for any type. It is false for a NaN.
func Eq(x, y Scalar) ir.Bool { panic("soon") }

// IsNaN reports where a float is a NaN.
func IsNaN(x Scalar) ir.Bool { panic("soon") }

// IsInf reports where a float is infinite.
func IsInf(x Scalar) ir.Bool { panic("soon") }
