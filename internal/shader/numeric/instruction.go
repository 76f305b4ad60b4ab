package numeric

import (
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// An Instruction is a SPIR-V instruction whose operands have been evaluated.
type Instruction struct {
	Op   grammar.Op
	GLSL grammar.GLSL // if Op is OpExtInst
	// Result is the result type.
	Result *spirv.Type
	// Operands holds the first Arity operands. Literals and the pointer of Modf and Frexp are left out.
	Operands [][]Scalar
	// Rounding is the result's FPRoundingMode decoration, or else Controls.Rounding. Zero rounds to nearest even.
	Rounding grammar.FPRoundingMode
	Controls Controls
	// Strict makes −0 less than +0 for minima, maxima and clamps, and the sign of a NaN zero. Vulkan asks for
	// that only in shaders that state their fast-math flags.
	Strict bool
}

// Arity returns how many operands Eval takes for an instruction, or 0 if this package does not compute it.
// glsl matters only if op is OpExtInst. OpSelect, and OpBitcast of pointers, are left to the caller.
func Arity(op grammar.Op, glsl grammar.GLSL) int {
	r := findRule(op, glsl)
	if r != nil {
		return 1 + len(r.rest)
	}
	return 0
}

func findRule(op grammar.Op, glsl grammar.GLSL) *rule {
	if op == grammar.OpExtInst {
		return glslRules()[glsl]
	}
	return coreRules()[op]
}

// Eval appends the scalars of the result to dst. They match the result type, except that Modf and Frexp
// give the value to store after it, which for Frexp is of Int32. Operands of the wrong type or size are an error.
func (in *Instruction) Eval(dst []Scalar) ([]Scalar, error) {
	r := findRule(in.Op, in.GLSL)
	switch {
	case r == nil:
		return dst, unsupported.Feature("%s", in.name())
	case !in.canRound():
		return dst, unsupported.Feature("the rounding mode %v on %s of %v", in.Rounding, in.name(), in.Result)
	case in.Result == nil || !r.accepts(in):
		return dst, in.mismatch()
	}
	out := r.runFlushing(in, dst)
	results := out[len(dst):]
	if r.stores {
		results = results[:len(results)/2]
	}
	if !Matches(in.Result, results) {
		return dst, in.mismatch()
	}
	return out, nil
}

func (in *Instruction) canRound() bool {
	if in.Rounding == grammar.FPRoundingModeRTZ {
		return in.Op != grammar.OpFmaKHR || TypeOf(in.Result) != Float64
	}
	return in.Rounding == grammar.FPRoundingModeRTE || in.Op == grammar.OpFConvert
}

// Undefined returns the lanes in which the operands are outside the instruction's domain, and what is wrong
// with them, such as "the operand is negative". why is empty if all operands are allowed.
// Eval must have accepted the instruction.
func (in *Instruction) Undefined() (where ir.Bool, why string) {
	r := findRule(in.Op, in.GLSL)
	if r.outside == nil {
		return ir.Bool{}, ""
	}
	where = in.Operands[0][0].Builder().Bool(false)
	for _, outside := range r.outside(in, nil) {
		where = where.Or(outside.Bool())
	}
	return where, r.why
}

// Matches reports whether scalars are a value of t, which is a scalar, vector or matrix, or a struct of two.
func Matches(t *spirv.Type, scalars []Scalar) bool {
	half := len(scalars) / 2
	if t.Kind == spirv.Struct && len(t.Members) == 2 {
		return matchesPlain(t.Members[0].Type, scalars[:half]) && matchesPlain(t.Members[1].Type, scalars[half:])
	}
	return matchesPlain(t, scalars)
}

func matchesPlain(t *spirv.Type, scalars []Scalar) bool {
	return len(scalars) == size(t) && CommonType(scalars) != 0 && scalars[0].Type == TypeOf(t)
}

// CommonType returns the type that all scalars have, or zero if there is none.
func CommonType(scalars []Scalar) Type {
	if len(scalars) == 0 {
		return 0
	}
	for _, x := range scalars[1:] {
		if x.Type != scalars[0].Type {
			return 0
		}
	}
	return scalars[0].Type
}

// size is the number of scalars in a vector or matrix, and otherwise 1.
func size(t *spirv.Type) int {
	if t.Kind == spirv.Vector || t.Kind == spirv.Matrix {
		return t.Len * size(t.Elem)
	}
	return 1
}

func (in *Instruction) name() string {
	if in.Op == grammar.OpExtInst {
		return spirv.SetGLSL + " " + in.GLSL.String()
	}
	return in.Op.String()
}

func (in *Instruction) mismatch() error {
	operands := make([]string, len(in.Operands))
	for i, operand := range in.Operands {
		operands[i] = CommonType(operand).String()
		if len(operand) > 1 {
			operands[i] = fmt.Sprint(len(operand), " × ", operands[i])
		}
	}
	return fmt.Errorf("%s cannot give %v from (%s)", in.name(), in.Result, strings.Join(operands, ", "))
}

// component returns component i of operand k. A scalar operand serves every component.
func (in *Instruction) component(k, i int) Scalar {
	return in.Operands[k][min(i, len(in.Operands[k])-1)]
}
