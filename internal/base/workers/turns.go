package workers

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Turns runs a parallel loop with an ordered section: jobs start in parallel, and from their call of Wait on they run
// one at a time, in order. The zero value is ready, and may be used for one loop after another.
type Turns struct {
	progress    []progress // by worker
	firstFailed atomic.Int64

	sleepers atomic.Int32
	mu       sync.Mutex
	advanced sync.Cond // some worker has moved on to a later job
}

// A progress is the index of the job that a worker is running. Jobs are handed out in ascending order, so a job's turn
// has come when all other workers are running later ones.
type progress struct {
	job atomic.Int64
	_   cacheLine
}

const (
	unknownJob = -1 // the worker is taking its next job, and does not know the index yet
	noJob      = math.MaxInt64
)

// errEarlierJobFailed never reaches the caller of a loop, who gets the earlier job's error.
var errEarlierJobFailed = errors.New("an earlier job failed")

// For is [For] for jobs that may call Wait. A job passes its turn on when it returns, whether it waited or not.
func (t *Turns) For(ctx context.Context, threads, count int, job Job) error {
	return run(ctx, threads, count, job, t)
}

// Wait blocks a worker's job until all earlier jobs have passed their turns. It returns an error, which the job
// should return, if one of them failed or was cancelled. Calling it again costs little.
func (t *Turns) Wait(worker int) error {
	if r := recorder.Load(); r != nil {
		r.noteTurn(t)
	}
	mine := t.progress[worker].job.Load()
	for i := range t.progress {
		other := &t.progress[i].job
		isPast := func() bool { return other.Load() >= mine }
		if !spinUntil(isPast, runtime.Gosched) {
			t.sleepUntil(isPast)
		}
	}
	if t.firstFailed.Load() < mine {
		return errEarlierJobFailed
	}
	return nil
}

// Pass lets later jobs go ahead before a worker's job returns. The job must not call Wait after it.
func (t *Turns) Pass(worker int) { t.setJob(worker, noJob) }

func (t *Turns) reset(threads int) {
	t.progress = slices.Grow(t.progress[:0], threads)[:threads]
	for i := range t.progress {
		t.progress[i].job.Store(noJob)
	}
	t.firstFailed.Store(noJob)
	t.advanced.L = &t.mu
}

func (t *Turns) setJob(worker int, job int64) {
	t.progress[worker].job.Store(job)
	if job != unknownJob && t.sleepers.Load() > 0 {
		t.mu.Lock()
		t.advanced.Broadcast()
		t.mu.Unlock()
	}
}

func (t *Turns) sleepUntil(ready func() bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sleepers.Add(1)
	for !ready() {
		t.advanced.Wait()
	}
	t.sleepers.Add(-1)
}
