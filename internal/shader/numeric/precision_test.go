package numeric_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/testkit/lanetest"
	"github.com/spvrun/spvrun/internal/testkit/oracle"
	"github.com/spvrun/spvrun/interp/ir"
)

const largest, minNormal = math.MaxFloat32, 0x1p-126

// A unit is what an error is measured in, at an argument whose true result is want.
type unit func(x, want float64) float64

func ulps(_, want float64) float64  { return oracle.ULP(f32, want) }
func absolute(_, _ float64) float64 { return 0x1p-24 }

// ofExpLimit measures in shares of what Vulkan allows exp and exp2.
func ofExpLimit(x, want float64) float64 { return (3 + 2*math.Abs(x)) * ulps(x, want) }

// precisions holds the figures of docs/precision.md. Each is within Vulkan's.
var precisions = []struct {
	glsl      grammar.GLSL
	exact     func(float64) float64
	low, high float64
	unit      unit
	worst     float64
}{
	{grammar.GLSLSin, math.Sin, -math.Pi, math.Pi, ulps, 2},
	{grammar.GLSLSin, math.Sin, -1e6, 1e6, absolute, 2.5},
	{grammar.GLSLSin, math.Sin, -1e7, 1e7, absolute, 80},
	{grammar.GLSLCos, math.Cos, -1e6, 1e6, absolute, 2.5},
	{grammar.GLSLCos, math.Cos, -1e7, 1e7, absolute, 12},
	{grammar.GLSLTan, math.Tan, -100, 100, ulps, 3},
	{grammar.GLSLAsin, math.Asin, -1, 1, ulps, 4},
	{grammar.GLSLAcos, math.Acos, -1, 1, ulps, 4},
	{grammar.GLSLAtan, math.Atan, -largest, largest, ulps, 12},
	{grammar.GLSLSinh, math.Sinh, -89, 89, ofExpLimit, 0.75},
	{grammar.GLSLCosh, math.Cosh, -89, 89, ofExpLimit, 0.75},
	{grammar.GLSLTanh, math.Tanh, -largest, largest, ulps, 9},
	{grammar.GLSLAsinh, math.Asinh, -largest, largest, ulps, 11},
	{grammar.GLSLAcosh, math.Acosh, 1, 2, absolute, 4},
	{grammar.GLSLAcosh, math.Acosh, 2, largest, ulps, 2.5},
	{grammar.GLSLAtanh, math.Atanh, -1, 1, ulps, 11},
	{grammar.GLSLExp2, math.Exp2, -126, 127.99, ulps, 2.5},
	{grammar.GLSLExp, math.Exp, -87.3, 88.7, ofExpLimit, 0.75},
	{grammar.GLSLLog2, math.Log2, 0.5, 2, absolute, 3},
	{grammar.GLSLLog2, math.Log2, 0, 0.5, ulps, 2},
	{grammar.GLSLLog2, math.Log2, 2, largest, ulps, 2},
	{grammar.GLSLLog, math.Log, 0.5, 2, absolute, 2.5},
	{grammar.GLSLLog, math.Log, 0, 0.5, ulps, 2.5},
	{grammar.GLSLLog, math.Log, 2, largest, ulps, 2.5},
	{grammar.GLSLInverseSqrt, func(x float64) float64 { return 1 / math.Sqrt(x) }, 0, largest, ulps, 1.5},
	{grammar.GLSLRadians, func(x float64) float64 { return x * math.Pi / 180 }, -1e30, 1e30, ulps, 1},
	{grammar.GLSLDegrees, func(x float64) float64 { return x * 180 / math.Pi }, -1e30, 1e30, ulps, 1},
}

var density = flag.Int("density", 8, "arguments in each sweep, in units of 2048")

func sweepSize() int { return lanes() * *density }

// sweep covers a range evenly by value, evenly by bits, and densely from 1/16 to 16.
func sweep(low, high float64) operand {
	r, column := seeded(), lanetest.Column{Type: f32, Bits: []uint64{oracle.Encode(f32, low), oracle.Encode(f32, high)}}
	for len(column.Bits) < sweepSize() {
		anyBits, middling := oracle.Decode(f32, r.Uint64()), math.Ldexp(2*r.Float64()-1, r.IntN(9)-4)
		for _, x := range []float64{low + (high-low)*r.Float64(), anyBits, middling} {
			if x >= low && x <= high {
				column.Bits = append(column.Bits, oracle.Encode(f32, x))
			}
		}
	}
	column.Bits = column.Bits[:sweepSize()]
	return operand{column}
}

