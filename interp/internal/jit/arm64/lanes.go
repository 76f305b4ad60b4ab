package arm64

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
)

const firstLaneIndex, remainingLanes = jit.FirstOffset, jit.RemainingOffset

// fromFrame combines a word of the frame's header with each lane's number in the strip.
func fromFrame(op opcode, offset int32) func(*target) {
	return func(t *target) {
		if t.Index == 0 {
			t.broadcast(scratch0, inFrame(offset))
		}
		t.op(op, t.Result(), scratch0, t.constant(scratch1, t.LanesTimes(t.Index, 1)))
	}
}

func (t *target) stripStart() { t.broadcast(t.Fresh(0), inFrame(firstLaneIndex)) }

// The bytes of word i have the indices i × wordStep + firstWord.
const firstWord, wordStep = 0x03020100, 0x04040404

func (t *target) quad() {
	t.permuteBytes(func(lane int) uint32 { return t.Current.Imm>>(2*lane)&3*wordStep + firstWord })
}

// permuteWords gives each lane the word of a table that index names.
func (t *target) permuteWords(op opcode, table, index reg) {
	bytes := t.constant(t.Temp(), t.Splat(firstWord))
	t.op(mla, bytes, index, t.constant(t.Temp(), t.Splat(wordStep)))
	t.op(op, t.Result(), table, bytes)
}

// shuffle relies on the builder, which has masked each index to the group. Nothing else keeps the gather in bounds.
func (t *target) shuffle() {
	size := int32(t.Current.Imm)
	if size == lanes {
		t.permuteWords(tbl, t.arg(0), t.arg(1))
		return
	}
	group := addressOf(t.Group(t.Args[0], int(size)))
	t.shift(shl, scratch0, t.arg(1), 2)
	t.laneAddresses(t.resolve(regionBase, group), scratch0)
	t.gather(t.Fresh(0))
}

func (t *target) mulAddLane() {
	x, y := addressOf(t.LaneOfGroup()), t.arg(1)
	sum := t.Overwrite(t.Arg(2))
	t.broadcast(scratch0, x)
	t.op(fmla, sum, scratch0, y)
}

// first finds the lowest offset among the mask's lanes; the others count as -1, which is highest unsigned.
func (t *target) first() {
	x, lowest, offsets := addressOf(t.Group(t.Args[0], t.Width)), scratch0, scratch0
	for i := range t.Vectors {
		t.op(orn, offsets, t.constant(offsets, t.LanesTimes(i, 4)), t.peek(t.Part(t.Args[1], i), scratch2))
		if i > 0 {
			t.op(umin, lowest, lowest, offsets)
		}
		offsets = scratch1
	}
	t.unary(uminv, lowest, lowest)
	t.toGeneral(umovWord, tempX, lowest)
	t.scalar(bicSignW, tempX, tempX, tempX)
	t.scalar(addX, tempX, x.base, tempX)
	t.broadcast(t.Fresh(0), address{tempX, x.offset})
}
