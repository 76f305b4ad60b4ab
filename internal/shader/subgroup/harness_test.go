package subgroup_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/shader/subgroup"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

const (
	lanes        = 5*64 + 7 // the last subgroup is partly launched
	boolean, i32 = numeric.Bool, numeric.Int32
)

// IDs of operands. Small IDs are the constants of the same number, so 3 serves as the Subgroup scope.
const (
	scope        = uint32(grammar.ScopeSubgroup)
	value, index = 100, 101
)

// A view is what one active invocation can see of its subgroup.
type view struct {
	size, self int
	active     []int      // in ascending order
	values     [][]uint64 // by component and invocation; zero where inactive
	index      int
}

func (v view) read(invocation int) (all []uint64) {
	for _, component := range v.values {
		all = append(all, component[invocation&(v.size-1)])
	}
	return all
}

// among returns the first components of the active invocations from first up to end.
func (v view) among(first, end int) (all []uint64) {
	for _, i := range v.active {
		if i >= first && i < end {
			all = append(all, v.values[0][i])
		}
	}
	return all
}

func (v view) cluster(size int) []uint64 { return v.among(v.self&^(size-1), v.self&^(size-1)+size) }

// ballot reads the invocation's own value as a ballot.
func (v view) ballot() uint64 {
	return (v.values[0][v.self] | v.values[1][v.self]<<32) & (1<<v.size - 1)
}

type testCase struct {
	op         grammar.Op
	args       []uint32
	typ        numeric.Type // of the value
	components int
	result     *spirv.Type
	want       func(v view) []uint64
	random     func(r *rand.Rand) uint64 // of the value, if oracle.Random does not suit
}

func (c testCase) inputs(size int) []lanetest.Column {
	r := rand.New(rand.NewPCG(uint64(size), uint64(c.op)))
	columns := []lanetest.Column{{Type: boolean}, {Type: i32}}
	for range c.components {
		columns = append(columns, lanetest.Column{Type: c.typ})
	}
	for lane := range lanes {
		activeOfEight := []int{8, 4, 1, 7, 0, 5}[lane/max(size, 32)%6]
		columns[0].Bits = append(columns[0].Bits, truth(r.IntN(8) < activeOfEight)[0])
		columns[1].Bits = append(columns[1].Bits, r.Uint64N(uint64(size)))
		for k := 2; k < len(columns); k++ {
			x := oracle.Random(r, c.typ)
			if c.random != nil {
				x = c.random(r)
			}
			columns[k].Bits = append(columns[k].Bits, x)
		}
	}
	return columns
}

func (c testCase) build(size int, b *ir.Builder, in []numeric.Scalar) (results []numeric.Scalar, err error) {
	b.If(in[0].Bool(), func() {
		results, err = subgroup.Group{
			Builder: b, Size: size,
		}.Eval(&spirv.Instruction{Op: c.op, Type: c.result, Args: c.args},
			func(id spirv.ID) []numeric.Scalar {
				switch id {
				case value:
					return in[2:]
				case index:
					return in[1:2]
				}
				return []numeric.Scalar{numeric.OfInt(b.Uint(uint32(id)))}
			})
	})
	return results, err
}

func viewOf(in []lanetest.Column, size, lane int) view {
	v, first := view{size: size, self: lane % size, index: int(in[1].Bits[lane])}, lane&^(size-1)
	for range in[2:] {
		v.values = append(v.values, make([]uint64, size))
	}
	for i := range min(size, lanes-first) {
		if in[0].Bits[first+i] == 1 {
			v.active = append(v.active, i)
			for k, column := range in[2:] {
				v.values[k][i] = column.Bits[first+i]
			}
		}
	}
	return v
}

func (c testCase) run(t *testing.T) {
	t.Run(fmt.Sprint(c.op, c.typ, c.args), func(t *testing.T) {
		for _, size := range sizes() {
			in := c.inputs(size)
			got := lanetest.Run(t, in, func(b *ir.Builder, in []numeric.Scalar) []numeric.Scalar {
				results, err := c.build(size, b, in)
				if err != nil {
					t.Fatal(err)
				}
				return results
			})
			for lane, active := range in[0].Bits {
				if active == 0 {
					continue
				}
				for k, want := range c.want(viewOf(in, size, lane)) {
					have := got[k].Bits[lane]
					if !oracle.Same(got[k].Type, have, oracle.Cut(got[k].Type, want)) {
						t.Fatalf("size %d, lane %d: component %d is %#x, want %#x", size, lane, k, have, want)
					}
				}
			}
		}
	})
}

func sizes() []int {
	if testing.Short() {
		return []int{64}
	}
	return []int{4, 8, 16, 32, 64}
}

func truth(x bool) []uint64 {
	if x {
		return []uint64{1}
	}
	return []uint64{0}
}

// mostly gives usual so often that whole subgroups agree.
func mostly(usual, rare uint64) func(*rand.Rand) uint64 {
	return func(r *rand.Rand) uint64 {
		if r.IntN(30) == 0 {
			return rare
		}
		return usual
	}
}
