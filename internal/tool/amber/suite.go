package amber

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spvrun/spvrun/internal/base/abandon"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/load/frontend"
)

// Status is the outcome of a script.
type Status uint8

// The outcomes. Unsupported also covers a compiler that is not installed.
const (
	Passed Status = iota
	Failed
	Unsupported
)

func (s Status) String() string { return [...]string{"passed", "failed", "unsupported"}[s] }

// Result is what came of one script.
type Result struct {
	Path    string
	Err     error
	Elapsed time.Duration
}

// Status classifies the result.
func (r Result) Status() Status {
	_, lacksCompiler := errors.AsType[*frontend.MissingError](r.Err)
	switch {
	case r.Err == nil:
		return Passed
	case lacksCompiler, errors.Is(r.Err, errors.ErrUnsupported):
		return Unsupported
	}
	return Failed
}

// Tally counts results by their status.
func Tally(results []Result) (counts [Unsupported + 1]int) {
	for _, r := range results {
		counts[r.Status()]++
	}
	return counts
}

// RunAll runs scripts in parallel, on as many threads as options.Pipeline allows. It calls report with each
// result, one at a time and in the order of the paths. A limit above zero fails a script that takes longer.
func RunAll(
	ctx context.Context, paths []string, options Options, limit time.Duration, report func(Result),
) ([]Result, error) {
	threads := workers.Threads(options.Pipeline.Threads)
	options.Pipeline.Threads = max(threads/max(len(paths), 1), 1)
	results := make([]Result, len(paths))
	var mutex sync.Mutex
	reported := 0
	err := workers.For(ctx, threads, len(paths), func(_, i int) error {
		result := runTimed(ctx, paths[i], options, limit)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		mutex.Lock()
		defer mutex.Unlock()
		results[i] = result
		for ; reported < len(results) && results[reported].Path != ""; reported++ {
			report(results[reported])
		}
		return nil
	})
	return results[:reported], err
}

func runTimed(ctx context.Context, path string, options Options, limit time.Duration) Result {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the script ran past the timeout of %v", limit))
		defer cancel()
	}
	start := time.Now()
	err := abandon.WhenDone(ctx, func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%s: %w", path, workers.NewPanicError(cause))
			}
		}()
		return Run(ctx, path, options)
	})
	if _, located := errors.AsType[*Error](err); !located && ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return Result{path, err, time.Since(start)}
}
