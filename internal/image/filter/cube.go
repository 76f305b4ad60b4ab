package filter

import "github.com/spvrun/spvrun/interp/ir"

// A projection is where a direction meets a cube.
type projection struct {
	direction   [3]ir.Float
	face        ir.Int
	coord       [2]ir.Float
	isZ, yOverX ir.Bool
	scale       ir.Float // ½ ÷ the major component
}

// project follows "Cube Map Face Selection" and "Cube Map Coordinate Transformation".
// The zero vector meets the middle of +Z.
func project(direction [3]ir.Float) projection {
	const smallestNormal = 0x1p-126
	x, y, z := direction[0], direction[1], direction[2]
	b, ax, ay, az := x.Builder(), x.Abs(), y.Abs(), z.Abs()
	p := projection{direction: direction, isZ: az.GreaterEq(ax.Max(ay)), yOverX: ay.GreaterEq(ax)}
	isY, notX := p.yOverX.AndNot(p.isZ), p.yOverX.Or(p.isZ)
	negative := p.major(direction).Less(b.Float(0))
	positiveFace := ir.Select(p.isZ, b.Int(4), ir.Select(p.yOverX, b.Int(2), b.Int(0)))
	p.face = positiveFace.Or(negative.ToInt())

	half := b.Float(0.5)
	unsigned := half.Div(ax.Max(ay).Max(az).Max(b.Float(smallestNormal)))
	p.scale = ir.Select(negative, unsigned.Neg(), unsigned)
	p.coord[0] = ir.Select(notX, x, z.Neg()).MulAdd(ir.Select(isY, unsigned, p.scale), half)
	p.coord[1] = ir.Select(isY, z, y).MulAdd(ir.Select(isY, p.scale, unsigned.Neg()), half)
	return p
}

// major picks v's component along the major axis.
func (p *projection) major(v [3]ir.Float) ir.Float {
	return ir.Select(p.isZ, v[2], ir.Select(p.yOverX, v[1], v[0]))
}

// ofFirstLane returns what onFace needs of the projection in each quad's first lane.
func (p *projection) ofFirstLane() projection {
	face := ir.QuadLane(p.face, 0)
	first := projection{isZ: face.Greater(face.Const(3)), yOverX: face.Greater(face.Const(1))}
	first.scale = ir.QuadLane(p.scale, 0)
	for axis, x := range p.direction {
		first.direction[axis] = ir.QuadLane(x, 0)
	}
	return first
}

// onFace applies the quotient rule of "Cube Map Derivative Transformation", short of multiplying by scale.
// The major component cancels and the other two stay in their places, which is enough to find a length.
func (p *projection) onFace(derivative [3]ir.Float) []ir.Float {
	growth := p.major(derivative).Mul(p.scale.Add(p.scale))
	for axis, d := range derivative {
		derivative[axis] = p.direction[axis].Neg().MulAdd(growth, d)
	}
	return derivative[:]
}
