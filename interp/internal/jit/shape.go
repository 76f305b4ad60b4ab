package jit

import (
	"math/bits"

	"github.com/spvrun/spvrun/interp/ir"
)

// countLive returns how many values that need a vector register are live in front of each instruction.
func countLive(p *ir.Program, lastUse []ir.Ref) []int32 {
	live := make([]int32, len(p.Insts)+2)
	for r := p.Body; int(r) < len(p.Insts); r++ {
		if !p.Insts[r].Is(ir.Uniform|ir.Mask) && p.Results(r) > 0 {
			live[r+1]++
			live[lastUse[r]+1]--
		}
	}
	for i := 1; i < len(live); i++ {
		live[i] += live[i-1]
	}
	return live
}

// chooseShape returns the vectors of a strip, and of a team. Four hide more latency than two, but cost
// spills, code, and lanes that idle while others branch.
func chooseShape(p *ir.Program, live []int32, t Traits) (vectors, teamSize int) {
	const latencyBound = 1.45
	hot, totalLive := 0, 0
	for r, repeats := range p.Repeats {
		if repeats > 0 {
			hot++
			totalLive += int(live[r])
		}
	}
	// How many vectors fit in the registers, at the mean register pressure of the hot path.
	fitting := bits.OnesCount64(uint64(t.Registers)) * hot / max(totalLive, 1)
	vectors = 2
	if !p.FewLanes && !gathersInLoop(p) && (fitting >= 4 || latencyRatio(p) > latencyBound) {
		vectors = 4
	}
	vectors = min(max(vectors*t.Lanes, p.MinWidth), p.MaxWidth) / t.Lanes
	if t.TeamSize == 0 || 2*fitting >= 3*vectors {
		return vectors, vectors
	}
	return vectors, min(t.TeamSize, vectors)
}

// gathersInLoop reports whether a loop gathers from memory. Each lane may then walk a cache line of its own.
func gathersInLoop(p *ir.Program) bool {
	for r, repeats := range p.Repeats {
		in := &p.Insts[r]
		if repeats > 1 && in.IsGather() && !in.Is(ir.InBounds) {
			return true
		}
	}
	return false
}

// latencyRatio estimates how latency-bound a strip of two vectors is: the cycles that it takes, divided by those that
// the CPU needs just to issue it. In this model of out-of-order execution, an instruction starts once its operands are
// done, and so is everything more than a window before it.
func latencyRatio(p *ir.Program) float32 {
	const window, issuedPerCycle = 80, 3.5
	done, allDone := make([]int32, len(p.Insts)), make([]int32, len(p.Insts))
	weights := make([]int, len(p.Insts))
	cycles, weight, inWindow, oldest := 0, 1, 0, p.Body
	for r, repeats := range p.Repeats {
		in := &p.Insts[r]
		if repeats == 0 {
			allDone[r] = allDone[r-1]
			continue
		}
		weights[r] = in.Weight()
		for inWindow += weights[r]; inWindow > window; oldest++ {
			inWindow -= weights[oldest]
		}
		start := allDone[oldest-1]
		if in.Op == ir.OpParam {
			start = allDone[r-1]
		}
		for _, a := range p.Args(r) {
			start = max(start, done[a])
		}
		done[r] = start + in.Latency()
		allDone[r] = max(allDone[r-1], done[r])
		cycles += repeats * int(allDone[r]-allDone[r-1])
		weight += repeats * in.Weight()
	}
	return float32(cycles) * issuedPerCycle / float32(2*weight)
}
