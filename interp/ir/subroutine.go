package ir

import "slices"

// A Subroutine is code that is compiled once and run from several places.
//
// Besides its arguments it may use the variables, values and arrays of the code around it, which are found and
// passed for it. All go through each lane's private memory, so the optimiser sees no constants or uniform values
// across a call, other than those that are fixed for a run.
type Subroutine struct {
	b      *Builder
	number uint32
	scope  scopeID

	arguments, results Array
	resultCount        int

	vars    []varID  // from outside, that it reads or sets
	set     []bool   // for each of vars
	values  []Ref    // from outside, that differ between strips or lanes
	rebuilt []Ref    // from outside, that are fixed for a run, with all that they depend on, in order
	arrays  []uint32 // that it writes
	cells   Array    // holds the mask of active lanes, then vars, then values
}

// CallCost is how many instructions a call counts for, between looks at the context.
const CallCost = 512

const activeCell = 0

func (s *Subroutine) varCell(i int) int   { return 1 + i }
func (s *Subroutine) valueCell(i int) int { return s.varCell(len(s.vars)) + i }

// NewSubroutine records body, which takes that many words and returns others, without running it. Pass floats
// through Float.Bits. body may call earlier subroutines and record new ones, but may not Break out of itself.
// What it makes must not be used outside it, and what it uses from outside must be visible wherever it is called.
// Arrays that exist by now are never released.
func (b *Builder) NewSubroutine(arguments int, body func(args []Int) []Int) *Subroutine {
	// Its arrays must be clear of those of every caller, past and future.
	b.localTop = b.localWords
	s := &Subroutine{b: b, scope: scopeID(len(b.scopes)), arguments: b.reserveArray(arguments)}
	b.localFloor = b.localWords
	b.construct(opDefine, func() {
		b.poll()
		args := make([]Int, arguments)
		for i := range args {
			args[i] = Int(s.arguments.receive(i, 0))
		}
		s.finish(body(args))
	})
	b.localFloor = b.localWords
	s.number = uint32(len(b.subroutines))
	b.subroutines = append(b.subroutines, s)
	return s
}

// finish records the end of s, where it passes back its results and the variables that it has set.
func (s *Subroutine) finish(results []Int) {
	b := s.b
	b.localTop = b.localWords
	s.results, s.resultCount = b.reserveArray(len(results)), len(results)
	for i, x := range results {
		s.results.pass(i, Value(x))
	}
	s.findShared()
	s.cells = b.reserveArray(s.valueCell(len(s.values)))
	for i, id := range s.vars {
		if s.set[i] {
			s.cells.pass(s.varCell(i), Value{b, b.get(id)})
		}
	}
}

// Call runs s in the active lanes, and returns its results.
func (s *Subroutine) Call(args []Int) []Int {
	b := s.b
	for i, x := range args {
		s.arguments.pass(i, Value(x))
	}
	s.cells.pass(activeCell, Value(b.Active()))
	for i, id := range s.vars {
		s.cells.pass(s.varCell(i), Value{b, b.get(id)})
	}
	for i, value := range s.values {
		s.cells.pass(s.valueCell(i), Value{b, value})
	}
	b.record(Inst{Op: OpCall, Imm: s.number})
	for _, array := range s.arrays {
		b.record(Inst{Op: opForgetArray, Imm: array})
	}
	for i, id := range s.vars {
		if s.set[i] {
			Var[Value]{b, id}.Set(s.cells.receive(s.varCell(i), b.vars[id].kind))
		}
	}
	results := make([]Int, s.resultCount)
	for i := range results {
		results[i] = Int(s.results.receive(i, 0))
	}
	return results
}

func (a Array) pass(cell int, x Value) {
	a.b.emit(Inst{Op: opPass, Imm: a.id}, a.place(a.b.Int(int32(cell))), x)
}

func (a Array) receive(cell int, kind Flags) Value {
	return a.b.emit(Inst{Op: opReceive, Flags: kind, Imm: a.id}, a.place(a.b.Int(int32(cell))))
}

