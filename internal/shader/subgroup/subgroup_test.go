package subgroup_test

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/shader/subgroup"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
	"github.com/spvrun/spvrun/interp/ir"
)

func TestVotes(t *testing.T) {
	all := func(size int) func(view) []uint64 {
		return func(v view) []uint64 { return truth(!slices.Contains(v.cluster(min(size, v.size)), 0)) }
	}
	some := func(size int) func(view) []uint64 {
		return func(v view) []uint64 { return truth(slices.Contains(v.cluster(min(size, v.size)), 1)) }
	}
	equal := func(v view) []uint64 {
		return truth(!slices.ContainsFunc(v.active, func(i int) bool {
			return !slices.Equal(v.read(i), v.read(v.self))
		}))
	}
	always := func(view) []uint64 { return truth(true) }
	scoped, plain, result := []uint32{scope, value}, []uint32{value}, lanetest.Type(boolean)
	for _, c := range []testCase{
		{grammar.OpGroupNonUniformElect, []uint32{scope}, boolean, 1, result, func(v view) []uint64 {
			return truth(v.self == v.active[0])
		}, nil},
		{grammar.OpGroupNonUniformAll, scoped, boolean, 1, result, all(64), mostly(1, 0)},
		{grammar.OpSubgroupAllKHR, plain, boolean, 1, result, all(64), mostly(1, 0)},
		{grammar.OpGroupNonUniformQuadAllKHR, plain, boolean, 1, result, all(4), nil},
		{grammar.OpGroupNonUniformAny, scoped, boolean, 1, result, some(64), mostly(0, 1)},
		{grammar.OpSubgroupAnyKHR, plain, boolean, 1, result, some(64), mostly(0, 1)},
		{grammar.OpGroupNonUniformQuadAnyKHR, plain, boolean, 1, result, some(4), nil},
		{grammar.OpGroupNonUniformAllEqual, scoped, numeric.Int64, 2, result, equal, mostly(5, 5+1<<32)},
		// +0 equals -0
		{grammar.OpGroupNonUniformAllEqual, scoped, numeric.Float32, 1, result, always, mostly(0, 1<<31)},
		{grammar.OpSubgroupAllEqualKHR, plain, boolean, 1, result, equal, mostly(1, 0)},
	} {
		c.run(t)
	}
}

func TestBallots(t *testing.T) {
	ballot := func(v view) []uint64 {
		var mask uint64
		for i, x := range v.values[0] {
			mask |= x << i
		}
		return []uint64{mask, mask >> 32, 0, 0}
	}
	testCase{grammar.OpGroupNonUniformBallot, []uint32{scope, value}, boolean, 1, lanetest.Type(i32, 4), ballot,
		nil}.run(t)
	testCase{grammar.OpSubgroupBallotKHR, []uint32{value}, boolean, 1, lanetest.Type(i32, 4), ballot, nil}.run(t)
	for _, c := range []struct {
		op     grammar.Op
		args   []uint32
		result numeric.Type
		want   func(v view, ballot uint64) int
	}{
		{grammar.OpGroupNonUniformInverseBallot, []uint32{scope, value}, boolean, func(v view, b uint64) int {
			return int(b >> v.self & 1)
		}},
		{grammar.OpGroupNonUniformBallotBitExtract, []uint32{scope, value, index}, boolean, func(v view, b uint64) int {
			return int(b >> v.index & 1)
		}},
		{grammar.OpGroupNonUniformBallotBitCount, []uint32{scope, 0, value}, i32, func(_ view, b uint64) int {
			return bits.OnesCount64(b)
		}},
		{grammar.OpGroupNonUniformBallotBitCount, []uint32{scope, 1, value}, i32, func(v view, b uint64) int {
			return bits.OnesCount64(b << (63 - v.self))
		}},
		{grammar.OpGroupNonUniformBallotBitCount, []uint32{scope, 2, value}, i32, func(v view, b uint64) int {
			return bits.OnesCount64(b << (64 - v.self))
		}},
		{grammar.OpGroupNonUniformBallotFindLSB, []uint32{scope, value}, i32, func(_ view, b uint64) int {
			return bits.Len64(b&-b) - 1
		}},
		{grammar.OpGroupNonUniformBallotFindMSB, []uint32{scope, value}, numeric.Int64, func(_ view, b uint64) int {
			return bits.Len64(b) - 1
		}},
	} {
		testCase{c.op, c.args, i32, 4, lanetest.Type(c.result), func(v view) []uint64 {
			return []uint64{uint64(c.want(v, v.ballot()))}
		}, nil}.run(t)
	}
}

