package workers

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestEveryJobRunsOnceOnAnIdleWorker(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		inUse := make([]atomic.Bool, threads)
		for count := range 200 {
			runs := make([]int, count)
			err := For(t.Context(), threads, count, func(worker, i int) error {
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
			done.Add(1)
			if worker >= threads {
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

func helpersAlive() int {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	return pool.helpers
}

func awaitNoHelpers(t *testing.T) {
	t.Helper()
	for start := time.Now(); helpersAlive() > 0; time.Sleep(time.Millisecond) {
		if time.Since(start) > 30*time.Second {
			t.Fatal("helpers outlive their work")
		}
	}
}

func TestNestedAndConcurrentLoopsShareTheHelpers(t *testing.T) {
	const callers, outer, inner = 4, 8, 50
	var done atomic.Int32
	var group sync.WaitGroup
	for range callers {
		group.Go(func() {
			err := For(t.Context(), 0, outer, func(_, _ int) error {
				return For(t.Context(), 0, inner, func(_, _ int) error { done.Add(1); return nil })
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if done.Load() != callers*outer*inner {
		t.Errorf("%d jobs ran", done.Load())
	}
	awaitNoHelpers(t)
}

func TestBusyHelpersAreNotAddedTo(t *testing.T) {
	awaitNoHelpers(t)
	threads := max(Threads(0), 2)
	var arrived, finished sync.WaitGroup
	arrived.Add(threads)
	finished.Add(threads)
	err := For(t.Context(), threads, threads, func(_, _ int) error {
		arrived.Done()
		arrived.Wait()
		defer finished.Wait()
		defer finished.Done()
		return For(t.Context(), threads, 100, func(worker, _ int) error {
			if worker != 0 {
				return errors.New("a helper joined though every CPU was busy")
			}
			runtime.Gosched()
			return nil
		})
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestTurnsComeInOrder(t *testing.T) {
	var turns Turns
	for _, threads := range []int{1, 2, 5} {
		var got, want []int
		asks := func(i int) bool { return i%7 != 3 && i%5 != 0 }
		for i := range 500 {
			if asks(i) {
				want = append(want, i)
			}
		}
		err := turns.For(t.Context(), threads, 500, func(worker, i int) error {
			if i%100 == 0 {
				time.Sleep(time.Millisecond) // so that others fall asleep
			}
			if !asks(i) {
				return nil
			}
			err := turns.Wait(worker)
			got = append(got, i)
			if i%2 == 0 {
				turns.Pass(worker)
			}
			return err
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%d threads: got %v and the order %v", threads, err, got)
		}
	}
}

func TestFailureReleasesWaitingJobs(t *testing.T) {
	broken := errors.New("broken")
	tests := map[string]func(cancel func()) error{
		"error":        func(func()) error { return broken },
		"panic":        func(func()) error { panic(broken) },
		"cancellation": func(cancel func()) error { cancel(); return context.Canceled },
	}
	for name, fail := range tests {
		ctx, cancel := context.WithCancel(t.Context())
		var turns Turns
		last := -1
		err := turns.For(ctx, 4, 1000, func(worker, i int) error {
			if err := turns.Wait(worker); err != nil {
				return err
			}
			last = i
			if i == 20 {
				return fail(cancel)
			}
			return nil
		})
		cancel()
		if err == nil || errors.Is(err, errEarlierJobFailed) || last != 20 {
			t.Errorf("%s: got %v after job %d", name, err, last)
		}
	}
}

func TestRecordingKeepsOuterLoops(t *testing.T) {
	r, err := Record(func() error {
		return For(t.Context(), 16, 5, func(_, _ int) error {
			return For(t.Context(), 16, 3, func(_, _ int) error { return nil })
		})
	})
	if err != nil || len(r.Loops) != 1 || len(r.Loops[0].Jobs) != 5 || r.Loops[0].Threads != 5 {
		t.Errorf("got %+v and %v", r, err)
	}
}

func TestComputedTimes(t *testing.T) {
	free := LoopTimes{Wall: 80, Threads: 8, Jobs: slices.Repeat([]JobTimes{{Total: 10}}, 8)}
	inTurns := LoopTimes{Wall: 80, Threads: 8, Jobs: slices.Repeat([]JobTimes{{Total: 10, InTurn: 5}}, 8)}
	r := Recording{Wall: 200, Loops: []LoopTimes{free, inTurns}}
	if got := r.SerialShare(); got != (40+40)/200.0 {
		t.Errorf("the serial share is %v", got)
	}
	// Outside the loops 40, two rounds of free jobs, and eight turns after the first job's free half.
	if got := r.TimeOn(4, 1); got != 40+(20+1)+(5+40+1) {
		t.Errorf("four cores take %d", got)
	}
}

func TestQuickestPartsAreKept(t *testing.T) {
	recording := func(outside, first, second time.Duration) Recording {
		jobs := []JobTimes{{Total: first}, {Total: second}}
		return Recording{outside + first + second, []LoopTimes{{Wall: first + second, Threads: 2, Jobs: jobs}}}
	}
	r := recording(9, 10, 500)
	r.KeepQuickest(recording(3, 700, 20))
	if r.Wall != 3+10+20 || r.TimeOn(2, 0) != 3+20 {
		t.Errorf("got %+v", r)
	}
}

func BenchmarkEmptyLoop(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if err := For(b.Context(), 0, 16, func(_, _ int) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkFruitlessSpin(b *testing.B) {
	var never atomic.Bool
	for b.Loop() {
		spinUntil(never.Load, giveWay)
	}
}
