package vec

import "math"

// Degree is one degree in radians.
const Degree = math.Pi / 180

// SinCos returns the sine and cosine of an angle in radians, to within a few units in the fifteenth place.
func SinCos(radians float64) (sin, cos float64) {
	x := math.Remainder(radians, 2*math.Pi)
	// Taylor's series by Horner's rule. At ±π, the first term left out is below 1e-19.
	sin, cos = 1, 1
	for n := 32.0; n > 0; n -= 2 {
		sin = 1 - float64(x*x*sin)/(n*(n+1))
		cos = 1 - float64(x*x*cos)/(n*(n-1))
	}
	return float64(x * sin), cos
}
