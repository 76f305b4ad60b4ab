// Package workers spreads numbered jobs over threads.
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

// A thread looks for more work for spinTime before it gives up. Waking one costs about as much.
// maxSpins ends the search where the clock stands still, as in a test with a fake one.
const spinTime, maxSpins = 200 * time.Microsecond, 1 << 12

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

// A Pool keeps its threads awake between the phases of a piece of work, and for the next piece if that comes
// at once. The goroutine that calls Run is worker 0; helpers start when a phase needs them, and end by
// themselves when none has come for spinTime. Only one goroutine may use a pool.
type Pool struct {
	running []*atomic.Bool // for each helper
	closed  time.Time

	// phase is odd while helpers may join, and the fields below do not change while any holds busy.
	phase   atomic.Uint32
	busy    sync.RWMutex
	threads int
	ctx     context.Context
	job     Job
	count   int64
	next    atomic.Int64

	mu       sync.Mutex
	err      error
	errIndex int64
}

var pools = sync.Pool{New: func() any { return new(Pool) }}

// NewPool returns a pool of Threads(threads) workers. Close it.
func NewPool(threads int) *Pool {
	p := pools.Get().(*Pool)
	// Helpers must not serve a caller with another clock: that is in another of a test's synctest bubbles.
	if len(p.running) > 0 {
		if idle := time.Since(p.closed); idle <= 0 || idle > time.Second {
			p = new(Pool)
		}
	}
	p.threads = Threads(threads)
	return p
}

// Threads returns the number of workers.
func (p *Pool) Threads() int { return p.threads }

// Run hands out jobs 0 to count-1 in ascending order and waits for them. After a failure, or once ctx is
// done, no more begin, and the error with the lowest index is returned. A job's panic becomes a
// [*PanicError]. Run allocates nothing while the helpers are awake.
func (p *Pool) Run(ctx context.Context, count int, job Job) error {
	p.ctx, p.job, p.count, p.err = ctx, job, int64(count), nil
	p.next.Store(0)
	helpers := min(p.threads, count) - 1
	if helpers <= 0 {
		p.work(0)
		return p.err
	}
	p.phase.Add(1)
	for len(p.running) < helpers {
		p.running = append(p.running, new(atomic.Bool))
	}
	for i, running := range p.running[:helpers] {
		if running.CompareAndSwap(false, true) {
			go p.help(i+1, running)
		}
	}
	p.work(0)
	p.phase.Add(1)
	if !spinUntil(p.busy.TryLock) {
		p.busy.Lock()
	}
	defer p.busy.Unlock()
	return p.err
}

// Close gives the pool up.
func (p *Pool) Close() {
	if p.ctx, p.job, p.err = nil, nil, nil; len(p.running) > 0 {
		p.closed = time.Now()
	}
	pools.Put(p)
}

func (p *Pool) help(worker int, running *atomic.Bool) {
	ReserveStack()
	var done uint32
	called := func() bool { now := p.phase.Load(); return now&1 == 1 && now != done }
	for {
		if !spinUntil(called) {
			// A phase that began just now has found this helper running, and started none.
			if running.Store(false); !called() || !running.CompareAndSwap(false, true) {
				return
			}
		}
		p.busy.RLock()
		done = p.phase.Load()
		surplus := done&1 == 1 && worker >= p.threads // left from a wider run
		if done&1 == 1 && !surplus {
			p.work(worker)
		}
		if p.busy.RUnlock(); surplus {
			running.Store(false)
			return
		}
	}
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

// spinUntil reports whether ready held within spinTime.
func spinUntil(ready func() bool) bool {
	if ready() {
		return true
	}
	for start, spins := time.Now(), 0; time.Since(start) < spinTime && spins < maxSpins; spins++ {
		for range 64 {
			if ready() {
				return true
			}
		}
		runtime.Gosched()
		yieldCPU()
	}
	return false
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
