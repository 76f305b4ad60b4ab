// Package shadergen makes random structured compute shaders, and evaluates them in plain Go, one invocation
// at a time. Tests compare that with what the engines give.
package shadergen

import (
	"slices"

	"github.com/spvrun/spvrun/internal/shader/numeric"
)

// The shape of a program's buffers, in words. The input is binding 0 of set 0, and the output binding 1.
const (
	InputWords = 256
	// OutputWords belong to each invocation, in order. As many come first, to which all invocations add.
	OutputWords = 8
)

// A Program is a compute shader that reads one buffer and writes another.
type Program struct {
	Source        string // SPIR-V assembly
	WorkgroupSize int

	main      *function
	constants []*value
	ids       int
	cells     int
}

// A value is the result of an instruction, or a pointer to the first of some cells.
type value struct {
	id      int
	typ     numeric.Type
	bits    uint64 // of a constant
	uniform bool   // made of nothing that differs between invocations, though flow may yet make it differ
}

// A variable is a scalar, or an array if length is not zero.
type variable struct {
	pointer *value
	storage string
	length  int
}

// An instruction is some lines of assembly and their meaning.
type instruction struct {
	text string
	run  func(*invocation)
}

type function struct {
	id        int
	params    []*value
	reference *variable    // the last parameter, a pointer
	result    numeric.Type // zero for none
	blocks    []*block
	cost      int // a bound on the statements that a call runs
}

type block struct {
	id    int
	preds []*block
	phis  []*phi
	body  []instruction
	exit  string                   // the merge instruction and the terminator
	next  func(*invocation) *block // nil if the block returns
	scope []*value                 // the values that dominate its end
}

type phi struct {
	result *value
	from   []*value // for each predecessor
}

// An invocation is the state of one run of a program. Nothing recurses, so each ID needs one place.
type invocation struct {
	index         uint64
	values, cells []uint64
	returned      uint64
	input, output []uint32
}

// Run returns the output buffer as that many workgroups leave it, if it starts as zeros.
func (p *Program) Run(input []uint32, groups int) []uint32 {
	count := groups * p.WorkgroupSize
	output := make([]uint32, (1+count)*OutputWords)
	for index := range count {
		in := invocation{uint64(index), make([]uint64, p.ids), make([]uint64, p.cells), 0, input, output}
		for _, c := range p.constants {
			in.values[c.id] = c.bits
		}
		in.call(p.main)
	}
	return output
}

func (in *invocation) call(f *function) {
	var from *block
	for b := f.blocks[0]; ; from, b = b, b.next(in) {
		arriving := make([]uint64, len(b.phis))
		for i, p := range b.phis {
			arriving[i] = in.values[p.from[slices.Index(b.preds, from)].id]
		}
		for i, p := range b.phis {
			in.values[p.result.id] = arriving[i]
		}
		for _, instruction := range b.body {
			instruction.run(in)
		}
		if b.next == nil {
			return
		}
	}
}
