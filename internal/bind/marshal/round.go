package marshal

import (
	"math"
	"math/big"

	"github.com/spvrun/spvrun/spirv"
	"github.com/x448/float16"
)

// nearestHalf rounds once. What a float32 has no room for is kept as its lowest bit, so no tie is made on the way.
func nearestHalf(x float64) float16.Float16 {
	const dropped = 1<<(52-23) - 1
	bits := math.Float64bits(x)
	if bits&dropped != 0 {
		bits = bits&^dropped | (dropped + 1)
	}
	return float16.Fromfloat32(float32(math.Float64frombits(bits)))
}

// offHalfTie moves x, the float64 nearest to a numeral, towards the numeral if it lies midway between two halves.
func offHalfTie(x float64, numeral string) float64 {
	below := math.Nextafter(x, math.Inf(-1))
	above := math.Nextafter(x, math.Inf(1))
	if x == 0 || math.IsNaN(x) || nearestHalf(below) == nearestHalf(above) {
		return x
	}
	exact, isRational := new(big.Rat).SetString(numeral)
	if !isRational {
		return x
	}
	return [...]float64{below, x, above}[1+exact.Cmp(new(big.Rat).SetFloat64(x))]
}

// roundInteger does not round to a float64 first where the result is to be a float32.
func roundInteger(t *spirv.Type, n uint64) float64 {
	if t.Width == 32 {
		return float64(float32(n))
	}
	return float64(n)
}
