package ir

// A slot is a variable while code is being put into SSA form.
type slot int32

// An ssaWriter emits code with jumps, and gives labels a parameter for each slot that reaches them with
// different values.
type ssaWriter struct {
	emitter
	values     []Ref // of each slot, at the current place
	changes    []change
	reachable  bool
	tooComplex bool      // the code is incomplete
	hints      slotRange // these get no parameters: where their values differ they become 0

	// Room for bind.
	column  []int32
	changed []slot
	table   []Ref
	row     []Ref
}

type slotRange struct{ from, to slot }

type change struct {
	slot slot
	old  Ref
}

// A join is a place ahead that jumps go to.
type join struct{ edges []edge }

type edge struct {
	jump    Ref
	changes int // how many there were at the jump
}

func (w *ssaWriter) set(s slot, value Ref) {
	if w.values[s] != value {
		w.changes = append(w.changes, change{s, w.values[s]})
		w.values[s] = value
	}
}

func (w *ssaWriter) jump(to *join) {
	if w.reachable {
		to.edges = append(to.edges, edge{w.append(Inst{Op: OpJump}), len(w.changes)})
		w.reachable = false
	}
}

func (w *ssaWriter) jumpIfNone(mask Ref, to *join) {
	if c, ok := w.Constant(mask); ok {
		if c == 0 {
			w.jump(to)
		}
		return
	}
	op := OpJumpNone
	m := w.negated(mask)
	if m != 0 && w.uniform(m) {
		op, mask = OpJumpAny, m
	}
	to.edges = append(to.edges, edge{w.append(Inst{Op: op}, mask), len(w.changes)})
}

// bind continues at a join, which control also falls into. Slots for which matters is false get no parameter.
func (w *ssaWriter) bind(j *join, matters func(slot) bool) {
	if len(j.edges) == 0 {
		return
	}
	w.jump(j)
	w.reachable = true
	edges := j.edges
	j.edges = nil
	if !w.valuesAtEdges(edges, matters) {
		w.tooComplex = true
		return
	}
	if len(edges) == 1 && w.fallInto(edges[0].jump) {
		for i, s := range w.changed {
			w.set(s, w.table[i])
		}
		return
	}
	w.scoped.forgetAfter(edges[0].jump)
	label, n := w.append(Inst{Op: OpLabel}), len(w.changed)
	var params []int
	for i, s := range w.changed {
		value, same, uniform, bound := w.table[i], true, Uniform, uint32(0)
		for e := range edges {
			v := w.table[e*n+i]
			same = same && v == value
			uniform &= w.Insts[v].Flags
			bound = max(bound, w.bound[v])
		}
		if !same && s >= w.hints.from && s < w.hints.to {
			value = 0
		} else if !same {
			value = w.append(Inst{Op: OpParam, Flags: w.Insts[value].Flags&(Mask|Scattered) | uniform})
			w.bound[value], params = bound, append(params, i)
		}
		w.set(s, value)
	}
	for e, edge := range edges {
		w.row = append(w.row[:0], w.Args(edge.jump)...)
		for _, i := range params {
			w.row = append(w.row, w.table[e*n+i])
		}
		w.Insts[edge.jump].Imm = uint32(label)
		w.SetArgs(edge.jump, w.row)
	}
}

// fallInto removes the only jump to the current place, if nothing but another jump lies between.
func (w *ssaWriter) fallInto(jump Ref) bool {
	in, last := &w.Insts[jump], &w.Insts[w.last()]
	for r := jump + 1; r < w.last(); r++ {
		if w.Insts[r].Op != OpConst {
			return false
		}
	}
	switch {
	case in.Op == OpJump && (in == last || last.Op == OpConst):
	case in.Op != OpJump && in != last && last.Op == OpJump && last.Imm == 0:
		last.Op, last.at, last.n = OpJumpAny, in.at, in.n
		if in.Op == OpJumpAny {
			last.Op = OpJumpNone
		}
	default:
		return false
	}
	*in = Inst{Op: OpNone}
	return true
}

// valuesAtEdges lists the slots that changed since the first edge, and tabulates their values at each edge.
// It reports whether the table is of a reasonable size.
func (w *ssaWriter) valuesAtEdges(edges []edge, matters func(slot) bool) bool {
	for len(w.column) < len(w.values) {
		w.column = append(w.column, 0)
	}
	w.changed, w.row = w.changed[:0], w.row[:0]
	for _, c := range w.changes[edges[0].changes:] {
		if w.column[c.slot] == 0 && matters(c.slot) {
			w.changed, w.row = append(w.changed, c.slot), append(w.row, w.values[c.slot])
			w.column[c.slot] = int32(len(w.changed))
		}
	}
	const maxTable = 1 << 20
	n, undone := len(w.changed), len(w.changes)
	if n > maxTable/len(edges) {
		return false
	}
	w.table = append(w.table[:0], make([]Ref, n*len(edges))...)
	for e := len(edges) - 1; e >= 0; e-- {
		for ; undone > edges[e].changes; undone-- {
			c := w.changes[undone-1]
			if w.column[c.slot] != 0 {
				w.row[w.column[c.slot]-1] = c.old
			}
		}
		copy(w.table[e*n:], w.row)
	}
	for _, s := range w.changed {
		w.column[s] = 0
	}
	return true
}

// A checkpoint is a state to which the writer can go back.
type checkpoint struct {
	last              Ref
	operands, changes int
}

func (w *ssaWriter) checkpoint() checkpoint {
	return checkpoint{w.last(), len(w.Operands), len(w.changes)}
}

func (w *ssaWriter) rollBack(to checkpoint) {
	for i := len(w.changes) - 1; i >= to.changes; i-- {
		w.values[w.changes[i].slot] = w.changes[i].old
	}
	w.changes, w.reachable = w.changes[:to.changes], true
	w.truncate(to.last, to.operands)
}
