// Package abandon stops waiting for work that cannot be stopped, such as a read from a pipe that nobody writes to.
package abandon

import (
	"context"
	"time"
)

// grace is how long work has to notice that its context is done, and to clean up.
const grace = 500 * time.Millisecond

// WhenDone returns the result of work, or the cause of ctx if work is still running shortly after ctx is done.
// In that case work goes on in the background, so the caller must not touch what it uses.
func WhenDone(ctx context.Context, work func() error) error {
	if ctx.Done() == nil {
		return work()
	}
	result := make(chan error, 1)
	go func() { result <- work() }()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-result:
		return err
	case <-time.After(grace):
		return context.Cause(ctx)
	}
}
