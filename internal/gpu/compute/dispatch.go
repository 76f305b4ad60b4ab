package compute

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

const (
	jobsPerThread  = 16 // enough to balance the load when workgroups take unequal times
	turnsPerThread = 4  // the same for jobs that take turns: fewer, since passing a turn costs time
	maxRunsPerJob  = 16 // at most
	maxRunsPerLog  = 4  // at most, in a job that logs atomics
	maxGroups      = math.MaxInt32
	maxJobs        = 1 << 30

	// Work is in machine instructions, as interp.Kernel.Cost guesses them.
	minJobWork       = 4_000  // amortises handing out a job
	minParallelWork  = 40_000 // amortises waking a helper
	minWorkPerLogged = 30     // for each logged atomic; amortises moving the log to another CPU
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
	work             float64 // infinite if loops make it unknown
	groupsPerRow     int
	groupsPerRun     int
	runsPerRow, runs int
	runsPerJob       int
	firstJob, jobs   int // in the batch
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
	s.groupsPerRow = int(x)
	if s.folded {
		s.groupsPerRow = total
	}
	jobs := 1
	switch {
	case threads == 1 || s.needsOneThread:
	case s.takesTurns:
		jobs = threads * turnsPerThread
	default:
		jobs = int(max(min(float64(threads*jobsPerThread), s.work/minJobWork), 1))
	}
	groupsPerStrip := ceil.Div(ir.MaxWidth, s.stride)
	groupsPerJob := max(total/jobs, groupsPerStrip)
	if debug != nil { // the order of reports must not depend on the threads
		groupsPerJob = max(total, groupsPerStrip)
	}
	s.groupsPerRun = ceil.Multiple(min(s.runGroups, groupsPerJob), s.interleaved)
	s.runsPerRow = ceil.Div(s.groupsPerRow, s.groupsPerRun)
	s.runs = s.runsPerRow * (total / s.groupsPerRow)
	s.runsPerJob = max(min(s.runs/jobs, maxRunsPerJob), 1)
	switch {
	case s.takesTurns && threads > 1 && !s.needsOneThread: // a job keeps the turn until it ends, so a second run would be serial
		s.runsPerJob = 1
	case s.replay != nil: // a job's atomics should fit its log
		s.runsPerJob = min(s.runsPerJob, maxRunsPerLog)
	}
	s.runsPerJob = max(s.runsPerJob, ceil.Div(s.runs, maxJobs/2))
	s.jobs = ceil.Div(s.runs, s.runsPerJob)
	return s, nil
}

// A worker is the state with which one thread runs a variant.
type worker struct {
	machine      *interp.Machine
	memory       []byte // of the workgroups
	accumulators []accumulatorState
	handler      *diagnose.Handler // nil unless the program is instrumented
	params       params
	onTurn       func() error // awaitTurn, bound once

	// These are set from takeWorker until release.
	schedule *schedule
	batch    *Batch
	thread   int

	_ [64]byte // padding against false sharing
}

func (v *variant) newWorker() *worker {
	w := &worker{machine: v.NewMachine(), memory: make([]byte, v.groups*v.groupBytes)}
	w.accumulators = make([]accumulatorState, len(v.accumulators))
	w.onTurn = w.awaitTurn
	v.paramSlot.Bind(w.machine, &w.params)
	w.machine.Bind(v.memorySlot, w.memory)
	w.handler = v.Listen(w.machine)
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
	if len(b.active) > 1 {
		w.params.isShared = 1
		w.machine.OnTurn = w.onTurn
	}
	if w.handler != nil {
		w.handler.AwaitTurn = w.machine.OnTurn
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
	err := w.runWorkgroups(ctx, job)
	return cmp.Or(err, w.handler.EndJob())
}

func (w *worker) runWorkgroups(ctx context.Context, job int) error {
	s := w.schedule
	first := job * s.runsPerJob
	for run := first; run < first+min(s.runsPerJob, s.runs-first); run++ {
		row := uint32(run / s.runsPerRow)
		x := run % s.runsPerRow * s.groupsPerRun
		groups := min(s.groupsPerRun, s.groupsPerRow-x)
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
