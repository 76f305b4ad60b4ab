package lanemath_test

import (
	"math"
	"testing"

	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/lanemath"
	"github.com/spvrun/spvrun/internal/lanetest"
	"github.com/spvrun/spvrun/internal/numeric"
	"github.com/spvrun/spvrun/internal/oracle"
)

// The other functions are measured through the instructions that use them, in package numeric.
func TestCoarseLog2(t *testing.T) {
	const f32, run, infinity = numeric.Float32, 64, 0x7f800000
	// Runs of neighbouring floats, one of them across each power of two, from zero to the NaNs.
	x := lanetest.Column{Type: f32}
	for middle := uint64(1 << 19); middle <= infinity; middle += 1 << 19 {
		for i := range uint64(run) {
			x.Bits = append(x.Bits, middle-run/2+i)
		}
	}
	got := lanetest.Run(t, []lanetest.Column{x}, func(_ *ir.Builder, x []numeric.Scalar) []numeric.Scalar {
		return []numeric.Scalar{numeric.OfFloat(lanemath.CoarseLog2(x[0].Float()))}
	})[0]
	previous := -127.0
	for lane, bits := range x.Bits {
		at, log := oracle.Decode(f32, bits), oracle.Decode(f32, got.Bits[lane])
		if !(log >= previous && log <= 128) {
			t.Fatalf("log2 %v is %v, after %v", at, log, previous)
		}
		previous = log
		if bits < 1<<23 || bits >= infinity {
			continue
		}
		if want := math.Log2(at); math.Abs(log-want) > 0x1p-12 || bits%(1<<23) == 0 && log != want {
			t.Fatalf("log2 %v is %v, want %v", at, log, want)
		}
	}
}
