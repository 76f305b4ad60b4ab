package interp

import (
	"math"
	"testing"

	"github.com/x448/float16"

	"github.com/spvrun/spvrun/interp/ir"
)

// TestEveryHalf widens each 16-bit float, and narrows the floats on and around the tie with its neighbour.
func TestEveryHalf(t *testing.T) {
	const count = 1 << 16
	steps := []int32{0, 0xfff, 0x1000, 0x1001}
	for _, e := range Engines() {
		got := make([]uint32, count*(1+len(steps)))
		run(t, variant{engine: e, width: 32}.machine(t, func(b *ir.Builder) {
			out, wide := b.NewRegion(ir.RegionInfo{}), b.LaneIndex().HalfToFloat().Bits()
			out.StoreStream(b.Int(0), wide)
			for i, step := range steps {
				out.StoreStream(b.Int(int32(4*count*(i+1))), wide.AddConst(step).AsFloat().ToHalf())
			}
		}), count, got)
		for i, word := range got {
			want := math.Float32bits(float16.Frombits(uint16(i)).Float32())
			if i >= count {
				want = uint32(float16.Fromfloat32(asFloat(want + uint32(steps[i/count-1]))).Bits())
			}
			if word != want {
				t.Fatalf("%v: half %#x, result %d = %#x, want %#x", e, uint16(i), i/count, word, want)
			}
		}
	}
}
