package ir

// LastUses returns the last instruction that needs each value, or the value itself if none does.
// A use in a loop that starts after the value counts at the loop's end. Hoisted values that the body uses
// last past the end of the program.
func (p *Program) LastUses() []Ref {
	type loop struct{ from, to Ref }
	last, loops := make([]Ref, len(p.Insts)), []loop{{p.Body - 1, Ref(len(p.Insts))}}
	for i := range p.Insts {
		r, in := Ref(i), &p.Insts[i]
		last[r] = r
		for loops[len(loops)-1].to < r {
			loops = loops[:len(loops)-1]
		}
		if in.Op == OpLabel && in.Imm != 0 {
			loops = append(loops, loop{r, Ref(in.Imm)})
		}
		for _, a := range p.Args(r) {
			use := r
			for l := len(loops) - 1; r >= p.Body && l >= 0 && loops[l].from >= a; l-- {
				use = loops[l].to
			}
			last[a] = max(last[a], use)
		}
	}
	return last
}