// checkWorst fails if the error of any lane, as measure gives it, is above limit.
func checkWorst(t *testing.T, got lanetest.Column, limit float64, measure func(lane int) (want, unit float64)) {
	t.Helper()
	worst := 0.0
	for lane, bits := range got.Bits {
		have := oracle.Decode(got.Type, bits)
		want, unit := measure(lane)
		if oracle.Same(got.Type, bits, oracle.Encode(got.Type, want)) && !(math.Abs(have) <= largest) {
			continue
		}
		worst = max(worst, math.Abs(have-want)/unit)
		if !(worst <= limit) {
			t.Fatalf("lane %d is %v, want %v: an error of %.3g units, above %v", lane, have, want, worst, limit)
		}
	}
	t.Logf("worst error %.3g", worst)
}

func TestPrecision(t *testing.T) {
	for _, p := range precisions {
		t.Run(fmt.Sprintf("%v from %.3g to %.3g", p.glsl, p.low, p.high), func(t *testing.T) {
			x := sweep(p.low, p.high)
			checkWorst(t, eval(t, instruction(p.glsl, lanetest.Type(f32)), x)[0], p.worst,
				func(lane int) (float64, float64) {
					at := oracle.Decode(f32, x[0].Bits[lane])
					return p.exact(at), p.unit(at, p.exact(at))
				})
		})
	}
}

// Every half is tried, infinities and NaNs too.
func TestHalfPrecision(t *testing.T) {
	x, done := operand{{Type: f16}}, map[grammar.GLSL]bool{}
	for bits := 0; bits < 1<<16; bits += 2048 / lanes() {
		x[0].Bits = append(x[0].Bits, uint64(bits))
	}
	for _, p := range precisions {
		if done[p.glsl] {
			continue
		}
		done[p.glsl] = true
		t.Run(p.glsl.String(), func(t *testing.T) {
			checkWorst(t, eval(t, instruction(p.glsl, lanetest.Type(f16)), x)[0], 1.5,
				func(lane int) (float64, float64) {
					want := p.exact(oracle.Decode(f16, x[0].Bits[lane]))
					return want, oracle.ULP(f16, want)
				})
		})
	}
}

func TestAtan2Precision(t *testing.T) {
	r := seeded()
	y, x := sweep(-largest, largest), sweep(-100, 100)
	y[0].Bits, x[0].Bits = append(y[0].Bits, random(r, f32, 1)[0].Bits...),
		append(x[0].Bits, random(r, f32, 1)[0].Bits...)
	checkWorst(t, eval(t, instruction(grammar.GLSLAtan2, lanetest.Type(f32)), y, x)[0], 12,
		func(lane int) (float64, float64) {
			want := math.Atan2(oracle.Decode(f32, y[0].Bits[lane]), oracle.Decode(f32, x[0].Bits[lane]))
			return want, ulps(0, want)
		})
}

// powLimit is what Vulkan allows exp2(y × log2 x).
func powLimit(x, y float64) (want, limit float64) {
	log, logError := math.Log2(x), 0x1p-21
	if x < 0.5 || x > 2 {
		logError = 3 * ulps(0, log)
	}
	want = math.Pow(x, y)
	return want, want*math.Ln2*(math.Abs(y)*logError+ulps(0, y*log)/2) + ofExpLimit(y*log, want) + minNormal
}

func TestPowPrecision(t *testing.T) {
	x, y := sweep(1.0/16, 16), sweep(-30, 30)
	checkWorst(t, eval(t, instruction(grammar.GLSLPow, lanetest.Type(f32)), x, y)[0], 0.75,
		func(lane int) (float64, float64) {
			return powLimit(oracle.Decode(f32, x[0].Bits[lane]), oracle.Decode(f32, y[0].Bits[lane]))
		})
}

