// Package ir builds and optimises lane programs.
//
// A lane program is scalar code that runs once for every lane of a run. Clients write the plain formula
// through a [Builder], with variables and structured control flow. [Builder.Finish] turns divergent flow
// into masks, folds constants, shares subexpressions, unrolls short loops, drops dead code, finds what is
// the same in all lanes, and hoists what is the same for a whole run. None of that changes a bit of a result.
//
// Engines execute the lanes in strips of 16, 32 or 64, in ascending order. Four lanes from a multiple of
// four form a quad. Arithmetic is computed in every lane of a strip; effects happen in active lanes only.
// Every memory operation is bounds-checked by the engine, so no program can leave its regions.
//
// The words used here:
//
//   - A value is uniform if it is the same in all lanes of a strip, and hoisted if it is computed once for a run.
//   - To share is common subexpression elimination, by value numbering.
//   - A label's parameters are the phis of SSA form: each jump to the label passes values for them.
//   - To converge is if-conversion: the recorded code is replayed with masks in place of divergent branches.
//   - A lane that has left a construct early is parked until the others reach its end.
//   - A rolled loop is one that is not unrolled.
//   - A spread is what is known of how an address differs between lanes, for coalescing loads and stores.
package ir

import "math"

// Value is a 32-bit word or a truth value in each lane. Int, Float and Bool give it operations, and
// converting between Value, Int and Float is free and keeps the bits. A value may be used anywhere after
// it was made: past the end of its If or Loop it holds what each lane last computed there, or zero.
type Value struct {
	b  *Builder
	id Ref
}

// Lane is any kind of value.
type Lane interface {
	~struct {
		b  *Builder
		id Ref
	}
}

// Builder returns the builder that made v.
func (v Value) Builder() *Builder { return v.b }

// Valid reports whether v is not the zero Value.
func (v Value) Valid() bool { return v.b != nil }

// IsBool reports whether v is a truth value and not a word.
func (v Value) IsBool() bool { return v.b.source.Insts[v.id].Is(Mask) }

// Constant returns v's bits if it was built from constants alone. True is all ones.
func (v Value) Constant() (bits uint32, ok bool) { return v.b.source.Constant(v.id) }

// A Builder records a lane program. It is not safe for concurrent use.
type Builder struct {
	source      Code
	scopeOf     []scopeID // for each instruction, the construct it stands in
	scopes      []scope
	current     scopeID
	vars        []variable
	escaped     map[Ref]varID // the variable that carries a value out of its construct
	constants   constantSet
	regions     []RegionInfo
	arrays      []Array
	subroutines []*Subroutine
	loopCount   loopCount
	folder      folder

	order       Order
	turnPending Region

	localTop, localWords  int
	localFloor            int // the words below it are never released
	minWidth, maxWidth    int
	orderShows            bool // see FixWidth
	launchedTogether      int  // a power of two that divides the count of every run, or 0
	wholeStrips, fewLanes bool
}

// NewBuilder returns a builder with an empty program.
func NewBuilder() *Builder {
	const typicalSize = 1024
	b := &Builder{minWidth: MinWidth, maxWidth: MaxWidth, scopes: []scope{{}}, constants: constantSet{}}
	b.source = Code{Insts: make([]Inst, 0, typicalSize), Operands: make([]Ref, 0, 2*typicalSize)}
	b.scopeOf = make([]scopeID, 0, typicalSize)
	b.record(Inst{Op: OpNone})
	return b
}

// Len returns the number of instructions recorded, for clients that limit it.
func (b *Builder) Len() int { return len(b.source.Insts) }

// Int returns a signed constant.
func (b *Builder) Int(n int32) Int { return b.Uint(uint32(n)) }

// Uint returns an unsigned constant.
func (b *Builder) Uint(n uint32) Int { return Int(b.constant(n, 0)) }

// Float returns a constant.
func (b *Builder) Float(x float32) Float { return Float(b.constant(math.Float32bits(x), 0)) }

// Bool returns a constant.
func (b *Builder) Bool(x bool) Bool { return Bool(b.constant(truth(x), Mask)) }

// constantSet interns constants, so that each has one instruction.
type constantSet map[uint64]Ref

func constantKey(bits uint32, kind Flags) uint64 { return uint64(bits) | uint64(kind&Mask)<<32 }

func (b *Builder) constant(bits uint32, kind Flags) Value {
	key := constantKey(bits, kind)
	id, ok := b.constants[key]
	if !ok {
		id = b.record(Inst{Op: OpConst, Flags: kind & Mask, Imm: bits})
		b.scopeOf[id], b.constants[key] = rootScope, id
	}
	return Value{b, id}
}

func (b *Builder) record(in Inst, args ...Ref) Ref {
	b.scopeOf = append(b.scopeOf, b.current)
	return b.source.add(in, args...)
}

// use returns v as an operand at the current place.
func (b *Builder) use(v Value) Ref {
	if v.b != b {
		panic("ir: an operand is unset or belongs to another builder")
	}
	if !b.scopes[b.scopeOf[v.id]].closed {
		return v.id
	}
	return b.get(b.carrier(v.id))
}

func (b *Builder) emit(in Inst, args ...Value) Value {
	var room [8]Ref
	refs := room[:0]
	for _, a := range args {
		refs = append(refs, b.use(a))
	}
	return Value{b, b.record(in, refs...)}
}

// results returns the values of the instruction just recorded, which gives n words.
func (b *Builder) results(first Value, n int) []Int {
	words := make([]Int, n)
	words[0] = Int(first)
	for i := 1; i < n; i++ {
		words[i] = Int{b, b.record(Inst{Op: OpResult, Imm: uint32(i)}, first.id)}
	}
	return words
}

// pure records a lane-wise operation, or computes it now if its operands are constants.
func (b *Builder) pure(op Op, args ...Value) Value {
	var bits [3]uint32
	for i, a := range args {
		c, ok := a.Constant()
		if !ok {
			return b.emit(Inst{Op: op, Flags: op.resultKind()}, args...)
		}
		bits[i] = c
	}
	return b.constant(b.folder.fold(op, bits), op.resultKind())
}

func unary[R, T Lane](op Op, x T) R { return R(Value(x).b.pure(op, Value(x))) }

func binary[R, T Lane](op Op, x, y T) R { return R(Value(x).b.pure(op, Value(x), Value(y))) }
