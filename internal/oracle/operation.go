package oracle

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/numeric"
	"github.com/spvrun/spvrun/internal/spv"
)

// An Operation is one instruction on scalars of particular types.
type Operation struct {
	Op       spv.Op
	GLSL     spv.GLSL // if Op is OpExtInst
	Result   numeric.Type
	Operands []numeric.Type
	eval     func(x []uint64) uint64
}

// Eval returns the bits of the result.
func (o Operation) Eval(operands ...uint64) uint64 { return Cut(o.Result, o.eval(operands)) }

func (o Operation) String() string {
	if o.Op == spv.OpExtInst {
		return fmt.Sprintf("%v %v %v", o.GLSL, o.Operands, o.Result)
	}
	return fmt.Sprintf("%v %v %v", o.Op, o.Operands, o.Result)
}

// Operations returns every operation, in a fixed order.
func Operations() []Operation {
	var l list
	l.logical()
	for _, t := range Ints {
		l.integer(t)
		l.bitwise(t)
	}
	for _, t := range Floats {
		l.float(t)
		l.floatRelations(t)
		l.conversions(t)
	}
	return l
}

type list []Operation

// add appends the operation whose code is a spv.Op or a spv.GLSL.
func (l *list) add(code fmt.Stringer, result numeric.Type, eval func(x []uint64) uint64, operands ...numeric.Type) {
	o := Operation{Op: spv.OpExtInst, Result: result, Operands: slices.Clone(operands), eval: eval}
	switch code := code.(type) {
	case spv.Op:
		o.Op = code
	case spv.GLSL:
		o.GLSL = code
	}
	*l = append(*l, o)
}

func truth(x bool) uint64 {
	if x {
		return 1
	}
	return 0
}

func (l *list) logical() {
	const t = numeric.Bool
	l.add(spv.OpLogicalNot, t, func(x []uint64) uint64 { return ^x[0] }, t)
	l.add(spv.OpLogicalAnd, t, func(x []uint64) uint64 { return x[0] & x[1] }, t, t)
	l.add(spv.OpLogicalOr, t, func(x []uint64) uint64 { return x[0] | x[1] }, t, t)
	l.add(spv.OpLogicalEqual, t, func(x []uint64) uint64 { return truth(x[0] == x[1]) }, t, t)
	l.add(spv.OpLogicalNotEqual, t, func(x []uint64) uint64 { return truth(x[0] != x[1]) }, t, t)
}
