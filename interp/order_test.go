package interp

import (
	"testing"

	"github.com/spvrun/spvrun/interp/ir"
)

// An else arm that ends in a break is emitted first. What it sets, however deeply, must not reach the then arm.
func TestLeavingArmDoesNotChangeItsSibling(t *testing.T) {
	for _, v := range variants() {
		m := v.machine(t, func(b *ir.Builder) {
			out, lane, x := b.NewRegion(ir.RegionInfo{}), b.LaneIndex(), ir.NewVar(b.Int(7))
			b.Block(func(end ir.Label) {
				b.IfElse(lane.Less(b.Int(3)), func() { out.Store(lane.MulConst(4), x.Get()) }, func() {
					b.Block(func(ir.Label) { x.Set(lane) })
					b.Break(end)
				})
			})
		})
		got := make([]uint32, 4)
		run(t, m, len(got), got)
		if [4]uint32(got) != [4]uint32{7, 7, 7, 0} {
			t.Errorf("%v: got %v, want [7 7 7 0]", v, got)
		}
	}
}
