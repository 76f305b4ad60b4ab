package subgroup

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
)

// fetch gives each lane the x of lane (from mod size) of its aligned run of size lanes, active or not.
func (g Group) fetch(x numeric.Scalar, from ir.Int, size int) numeric.Scalar {
	if size < quadSize {
		within := uint32(size - 1)
		from = g.Invocation().AndConst(^within).Or(from.AndConst(within))
		size = quadSize
	}
	return x.Move(func(word ir.Int) ir.Int { return ir.Shuffle(word, from, size) })
}

// shuffle is fetch for a vector, in which inactive lanes read as zero.
func (g Group) shuffle(v []numeric.Scalar, from ir.Int, size int) []numeric.Scalar {
	v = slices.Clone(v)
	for i, x := range v {
		v[i] = g.fetch(numeric.Select(g.Builder.Active(), x, numeric.Const(g.Builder, x.Type, 0)), from, size)
	}
	return v
}

func rotate(c *call) []numeric.Scalar {
	v := c.value()
	delta := c.index()
	size := c.Size
	if c.more() {
		size = c.clusterSize()
	}
	return c.shuffle(v, c.Invocation().Add(delta), size)
}

// quadSwap's directions 0, 1 and 2 flip the low bit of the lane's place in its quad, the high bit, or both.
func quadSwap(c *call) []numeric.Scalar {
	v := c.value()
	direction := c.constant("the direction")
	if direction > 2 {
		c.fail("has direction %d, which is not 0, 1 or 2", direction)
	}
	return c.shuffle(v, c.Invocation().Xor(c.Builder.Uint(direction+1)), quadSize)
}
