package ir

// A Lifetime is the span of instructions during which a value needs a place.
type Lifetime struct {
	// From is the value itself or, for a parameter, the first jump to its label.
	From Ref
	// To is its last use. A use in a loop that starts after the value counts at the loop's end.
	// Hoisted values that the body uses last past the end of the program.
	To Ref
}

// Lifetimes returns the lifetime of each value.
func (p *Program) Lifetimes() []Lifetime {
	lives := make([]Lifetime, len(p.Insts))
	loops := []Lifetime{{p.Body - 1, Ref(len(p.Insts))}}
	for i := range p.Insts {
		r, in := Ref(i), &p.Insts[i]
		if lives[r].From == 0 {
			lives[r].From = r
		}
		lives[r].To = r
		for loops[len(loops)-1].To < r {
			loops = loops[:len(loops)-1]
		}
		if in.Op == OpLabel && in.Imm != 0 {
			loops = append(loops, Lifetime{r, Ref(in.Imm)})
		}
		for _, a := range p.Args(r) {
			use := r
			for l := len(loops) - 1; r >= p.Body && l >= 0 && loops[l].From >= a; l-- {
				use = loops[l].To
			}
			lives[a].To = max(lives[a].To, use)
		}
		if in.Op.IsJump() {
			for k := range p.JumpValues(r) {
				if param := &lives[int(in.Imm)+1+k]; param.From == 0 {
					param.From = r
				}
			}
		}
	}
	return lives
}

// Slots gives each value a place in memory, and values of the body share one when their lifetimes allow.
type Slots struct {
	Of            []int32 // hoisted values and the others are numbered apart
	Hoisted, Body int
}

// Slots assigns the slots. An instruction's results never share one with its operands.
func (p *Program) Slots(lives []Lifetime) Slots {
	s := Slots{Of: make([]int32, len(p.Insts)), Hoisted: int(p.Body)}
	for r := range p.Body {
		s.Of[r] = int32(r)
	}
	var free []int32
	firstToEnd, nextToEnd := make([]Ref, len(p.Insts)), make([]Ref, len(p.Insts))
	assign := func(v, written Ref) {
		if n := len(free) - 1; n >= 0 {
			s.Of[v], free = free[n], free[:n]
		} else {
			s.Of[v] = int32(s.Body)
			s.Body++
		}
		end := max(lives[v].To, written)
		nextToEnd[v], firstToEnd[end] = firstToEnd[end], v
	}
	for r := p.Body; int(r) < len(p.Insts); r++ {
		switch in := &p.Insts[r]; {
		case in.Op.IsJump():
			for k := range p.JumpValues(r) {
				if param := Ref(in.Imm) + 1 + Ref(k); lives[param].From == r {
					assign(param, Ref(p.Insts[in.Imm].Imm)) // a jump back writes it, even after its last use
				}
			}
		case in.Op != OpParam && in.Op != OpResult:
			for k := range p.Results(r) {
				assign(r+Ref(k), r)
			}
		}
		for v := firstToEnd[r]; v != 0; v = nextToEnd[v] {
			free = append(free, s.Of[v])
		}
	}
	return s
}
