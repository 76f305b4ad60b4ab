// Package workers spreads numbered jobs over the threads of one pool, which the whole process shares.
package workers

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// A Job does the work numbered index. No two jobs of a loop run at once with the same worker, which is below
// the loop's number of threads.
type Job func(worker, index int) error

// Threads returns n, or the number of CPUs that the program may use if n is not positive.
func Threads(n int) int {
	if n <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return n
}

// For hands out jobs 0 to count-1 in ascending order to at most Threads(threads) workers, and waits for them.
// The caller is worker 0, and the pool's helpers join as they come free. So a job may wait for an earlier one,
// but never for a later one.
//
// After a failure, or once ctx is done, no more jobs begin, and the error with the lowest index is returned.
// A job's panic becomes a [*PanicError]. For may be called from many goroutines at once, and from inside a job.
// It allocates nothing.
func For(ctx context.Context, threads, count int, job Job) error {
	return run(ctx, threads, count, job, nil)
}

// A loop is one call of For.
type loop struct {
	ctx     context.Context
	job     Job
	turns   *Turns // may be nil
	count   int64
	threads int

	joined  int          // workers so far; the pool's mutex guards it
	helping sync.RWMutex // each helper holds a read lock, so Lock waits for all of them

	cpus       atomic.Uint64 // a cpuSet of those that workers were on when they joined
	yieldsLeft int           // the caller's; see yieldToHelpers
	lastYield  time.Time

	_    cacheLine
	next atomic.Int64
	_    cacheLine

	mu       sync.Mutex
	err      error
	errIndex int64
}

// A cacheLine is padding against false sharing.
type cacheLine [64]byte

var idleLoops = sync.Pool{New: func() any { return new(loop) }}

func run(ctx context.Context, threads, count int, job Job, turns *Turns) error {
	l := idleLoops.Get().(*loop) //nolint:forcetypeassert // it holds nothing else
	l.ctx, l.job, l.turns = ctx, job, turns
	l.count, l.threads = int64(count), max(min(Threads(threads), count), 1)
	l.next.Store(0)
	l.yieldsLeft = 0
	if turns != nil {
		turns.reset(l.threads)
	}
	r := recorder.Load()
	switch {
	case r != nil:
		r.run(l)
	case l.threads == 1:
		l.work(0)
	default:
		pool.open(l)
		l.work(0)
		pool.close(l)
	}
	err := l.err
	l.ctx, l.job, l.turns, l.err = nil, nil, nil, nil
	idleLoops.Put(l)
	return err
}

// work does jobs until none is left.
func (l *loop) work(worker int) {
	var index int64
	defer func() {
		if cause := recover(); cause != nil {
			l.fail(index, NewPanicError(cause))
		}
		if l.turns != nil {
			l.turns.Pass(worker)
		}
	}()
	for {
		if worker == 0 {
			l.yieldToHelpers()
		}
		index = l.take(worker)
		if index >= l.count {
			return
		}
		err := l.ctx.Err()
		if err == nil {
			err = l.job(worker, int(index))
		}
		if err != nil {
			l.fail(index, err)
		}
	}
}

// take returns the index of a worker's next job.
func (l *loop) take(worker int) int64 {
	if l.turns == nil {
		return l.next.Add(1) - 1
	}
	// Until the index is known, later jobs must assume that it comes before theirs.
	l.turns.setJob(worker, unknownJob)
	index := l.next.Add(1) - 1
	l.turns.setJob(worker, index)
	return index
}

func (l *loop) fail(index int64, err error) {
	l.next.Store(l.count)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err != nil && l.errIndex < index {
		return
	}
	l.err, l.errIndex = err, index
	if l.turns != nil {
		l.turns.firstFailed.Store(index)
	}
}

// A PanicError is a panic that was recovered, so that it ends one call and not the program.
type PanicError struct {
	Cause string
	Stack []byte
}

// NewPanicError records a recovered value and the current stack.
func NewPanicError(cause any) *PanicError { return &PanicError{fmt.Sprint(cause), debug.Stack()} }

func (e *PanicError) Error() string {
	return fmt.Sprintf("internal error, please report it: %s\n%s", e.Cause, e.Stack)
}
