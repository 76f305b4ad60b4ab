package ir

import (
	"cmp"
	"slices"
)

// maxRecordBytes is the most that a load or store moves in a lane.
const maxRecordBytes = 16

// A family is the accesses whose offsets are outer + min(index + element, limit) × stride + displacement,
// for some constant element and displacement. Either of outer and index may be absent.
type family struct {
	slot, outer, index Ref
	limit, stride      uint32
	mask               Ref // of a store
	flags              Flags
}

// A member is one access of a family.
type member struct {
	access   Ref
	position int // in the order of instructions
	element  int32
	at, end  int64 // its bytes, counted from element 0, unless the index is clamped
}

// A merger joins the loads, or the stores, of neighbouring bytes. One access of four words costs about as much as
// one of a single word, since the time goes on visiting each lane.
type merger struct {
	*emitter
	order   []Ref
	open    []*openFamily
	instead map[int][]Ref // the instructions that replace the one at a position
	alias   []Ref         // the values that replace those of loads
}

type openFamily struct {
	family
	members []member
}

// maxOpenFamilies bounds the search for an access's family.
const maxOpenFamilies = 32

// mergeAccesses returns the order with neighbouring accesses merged, or nil if there are none. Merging stores
// changes which lane wins a race, so it is left out where the order of effects can show.
func mergeAccesses(e *emitter, order []Ref, storesToo bool) []Ref {
	m := merger{emitter: e, order: order}
	firstJump := map[Ref]int{}
	for position, r := range order {
		in := &e.Insts[r]
		switch {
		case in.Op.has(perLane) && !in.Is(Uniform|Hoisted) && (storesToo || !in.Op.has(effect)):
			m.note(position)
		case in.Op.IsJump():
			if _, seen := firstJump[Ref(in.Imm)]; !seen {
				firstJump[Ref(in.Imm)] = position
			}
			m.closeIf(func(f *openFamily) bool { return f.mask != 0 || Ref(e.Insts[in.Imm].Imm) == r })
		case in.Op == OpLabel: // a load can be joined by those that it dominates, within one iteration
			startsLoop := in.Imm != 0
			m.closeIf(func(f *openFamily) bool {
				return startsLoop || f.members[len(f.members)-1].position > firstJump[r]
			})
		case in.Op.Links():
			m.closeIf(func(*openFamily) bool { return true })
		case in.Op.has(effect) && in.Op != OpStoreLocal && in.Op != OpPoll:
			m.closeIf(func(f *openFamily) bool { return f.flags&ReadOnly == 0 })
		case in.Op == OpPoll || in.Op.IsAccess() && !in.Is(ReadOnly):
			m.closeIf(func(f *openFamily) bool { return f.mask != 0 })
		}
	}
	m.closeIf(func(*openFamily) bool { return true })
	if m.instead == nil {
		return nil
	}
	return m.newOrder()
}

// note adds an access to its family, and closes the families that may not move past it.
func (m *merger) note(position int) {
	r := m.order[position]
	in := m.Insts[r]
	key, element := m.familyOf(r)
	at := int64(element)*int64(key.stride) + int64(int32(in.Imm))
	next := member{r, position, element, at, at + int64(in.Bytes())}
	m.closeIf(func(f *openFamily) bool {
		if f.family == key { // a store may not pass one to the same bytes
			return key.mask != 0 && slices.ContainsFunc(f.members, next.overlaps)
		}
		return (key.mask != 0 || f.mask != 0) && (key.flags|f.flags)&ReadOnly == 0
	})
	i := slices.IndexFunc(m.open, func(f *openFamily) bool { return f.family == key })
	if i < 0 {
		if len(m.open) == maxOpenFamilies {
			oldest := m.open[0]
			m.closeIf(func(f *openFamily) bool { return f == oldest })
		}
		i, m.open = len(m.open), append(m.open, &openFamily{family: key})
	}
	m.open[i].members = append(m.open[i].members, next)
	if key.mask != 0 && len(m.open[i].members) == maxOpenStores {
		m.closeIf(func(f *openFamily) bool { return f.family == key })
	}
}

// maxOpenStores bounds the search for a store to the same bytes.
const maxOpenStores = 64

func (a member) overlaps(b member) bool { return a.at < b.end && b.at < a.end }

func (m *merger) familyOf(r Ref) (f family, element int32) {
	in, args := &m.Insts[r], m.Args(r)
	f = family{slot: args[0], outer: args[1], flags: in.Flags & (ReadOnly | Indirect)}
	if in.Op.has(effect) {
		f.mask = args[len(args)-1]
	}
	// Of two clamped indices, that of the inner array is the one that neighbours differ in.
	consider := func(term, outer Ref) {
		scaled, stride := m.scaling(term)
		if index, limit, ok := m.withConst(OpMinU, scaled); ok && (f.index == 0 || stride < f.stride) {
			f.outer, f.index, f.limit, f.stride, element = outer, index, limit, stride, 0
			if x, c, ok := m.withConst(OpAdd, index); ok {
				f.index, element = x, int32(c)
			}
		}
	}
	if m.Insts[args[1]].Op == OpAdd {
		terms := m.Args(args[1])
		consider(terms[0], terms[1])
		consider(terms[1], terms[0])
	} else {
		consider(args[1], 0)
	}
	return f, element
}

func (m *merger) closeIf(closes func(*openFamily) bool) {
	m.open = slices.DeleteFunc(m.open, func(f *openFamily) bool {
		if !closes(f) {
			return false
		}
		slices.SortStableFunc(f.members, func(a, b member) int { return cmp.Compare(a.at, b.at) })
		for rest := f.members; len(rest) > 1; {
			n := recordLength(rest, f.mask != 0)
			if n > 1 {
				m.merge(&record{f.family, rest[:n]})
			}
			rest = rest[n:]
		}
		return true
	})
}

// recordLength returns how many members from the first fit one access. Stores must fill whole words.
func recordLength(members []member, stores bool) int {
	start, length := members[0].at, 1
	for n := 1; n < len(members); n++ {
		next, previous := members[n], members[n-1]
		straddles := (next.at-start)%4 != 0 && (next.at-start)%4+next.end-next.at > 4
		if next.end-start > maxRecordBytes || straddles || next.at < previous.end || stores && next.at > previous.end {
			break
		}
		if !stores || (next.end-start)%4 == 0 {
			length = n + 1
		}
	}
	return length
}

// newOrder puts all hoisted instructions first, since the new code may use some that were dead.
func (m *merger) newOrder() (order []Ref) {
	for i, r := range m.Operands {
		if int(r) < len(m.alias) && m.alias[r] != 0 {
			m.Operands[i] = m.alias[r]
		}
	}
	for r := range m.Insts {
		if m.Insts[r].Is(Hoisted) {
			order = append(order, Ref(r))
		}
	}
	for position, r := range m.order {
		if replacement, ok := m.instead[position]; ok {
			order = append(order, replacement...)
		} else if !m.Insts[r].Is(Hoisted) && m.alias[r] == 0 {
			order = append(order, r)
		}
	}
	return order
}
