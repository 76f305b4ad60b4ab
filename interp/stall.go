package interp

import (
	"context"
	"fmt"
	"time"
)

type stallKey struct{}

// WithStallLimit returns a context in which one run of a machine fails once it has looped for longer than limit.
// A run is a few workgroups or a batch of fragments, so this stops an endless shader and spares a large job.
func WithStallLimit(ctx context.Context, limit time.Duration) context.Context {
	return context.WithValue(ctx, stallKey{}, limit)
}

// A StallError says that a run has passed the limit of WithStallLimit.
type StallError struct {
	Site  uint32 // as given to ir.Builder.CountIteration
	Limit time.Duration
}

func (e *StallError) Error() string { return fmt.Sprintf("a loop has not ended after %v", e.Limit) }

// A stallClock times one run, from its first poll.
type stallClock struct {
	lastPoll time.Time
	elapsed  time.Duration
}

// poll reports why a run that is in a loop must end, if it must.
func (m *Machine) poll(site uint32) error {
	limit, isLimited := m.ctx.Value(stallKey{}).(time.Duration)
	if !isLimited {
		return m.ctx.Err()
	}
	// Polls come many times a millisecond. In a long gap the process was stopped, or waiting for its turn.
	const longestGap = 250 * time.Millisecond
	now := time.Now()
	if !m.stall.lastPoll.IsZero() {
		m.stall.elapsed += min(now.Sub(m.stall.lastPoll), longestGap)
	}
	m.stall.lastPoll = now
	if m.stall.elapsed > limit {
		return &StallError{site, limit}
	}
	return m.ctx.Err()
}
