package subgroup

import (
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
)

// A monoid is an operation that lanes are combined with.
type monoid struct {
	combine  func(x, y numeric.Scalar) numeric.Scalar
	takes    func(numeric.Type) bool
	identity identity
}

type identity uint8

const (
	zero identity = iota
	one
	allOnes
	highest // of a signed integer or a float
	lowest
)

func (i identity) of(b *ir.Builder, t numeric.Type) numeric.Scalar {
	if t.IsFloat() {
		return numeric.Real(b, t, [...]float64{one: 1, highest: math.Inf(1), lowest: math.Inf(-1)}[i])
	}
	top := uint64(1) << (t.Width() - 1)
	return numeric.Const(b, t, [...]uint64{one: 1, allOnes: math.MaxUint64, highest: top - 1, lowest: top}[i])
}

// monoidOf returns the operation of an arithmetic instruction, and otherwise the zero monoid.
func monoidOf(op grammar.Op) monoid {
	ints, floats := numeric.Type.IsInt, numeric.Type.IsFloat
	bools := func(t numeric.Type) bool { return t == numeric.Bool }
	switch op {
	case grammar.OpGroupNonUniformIAdd:
		return monoid{numeric.Add, ints, zero}
	case grammar.OpGroupNonUniformFAdd:
		return monoid{numeric.Add, floats, zero}
	case grammar.OpGroupNonUniformIMul:
		return monoid{numeric.Mul, ints, one}
	case grammar.OpGroupNonUniformFMul:
		return monoid{numeric.Mul, floats, one}
	case grammar.OpGroupNonUniformSMin:
		return monoid{numeric.Min, ints, highest}
	case grammar.OpGroupNonUniformUMin:
		return monoid{numeric.MinU, ints, allOnes}
	case grammar.OpGroupNonUniformFMin:
		return monoid{numeric.Min, floats, highest}
	case grammar.OpGroupNonUniformSMax:
		return monoid{numeric.Max, ints, lowest}
	case grammar.OpGroupNonUniformUMax:
		return monoid{numeric.MaxU, ints, zero}
	case grammar.OpGroupNonUniformFMax:
		return monoid{numeric.Max, floats, lowest}
	case grammar.OpGroupNonUniformBitwiseAnd:
		return monoid{numeric.And, ints, allOnes}
	case grammar.OpGroupNonUniformBitwiseOr:
		return monoid{numeric.Or, ints, zero}
	case grammar.OpGroupNonUniformBitwiseXor:
		return monoid{numeric.Xor, ints, zero}
	case grammar.OpGroupNonUniformLogicalAnd:
		return monoid{numeric.And, bools, allOnes}
	case grammar.OpGroupNonUniformLogicalOr:
		return monoid{numeric.Or, bools, zero}
	case grammar.OpGroupNonUniformLogicalXor:
		return monoid{numeric.Xor, bools, zero}
	}
	return monoid{}
}

func arithmetic(c *call) []numeric.Scalar { return c.combine(monoidOf(c.in.Op)) }

func (c *call) combine(m monoid) []numeric.Scalar {
	operation := grammar.GroupOperation(c.literal())
	v, size := slices.Clone(c.value()), c.Size
	if !m.takes(v[0].Type) {
		c.fail("cannot combine values of %v", v[0].Type)
		return nil
	}
	if operation == grammar.GroupOperationClusteredReduce {
		size = c.clusterSize()
	}
	for i, x := range v {
		switch operation {
		case grammar.GroupOperationReduce, grammar.GroupOperationClusteredReduce:
			v[i] = c.reduce(m, x, size)
		case grammar.GroupOperationInclusiveScan:
			v[i] = c.scan(m, x)
		case grammar.GroupOperationExclusiveScan:
			v[i] = c.earlier(m, c.scan(m, x), 1)
		default:
			c.refuse(operation)
		}
	}
	return v
}

func (g Group) activeOnly(m monoid, x numeric.Scalar) numeric.Scalar {
	return numeric.Select(g.Builder.Active(), x, m.identity.of(g.Builder, x.Type))
}

// reduce combines the active lanes of each aligned run of size lanes, as a balanced tree.
func (g Group) reduce(m monoid, x numeric.Scalar, size int) numeric.Scalar {
	x = g.activeOnly(m, x)
	for gap := 1; gap < size; gap *= 2 {
		x = m.combine(x, g.fetch(x, g.Invocation().Xor(g.Builder.Int(int32(gap))), max(2*gap, quadSize)))
	}
	if m.identity >= highest && x.Type.IsFloat() {
		// Which of +0 and -0 wins depends on the order, and that differs between lanes.
		return g.fetch(x, g.Builder.Int(0), size)
	}
	return x
}

// scan combines each lane with all active lanes before it, at doubling distances.
func (g Group) scan(m monoid, x numeric.Scalar) numeric.Scalar {
	x = g.activeOnly(m, x)
	for gap := 1; gap < g.Size; gap *= 2 {
		x = m.combine(g.earlier(m, x, gap), x)
	}
	return x
}

// earlier is the x of the lane gap places back, or the identity if there is none.
func (g Group) earlier(m monoid, x numeric.Scalar, gap int) numeric.Scalar {
	from := g.Invocation().AddConst(int32(-gap))
	return numeric.Select(from.Less(from.Const(0)), m.identity.of(g.Builder, x.Type), g.fetch(x, from, g.Size))
}
