package subgroup

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// ValueOperand returns the place among an instruction's Args of the value that passes between lanes.
// It is -1 if none does.
func ValueOperand(op grammar.Op) int {
	switch op {
	case grammar.OpGroupNonUniformElect, grammar.OpGroupNonUniformInverseBallot,
		grammar.OpGroupNonUniformBallotBitExtract, grammar.OpGroupNonUniformBallotBitCount,
		grammar.OpGroupNonUniformBallotFindLSB, grammar.OpGroupNonUniformBallotFindMSB:
		return -1
	}
	switch {
	case IsArithmetic(op):
		return 2
	case hasScope(op):
		return 1
	}
	return 0
}

// Spread moves marks, one for each component of the value operand, the way an instruction moves that value. Each
// component of the result gets the highest mark of all that went into it; where all components get the same, there
// is just one. undefined holds in the lanes that read one which is inactive or outside the subgroup.
// Eval must have accepted the instruction.
func (g Group) Spread(in *spirv.Instruction, operand Operands, marks []ir.Int) (spread []ir.Int, undefined ir.Bool) {
	b := g.Builder
	c := call{Group: g, in: in, lookUp: operand}
	if hasScope(in.Op) {
		c.read++ // Eval has checked it
	}
	for _, mark := range marks {
		c.standIn = append(c.standIn, numeric.OfInt(mark))
	}
	var results []numeric.Scalar
	undefined = b.Bool(false)
	size := votersOf(in.Op, g.Size)
	switch {
	case size > 0:
		highest := marks[0]
		for _, mark := range marks[1:] {
			highest = highest.MaxU(mark)
		}
		return []ir.Int{g.reduceWord(grammar.OpGroupNonUniformUMax, highest, size)}, undefined
	case IsArithmetic(in.Op):
		results = c.combine(monoidOf(grammar.OpGroupNonUniformUMax))
	default:
		c.standIn = append(c.standIn, numeric.OfInt(b.Int(1))) // an inactive lane's reads as zero
		results = ruleOf(in.Op)(&c)
		undefined = results[len(marks)].Uint().Eq(b.Int(0)).Or(g.readsOutside(in, operand))
	}
	for _, x := range results[:len(marks)] {
		spread = append(spread, x.Uint())
	}
	return spread, undefined
}

// votersOf returns how many lanes take part in a vote or ballot, and zero for other instructions.
func votersOf(op grammar.Op, subgroupSize int) int {
	switch op {
	case grammar.OpGroupNonUniformQuadAllKHR, grammar.OpGroupNonUniformQuadAnyKHR:
		return quadSize
	case grammar.OpGroupNonUniformAll, grammar.OpGroupNonUniformAny, grammar.OpGroupNonUniformAllEqual,
		grammar.OpGroupNonUniformBallot, grammar.OpSubgroupAllKHR, grammar.OpSubgroupAnyKHR,
		grammar.OpSubgroupAllEqualKHR, grammar.OpSubgroupBallotKHR:
		return subgroupSize
	}
	return 0
}

// readsOutside holds where a shuffle's last operand names a lane that the subgroup or quad does not have.
func (g Group) readsOutside(in *spirv.Instruction, operand Operands) ir.Bool {
	index := operand(in.ID(len(in.Args) - 1))[0].Uint()
	size := g.Builder.Int(int32(g.Size))
	switch in.Op {
	case grammar.OpGroupNonUniformBroadcast, grammar.OpGroupNonUniformShuffle, grammar.OpGroupNonUniformShuffleXor,
		grammar.OpSubgroupReadInvocationKHR:
		return index.GreaterEqU(size)
	case grammar.OpGroupNonUniformShuffleUp:
		return index.GreaterU(g.Invocation())
	case grammar.OpGroupNonUniformShuffleDown:
		return index.GreaterEqU(size.Sub(g.Invocation()))
	case grammar.OpGroupNonUniformQuadBroadcast:
		return index.GreaterEqU(g.Builder.Int(quadSize))
	}
	return g.Builder.Bool(false)
}
