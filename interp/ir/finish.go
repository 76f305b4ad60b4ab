package ir

import (
	"errors"
	"fmt"
)

// ErrTooComplex refuses a program that would take unreasonable time and memory to finish.
var ErrTooComplex = errors.New("control flow is too complex: too many variables are live across too many breaks, returns and branches")

// Options change how a program is finished, never what it computes.
type Options struct {
	// NoOptimize treats every branch as divergent, and shares, unrolls and hoists nothing.
	NoOptimize bool
}

// Finish optimises the program. The builder must not be used afterwards.
func (b *Builder) Finish(opts Options) (*Program, error) {
	if b.minWidth > b.maxWidth {
		return nil, fmt.Errorf("lane program needs strips of %d lanes, but they are fixed at %d", b.minWidth, b.maxWidth)
	}
	if b.loopCount.total.b != nil {
		b.checkLoopCount() // for lanes that left an outermost loop by a break past its end
	}
	p := &Program{
		Regions: b.regions, LocalWords: b.localWords, LoopLimit: b.loopCount.limit,
		MinWidth: b.minWidth, MaxWidth: b.maxWidth, FewLanes: b.fewLanes,
	}
	code, err := converge(b, surveyOf(b), !opts.NoOptimize)
	if err != nil {
		return nil, err
	}
	removeTrivialParams(code)
	live := liveInsts(code, len(b.arrays))
	if len(b.arrays) > 0 && !opts.NoOptimize {
		dropOverwrittenStores(code, live)
	}
	p.Code, p.Body = arrange(code, live, !opts.NoOptimize)
	for i := range p.Insts {
		p.HasBarrier = p.HasBarrier || p.Insts[i].Op == OpBarrier
	}
	return p, nil
}
