package amber

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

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

// Find lists the given files, and the .amber files under the given folders in lexical order, each once.
func Find(paths []string) ([]string, error) {
	var scripts []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := findUnder(path)
		if err != nil {
			return nil, err
		}
		for _, script := range found {
			if !seen[script] {
				scripts, seen[script] = append(scripts, script), true
			}
		}
	}
	return scripts, nil
}

func findUnder(root string) (scripts []string, err error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{filepath.Clean(root)}, err
	}
	// The separator makes the walk follow a root that is a link.
	err = filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".amber") {
			scripts = append(scripts, path)
		}
		return err
	})
	if err == nil && len(scripts) == 0 {
		err = fmt.Errorf("%s holds no .amber files", root)
	}
	return scripts, err
}

// RunAll runs scripts in parallel, on as many threads as options.Pipeline allows. It calls report with each
// result, one at a time and in the order of the paths. A limit above zero fails a script that takes longer.
func RunAll(ctx context.Context, paths []string, options Options, limit time.Duration, report func(Result)) ([]Result, error) {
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
		for results[i] = result; reported < len(results) && results[reported].Path != ""; reported++ {
			report(results[reported])
		}
		return nil
	})
	return results[:reported], err
}

func runTimed(ctx context.Context, path string, options Options, limit time.Duration) (result Result) {
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the script ran past the timeout of %v", limit))
		defer cancel()
	}
	start := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			result.Err = fmt.Errorf("%s: %w", path, workers.NewPanicError(cause))
		}
		result.Path, result.Elapsed = path, time.Since(start)
	}()
	return Result{Err: Run(ctx, path, options)}
}
