package job

import (
	"testing"
	"time"
)

func TestCoarseClockStillMeasures(t *testing.T) {
	const tick, work = 15 * time.Millisecond, 100 * time.Microsecond
	elapsed := 7 * time.Millisecond
	got, err := timeOnce(func() time.Duration { return elapsed.Truncate(tick) }, func() error {
		elapsed += work
		return nil
	})
	if got != work || err != nil {
		t.Errorf("got %v, %v; want %v", got, err, work)
	}
}
