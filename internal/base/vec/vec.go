// Package vec does the geometry that shapes a picture, with the same bits on every CPU. Package math promises no
// such thing. Here each product is converted before it is added, which stops the compiler from fusing the two.
package vec

import "math"

// A Vector is a point or a direction in space.
type Vector [3]float64

// Add returns a + b.
func (a Vector) Add(b Vector) Vector { return Vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

// Sub returns a - b.
func (a Vector) Sub(b Vector) Vector { return Vector{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

// Scale returns s × a.
func (a Vector) Scale(s float64) Vector {
	return Vector{float64(a[0] * s), float64(a[1] * s), float64(a[2] * s)}
}

// Dot returns the dot product.
func (a Vector) Dot(b Vector) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// Cross returns the cross product.
func (a Vector) Cross(b Vector) Vector {
	return Vector{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

// Length returns the Euclidean length.
func (a Vector) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a's direction, or +Z if it has none, so that shaders can always normalize it.
func (a Vector) Unit() Vector {
	length := a.Length()
	if !(length > 0) || math.IsInf(length, 0) {
		return Vector{0, 0, 1}
	}
	return Vector{a[0] / length, a[1] / length, a[2] / length}
}

// Widen returns the vector of three floats.
func Widen(p [3]float32) Vector { return Vector{float64(p[0]), float64(p[1]), float64(p[2])} }

// Narrow returns the nearest floats.
func (a Vector) Narrow() [3]float32 { return [3]float32{Narrow(a[0]), Narrow(a[1]), Narrow(a[2])} }

// Narrow returns the nearest float. It gives every NaN the same bits, since CPUs disagree on those.
func Narrow(x float64) float32 {
	if math.IsNaN(x) {
		return math.Float32frombits(0x7fc00000)
	}
	return float32(x)
}
