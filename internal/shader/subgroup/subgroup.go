// Package subgroup computes SPIR-V's subgroup and quad instructions as lane code.
//
// Reading an inactive lane gives zero, and a lane number past the subgroup wraps around.
package subgroup

import (
	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

const quadSize = 4

// A Group describes the subgroups of a program: aligned runs of Size lanes.
type Group struct {
	Builder *ir.Builder
	Size    int // a power of two from 4 to 64
}

// Invocation is SubgroupLocalInvocationId.
func (g Group) Invocation() ir.Int { return g.Builder.LaneIndex().AndConst(uint32(g.Size - 1)) }

// A rule computes one instruction, reading its operands from c.
type rule func(c *call) []numeric.Scalar

// Handles reports whether Eval computes op.
func Handles(op grammar.Op) bool { return ruleOf(op) != nil }

// IsArithmetic reports whether op is a reduction or a scan.
func IsArithmetic(op grammar.Op) bool { return monoidOf(op).combine != nil }

// CanOverflow reports whether op adds or multiplies floats.
func CanOverflow(op grammar.Op) bool {
	return op == grammar.OpGroupNonUniformFAdd || op == grammar.OpGroupNonUniformFMul
}

// Operands returns the scalars of an ID, or nothing if it is no scalar or vector.
type Operands func(spirv.ID) []numeric.Scalar

// Eval builds an instruction for the active lanes, and returns scalars that match its result type.
// Operands of the wrong type or size are an error.
func (g Group) Eval(in *spirv.Instruction, operand Operands) ([]numeric.Scalar, error) {
	compute := ruleOf(in.Op)
	if compute == nil || in.Type == nil {
		return nil, unsupported.Feature("%v", in.Op)
	}
	g.Builder.NeedWidth(g.Size)
	c := call{Group: g, in: in, lookUp: operand}
	if hasScope(in.Op) {
		scope := grammar.Scope(c.constant("the scope"))
		if scope != grammar.ScopeSubgroup {
			c.fail("has scope %v, but only Subgroup is supported", scope)
		}
	}
	results := compute(&c)
	if !numeric.Matches(in.Type, results) {
		c.fail("cannot give %v from its operands", in.Type)
	}
	return results, c.err
}

func hasScope(op grammar.Op) bool {
	syntax, _ := op.Operands()
	return len(syntax) > 2 && syntax[2].Kind == grammar.KindIdScope
}

// ruleOf is the table of instructions.
func ruleOf(op grammar.Op) rule {
	switch op {
	case grammar.OpGroupNonUniformElect:
		return elect
	case grammar.OpGroupNonUniformAll, grammar.OpSubgroupAllKHR:
		return func(c *call) []numeric.Scalar { return truth(c.all(c.predicate(), c.Size)) }
	case grammar.OpGroupNonUniformAny, grammar.OpSubgroupAnyKHR:
		return func(c *call) []numeric.Scalar { return truth(c.any(c.predicate(), c.Size)) }
	case grammar.OpGroupNonUniformQuadAllKHR:
		return func(c *call) []numeric.Scalar { return truth(c.all(c.predicate(), quadSize)) }
	case grammar.OpGroupNonUniformQuadAnyKHR:
		return func(c *call) []numeric.Scalar { return truth(c.any(c.predicate(), quadSize)) }
	case grammar.OpGroupNonUniformAllEqual, grammar.OpSubgroupAllEqualKHR:
		return allEqual
	case grammar.OpGroupNonUniformBallot, grammar.OpSubgroupBallotKHR:
		return ballot
	case grammar.OpGroupNonUniformInverseBallot:
		return func(c *call) []numeric.Scalar { return bitOf(c.ballotOperand(), c.Invocation()) }
	case grammar.OpGroupNonUniformBallotBitExtract:
		return func(c *call) []numeric.Scalar { return bitOf(c.ballotOperand(), c.index()) }
	case grammar.OpGroupNonUniformBallotBitCount:
		return ballotBitCount
	case grammar.OpGroupNonUniformBallotFindLSB:
		return func(c *call) []numeric.Scalar { return c.integer(c.ballotOperand().LowestBit()) }
	case grammar.OpGroupNonUniformBallotFindMSB:
		return func(c *call) []numeric.Scalar { return c.integer(c.ballotOperand().HighestBit()) }
	case grammar.OpGroupNonUniformBroadcastFirst, grammar.OpSubgroupFirstInvocationKHR:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.firstActive(), c.Size) }
	case grammar.OpGroupNonUniformBroadcast, grammar.OpGroupNonUniformShuffle, grammar.OpSubgroupReadInvocationKHR:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.index(), c.Size) }
	case grammar.OpGroupNonUniformShuffleXor:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.Invocation().Xor(c.index()), c.Size) }
	case grammar.OpGroupNonUniformShuffleUp:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.Invocation().Sub(c.index()), c.Size) }
	case grammar.OpGroupNonUniformShuffleDown, grammar.OpGroupNonUniformRotateKHR:
		return rotate
	case grammar.OpGroupNonUniformQuadBroadcast:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.index(), quadSize) }
	case grammar.OpGroupNonUniformQuadSwap:
		return quadSwap
	}
	if IsArithmetic(op) {
		return arithmetic
	}
	return nil
}
