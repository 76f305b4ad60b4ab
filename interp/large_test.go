package interp

import (
	"testing"

	"github.com/spvrun/spvrun/interp/ir"
)

// These programs outgrow the offsets and distances that fit in one instruction.

func TestLargeFrame(t *testing.T) {
	const words = 70_000
	expectLanes(t, 0, func(b *ir.Builder) ir.Int {
		locals, lane := b.NewArray(words), b.LaneIndex()
		locals.Store(lane.AddConst(words-200), lane)
		locals.Store(b.Int(words-1), lane.MulConst(7))
		return locals.Load(lane.AddConst(words - 200)).Add(locals.Load(b.Int(words - 1)))
	}, func(lane int) int { return 8 * lane })
}

func TestManyRegionsAndConstants(t *testing.T) {
	const count = 4500
	expectLanes(t, 0, func(b *ir.Builder) ir.Int {
		x := b.LaneIndex()
		for i := range uint32(count) {
			x = x.Xor(b.NewTable([]uint32{i}).Load(x).AddConst(count - int32(i)))
			x = x.AddConst(1)
		}
		return x
	}, func(lane int) int {
		for range count {
			lane = lane ^ count + 1
		}
		return lane
	})
}

func TestLongLoop(t *testing.T) {
	const steps = 9000
	expectLanes(t, 64, func(b *ir.Builder) ir.Int {
		x := ir.NewVar(b.LaneIndex())
		b.For(b.LaneIndex().AndConst(3), func(ir.Int) {
			for range steps {
				x.Set(x.Get().MulConst(3).AddConst(1).AndConst(0xffff))
			}
		})
		return x.Get()
	}, func(lane int) int {
		for range lane % 4 * steps {
			lane = (3*lane + 1) & 0xffff
		}
		return lane
	})
}
