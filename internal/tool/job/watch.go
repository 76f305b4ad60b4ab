package job

import (
	"context"
	"time"
)

// pollInterval is short beside a compiler's run, and long enough for the polling to cost next to nothing.
const pollInterval = 20 * time.Millisecond

// A Supervisor calls run, and reports how it went.
type Supervisor func(ctx context.Context, run func(context.Context) error)

// Watch runs a job, and again whenever a file that it read changes, until ctx is done. A change ends a run that is
// under way.
func Watch(ctx context.Context, s *Spec, console Console, supervise Supervisor) {
	for ctx.Err() == nil {
		shared := &session{Console: console, files: new(fileSet)}
		running, stop := context.WithCancel(ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			supervise(running, func(ctx context.Context) error { return withRemedy(run(ctx, s, shared)) })
		}()
		changed := shared.files.awaitChange(ctx)
		stop()
		<-done
		if changed != "" {
			console.note("%s changed", changed)
		}
	}
}

// awaitChange returns the file that changed, or "" if ctx is done first.
func (s *fileSet) awaitChange(ctx context.Context) string {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return ""
		case <-ticker.C:
		}
		if path := s.changed(); path != "" {
			return path
		}
	}
}
