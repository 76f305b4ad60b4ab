package ir

import (
	"math"
	"slices"
)

// An emitter appends finished instructions, and eliminates common subexpressions as it goes.
type emitter struct {
	Code
	optimize bool
	regions  []RegionInfo
	bound    []uint32 // no lane of the value is above it, unsigned
	zeros    []uint8  // every lane of the value has at least this many low zero bits
	folder   folder

	// Hoisted values will dominate everything, so they are shared from anywhere. The others are
	// forgotten when the code that follows can be reached without them.
	hoisted, scoped valueTable
	lastWrite       Ref // loads from before it are stale
}

func newEmitter(b *Builder, optimize bool) emitter {
	size := b.Len() + 64
	e := emitter{
		Code:     Code{make([]Inst, 0, size), make([]Ref, 0, 2*size)},
		optimize: optimize, regions: b.regions,
		bound: make([]uint32, 0, size), zeros: make([]uint8, 0, size),
		hoisted: newValueTable(size / 4), scoped: newValueTable(size),
	}
	e.append(Inst{Op: OpNone})
	return e
}

func (e *emitter) last() Ref { return Ref(len(e.Insts) - 1) }

// append adds an instruction as it is.
func (e *emitter) append(in Inst, args ...Ref) Ref {
	zeros := e.zerosOf(&in, args)
	e.bound = append(e.bound, e.boundOf(&in, args)>>zeros<<zeros)
	e.zeros = append(e.zeros, zeros)
	return e.add(in, args...)
}

// appendWithResults is append for an instruction that may give several words.
func (e *emitter) appendWithResults(in Inst, args ...Ref) Ref {
	r := e.append(in, args...)
	for word := 1; word < e.Results(r); word++ {
		e.append(Inst{Op: OpResult, Flags: in.Flags & (Uniform | Hoisted | Scattered), Imm: uint32(word)}, r)
	}
	return r
}

// truncate drops the instructions after r, and the operands from the given count on.
func (e *emitter) truncate(r Ref, operands int) {
	e.Insts, e.bound, e.zeros, e.Operands = e.Insts[:r+1], e.bound[:r+1], e.zeros[:r+1], e.Operands[:operands]
	e.hoisted.forgetAfter(r)
	e.scoped.forgetAfter(r)
	e.lastWrite = min(e.lastWrite, r)
}

// share returns an equal instruction if one exists, and otherwise appends it, with flags derived from its operands. It
// must have no effects.
func (e *emitter) share(in Inst, args ...Ref) Ref {
	in.Flags |= e.inherited(&in, args)
	table := &e.scoped
	if in.Is(Hoisted) {
		table = &e.hoisted
	}
	hash := hashOf(&in, args)
	for i := *table.bucket(hash); i != 0; i = table.entries[i].next {
		r := table.entries[i].value
		old := &e.Insts[r]
		if old.Op == in.Op && old.Imm == in.Imm && old.Flags == in.Flags && old.Words == in.Words &&
			slices.Equal(e.Args(r), args) {
			if in.readsChangingMemory() && r < e.lastWrite {
				break
			}
			return r
		}
	}
	r := e.appendWithResults(in, args...)
	if e.optimize || in.Op == OpConst {
		table.add(r, hash)
	}
	return r
}

func (in *Inst) readsChangingMemory() bool {
	return in.Op == OpLoadLocal || in.Op.IsAccess() && !in.Is(ReadOnly)
}

func (e *emitter) inherited(in *Inst, args []Ref) Flags {
	all, some := Uniform|Hoisted, Flags(0)
	for _, a := range args {
		all &= e.Insts[a].Flags
		some |= e.Insts[a].Flags & Scattered
	}
	switch {
	case in.Op == OpFirst || in.Op == OpFirstLane:
		return Uniform
	case in.Op == OpLoadSpan && in.Is(ReadOnly) && e.optimize:
		all &= Hoisted // a span repeats at least every MinWidth lanes
	case in.Op.has(varies):
		all = 0
	case in.readsChangingMemory() || !e.optimize && in.Op != OpConst:
		all &^= Hoisted
	}
	if all&Uniform == 0 && in.Op.IsAccess() {
		some = Scattered
	}
	return all | some
}

