package raster

import "github.com/spvrun/spvrun/interp/ir"

// storeRecord writes the primitive's plane equations. Their origin is by the farthest vertex, where 1/w is least and
// so needs the most precision. They are built from differences, so that a value that is the same at all vertices is
// exactly constant.
func (s *setupBuilder) storeRecord(records ir.Region) {
	far1 := s.q[1].Less(s.q[0])
	far2 := s.q[2].Less(s.q[0].Min(s.q[1]))
	farthest := func(v [3]ir.Float) ir.Float { return ir.Select(far2, v[2], ir.Select(far1, v[1], v[0])) }

	var origin [2]ir.Int
	var toOrigin [2]ir.Float
	for axis := range origin {
		at := ir.Select(far2, s.at[2][axis], ir.Select(far1, s.at[1][axis], s.at[0][axis]))
		origin[axis] = at.SarConst(subpixelBits).Clamp(s.first[axis], s.end[axis])
		toOrigin[axis] = origin[axis].ShlConst(subpixelBits).AddConst(pixel / 2).Sub(at).ToFloat().MulConst(1.0 / pixel)
	}
	var dx, dy [3]ir.Float // of each barycentric coordinate
	scale := s.Float(pixel).Div(s.area)
	for i := range 3 {
		a, b := s.side(i)
		dx[i], dy[i] = a.ToFloat().Mul(scale), b.ToFloat().Mul(scale)
	}
	// A plane is its value at the farthest vertex, and its slopes along x and y.
	through := func(v [3]ir.Float) [3]ir.Float {
		base := farthest(v)
		d0, d1, d2 := v[0].Sub(base), v[1].Sub(base), v[2].Sub(base)
		return [3]ir.Float{
			base,
			d0.MulAdd(dx[0], d1.MulAdd(dx[1], d2.Mul(dx[2]))),
			d0.MulAdd(dy[0], d1.MulAdd(dy[1], d2.Mul(dy[2]))),
		}
	}
	weight := func(i int, isFarthest ir.Bool) (p [3]ir.Float) {
		p = [3]ir.Float{s.Float(0), s.Float(0), s.Float(0)}
		if s.kind == Point {
			p[0], p[i] = s.Float(0.5), s.Float(1).Div(s.pointSize)
		}
		if i >= int(3-s.kind) {
			return p
		}
		return [3]ir.Float{ir.Select(isFarthest, s.q[i], s.Float(0)), s.q[i].Mul(dx[i]), s.q[i].Mul(dy[i])}
	}
	store := func(which Plane, p [3]ir.Float, extra ir.Int) {
		c := toOrigin[0].MulAdd(p[1], toOrigin[1].MulAdd(p[2], p[0]))
		offset := s.LaneIndex().MulConst(recordSize).AddConst(int32(which) * planeSize)
		records.Store(offset, ir.Int(c), ir.Int(p[1]), ir.Int(p[2]), extra)
	}
	back := s.area.Mul(s.params.Float(&s.params.Fields.backSign)).Greater(s.Float(0))
	store(Depth, s.biased(through(s.z)), withFlag(s.LaneIndex(), back, 1<<16))
	store(Weight1, weight(1, far1.AndNot(far2)), halves(s.vertex[0], s.vertex[1]))
	store(Weight2, weight(2, far2), s.vertex[2])
	store(InverseW, through(s.q), halves(origin[0], origin[1]))
}

// biased adds the depth bias to the depth plane. [Binner.bias] does the same for clipped polygons.
func (s *setupBuilder) biased(depth [3]ir.Float) [3]ir.Float {
	terms, param := &s.params.Fields.bias, s.params.Float
	power := ir.Int(s.z[0].Abs().Max(s.z[1].Abs()).Max(s.z[2].Abs())).AndConst(exponentBits).AsFloat()
	maxSlope := depth[1].Abs().Max(depth[2].Abs())
	bias := maxSlope.MulAdd(param(&terms.slope), power.MulAdd(param(&terms.floating), param(&terms.fixed)))
	depth[0] = depth[0].Add(bias.Clamp(param(&terms.low), param(&terms.high)))
	return depth
}
