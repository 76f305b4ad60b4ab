package watch

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSpansAgreeWithAFlagForEachAddress(t *testing.T) {
	var set spans
	var flags [40]bool
	random := rand.New(rand.NewPCG(1, 2))
	next := func() span {
		start := random.IntN(len(flags) - 8)
		return span{uintptr(start), uintptr(start + random.IntN(8))}
	}
	for range 5000 {
		s, adds := next(), random.IntN(2) == 0
		if adds {
			set.add(s)
		} else {
			set.remove(s)
		}
		for i := s.start; i < s.end; i++ {
			flags[i] = adds
		}
		probe := next()
		if want := slices.Contains(flags[probe.start:probe.end], true); set.overlaps(probe) != want {
			t.Fatalf("%v overlaps %v: %v, want %v", set, probe, !want, want)
		}
	}
}