func (e *emitter) word(bits uint32) Ref { return e.share(Inst{Op: OpConst, Imm: bits}) }
func (e *emitter) float(x float32) Ref  { return e.word(math.Float32bits(x)) }
func (e *emitter) mask(x bool) Ref      { return e.share(Inst{Op: OpConst, Flags: Mask, Imm: truth(x)}) }

func (e *emitter) isConst(r Ref, bits uint32) bool {
	c, ok := e.Constant(r)
	return ok && c == bits
}

func (e *emitter) uniform(r Ref) bool { return e.Insts[r].Is(Uniform) }

// op returns a lane-wise operation in its simplest form.
func (e *emitter) op(op Op, args ...Ref) Ref {
	var room [3]Ref
	var bits [3]uint32
	args = room[:copy(room[:], args)]
	constant := true
	for i, a := range args {
		if op.has(makesNaN | ignoresNaN) {
			args[i] = e.raw(a)
		}
		bits[i], constant = e.Insts[a].Imm, constant && e.Insts[a].Op == OpConst
	}
	if constant {
		return e.share(Inst{Op: OpConst, Flags: op.resultKind(), Imm: e.folder.fold(op, bits)})
	}
	if op.Commutes() && e.goesSecond(args[0], args[1]) {
		args[0], args[1] = args[1], args[0]
	}
	if r := e.expand(op, room[0], room[1]); r != 0 {
		return r
	}
	if e.optimize || op.resultKind() == Mask {
		if r := e.simplify(op, room[0], room[1], room[2]); r != 0 {
			return r
		}
	}
	return e.share(Inst{Op: op, Flags: op.resultKind()}, args...)
}

// goesSecond orders the operands of a commutative operation, constants last.
func (e *emitter) goesSecond(a, b Ref) bool {
	_, aConst := e.Constant(a)
	_, bConst := e.Constant(b)
	return !bConst && (aConst || a < b)
}

// choose is a select of words or of masks.
func (e *emitter) choose(c, yes, no Ref) Ref {
	switch {
	case yes == no || e.isConst(c, truth(true)):
		return yes
	case e.isConst(c, 0):
		return no
	case !e.Insts[yes].Is(Mask):
		return e.op(OpSelect, c, yes, no)
	case yes == c || e.isConst(yes, truth(true)):
		return e.op(OpMaskOr, c, no)
	case no == c:
		return e.op(OpMaskAnd, c, yes)
	case no == e.invert(c): // no || yes
		return e.op(OpMaskOr, no, yes)
	}
	return e.op(OpMaskOr, e.op(OpMaskAnd, c, yes), e.op(OpMaskAndNot, no, c))
}

// access emits a memory operation, with the constant part of its offset moved into the instruction.
func (e *emitter) access(in Inst, args []Ref) Ref {
	if in.Op != OpAtomic && e.optimize {
		if c, ok := e.Constant(args[1]); ok {
			args[1], in.Imm = e.word(0), c
		} else if x, c, ok := e.withConst(OpAdd, args[1]); ok {
			args[1], in.Imm = x, c
		}
	}
	if slot, ok := e.Constant(args[0]); ok && in.Op != OpLoadStream && in.Op != OpStoreStream && in.Op != OpLoadRows {
		if uint64(e.bound[args[1]])+uint64(in.Displacement())+uint64(in.Bytes()) <= uint64(e.regions[slot].MinSize) {
			in.Flags |= InBounds
		}
	}
	if !in.Op.has(effect) {
		return e.share(in, args...)
	}
	if in.Op == OpAtomic {
		in.Flags |= Scattered
	}
	if in.Is(Indirect) { // what stands in for a region that is too short must stay zero
		size := e.share(Inst{Op: OpRegionWord, Flags: Indirect}, args[0])
		mask := &args[len(args)-1]
		*mask = e.op(OpMaskAnd, *mask, e.op(OpLeU, e.word(uint32(in.Bytes())), size))
	}
	e.lastWrite = e.append(in, args...)
	return e.lastWrite
}