func TestPowOfConstantExponents(t *testing.T) {
	r := seeded()
	for _, y := range []float64{0, 1, 2, 3, 5, 64, 1023, 1025, 0.5, 2.5, -0.5, -1, -7, 0.25} {
		reach := math.Pow(2, 100/max(math.Abs(y), 1))
		x := generate(f32, 1, func() uint64 { return oracle.Encode(f32, math.Pow(reach, 2*r.Float64()-1)) })
		got := lanetest.Run(t, x, func(b *ir.Builder, x []numeric.Scalar) []numeric.Scalar {
			in := instruction(grammar.GLSLPow, lanetest.Type(f32))
			in.Operands = [][]numeric.Scalar{x, {numeric.Real(b, f32, y)}}
			results, err := in.Eval(nil)
			if err != nil {
				t.Fatal(err)
			}
			return results
		})
		checkWorst(t, got[0], 0.75, func(lane int) (float64, float64) {
			return powLimit(oracle.Decode(f32, x[0].Bits[lane]), y)
		})
	}
}

func TestExactValues(t *testing.T) {
	var wholes, powers values
	for n := -126.0; n <= 127; n++ {
		wholes, powers = append(wholes, n), append(powers, math.Ldexp(1, int(n)))
	}
	tests := []struct {
		glsl     grammar.GLSL
		operands []values
		want     values
	}{
		{grammar.GLSLExp2, []values{wholes}, powers},
		{grammar.GLSLLog2, []values{powers}, wholes},
		{grammar.GLSLExp2, []values{{128, -127, 1e30, -1e30, inf, -inf, nan, -1e-30}},
			values{inf, 0, inf, 0, inf, 0, nan, 1}},
		{grammar.GLSLExp, []values{{0, inf, -inf, nan}}, values{1, inf, 0, nan}},
		{grammar.GLSLLog2, []values{{0, minusZero, -1, -1e-40, inf, -inf, nan, 0x1p-149}},
			values{-inf, -inf, nan, nan, inf, nan, nan, -149}},
		{grammar.GLSLLog, []values{{1, 0}}, values{0, -inf}},
		{grammar.GLSLSin, []values{{0, 1e-40, math.Pi / 2, inf, nan}}, values{0, 1e-40, 1, nan, nan}},
		{grammar.GLSLCos, []values{{0, math.Pi, -inf, nan}}, values{1, -1, nan, nan}},
		{grammar.GLSLAcos, []values{{1, 0, -1, 2}}, values{0, math.Pi / 2, math.Pi, nan}},
		{grammar.GLSLAsin, []values{{0, 1, -1, 2}}, values{0, math.Pi / 2, -math.Pi / 2, nan}},
		{grammar.GLSLCosh, []values{{0, -inf}}, values{1, inf}},
		{grammar.GLSLTanh, []values{{0, 100, -inf}}, values{0, 1, -1}},
		{grammar.GLSLPow, []values{{0.3, 1, 1, 0, minusZero, 0, 0, 7}, {1, 1e38, -3.3, 1e-3, 2, 0, -1, 0}},
			values{0.3, 1, 1, 0, 0, 1, inf, 1}},
		{grammar.GLSLPow, []values{{2, 4, inf, inf, -1, nan, 2, 0.5}, {10, -0.5, 0.1, -0.1, 0.5, 2, nan, inf}},
			values{1024, 0.5, inf, 0, nan, nan, nan, 0}},
	}
	for _, tt := range tests {
		t.Run(tt.glsl.String(), func(t *testing.T) {
			var operands []operand
			for _, o := range tt.operands {
				operands = append(operands, operand{{Type: f32, Bits: bitsAt(vector(f32, o...), 0)}})
			}
			expect(t, eval(t, instruction(tt.glsl, lanetest.Type(f32)), operands...), func(lane int) []uint64 {
				return []uint64{oracle.Encode(f32, tt.want[lane])}
			}, operands...)
		})
	}
}

func TestSineAndCosineAreBounded(t *testing.T) {
	x := sweep(-largest, largest)
	for _, glsl := range []grammar.GLSL{grammar.GLSLSin, grammar.GLSLCos} {
		checkWorst(t, eval(t, instruction(glsl, lanetest.Type(f32)), x)[0], 1, func(int) (float64, float64) {
			return 0, 1
		})
	}
}
