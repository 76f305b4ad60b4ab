package arm64

import (
	"encoding/binary"
	"slices"

	"github.com/spvrun/spvrun/interp/internal/jit"
)

// How far, in instructions, a conditional and a plain branch reach.
const (
	conditionalReach = 1 << 18
	plainReach       = 1 << 25
)

// A jump is a branch that has one instruction in the code, until Finish knows how many it needs.
type jump struct {
	spot  jit.Spot
	at    int // in the joined code
	label jit.Label
	size  int
}

// longestJump is a conditional branch over the three instructions that reach anywhere.
const longestJump = 4

// Jump implements jit.Target.
func (a *assembler) Jump(l jit.Label) { a.branch(b, l) }

// branch emits b, bCond with its condition, or cbz or cbnz with its register.
func (a *assembler) branch(op opcode, l jit.Label) {
	a.jumps = append(a.jumps, jump{spot: a.Here(), label: l})
	a.emit(op)
}

// ifBit emits body, which is short and has no jumps, to run if a bit of x is set.
func (a *assembler) ifBit(x gpr, n int, body func()) {
	at := len(a.Code)
	a.emit(tbz | opcode(n>>5)<<31 | opcode(n&31)<<19 | opcode(x))
	body()
	a.Code[at] |= opcode(len(a.Code)-at) << 5
}

// Finish implements jit.Target.
func (a *assembler) Finish(l jit.Label) ([]byte, int) {
	a.Join()
	for i := range a.jumps {
		a.jumps[i].at = a.Position(a.jumps[i].spot)
	}
	slices.SortFunc(a.jumps, func(x, y jump) int { return x.at - y.at })
	final := a.sizeJumps()
	text, next := make([]byte, 0, 4*final(len(a.Code))), 0
	put := func(code ...opcode) {
		for _, op := range code {
			text = binary.LittleEndian.AppendUint32(text, uint32(op))
		}
	}
	for _, j := range a.jumps {
		put(a.Code[next:j.at]...)
		put(encodeJump(a.Code[j.at], j.size, len(text)/4, final(a.LabelPosition(j.label)))...)
		next = j.at + 1
	}
	put(a.Code[next:]...)
	return text, 4 * final(a.LabelPosition(l))
}

// sizeJumps picks a form for each jump that reaches even if all jumps take their longest. It returns
// where each position in the code ends up.
func (a *assembler) sizeJumps() (final func(int) int) {
	growth, slack := make([]int, len(a.jumps)+1), (longestJump-1)*len(a.jumps)
	for i := range a.jumps {
		j := &a.jumps[i]
		distance := max(a.LabelPosition(j.label)-j.at, j.at-a.LabelPosition(j.label)) + 1
		distance = min(distance+slack, distance*longestJump)
		j.size = 1
		if a.Code[j.at] != b && distance >= conditionalReach {
			j.size++
		}
		if distance >= plainReach {
			j.size += 2
		}
		growth[i+1] = growth[i] + j.size - 1
	}
	return func(at int) int {
		before, _ := slices.BinarySearchFunc(a.jumps, at, func(j jump, at int) int { return j.at - at })
		return at + growth[before]
	}
}

// encodeJump returns size instructions that go from one position to another, if op's condition holds.
func encodeJump(op opcode, size, from, to int) []opcode {
	switch {
	case op != b && size == 1:
		return []opcode{op | opcode(to-from)%(2*conditionalReach)<<5}
	case op != b:
		return append(encodeJump(opposite(op), 1, 0, size), encodeJump(b, size-1, from+1, to)...)
	case size == 1:
		return []opcode{b | opcode(to-from)%(2*plainReach)}
	}
	// The code starts on a page, so positions and addresses agree on where pages begin.
	pages := opcode(4*to>>pageBits - 4*from>>pageBits)
	return []opcode{
		adrp | pages&3<<29 | pages>>2%(1<<19)<<5 | opcode(farJump),
		fields(addImmX|opcode(4*to&pageMask)<<10, farJump, farJump, gpr(0)),
		br | opcode(farJump)<<5,
	}
}

func opposite(branch opcode) opcode {
	if branch>>24 == bCond>>24 {
		return branch ^ 1
	}
	return branch ^ cbz ^ cbnz
}
