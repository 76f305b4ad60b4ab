package ceil

import (
	"math"
	"testing"
)

func TestRoundsUp(t *testing.T) {
	for step := 1; step < 10; step++ {
		for n := range 40 {
			got := Multiple(n, step)
			if got%step != 0 || got < n || got-step >= n || Div(n, step) != got/step {
				t.Errorf("%d by %d: Multiple = %d and Div = %d", n, step, got, Div(n, step))
			}
		}
	}
	got, want := Div(math.MaxInt, 2), math.MaxInt/2+1
	if got != want {
		t.Errorf("Div(MaxInt, 2) = %d, want %d", got, want)
	}
}
