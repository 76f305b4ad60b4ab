package workers

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// A helperPool is the worker pool: it lends goroutines, its helpers, to the parallel loops that want more threads.
// Helpers start on demand and exit after a short idle time, so an idle process has none.
type helperPool struct {
	mu      sync.Mutex
	loops   []*loop // the open loops, which want more helpers, oldest first
	helpers int     // running
	idle    int     // of those, the ones that are looking for a loop
	asleep  int     // callers asleep in close; each frees a CPU for one more helper

	hasLoops atomic.Bool // lets idle helpers poll without the mutex
}

var pool helperPool

// open invites helpers to a loop.
func (p *helperPool) open(l *loop) {
	l.cpus.Store(currentCPU())
	p.mu.Lock()
	defer p.mu.Unlock()
	l.joined = 1
	p.loops = append(p.loops, l)
	p.hasLoops.Store(true)
	p.recruit()
	if p.idle > 0 {
		l.yieldsLeft, l.lastYield = maxYields, time.Now()
	}
}

// recruit starts helpers for the open loops, while there are CPUs for them. A loop that asks for more threads
// than there are CPUs gets them.
func (p *helperPool) recruit() {
	wanted, limit := 0, Threads(0)
	for _, l := range p.loops {
		wanted += l.threads - l.joined
		limit = max(limit, l.threads)
	}
	for p.idle < wanted && p.helpers < limit-1+p.asleep {
		p.helpers++
		p.idle++
		go help()
	}
}

// close waits until the helpers have left a loop, all of whose jobs have been handed out. If the caller has to sleep
// for that, the pool may start another helper on its CPU.
func (p *helperPool) close(l *loop) {
	p.mu.Lock()
	p.withdraw(l)
	p.mu.Unlock()
	if !spinUntil(l.helping.TryLock, runtime.Gosched) {
		p.addAsleep(1)
		l.helping.Lock()
		p.addAsleep(-1)
	}
	l.helping.Unlock()
}

func (p *helperPool) addAsleep(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.asleep += n
	p.recruit()
}

// withdraw lets no more helpers join a loop.
func (p *helperPool) withdraw(l *loop) {
	p.loops = slices.DeleteFunc(p.loops, func(open *loop) bool { return open == l })
	p.hasLoops.Store(len(p.loops) > 0)
}

// help is a helper's main loop. It joins one parallel loop after another, and exits when none opens for a while.
func help() {
	for {
		invited := spinUntil(pool.hasLoops.Load, giveWay)
		l, worker := pool.join(!invited)
		switch {
		case l != nil:
			l.claimCPU()
			l.work(worker)
			pool.leave(l)
		case !invited:
			return
		}
	}
}

// join makes an idle helper a worker of the oldest open loop. If there is none it returns nil, and with
// orRetire the helper has then left the pool.
func (p *helperPool) join(orRetire bool) (l *loop, worker int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.loops) == 0 {
		if orRetire {
			p.idle--
			p.helpers--
		}
		return nil, 0
	}
	l = p.loops[0]
	worker = l.joined
	l.joined++
	if l.joined == l.threads {
		p.withdraw(l)
	}
	l.helping.RLock()
	p.idle--
	return l, worker
}

// leave makes a helper idle again, once its loop has no more jobs.
func (p *helperPool) leave(l *loop) {
	p.mu.Lock()
	p.withdraw(l)
	p.idle++
	p.mu.Unlock()
	l.helping.RUnlock()
}

// A thread spins for about as long as waking it from sleep would take. maxSpinRounds bounds the wait on systems whose
// clock is too coarse to measure that.
const (
	spinTime      = 60 * time.Microsecond
	maxSpinRounds = 512
)

// spinUntil polls ready for a short time, and reports whether it became true. It calls pause between rounds.
func spinUntil(ready func() bool, pause func()) bool {
	const pollsPerRound = 256
	if ready() {
		return true
	}
	start := time.Now()
	for round := 0; round < maxSpinRounds && time.Since(start) < spinTime; round++ {
		for range pollsPerRound {
			if ready() {
				return true
			}
		}
		pause()
	}
	return ready()
}

// giveWay lets any goroutine or thread with work have the CPU, such as one of the program that is using the driver.
// Only idle helpers do so. A worker that others will wait for could lose the CPU for a whole time slice.
func giveWay() {
	runtime.Gosched()
	yieldCPU()
}
