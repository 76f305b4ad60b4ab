package ir

type varID int32

// A variable of the recorded program.
type variable struct {
	kind  Flags
	scope scopeID // the construct in which it can be seen
	born  Ref     // where it gets its first value
}

// A Var holds a value that can change. It costs nothing: the optimiser keeps it in registers.
// A Var may be used past the end of the construct that made it; lanes that never set it then read zero.
type Var[T Lane] struct {
	b  *Builder
	id varID
}

// NewVar returns a variable that holds initial.
func NewVar[T Lane](initial T) Var[T] {
	b := Value(initial).b
	first := b.use(Value(initial))
	id := b.newVariable(first, b.current, Ref(b.Len()))
	b.record(Inst{Op: opSet, Imm: uint32(id)}, first)
	return Var[T]{b, id}
}

// Get returns the variable's value at this place.
func (v Var[T]) Get() T { return T(Value{v.b, v.b.get(v.id)}) }

// Set changes the variable in the active lanes.
func (v Var[T]) Set(x T) {
	v.b.widenScope(v.id)
	v.b.emit(Inst{Op: opSet, Imm: uint32(v.id)}, Value(x))
}

func (b *Builder) newVariable(like Ref, in scopeID, born Ref) varID {
	b.vars = append(b.vars, variable{kind: b.source.Insts[like].Flags & Mask, scope: in, born: born})
	return varID(len(b.vars) - 1)
}

func (b *Builder) get(id varID) Ref {
	b.widenScope(id)
	return b.record(Inst{Op: opGet, Flags: b.vars[id].kind, Imm: uint32(id)})
}

// widenScope moves a variable's declaration in front of the constructs that have ended since, and so also in front of
// the if whose other arm uses it.
func (b *Builder) widenScope(id varID) {
	for v := &b.vars[id]; b.scopes[v.scope].closed || b.source.Insts[v.born].Op == opArm; {
		v.born, v.scope = b.scopes[v.scope].start, b.scopes[v.scope].parent
	}
}

// carrier returns the variable that is set wherever value is computed.
func (b *Builder) carrier(value Ref) varID {
	id, ok := b.escaped[value]
	if !ok {
		if b.escaped == nil {
			b.escaped = map[Ref]varID{}
		}
		id = b.newVariable(value, b.scopeOf[value], value)
		b.escaped[value] = id
		b.source.Insts[value].Flags |= escapes
	}
	return id
}

// An Array is private memory of each lane, for words that are indexed at run time.
// An index past the end means the last word.
type Array struct {
	b           *Builder
	id          uint32
	base, words int
}

// NewArray returns an array of words that are all zero at this place.
func (b *Builder) NewArray(words int) Array {
	a := b.reserveArray(words)
	if a.words <= maxForwardedWords {
		b.record(Inst{Op: opClearArray, Imm: a.id})
	} else {
		b.For(b.Int(int32(a.words)), func(i Int) { a.Store(i, b.Int(0)) })
	}
	return a
}

func (b *Builder) reserveArray(words int) Array {
	a := Array{b, uint32(len(b.arrays)), b.localTop, max(words, 1)}
	b.arrays = append(b.arrays, a)
	b.localTop += a.words
	b.localWords = max(b.localWords, b.localTop)
	return a
}

// Release lets later arrays reuse a's memory, and that of all arrays made after it.
func (a Array) Release() { a.b.localTop = max(min(a.b.localTop, a.base), a.b.localFloor) }

// LocalWords returns the most words of arrays that a lane has held so far, for clients that limit it.
func (b *Builder) LocalWords() int { return b.localWords }

func (a Array) place(index Int) Value {
	return Value(index.MinU(a.b.Int(int32(a.words - 1))).AddConst(int32(a.base)))
}

// Load returns the word at index.
func (a Array) Load(index Int) Int {
	return Int(a.b.emit(Inst{Op: OpLoadLocal, Imm: a.id}, a.place(index)))
}

// Store writes the word at index, in the active lanes.
func (a Array) Store(index, word Int) {
	a.b.emit(Inst{Op: OpStoreLocal, Imm: a.id}, a.place(index), Value(word))
}
