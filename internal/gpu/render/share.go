package render

import (
	"math"
	"sync"
	"sync/atomic"
)

// A share is the jobs that one worker does first, since their memory is likely in its cache.
type share struct {
	jobs []int32
	next atomic.Int32
	_    [64]byte // keeps each counter in a cache line of its own
}

func (s *share) add(job int) { s.jobs = append(s.jobs, int32(job)) }

// A failure is the error of the lowest job that has failed. Lower jobs still run, so timing does not choose it.
type failure struct {
	mu  sync.Mutex
	job atomic.Int32
	err error
}

func (f *failure) note(job int32, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if job < f.job.Load() {
		f.job.Store(job)
		f.err = err
	}
}

// runShares runs and empties the pass's shares. A worker that has done its own helps with the others.
func (p *pass) runShares(do func(w *worker, job int) error) error {
	p.do = do
	p.failure.job.Store(math.MaxInt32)
	jobs := 0
	for i := range p.shares {
		jobs += len(p.shares[i].jobs)
	}
	if err := p.pool.Run(p.ctx, min(jobs, len(p.shares)), p.workOnShares); err != nil {
		return err
	}
	for i := range p.shares {
		p.shares[i].jobs = p.shares[i].jobs[:0]
		p.shares[i].next.Store(0)
	}
	return p.failure.err
}

func (p *pass) workOnShares(number, _ int) error {
	w := p.worker(number)
	for i := range p.shares {
		s := &p.shares[(number+i)%len(p.shares)]
		for next := int(s.next.Add(1)); next <= len(s.jobs); next = int(s.next.Add(1)) {
			if err := p.ctx.Err(); err != nil {
				return err
			}
			if job := s.jobs[next-1]; job < p.failure.job.Load() {
				if err := p.do(w, int(job)); err != nil {
					p.failure.note(job, err)
				}
			}
		}
	}
	return nil
}
