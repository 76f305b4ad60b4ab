package ir

import "slices"

// A survey is an analysis of recorded code, with what converge must know before it gets there.
type survey struct {
	scopes     []scopeFacts
	vars       []varFacts
	work       []int32 // the cost of all instructions before each one
	mayNaN     []bool  // for each value, then each variable: a NaN in it may come from arithmetic
	clampCount []int32 // how many unsigned minimums come before each instruction
	lazy       []bool  // for each array: its NaNs are made canonical when they are loaded, not when they are stored
}

type scopeFacts struct {
	assigned   []varID   // set inside, and read in a later iteration or after the end
	fresh      []varID   // born just before the start
	exits      []scopeID // of a loop: itself and the constructs around it that it breaks to
	stores     []uint32  // of a loop: the arrays that it writes
	broken     bool      // some break goes to it
	breaksFrom Ref       // the start of the outermost construct that a break inside goes to, or 0
}

type varFacts struct {
	lastRead Ref // a read in a loop, or in an if whose arms may swap, counts at its end
	lastSet  Ref
	varying  bool // it is certain to differ between lanes somewhere
}

func surveyOf(b *Builder) *survey {
	s := &survey{
		scopes:     make([]scopeFacts, len(b.scopes)),
		vars:       make([]varFacts, len(b.vars)),
		work:       make([]int32, b.Len()+1),
		clampCount: make([]int32, b.Len()+1),
	}
	s.findReads(b)
	s.findSetsAndBreaks(b)
	s.findNaNs(b)
	s.findLazyArrays(b)
	for id, v := range b.vars {
		in := &b.source.Insts[v.born]
		if in.Op.has(opensScope) {
			s.scopes[in.Imm].fresh = append(s.scopes[in.Imm].fresh, varID(id))
		}
	}
	return s
}

func (s *survey) heavy(from, to Ref) bool { return s.work[to]-s.work[from] >= heavyWork }

func (s *survey) worthSkipping(from, to Ref) bool { return s.work[to]-s.work[from] >= skipWork }

func (s *survey) clamps(in scope) bool { return s.clampCount[in.end] > s.clampCount[in.start] }

func (s *survey) findReads(b *Builder) {
	var loops []*scope
	for i := range b.source.Insts {
		at, in := Ref(i), &b.source.Insts[i]
		s.work[i+1] = s.work[i] + ops[in.Op].cost.work
		s.clampCount[i+1] = s.clampCount[i] + int32(truth(in.Op == OpMinU)&1)
		switch {
		case in.Op == opLoop || in.Op == opIf && b.runsElseFirst(scopeID(in.Imm)):
			loops = append(loops, &b.scopes[in.Imm])
		case in.Op == opEnd && len(loops) > 0 && loops[len(loops)-1].end == at:
			loops = loops[:len(loops)-1]
		case in.Op == opGet:
			for _, loop := range loops {
				if loop.start >= b.vars[in.Imm].born {
					at = loop.end
					break
				}
			}
			s.vars[in.Imm].lastRead = max(s.vars[in.Imm].lastRead, at)
		}
	}
}

// runsElseFirst reports whether an if's second arm ends in a break, and so may be emitted before the first.
func (b *Builder) runsElseFirst(id scopeID) bool {
	_, otherwise := b.arms(id)
	return b.endsInBreak(otherwise)
}

func (s *survey) findSetsAndBreaks(b *Builder) {
	varying := make([]bool, b.Len())
	for i := range b.source.Insts {
		at, in := Ref(i), &b.source.Insts[i]
		varying[i] = in.Op.has(varies) || in.Op == opGet && s.vars[in.Imm].varying
		if in.Op != OpFirst {
			for _, a := range b.source.Args(at) {
				varying[i] = varying[i] || varying[a]
			}
		}
		switch {
		case in.Op == opSet:
			s.noteSet(b, varID(in.Imm), at, varying[i])
		case in.Is(escapes):
			s.noteSet(b, b.escaped[at], at, varying[i])
		case in.Op == opBreak:
			s.noteBreak(b, scopeID(in.Imm), at)
		case in.Op == OpStoreLocal || in.Op == opClearArray || in.Op == opForgetArray:
			s.noteStore(b, in.Imm, at)
		}
	}
}

// outlives reports whether a variable's value at the end of a construct can matter.
func (s *survey) outlives(b *Builder, id varID, in scopeID) bool {
	construct := &b.scopes[in]
	after := construct.end
	// The arms of an if run one after the other, in either order, and each must see the value from before.
	switch b.source.Insts[construct.start].Op {
	case opArm:
		after = b.scopes[construct.parent].start
	case opIf:
		after = construct.start
	}
	return b.vars[id].born <= construct.start && s.vars[id].lastRead >= after
}

func (s *survey) noteSet(b *Builder, id varID, at Ref, varying bool) {
	v := &s.vars[id]
	for in := b.scopeOf[at]; in != rootScope && v.lastSet < b.scopes[in].start &&
		s.outlives(b, id, in); in = b.scopes[in].parent {
		s.scopes[in].assigned = append(s.scopes[in].assigned, id)
	}
	v.lastSet, v.varying = at, v.varying || varying
}

func (s *survey) noteBreak(b *Builder, to scopeID, at Ref) {
	s.scopes[to].broken = true
	for in := b.scopeOf[at]; ; in = b.scopes[in].parent {
		facts := &s.scopes[in]
		start := b.scopes[to].start
		if facts.breaksFrom == 0 || start < facts.breaksFrom {
			facts.breaksFrom = start
		}
		if b.source.Insts[b.scopes[in].start].Op == opLoop && !slices.Contains(facts.exits, to) {
			facts.exits = append(facts.exits, to)
		}
		if in == to {
			return
		}
	}
}

func (s *survey) noteStore(b *Builder, array uint32, at Ref) {
	for in := b.scopeOf[at]; in != rootScope; in = b.scopes[in].parent {
		stores := &s.scopes[in].stores
		if b.source.Insts[b.scopes[in].start].Op == opLoop && !slices.Contains(*stores, array) {
			*stores = append(*stores, array)
		}
	}
}
