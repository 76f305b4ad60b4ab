package lower

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/interp/ir"
)

// quadInputs renumbers the invocations of a workgroup for DerivativeGroupQuadsKHR, so that each four
// lanes in a row are a 2×2 square.
type quadInputs struct {
	Inputs
	size [3]int
}

// arrange returns the built-ins as the shader sees them.
func (s *Shader) arrange(inputs Inputs) Inputs {
	if !s.quadGroups {
		return inputs
	}
	return quadInputs{inputs, s.WorkgroupSize}
}

func (q quadInputs) BuiltIn(which grammar.BuiltIn, axis int, at Interpolation) ir.Value {
	given := q.Inputs.BuiltIn(which, axis, at)
	switch {
	case !given.Valid():
	case which == grammar.BuiltInLocalInvocationIndex:
		x, row := q.place()
		return ir.Value(row.MulConst(int32(q.size[0])).Add(x))
	case which == grammar.BuiltInLocalInvocationId:
		return ir.Value(q.localID(axis))
	case which == grammar.BuiltInGlobalInvocationId:
		group := ir.Int(q.Inputs.BuiltIn(grammar.BuiltInWorkgroupId, axis, at))
		return ir.Value(group.MulConst(int32(q.size[axis])).Add(q.localID(axis)))
	}
	return given
}

// place returns the lane's column, and its row among those of all the workgroup's layers.
func (q quadInputs) place() (x, row ir.Int) {
	lane := ir.Int(q.Inputs.BuiltIn(grammar.BuiltInLocalInvocationIndex, 0, Interpolation{}))
	quad, quadsInRow := lane.ShrConst(2), lane.Const(int32(q.size[0]/2))
	x = quad.RemU(quadsInRow).ShlConst(1).Or(lane.AndConst(1))
	row = quad.DivU(quadsInRow).ShlConst(1).Or(lane.ShrConst(1).AndConst(1))
	return x, row
}

func (q quadInputs) localID(axis int) ir.Int {
	x, row := q.place()
	height := row.Const(int32(q.size[1]))
	return [...]ir.Int{x, row.RemU(height), row.DivU(height)}[axis]
}
