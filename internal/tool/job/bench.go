package job

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spvrun/spvrun/internal/base/workers"
)

// forkJoinCost is what --scaling allows for handing a loop to many threads and collecting them.
const forkJoinCost = 10 * time.Microsecond

// bench times further frames, and prints the result as JSON.
func (j *job) bench(ctx context.Context, out io.Writer) error {
	var frames []workers.Recording
	for range j.Bench {
		frame, err := j.timeFrame(ctx)
		if err != nil {
			return err
		}
		frames = append(frames, frame)
	}
	slices.SortFunc(frames, func(a, b workers.Recording) int { return cmp.Compare(a.Wall, b.Wall) })
	median, info := (frames[len(frames)/2].Wall+frames[(len(frames)-1)/2].Wall)/2, j.Info()
	scaling := ""
	if j.Scaling {
		quickest := &frames[0]
		for _, frame := range frames[1:] {
			quickest.KeepQuickest(frame)
		}
		computed := quickest.TimeOn(workers.Threads(j.Options.Threads), forkJoinCost)
		scaling = fmt.Sprintf(`,"serial_share":%.4f,"computed_frame_ms":%.4f`, quickest.SerialShare(), 1000*computed.Seconds())
	}
	_, err := fmt.Fprintf(out, `{"first_frame_ms":%.4f,"frame_ms":%.4f,"engine":"%v","stepped_ops":%d%s}`+"\n",
		1000*j.elapsed.Seconds(), 1000*median.Seconds(), info.Engine, info.SteppedOps, scaling)
	return err
}

func (j *job) timeFrame(ctx context.Context) (workers.Recording, error) {
	frame := func() error {
		debugged, _ := j.debug(ctx)
		return j.frame(debugged, j.bindings)
	}
	if j.Scaling {
		return workers.Record(frame)
	}
	start := time.Now()
	err := frame()
	return workers.Recording{Wall: time.Since(start)}, err
}