func TestShuffles(t *testing.T) {
	indexed := []uint32{scope, value, index}
	for _, c := range []struct {
		op   grammar.Op
		args []uint32
		from func(v view) int
	}{
		{grammar.OpGroupNonUniformBroadcastFirst, []uint32{scope, value}, func(v view) int { return v.active[0] }},
		{grammar.OpSubgroupFirstInvocationKHR, []uint32{value}, func(v view) int { return v.active[0] }},
		{grammar.OpGroupNonUniformBroadcast, []uint32{scope, value, 2}, func(view) int { return 2 }},
		{grammar.OpSubgroupReadInvocationKHR, []uint32{value, 1}, func(view) int { return 1 }},
		{grammar.OpGroupNonUniformShuffle, indexed, func(v view) int { return v.index }},
		{grammar.OpGroupNonUniformShuffleXor, indexed, func(v view) int { return v.self ^ v.index }},
		{grammar.OpGroupNonUniformShuffleUp, indexed, func(v view) int { return v.self - v.index }},
		{grammar.OpGroupNonUniformShuffleDown, indexed, func(v view) int { return v.self + v.index }},
		{grammar.OpGroupNonUniformRotateKHR, indexed, func(v view) int { return v.self + v.index }},
		{grammar.OpGroupNonUniformRotateKHR, []uint32{scope, value, 1, 2}, func(v view) int { return v.self ^ 1 }},
		{grammar.OpGroupNonUniformRotateKHR, []uint32{scope, value, 3, 4}, func(v view) int {
			return v.self&^3 | (v.self+3)&3
		}},
		{grammar.OpGroupNonUniformQuadBroadcast, []uint32{scope, value, 2}, func(v view) int { return v.self&^3 | 2 }},
		{grammar.OpGroupNonUniformQuadSwap, []uint32{scope, value, 0}, func(v view) int { return v.self ^ 1 }},
		{grammar.OpGroupNonUniformQuadSwap, []uint32{scope, value, 1}, func(v view) int { return v.self ^ 2 }},
		{grammar.OpGroupNonUniformQuadSwap, []uint32{scope, value, 2}, func(v view) int { return v.self ^ 3 }},
	} {
		for _, typ := range []numeric.Type{boolean, numeric.Int8, numeric.Float32, numeric.Float64} {
			testCase{c.op, c.args, typ, 2, lanetest.Type(typ, 2), func(v view) []uint64 {
				return v.read(c.from(v))
			}, nil}.run(t)
		}
	}
}

func TestArithmetic(t *testing.T) {
	constant := func(x float64) func(numeric.Type) uint64 {
		return func(t numeric.Type) uint64 {
			if t.IsFloat() {
				return oracle.Encode(t, x)
			}
			return oracle.Cut(t, uint64(int64(x)))
		}
	}
	lowest := func(t numeric.Type) uint64 { return 1 << (t.Width() - 1) }
	for _, m := range []struct {
		op       grammar.Op
		scalar   fmt.Stringer // the instruction that combines two values
		identity func(numeric.Type) uint64
	}{
		{grammar.OpGroupNonUniformIAdd, grammar.OpIAdd, constant(0)},
		{grammar.OpGroupNonUniformFAdd, grammar.OpFAdd, constant(0)},
		{grammar.OpGroupNonUniformIMul, grammar.OpIMul, constant(1)},
		{grammar.OpGroupNonUniformFMul, grammar.OpFMul, constant(1)},
		{grammar.OpGroupNonUniformSMin, grammar.GLSLSMin, func(t numeric.Type) uint64 { return lowest(t) - 1 }},
		{grammar.OpGroupNonUniformUMin, grammar.GLSLUMin, constant(-1)},
		{grammar.OpGroupNonUniformFMin, grammar.GLSLNMin, constant(math.Inf(1))},
		{grammar.OpGroupNonUniformSMax, grammar.GLSLSMax, lowest},
		{grammar.OpGroupNonUniformUMax, grammar.GLSLUMax, constant(0)},
		{grammar.OpGroupNonUniformFMax, grammar.GLSLNMax, constant(math.Inf(-1))},
		{grammar.OpGroupNonUniformBitwiseAnd, grammar.OpBitwiseAnd, constant(-1)},
		{grammar.OpGroupNonUniformBitwiseOr, grammar.OpBitwiseOr, constant(0)},
		{grammar.OpGroupNonUniformBitwiseXor, grammar.OpBitwiseXor, constant(0)},
		{grammar.OpGroupNonUniformLogicalAnd, grammar.OpLogicalAnd, constant(1)},
		{grammar.OpGroupNonUniformLogicalOr, grammar.OpLogicalOr, constant(0)},
		{grammar.OpGroupNonUniformLogicalXor, grammar.OpLogicalNotEqual, constant(0)},
	} {
		for _, o := range oracle.Operations() {
			if m.scalar == o.Op || m.scalar == o.GLSL {
				testArithmetic(t, m.op, o, m.identity(o.Result))
			}
		}
	}
}

