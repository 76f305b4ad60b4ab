package ir

// Cost returns the number of instructions in the program, and a guess at how many machine instructions
// it takes for each vector of lanes.
func (p *Program) Cost() (size, weight int) {
	for r, repeats := range p.Repeats {
		weight += repeats * p.Insts[r].Weight()
	}
	return len(p.Insts), weight
}

// Repeats yields the instructions of the body, each with a guess at how often a strip runs it.
func (p *Program) Repeats(yield func(r Ref, times int) bool) {
	const iterations = 8
	loopEnd := Ref(0)
	for r := p.Body; int(r) < len(p.Insts); r++ {
		if in := &p.Insts[r]; in.Op == OpLabel {
			loopEnd = max(loopEnd, Ref(in.Imm))
		}
		times := 1
		if r < loopEnd {
			times = iterations
		}
		if !yield(r, times) {
			return
		}
	}
}

// Weight guesses how many machine instructions the instruction takes for each vector of lanes. Unlike
// weightOf, which shapes control flow before anything is known to be uniform, it may be tuned freely.
func (in *Inst) Weight() int {
	const gatherWeight = 20
	switch {
	case in.Is(Uniform) || in.Op == OpNone || in.Op == OpParam || in.Op == OpResult:
		return 0
	case in.Op == OpLoadRows || in.Op == OpLoad && !in.Is(Grouped):
		return gatherWeight
	}
	return 1
}
