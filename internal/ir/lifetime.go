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
