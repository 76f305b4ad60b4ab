package x86

import (
	"github.com/spvrun/spvrun/internal/interp/internal/native"
)

// lanesTimes returns each lane's number in the strip, times a factor.
func (t *target) lanesTimes(factor int) rm { return rmOf(t.LanesTimes(t.Index, factor)) }

func (t *target) laneIndex() {
	d := t.Result()
	t.op(vpbroadcastd, d, 0, memory(frameBase, native.FirstOffset))
	t.op(vpaddd, d, d, t.lanesTimes(1))
}

func (t *target) firstLaneIndex() {
	t.op(vpbroadcastd, t.Result(), 0, memory(frameBase, native.FirstOffset))
}

func (t *target) launched() {
	d := t.Result()
	t.op(vpbroadcastd, t.scratch, 0, memory(frameBase, native.RemainingOffset))
	t.op(vpcmpgtd, d, t.scratch, t.lanesTimes(1))
}

func (t *target) quad() {
	x := t.anywhere(t.Arg(0))
	t.opImm(vpshufd, t.Result(), 0, x, byte(t.Current.Imm))
}

func (t *target) shuffle() {
	size, first := int(t.Current.Imm), t.Index%t.VectorsOf(t.Inst(t.Arg(0)))*t.Lanes
	switch size {
	case 4:
		twoOperands(vpermilps)(t)
		return
	case t.Lanes:
		from, x := t.Load(t.Arg(1)), t.anywhere(t.Arg(0))
		t.op(vpermd, t.Result(), from, x)
		return
	}
	from := t.Temp()
	t.op(vpaddd, from, t.Load(t.Arg(1)), t.vector(func(i int) uint32 { return uint32((first + i) &^ (size - 1)) }))
	if size < t.Lanes {
		x := t.anywhere(t.Arg(0))
		t.op(vpermd, t.Result(), from, x)
		return
	}
	t.permuteMemory(t.Fresh(0), from, rmOf(t.WholeValue(t.Args[0])), first&^(size-1), size, t.MaskTemp())
}

// permuteMemory picks words of a table by index. All indices are among the count from first.
func (t *target) permuteMemory(d, index reg, table rm, first, count int, mask reg) {
	t.op(vpermd, d, index, table.plus(int32(4*first)))
	for word := first + t.Lanes; word < first+count; word += t.Lanes {
		t.op(vpcmpgtd, mask, index, t.splat(uint32(word-1)))
		t.op(vpermd, t.scratch, index, table.plus(int32(4*word)))
		t.blend(d, mask, direct(t.scratch), d)
	}
}

func (t *target) first() {
	for i := range t.Vectors {
		t.maskBits(rcx, t.Load(t.Part(t.Args[1], i)))
		t.Release()
		if i == 0 {
			t.scalar(mov, rax, direct(rcx))
		} else {
			t.shiftLeft(rcx, i*t.Lanes)
			t.scalar(quadWords|or, rax, direct(rcx))
		}
	}
	t.scalar(quadWords|tzcnt, rax, direct(rax))
	t.immediate(and, direct(rax), int32(t.Width-1))
	x := rmOf(t.WholeValue(t.Args[0]))
	t.op(vpbroadcastd, t.Fresh(0), 0, x.indexed(rax, 2))
}
