// Package subgroup computes SPIR-V's subgroup and quad instructions as lane code.
//
// Reading an inactive lane gives zero, and a lane number past the subgroup wraps around.
package subgroup

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/numeric"
	"github.com/spvrun/spvrun/internal/spv"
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
func Handles(op spv.Op) bool { return ruleOf(op) != nil }

// Eval builds an instruction for the active lanes, and returns scalars that match its result type.
// operand returns the scalars of an ID, or nothing if it is no scalar or vector.
// Operands of the wrong type or size are an error.
func (g Group) Eval(in *spirv.Instruction, operand func(spirv.ID) []numeric.Scalar) ([]numeric.Scalar, error) {
	compute := ruleOf(in.Op)
	if compute == nil || in.Type == nil {
		return nil, fmt.Errorf("%v is not supported", in.Op)
	}
	g.Builder.NeedWidth(g.Size)
	c := call{Group: g, in: in, lookUp: operand}
	if grammar, _ := in.Op.Operands(); len(grammar) > 2 && grammar[2].Kind == spv.KindIdScope {
		if scope := spv.Scope(c.constant("the scope")); scope != spv.ScopeSubgroup {
			c.fail("has scope %v, but only Subgroup is supported", scope)
		}
	}
	results := compute(&c)
	if !numeric.Matches(in.Type, results) {
		c.fail("cannot give %v from its operands", in.Type)
	}
	return results, c.err
}

// ruleOf is the table of instructions.
func ruleOf(op spv.Op) rule {
	switch op {
	case spv.OpGroupNonUniformElect:
		return elect
	case spv.OpGroupNonUniformAll, spv.OpSubgroupAllKHR:
		return func(c *call) []numeric.Scalar { return truth(c.all(c.predicate(), c.Size)) }
	case spv.OpGroupNonUniformAny, spv.OpSubgroupAnyKHR:
		return func(c *call) []numeric.Scalar { return truth(c.any(c.predicate(), c.Size)) }
	case spv.OpGroupNonUniformQuadAllKHR:
		return func(c *call) []numeric.Scalar { return truth(c.all(c.predicate(), quadSize)) }
	case spv.OpGroupNonUniformQuadAnyKHR:
		return func(c *call) []numeric.Scalar { return truth(c.any(c.predicate(), quadSize)) }
	case spv.OpGroupNonUniformAllEqual, spv.OpSubgroupAllEqualKHR:
		return allEqual
	case spv.OpGroupNonUniformBallot, spv.OpSubgroupBallotKHR:
		return ballot
	case spv.OpGroupNonUniformInverseBallot:
		return func(c *call) []numeric.Scalar { return bitOf(c.ballotOperand(), c.Invocation()) }
	case spv.OpGroupNonUniformBallotBitExtract:
		return func(c *call) []numeric.Scalar { return bitOf(c.ballotOperand(), c.index()) }
	case spv.OpGroupNonUniformBallotBitCount:
		return ballotBitCount
	case spv.OpGroupNonUniformBallotFindLSB:
		return func(c *call) []numeric.Scalar { return c.integer(c.ballotOperand().LowestBit()) }
	case spv.OpGroupNonUniformBallotFindMSB:
		return func(c *call) []numeric.Scalar { return c.integer(c.ballotOperand().HighestBit()) }
	case spv.OpGroupNonUniformBroadcastFirst, spv.OpSubgroupFirstInvocationKHR:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.firstActive(), c.Size) }
	case spv.OpGroupNonUniformBroadcast, spv.OpGroupNonUniformShuffle, spv.OpSubgroupReadInvocationKHR:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.index(), c.Size) }
	case spv.OpGroupNonUniformShuffleXor:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.Invocation().Xor(c.index()), c.Size) }
	case spv.OpGroupNonUniformShuffleUp:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.Invocation().Sub(c.index()), c.Size) }
	case spv.OpGroupNonUniformShuffleDown, spv.OpGroupNonUniformRotateKHR:
		return rotate
	case spv.OpGroupNonUniformQuadBroadcast:
		return func(c *call) []numeric.Scalar { return c.shuffle(c.value(), c.index(), quadSize) }
	case spv.OpGroupNonUniformQuadSwap:
		return quadSwap
	}
	if monoidOf(op).combine != nil {
		return arithmetic
	}
	return nil
}
