package interp

import (
	"unsafe"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// Checks make a report for nearly every access, so what can be known of one in advance is worked out once.

// A reportPlan says how to gather the arguments of one ir.OpReport. The last is its mask.
type reportPlan struct {
	args     [][]uint32
	inPlace  []reportArg // handed over where they lie in the frame
	oneWord  []reportArg // the same in all lanes, and seldom changed
	copied   []reportArg
	maskBits *reportArg // set if the frame has the mask as bits, which then need no copy
}

type reportArg struct {
	index int
	value ir.Ref
	at    jit.Place
}

func (n *nativeRunner) planReport(r ir.Ref) *reportPlan {
	values := n.program.Args(r)
	plan := &reportPlan{args: make([][]uint32, len(values))}
	for i, value := range values {
		plan.args[i] = make([]uint32, n.Width)
		if c, ok := n.program.Constant(value); ok {
			fill(plan.args[i], c)
			continue
		}
		in, arg := &n.program.Insts[value], reportArg{i, value, n.Home(n.program, value, 0)}
		isWhole := !in.Is(ir.Uniform | ir.Hoisted)
		switch {
		case isWhole && !n.isBits(value):
			plan.inPlace = append(plan.inPlace, arg)
		case isWhole && i == len(values)-1:
			plan.maskBits = &arg
		case isOneWord(in) && !n.isBits(value):
			plan.oneWord = append(plan.oneWord, arg)
		default:
			plan.copied = append(plan.copied, arg)
		}
	}
	return plan
}

// report is step for an ir.OpReport.
func (n *nativeRunner) report(r ir.Ref, frame *jit.FrameHeader) error {
	if n.reports == nil {
		n.reports = make([]*reportPlan, len(n.program.Insts))
	}
	if n.reports[r] == nil {
		n.reports[r] = n.planReport(r)
	}
	plan, memory := n.reports[r], unsafe.Slice((*byte)(unsafe.Pointer(frame)), n.FrameBytes)
	for _, arg := range plan.inPlace {
		plan.args[arg.index] = n.wordsAt(arg.at, memory)[:n.Width]
	}
	for _, arg := range plan.oneWord {
		if lanes, word := plan.args[arg.index], n.wordsAt(arg.at, memory)[0]; lanes[0] != word {
			fill(lanes, word)
		}
	}
	for _, arg := range plan.copied {
		n.read(plan.args[arg.index], arg.value, memory)
	}
	last := len(plan.args) - 1
	var mask uint64
	if plan.maskBits == nil {
		mask = bitsOf(plan.args[last])
	} else {
		home := n.wordsAt(plan.maskBits.at, memory)
		for start := 0; start < n.Width; start += n.Lanes {
			mask |= uint64(home[start]) & (1<<n.Lanes - 1) << start
		}
	}
	return n.machine.report(Report{ID: n.program.Insts[r].Imm, First: int(frame.First), Mask: mask, Args: plan.args[:last]})
}
