package x86

import (
	"github.com/spvrun/spvrun/interp/internal/jit"
)

// lanesTimes returns each lane's number in the strip, times a factor.
func (t *target) lanesTimes(factor int) rm { return rmOf(t.LanesTimes(t.Index, factor)) }

func (t *target) laneIndex() {
	d := t.Result()
	t.op(vpbroadcastd, d, 0, memory(frameBase, jit.FirstOffset))
	t.op(vpaddd, d, d, t.lanesTimes(1))
}

func (t *target) stripStart() {
	t.op(vpbroadcastd, t.Result(), 0, memory(frameBase, jit.FirstOffset))
}

func (t *target) launched() {
	d := t.Result()
	t.op(vpbroadcastd, t.scratch, 0, memory(frameBase, jit.RemainingOffset))
	t.op(vpcmpgtd, d, t.scratch, t.lanesTimes(1))
}

func (t *target) quad() {
	x := t.anywhere(t.Arg(0))
	t.opImm(vpshufd, t.Result(), 0, x, byte(t.Current.Imm))
}

// shuffle relies on the builder, which has masked each index to the group.
func (t *target) shuffle() {
	lane, isFixed := t.Constant(t.Arg(1))
	size := int(t.Current.Imm)
	switch {
	case isFixed && size >= t.Lanes:
		word := rmOf(t.Group(t.Args[0], size)).plus(4 * int32(lane))
		t.op(vpbroadcastd, t.Fresh(0), 0, word)
	case size == 4:
		twoOperands(vpermilps)(t)
	case size > t.Lanes:
		from, group := t.Load(t.Arg(1)), rmOf(t.Group(t.Args[0], size))
		t.permuteMemory(t.Fresh(0), from, group, size, t.MaskTemp())
	default:
		from := t.Load(t.Arg(1))
		if size < t.Lanes {
			inGroup := from
			from = t.Temp()
			t.op(vpaddd, from, inGroup, t.vector(func(i int) uint32 { return uint32(i &^ (size - 1)) }))
		}
		x := t.anywhere(t.Arg(0))
		t.op(vpermd, t.Result(), from, x)
	}
}

func (t *target) mulAddLane() {
	const vfmadd231ps = vfmadd132ps + 0x20
	x, y := rmOf(t.LaneOfGroup()), t.Load(t.Arg(1))
	sum := t.Overwrite(t.Arg(2))
	t.op(vfmadd231ps, sum, y, t.wordOperand(x))
}

// permuteMemory picks among the first count words of a table.
func (t *target) permuteMemory(d, index reg, table rm, count int, mask reg) {
	t.op(vpermd, d, index, table)
	for word := t.Lanes; word < count; word += t.Lanes {
		t.op(vpcmpgtd, mask, index, t.splat(uint32(word-1)))
		t.op(vpermd, t.scratch, index, table.plus(int32(4*word)))
		t.blend(d, mask, direct(t.scratch), d)
	}
}

func (t *target) first() {
	x := rmOf(t.Group(t.Args[0], t.Width))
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
	t.op(vpbroadcastd, t.Fresh(0), 0, x.indexed(rax, 2))
}
