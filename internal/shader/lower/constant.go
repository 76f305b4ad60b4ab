package lower

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

func isConstant(op grammar.Op) bool {
	switch op {
	case grammar.OpConstantTrue, grammar.OpConstantFalse, grammar.OpConstant, grammar.OpConstantComposite,
		grammar.OpConstantNull, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse, grammar.OpSpecConstant,
		grammar.OpSpecConstantComposite, grammar.OpSpecConstantOp, grammar.OpUndef, grammar.OpPoisonKHR:
		return true
	}
	return isReplicatedConstant(op)
}

func isReplicatedConstant(op grammar.Op) bool {
	return op == grammar.OpConstantCompositeReplicateEXT || op == grammar.OpSpecConstantCompositeReplicateEXT
}

// specialized returns the bits of a constant that is a literal, or has been set in place of one.
func (s *Shader) specialized(in *spirv.Instruction) (uint64, bool) {
	switch in.Op {
	case grammar.OpSpecConstant, grammar.OpSpecConstantTrue, grammar.OpSpecConstantFalse:
		if id, ok := s.module.Decorations(in.Result).Value(grammar.DecorationSpecId); ok {
			if bits, ok := s.spec[id]; ok {
				return bits & (1<<max(in.Type.Width, 32) - 1), true
			}
		}
		fallthrough
	case grammar.OpConstant, grammar.OpConstantTrue, grammar.OpConstantFalse:
		return s.module.Scalar(in.Result)
	}
	return 0, false
}

// constant works out a constant when it is first used.
func (l *lowerer) constant(in *spirv.Instruction) value {
	switch {
	case in.Type == nil:
		l.fail("%s is not a value", l.module.Describe(in.Result))
	case !isConstant(in.Op) && slices.Contains(l.module.Constants, in):
		l.refuseInstruction(in)
	case !isConstant(in.Op):
		l.fail("%s has no value on this path", l.module.Describe(in.Result))
	}
	l.in = in
	l.validateResult(in)
	t := l.shape(in.Type)
	if bits, ok := l.specialized(in); ok {
		cells := l.newCells(1)
		cells[0].Scalar = numeric.Const(l.b, numeric.TypeOf(in.Type), bits)
		return l.join(t, cells)
	}
	switch in.Op {
	case grammar.OpConstantNull:
		return l.null(t)
	case grammar.OpUndef, grammar.OpPoisonKHR:
		l.undefined(in)
	case grammar.OpSpecConstantOp:
		inner := *in
		inner.Op, inner.Args = grammar.Op(in.Args[0]), in.Args[1:]
		if !isSpecConstantOp(inner.Op) {
			l.fail("%v is not allowed in a specialization constant", inner.Op)
		}
		l.in = &inner
		l.handler(l.in)(l, l.in)
	default:
		if t.bulky() {
			return l.view(l.newTable(t, in.Result))
		}
		if isReplicatedConstant(in.Op) {
			l.replicate(in)
		} else {
			l.construct(in)
		}
	}
	return l.values[in.Index]
}

func isSpecConstantOp(op grammar.Op) bool {
	switch op {
	case grammar.OpVectorShuffle, grammar.OpCompositeExtract, grammar.OpCompositeInsert, grammar.OpSelect,
		grammar.OpCooperativeMatrixLengthKHR:
		return true
	}
	return op != grammar.OpExtInst && numeric.Arity(op, 0) > 0
}

func (l *lowerer) null(t *shape) value {
	if t.bulky() {
		return value{shape: t, at: &pointer{storage: nowhere{}, shape: t}}
	}
	return l.join(t, l.zeros(t.leaves))
}

func (l *lowerer) zeros(leaves []leaf) []cell {
	cells := l.newCells(len(leaves))
	for i, f := range leaves {
		cells[i].Scalar = numeric.Const(l.b, f.typ, 0)
	}
	return cells
}

// newTable puts a constant into memory that all lanes share.
func (l *lowerer) newTable(t *shape, id spirv.ID) *pointer {
	l.tableBytes = sum(l.tableBytes, max(t.size, t.parts))
	if l.tableBytes > maxTableBytes {
		l.fail("constant arrays are past the limit of %d bytes", maxTableBytes)
	}
	words := make([]uint32, t.size/4)
	l.fillTable(words, t, id)
	return &pointer{storage: &table{words: words}, shape: t}
}

func (l *lowerer) fillTable(words []uint32, t *shape, id spirv.ID) {
	in := l.module.Def(id)
	if in.Type == nil || !sameStructure(l.shape(in.Type), t) {
		l.fail("%s is not of type %v", l.module.Describe(id), t)
	}
	switch {
	case in.Op == grammar.OpConstantNull || in.Op == grammar.OpUndef || in.Op == grammar.OpPoisonKHR:
	case !t.bulky():
		for i, c := range l.split(l.convert(l.value(id), t)) {
			bits, ok := c.Constant()
			if !ok {
				l.fail("%s cannot be worked out before the shader runs", l.module.Describe(id))
			}
			at := t.leaves[i].offset / 4
			words[at] = uint32(bits)
			if c.Type.Wide() {
				words[at+1] = uint32(bits >> 32)
			}
		}
	case isReplicatedConstant(in.Op) && t.count > 0:
		part, _ := t.part(0)
		l.fillTable(words[:part.size/4], part, in.ID(0))
		for i := part.size / 4; i < len(words) && part.size > 0; i++ {
			words[i] = words[i-part.size/4]
		}
	case in.Op == grammar.OpSpecConstantOp || !isConstant(in.Op) || len(in.Args) != t.count:
		l.fail("%s does not list the %d parts of %v", l.module.Describe(id), t.count, t)
	default:
		for i := range t.count {
			part, _ := t.part(i)
			l.fillTable(words[:part.size/4], part, in.ID(i))
			words = words[part.size/4:]
		}
	}
}

// An evaluator works out integer constants during analysis.
type evaluator struct {
	*Shader
	scratch *lowerer // made when an expression needs it
}

func (e *evaluator) components(id spirv.ID) []uint64 {
	in := e.module.Def(id)
	if bits, ok := e.specialized(in); ok {
		return []uint64{bits}
	}
	if e.scratch == nil {
		e.scratch = e.newLowerer(ir.NewBuilder(), Config{})
	}
	e.scratch.in = in
	var list []uint64
	for _, c := range e.scratch.split(e.scratch.value(id)) {
		bits, ok := c.Constant()
		if !ok {
			e.refuse(in, "it cannot be worked out before the shader runs")
		}
		list = append(list, bits)
	}
	return list
}

func (e *evaluator) integer(id spirv.ID) uint64 {
	list := e.components(id)
	if len(list) != 1 {
		e.refuse(e.module.Def(id), "it must be a scalar")
	}
	return list[0]
}

// count returns a constant that must be positive.
func (e *evaluator) count(id spirv.ID, what string) int {
	n := e.integer(id)
	t := e.module.TypeOf(id)
	if n == 0 || t.Signed && n>>(t.Width-1) != 0 {
		e.refuse(e.module.Def(id), "it is %s, so it must be specialized to at least 1", what)
	}
	return int(min(n, hugeSize))
}
