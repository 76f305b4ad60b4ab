package routine

import "github.com/spvrun/spvrun/interp/ir"

// Either returns the values of yes or of no, as branch chooses: it is a Builder's IfElse or IfAny.
// Both must give the same number of words.
func Either[T ir.Int | ir.Float](branch func(c ir.Bool, then, otherwise func()), c ir.Bool, yes, no func() []T) []T {
	var vars []ir.Var[T]
	arm := func(values func() []T) func() {
		return func() {
			for i, value := range values() {
				if i == len(vars) {
					vars = append(vars, ir.NewVar(value))
				} else {
					vars[i].Set(value)
				}
			}
		}
	}
	branch(c, arm(yes), arm(no))
	results := make([]T, len(vars))
	for i, v := range vars {
		results[i] = v.Get()
	}
	return results
}
