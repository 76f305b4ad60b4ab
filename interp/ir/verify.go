package ir

import (
	"cmp"
	"errors"
	"fmt"
)

// Verify checks what engines rely on: that values are defined on every path to their uses, have the right
// kind, and are uniform or hoisted only if their operands are.
func (p *Program) Verify() error {
	// dominator leads from an instruction to the last one that every path to it has passed.
	dominator := make([]Ref, len(p.Insts))
	common := func(a, b Ref) Ref {
		for a != b {
			a, b = min(a, b), dominator[max(a, b)]
		}
		return a
	}
	for i := 1; i < len(p.Insts); i++ {
		r, in := Ref(i), &p.Insts[i]
		if in.Op != OpLabel {
			dominator[r] = r - 1
		}
		if err := p.verifyInst(r, func(a Ref) bool { return a > 0 && a < r && (a < p.Body || common(a, r) == a) }); err != nil {
			return fmt.Errorf("lane program: instruction %d (%v): %w", r, in.Op, err)
		}
		if label := Ref(in.Imm); in.Op.IsJump() && label > r {
			dominator[label] = common(cmp.Or(dominator[label], r), r)
		}
	}
	return nil
}

func (p *Program) verifyInst(r Ref, dominates func(Ref) bool) error {
	in, args := &p.Insts[r], p.Args(r)
	if in.Op == OpNone || in.Op > OpJumpNone {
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
