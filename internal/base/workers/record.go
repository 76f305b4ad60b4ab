package workers

import (
	"slices"
	"sync/atomic"
	"time"
)

// A Recording is a profile of work that ran on one thread, from which [Recording.TimeOn] predicts its time on many.
type Recording struct {
	Wall  time.Duration
	Loops []LoopTimes
}

// LoopTimes are the times of one call of For. A loop inside a job counts as part of that job.
type LoopTimes struct {
	Wall    time.Duration
	Threads int // the most that it could have used
	Jobs    []JobTimes
}

// JobTimes are the times of one job.
type JobTimes struct {
	Total  time.Duration
	InTurn time.Duration // the part after Turns.Wait
}

// recorder is set during Record.
var recorder atomic.Pointer[recording]

type recording struct {
	Recording
	current  atomic.Pointer[loop]  // being timed
	turns    atomic.Pointer[Turns] // of the current loop
	turnTime time.Time             // when the current job first called Wait
}

// Record times the loops of work. Meanwhile all loops of the process run on their callers alone, so that no job
// disturbs another: give work the number of threads for which it should cut its jobs, however few CPUs there are.
func Record(work func() error) (Recording, error) {
	r := new(recording)
	recorder.Store(r)
	defer recorder.Store(nil)
	start := time.Now()
	err := work()
	r.Wall = time.Since(start)
	return r.Recording, err
}

func (r *recording) run(l *loop) {
	if !r.current.CompareAndSwap(nil, l) {
		l.work(0)
		return
	}
	defer r.current.Store(nil)
	r.turns.Store(l.turns)
	times := LoopTimes{Threads: l.threads, Jobs: make([]JobTimes, l.count)}
	job := l.job
	l.job = func(worker, index int) error {
		r.turnTime = time.Time{}
		start := time.Now()
		err := job(worker, index)
		end := time.Now()
		times.Jobs[index].Total = end.Sub(start)
		if !r.turnTime.IsZero() {
			times.Jobs[index].InTurn = end.Sub(r.turnTime)
		}
		return err
	}
	start := time.Now()
	l.work(0)
	times.Wall = time.Since(start)
	r.Loops = append(r.Loops, times)
}

func (r *recording) noteTurn(t *Turns) {
	if r.turns.Load() == t && r.turnTime.IsZero() {
		r.turnTime = time.Now()
	}
}

// KeepQuickest merges in another recording of the same work, keeping the shorter time of each job. That removes the
// time lost to other programs. It ignores a recording whose loops differ.
func (r *Recording) KeepQuickest(other Recording) {
	if !slices.EqualFunc(r.Loops, other.Loops, func(a, b LoopTimes) bool { return len(a.Jobs) == len(b.Jobs) }) {
		return
	}
	r.Wall = min(r.outsideLoops(), other.outsideLoops())
	for i, theirs := range other.Loops {
		ours := &r.Loops[i]
		ours.Wall = 0
		for k, job := range theirs.Jobs {
			if job.Total < ours.Jobs[k].Total {
				ours.Jobs[k] = job
			}
			ours.Wall += ours.Jobs[k].Total
		}
		r.Wall += ours.Wall
	}
}

func (r *Recording) outsideLoops() time.Duration {
	outside := r.Wall
	for _, l := range r.Loops {
		outside -= l.Wall
	}
	return outside
}

// SerialShare returns the part of the time that no number of threads shortens: that outside loops, in loops
// of one thread, and in jobs that hold the turn.
func (r *Recording) SerialShare() float64 {
	serial := r.Wall
	for _, l := range r.Loops {
		if l.Threads == 1 {
			continue
		}
		serial -= l.Wall
		for _, job := range l.Jobs {
			serial += job.InTurn
		}
	}
	return float64(serial) / float64(r.Wall)
}

// ForkJoinCost is a generous allowance for handing a loop to many threads and collecting them.
const ForkJoinCost = 10 * time.Microsecond

// TimeOn predicts how long the work would take on that many cores, if each job took as long as it did alone. Handing a
// loop to helpers and collecting them costs forkJoin.
func (r *Recording) TimeOn(cores int, forkJoin time.Duration) time.Duration {
	total := r.Wall
	for _, l := range r.Loops {
		if threads := min(cores, l.Threads); threads > 1 {
			total += l.timeOn(threads) + forkJoin - l.Wall
		}
	}
	return total
}

// timeOn gives each job to the worker that is free first, as For does.
func (l *LoopTimes) timeOn(threads int) time.Duration {
	freeAt := make([]time.Duration, threads)
	var allEnded time.Duration // when the last of the jobs so far ends
	for _, job := range l.Jobs {
		worker := slices.Index(freeAt, slices.Min(freeAt))
		end := freeAt[worker] + job.Total
		if job.InTurn > 0 {
			end = max(end, allEnded+job.InTurn)
		}
		freeAt[worker] = end
		allEnded = max(allEnded, end)
	}
	return allEnded
}
