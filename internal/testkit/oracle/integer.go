package oracle

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
)

func (l *list) integer(t numeric.Type) {
	s := func(x uint64) int64 { return Signed(t, x) }
	unsigned := func(code fmt.Stringer, f func(x, y uint64) uint64) {
		l.add(code, t, func(x []uint64) uint64 { return f(x[0], x[1]) }, t, t)
	}
	signed := func(code fmt.Stringer, f func(x, y int64) int64) {
		unsigned(code, func(x, y uint64) uint64 { return uint64(f(s(x), s(y))) })
	}
	unsigned(grammar.OpIAdd, func(x, y uint64) uint64 { return x + y })
	unsigned(grammar.OpISub, func(x, y uint64) uint64 { return x - y })
	unsigned(grammar.OpIMul, func(x, y uint64) uint64 { return x * y })
	unsigned(grammar.OpUDiv, divU)
	unsigned(grammar.OpUMod, func(x, y uint64) uint64 { return x - divU(x, y)*y })
	unsigned(grammar.GLSLUMin, func(x, y uint64) uint64 { return min(x, y) })
	unsigned(grammar.GLSLUMax, func(x, y uint64) uint64 { return max(x, y) })
	signed(grammar.OpSDiv, div)
	signed(grammar.OpSRem, func(x, y int64) int64 { return x - div(x, y)*y })
	signed(grammar.OpSMod, mod)
	signed(grammar.GLSLSMin, func(x, y int64) int64 { return min(x, y) })
	signed(grammar.GLSLSMax, func(x, y int64) int64 { return max(x, y) })
	l.add(grammar.OpSNegate, t, func(x []uint64) uint64 { return -x[0] }, t)
	l.add(grammar.GLSLSAbs, t, func(x []uint64) uint64 { return uint64(max(s(x[0]), -s(x[0]))) }, t)
	l.add(grammar.GLSLSSign, t, func(x []uint64) uint64 { return uint64(cmp.Compare(s(x[0]), 0)) }, t)
	l.add(grammar.GLSLUClamp, t, func(x []uint64) uint64 { return min(max(x[0], x[1]), x[2]) }, t, t, t)
	l.add(grammar.GLSLSClamp, t, func(x []uint64) uint64 {
		return uint64(min(max(s(x[0]), s(x[1])), s(x[2])))
	}, t, t, t)
	for _, r := range []struct {
		signed, unsigned grammar.Op
		holds            [3]bool // when less, equal, greater
	}{
		{grammar.OpIEqual, grammar.OpIEqual, [3]bool{false, true, false}},
		{grammar.OpINotEqual, grammar.OpINotEqual, [3]bool{true, false, true}},
		{grammar.OpSLessThan, grammar.OpULessThan, [3]bool{true, false, false}},
		{grammar.OpSLessThanEqual, grammar.OpULessThanEqual, [3]bool{true, true, false}},
		{grammar.OpSGreaterThan, grammar.OpUGreaterThan, [3]bool{false, false, true}},
		{grammar.OpSGreaterThanEqual, grammar.OpUGreaterThanEqual, [3]bool{false, true, true}},
	} {
		l.add(r.signed, numeric.Bool, func(x []uint64) uint64 {
			return truth(r.holds[1+cmp.Compare(s(x[0]), s(x[1]))])
		}, t, t)
		if r.unsigned != r.signed {
			l.add(r.unsigned, numeric.Bool, func(x []uint64) uint64 {
				return truth(r.holds[1+cmp.Compare(x[0], x[1])])
			}, t, t)
		}
	}
	for _, to := range Ints {
		if to != t {
			l.add(grammar.OpUConvert, to, func(x []uint64) uint64 { return x[0] }, t)
			l.add(grammar.OpSConvert, to, func(x []uint64) uint64 { return uint64(s(x[0])) }, t)
		}
	}
}

func divU(x, y uint64) uint64 {
	if y == 0 {
		return math.MaxUint64
	}
	return x / y
}

func div(x, y int64) int64 {
	if y == 0 {
		return -1 + 2*int64(truth(x < 0))
	}
	return x / y
}

func mod(x, y int64) int64 {
	r := x - div(x, y)*y
	if r != 0 && r < 0 != (y < 0) {
		return r + y
	}
	return r
}

func (l *list) bitwise(t numeric.Type) {
	width := uint64(t.Width())
	l.add(grammar.OpNot, t, func(x []uint64) uint64 { return ^x[0] }, t)
	l.add(grammar.OpBitwiseAnd, t, func(x []uint64) uint64 { return x[0] & x[1] }, t, t)
	l.add(grammar.OpBitwiseOr, t, func(x []uint64) uint64 { return x[0] | x[1] }, t, t)
	l.add(grammar.OpBitwiseXor, t, func(x []uint64) uint64 { return x[0] ^ x[1] }, t, t)
	for _, count := range []numeric.Type{numeric.Int8, numeric.Int32, numeric.Int64} {
		l.add(grammar.OpShiftLeftLogical, t, func(x []uint64) uint64 { return x[0] << (x[1] % width) }, t, count)
		l.add(grammar.OpShiftRightLogical, t, func(x []uint64) uint64 { return x[0] >> (x[1] % width) }, t, count)
		l.add(grammar.OpShiftRightArithmetic, t, func(x []uint64) uint64 {
			return uint64(Signed(t, x[0]) >> (x[1] % width))
		}, t, count)
	}
	l.add(grammar.OpBitReverse, t, func(x []uint64) uint64 { return bits.Reverse64(x[0]) >> (64 - width) }, t)
	l.add(grammar.OpBitCount, numeric.Int32, func(x []uint64) uint64 { return uint64(bits.OnesCount64(x[0])) }, t)
	l.add(grammar.GLSLFindILsb, t, func(x []uint64) uint64 { return uint64(bits.Len64(x[0]&-x[0]) - 1) }, t)
	l.add(grammar.GLSLFindUMsb, t, func(x []uint64) uint64 { return uint64(bits.Len64(x[0]) - 1) }, t)
	l.add(grammar.GLSLFindSMsb, t, func(x []uint64) uint64 {
		n := Signed(t, x[0])
		return uint64(bits.Len64(uint64(max(n, ^n))) - 1)
	}, t)
}
