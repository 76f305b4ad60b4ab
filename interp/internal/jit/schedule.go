package jit

import (
	"slices"

	"github.com/spvrun/spvrun/interp/ir"
)

// A segment is some instructions without effects that are emitted for one team of a strip's vectors, and then
// for the next. The registers need hold one team's values only, and the CPU overlaps the teams' latencies.
// Any other instruction is a segment of its own.
type segment struct{ from, to ir.Ref }

// A position counts emitted instructions, in units that are good for comparing distances only.
type position int32

// A schedule is the order in which instructions and vectors are emitted.
type schedule struct {
	teamSize, teams int
	segments        []segment // of each instruction
}

// maxSegment bounds a segment of uniform instructions, which weigh nothing, since each read searches its segment.
const maxSegment = 128

func newSchedule(p *ir.Program, live []int32, t Target, form shape) schedule {
	s := schedule{form.teamSize, form.vectors / form.teamSize, make([]segment, len(p.Insts))}
	for from := ir.Ref(0); int(from) < len(p.Insts); {
		to := from + 1
		if s.teams > 1 && from >= p.Body {
			to = max(to, segmentEnd(p, live, t, from, form.segmentWeight))
		}
		for r := from; r < to; r++ {
			s.segments[r] = segment{from, to}
		}
		from = to
	}
	return s
}

// segmentEnd cuts where the fewest values are live, since those are spilled between teams.
func segmentEnd(p *ir.Program, live []int32, t Target, from ir.Ref, segmentWeight int) ir.Ref {
	best, weight := from, 0
	for r := from; weight < segmentWeight*3/2 && r < from+maxSegment; r++ {
		if int(r) == len(p.Insts) || !staysInVector(p, r, t) {
			return r
		}
		if p.Insts[r].Op != ir.OpResult && (best == from || weight < segmentWeight/2 || live[r] <= live[best]) {
			best = r
		}
		weight += p.Insts[r].Weight()
	}
	return best
}

// staysInVector reports whether an instruction reads only its own vector's lanes and has no effect that others could
// see, so that one team may run it before the next has run the instructions before it.
func staysInVector(p *ir.Program, r ir.Ref, t Target) bool {
	in := &p.Insts[r]
	switch in.Op {
	case ir.OpNone, ir.OpResult:
		return true
	case ir.OpFirst, ir.OpParam, ir.OpGroup:
		return false
	case ir.OpFMALane:
		return ir.MinWidth <= t.Traits().Lanes && t.Has(in)
	case ir.OpShuffle:
		return (int(in.Imm) <= t.Traits().Lanes || p.Insts[p.Args(r)[0]].Is(ir.Hoisted)) && t.Has(in)
	}
	return (!in.Op.HasEffect() || in.Op == ir.OpStoreLocal) && t.Has(in)
}

func (s *schedule) positionOf(r ir.Ref, team int) position {
	if int(r) >= len(s.segments) {
		return position(int(r) * s.teams)
	}
	seg := s.segments[r]
	return position(int(seg.from)*(s.teams-1) + team*int(seg.to-seg.from) + int(r))
}

// homeLastUses returns how long each home is needed. That of a uniform value lasts to the end of its last segment,
// since later teams read it too.
func (s *schedule) homeLastUses(p *ir.Program, lastUse []ir.Ref) []ir.Ref {
	if s.teams == 1 {
		return lastUse
	}
	longer := slices.Clone(lastUse)
	for r := p.Body; int(r) < len(p.Insts); r++ {
		seg := s.segments[lastUse[r]]
		if p.Insts[r].Is(ir.Uniform) && seg.to > seg.from+1 {
			longer[r] = min(seg.to, ir.Ref(len(p.Insts)-1))
		}
	}
	return longer
}
