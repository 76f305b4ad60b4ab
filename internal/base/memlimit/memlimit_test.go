//go:build linux && (amd64 || arm64)

package memlimit

import (
	"math"
	"strings"
	"testing"
)

func TestCheck(t *testing.T) {
	if err := Check(small); err != nil {
		t.Error(err)
	}
	if err := Check(math.MaxInt64 / 2); err == nil || !strings.HasPrefix(err.Error(), "out of memory") {
		t.Errorf("more than the address space gives %v", err)
	}
}
