package ir

import (
	"errors"
	"fmt"
)

// Verify checks what engines rely on: that values are defined on every path to their uses, have the right
// kind, and are uniform or hoisted only if their operands are.
func (p *Program) Verify() error {
	// A value is in scope until a label that a jump from before the value goes to.
	inScope, firstJump := make([]bool, len(p.Insts)), make([]Ref, len(p.Insts))
	var defined []Ref
	for i := 1; i < len(p.Insts); i++ {
		r, in := Ref(i), &p.Insts[i]
		if err := p.verifyInst(r, inScope); err != nil {
			return fmt.Errorf("lane program: instruction %d (%v): %w", r, in.Op, err)
		}
		switch {
		case in.Op.IsJump() && firstJump[in.Imm] == 0:
			firstJump[in.Imm] = r
		case in.Op == OpLabel:
			for n := len(defined) - 1; n >= 0 && defined[n] > firstJump[r]; n-- {
				inScope[defined[n]], defined = false, defined[:n]
			}
		case !in.Op.has(noValue):
			inScope[r], defined = true, append(defined, r)
		}
	}
	return nil
}

func (p *Program) verifyInst(r Ref, inScope []bool) error {
	in, args := &p.Insts[r], p.Args(r)
	if in.Op == OpNone || in.Op > OpJumpNone {
		return errors.New("not an operation of finished programs")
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
		case !inScope[a]:
			return fmt.Errorf("operand %d is not defined on every path", a)
		case i < len(args)-values && p.Insts[a].Is(Mask) != (i >= masks.from && i < masks.to):
			return fmt.Errorf("operand %d is of the wrong kind", a)
		case in.Is(Uniform) && in.Op != OpFirst && !p.Insts[a].Is(Uniform):
			return fmt.Errorf("uniform, but operand %d is not", a)
		}
	}
	if in.Op.IsAccess() && !p.Insts[args[0]].Is(Uniform) {
		return errors.New("the slot is not uniform")
	}
	return nil
}

func (p *Program) maskOperands(r Ref) (span struct{ from, to int }) {
	switch op, n := p.Insts[r].Op, len(p.Args(r)); {
	case op >= OpMaskAnd && op <= OpMaskXor:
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
