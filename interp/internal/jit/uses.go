package jit

import (
	"math"

	"github.com/spvrun/spvrun/interp/ir"
)

// uses lists the instructions that read each value.
type uses struct {
	start, next []int32 // for each value: where its readers are listed, and the first that is not yet behind
	readers     []ir.Ref
}

func findUses(p *ir.Program) uses {
	u := uses{start: make([]int32, len(p.Insts)+1), readers: make([]ir.Ref, len(p.Operands))}
	each := func(visit func(value, reader ir.Ref)) {
		for i := range p.Insts {
			if p.Insts[i].Op != ir.OpResult {
				for _, a := range p.Args(ir.Ref(i)) {
					visit(a, ir.Ref(i))
				}
			}
		}
	}
	each(func(value, _ ir.Ref) { u.start[value+1]++ })
	for i := range p.Insts {
		u.start[i+1] += u.start[i]
	}
	u.next = append(u.next, u.start...)
	each(func(value, reader ir.Ref) {
		u.readers[u.next[value]] = reader
		u.next[value]++
	})
	copy(u.next, u.start)
	return u
}

func (u *uses) useCount(r ir.Ref) int32 { return u.start[r+1] - u.start[r] }

// readersFrom returns the readers of a value from the current segment on. Segments must not go backwards.
func (c *Compiler) readersFrom(r ir.Ref) []ir.Ref {
	i, from := &c.next[r], c.segments[c.ref].from
	for *i < c.start[r+1] && c.readers[*i] < from {
		*i++
	}
	return c.readers[*i:c.start[r+1]]
}

// readerAfter returns the next instruction that reads a value.
func (c *Compiler) readerAfter(r ir.Ref) ir.Ref {
	for _, reader := range c.readersFrom(r) {
		if reader > c.ref {
			return reader
		}
	}
	return c.lastUse[r] + 1 // in the next iteration
}

const never position = math.MaxInt32

// nextRead returns when a part is read after the current pattern.
func (c *Compiler) nextRead(p Part) position {
	value := p.ref()
	switch {
	case c.vectorsOf(value) < c.Vectors:
		return c.nextSharedRead(p)
	case c.lastUse[value] <= c.ref:
		return never
	}
	return c.nextReadByTeam(p)
}

// nextReadByTeam returns when a part's own team reaches its next reader.
func (c *Compiler) nextReadByTeam(p Part) position {
	return c.positionOf(c.readerAfter(p.ref()), p.vector()/c.teamSize)
}

// nextSharedRead is nextRead for a part that several of a strip's vectors read.
func (c *Compiler) nextSharedRead(p Part) position {
	team, end := c.Index/c.teamSize, c.segments[c.ref].to
	next := never
	last := c.lastUse[p.ref()]
	if last >= end {
		next = c.positionOf(last+1, 0) // in the next iteration
	}
	for _, reader := range c.readersFrom(p.ref()) {
		emittedFor := func(team int) bool { return team*c.teamSize < c.vectorsOf(reader) }
		switch {
		case reader >= end:
			return min(next, c.positionOf(reader, 0))
		case reader > c.ref && emittedFor(team), reader == c.ref && c.readAgain(p):
			return c.positionOf(reader, team)
		case emittedFor(team + 1):
			next = min(next, c.positionOf(reader, team+1))
		}
	}
	return next
}

// readAgain reports whether the current instruction reads a part for a later vector of the team.
func (c *Compiler) readAgain(p Part) bool { return c.Index+c.vectorsOf(p.ref()) <= c.lastIndex }

// Dies reports whether the current pattern is the last to read a part.
func (c *Compiler) Dies(p Part) bool {
	to := c.lastUse[p.ref()]
	if to >= c.segments[c.ref].to || c.vectorsOf(p.ref()) == c.Vectors {
		return to == c.ref
	}
	return c.nextRead(p) == never
}
