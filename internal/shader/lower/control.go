package lower

import (
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A frame is one inlined call.
type frame struct {
	function *spirv.Function
	labels   []ir.Label // by target
	returned *pointer   // holds the result, unless the plan is direct
	result   value
}

func (l *lowerer) call(in *spirv.Instruction) {
	f := l.module.Function(in.ID(0))
	args := make([]value, len(f.Params))
	for i := range args {
		args[i] = l.operand(i + 1)
	}
	l.recordRun(diagnose.Called, in)
	result, called := l.callSubroutine(f, args)
	if !called {
		result = l.inline(f, args)
	}
	l.in = in
	if in.Type.Kind != spirv.Void {
		l.define(result)
	}
}

// inline emits the body of f, and returns its result.
func (l *lowerer) inline(f *spirv.Function, args []value) value {
	for i, param := range f.Params {
		l.values[param.Index] = l.convert(args[i], l.shape(param.Type))
	}
	if l.probe.Traces() && l.frame != nil {
		l.traceCall(f)
	}
	p := l.plans[f]
	result := l.shape(f.Type.Elem)
	caller := l.frame
	callee := &frame{function: f, labels: make([]ir.Label, p.targets), result: value{shape: result}}
	// A bulky result has to outlive the callee's arrays.
	if result.Kind != spirv.Void && (!p.direct || result.bulky()) {
		callee.returned = l.allocate(result, false)
	}
	arrays := len(l.arrays)
	l.frame = callee
	l.run(p.body)
	l.frame = caller
	l.releaseArrays(arrays)
	if callee.returned != nil {
		return l.view(callee.returned)
	}
	return callee.result
}

// nested emits a construct.
func (l *lowerer) nested(emit func()) {
	if l.depth == 0 && l.hasLoops {
		l.prefetchInputs()
	}
	l.depth++
	emit()
	l.depth--
}

func (l *lowerer) when(c ir.Bool, then func()) { l.nested(func() { l.b.If(c, then) }) }

func (l *lowerer) run(seq sequence) {
	if seq.end == nil || seq.end.jumps == 0 {
		l.steps(seq.steps)
		return
	}
	l.nested(func() {
		l.b.Block(func(end ir.Label) {
			l.frame.labels[seq.end.number] = end
			l.steps(seq.steps)
		})
	})
}

func (l *lowerer) steps(steps []step) {
	for i := range steps {
		s := &steps[i]
		switch s.kind {
		case declareStep:
			l.eachPhi(s.block, func(in *spirv.Instruction) { l.phis[in] = l.allocate(l.shape(in.Type), false) })
		case edgeStep:
			l.eachPhi(s.block, func(in *spirv.Instruction) { l.write(l.phis[in], l.value(l.incoming(in, s.from))) })
		case blockStep:
			for i := range s.block.Body {
				l.instruction(&s.block.Body[i])
			}
			l.recordRun(diagnose.Ran, s.block.Terminator)
			l.checkTerminator(s.block.Terminator)
		case jumpStep:
			l.b.Break(l.frame.labels[s.to.number])
		case resultStep:
			l.giveResult(s.block.Terminator)
		case killStep:
			l.in = s.block.Terminator
			l.kill(l.in)
		case groupStep:
			l.run(s.arms[0])
		case ifStep:
			l.branch(s)
		case loopStep:
			l.loop(s)
		case switchStep:
			l.selectCase(s)
		}
	}
}

func (l *lowerer) eachPhi(block *spirv.Block, visit func(*spirv.Instruction)) {
	for i := range block.Body {
		l.in = &block.Body[i]
		switch {
		case l.in.Op == grammar.OpPhi:
			visit(l.in)
		case !mayPrecedePhi(l.in.Op):
			return
		}
	}
}

// incoming returns what a phi is when control comes from a block.
func (l *lowerer) incoming(phi *spirv.Instruction, from *spirv.Block) spirv.ID {
	for i := 0; i+1 < len(phi.Args); i += 2 {
		if phi.ID(i+1) == from.ID {
			return phi.ID(i)
		}
	}
	l.fail("it has no value for block %s, which branches here", l.module.Describe(from.ID))
	return 0
}

func (l *lowerer) phi(in *spirv.Instruction) {
	if l.phis[in] == nil {
		l.fail("it must be at the start of a block that is branched to")
	}
	l.define(l.read(l.phis[in]))
}

func (l *lowerer) giveResult(in *spirv.Instruction) {
	l.in = in
	f := l.frame
	if f.returned != nil {
		l.write(f.returned, l.operand(0))
	} else {
		f.result = l.convert(l.operand(0), f.result.shape)
	}
}

func (l *lowerer) branch(s *step) {
	l.in = s.block.Terminator
	condition := l.scalar(0, spirv.Bool)
	l.sinkCells(condition)
	l.nested(func() {
		l.b.IfElse(condition.Bool(), func() { l.run(s.arms[0]) }, func() { l.run(s.arms[1]) })
	})
}

func (l *lowerer) loop(s *step) {
	l.nested(func() {
		l.b.Loop(func(exit ir.Label) {
			l.frame.labels[s.to.number] = exit
			// A loop that tests first reaches its header once more than its body, so it counts on the way back.
			site := uint32(s.block.Merge.Index)
			if l.testsLast(s.block) {
				l.b.CountIteration(site)
				l.run(s.arms[0])
			} else {
				l.run(s.arms[0])
				l.b.CountIteration(site)
			}
			if l.screen != nil {
				l.b.BreakIf(l.b.PastLoopLimit(), exit)
			}
		})
	})
}

// testsLast reports whether the loop with this header can be left from its continue target, as do-while can.
func (s *Shader) testsLast(header *spirv.Block) bool {
	return s.module.Block(header.Merge.ID(1)).Terminator.Op != grammar.OpBranch
}

func (l *lowerer) selectCase(s *step) {
	l.in = s.block.Terminator
	selector := l.scalar(0, spirv.Int)
	l.sinkCells(selector)
	matches := make([]ir.Bool, len(s.cases))
	matched := l.b.Bool(false)
	for i, c := range s.cases {
		matches[i] = l.b.Bool(false)
		for _, bits := range c.values {
			matches[i] = matches[i].Or(numeric.Eq(selector.Scalar, numeric.Const(l.b, selector.Type, bits)))
		}
		matched = matched.Or(matches[i])
	}
	for i, c := range s.cases {
		if c.isDefault {
			matches[i] = matches[i].Or(matched.Not())
		}
		if c.fallsIn {
			matches[i] = matches[i].Or(matches[i-1]) // lanes that broke out of that case are no longer active
		}
		if len(s.arms[i].steps) > 0 {
			l.when(matches[i], func() { l.run(s.arms[i]) })
		}
	}
}

func (l *lowerer) controlBarrier(*spirv.Instruction) {
	wide := l.Barriers && l.constantOperand(0) <= uint64(grammar.ScopeWorkgroup)
	wait := func() {
		if wide && !l.config.Lockstep {
			l.b.Barrier()
		}
	}
	switch {
	case l.watch == nil:
		wait()
	case wide:
		l.watch.Barrier(l.place(), wait)
	default:
		l.watch.AfterSubgroupBarrier()
	}
}
