package ir

// Cost returns the number of instructions in the program, and a guess at how many machine instructions
// it takes for each vector of lanes.
func (p *Program) Cost() (size, weight int) {
	const gatherWeight, iterations = 20, 8
	loopEnd := Ref(0)
	for r := p.Body; int(r) < len(p.Insts); r++ {
		in, each := &p.Insts[r], 1
		switch {
		case in.Op == OpLabel:
			loopEnd = max(loopEnd, Ref(in.Imm))
		case in.Is(Uniform) || in.Op == OpParam:
			each = 0
		case in.Op == OpLoadRows || in.Op == OpLoad && !in.Is(Grouped):
			each = gatherWeight
		}
		if r < loopEnd {
			each *= iterations
		}
		weight += each
	}
	return len(p.Insts), weight
}
