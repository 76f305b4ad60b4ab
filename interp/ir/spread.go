package ir

import (
	"math/bits"
	"slices"
)

// LaneBits is a set of the four bits that number a lane within its aligned group of MinWidth.
type LaneBits uint8

// AllLaneBits tells all lanes of a group apart.
const AllLaneBits LaneBits = MinWidth - 1

// Steps has a number for each lane of a group.
type Steps [MinWidth]int32

// A Spread says how the offsets of an access differ within an aligned group of MinWidth lanes.
// Engines use it to move a few wide pieces of memory instead of a piece for each lane.
type Spread struct {
	// Lanes whose numbers agree in the bits Depends have the same offset. That is certain.
	Depends LaneBits
	// Lanes whose numbers agree in the bits Free have offsets that differ as their Steps do.
	Free  LaneBits
	Steps Steps
	// Guessed says that Free and Steps are only likely, for instance unless an index is clamped.
	Guessed bool
}

// A spread describes a value as base + offset + steps[lane], where base is unknown.
type spread struct {
	offset        int32
	steps         int32    // an index into spreadFinder.steps; 0 is all zeros
	free, depends LaneBits // that base, and that the whole value, depend on
	zeros         uint8    // base has at least this many low zero bits
	guessed       bool
}

var unknownSpread = spread{free: AllLaneBits, depends: AllLaneBits}

type spreadFinder struct {
	*Code
	of      []spread
	reached []bool // the parameters that some jump has given a value
	steps   []Steps
	varies  []LaneBits // what each of steps depends on
}

// findSpreads notes what is known of the offsets of loads and stores, and flags the loads that are Grouped.
func (p *Program) findSpreads() {
	hasSpread := func(in Inst) bool { return in.Op.has(perLane) && !in.Is(Uniform) }
	if !slices.ContainsFunc(p.Insts, hasSpread) {
		return
	}
	f := newSpreadFinder(&p.Code)
	p.Spreads = map[Ref]*Spread{}
	for r := range Ref(len(p.Insts)) {
		in := &p.Insts[r]
		if !hasSpread(*in) {
			continue
		}
		offset := p.Args(r)[1]
		s := f.of[offset]
		if s.depends == 0 && !in.Op.has(effect) {
			in.Flags |= Grouped
		} else if s.free != AllLaneBits && p.Spreads[offset] == nil {
			p.Spreads[offset] = &Spread{s.depends, s.free, f.steps[s.steps], s.guessed}
		}
	}
}

// newSpreadFinder assumes that loops keep the spreads with which values enter them, and goes over the code again
// until that holds.
func newSpreadFinder(c *Code) *spreadFinder {
	const maxRounds = 6
	n := len(c.Insts)
	f := &spreadFinder{Code: c, of: make([]spread, n), reached: make([]bool, n)}
	f.steps, f.varies = make([]Steps, 1), make([]LaneBits, 1)
	for range maxRounds {
		if f.settles() {
			return f
		}
	}
	for r := range c.Insts {
		if c.Insts[r].Op == OpParam {
			f.of[r] = f.withFlags(&c.Insts[r], unknownSpread)
		}
	}
	f.settles()
	return f
}

// settles is one round of the fixed-point iteration, and reports whether no loop has changed a parameter's spread. It
// also carries the flag Scattered round loops.
func (f *spreadFinder) settles() bool {
	settled := true
	for r := Ref(1); int(r) < len(f.Insts); r++ {
		in := &f.Insts[r]
		switch {
		case in.Op.IsJump():
			for i, v := range f.JumpValues(r) {
				param := Ref(in.Imm) + 1 + Ref(i)
				f.Insts[param].Flags |= f.Insts[v].Flags & Scattered
				if f.pass(param, f.of[v]) && param < r {
					settled = false
				}
			}
		case in.Op != OpParam && !in.Op.has(noValue):
			f.of[r] = f.withFlags(in, f.spreadOf(in, f.Args(r)))
			for _, a := range f.Args(r) {
				in.Flags |= f.Insts[a].Flags & Scattered
			}
		}
	}
	return settled
}

func (f *spreadFinder) withFlags(in *Inst, s spread) spread {
	if in.Is(Uniform) && (s.depends != 0 || s.guessed) {
		return spread{}
	}
	return s
}

// pass gives a parameter one more value, and reports whether that changed its spread.
func (f *spreadFinder) pass(param Ref, s spread) (changed bool) {
	old := f.of[param]
	if f.reached[param] {
		s = f.either(old, s)
	}
	f.of[param], f.reached[param] = f.withFlags(&f.Insts[param], s), true
	return f.of[param] != old
}

// either returns the spread of a value that is a in some groups of lanes, and b in the others.
func (f *spreadFinder) either(a, b spread) spread {
	if a.steps != b.steps {
		return f.opaque(a, b)
	}
	a.zeros = min(a.zeros, b.zeros, lowZeros(a.offset-b.offset))
	a.free, a.depends, a.guessed = a.free|b.free, a.depends|b.depends, a.guessed || b.guessed
	return a
}

// opaque returns the spread of any function of two values.
func (f *spreadFinder) opaque(a, b spread) spread {
	s := spread{free: a.free | f.varies[a.steps] | b.free | f.varies[b.steps], depends: a.depends | b.depends}
	s.guessed = (a.guessed || b.guessed) && s.depends&^s.free != 0
	if !s.guessed {
		s.free = s.depends
	}
	return s
}

// withSteps returns s with the given numbers added to its lanes.
func (f *spreadFinder) withSteps(s spread, steps *Steps) spread {
	const lookBack = 32 // equal steps that are further apart only lose a parameter its spread
	first := steps[0]
	for i := range steps {
		steps[i] -= first
	}
	s.offset, s.steps = s.offset+first, 0
	if *steps != (Steps{}) {
		recent := max(len(f.steps)-lookBack, 0)
		found := slices.Index(f.steps[recent:], *steps)
		if found < 0 {
			found = len(f.steps) - recent
			f.steps, f.varies = append(f.steps, *steps), append(f.varies, steps.dependsOn())
		}
		s.steps = int32(recent + found)
	}
	if s.zeros >= wordBits {
		s.free = 0
	}
	if !s.guessed {
		s.depends = s.free | f.varies[s.steps]
	}
	return s
}

func (s *Steps) dependsOn() (set LaneBits) {
	for bit := 1; bit < MinWidth; bit *= 2 {
		for lane := range s {
			if s[lane] != s[lane&^bit] {
				set |= LaneBits(bit)
				break
			}
		}
	}
	return set
}

const wordBits = 32

func lowZeros(x int32) uint8 { return uint8(bits.TrailingZeros32(uint32(x))) }
