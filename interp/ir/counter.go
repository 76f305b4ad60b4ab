package ir

import "slices"

// noteSteps guesses from an unrolled iteration what each iteration adds to the loop's variables.
func (c *converger) noteSteps(f *frame, before []Ref) {
	for i, v := range f.vars {
		from, start := c.withoutConst(before[i])
		to, end := c.withoutConst(c.values[varSlot(v)])
		if from == to {
			f.memory.steps[i] = end - start
		}
	}
}

// withoutConst writes r as x + c. x is 0 if r is a constant.
func (e *emitter) withoutConst(r Ref) (x Ref, c uint32) {
	if c, ok := e.Constant(r); ok {
		return 0, c
	}
	if x, c, ok := e.withConst(OpAdd, r); ok {
		return x, c
	}
	return r, 0
}

// boundCounter follows a loop's first test, which leaves it if the uniform mask holds. If that compares a counter
// with a constant, the rest of the iteration gets the counter clamped. Its value stays the same, but its bound
// is now known, which spares the clamps of the indices that are made from it.
func (c *converger) boundCounter(leaves Ref, guard scopeID) {
	f := c.frames[len(c.frames)-1]
	op, sides := c.Insts[leaves].Op, c.Args(leaves)
	isOrdering := op.has(onIntegers) && op != OpEq && op != OpNe
	if f.firstTest != leaves || !isOrdering || !c.survey.clamps(c.b.scopes[f.scope]) {
		return
	}
	counter, i := sides[1], int(sides[1]-f.label-1)
	limit, ok := c.Constant(sides[0])
	if !ok || int32(limit) <= 0 || i < 0 || i >= len(f.vars) || int32(f.memory.steps[i]) <= 0 {
		return
	}
	if op == OpLe || op == OpLt {
		if c.bound[c.Args(f.label - 1)[i]] >= signBit {
			return
		}
		f.nonNegative = counter
	}
	if op == OpLe || op == OpLeU {
		limit--
	}
	clamped := c.op(OpMinU, counter, c.word(limit>>c.zeros[counter]<<c.zeros[counter]))
	for _, v := range f.vars {
		if c.values[varSlot(v)] == counter {
			c.set(varSlot(v), clamped)
		}
	}
	for at := c.b.scopes[f.scope].start; at < c.b.scopes[guard].start; at++ {
		if c.mapped[at] == counter {
			c.mapped[at] = clamped
		}
	}
}

// noteTest is told of each uniform test that leaves a construct, before its jump is emitted.
func (c *converger) noteTest(leaves Ref) {
	f := c.frames[len(c.frames)-1]
	if f.label != 0 && f.firstTest == 0 {
		f.firstTest = leaves
		if slices.ContainsFunc(c.Insts[f.label:], func(in Inst) bool { return in.Op.IsJump() }) {
			f.firstTest = -1 // some path may avoid it
		}
	}
}

// copiesToMerge returns the factor by which to unroll the loop that has just been emitted, so that its loads of
// neighbouring words can be merged.
func (c *converger) copiesToMerge(f *frame) int {
	const maxCopies, maxSize = 4, 640
	body := c.Insts[f.label+1:]
	writes := slices.ContainsFunc(body, func(in Inst) bool {
		return in.Op.has(effect) && in.Op.IsAccess() || in.Op == OpBarrier
	})
	copies := 1
	for i := range body {
		in, r := &body[i], f.label+1+Ref(i)
		if in.Op == OpLabel && in.Imm != 0 || in.Op == OpCall {
			return 1
		}
		if in.IsGather() && (in.Is(ReadOnly) || !writes) {
			step, ok := c.advance(f, c.Args(r)[1], 0)
			if ok && step >= uint32(in.Bytes()) && step < maxRecordBytes {
				copies = max(copies, min(int(maxRecordBytes/step), maxCopies))
			}
		}
	}
	for copies > 1 && copies*len(body) > maxSize {
		copies /= 2
	}
	return copies
}

// advance guesses what an iteration adds to an offset.
func (c *converger) advance(f *frame, r Ref, depth int) (step uint32, known bool) {
	const maxDepth = 10
	in := &c.Insts[r]
	i := int(r - f.label - 1)
	switch {
	case i < 0 || in.Is(Hoisted):
		return 0, true
	case i < len(f.vars):
		return f.memory.steps[i], f.memory.steps[i] != 0
	case depth == maxDepth || in.Op.Kernel() == nil:
		return 0, in.Op.has(position)
	}
	if x, by := c.scaling(r); x != r {
		step, known = c.advance(f, x, depth+1)
		return step * by, known
	}
	for _, a := range c.Args(r) {
		part, ok := c.advance(f, a, depth+1)
		if !ok || part != 0 && in.Op != OpAdd && in.Op != OpMinU {
			return 0, false
		}
		step += part
	}
	return step, true
}
