package workers

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"
)

func TestEveryJobRunsOnceOnAnIdleWorker(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		p := NewPool(threads)
		inUse := make([]atomic.Bool, threads)
		for count := range 200 {
			runs := make([]int, count)
			err := p.Run(t.Context(), count, func(worker, i int) error {
				if inUse[worker].Swap(true) {
					return fmt.Errorf("worker %d runs two jobs", worker)
				}
				runs[i]++
				inUse[worker].Store(false)
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
			for i, n := range runs {
				if n != 1 {
					t.Fatalf("%d threads: job %d of %d ran %d times", threads, i, count, n)
				}
			}
		}
		p.Close()
	}
}

func TestLowestErrorWins(t *testing.T) {
	for range 100 {
		err := For(t.Context(), 4, 1000, func(_, i int) error {
			if i >= 37 {
				return fmt.Errorf("job %d", i)
			}
			return nil
		})
		if err == nil || err.Error() != "job 37" {
			t.Fatalf("got %v, want job 37", err)
		}
	}
}

func TestCancellationStopsJobs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := For(ctx, 2, 1<<30, func(_, _ int) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want cancellation", err)
	}
}

func TestPanicBecomesError(t *testing.T) {
	err := For(t.Context(), 3, 10, func(_, _ int) error { panic("oops") })
	if p, ok := errors.AsType[*PanicError](err); !ok || p.Cause != "oops" {
		t.Fatalf("got %v, want the panic", err)
	}
}

func TestHelpersOfAWiderRunStayOut(t *testing.T) {
	for _, threads := range []int{5, 2, 3, 5, 2} {
		var done atomic.Int32
		err := For(t.Context(), threads, 100, func(worker, _ int) error {
			if done.Add(1); worker >= threads {
				t.Errorf("worker %d joined a run of %d threads", worker, threads)
			}
			runtime.Gosched()
			return nil
		})
		if err != nil || done.Load() != 100 {
			t.Errorf("%d jobs ran, with the error %v", done.Load(), err)
		}
	}
}

// A bubble waits for its goroutines, its clock stands still while any runs, and others may not touch its channels.
func TestHelpersEndAndKeepToTheirBubble(t *testing.T) {
	for range 3 {
		if err := For(t.Context(), 3, 100, func(_, _ int) error { runtime.Gosched(); return nil }); err != nil {
			t.Fatal(err)
		}
		synctest.Test(t, func(t *testing.T) {
			results := make(chan error, 100)
			err := For(t.Context(), 3, cap(results), func(_, _ int) error { results <- nil; runtime.Gosched(); return nil })
			if err != nil || len(results) != cap(results) {
				t.Errorf("%d jobs ran, with the error %v", len(results), err)
			}
		})
	}
}
