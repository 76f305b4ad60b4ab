package compute

import (
	"context"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
)

// maxBatch is how many dispatches may overlap.
const maxBatch = 64

// A Batch gathers dispatches that have no barrier between them, and runs their workgroups as one loop. So no thread
// idles while the last workgroups of one finish, and many small dispatches fill the CPUs as one large would.
type Batch struct {
	ctx     context.Context
	threads int
	debug   *program.Cache

	schedules []schedule
	jobs      int
	work      float64   // of all schedules
	active    []*worker // the worker that each thread is using, or nil
	turns     workers.Turns
	job       workers.Job // runJob, bound once so that a loop allocates nothing
}

var idleBatches = sync.Pool{New: func() any {
	b := new(Batch)
	b.job = b.runJob
	return b
}}

// NewBatch returns an empty batch. debug, if set, is a cache whose programs report to its log.
// Close it when it is done with.
func NewBatch(ctx context.Context, threads int, debug *program.Cache) *Batch {
	b := idleBatches.Get().(*Batch)
	b.ctx, b.threads, b.debug = ctx, workers.Threads(threads), debug
	return b
}

// Close drops the dispatches that have not run.
func (b *Batch) Close() {
	b.clear()
	b.ctx, b.debug = nil, nil
	idleBatches.Put(b)
}

func (b *Batch) clear() {
	clear(b.schedules)
	b.schedules, b.jobs, b.work = b.schedules[:0], 0, 0
}

// Add adds a dispatch, and may run it and the earlier ones.
func (b *Batch) Add(d *Dispatch) error {
	s, err := newSchedule(d, b.threads, b.debug)
	if err != nil || s.jobs == 0 {
		return err
	}
	// Turns and accumulators serve one dispatch at a time, and a debugger must see each command separately.
	alone := s.ordered || len(s.accumulators) > 0 || b.debug != nil
	if alone {
		if err := b.Run(); err != nil {
			return err
		}
	}
	s.firstJob = b.jobs
	b.schedules = append(b.schedules, s)
	b.jobs += s.jobs
	b.work += s.work
	if alone || len(b.schedules) == maxBatch || b.jobs > maxJobs/2 {
		return b.debug.Command(b.Run)
	}
	return nil
}

// Run runs the dispatches that have been added, and empties the batch.
func (b *Batch) Run() (err error) {
	if len(b.schedules) == 0 {
		return nil
	}
	defer b.clear()
	first, threads := &b.schedules[0], min(b.threads, b.jobs)
	if first.isChecked {
		b.debug.Log.Dispatch(diagnose.Grid{Base: first.Base, Groups: first.Groups, Size: first.size})
	}
	if b.work < minParallelWork || first.mostlyReplays || first.needsOneThread || !first.canShareAccumulators() {
		threads = 1
	}
	b.active = slices.Grow(b.active[:0], threads)[:threads]
	if (first.ordered || first.isChecked) && threads > 1 {
		err = b.turns.For(b.ctx, threads, b.jobs, b.job)
	} else {
		err = workers.For(b.ctx, threads, b.jobs, b.job)
	}
	if err == nil {
		err = first.mergePrivateCopies(b.ctx, b.active)
	}
	for i, w := range b.active {
		// After a failure, a worker may hold atomics that were never applied.
		if w != nil && (err == nil || len(first.accumulators) == 0) {
			w.release()
		}
		b.active[i] = nil
	}
	return err
}

func (b *Batch) runJob(thread, job int) error {
	at, found := slices.BinarySearchFunc(b.schedules, job, func(s schedule, job int) int { return s.firstJob - job })
	if !found {
		at--
	}
	s, w := &b.schedules[at], b.active[thread]
	if w == nil || w.schedule != s {
		if w != nil {
			w.release()
		}
		w = s.takeWorker(b, thread)
		b.active[thread] = w
	}
	return s.Explain(w.runJob(b.ctx, job-s.firstJob))
}
