package oracle

import (
	"cmp"
	"fmt"
	"math"
	"math/big"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
)

// Narrower floats are computed in float64, which has enough digits that rounding twice does no harm.
func (l *list) float(t numeric.Type) {
	unary := func(code fmt.Stringer, f func(x float64) float64) {
		l.add(code, t, func(x []uint64) uint64 { return Encode(t, f(Decode(t, x[0]))) }, t)
	}
	binary := func(code fmt.Stringer, f func(x, y float64) float64) {
		l.add(code, t, func(x []uint64) uint64 { return Encode(t, f(Decode(t, x[0]), Decode(t, x[1]))) }, t, t)
	}
	unary(grammar.OpFNegate, func(x float64) float64 { return -x })
	unary(grammar.GLSLFAbs, math.Abs)
	unary(grammar.GLSLFloor, math.Floor)
	unary(grammar.GLSLCeil, math.Ceil)
	unary(grammar.GLSLTrunc, math.Trunc)
	unary(grammar.GLSLRound, math.RoundToEven)
	unary(grammar.GLSLRoundEven, math.RoundToEven)
	unary(grammar.GLSLSqrt, math.Sqrt)
	unary(grammar.GLSLFract, func(x float64) float64 { return x - math.Floor(x) })
	unary(grammar.GLSLFSign, func(x float64) float64 { return pick(x > 0, 1, pick(x < 0, -1, x)) })
	binary(grammar.OpFAdd, func(x, y float64) float64 { return x + y })
	binary(grammar.OpFSub, func(x, y float64) float64 { return x - y })
	binary(grammar.OpFMul, func(x, y float64) float64 { return x * y })
	binary(grammar.OpFDiv, func(x, y float64) float64 { return x / y })
	binary(grammar.GLSLFMin, func(x, y float64) float64 { return pick(x < y, x, y) })
	binary(grammar.GLSLFMax, func(x, y float64) float64 { return pick(x > y, x, y) })
	binary(grammar.GLSLNMin, func(x, y float64) float64 { return pick(x < y || math.IsNaN(y), x, y) })
	binary(grammar.GLSLNMax, func(x, y float64) float64 { return pick(x > y || math.IsNaN(y), x, y) })
	binary(grammar.GLSLStep, func(edge, x float64) float64 { return pick(x < edge, 0, 1) })
	fused := func(x []uint64) uint64 { return mulAdd(t, Decode(t, x[0]), Decode(t, x[1]), Decode(t, x[2])) }
	l.add(grammar.OpFmaKHR, t, fused, t, t, t)
	if t != numeric.Float16 {
		l.add(grammar.GLSLFma, t, fused, t, t, t)
	}
	l.add(grammar.GLSLLdexp, t, func(x []uint64) uint64 {
		return ldexp(t, Decode(t, x[0]), Signed(numeric.Int32, x[1]))
	}, t, numeric.Int32)
}

func pick(c bool, yes, no float64) float64 {
	if c {
		return yes
	}
	return no
}

// ordinary reports whether x is finite and not zero.
func ordinary(x float64) bool { return math.Abs(x) > 0 && !math.IsInf(x, 0) }

func mulAdd(t numeric.Type, x, y, z float64) uint64 {
	rounded := math.FMA(x, y, z)
	if t == numeric.Float64 || !ordinary(rounded) {
		return Encode(t, rounded)
	}
	const enough = 1024
	return encodeExact(t, new(big.Float).SetPrec(enough).Add(big.NewFloat(x*y), big.NewFloat(z)))
}

func ldexp(t numeric.Type, x float64, n int64) uint64 {
	if !ordinary(x) {
		return Encode(t, x)
	}
	const enough = 4000
	exact, _ := new(big.Float).SetMantExp(big.NewFloat(x), int(min(max(n, -enough), enough))).Float64()
	return Encode(t, exact)
}

func (l *list) floatRelations(t numeric.Type) {
	l.add(grammar.OpIsNan, numeric.Bool, func(x []uint64) uint64 { return truth(math.IsNaN(Decode(t, x[0]))) }, t)
	l.add(grammar.OpIsInf, numeric.Bool, func(x []uint64) uint64 { return truth(math.IsInf(Decode(t, x[0]), 0)) }, t)
	for _, r := range []struct {
		ordered, unordered grammar.Op
		holds              [3]bool // when less, equal, greater
	}{
		{grammar.OpFOrdEqual, grammar.OpFUnordEqual, [3]bool{false, true, false}},
		{grammar.OpFOrdNotEqual, grammar.OpFUnordNotEqual, [3]bool{true, false, true}},
		{grammar.OpFOrdLessThan, grammar.OpFUnordLessThan, [3]bool{true, false, false}},
		{grammar.OpFOrdLessThanEqual, grammar.OpFUnordLessThanEqual, [3]bool{true, true, false}},
		{grammar.OpFOrdGreaterThan, grammar.OpFUnordGreaterThan, [3]bool{false, false, true}},
		{grammar.OpFOrdGreaterThanEqual, grammar.OpFUnordGreaterThanEqual, [3]bool{false, true, true}},
	} {
		for _, op := range []grammar.Op{r.ordered, r.unordered} {
			l.add(op, numeric.Bool, func(bits []uint64) uint64 {
				x, y := Decode(t, bits[0]), Decode(t, bits[1])
				if math.IsNaN(x) || math.IsNaN(y) {
					return truth(op == r.unordered)
				}
				return truth(r.holds[1+cmp.Compare(x, y)])
			}, t, t)
		}
	}
}

func (l *list) conversions(t numeric.Type) {
	for _, to := range Floats {
		if to != t {
			l.add(grammar.OpFConvert, to, func(x []uint64) uint64 { return Encode(to, Decode(t, x[0])) }, t)
		}
	}
	for _, i := range Ints {
		l.add(grammar.OpConvertUToF, t, func(x []uint64) uint64 {
			return encodeExact(t, new(big.Float).SetUint64(x[0]))
		}, i)
		l.add(grammar.OpConvertSToF, t, func(x []uint64) uint64 {
			return encodeExact(t, new(big.Float).SetInt64(Signed(i, x[0])))
		}, i)
		l.add(grammar.OpConvertFToU, i, func(x []uint64) uint64 {
			n, _ := orZero(Decode(t, x[0])).Uint64()
			return min(n, Cut(i, math.MaxUint64))
		}, t)
		l.add(grammar.OpConvertFToS, i, func(x []uint64) uint64 {
			n, _ := orZero(Decode(t, x[0])).Int64()
			highest := int64(math.MaxInt64) >> (64 - i.Width())
			return uint64(min(max(n, ^highest), highest))
		}, t)
	}
}

// orZero returns x, or zero for a NaN. big.Float saturates when it converts to an integer.
func orZero(x float64) *big.Float { return big.NewFloat(pick(math.IsNaN(x), 0, x)) }
