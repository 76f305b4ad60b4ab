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
	norm := u.dot(u) + float64(q[3]*q[3])
	if norm == 0 || math.IsInf(norm, 0) {
		return t
	}
	for i, axis := range identity[:3] {
		t[i] = axis.add(u.cross(u.cross(axis).add(axis.scale(q[3]))).scale(2 / norm))
	}
	return t
}

func (t *transform) direction(v vector) vector {
	return t[0].scale(v[0]).add(t[1].scale(v[1])).add(t[2].scale(v[2]))
}

func (t *transform) point(p vector) vector { return t.direction(p).add(t[3]) }

// after applies inner first, then t.
func (t *transform) after(inner transform) transform {
	return transform{t.direction(inner[0]), t.direction(inner[1]), t.direction(inner[2]), t.point(inner[3])}
}

func (t *transform) mirrors() bool { return t[0].cross(t[1]).dot(t[2]) < 0 }

// normal applies the inverse transpose, and makes the result a unit vector.
func (t *transform) normal(n vector) vector {
	cofactors := transform{t[1].cross(t[2]), t[2].cross(t[0]), t[0].cross(t[1])}
	if t.mirrors() {
		n = n.scale(-1)
	}
	return cofactors.direction(n).unit()
}
