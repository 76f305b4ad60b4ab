package jit

import (
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/interp/ir"
)

// VectorAlign is the size of the widest vector, and the alignment of all areas.
const VectorAlign = 64

// ContextHeader starts the context. The region table follows it, and then the hoisted values.
type ContextHeader struct {
	Scratch  [ScratchVectors][VectorAlign]byte // for a pattern's own use
	cycle    [VectorAlign]byte                 // holds a value while a cycle of moves is broken
	Fallback Entry                             // see [Fallback]
	Budget   int32                             // polls leave the code when it runs out
	_        [VectorAlign - 4]byte
}

// ScratchVectors is how many vectors a pattern may keep in the context.
const ScratchVectors = 6

// FrameHeader starts a frame. The values follow it, and then the local arrays.
type FrameHeader struct {
	Resume    uint64 // the address at which the code goes on
	First     int32  // the index of the strip's first lane
	Remaining int32  // the run's count, less First
	Next      uint64 // in a ring: the address of the frame that runs when this one comes to a barrier
	_         [VectorAlign - 24]byte
}

// Offsets for generated code.
const (
	BudgetOffset    = int32(unsafe.Offsetof(ContextHeader{}.Budget))
	cycleOffset     = int32(unsafe.Offsetof(ContextHeader{}.cycle))
	RegionsOffset   = int32(unsafe.Sizeof(ContextHeader{}))
	FallbackOffset  = int32(unsafe.Offsetof(ContextHeader{}.Fallback))
	FirstOffset     = int32(unsafe.Offsetof(FrameHeader{}.First))
	RemainingOffset = int32(unsafe.Offsetof(FrameHeader{}.Remaining))
	NextOffset      = int32(unsafe.Offsetof(FrameHeader{}.Next))
	valuesOffset    = int32(unsafe.Sizeof(FrameHeader{}))
)

// A Layout says where a program's values are while they are not in registers.
type Layout struct {
	Traits
	Width                    int  // of a strip
	Ring                     bool // at a barrier the code does not exit, but goes on with the next frame
	ContextBytes, FrameBytes int
	LocalsOffset             int32 // word i of lane l is 4 × (i × Width + l) bytes further
	returnsOffset            int32 // of the subroutines' return addresses
	homes                    []int32
}

func newLayout(p *ir.Program, lastUse []ir.Ref, t Traits, width int) Layout {
	slots := p.Slots(lastUse)
	l := Layout{Traits: t, Width: width, homes: slots.Of}
	l.Ring = p.HasBarrier && !slices.ContainsFunc(p.Insts, func(in ir.Inst) bool { return in.Op == ir.OpTurn })
	l.ContextBytes = int(RegionsOffset) + len(p.Regions)*ir.EntryBytes
	for i := range p.Insts {
		in := &p.Insts[i]
		if !in.Is(ir.Hoisted) {
			l.homes[i] = valuesOffset + l.homes[i]*int32(4*width)
		} else if in.Op != ir.OpConst {
			l.homes[i] = int32(l.ContextBytes)
			l.ContextBytes += 4 * t.Lanes * l.VectorsOf(in)
		}
	}
	l.LocalsOffset = valuesOffset + int32(slots.Body*4*width)
	l.returnsOffset = l.LocalsOffset + int32(p.LocalWords*4*width)
	l.FrameBytes = int(l.returnsOffset) + (p.Subroutines*returnAddressBytes+VectorAlign-1)&^(VectorAlign-1)
	return l
}

// VectorsOf returns how many vectors a value has. In the rest of a strip they repeat.
func (l *Layout) VectorsOf(in *ir.Inst) int {
	switch {
	case in.Is(ir.Uniform):
		return 1
	case in.Is(ir.Hoisted):
		return ir.MinWidth / l.Lanes
	}
	return l.Width / l.Lanes
}

// Home returns the place of a vector of a value that is not a constant.
func (l *Layout) Home(p *ir.Program, r ir.Ref, vector int) Place {
	area := Frame
	if p.Insts[r].Is(ir.Hoisted) {
		area = Context
	}
	return At(area, l.homes[r]+int32(4*l.Lanes*vector))
}

// Aligned returns zeroed memory that starts on a multiple of VectorAlign.
func Aligned(size int) []byte {
	room := make([]byte, size+VectorAlign)
	return room[-uintptr(unsafe.Pointer(&room[0]))%VectorAlign:][:size:size]
}
