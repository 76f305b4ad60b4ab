//go:build cgo

package main

import (
	"math"
	"os"
	"testing"
)

func TestRestartsOnceAndOnlyUnderALimit(t *testing.T) {
	t.Setenv(arenaLimit, "")
	if needsOneArena(1 << 30) {
		t.Error("it would restart although the variable is set")
	}
	check(t, os.Unsetenv(arenaLimit))
	if !needsOneArena(1<<30) || needsOneArena(math.MaxUint64) {
		t.Error("it must restart under a limit of 1 GiB, and not without one")
	}
}
