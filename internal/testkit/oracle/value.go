// Package oracle evaluates SPIR-V's exactly defined scalar instructions in plain Go, for tests to compare
// lane code with. Where SPIR-V leaves a result open, it follows docs/precision.md.
package oracle

import (
	"math"
	"math/big"
	"math/rand/v2"

	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/x448/float16"
)

// The scalar types of each class.
var (
	Ints   = []numeric.Type{numeric.Int8, numeric.Int16, numeric.Int32, numeric.Int64}
	Floats = []numeric.Type{numeric.Float16, numeric.Float32, numeric.Float64}
)

// Cut keeps the bits that t has.
func Cut(t numeric.Type, bits uint64) uint64 { return bits << (64 - t.Width()) >> (64 - t.Width()) }

// Signed reads bits as a signed integer.
func Signed(t numeric.Type, bits uint64) int64 {
	return int64(bits) << (64 - t.Width()) >> (64 - t.Width())
}

// Decode reads bits as a float.
func Decode(t numeric.Type, bits uint64) float64 {
	switch t {
	case numeric.Float16:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case numeric.Float32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

// Encode returns the bits of the float of type t that is nearest to x.
func Encode(t numeric.Type, x float64) uint64 {
	switch t {
	case numeric.Float16:
		ulp := ULP(t, x)
		if math.Abs(x) < 1e6 {
			x = math.RoundToEven(x/ulp) * ulp
		}
		return uint64(float16.Fromfloat32(float32(x)).Bits())
	case numeric.Float32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// encodeExact is Encode for a number that a float64 may not hold. It rounds to odd on the way.
func encodeExact(t numeric.Type, x *big.Float) uint64 {
	f, accuracy := x.Float64()
	if t != numeric.Float64 && accuracy != big.Exact && math.Float64bits(f)&1 == 0 {
		f = math.Nextafter(f, math.Inf(-int(accuracy)))
	}
	return Encode(t, f)
}

// ULP is the distance between the floats of type t around x.
func ULP(t numeric.Type, x float64) float64 {
	digits := [...]int{numeric.Float16: 11, numeric.Float32: 24, numeric.Float64: 53}[t]
	_, exponent := math.Frexp(x)
	if x == 0 {
		return Decode(t, 1)
	}
	return max(math.Ldexp(1, exponent-digits), Decode(t, 1))
}

// Same reports whether two results agree: in every bit, or in being NaN.
func Same(t numeric.Type, x, y uint64) bool {
	return x == y || t.IsFloat() && math.IsNaN(Decode(t, x)) && math.IsNaN(Decode(t, y))
}

// Random returns the bits of a value of t, favouring those at which arithmetic goes wrong.
func Random(r *rand.Rand, t numeric.Type) uint64 {
	nearPower := uint64(1)<<r.IntN(t.Width()) + r.Uint64N(3) - 1
	if t.IsFloat() {
		return randomFloat(r, t) ^ r.Uint64N(2)<<(t.Width()-1)
	}
	choices := []uint64{r.Uint64(), r.Uint64() >> r.IntN(64), r.Uint64N(9) - 3, nearPower, -nearPower,
		1 << (t.Width() - 1),
		nearTie(r, 24) << r.IntN(40), nearTie(r, 24)<<r.IntN(40) + 1, nearTie(r, 53) << r.IntN(11)}
	return Cut(t, choices[r.IntN(len(choices))])
}

// nearTie returns a number that lies halfway between two of that many digits.
func nearTie(r *rand.Rand, digits int) uint64 { return 1<<digits | r.Uint64N(1<<digits) | 1 }

func randomFloat(r *rand.Rand, t numeric.Type) uint64 {
	var x float64
	switch r.IntN(7) {
	case 0:
		return Cut(t, r.Uint64()>>r.IntN(2)>>(r.IntN(2)*r.IntN(64)))
	case 1:
		x = []float64{0, 0, 1, 0.5, math.Inf(1), math.NaN()}[r.IntN(6)]
	case 2:
		x = float64(r.IntN(20)) / 4
	case 3:
		x = math.Ldexp(1, []int{7, 8, 15, 16, 31, 32, 63, 64}[r.IntN(8)])
	case 4:
		x = math.Ldexp(float64(nearTie(r, 11)), r.IntN(48)-42)
	default:
		x = math.Ldexp(r.Float64(), r.IntN(1+r.IntN(70)))
	}
	return Cut(t, Encode(t, x)+[]uint64{0, 0, 0, 1, math.MaxUint64}[r.IntN(5)])
}
