package mesh

import "math"

// transform is an affine map, given as the images of the three axes and of the origin.
type transform [4]vector

var identity = transform{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {}}

// fromColumns drops the last row of a column-major 4×4 matrix.
func fromColumns(m *[16]float64) transform {
	return transform{vector(m[0:]), vector(m[4:]), vector(m[8:]), vector(m[12:])}
}

// fromQuaternion is the rotation by (x, y, z, w), which need not have unit length.
func fromQuaternion(q [4]float64) transform {
	t, u := identity, vector(q[:])
	norm := u.Dot(u) + float64(q[3]*q[3])
	if norm == 0 || math.IsInf(norm, 0) {
		return t
	}
	for i, axis := range identity[:3] {
		t[i] = axis.Add(u.Cross(u.Cross(axis).Add(axis.Scale(q[3]))).Scale(2 / norm))
	}
	return t
}

func (t *transform) direction(v vector) vector {
	return t[0].Scale(v[0]).Add(t[1].Scale(v[1])).Add(t[2].Scale(v[2]))
}

func (t *transform) point(p vector) vector { return t.direction(p).Add(t[3]) }

// after applies inner first, then t.
func (t *transform) after(inner transform) transform {
	return transform{t.direction(inner[0]), t.direction(inner[1]), t.direction(inner[2]), t.point(inner[3])}
}

func (t *transform) mirrors() bool { return t[0].Cross(t[1]).Dot(t[2]) < 0 }

// normal applies the inverse transpose, and makes the result a unit vector.
func (t *transform) normal(n vector) vector {
	cofactors := transform{t[1].Cross(t[2]), t[2].Cross(t[0]), t[0].Cross(t[1])}
	if t.mirrors() {
		n = n.Scale(-1)
	}
	return cofactors.direction(n).Unit()
}
