package lower

import (
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// fragmentState follows which lanes still stand for a fragment.
type fragmentState struct {
	hasHelpers bool
	discarded  ir.Var[ir.Bool] // by a kill or a demotion
	end        ir.Label        // where killed lanes go
}

func (l *lowerer) startFragment() {
	l.fragment.hasHelpers = l.demotes || ir.Value(l.config.Helper).Valid()
	if l.Discards {
		l.fragment.discarded = ir.NewVar(l.b.Bool(false))
	}
}

// untilKilled emits the body of the shader.
func (l *lowerer) untilKilled(body func()) {
	if !l.kills {
		body()
		return
	}
	l.b.Block(func(end ir.Label) {
		l.fragment.end = end
		body()
	})
}

func (l *lowerer) discarded() ir.Bool {
	if !l.Discards {
		return l.b.Bool(false)
	}
	return l.fragment.discarded.Get()
}

func (l *lowerer) helper() ir.Bool {
	given := l.config.Helper
	switch {
	case !ir.Value(given).Valid():
		return l.discarded()
	case l.demotes:
		return given.Or(l.discarded())
	default:
		return given
	}
}

// unlessHelper emits effects that other invocations could see.
func (l *lowerer) unlessHelper(effects func()) {
	if l.fragment.hasHelpers {
		l.b.If(l.helper().Not(), effects)
	} else {
		effects()
	}
}

func (l *lowerer) demote(*spirv.Instruction) {
	l.remark("discard")
	l.fragment.discarded.Set(l.b.Bool(true))
}

func (l *lowerer) kill(in *spirv.Instruction) {
	l.demote(in)
	l.b.Break(l.fragment.end)
}

func (l *lowerer) isHelper(*spirv.Instruction) { l.defineCells(boolCell(l.helper())) }

// slopeEnds returns the two values whose difference is a slope across a quad. Its lanes are top left, top right,
// bottom left and bottom right.
func slopeEnds[T ir.Int | ir.Float](x T, vertical, fine bool) (to, from T) {
	switch {
	case fine && vertical:
		return ir.Quad(x, 2, 3, 2, 3), ir.Quad(x, 0, 1, 0, 1)
	case fine:
		return ir.Quad(x, 1, 1, 3, 3), ir.Quad(x, 0, 0, 2, 2)
	case vertical:
		return ir.QuadLane(x, 2), ir.QuadLane(x, 0)
	}
	return ir.QuadLane(x, 1), ir.QuadLane(x, 0)
}

// derivative lowers OpDPdx and its kin. Those that leave the choice open are fine.
func (l *lowerer) derivative(in *spirv.Instruction) {
	operand := l.components(0, spirv.Float)
	cells := l.newCells(len(operand))
	fine := in.Op < grammar.OpDPdxCoarse
	for i, c := range operand {
		slope := func(vertical bool) ir.Float {
			cells[i].flaw = cells[i].flaw.With(l.slopeFlaw(c.flaw, vertical, fine))
			to, from := slopeEnds(c.Float(), vertical, fine)
			return to.Sub(from)
		}
		var d ir.Float
		switch in.Op {
		case grammar.OpDPdx, grammar.OpDPdxFine, grammar.OpDPdxCoarse:
			d = slope(false)
		case grammar.OpDPdy, grammar.OpDPdyFine, grammar.OpDPdyCoarse:
			d = slope(true)
		default:
			d = slope(false).Abs().Add(slope(true).Abs())
		}
		cells[i].Scalar = l.floats.Flush(numeric.NarrowFloat(c.Type, d))
	}
	l.defineCells(spoil(cells, l.quadFlaw())...)
}
