package interp

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/spvrun/spvrun/interp/ir"
)

// A divisor that is the same in all lanes is turned into a reciprocal. That errs most beside its multiples.
func TestDivisionByAParameter(t *testing.T) {
	const lanes = 256
	rng := rand.New(rand.NewPCG(1, 8))
	for _, v := range variants() {
		m := v.machine(t, func(b *ir.Builder) {
			in, out := b.NewRegion(ir.RegionInfo{ReadOnly: true}), b.NewRegion(ir.RegionInfo{})
			divisor := in.LoadAt(4 * lanes)
			out.StoreStream(b.Int(0), in.LoadStream(b.Int(0)).DivU(divisor))
			out.Store(b.Int(4*lanes), in.LoadAt(0).DivU(divisor))
		})
		for range pick(testing.Short(), 20, 300) {
			divisor := pick(rng.IntN(4) == 0, randomWord(rng), rng.Uint32()>>rng.IntN(32))
			input, got := make([]uint32, lanes+1), make([]uint32, lanes+1)
			for i := range lanes {
				near := pick(i < 6, math.MaxUint32, rng.Uint32()>>rng.IntN(32))
				input[i] = near - near%max(divisor, 1) + uint32(i%3) - 1
			}
			input[lanes] = divisor
			run(t, m, lanes, input, got)
			for i, quotient := range got {
				x := input[i%lanes]
				if want := pick(divisor == 0, math.MaxUint32, x/max(divisor, 1)); quotient != want {
					t.Fatalf("%v: %d / %d = %d, want %d", v, x, divisor, quotient, want)
				}
			}
		}
	}
}
