package interp

import (
	"math"
	"math/rand/v2"
	"sort"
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

// nearestHalf rounds by searching the 16-bit floats, of which the larger magnitudes have the larger bits.
func nearestHalf(x float64) uint16 {
	value := func(bits int) float64 { return min(float64(float16.Frombits(uint16(bits)).Float32()), 1<<16) }
	const infinity = 0x7c00
	bits := sort.Search(infinity, func(bits int) bool {
		tie := (value(bits) + value(bits+1)) / 2
		return math.Abs(x) < tie || math.Abs(x) == tie && bits%2 == 0
	})
	return uint16(bits) | uint16(math.Float64bits(x)>>63)<<15
}

// The second term is often far too small to show in a float, and the first on a tie between two halves.
func TestHalfSumRoundsOnce(t *testing.T) {
	const count = 1 << 12
	rng, input := rand.New(rand.NewPCG(1, 7)), make([]uint32, 2*count)
	for i := range count {
		exponent := 127 - 26 + rng.Uint32N(44)
		input[i] = rng.Uint32N(2)<<31 | exponent<<23 | rng.Uint32N(1<<11)<<12
		input[count+i] = rng.Uint32N(2)<<31 | (exponent-rng.Uint32N(40))<<23 | rng.Uint32N(1<<11)<<12
		if i%16 == 0 {
			input[count+i] = input[i] ^ 1<<31
		}
	}
	for _, v := range variants() {
		got := make([]uint32, count)
		run(t, v.machine(t, func(b *ir.Builder) {
			in, out := b.NewRegion(ir.RegionInfo{ReadOnly: true}), b.NewRegion(ir.RegionInfo{})
			x, y := in.LoadStream(b.Int(0)).AsFloat(), in.LoadStream(b.Int(4*count)).AsFloat()
			out.StoreStream(b.Int(0), x.HalfSum(y).ToHalf().HalfToFloat().ToHalf())
		}), count, input, got)
		for i, word := range got {
			x, y := asFloat(input[i]), asFloat(input[count+i])
			if want := nearestHalf(float64(x) + float64(y)); word != uint32(want) {
				t.Fatalf("%v: %g + %g = %#x, want %#x", v, x, y, word, want)
			}
		}
	}
}
