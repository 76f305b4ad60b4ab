package ir

import (
	"errors"
	"fmt"
)

// Verify checks what engines rely on: that values are defined on every path to their uses, have the right
// kind, and are uniform or hoisted only if their operands are.
func (p *Program) Verify() error {
	tree := newDominatorTree(&p.Code)
	for i := 1; i < len(p.Insts); i++ {
		r := Ref(i)
		defined := func(a Ref) bool { return a > 0 && a < r && (a < p.Body || tree.dominates(a, r)) }
		if err := p.verifyInst(r, defined); err != nil {
			return fmt.Errorf("lane program: instruction %d (%v): %w", r, p.Insts[r].Op, err)
		}
	}
	return nil
}

func (p *Program) verifyInst(r Ref, dominates func(Ref) bool) error {
	in, args := &p.Insts[r], p.Args(r)
	if in.Op == OpNone || in.Op.has(recordedOnly) {
		return errors.New("not an operation of finished programs")
	}
	if (in.Op == OpLabel) != (p.Insts[r-1].Op == OpJump) {
		return errors.New("labels must follow jumps")
	}
	if in.Is(Hoisted) != (r < p.Body) {
		return errors.New("on the wrong side of the body's start")
	}
	masks, values := p.maskOperands(r), 0
	if in.Op.IsJump() {
		if err := p.verifyJump(r); err != nil {
			return err
		}
		values = len(p.JumpValues(r))
	}
	for i, a := range args {
		switch {
		case !dominates(a):
			return fmt.Errorf("operand %d is not defined on every path", a)
		case i < len(args)-values && p.Insts[a].Is(Mask) != (i >= masks.from && i < masks.to):
			return fmt.Errorf("operand %d is of the wrong kind", a)
		case in.Is(Uniform) && in.Op != OpFirst && (in.Op != OpShuffle || i > 0) && !p.Insts[a].Is(Uniform):
			return fmt.Errorf("uniform, but operand %d is not", a)
		}
	}
	if in.Op.IsAccess() && !p.Insts[args[0]].Is(Uniform) {
		return errors.New("the slot is not uniform")
	}
	if in.Is(Indirect) && p.Insts[args[0]].Op != OpEntry {
		return errors.New("indirect, but the slot is not an entry")
	}
	return nil
}

func (p *Program) maskOperands(r Ref) (span struct{ from, to int }) {
	op, n := p.Insts[r].Op, len(p.Args(r))
	switch {
	case op.has(onMasks):
		span.to = n
	case op == OpSelect || op.IsJump():
		span.to = 1
	case op.has(effect) || op == OpFirst:
		span.from, span.to = n-1, n
	}
	return span
}

func (p *Program) verifyJump(r Ref) error {
	label, values := Ref(p.Insts[r].Imm), p.JumpValues(r)
	if p.Insts[label].Op != OpLabel || p.Params(label) != len(values) {
		return errors.New("does not match its label")
	}
	if label < r && (p.Insts[r].Op != OpJump || Ref(p.Insts[label].Imm) != r) {
		return errors.New("goes back, but does not end a loop")
	}
	for i, v := range values {
		param := &p.Insts[int(label)+1+i]
		if param.Is(Mask) != p.Insts[v].Is(Mask) || param.Is(Uniform) && !p.Insts[v].Is(Uniform) {
			return fmt.Errorf("value %d does not suit its parameter", v)
		}
	}
	return nil
}
