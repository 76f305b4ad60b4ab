package lower

import (
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/shader/subgroup"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// checkSubgroup gives the results of a subgroup operation the flaws of the lanes that they come from.
func (l *lowerer) checkSubgroup(in *spirv.Instruction, results []cell) {
	at := subgroup.ValueOperand(in.Op)
	if at < 0 {
		spoil(results, l.operandFlaw())
		return
	}
	var marks []ir.Int
	for _, c := range l.operand(at).cells {
		marks = append(marks, l.probe.Export(c.flaw, l.group.Size).Word(l.b))
	}
	spread, undefined := l.group.Spread(in, l.subgroupOperand, marks)
	own := l.flawWhere(undefined, diagnose.Domain,
		in.Op.String()+": the invocation that it reads is inactive, or outside the subgroup", diagnose.Text{})
	for i := at + 1; i < len(in.Args); i++ {
		own = own.With(flawOf(l.operand(i).cells))
	}
	for i, c := range results {
		flaw := diagnose.Flaw{Int: spread[min(i, len(spread)-1)]}
		if c.Type.IsFloat() {
			flaw = diagnose.Choose(numeric.IsNotFinite(c.Scalar), flaw, flaw.Finite())
		}
		results[i].flaw = flaw.With(own)
	}
	if subgroup.IsArithmetic(in.Op) && results[0].Type.IsFloat() {
		l.checkReduction(in, l.operand(at).cells, results)
	}
}

// checkReduction finds the infinities and NaNs that combining finite values gives birth to.
func (l *lowerer) checkReduction(in *spirv.Instruction, operands, results []cell) {
	if !subgroup.CanOverflow(in.Op) {
		return
	}
	var marks []ir.Int
	for _, c := range operands {
		marks = append(marks, numeric.IsNotFinite(c.Scalar).ToInt())
	}
	inherited, _ := l.group.Spread(in, l.subgroupOperand, marks)
	for i, c := range results {
		born := numeric.IsNotFinite(c.Scalar).And(inherited[i].Eq(l.zero()))
		results[i].flaw = c.flaw.With(l.overflowFlaw(born))
	}
}

func (l *lowerer) overflowFlaw(where ir.Bool) diagnose.Flaw {
	return l.flawWhere(where, diagnose.Infinity, l.in.Op.String()+" overflows", diagnose.Text{})
}

func (l *lowerer) subgroupOperand(id spirv.ID) []numeric.Scalar { return scalarsOf(l.value(id).cells) }
