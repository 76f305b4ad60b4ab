package sampling

import "github.com/spvrun/spvrun/internal/ir"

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

// squaredLength is that of a derivative on the face, from the quotient rule of "Cube Map Derivative
// Transformation", for a face that is 1 ÷ scale wide. The major component cancels, so no axes need picking.
func (p *projection) squaredLength(derivative [3]ir.Float) ir.Float {
	growth := p.major(derivative).Mul(p.scale.Add(p.scale))
	for axis, d := range derivative {
		derivative[axis] = p.direction[axis].Neg().MulAdd(growth, d)
	}
	return sumOfSquares(derivative[:])
}

func sumOfSquares(v []ir.Float) ir.Float {
	sum := v[0].Mul(v[0])
	for _, x := range v[1:] {
		sum = x.MulAdd(x, sum)
	}
	return sum
}
