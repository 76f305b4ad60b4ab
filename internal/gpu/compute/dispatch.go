package compute

import (
	"context"
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

const (
	jobsPerThread  = 16 // so that uneven workgroups even out
	turnsPerThread = 4  // fewer, since each job passes the turn on
	runsPerJob     = 16 // at most
	runsPerLog     = 4
	maxGroups      = math.MaxInt32
	maxJobs        = 1 << 30

	// Work is in machine instructions, as interp.Kernel.Cost guesses them.
	worthJob     = 4_000  // hides the cost of handing out a job
	worthThreads = 40_000 // hides the cost of waking a helper
	worthLogging = 30     // for each atomic instruction, hides the cost of passing its log to another CPU
)

// A Dispatch is one run of a compute shader.
type Dispatch struct {
	Pipeline *Pipeline
	Bindings *descriptor.Bindings
	// Base is the ID of the first workgroup.
	Base, Groups [3]uint32
}

// A schedule cuts a dispatch into rows of workgroups, those into runs of a machine, and gathers the runs into jobs.
// Where the packing folds rows together, all workgroups are one row.
type schedule struct {
	*variant
	Dispatch
	work           float64 // infinite if loops make it unknown
	rowGroups      int
	perRun         int // workgroups
	rowRuns, runs  int
	perJob         int // runs
	firstJob, jobs int
}

func newSchedule(d *Dispatch, threads int, debug *program.Cache) (s schedule, err error) {
	x, y, z := d.Groups[0], d.Groups[1], d.Groups[2]
	if float64(x)*float64(y)*float64(z) > maxGroups {
		return s, fmt.Errorf("cannot dispatch %d x %d x %d workgroups: there may be 0 to %d in all", x, y, z, maxGroups)
	}
	total := int(x * y * z)
	s.Dispatch = *d
	s.variant, err = d.Pipeline.variant(d, debug)
	if err != nil || total == 0 {
		return s, err
	}
	s.work = s.groupWork * float64(total)
	s.rowGroups = int(x)
	if s.folded {
		s.rowGroups = total
	}
	jobs := 1
	switch {
	case threads == 1:
	case s.takesTurns:
		jobs = threads * turnsPerThread
	default:
		jobs = int(max(min(float64(threads*jobsPerThread), s.work/worthJob), 1))
	}
	s.perRun = roundUp(min(s.runGroups, max(total/jobs, divideUp(ir.MaxWidth, s.stride))), s.abreast)
	s.rowRuns = divideUp(s.rowGroups, s.perRun)
	s.runs = s.rowRuns * (total / s.rowGroups)
	s.perJob = max(min(s.runs/jobs, runsPerJob), 1)
	switch {
	case s.takesTurns && threads > 1: // a job's later runs would all hold the turn
		s.perJob = 1
	case s.replay != nil: // a job's atomics should fit its log
		s.perJob = min(s.perJob, runsPerLog)
	}
	s.perJob = max(s.perJob, divideUp(s.runs, maxJobs/2))
	s.jobs = divideUp(s.runs, s.perJob)
	return s, nil
}

func divideUp(n, step int) int { return (n-1)/step + 1 }

// A worker is the state with which one thread runs a variant.
type worker struct {
	machine      *interp.Machine
	memory       []byte // of the workgroups
	accumulators []accumulatorState
	params       params
	onTurn       func() error // awaitTurn, bound once

	// These are set while it is taken.
	schedule *schedule
	batch    *Batch
	thread   int

	_ [64]byte // keeps other workers off the cache line
}

func (v *variant) newWorker() *worker {
	w := &worker{machine: v.NewMachine(), memory: make([]byte, v.groups*v.groupBytes)}
	w.accumulators = make([]accumulatorState, len(v.accumulators))
	w.onTurn = w.awaitTurn
	v.paramSlot.Bind(w.machine, &w.params)
	w.machine.Bind(v.memorySlot, w.memory)
	v.Listen(w.machine)
	if v.replay != nil {
		w.listenForFullLogs()
	}
	return w
}

func (s *schedule) takeWorker(b *Batch, thread int) *worker {
	w, ok := s.idle.Get().(*worker)
	if !ok {
		w = s.newWorker()
	}
	w.schedule, w.batch, w.thread = s, b, thread
	w.params = params{base: signed(s.Base), groupCount: signed(s.Groups)}
	w.machine.OnTurn = nil
	if len(b.held) > 1 {
		w.params.isShared = 1
		w.machine.OnTurn = w.onTurn
	}
	s.Pipeline.Interface.Bind(w.machine, s.Slots, s.Bindings)
	w.bindAccumulators()
	return w
}

func signed(x [3]uint32) [3]int32 { return [3]int32{int32(x[0]), int32(x[1]), int32(x[2])} }

func (w *worker) release() {
	idle := &w.schedule.idle
	w.schedule, w.batch = nil, nil
	idle.Put(w)
}

func (w *worker) awaitTurn() error { return w.batch.turns.Wait(w.thread) }

func (w *worker) runJob(ctx context.Context, job int) error {
	s := w.schedule
	first := job * s.perJob
	for run := first; run < first+min(s.perJob, s.runs-first); run++ {
		row, x := uint32(run/s.rowRuns), run%s.rowRuns*s.perRun
		groups := min(s.perRun, s.rowGroups-x)
		w.params.firstGroup = signed([3]uint32{uint32(x), row % s.Groups[1], row / s.Groups[1]})
		w.params.runGroups = int32(groups)
		clear(w.memory[:groups*s.groupBytes])
		if err := w.machine.Run(ctx, s.runLength(groups)); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return w.replayLogs()
}
