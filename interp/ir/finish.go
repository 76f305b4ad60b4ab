package ir

import (
	"errors"
	"fmt"
)

// ErrTooComplex refuses a program that would take unreasonable time and memory to finish.
var ErrTooComplex = errors.New("control flow is too complex: too many variables are live across too many breaks, " +
	"returns and branches")

// Options change how a program is finished, never what it computes.
type Options struct {
	// NoOptimize treats every branch as divergent, and shares, unrolls and hoists nothing.
	NoOptimize bool
}

// Finish optimises the program, and verifies the result. The builder must not be used afterwards.
func (b *Builder) Finish(opts Options) (*Program, error) {
	if b.minWidth > b.maxWidth {
		return nil, fmt.Errorf("lane program needs strips of %d lanes, but they are fixed at %d",
			b.minWidth, b.maxWidth)
	}
	if b.loopCount.total.b != nil {
		b.checkLoopCount() // for lanes that left an outermost loop by a break past its end
	}
	p := &Program{
		Regions: b.regions, LocalWords: b.localWords, LoopLimit: b.loopCount.limit,
		MinWidth: b.minWidth, MaxWidth: b.maxWidth, FewLanes: b.fewLanes, Order: b.order,
		Subroutines: len(b.subroutines),
	}
	f := finisher{b: b, optimize: !opts.NoOptimize, program: p}
	for _, pass := range passes {
		if pass.optional && !f.optimize {
			continue
		}
		pass.run(&f)
		if f.err != nil {
			return nil, f.err
		}
	}
	return p, nil
}

// A finisher is what one pass hands to the next.
type finisher struct {
	b        *Builder
	optimize bool
	survey   *survey
	*emitter
	live    []bool // for each instruction of code
	order   []Ref  // the live instructions, as they will stand in the program
	program *Program
	err     error
}

// passes turn recorded code into a program. None changes a bit of a result.
var passes = []struct {
	optional bool
	run      func(f *finisher)
}{
	{false, func(f *finisher) { f.survey = surveyOf(f.b) }},
	{false, func(f *finisher) { f.emitter, f.err = converge(f.b, f.survey, f.optimize) }},
	{false, func(f *finisher) { removeTrivialParams(&f.Code) }},
	{false, (*finisher).findLive},
	{true, func(f *finisher) { dropOverwrittenStores(&f.Code, f.live) }},
	{false, (*finisher).arrange},
	{true, (*finisher).mergeAccesses},
	{true, func(f *finisher) { f.order = sink(&f.Code, f.order) }},
	{false, func(f *finisher) { f.program.setCode(renumber(&f.Code, f.order)) }},
	{true, func(f *finisher) { f.program.findSpreads() }},
	{false, func(f *finisher) { f.err = f.program.Verify() }},
}

func (f *finisher) findLive() { f.live = liveInsts(&f.Code, len(f.b.arrays)) }

func (f *finisher) arrange() { f.order, f.program.Body = arrange(&f.Code, f.live, f.optimize) }

// mergeAccesses merges neighbouring loads and stores, and then removes what that has made dead.
func (f *finisher) mergeAccesses() {
	if order := mergeAccesses(f.emitter, f.order, !f.b.orderShows); order != nil {
		f.Code = renumber(&f.Code, order)
		f.findLive()
		f.arrange()
	}
}

func (p *Program) setCode(c Code) {
	p.Code = c
	for i := range p.Insts {
		p.HasBarrier = p.HasBarrier || p.Insts[i].Op == OpBarrier
	}
}
