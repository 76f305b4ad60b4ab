package lower

import (
	"cmp"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/internal/shader/subgroup"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

const defaultSubgroupSize = 32

// A lowerer emits one shader into one builder.
type lowerer struct {
	*Shader
	b      *ir.Builder
	config Config
	group  subgroup.Group

	inputsSeen Inputs // config.Inputs, as arranged for the shader

	probe  *diagnose.Probe // may be nil
	checks bool            // whether the probe looks for undefined behaviour
	watch  *watch          // set when races are looked for
	screen *screen         // set while one is emitted

	in        *spirv.Instruction // being lowered
	values    []value            // by instruction; without recursion, no function needs two sets at once
	phis      map[*spirv.Instruction]*pointer
	frame     *frame
	lowered   int // instructions so far
	copyStart int // the builder's length before them
	depth     int // of constructs that only some lanes enter

	subroutines map[subroutineKey]*subroutine
	arrays      []ir.Array // in use, oldest first
	tableBytes  int
	smallTables map[spirv.ID]*pointer
	resources   []resource // by Use
	addressed   *memory
	accumulator *Use     // the buffer being visited, if its atomics go to Config.Accumulate
	inputs      []*input // those not yet prefetched
	fragment    fragmentState

	// These are reused, to save allocations.
	room     []cell // for newCells
	operands [][]numeric.Scalar
	scalars  []numeric.Scalar
	results  []numeric.Scalar
}

func (s *Shader) newLowerer(b *ir.Builder, config Config) *lowerer {
	return &lowerer{
		Shader: s, b: b, config: config,
		group:       subgroup.Group{Builder: b, Size: cmp.Or(config.SubgroupSize, defaultSubgroupSize)},
		values:      make([]value, len(s.module.Instructions)),
		phis:        map[*spirv.Instruction]*pointer{},
		smallTables: map[spirv.ID]*pointer{},
	}
}

// Lower emits the shader for the active lanes of b. Its loops are counted if b.LimitLoops was called.
func (s *Shader) Lower(b *ir.Builder, config Config) (outputs *Outputs, err error) {
	defer catch(&err)
	l := s.withSubgroupSize(cmp.Or(config.SubgroupSize, defaultSubgroupSize)).newLowerer(b, config)
	l.inputsSeen = s.arrange(config.Inputs)
	if s.OrderedWorkgroup && !config.Lockstep {
		b.KeepStripOrder()
	}
	l.declareCommon()
	if l.canScreen() {
		outputs = l.invokeScreened()
	} else {
		outputs = l.invoke()
	}
	if l.Entry.Model != grammar.ExecutionModelFragment {
		l.maskUnwritten(outputs)
	}
	return outputs, nil
}

// invoke emits one copy of the entry point, with variables of its own.
func (l *lowerer) invoke() *Outputs {
	l.lowered, l.copyStart = 0, l.b.Len()
	l.subroutines, l.inputs = map[subroutineKey]*subroutine{}, nil
	l.startFragment()
	l.declareVariables()
	l.recordEntry()
	var results []ir.Int
	l.untilKilled(func() { results = l.callEntry() })
	outputs := l.outputs()
	outputs.Results = results
	return outputs
}

// declareCommon emits what all copies of the entry point share.
func (l *lowerer) declareCommon() {
	// These are worked out here because some take control flow, whose values would not serve other lanes.
	for _, in := range l.module.Constants {
		l.in = in
		if in.Op == grammar.OpSpecConstantOp {
			l.value(in.Result)
		}
	}
	l.probe, l.checks = l.config.Probe, l.config.Probe.Checks()
	l.declareResources()
	if l.checks {
		l.probe.Enter(l.Entry)
		l.startWatching()
	}
}

func (l *lowerer) declareVariables() {
	for _, v := range l.variables() {
		l.in = l.module.Def(v.ID)
		if l.isLinked(v) {
			l.definePointer(l.declareLinked(v))
			continue
		}
		switch v.Storage {
		case grammar.StorageClassPrivate, grammar.StorageClassOutput:
			l.variable(l.in)
		case grammar.StorageClassInput:
			l.definePointer(l.declareInput(v))
		case grammar.StorageClassWorkgroup:
			l.definePointer(l.workgroupVariable(v))
		}
	}
}

// fail refuses the instruction that is being lowered.
func (l *lowerer) fail(format string, args ...any) { l.refuse(l.in, format, args...) }

func (l *lowerer) failOn(err error) {
	if err != nil {
		l.fail("%w", err)
	}
}

func (l *lowerer) instruction(in *spirv.Instruction) {
	l.in = in
	l.handler(in)(l, in)
	if l.probe.Records() {
		l.record(in)
	} else if l.probe.Traces() {
		l.trace(in)
	}
	l.validateSize()
	l.lowered++
	if l.lowered > maxInlinedInstructions {
		l.fail("with its calls inlined, the shader is past the limit of %d instructions", maxInlinedInstructions)
	}
}

func (l *lowerer) validateSize() {
	if l.b.Len()-l.copyStart > maxLaneInstructions {
		l.fail("the shader is past the limit of %d scalar operations after inlining", maxLaneInstructions)
	}
}
