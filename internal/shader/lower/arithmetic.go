package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/shader/subgroup"
	"github.com/spvrun/spvrun/spirv"
)

// extOperand is where the operands of an OpExtInst start, after its set and its number.
const extOperand = 2

func appendScalars(to []numeric.Scalar, cells []cell) []numeric.Scalar {
	for _, c := range cells {
		to = append(to, c.Scalar)
	}
	return to
}

func scalarsOf(cells []cell) []numeric.Scalar { return appendScalars(nil, cells) }

func (l *lowerer) cellsOf(scalars []numeric.Scalar) []cell {
	cells := l.newCells(len(scalars))
	for i, s := range scalars {
		cells[i].Scalar = s
	}
	return cells
}

// arithmetic lowers all that package numeric computes.
func (l *lowerer) arithmetic(in *spirv.Instruction) {
	op, first := numeric.Instruction{Op: in.Op, Result: in.Type, Controls: l.floats}, 0
	if in.Op == grammar.OpExtInst {
		op.GLSL, first = grammar.GLSL(in.Args[1]), extOperand
	}
	m := l.resultShape().matrix
	if m != nil {
		op.Result = m.asVector
	}
	op.Rounding = l.floats.Rounding(numeric.TypeOf(op.Result))
	if mode, ok := l.module.Decorations(in.Result).Value(grammar.DecorationFPRoundingMode); ok {
		op.Rounding = grammar.FPRoundingMode(mode)
	}
	op.Strict = l.isStrict(in)
	last := first + numeric.Arity(op.Op, op.GLSL)
	for i := first; i < last; i++ {
		l.operand(i) // a constant may be worked out by another call of this function, which shares its buffers
	}
	l.operands, l.scalars = l.operands[:0], l.scalars[:0]
	for i := first; i < last; i++ {
		start := len(l.scalars)
		l.scalars = appendScalars(l.scalars, l.split(l.operand(i)))
		l.operands = append(l.operands, slices.Clip(l.scalars[start:]))
	}
	op.Operands = l.operands
	results, err := op.Eval(l.results[:0])
	l.failOn(err)
	l.results = results
	cells := l.cellsOf(results)
	if l.checks {
		var operands [][]cell
		for i := first; i < last; i++ {
			operands = append(operands, l.split(l.operand(i)))
		}
		l.checkArithmetic(op, operands, cells)
	}
	if storesSecondResult(in) {
		half := len(cells) / 2
		l.storeSecondResult(l.pointerOperand(last), cells[half:])
		cells = cells[:half]
	}
	l.defineCells(cells...)
}

// isStrict reports whether the shader states an instruction's fast-math flags, and so may have turned some off.
func (s *Shader) isStrict(in *spirv.Instruction) bool {
	return s.module.Decorations(in.Result).Has(grammar.DecorationFPFastMathMode) ||
		s.hasMode(grammar.ExecutionModeFPFastMathDefault)
}

// storesSecondResult reports whether an arithmetic instruction writes through a pointer after its operand.
func storesSecondResult(in *spirv.Instruction) bool {
	return in.Op == grammar.OpExtInst &&
		(grammar.GLSL(in.Args[1]) == grammar.GLSLModf || grammar.GLSL(in.Args[1]) == grammar.GLSLFrexp)
}

func (l *lowerer) storeSecondResult(p *pointer, cells []cell) {
	// The exponent of Frexp may be stored at any width.
	typ := numeric.TypeOf(p.shape.Type)
	if typ.IsInt() && cells[0].Type == numeric.Int32 {
		for i, c := range cells {
			cells[i].Scalar = numeric.FromBits(typ, c.word(), c.word().SarConst(31))
		}
	}
	l.write(p, l.join(p.shape, cells))
}

func (l *lowerer) bitcast(in *spirv.Instruction) {
	if in.Type.Kind == spirv.Pointer || l.operand(0).shape.Kind == spirv.Pointer {
		l.reinterpret(in)
	} else {
		l.arithmetic(in)
	}
}

func (l *lowerer) subgroupOperation(in *spirv.Instruction) {
	results, err := l.group.Eval(in, l.subgroupOperand)
	l.failOn(err)
	cells := l.cellsOf(results)
	if subgroup.IsArithmetic(in.Op) {
		for i, c := range cells {
			cells[i].Scalar = l.floats.Flush(c.Scalar)
		}
	}
	if l.checks {
		l.checkSubgroup(in, cells)
	}
	l.defineCells(cells...)
}
