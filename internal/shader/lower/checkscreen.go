package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// Following flaws through arithmetic takes several times the work of the arithmetic, and most strips have none. So a
// shader that can run twice without harm is emitted twice. The first copy, the screen, gives the results, and only
// notes the lanes in which something may be wrong. Strips that have such a lane then run the second, which reports.

// A screen is the state of that first copy.
type screen struct {
	suspect ir.Var[ir.Bool]
	// notFinite adds up zero times each result, and so is a NaN from the first that is not finite.
	notFinite ir.Var[ir.Float]
	// passedOn says, by instruction, whether a later one is sure to be not finite if this one is not.
	passedOn []bool
}

func (l *lowerer) canScreen() bool {
	hasEffects := l.SideEffects || l.watch != nil || l.config.Emitter != nil || l.config.Patch != nil
	tells := l.probe.Traces() || l.Prints && l.probe.Prints()
	return l.checks && !hasEffects && !tells
}

// invokeScreened is invoke with a screen in front.
func (l *lowerer) invokeScreened() *Outputs {
	iterations := l.b.Iterations()
	l.screen = &screen{ir.NewVar(l.b.Bool(false)), ir.NewVar(l.b.Float(0)), l.findPassedOn()}
	// A finding may be why a loop never ends. So it is the second copy that fails at the limit, once it has reported.
	var outputs *Outputs
	l.b.Leniently(func() { outputs = l.invoke() })
	suspect := l.screen.suspect.Get().Or(l.screen.notFinite.Get().IsNaN())
	l.screen = nil

	// Which outputs count as unwritten is for the second copy to say, where it runs.
	blanks := make([]ir.Var[ir.Int], len(outputs.Values))
	for i, out := range outputs.Values {
		blanks[i] = ir.NewVar(out.blank.Word(l.b))
	}
	l.releaseArrays(0)
	l.b.IfAny(suspect.And(l.probe.Real()).Or(l.b.PastLoopLimit()), func() {
		l.b.SetIterations(iterations)
		for i, out := range l.invoke().Values {
			blanks[i].Set(out.blank.Word(l.b))
		}
	}, nil)
	for i := range outputs.Values {
		outputs.Values[i].blank.Int = blanks[i].Get()
	}
	return outputs
}

func (s *screen) suspectWhere(where ir.Bool) { s.suspect.Set(s.suspect.Get().Or(where)) }

// suspectFlaws tests each flaw by itself, so that the optimiser can share the tests of one that is used often.
func (s *screen) suspectFlaws(where ir.Bool, flaws ...diagnose.Flaw) {
	for _, f := range flaws {
		if f.Possible() {
			s.suspectWhere(f.NonZero().And(where))
		}
	}
}

// screenArithmetic stands in for checkArithmetic. The flaws of the operands end here, so the results have none.
func (l *lowerer) screenArithmetic(op numeric.Instruction, operands [][]cell, results []cell) {
	s := l.screen
	for _, c := range slices.Concat(operands...) {
		s.suspectFlaws(l.b.Bool(true), c.flaw)
	}
	outside, why := op.Undefined()
	if why != "" {
		s.suspectWhere(outside)
	}
	if s.passedOn[l.in.Index] || !canGiveBirth(op) {
		return
	}
	for _, c := range results {
		switch {
		case c.Type == numeric.Float64:
			s.suspectWhere(numeric.IsNotFinite(c.Scalar))
		case c.Type.IsFloat():
			s.notFinite.Set(c.Float().MulAdd(l.b.Float(0), s.notFinite.Get()))
		}
	}
}

// canGiveBirth reports whether an instruction may make an infinity or a NaN of float operands that have none.
func canGiveBirth(op numeric.Instruction) bool {
	switch op.GLSL {
	case grammar.GLSLFAbs, grammar.GLSLFSign, grammar.GLSLFloor, grammar.GLSLCeil, grammar.GLSLTrunc, grammar.GLSLStep,
		grammar.GLSLFMin, grammar.GLSLFMax, grammar.GLSLFClamp, grammar.GLSLNMin, grammar.GLSLNMax, grammar.GLSLNClamp:
		return false
	}
	return op.Op != grammar.OpFNegate && op.Op != grammar.OpBitcast && op.Operands[0][0].Type.IsFloat()
}

// findPassedOn finds the results that go into a sum or a product further on in their block. The test of that serves
// for both.
func (l *lowerer) findPassedOn() []bool {
	passedOn := make([]bool, len(l.module.Instructions))
	start := int32(0) // of the instructions that the same lanes run
	for i := range l.module.Instructions {
		in := &l.module.Instructions[i]
		switch {
		case in.Op == grammar.OpLabel || in.Op == grammar.OpFunctionCall:
			start = in.Index
		case keepsNotFinite(in):
			l.module.EachID(in, func(id spirv.ID) {
				operand := l.index(id)
				passedOn[operand] = passedOn[operand] || operand > start
			})
		}
	}
	return passedOn
}

// keepsNotFinite reports whether some part of a result is not finite if any part of any operand is not.
func keepsNotFinite(in *spirv.Instruction) bool {
	switch in.Op {
	case grammar.OpFAdd, grammar.OpFSub, grammar.OpFMul, grammar.OpDot, grammar.OpVectorTimesScalar,
		grammar.OpMatrixTimesScalar, grammar.OpVectorTimesMatrix, grammar.OpMatrixTimesVector, grammar.OpMatrixTimesMatrix:
		return true
	}
	return false
}
