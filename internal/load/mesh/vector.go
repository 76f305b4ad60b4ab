package mesh

import "math"

// vector does geometry with the same result on every CPU: each product is
// converted before it is added, which stops the compiler from fusing the two.
type vector [3]float64

func widen(p [3]float32) vector { return vector{float64(p[0]), float64(p[1]), float64(p[2])} }

func (a vector) narrow() [3]float32 { return [3]float32{narrow(a[0]), narrow(a[1]), narrow(a[2])} }

// narrow gives every NaN the same bits, since CPUs disagree on those.
func narrow(x float64) float32 {
	if math.IsNaN(x) {
		return math.Float32frombits(0x7fc00000)
	}
	return float32(x)
}

func (a vector) add(b vector) vector { return vector{a[0] + b[0], a[1] + b[1], a[2] + b[2]} }

func (a vector) sub(b vector) vector { return vector{a[0] - b[0], a[1] - b[1], a[2] - b[2]} }

func (a vector) scale(s float64) vector {
	return vector{float64(a[0] * s), float64(a[1] * s), float64(a[2] * s)}
}

func (a vector) dot(b vector) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

func (a vector) cross(b vector) vector {
	return vector{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

// unit is a's direction, or +Z if it has none, so that shaders can always normalize it.
func (a vector) unit() vector {
	length := math.Sqrt(a.dot(a))
	if !(length > 0) || math.IsInf(length, 0) {
		return vector{0, 0, 1}
	}
	return vector{a[0] / length, a[1] / length, a[2] / length}
}

// areaNormal faces the side from which a, b, c run counter-clockwise. Its length is twice their area.
func areaNormal(a, b, c vector) vector { return b.sub(a).cross(c.sub(a)) }
