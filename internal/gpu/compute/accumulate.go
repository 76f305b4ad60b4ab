package compute

import (
	"context"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// An accumulator is a buffer that gets nothing but atomics of one kind, whose results go unused. No worker has to
// wait for another to do them.
//
// If they commute, each worker has a window: its own copy of the buffer's first bytes, where counters and
// histograms lie and threads would contend. Words past it take locked atomics. Otherwise each worker has a log.
type accumulator struct {
	*lower.Use
	index  int       // among the shader's uses
	region ir.Region // the window or log; it serves only while the program is built
	slot   int
}

// accumulatorState is what one worker has of an accumulator.
type accumulatorState struct {
	window []uint32 // between dispatches, all are the operation's identity
	log    *atomicLog
}

// maxWindowBytes keeps a window in the cache, and the cost of merging it small.
const maxWindowBytes = 256 << 10

func isAccumulator(use lower.Use) bool { return use.Reduced || use.Deferred }

func declareAccumulators(b *ir.Builder, s *lower.Shader) (list []accumulator) {
	for i := range s.Uses {
		use := &s.Uses[i]
		if !isAccumulator(*use) {
			continue
		}
		var info ir.RegionInfo
		if use.Deferred {
			info.MinSize = logBytes
		}
		region := b.NewRegion(info)
		list = append(list, accumulator{use, i, region, region.Slot()})
	}
	return list
}

// An accumulation emits the atomics of accumulators.
type accumulation struct {
	list   []accumulator
	inputs invocation
}

// emit is lower.Config.Accumulate.
func (c accumulation) emit(use *lower.Use, buffer ir.Region, offset, x ir.Int) {
	b, inputs := c.inputs.b, c.inputs
	a := &c.list[slices.IndexFunc(c.list, func(a accumulator) bool { return a.Use == use })]
	inPlace := func() { buffer.Atomic(use.Reduction, offset, x) }
	locked := func() { buffer.Reduce(use.Reduction, offset, x) }
	switch {
	case use.Deferred:
		b.IfElse(inputs.isShared(), func() { appendToLog(a.region, inputs.width, offset, x) }, inPlace)
	case !a.hasWindow():
		b.IfElse(inputs.isShared(), locked, inPlace)
	default:
		a.region.Atomic(use.Reduction, offset, x)
		isPast := offset.GreaterEqU(a.region.Size())
		b.IfAny(isPast, func() { b.If(isPast, locked) }, nil)
	}
}

func (a *accumulator) hasWindow() bool { return a.Reduced && a.Count == 1 }

// windowOf returns the part of a buffer that workers have copies of.
func (a *accumulator) windowOf(buffer []byte) []byte {
	size := maxWindowBytes
	members := a.Variable.Type.Innermost().Members
	if len(members) > 0 && members[len(members)-1].Type.Kind != spirv.RuntimeArray {
		size = min(size, a.MinSize)
	}
	return buffer[:min(size, len(buffer))&^3]
}

func (s *schedule) buffer(a *accumulator) []byte {
	return s.Pipeline.Interface.Buffer(a.index, 0, s.Bindings)
}

// canShareAccumulators reports whether all their words are aligned, as locked atomics need.
func (s *schedule) canShareAccumulators() bool {
	for _, a := range s.accumulators {
		for element := range s.Pipeline.Interface.Length(a.index) {
			data := s.Pipeline.Interface.Buffer(a.index, element, s.Bindings)
			if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%4 != 0 {
				return false
			}
		}
	}
	return true
}

func (w *worker) bindAccumulators() {
	s := w.schedule
	for i := range s.accumulators {
		a, state := &s.accumulators[i], &w.accumulators[i]
		switch {
		case a.Deferred:
			if state.log == nil {
				state.log = newAtomicLog(s.replay)
			}
			state.log.bind(w.machine, a.slot, s.buffer(a))
		case !a.hasWindow():
		case w.params.isShared == 0:
			w.machine.Bind(a.slot, s.buffer(a))
		case w.thread == 0: // the buffer itself serves one worker
			w.machine.Bind(a.slot, a.windowOf(s.buffer(a)))
		default:
			words := len(a.windowOf(s.buffer(a))) / 4
			if len(state.window) < words {
				state.window = slices.Repeat([]uint32{a.Reduction.Identity()}, words)
			}
			w.machine.Bind(a.slot, interp.Bytes(state.window[:words]))
		}
	}
}

// mergeWindows combines the workers' windows into the buffers. It writes only the words that the shader has changed,
// since the host may own the others.
func (s *schedule) mergeWindows(ctx context.Context, held []*worker) error {
	const jobBytes = 32 << 10
	for i := range s.accumulators {
		a := &s.accumulators[i]
		if !a.hasWindow() || len(held) == 1 {
			continue
		}
		whole := a.windowOf(s.buffer(a))
		err := workers.For(ctx, len(held), (len(whole)+jobBytes-1)/jobBytes, func(_, job int) error {
			from, to := job*jobBytes, min((job+1)*jobBytes, len(whole))
			for _, w := range held[1:] {
				if w != nil {
					merge(a.Reduction, whole[from:to], w.accumulators[i].window[from/4:to/4])
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// merge moves the words of a window into a buffer, and leaves the window as new.
func merge(op ir.AtomicOp, buffer []byte, window []uint32) {
	le, identity := binary.LittleEndian, op.Identity()
	for i, x := range window {
		if x != identity {
			word := buffer[4*i:]
			le.PutUint32(word, op.Eval(le.Uint32(word), x, 0))
			window[i] = identity
		}
	}
}
