package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spvrun/spvrun/internal/base/workers"
)

// A stopwatch adds up the time of some work.
type stopwatch struct{ elapsed time.Duration }

func (s *stopwatch) time(work func() error) error {
	start := now()
	err := work()
	s.elapsed += now() - start
	return err
}

// bench times further frames, and prints the result as JSON.
func (j *job) bench(ctx context.Context) error {
	debugged, _ := j.debug(ctx)
	if j.Debug.Check { // a check compiles in its first frame
		if _, err := j.timeFrame(ctx, debugged); err != nil {
			return err
		}
	}
	var frames []workers.Recording
	for range j.Bench {
		frame, err := j.timeFrame(ctx, debugged)
		if err != nil {
			return err
		}
		frames = append(frames, frame)
	}
	slices.SortFunc(frames, func(a, b workers.Recording) int { return cmp.Compare(a.Wall, b.Wall) })
	median := (frames[len(frames)/2].Wall + frames[(len(frames)-1)/2].Wall) / 2
	info := j.Info()
	first := cmp.Or(j.firstFrame.elapsed, median) // one frame cannot be timed anew if the clock missed it
	scaling := ""
	if j.Scaling {
		quickest := &frames[0]
		for _, frame := range frames[1:] {
			quickest.KeepQuickest(frame)
		}
		computed := quickest.TimeOn(workers.Threads(j.Options.Threads), workers.ForkJoinCost)
		scaling = fmt.Sprintf(`,"serial_share":%.4f,"computed_frame_ms":%.4f`,
			quickest.SerialShare(), 1000*computed.Seconds())
	}
	_, err := fmt.Fprintf(j.Out, `{"first_frame_ms":%.4f,"frame_ms":%.4f,"engine":"%v","stepped_ops":%d%s}`+"\n",
		1000*first.Seconds(), 1000*median.Seconds(), info.Engine, info.SteppedOps, scaling)
	return err
}

func (j *job) timeFrame(ctx, debugged context.Context) (workers.Recording, error) {
	if err := j.rewind(); err != nil {
		return workers.Recording{}, err
	}
	frame := func() error { return j.runAll(ctx, debugged, nil) }
	if j.Scaling {
		return workers.Record(frame)
	}
	elapsed, err := timeOnce(now, frame)
	return workers.Recording{Wall: elapsed}, err
}

// timeOnce returns how long work takes. If that is too short for the clock, it counts the runs in one whole tick.
func timeOnce(clock func() time.Duration, work func() error) (time.Duration, error) {
	untilTick := func() (runs int, elapsed time.Duration, err error) {
		for start := clock(); elapsed == 0 && err == nil; runs++ {
			err = work()
			elapsed = clock() - start
		}
		return runs, elapsed, err
	}
	runs, elapsed, err := untilTick()
	if runs > 1 && err == nil { // that began somewhere within a tick
		runs, elapsed, err = untilTick()
	}
	return elapsed / time.Duration(runs), err
}
