package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A computation is some results of an arithmetic instruction, with the operands that they depend on.
type computation struct {
	numeric.Instruction
	results   []cell
	inherited diagnose.Flaw

	outside   ir.Bool // the domain
	why       string
	notFinite ir.Bool
	flaw      ir.Var[ir.Int]
}

// checkArithmetic gives results their flaws. Ordinary values take one test for the whole instruction.
func (l *lowerer) checkArithmetic(op numeric.Instruction, operands [][]cell, results []cell) {
	if l.screen != nil {
		l.screenArithmetic(op, operands, results)
		return
	}
	if l.checkLogic(op, operands, results) {
		return
	}
	var suspects []*computation
	unusual := l.b.Bool(false)
	for _, c := range computations(op, operands, results) {
		c.outside, c.why = c.Undefined()
		if c.why == "" && !c.results[0].Type.IsFloat() {
			spoil(c.results, c.inherited.Finite())
			continue
		}
		if c.why == "" {
			c.outside = l.b.Bool(false)
		}
		c.notFinite = l.anyFloat(numeric.IsNotFinite, scalarsOf(c.results))
		c.flaw = ir.NewVar(c.inherited.Finite().Word(l.b))
		suspects, unusual = append(suspects, c), unusual.Or(c.outside).Or(c.notFinite)
	}
	if len(suspects) == 0 {
		return
	}
	l.b.IfAny(unusual, func() {
		for _, c := range suspects {
			c.flaw.Set(l.examine(c).Word(l.b))
		}
	}, nil)
	for _, c := range suspects {
		spoil(c.results, diagnose.Flaw{Int: c.flaw.Get()})
	}
}

// checkLogic handles the instructions through which a flaw need not pass.
func (l *lowerer) checkLogic(op numeric.Instruction, operands [][]cell, results []cell) bool {
	switch op.Op {
	case grammar.OpIsNan, grammar.OpIsInf:
		return true
	case grammar.OpFOrdEqual, grammar.OpFUnordNotEqual: // x != x is a test for NaN too
		return slices.EqualFunc(operands[0], operands[1], func(a, b cell) bool {
			return a.Low == b.Low
		}) || l.loadSameVariable()
	case grammar.OpLogicalAnd, grammar.OpLogicalOr:
		decides := func(c cell) ir.Bool {
			return c.Bool().Xor(l.b.Bool(op.Op == grammar.OpLogicalAnd)).AndNot(c.flaw.Word(l.b).NonZero())
		}
		for i := range results {
			a, b := operands[0][i], operands[1][i]
			results[i].flaw = diagnose.Choose(decides(a).Or(decides(b)), diagnose.Flaw{}, a.flaw.With(b.flaw))
		}
		return true
	}
	return false
}

func (l *lowerer) loadSameVariable() bool {
	a, b := l.module.Def(l.in.ID(0)), l.module.Def(l.in.ID(1))
	return a.Op == grammar.OpLoad && b.Op == grammar.OpLoad && a.Args[0] == b.Args[0] && a.Index+1 == b.Index
}

// computations splits an instruction by components if it can, so that an unused one is no finding.
func computations(op numeric.Instruction, operands [][]cell, results []cell) []*computation {
	if !worksByComponent(op, len(results)) {
		return []*computation{{Instruction: op, results: results, inherited: flawOf(slices.Concat(operands...))}}
	}
	list := make([]*computation, len(results))
	for i := range list {
		c := &computation{Instruction: op, results: results[i : i+1]}
		c.Result, c.Operands = op.Result.Scalar(), nil
		for _, operand := range operands {
			x := operand[min(i, len(operand)-1)]
			c.Operands = append(c.Operands, []numeric.Scalar{x.Scalar})
			c.inherited = c.inherited.With(x.flaw)
		}
		list[i] = c
	}
	return list
}

func worksByComponent(op numeric.Instruction, results int) bool {
	switch op.GLSL {
	case grammar.GLSLNormalize, grammar.GLSLCross, grammar.GLSLReflect, grammar.GLSLRefract, grammar.GLSLFaceForward:
		return false
	}
	if op.Result.Kind == spirv.Matrix && op.Op != grammar.OpMatrixTimesScalar {
		return false
	}
	return !slices.ContainsFunc(op.Operands, func(x []numeric.Scalar) bool { return len(x) != 1 && len(x) != results })
}

func (l *lowerer) anyFloat(test func(numeric.Scalar) ir.Bool, scalars []numeric.Scalar) ir.Bool {
	found := l.b.Bool(false)
	for _, x := range scalars {
		if x.Type.IsFloat() {
			found = found.Or(test(x))
		}
	}
	return found
}

// examine finds what is born in a computation, unless an operand was spoilt already.
func (l *lowerer) examine(c *computation) diagnose.Flaw {
	name := c.name()
	operands := slices.Concat(c.Operands...)
	results := scalarsOf(c.results)
	text, sound := l.spellOperands(c), c.inherited.Finite().Word(l.b).Eq(l.zero())
	flaw := diagnose.Choose(c.notFinite, c.inherited, c.inherited.Finite())
	flaw = flaw.With(l.flawWhere(sound.And(c.outside), diagnose.Domain, name+": "+c.why, text))
	// Bits that are reinterpreted as a NaN or an infinity are meant to be one.
	if !operands[0].Type.IsFloat() || c.Op == grammar.OpBitcast {
		return flaw
	}
	sound = sound.AndNot(c.outside)
	nan := l.anyFloat(numeric.IsNaN, results)
	flaw = flaw.With(l.flawWhere(sound.And(nan).AndNot(l.anyFloat(numeric.IsNaN, operands)), diagnose.NaN,
		name+" gives a NaN", text))
	overflows := sound.And(c.notFinite).AndNot(nan).AndNot(l.anyFloat(numeric.IsNotFinite, operands))
	return flaw.With(l.flawWhere(overflows, diagnose.Infinity, name+" gives an infinity", text))
}

func (c *computation) name() string {
	if c.Op == grammar.OpExtInst {
		return c.GLSL.String()
	}
	return c.Op.String()
}

func (l *lowerer) spellOperands(c *computation) diagnose.Text {
	first := extOperand * oneIf(c.Op == grammar.OpExtInst)
	text := diagnose.Say("operands ")
	if len(c.Operands) == 1 {
		text = diagnose.Say("operand ")
	}
	for k, operand := range c.Operands {
		items := make([]diagnose.Text, len(operand))
		for i, x := range operand {
			items[i] = diagnose.Text{}.Scalar(x, l.operand(first+k).shape.Scalar().Signed)
		}
		if k > 0 {
			text = text.Say(", ")
		}
		text = text.List(items...)
	}
	return text
}
