package workers

import "context"

// A Pool is a number of threads, for several calls of For.
type Pool struct{ threads int }

// NewPool returns a pool of Threads(threads) workers.
func NewPool(threads int) *Pool { return &Pool{Threads(threads)} }

// Threads returns the number of workers.
func (p *Pool) Threads() int { return p.threads }

// Run is [For].
func (p *Pool) Run(ctx context.Context, count int, job Job) error {
	return For(ctx, p.threads, count, job)
}

// Close does nothing.
func (*Pool) Close() {}
