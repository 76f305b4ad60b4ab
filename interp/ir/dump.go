package ir

import (
	"fmt"
	"strings"
)

// String lists the program, an instruction a line. Uniform values are named u, and the others v.
func (p *Program) String() string {
	var text strings.Builder
	for i := 1; i < len(p.Insts); i++ {
		r, in := Ref(i), &p.Insts[i]
		if r == p.Body {
			text.WriteString("body:\n")
		}
		switch {
		case in.Op == OpConst || in.Op == OpNone:
			continue
		case in.Op == OpLabel:
			fmt.Fprintf(&text, "L%d:\n", r)
			continue
		case in.Op.has(noValue):
			fmt.Fprintf(&text, "\t%v", in.Op)
		default:
			fmt.Fprintf(&text, "\t%s = %v", p.name(r), in.Op)
		}
		if in.Words > 1 {
			fmt.Fprintf(&text, ".%d", in.Words)
		}
		if in.Op.IsJump() {
			fmt.Fprintf(&text, " L%d", in.Imm)
		} else if in.Imm != 0 {
			fmt.Fprintf(&text, " [%d]", in.Imm)
		}
		for _, a := range p.Args(r) {
			text.WriteString(" " + p.name(a))
		}
		if in.Is(Grouped) {
			text.WriteString(" grouped")
		}
		if in.Is(InBounds) {
			text.WriteString(" inbounds")
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (p *Program) name(r Ref) string {
	const largestSubnormal = 1<<23 - 1
	in := &p.Insts[r]
	switch {
	case in.Op == OpConst && in.Is(Mask):
		return fmt.Sprint(in.Imm != 0)
	case in.Op == OpConst && (in.Imm <= largestSubnormal || in.Imm&^signBit > infinityBits):
		return fmt.Sprint(int32(in.Imm))
	case in.Op == OpConst:
		return fmt.Sprintf("%gf", f32(in.Imm))
	case in.Is(Uniform):
		return fmt.Sprintf("u%d", r)
	}
	return fmt.Sprintf("v%d", r)
}
