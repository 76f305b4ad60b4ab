// Package subgroup computes SPIR-V's subgroup and quad instructions as lane code.
package subgroup

import (
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/numeric"
	"github.com/spvrun/spvrun/internal/spv"
	"github.com/spvrun/spvrun/spirv"
)

// A Group describes the subgroups of a program: aligned runs of Size lanes.
type Group struct {
	Builder *ir.Builder
	Size    int // a power of two from 4 to 64
}

// Handles reports whether Eval computes op.
func Handles(op spv.Op) bool { panic("soon") }

// Eval builds an instruction for the active lanes, and returns scalars that match its result type.
// operand returns the scalars of an ID, or nothing if it is no scalar or vector.
// Operands of the wrong type or size are an error.
func (g Group) Eval(in *spirv.Instruction, operand func(spirv.ID) []numeric.Scalar) ([]numeric.Scalar, error) {
	panic("soon")
}

// Invocation is SubgroupLocalInvocationId.
func (g Group) Invocation() ir.Int { return g.Builder.LaneIndex().AndConst(uint32(g.Size - 1)) }

// Mask returns the four words of SubgroupEqMask, GeMask, GtMask, LeMask or LtMask.
func (g Group) Mask(which spv.BuiltIn) [4]ir.Int { panic("soon") }
