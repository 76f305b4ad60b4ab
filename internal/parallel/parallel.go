// Package parallel spreads numbered jobs over threads.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long a thread looks for more work before it sleeps. Waking one costs about as much.
const spinTime = 100 * time.Microsecond

// A Job does the work numbered index. No two jobs run at once with the same worker, which is below the
// number of threads.
type Job func(worker, index int) error

// Threads returns n, or the number of CPUs that the program may use if n is not positive.
func Threads(n int) int {
	if n <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return n
}

// For runs jobs 0 to count-1 on a pool of its own. See [Pool.Run].
func For(ctx context.Context, threads, count int, job Job) error {
	p := NewPool(threads)
	defer p.Close()
	return p.Run(ctx, count, job)
}

// A Pool keeps its threads awake between the phases of one piece of work. The goroutine that calls Run
// is worker 0; others start when a phase first needs them. Only one goroutine may use a pool.
type Pool struct {
	threads int
	wake    []chan struct{} // one for each started goroutine
	exited  sync.WaitGroup
	idle    chan struct{}

	// phase is odd while workers may join, and the fields below do not change while any is busy.
	phase   atomic.Uint32
	busy    atomic.Int32
	closing atomic.Bool
	ctx     context.Context
	job     Job
	count   int64
	next    atomic.Int64

	mu       sync.Mutex
	err      error
	errIndex int64
}

// NewPool returns a pool of Threads(threads) workers. Close it.
func NewPool(threads int) *Pool {
	return &Pool{threads: Threads(threads), idle: make(chan struct{}, 1)}
}

// Threads returns the number of workers.
func (p *Pool) Threads() int { return p.threads }

// Run hands out jobs 0 to count-1 in ascending order and waits for them. After a failure, or once ctx is
// done, no more begin, and the error with the lowest index is returned. A job's panic becomes a
// [*PanicError]. Run allocates nothing once the workers have started.
func (p *Pool) Run(ctx context.Context, count int, job Job) error {
	p.ctx, p.job, p.count, p.err = ctx, job, int64(count), nil
	p.next.Store(0)
	helpers := min(p.threads, count) - 1
	if helpers <= 0 {
		p.work(0)
		return p.err
	}
	p.phase.Add(1)
	for i := range helpers {
		if i == len(p.wake) {
			p.start()
		}
		signal(p.wake[i])
	}
	p.work(0)
	p.phase.Add(1)
	await(p.idle, func() bool { return p.busy.Load() == 0 })
	return p.err
}

// Close ends the pool's goroutines and waits for them.
func (p *Pool) Close() {
	p.closing.Store(true)
	for _, c := range p.wake {
		signal(c)
	}
	p.exited.Wait()
}

func (p *Pool) start() {
	wake := make(chan struct{}, 1)
	p.wake = append(p.wake, wake)
	worker := len(p.wake)
	p.exited.Go(func() {
		var done uint32
		for {
			await(wake, func() bool { now := p.phase.Load(); return now&1 == 1 && now != done || p.closing.Load() })
			if p.closing.Load() {
				return
			}
			p.busy.Add(1)
			if done = p.phase.Load(); done&1 == 1 {
				p.work(worker)
			}
			if p.busy.Add(-1) == 0 {
				signal(p.idle)
			}
		}
	})
}

func (p *Pool) work(worker int) {
	var index int64
	defer func() {
		if cause := recover(); cause != nil {
			p.fail(index, NewPanicError(cause))
		}
	}()
	for {
		if index = p.next.Add(1) - 1; index >= p.count {
			return
		}
		err := p.ctx.Err()
		if err == nil {
			err = p.job(worker, int(index))
		}
		if err != nil {
			p.fail(index, err)
		}
	}
}

func (p *Pool) fail(index int64, err error) {
	p.next.Store(p.count)
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil || index < p.errIndex {
		p.err, p.errIndex = err, index
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// await returns once ready holds. Whoever makes it hold signals c afterwards.
func await(c chan struct{}, ready func() bool) {
	if ready() {
		return
	}
	for start := time.Now(); time.Since(start) < spinTime; runtime.Gosched() {
		for range 64 {
			if ready() {
				return
			}
		}
	}
	for !ready() {
		<-c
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
