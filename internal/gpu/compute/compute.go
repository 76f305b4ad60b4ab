// Package compute runs the workgroups of compute shaders.
//
// A dispatch is cut up in three steps. A run is one call of a machine, over one workgroup or several, and a [packing]
// says which invocation goes in which lane. A job is consecutive runs, which one worker thread takes. A [Batch] is the
// jobs of all dispatches between two barriers, which run as one parallel loop.
//
// Results must not depend on the number of threads. A shader whose memory accesses could tell is ordered: its jobs
// start in parallel, and wait for their turns before the first such access. Atomics whose results go unused need no
// turn; see [accumulator].
package compute

//go:generate go run ../../load/frontend/precompile testdata

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// A Pipeline is a compute shader in a layout. It is safe for concurrent use.
type Pipeline struct {
	*program.Stage
	cache  *program.Cache
	recent [2]atomic.Pointer[variant] // without and with folded rows
}

// NewPipeline finds a shader's variables in a layout. It compiles nothing.
func NewPipeline(cache *program.Cache, layout *descriptor.Layout, shader *program.Shader) (*Pipeline, error) {
	stage, err := program.NewStage(shader, layout)
	if err != nil {
		return nil, err
	}
	return &Pipeline{Stage: stage, cache: cache}, nil
}

// A variant is the program of a shader for one kind of resources and of dispatch.
type variant struct {
	program.Program
	packing
	key key

	ordered       bool // the result may depend on the order of invocations
	takesTurns    bool // it is ordered, and the shader itself waits for turns: no atomics are logged
	accumulators  []accumulator
	replay        *interp.Kernel // set if an accumulator has a log
	groupWork     float64        // instructions for each workgroup; infinite if loops make it unknown
	runGroups     int            // the most workgroups that a run should have
	mostlyReplays bool           // most of its time goes to replaying logs, which threads cannot share

	isChecked      bool // its jobs take turns to tell the check of their accesses
	needsOneThread bool // or its reports could depend on the threads

	paramSlot  routine.ParamSlot[params]
	memorySlot int
	groupBytes int
	idle       sync.Pool // of *worker
}

type key struct {
	program.Key
	folded bool
}

// variant returns the program for a dispatch. debug, if set, is the cache to use in place of the pipeline's own.
func (p *Pipeline) variant(d *Dispatch, debug *program.Cache) (*variant, error) {
	var room [256]byte
	resources := p.Interface.AppendKey(room[:0], d.Bindings)
	folded := debug == nil && isWorthFolding(p.Shader.Shader, p.Options.SubgroupSize, d.Groups)
	recent := &p.recent[0]
	if folded {
		recent = &p.recent[1]
	}
	last := recent.Load()
	if debug == nil && last != nil && last.key.Resources == string(resources) {
		return last, nil
	}
	k := key{program.Key{Source: p.Shader, Resources: string(resources)}, folded}
	cache := p.cache
	if debug != nil {
		cache = debug
	}
	v, err := program.Get(cache, k, func() (*variant, error) { return build(cache, k) })
	if err == nil && debug == nil {
		recent.Store(v)
	}
	return v, err
}

func build(cache *program.Cache, k key) (*variant, error) {
	b := cache.NewBuilder(k.Key)
	s := b.Shader
	v := &variant{key: k, groupBytes: s.WorkgroupBytes}
	// An atomic cannot be deferred if another variable may alias the same word.
	inPlace := b.Aliased() && slices.ContainsFunc(s.Uses, isAccumulator)
	v.ordered = s.Ordered || inPlace
	if !inPlace && b.Log == nil {
		v.accumulators = declareAccumulators(b.Builder, s)
	}
	logs := slices.ContainsFunc(v.accumulators, func(a accumulator) bool { return a.Deferred })
	v.takesTurns = v.ordered && !logs
	v.packing = pack(s, b.Options().SubgroupSize, v.ordered)
	v.folded = k.folded
	if k.folded {
		v.interleaved = 1
	}
	if b.Log != nil && v.groupBarriers { // a debugged run has one workgroup
		v.groups, v.groupBarriers = 1, false
	}
	v.isChecked, v.needsOneThread = b.Log.Checks(), b.Log != nil && !reportsAlikeOnAllThreads(b)
	if err := v.emit(b, inPlace); err != nil {
		return nil, err
	}
	err := b.Compile(&v.Program)
	if err == nil && logs {
		v.replay, err = buildReplay(b.Options().Engine)
	}
	if err != nil {
		return nil, err
	}
	v.estimateCosts(s)
	return v, nil
}

// reportsAlikeOnAllThreads reports whether an instrumented program can use several. It must not read what it writes,
// or a race between workgroups could change what they go on to do, and so the findings.
func reportsAlikeOnAllThreads(b *program.Builder) bool {
	s := b.Shader
	readsWritten := func(use lower.Use) bool { return use.Written && (use.Read || use.Aliased || use.Atomic) }
	mayReadWritten := slices.ContainsFunc(s.Uses, readsWritten) || b.Aliased() || s.Addresses && s.SideEffects
	return !mayReadWritten && !s.Ordered && !s.Prints && !b.Log.Traces()
}

func (v *variant) estimateCosts(s *lower.Shader) {
	_, weight := v.Cost()
	v.groupWork = math.Inf(1)
	if !s.MayRunLong() {
		v.groupWork = float64(weight) * float64(v.stride) / ir.MinWidth
	}
	v.mostlyReplays = v.replay != nil && weight < minWorkPerLogged*v.Count(ir.OpAtomic)
	v.runGroups = v.groups
	if v.takesTurns {
		w := v.newWorker()
		v.runGroups = max(min(v.groups, w.machine.SuspendableLanes()/v.stride), 1)
		v.idle.Put(w)
	}
}

func (v *variant) emit(b *program.Builder, allInTurn bool) (err error) {
	v.constrain(b.Builder)
	inputs := invocation{v.packing, b.Builder, routine.NewParams[params](b.Builder)}
	memory := b.NewRegion(ir.RegionInfo{MinSize: v.groups * v.groupBytes})
	v.paramSlot, v.memorySlot = inputs.params.Slot(), memory.Slot()
	body := func() {
		config := lower.Config{
			Inputs: inputs, Probe: b.Shader.NewProbe(b.Log, b.Builder, inputs, ir.Bool{}),
			Lockstep: v.lockstep, Workgroup: memory, GroupInRun: inputs.group(),
			AllInTurn: allInTurn,
		}
		if b.Log.Checks() {
			config.GroupNumber = inputs.groupNumber()
		}
		if len(v.accumulators) > 0 {
			config.Accumulate = accumulation{v.accumulators, inputs}.emit
		}
		_, err = b.Lower(config)
	}
	exists := inputs.exists()
	if ir.Value(exists).Valid() {
		b.If(exists, body)
	} else {
		body()
	}
	for i := range v.accumulators {
		v.accumulators[i].region = ir.Region{} // it would keep the builder alive
	}
	return err
}
