package ir

import "slices"

// A record is members of a family, in ascending order, that one access can serve.
//
// That access is right unless an index is clamped or the region ends within the record. Where that cannot be
// ruled out, a test sends the strip to a rare path that makes the accesses one by one, as the program had them.
type record struct {
	family
	members []member
}

func (m *merger) merge(r *record) {
	if m.instead == nil {
		m.instead, m.alias = map[int][]Ref{}, make([]Ref, len(m.Insts))
	}
	inOrder := slices.Clone(r.members)
	slices.SortFunc(inOrder, func(a, b member) int { return a.position - b.position })
	m.scoped.forgetAfter(0) // what was emitted elsewhere may not dominate this place
	first := m.last() + 1
	whole, offset, misfit := m.wholeRecord(r)
	if m.isConst(misfit, truth(true)) {
		return
	}
	position := inOrder[0].position
	if r.mask == 0 {
		m.mergeLoads(r, whole, offset, misfit)
	} else {
		m.mergeStores(r, inOrder, whole, offset, misfit)
		position = inOrder[len(inOrder)-1].position
	}
	for _, member := range inOrder {
		m.instead[member.position] = nil
	}
	for ; first <= m.last(); first++ {
		if !m.Insts[first].Is(Hoisted) {
			m.instead[position] = append(m.instead[position], first)
		}
	}
}

// offsetOf returns the offset of a family's element, without a displacement.
func (m *merger) offsetOf(f *family, element int32) Ref {
	if f.index == 0 {
		return f.outer
	}
	index := m.op(OpMinU, m.op(OpAdd, f.index, m.word(uint32(element))), m.word(f.limit))
	offset := m.op(OpMul, index, m.word(f.stride))
	if f.outer != 0 {
		offset = m.op(OpAdd, f.outer, offset)
	}
	return offset
}

// wholeRecord returns the access for all members, its offset, and the mask of the lanes in which it will not do.
func (m *merger) wholeRecord(r *record) (whole Inst, offset, misfit Ref) {
	start, size := r.members[0].at, r.members[len(r.members)-1].end-r.members[0].at
	lowest, highest := r.members[0].element, r.members[0].element
	inBounds := size%4 == 0
	// An index that lowering has only kept from wrapping is clamped nowhere inside the region.
	saturates := r.outer == 0 && r.limit == signBit/max(r.stride, 1)
	for _, member := range r.members {
		in := &m.Insts[member.access]
		lowest, highest = min(lowest, member.element), max(highest, member.element)
		inBounds, saturates = inBounds && in.Is(InBounds), saturates && in.Imm < signBit/2
	}
	whole = Inst{Op: OpLoad, Flags: r.flags | InBounds, Words: uint8((size + 3) / 4)}
	if r.mask != 0 {
		whole.Op = OpStore
	} else if whole.Words == 3 && !inBounds {
		whole.Words = 4 // which is quicker
	}
	offset, misfit = m.offsetOf(&r.family, lowest), m.mask(false)
	displacement := start - int64(lowest)*int64(r.stride)
	if displacement < 0 || displacement >= signBit/2 {
		offset, displacement = m.op(OpAdd, offset, m.word(uint32(displacement))), 0
	}
	whole.Imm = uint32(displacement)
	reach := uint32(highest - lowest)
	if reach > r.limit {
		return whole, offset, m.mask(true)
	} else if reach > 0 && (!saturates || inBounds) {
		misfit = m.op(OpLtU, m.word(r.limit-reach), m.op(OpAdd, r.index, m.word(uint32(lowest))))
	}
	if !inBounds {
		regionSize := m.share(Inst{Op: OpRegionWord, Flags: r.flags & Indirect}, r.slot)
		last := m.word(whole.Imm + uint32(whole.Bytes()) - 1)
		fitting := m.op(OpSub, m.op(OpMaxU, regionSize, last), last)
		misfit = m.op(OpMaskOr, misfit, m.op(OpLeU, fitting, offset))
	}
	return whole, offset, misfit
}

// unlessAny emits usual, and rare in its place for strips in which a mask has a lane. It returns the values that
// both give.
func (m *merger) unlessAny(mask Ref, usual, rare func() []Ref) []Ref {
	if m.isConst(mask, 0) {
		return usual()
	}
	test := m.append(Inst{Op: OpJumpAny}, mask)
	values := usual()
	skip := m.append(Inst{Op: OpJump, Flags: Usual}, values...)
	m.scoped.forgetAfter(test)
	rareLabel := m.append(Inst{Op: OpLabel})
	rejoin := m.append(Inst{Op: OpJump}, rare()...)
	m.scoped.forgetAfter(test)
	end := m.append(Inst{Op: OpLabel})
	m.Insts[test].Imm = uint32(rareLabel)
	m.Insts[skip].Imm = uint32(end)
	m.Insts[rejoin].Imm = uint32(end)
	for i, v := range values {
		values[i] = m.append(Inst{Op: OpParam, Flags: m.Insts[v].Flags & Scattered})
	}
	return values
}

// again emits a member's own access at the current place.
func (m *merger) again(r *record, member member) Ref {
	offset := m.offsetOf(&r.family, member.element)
	args := slices.Clone(m.Args(member.access))
	args[1] = offset
	return m.appendWithResults(m.Insts[member.access], args...)
}

// eachPiece visits the words of the members, or the members that are narrower, with the word of the record
// and the bit in it at which each lies.
func (m *merger) eachPiece(r *record, visit func(member member, piece Ref, word int, bit, bits uint32)) {
	for _, member := range r.members {
		at, size := int(member.at-r.members[0].at), int(member.end-member.at)
		for piece := range (size + 3) / 4 {
			visit(member, Ref(piece), at/4+piece, uint32(at%4*8), uint32(min(size, 4)*8))
		}
	}
}

func (m *merger) insert(word, piece Ref, bit, bits uint32) Ref {
	return m.op(OpOr, word, m.op(OpShl, m.op(OpAnd, piece, m.word(1<<bits-1)), m.word(bit)))
}

func (m *merger) mergeLoads(r *record, whole Inst, offset, misfit Ref) {
	whole.Flags |= Scattered
	words := m.unlessAny(misfit, func() []Ref {
		words := []Ref{m.appendWithResults(whole, r.slot, offset)}
		for word := range Ref(whole.Words - 1) {
			words = append(words, words[0]+1+word)
		}
		return words
	}, func() []Ref {
		words, load := slices.Repeat([]Ref{m.word(0)}, int(whole.Words)), Ref(0)
		m.eachPiece(r, func(member member, piece Ref, word int, bit, bits uint32) {
			if piece == 0 {
				load = m.again(r, member)
			}
			words[word] = m.insert(words[word], load+piece, bit, bits)
		})
		return words
	})
	m.eachPiece(r, func(member member, piece Ref, word int, bit, bits uint32) {
		m.alias[member.access+piece] = m.op(OpAnd, m.op(OpShr, words[word], m.word(bit)), m.word(1<<bits-1))
	})
}

func (m *merger) mergeStores(r *record, inOrder []member, whole Inst, offset, misfit Ref) {
	m.unlessAny(misfit, func() []Ref {
		words := slices.Repeat([]Ref{m.word(0)}, int(whole.Words))
		m.eachPiece(r, func(member member, piece Ref, word int, bit, bits uint32) {
			words[word] = m.insert(words[word], m.Args(member.access)[2+piece], bit, bits)
		})
		m.append(whole, slices.Concat([]Ref{r.slot, offset}, words, []Ref{r.mask})...)
		return nil
	}, func() []Ref {
		for _, member := range inOrder {
			m.again(r, member)
		}
		return nil
	})
}
