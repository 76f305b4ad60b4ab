package subgroup

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/lanemath"
)

// reduceWord combines a word of the active lanes in each aligned run of size lanes, as the instruction op does.
func (g Group) reduceWord(op grammar.Op, x ir.Int, size int) ir.Int {
	return g.reduce(monoidOf(op), numeric.OfInt(x), size).Uint()
}

func (g Group) any(p ir.Bool, size int) ir.Bool {
	return g.reduceWord(grammar.OpGroupNonUniformBitwiseOr, p.ToInt(), size).NonZero()
}

func (g Group) all(p ir.Bool, size int) ir.Bool { return g.any(p.Not(), size).Not() }

func (g Group) firstActive() ir.Int {
	return g.reduceWord(grammar.OpGroupNonUniformUMin, g.Invocation(), g.Size)
}

func elect(c *call) []numeric.Scalar { return truth(c.firstActive().Eq(c.Invocation())) }

func allEqual(c *call) []numeric.Scalar {
	v := c.value()
	same := c.Builder.Bool(true)
	for i, first := range c.shuffle(v, c.firstActive(), c.Size) {
		same = same.And(numeric.Eq(v[i], first))
	}
	return truth(c.all(same, c.Size))
}

func ballot(c *call) []numeric.Scalar {
	zero := c.Builder.Int(0)
	bit := c.predicate().ToInt().Shl(c.Invocation())
	low := c.reduceWord(grammar.OpGroupNonUniformBitwiseOr, bit, min(c.Size, 32))
	high := zero
	if c.Size > 32 {
		low, high = ir.Shuffle(low, zero, c.Size), ir.Shuffle(low, zero.Const(32), c.Size)
	}
	return []numeric.Scalar{numeric.OfInt(low), numeric.OfInt(high), numeric.OfInt(zero), numeric.OfInt(zero)}
}

// members has a bit for each lane of a subgroup.
func (g Group) members() lanemath.Long {
	return numeric.Const(g.Builder, numeric.Int64, ^uint64(0)>>(64-g.Size)).Long()
}

// ballotOperand reads a ballot, without the bits past the subgroup's size.
func (c *call) ballotOperand() lanemath.Long {
	v := c.operand("four 32-bit integers", numeric.Int32, 4, func(t numeric.Type, n int) bool {
		return t == numeric.Int32 && n == 4
	})
	return lanemath.Long{Low: v[0].Uint(), High: v[1].Uint()}.And(c.members())
}

func bitOf(ballot lanemath.Long, index ir.Int) []numeric.Scalar {
	return truth(ballot.Shr(index).Low.AndConst(1).NonZero())
}

func ballotBitCount(c *call) []numeric.Scalar {
	operation := grammar.GroupOperation(c.literal())
	bits := c.ballotOperand()
	switch operation {
	case grammar.GroupOperationReduce:
	case grammar.GroupOperationInclusiveScan:
		bits = bits.And(c.mask(grammar.BuiltInSubgroupLeMask))
	case grammar.GroupOperationExclusiveScan:
		bits = bits.And(c.mask(grammar.BuiltInSubgroupLtMask))
	default:
		c.refuse(operation)
	}
	return c.integer(bits.OnesCount())
}

// Mask returns the four words of SubgroupEqMask, GeMask, GtMask, LeMask or LtMask.
func (g Group) Mask(which grammar.BuiltIn) [4]ir.Int {
	m, zero := g.mask(which), g.Builder.Int(0)
	return [4]ir.Int{m.Low, m.High, zero, zero}
}

func (g Group) mask(which grammar.BuiltIn) lanemath.Long {
	all := g.members()
	self := all.Const(1).Shl(g.Invocation())
	below := self.Sub(all.Const(1))
	switch which {
	case grammar.BuiltInSubgroupLtMask:
		return below
	case grammar.BuiltInSubgroupLeMask:
		return below.Or(self)
	case grammar.BuiltInSubgroupGeMask:
		return all.Xor(below)
	case grammar.BuiltInSubgroupGtMask:
		return all.Xor(below.Or(self))
	}
	return self
}
