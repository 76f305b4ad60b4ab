package lower

import (
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// An atomicKind says what a read-modify-write instruction does.
type atomicKind struct {
	op      ir.AtomicOp // for 32 bits, unless byLane is set
	combine func(old, x numeric.Scalar) numeric.Scalar
	negate  bool // the operand
	float   bool
	byLane  bool // it has no op
}

func replace(_, x numeric.Scalar) numeric.Scalar { return x }

func atomicKindOf(op grammar.Op) (kind atomicKind, ok bool) {
	switch op {
	case grammar.OpAtomicIAdd, grammar.OpAtomicIIncrement:
		kind = atomicKind{op: ir.AtomicAdd, combine: numeric.Add}
	case grammar.OpAtomicISub, grammar.OpAtomicIDecrement:
		kind = atomicKind{op: ir.AtomicAdd, combine: numeric.Add, negate: true}
	case grammar.OpAtomicSMin:
		kind = atomicKind{op: ir.AtomicMin, combine: numeric.Min}
	case grammar.OpAtomicSMax:
		kind = atomicKind{op: ir.AtomicMax, combine: numeric.Max}
	case grammar.OpAtomicUMin:
		kind = atomicKind{op: ir.AtomicMinU, combine: numeric.MinU}
	case grammar.OpAtomicUMax:
		kind = atomicKind{op: ir.AtomicMaxU, combine: numeric.MaxU}
	case grammar.OpAtomicAnd:
		kind = atomicKind{op: ir.AtomicAnd, combine: numeric.And}
	case grammar.OpAtomicOr:
		kind = atomicKind{op: ir.AtomicOr, combine: numeric.Or}
	case grammar.OpAtomicXor:
		kind = atomicKind{op: ir.AtomicXor, combine: numeric.Xor}
	case grammar.OpAtomicExchange:
		kind = atomicKind{op: ir.AtomicExchange, combine: replace}
	case grammar.OpAtomicCompareExchange, grammar.OpAtomicCompareExchangeWeak:
		kind = atomicKind{op: ir.AtomicCompareExchange, combine: replace}
	case grammar.OpAtomicFAddEXT:
		kind = atomicKind{op: ir.AtomicFloatAdd, combine: numeric.Add, float: true}
	case grammar.OpAtomicFMinEXT:
		kind = atomicKind{combine: numeric.Min, float: true, byLane: true}
	case grammar.OpAtomicFMaxEXT:
		kind = atomicKind{combine: numeric.Max, float: true, byLane: true}
	}
	return kind, kind.combine != nil
}

// accumulates reports whether it combines its operand into the word by an ir.AtomicOp, and does not replace it.
func (k atomicKind) accumulates() bool {
	return !k.byLane && k.op != ir.AtomicExchange && k.op != ir.AtomicCompareExchange
}

// Operands of atomics come after the pointer, the scope and the memory semantics. Those two need no code, since
// effects whose order can show happen one after another.
const atomicOperand = 3

func (l *lowerer) atomicStore(*spirv.Instruction) {
	l.write(l.pointerOperand(0), l.operand(atomicOperand))
}

func (l *lowerer) atomic(in *spirv.Instruction) {
	kind, _ := atomicKindOf(in.Op)
	p, t := l.pointerOperand(0), l.resultShape()
	m, ok := p.storage.(*memory)
	switch {
	case !ok || m.readOnly:
		l.fail("an atomic needs a storage buffer, a storage image or workgroup memory")
	case t.Kind == spirv.Vector:
		l.refuseFeature(in, "an atomic on a vector")
	case t.Kind != spirv.Int && t.Kind != spirv.Float, t.Kind != p.shape.Kind, t.Width != p.shape.Width,
		kind.op != ir.AtomicExchange && kind.float != (t.Kind == spirv.Float):
		l.fail("it cannot work on %v and give %v", p.shape, t)
	}
	x, expected := l.atomicOperands(kind, t)
	l.sink(l.operandFlaw())
	result := merger{l: l, several: l.fragment.hasHelpers}
	l.unlessHelper(func() {
		l.awaitTurn(m)
		result.give(m.gather(l, p, true, t.leaves, func(r ir.Region, at ir.Int) []cell {
			l.sink(l.boundsFlaw(m, p, r, at))
			l.watchAccess(m, p.layout, t.leaves, r, at,
				diagnose.Access{Atomic: true, Write: true, Read: l.usedAtomics[in]})
			use := l.accumulator
			if use != nil {
				word, _ := x.Bits()
				l.config.Accumulate(use, r, at, word)
				return l.zeros(t.leaves)
			}
			old := l.modify(r, at, p.layout, kind, x, expected)
			l.spoilUnwritten(m, p.layout, t.leaves, r, at, old)
			if kind.op == ir.AtomicExchange { // the others make garbage of garbage
				l.markWritten(m, p.layout, t.leaves, r, at)
			}
			return old
		}))
	})
	l.defineCells(result.take(t.leaves)...)
}

func (l *lowerer) atomicOperands(kind atomicKind, t *shape) (x, expected numeric.Scalar) {
	typ := t.leaves[0].typ
	operand := func(i int) numeric.Scalar { return l.convert(l.operand(i), t).cells[0].Scalar }
	switch {
	case l.in.Op == grammar.OpAtomicIIncrement || l.in.Op == grammar.OpAtomicIDecrement:
		x = numeric.Const(l.b, typ, 1)
	case kind.op == ir.AtomicCompareExchange:
		x, expected = operand(atomicOperand+1), operand(atomicOperand+2)
	default:
		x = operand(atomicOperand)
	}
	if kind.negate {
		x = numeric.Sub(numeric.Const(l.b, typ, 0), x)
	}
	return x, expected
}

// modify does an atomic in a region, and returns what was there.
func (l *lowerer) modify(r ir.Region, at ir.Int, y layout, kind atomicKind, x, expected numeric.Scalar) (old []cell) {
	compares := kind.op == ir.AtomicCompareExchange
	switch {
	case x.Type == numeric.Int32 && compares:
		return []cell{intCell(r.CompareExchange(at, expected.Uint(), x.Uint()))}
	case x.Type == numeric.Int32:
		return []cell{intCell(r.Atomic(kind.op, at, x.Uint()))}
	case x.Type == numeric.Float32 && !kind.byLane && !compares:
		word, _ := x.Bits()
		return []cell{{Scalar: numeric.FromBits(x.Type, r.Atomic(kind.op, at, word), ir.Int{})}}
	}
	leaves := []leaf{{typ: x.Type}}
	l.b.EachLane(func() {
		old = l.loadLeaves(r, ir.First(at), y, leaves) // a broadcast, not a gather
		next := kind.combine(old[0].Scalar, x)
		if compares {
			next = numeric.Select(numeric.Eq(old[0].Scalar, expected), next, old[0].Scalar)
		}
		storeLeaves(r, at, y, leaves, []cell{{Scalar: next}})
	})
	return old
}
