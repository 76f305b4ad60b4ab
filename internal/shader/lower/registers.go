package lower

import (
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
)

// A privateStorage belongs to one invocation.
type privateStorage interface {
	// watchWrites makes it a flaw to read what has not been written since this place.
	watchWrites(l *lowerer, name string)
}

// registers keeps each scalar in variables of the lane program.
type registers struct {
	leaves  []leaf
	slots   []register
	name    string
	written []ir.Var[ir.Bool] // nil unless writes are watched
}

type register struct {
	low, high ir.Var[ir.Value]
	flaw      ir.Var[ir.Int]
	typ       numeric.Type
}

func (l *lowerer) newRegisters(cells []cell) *registers {
	r := &registers{slots: make([]register, len(cells))}
	for i, c := range cells {
		r.slots[i] = register{low: ir.NewVar(c.Low), typ: c.Type}
		if c.Type.Wide() {
			r.slots[i].high = ir.NewVar(c.High)
		}
		if l.checks {
			r.slots[i].flaw = ir.NewVar(c.flaw.Word(l.b))
		}
	}
	return r
}

func (r *registers) watchWrites(l *lowerer, name string) {
	r.name = name
	for range r.slots {
		r.written = append(r.written, ir.NewVar(l.b.Bool(false)))
	}
}

func (r *register) get(l *lowerer) cell {
	c := cell{Scalar: numeric.Scalar{Low: r.low.Get(), Type: r.typ}}
	if r.typ.Wide() {
		c.High = r.high.Get()
	}
	if l.checks {
		c.flaw.Int = r.flaw.Get()
	}
	return c
}

func (r *register) set(l *lowerer, c cell) {
	r.low.Set(c.Low)
	if r.typ.Wide() {
		r.high.Set(c.High)
	}
	if l.checks {
		r.flaw.Set(c.flaw.Word(l.b))
	}
}

func (r *registers) getAll(l *lowerer) []cell {
	cells := l.newCells(len(r.slots))
	for i := range cells {
		cells[i] = r.slots[i].get(l)
	}
	return cells
}

func (r *registers) setAll(l *lowerer, cells []cell) {
	for i, c := range cells {
		r.slots[i].set(l, c)
	}
}

func (r *registers) load(l *lowerer, p *pointer, leaves []leaf) []cell {
	return l.pick(p, leaves, func(f leaf) cell {
		i := l.findLeaf(r.leaves, f)
		c := r.slots[i].get(l)
		if r.written != nil {
			c.flaw = diagnose.Choose(r.written[i].Get(), c.flaw, l.unwritten(r.name))
		}
		return c
	})
}

func (r *registers) store(l *lowerer, p *pointer, leaves []leaf, cells []cell) {
	l.eachPlace(p.offset, p.terms, l.b.Bool(true), func(offset uint32, here ir.Bool) {
		for k, c := range cells {
			i := l.findLeaf(r.leaves, leaf{offset + leaves[k].offset, c.Type})
			if len(p.terms) > 0 {
				c = choose(here, c, r.slots[i].get(l))
			}
			r.slots[i].set(l, c)
			if r.written != nil {
				r.written[i].Set(r.written[i].Get().Or(here))
			}
		}
	})
}

// scratch is an array in each lane's own memory.
type scratch struct {
	words ir.Array
	// shadow is there if the probe checks. It holds one more than the flaw of each word that has been written.
	shadow ir.Array
	name   string // set if writes are watched
}

func (s *scratch) watchWrites(_ *lowerer, name string) { s.name = name }

func (s *scratch) load(l *lowerer, p *pointer, leaves []leaf) []cell {
	base := p.address(l.b, 4)
	cells := l.fromWords(leaves, func(offset uint32) ir.Int { return s.words.Load(displace(base, offset/4)) })
	for i := 0; l.checks && i < len(cells); i++ {
		var unwritten diagnose.Flaw
		if s.name != "" {
			unwritten = l.unwritten(s.name)
		}
		mark := s.shadow.Load(displace(base, leaves[i].offset/4))
		cells[i].flaw = diagnose.Choose(mark.NonZero(), diagnose.Flaw{Int: mark.AddConst(-1)}, unwritten)
	}
	return cells
}

func (s *scratch) store(l *lowerer, p *pointer, leaves []leaf, cells []cell) {
	base := p.address(l.b, 4)
	for i, c := range cells {
		at := displace(base, leaves[i].offset/4)
		for k, word := range appendBits(make([]ir.Int, 0, 2), c) {
			s.words.Store(displace(at, uint32(k)), word)
		}
		if l.checks {
			s.shadow.Store(at, c.flaw.Word(l.b).AddConst(1))
		}
	}
}
