package ir

// Slots gives each value a place in memory, and values of the body share one when their lifetimes allow.
type Slots struct {
	Of            []int32 // hoisted values and the others are numbered apart
	Hoisted, Body int
}

// Slots assigns the slots. A parameter and the values that jumps give it share one where they can, which
// spares a copy. Only a lane-wise operation's result may share one with an operand.
//
// A parameter holds its slot from its label on: a jump may write it over values that are not live there.
func (p *Program) Slots(lastUse []Ref) Slots {
	s := slotter{Program: p, lastUse: lastUse, of: make([]int32, len(p.Insts))}
	for r := range p.Body {
		s.of[r] = int32(r)
	}
	s.findKin()
	firstToEnd, nextToEnd := make([]Ref, len(p.Insts)), make([]Ref, len(p.Insts))
	for r := p.Body; int(r) < len(p.Insts); r++ {
		first, count := r, Ref(p.Results(r))
		switch p.Insts[r].Op {
		case OpLabel:
			first, count = r+1, Ref(p.Params(r))
		case OpParam, OpResult:
			count = 0
		}
		for _, lastResort := range [...]bool{false, true} {
			for v := first; v < first+count; v++ {
				if s.assign(v, lastResort) {
					end := max(lastUse[v], r)
					nextToEnd[v], firstToEnd[end] = firstToEnd[end], v
				}
			}
		}
		for v := firstToEnd[r]; v != 0; v = nextToEnd[v] {
			slot := s.of[v]
			if s.owners[slot] == v {
				s.owners[slot], s.freed = 0, append(s.freed, slot)
			}
		}
		if p.Insts[r].Op == OpReturn { // a call must not overwrite its caller's values
			s.freed = s.freed[:0]
		}
	}
	return Slots{s.of, int(p.Body), len(s.owners)}
}

type slotter struct {
	*Program
	of       []int32
	lastUse  []Ref
	kin      []Ref // an earlier value whose slot each would like
	assigned []bool
	owners   []Ref   // of each slot, or 0
	freed    []int32 // some have been taken again
}

func (s *slotter) findKin() {
	s.kin, s.assigned = make([]Ref, len(s.Insts)), make([]bool, len(s.Insts))
	for r := s.Body; int(r) < len(s.Insts); r++ {
		if !s.Insts[r].Op.IsJump() {
			continue
		}
		for k, v := range s.JumpValues(r) {
			param := Ref(s.Insts[r].Imm) + 1 + Ref(k)
			switch {
			case v < s.Body:
			case param < v:
				s.kin[v] = param
			case s.kin[param] == 0:
				s.kin[param] = v
			case s.kin[param] < v && s.kin[v] == 0:
				s.kin[v] = s.kin[param]
			}
		}
	}
}

// assign gives a value the slot of one that a jump copies it to or from or, with lastResort, any slot. It reports
// whether this call assigned one.
func (s *slotter) assign(v Ref, lastResort bool) bool {
	if s.assigned[v] {
		return false
	}
	slot := s.of[s.kin[v]]
	if !s.assigned[s.kin[v]] || !s.mayTake(v, s.owners[slot]) {
		if !lastResort {
			return false
		}
		slot = s.freeSlot()
	}
	s.of[v], s.owners[slot], s.assigned[v] = slot, v, true
	return true
}

func (s *slotter) mayTake(v, owner Ref) bool {
	in := &s.Insts[v]
	return owner == 0 || s.lastUse[owner] == v && in.Op.Kernel() != nil && in.Is(Uniform) == s.Insts[owner].Is(Uniform)
}

func (s *slotter) freeSlot() int32 {
	for n := len(s.freed) - 1; n >= 0; n-- {
		slot := s.freed[n]
		s.freed = s.freed[:n]
		if s.owners[slot] == 0 {
			return slot
		}
	}
	s.owners = append(s.owners, 0)
	return int32(len(s.owners) - 1)
}
