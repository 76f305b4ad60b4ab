package interp

import (
	"testing"

	"github.com/spvrun/spvrun/interp/ir"
)

func TestValuesThatRepeatCrossLanes(t *testing.T) {
	for _, period := range []int{1, 16} {
		plain := func(b *ir.Builder) ir.Int {
			return b.LaneIndex().AndConst(uint32(period - 1)).MulConst(3).Add(b.NewTable([]uint32{7}).LoadAt(0))
		}
		crossLanes(t, plain, period)
		// That this is hoisted comes out only after the loop is emitted.
		crossLanes(t, func(b *ir.Builder) ir.Int {
			v := ir.NewVar(plain(b))
			b.For(b.NewTable([]uint32{3}).LoadAt(0), func(ir.Int) { v.Set(v.Get().Add(b.LaneIndex().MulConst(0))) })
			return v.Get()
		}, period)
	}
}

// crossLanes takes a value that is 7 + 3 × (lane mod period).
func crossLanes(t *testing.T, repeating func(*ir.Builder) ir.Int, period int) {
	for size := 4; size <= ir.MaxWidth; size *= 2 {
		expectLanes(t, size,
			func(b *ir.Builder) ir.Int { return ir.Shuffle(repeating(b), b.LaneIndex().MulConst(5), size) },
			func(lane int) int { return 7 + 3*((lane/size*size+5*lane%size)%period) })
	}
	expectLanes(t, 0, func(b *ir.Builder) (x ir.Int) {
		b.If(b.LaneIndex().Eq(b.Int(59)), func() { x = ir.First(repeating(b)) })
		return x
	}, func(lane int) int { return pick(lane == 59, 7+3*(59%period), 0) })
}

func TestLoadsThatGroupsOfLanesShare(t *testing.T) {
	for shift := 2; shift <= 7; shift++ {
		expectLanes(t, 0, func(b *ir.Builder) ir.Int {
			words := b.NewTable([]uint32{10, 11, 12, 13, 14, 15}).LoadWords(b.LaneIndex().ShrConst(shift).MulConst(4), 2)
			return words[0].MulConst(100).Add(words[1])
		}, func(lane int) int { first := 10 + min(lane>>shift, 4); return 101*first + 1 })
	}
}

// An array of records is filled from the run's parameters, and one field is read from a record that lanes choose.
func TestArraysThatAreFilledOnce(t *testing.T) {
	const parameter = 7
	for _, records := range []int{1, 3, 16, 17, 40, 64, 65} {
		for fields := 1; fields <= 3; fields++ {
			read := func(b *ir.Builder, choose func(read func(record ir.Int) ir.Int) ir.Int) ir.Int {
				b.NewArray(5) // so that the next does not start at word 0
				array, given := b.NewArray(records*fields), b.NewTable([]uint32{parameter}).LoadAt(0)
				for word := range int32(records * fields) {
					array.Store(b.Int(word), given.MulConst(word%11))
				}
				return choose(func(record ir.Int) ir.Int {
					return array.Load(record.MinU(b.Int(int32(records - 1))).MulConst(int32(fields)).AddConst(int32(fields - 1)))
				})
			}
			field := func(record int) int { return parameter * ((min(record, records-1)*fields + fields - 1) % 11) }
			expectLanes(t, 0, func(b *ir.Builder) ir.Int {
				return read(b, func(at func(ir.Int) ir.Int) ir.Int { return at(b.LaneIndex()) })
			}, field)

			const turns = 70 // too many to unroll
			total := 0
			for record := range turns {
				total += record * field(record)
			}
			expectLanes(t, 0, func(b *ir.Builder) ir.Int {
				return read(b, func(at func(ir.Int) ir.Int) ir.Int {
					sum := ir.NewVar(b.LaneIndex())
					b.For(b.Int(turns), func(i ir.Int) { sum.Set(sum.Get().Add(at(i).Mul(i))) })
					return sum.Get()
				})
			}, func(lane int) int { return lane + total })
		}
	}
}
