package ir

// findNaNs follows arithmetic's NaNs through copies. It looks at the code as recorded, so that whether a
// NaN is made canonical does not depend on what the optimiser folds.
func (s *survey) findNaNs(b *Builder) {
	type copyEdge struct{ to, next int32 }
	nodeOf := func(id varID) int32 { return int32(b.Len()) + int32(id) }
	s.mayNaN = make([]bool, b.Len()+len(b.vars))
	firstEdge, edges := make([]int32, len(s.mayNaN)), make([]copyEdge, 1, b.Len())
	link := func(from, to int32) {
		edges = append(edges, copyEdge{to, firstEdge[from]})
		firstEdge[from] = int32(len(edges) - 1)
	}
	for i := range b.source.Insts {
		at, in := int32(i), &b.source.Insts[i]
		args := b.source.Args(Ref(i))
		switch {
		case in.Op.has(makesNaN):
			s.mayNaN[i] = true
		case in.Op == opGet:
			link(nodeOf(varID(in.Imm)), at)
		case in.Op == opSet:
			link(int32(args[0]), nodeOf(varID(in.Imm)))
		case in.Op.has(copiesBits):
			for _, a := range args {
				link(int32(a), at)
			}
		}
		if in.Is(escapes) {
			link(at, nodeOf(b.escaped[Ref(i)]))
		}
	}
	var work []int32
	for i := range b.source.Insts {
		if s.mayNaN[i] && firstEdge[i] != 0 {
			work = append(work, int32(i))
		}
	}
	for len(work) > 0 {
		from := work[len(work)-1]
		work = work[:len(work)-1]
		for e := firstEdge[from]; e != 0; e = edges[e].next {
			to := edges[e].to
			if !s.mayNaN[to] {
				s.mayNaN[to], work = true, append(work, to)
			}
		}
	}
}

// findLazyArrays finds the arrays that hold only results of arithmetic, such as sums. Most of what is loaded from
// them goes back into arithmetic, which needs no canonical NaN.
func (s *survey) findLazyArrays(b *Builder) {
	s.lazy = make([]bool, len(b.arrays))
	mixed := make([]bool, len(b.arrays))
	for r := 0; r < b.Len() && len(b.arrays) > 0; r++ {
		in := &b.source.Insts[r]
		if in.Op != OpStoreLocal && in.Op != opPass {
			continue
		}
		value := b.source.Args(Ref(r))[1]
		if bits, constant := b.source.Constant(value); constant && canonical(bits) == bits && in.Op != opPass {
			continue
		}
		computed := in.Op != opPass && b.source.Insts[value].Op == OpCanonical && s.mayNaN[b.source.Args(value)[0]]
		mixed[in.Imm] = mixed[in.Imm] || !computed
		s.lazy[in.Imm] = !mixed[in.Imm]
	}
}

// raw returns x before its NaNs were made canonical.
func (e *emitter) raw(x Ref) Ref {
	if inner := e.operand(OpCanonical, x); inner != 0 {
		return inner
	}
	return x
}
