package ir

// A cost is a guess at what an operation takes.
type cost struct {
	// work decides whether code is worth jumping over. That shapes control flow, and with it the values
	// of inactive lanes, so changing it can change a derivative in divergent flow.
	work int32
	// latency is in cycles, and only guides the native tier's schedule.
	latency int32
}

var (
	free      = cost{0, 2}
	simple    = cost{1, 2}
	pipelined = cost{1, 4}
	onPairs   = cost{5, 4}
	memory    = cost{5, 8}
	divider   = cost{9, 16}
	heavy     = cost{heavyWork, 8} // it must not run without lanes
)

// Code that has no active lanes is jumped over if its work is at least heavyWork, or skipWork where lanes are parked
// in any case.
const heavyWork, skipWork = 14, 11

// Cost returns the number of instructions in the program, and a guess at how many machine instructions
// it takes for each vector of lanes.
func (p *Program) Cost() (size, weight int) {
	for r, repeats := range p.Repeats {
		weight += repeats * p.Insts[r].Weight()
	}
	return len(p.Insts), weight
}

// Repeats yields the instructions of the body, each with a guess at how often a strip runs it:
// not at all, for code that is rarely run.
func (p *Program) Repeats(yield func(r Ref, times int) bool) {
	const iterations = 8
	var loopEnd, rareEnd Ref
	for r := p.Body; int(r) < len(p.Insts); r++ {
		in := &p.Insts[r]
		if in.Op == OpLabel {
			loopEnd = max(loopEnd, Ref(in.Imm))
		}
		times := 1
		switch {
		case r < rareEnd:
			times = 0
		case r < loopEnd:
			times = iterations
		}
		if in.Is(Usual) {
			rareEnd = max(rareEnd, Ref(in.Imm))
		}
		if !yield(r, times) {
			return
		}
	}
}

// Weight guesses how many machine instructions the instruction takes for each vector of lanes.
func (in *Inst) Weight() int {
	const gatherWeight = 20
	switch {
	case in.Is(Uniform) || in.Op == OpNone || in.Op == OpParam || in.Op == OpResult:
		return 0
	case in.Op == OpLoadRows || in.IsGather():
		return gatherWeight
	}
	return 1
}

// Latency guesses the cycles from the instruction's operands to its result.
func (in *Inst) Latency() int32 {
	if weight := in.Weight(); weight != 1 {
		return int32(2 * weight)
	}
	return ops[in.Op].cost.latency
}

// IsGather reports whether the instruction loads from offsets that differ between neighbouring lanes.
func (in *Inst) IsGather() bool {
	return in.Op.has(perLane) && !in.Op.has(effect) && !in.Is(Uniform|Grouped)
}
