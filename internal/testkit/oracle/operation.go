package oracle

import (
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
)

// An Operation is one instruction on scalars of particular types.
type Operation struct {
	Op       grammar.Op
	GLSL     grammar.GLSL // if Op is OpExtInst
	Result   numeric.Type
	Operands []numeric.Type
	eval     func(x []uint64) uint64
}

// Eval returns the bits of the result.
func (o Operation) Eval(operands ...uint64) uint64 { return Cut(o.Result, o.eval(operands)) }

func (o Operation) String() string {
	if o.Op == grammar.OpExtInst {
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

// add appends the operation whose code is a grammar.Op or a grammar.GLSL.
func (l *list) add(code fmt.Stringer, result numeric.Type, eval func(x []uint64) uint64, operands ...numeric.Type) {
	o := Operation{Op: grammar.OpExtInst, Result: result, Operands: slices.Clone(operands), eval: eval}
	switch code := code.(type) {
	case grammar.Op:
		o.Op = code
	case grammar.GLSL:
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
	l.add(grammar.OpLogicalNot, t, func(x []uint64) uint64 { return ^x[0] }, t)
	l.add(grammar.OpLogicalAnd, t, func(x []uint64) uint64 { return x[0] & x[1] }, t, t)
	l.add(grammar.OpLogicalOr, t, func(x []uint64) uint64 { return x[0] | x[1] }, t, t)
	l.add(grammar.OpLogicalEqual, t, func(x []uint64) uint64 { return truth(x[0] == x[1]) }, t, t)
	l.add(grammar.OpLogicalNotEqual, t, func(x []uint64) uint64 { return truth(x[0] != x[1]) }, t, t)
}
