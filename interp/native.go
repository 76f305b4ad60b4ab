package interp

import (
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/interp/internal/jit"
	"github.com/spvrun/spvrun/interp/ir"
)

// A nativeRunner runs machine code, and serves the instructions for which it exits.
type nativeRunner struct {
	*jit.Code
	machine *Machine
	program *ir.Program
	context []byte
	header  *jit.ContextHeader
	regions []jit.Entry
	frames  []*jit.FrameHeader
	ring    []*jit.FrameHeader // those that runRing has yet to finish

	lanes    []ir.Lanes // the operands and results of a stepped instruction
	operands [][]uint32
	reports  []*reportPlan // by instruction; nil until the first report
}

// instsPerPoll is about how many instructions pass between exits. It keeps the wait for the garbage
// collector, the scheduler or a cancellation well under a millisecond.
const instsPerPoll = 1 << 16

// instsPerExit is about what a visit to Go costs.
const instsPerExit = 1 << 8

func newNativeRunner(m *Machine, code *jit.Code) *nativeRunner {
	n := &nativeRunner{Code: code, machine: m, program: m.kernel.program, context: jit.Aligned(code.ContextBytes)}
	n.header = (*jit.ContextHeader)(unsafe.Pointer(&n.context[0]))
	n.header.Budget, n.header.Fallback = instsPerPoll, jit.Fallback()
	if len(m.regions) > 0 {
		n.regions = unsafe.Slice((*jit.Entry)(unsafe.Pointer(&n.context[jit.RegionsOffset])), len(m.regions))
	}
	return n
}

func (n *nativeRunner) bind(slot int, data, bound []byte) { jit.Bind(&n.regions[slot], data, bound) }

func (n *nativeRunner) shape() (width, frameBytes int) { return n.Width, n.FrameBytes }

func (n *nativeRunner) launch(index, first, end int) {
	if index == len(n.frames) {
		n.frames = append(n.frames, (*jit.FrameHeader)(unsafe.Pointer(&jit.Aligned(n.FrameBytes)[0])))
	}
	frame := n.frames[index]
	frame.Resume, frame.First, frame.Remaining = n.Body, int32(first), int32(end-first)
	if first == 0 {
		frame.Resume = n.Start
	}
}

func (n *nativeRunner) detach(index int) int {
	frame := n.frames[index]
	frame.Remaining = min(frame.Remaining, int32(n.Width))
	return int(frame.First) + n.Width
}

func (n *nativeRunner) resume(index int) (status, error) {
	stop, _, err := n.runFrom(n.frames[index])
	return stop, err
}

// runRing runs the frames of a span to their ends. The code goes from one to the next at barriers, and
// comes back here when one ends, which then leaves the ring.
func (n *nativeRunner) runRing(s span) (ran bool, err error) {
	if !n.Ring {
		return false, nil
	}
	n.ring = append(n.ring[:0], n.frames[s.from:s.to]...)
	for i, frame := range n.ring {
		frame.Precede(n.ring[(i+1)%len(n.ring)])
	}
	for i := 0; ; {
		_, last, err := n.runFrom(n.ring[i])
		if err != nil || len(n.ring) == 1 {
			return true, err
		}
		i = slices.Index(n.ring, last)
		n.ring = slices.Delete(n.ring, i, i+1)
		i %= len(n.ring)
		n.ring[(i+len(n.ring)-1)%len(n.ring)].Precede(n.ring[i])
	}
}

// runFrom runs the code until a frame has to stop, and returns that frame.
func (n *nativeRunner) runFrom(frame *jit.FrameHeader) (status, *jit.FrameHeader, error) {
	for {
		var r ir.Ref
		r, frame = n.Resume(n.header, frame)
		if r == 0 {
			return ended, frame, nil
		}
		serve := (*nativeRunner).step
		switch n.program.Insts[r].Op {
		case ir.OpBarrier:
			return atBarrier, frame, nil
		case ir.OpTurn:
			if n.machine.mustStopForTurn() {
				return atTurn, frame, nil
			}
			continue
		case ir.OpPoll:
			n.header.Budget = instsPerPoll
		case ir.OpReport:
			serve = (*nativeRunner).report
			fallthrough
		default:
			n.header.Budget = max(n.header.Budget-instsPerExit, 0)
		}
		if err := serve(n, r, frame); err != nil {
			return ended, frame, err
		}
	}
}

// step has the interpreter execute one instruction, on the values that the code has left at their homes.
func (n *nativeRunner) step(r ir.Ref, frame *jit.FrameHeader) error {
	memory := unsafe.Slice((*byte)(unsafe.Pointer(frame)), n.FrameBytes)
	args, in := n.program.Args(r), &n.program.Insts[r]
	total := len(args) + n.program.Results(r)
	n.lanes, n.operands = slices.Grow(n.lanes[:0], total)[:total], n.operands[:0]
	for i := range n.lanes {
		n.operands = append(n.operands, n.lanes[i][:n.Width])
	}
	for i, a := range args {
		n.read(n.operands[i], a, memory)
	}
	results := n.operands[len(args):]
	if kernel := in.Op.Kernel(); kernel != nil {
		kernel(&n.lanes[len(args)], &n.lanes[0], &n.lanes[min(1, len(args)-1)], &n.lanes[len(args)-1], n.Width)
	} else {
		at := place{int(frame.First), min(int(frame.Remaining), n.Width), n.Width, wordsOf(memory[n.LocalsOffset:])}
		if err := n.machine.execute(in, at, n.operands[:len(args)], results); err != nil {
			return err
		}
	}
	for i, lanes := range results {
		n.write(r+ir.Ref(i), lanes, memory)
	}
	return nil
}

// home returns the words in which a value's vectors are kept. In the rest of a strip they repeat.
func (n *nativeRunner) home(r ir.Ref, frame []byte) []uint32 {
	return n.wordsAt(n.Home(n.program, r, 0), frame)[:n.VectorsOf(&n.program.Insts[r])*n.Lanes]
}

func (n *nativeRunner) wordsAt(at jit.Place, frame []byte) []uint32 {
	if at.Area == jit.Context {
		frame = n.context
	}
	return wordsOf(frame[at.Offset:])
}

// isBits reports whether each vector of a value is kept as the bits of its first word.
func (n *nativeRunner) isBits(r ir.Ref) bool { return n.Masks != 0 && n.program.Insts[r].Is(ir.Mask) }

func (n *nativeRunner) read(lanes []uint32, r ir.Ref, frame []byte) {
	if c, ok := n.program.Constant(r); ok {
		fill(lanes, c)
		return
	}
	home := n.home(r, frame)
	if n.isBits(r) {
		for start := 0; start < len(home); start += n.Lanes {
			bits, vector := home[start], lanes[start:][:n.Lanes]
			for i := range vector {
				vector[i] = -(bits & 1)
				bits >>= 1
			}
		}
	} else {
		copy(lanes, home)
	}
	for filled := len(home); filled < len(lanes); filled *= 2 {
		copy(lanes[filled:], lanes[:filled])
	}
}

func (n *nativeRunner) write(r ir.Ref, lanes []uint32, frame []byte) {
	if isOneWord(&n.program.Insts[r]) {
		fill(lanes, lanes[0])
	}
	home := n.home(r, frame)
	copy(home, lanes)
	if !n.isBits(r) {
		return
	}
	for start := 0; start < len(home); start += n.Lanes {
		for i, lane := range lanes[start:][:n.Lanes] {
			home[start] = home[start]&^(1<<i) | lane&1<<i
		}
	}
}

func wordsOf(b []byte) []uint32 {
	return unsafe.Slice((*uint32)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/4)
}