func testArithmetic(t *testing.T, op grammar.Op, scalar oracle.Operation, identity uint64) {
	typ := scalar.Result
	// Floats are such that the order of combining them cannot show, and integers odd, so that products last.
	random := func(r *rand.Rand) uint64 {
		switch {
		case typ.IsFloat():
			return oracle.Encode(typ, []float64{1, -1, 1, -1, 1, -1, 2, 0.5}[r.IntN(8)])
		case op == grammar.OpGroupNonUniformIMul:
			return oracle.Random(r, typ) | 1
		}
		return oracle.Random(r, typ)
	}
	for _, form := range []struct {
		operation grammar.GroupOperation
		cluster   []uint32
		members   func(v view) []uint64
	}{
		{grammar.GroupOperationReduce, nil, func(v view) []uint64 { return v.cluster(v.size) }},
		{grammar.GroupOperationInclusiveScan, nil, func(v view) []uint64 { return v.among(0, v.self+1) }},
		{grammar.GroupOperationExclusiveScan, nil, func(v view) []uint64 { return v.among(0, v.self) }},
		{grammar.GroupOperationClusteredReduce, []uint32{2}, func(v view) []uint64 { return v.cluster(2) }},
		{grammar.GroupOperationClusteredReduce, []uint32{16}, func(v view) []uint64 { return v.cluster(16) }},
	} {
		args := append([]uint32{scope, uint32(form.operation), value}, form.cluster...)
		testCase{op, args, typ, 1, lanetest.Type(typ), func(v view) []uint64 {
			sum := identity
			for _, x := range form.members(v) {
				sum = scalar.Eval(sum, x)
			}
			return []uint64{sum}
		}, random}.run(t)
	}
}

func TestMasks(t *testing.T) {
	for which, holds := range map[grammar.BuiltIn]func(other, self int) bool{
		grammar.BuiltInSubgroupEqMask: func(other, self int) bool { return other == self },
		grammar.BuiltInSubgroupGeMask: func(other, self int) bool { return other >= self },
		grammar.BuiltInSubgroupGtMask: func(other, self int) bool { return other > self },
		grammar.BuiltInSubgroupLeMask: func(other, self int) bool { return other <= self },
		grammar.BuiltInSubgroupLtMask: func(other, self int) bool { return other < self },
	} {
		for _, size := range sizes() {
			got := lanetest.Run(t, testCase{}.inputs(size),
				func(b *ir.Builder, _ []numeric.Scalar) (words []numeric.Scalar) {
					for _, word := range (subgroup.Group{Builder: b, Size: size}).Mask(which) {
						words = append(words, numeric.OfInt(word))
					}
					return words
				})
			for lane := range lanes {
				for other := range 128 {
					set := got[other/32].Bits[lane]>>(other%32)&1 == 1
					if set != (other < size && holds(other, lane%size)) {
						t.Fatalf("%v at size %d, lane %d: bit %d is %v", which, size, lane, other, set)
					}
				}
			}
		}
	}
}

func TestErrors(t *testing.T) {
	for want, c := range map[string]testCase{
		"OpGroupNonUniformElect has scope Workgroup, but only Subgroup is supported": {
			op: grammar.OpGroupNonUniformElect, args: []uint32{2},
		},
		"OpGroupNonUniformAll needs a bool as operand 2": {
			op: grammar.OpGroupNonUniformAll, args: []uint32{scope, value},
		},
		"OpGroupNonUniformFAdd cannot combine values of int32": {
			op: grammar.OpGroupNonUniformFAdd, args: []uint32{scope, 0, value},
		},
		"OpGroupNonUniformIAdd has cluster size 3, which is not a power of two": {
			op: grammar.OpGroupNonUniformIAdd, args: []uint32{scope, 3, value, 3},
		},
		"OpGroupNonUniformIAdd has too few operands": {
			op: grammar.OpGroupNonUniformIAdd, args: []uint32{scope, 3, value},
		},
		"OpGroupNonUniformQuadSwap needs a constant as the direction": {
			op: grammar.OpGroupNonUniformQuadSwap, args: []uint32{scope, value, index},
		},
		"OpGroupNonUniformElect cannot give u32 from its operands": {
			op: grammar.OpGroupNonUniformElect, args: []uint32{scope},
		},
	} {
		b := ir.NewBuilder()
		c.result = lanetest.Type(i32)
		x := numeric.OfInt(b.LaneIndex())
		if _, err := c.build(32, b, []numeric.Scalar{numeric.OfBool(b.Bool(true)), x, x}); err == nil ||
			err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