// findShared lists what the code recorded so far in s uses of the code before it.
func (s *Subroutine) findShared() {
	b, start := s.b, s.b.scopes[s.scope].start
	isSet, isFixed := map[varID]bool{}, map[Ref]bool{}
	for at := start + 1; int(at) < b.Len(); at++ {
		in := &b.source.Insts[at]
		switch in.Op {
		case opDefine: // its calls show what it shares
			at = b.scopes[in.Imm].end
			continue
		case opGet, opSet:
			id := varID(in.Imm)
			if b.vars[id].born < start {
				s.vars = append(s.vars, id)
				isSet[id] = isSet[id] || in.Op == opSet
			}
		case OpStoreLocal, opForgetArray:
			s.arrays = append(s.arrays, in.Imm)
		}
		for _, a := range b.source.Args(at) {
			if a < start && !s.rebuild(a, isFixed) {
				s.values = append(s.values, a)
			}
		}
	}
	s.vars, s.values = sortedSet(s.vars), sortedSet(s.values)
	s.rebuilt, s.arrays = sortedSet(s.rebuilt), sortedSet(s.arrays)
	for _, id := range s.vars {
		s.set = append(s.set, isSet[id])
	}
}

func sortedSet[T ~int32 | ~uint32](list []T) []T {
	slices.Sort(list)
	return slices.Compact(list)
}

// rebuild reports whether a value is fixed for a run, and if so has s compute it again, which costs nothing.
func (s *Subroutine) rebuild(value Ref, isFixed map[Ref]bool) bool {
	if fixed, known := isFixed[value]; known {
		return fixed
	}
	in := &s.b.source.Insts[value]
	if in.Op == OpConst {
		return true
	}
	fixed := in.Op != opGet && !in.Op.has(effect|varies|position) && !in.readsChangingMemory()
	for _, a := range s.b.source.Args(value) {
		fixed = fixed && s.rebuild(a, isFixed)
	}
	isFixed[value] = fixed
	if fixed {
		s.rebuilt = append(s.rebuilt, value)
	}
	return fixed
}

// subroutine emits s. It stands in front of the main code, and shares only hoisted values with it.
func (c *converger) subroutine(s *Subroutine) {
	start := c.append(Inst{Op: OpSubroutine, Imm: s.number})
	c.lastWrite = start
	receive := func(cell int, kind Flags) Ref { return c.receive(s.cells.id, c.word(uint32(s.cells.base+cell)), kind) }
	c.set(activeSlot, receive(activeCell, Mask))
	for _, value := range s.rebuilt {
		c.mapped[value] = c.instruction(value)
	}
	var end join
	c.jumpIfNone(c.active(), &end)
	for i, id := range s.vars {
		c.set(varSlot(id), receive(s.varCell(i), c.b.vars[id].kind))
	}
	for i, value := range s.values {
		c.mapped[value] = receive(s.valueCell(i), c.b.source.Insts[value].Flags&Mask)
	}
	c.body(s.scope)
	c.bind(&end, func(slot) bool { return false })
	c.lastWrite = c.append(Inst{Op: OpReturn, Imm: s.number})
	c.scoped.forgetAfter(start)
	for _, change := range c.changes {
		c.values[change.slot] = 0
	}
	c.changes = c.changes[:0]
}

// pass writes a value to a cell in all lanes, since inactive ones may matter to their quads.
func (c *converger) pass(array uint32, cell, x Ref) {
	if c.Insts[x].Is(Mask) {
		x = c.choose(x, c.word(1), c.word(0))
	}
	c.lastWrite = c.append(Inst{Op: OpStoreLocal, Imm: array}, cell, x, c.mask(true))
}

func (c *converger) receive(array uint32, cell Ref, kind Flags) Ref {
	x := c.share(Inst{Op: OpLoadLocal, Imm: array}, cell)
	if kind == Mask {
		return c.op(OpNe, x, c.word(0))
	}
	return x
}
