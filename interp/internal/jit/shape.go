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

// A shape says how a strip's vectors are emitted: see [segment].
type shape struct {
	vectors, teamSize int
	segmentWeight     int // about how many machine instructions a segment has for each vector
}

// chooseShape weighs more vectors, which hide latency, against spills, code, and lanes that idle while others branch.
func chooseShape(p *ir.Program, live []int32, t Traits) shape {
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
	waits := !p.FewLanes && latencyRatio(p) > latencyBound
	isChain := waits && t.TeamSize > 0 && isShortChain(p)
	s := shape{vectors: 2, segmentWeight: 24}
	switch {
	case p.FewLanes || gathersInLoop(p):
	case isChain && t.TeamSize == 1:
		s = shape{vectors: 8, segmentWeight: 10}
	case waits || fitting >= 4:
		s.vectors = 4
	}
	s.vectors = min(max(s.vectors*t.Lanes, p.MinWidth), p.MaxWidth) / t.Lanes
	s.teamSize = s.vectors
	// Vectors in step all want the same part of the CPU at once, so a chain gains from teams even where it fits.
	if isChain || t.TeamSize > 0 && 2*fitting < 3*s.vectors {
		s.teamSize = min(t.TeamSize, s.vectors)
	}
	return s
}

// isShortChain reports whether a program is small, and spends its time in loops of plain arithmetic that all lanes
// leave together, as hashes and random number generators do. More vectors then cost nothing.
func isShortChain(p *ir.Program) bool {
	const maxWeight = 200
	weight, loops := 0, false
	for r, repeats := range p.Repeats {
		in := &p.Insts[r]
		weight += in.Weight()
		if repeats <= 1 || in.Is(ir.Uniform) {
			continue
		}
		loops = true
		if in.Is(ir.Mask) || in.Op.IsAccess() {
			return false
		}
	}
	return loops && weight <= maxWeight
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
