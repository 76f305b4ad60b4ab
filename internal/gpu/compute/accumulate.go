package compute

import (
	"context"
	"encoding/binary"
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// An accumulator is a buffer that the shader only updates with one kind of atomic, whose results go unused. No worker
// has to wait for its turn to do those.
//
// If the atomics commute (lower.Use.Reduced), the buffer is privatized: each worker has its own copy of the first
// bytes, where counters and histograms lie and threads would contend, and the copies are merged at the end. Words past
// the copy take locked atomics. Float additions do not commute (lower.Use.Deferred), so each worker logs them, and
// replays its log in its turn.
type accumulator struct {
	*lower.Use
	index  int       // among the shader's uses
	region ir.Region // the private copy or the log; valid only while the program is built
	slot   int
}

// accumulatorState is what one worker has of an accumulator.
type accumulatorState struct {
	private []uint32 // between dispatches, every word is the operation's identity
	log     *atomicLog
}

// maxPrivateBytes keeps a private copy in the cache, and the cost of merging it small.
const maxPrivateBytes = 256 << 10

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
	case !a.isPrivatized():
		b.IfElse(inputs.isShared(), locked, inPlace)
	default:
		a.region.Atomic(use.Reduction, offset, x)
		isPast := offset.GreaterEqU(a.region.Size())
		b.IfAny(isPast, func() { b.If(isPast, locked) }, nil)
	}
}

func (a *accumulator) isPrivatized() bool { return a.Reduced && a.Count == 1 }

// privatizedPart returns the part of a buffer that workers have copies of.
func (a *accumulator) privatizedPart(buffer []byte) []byte {
	size := maxPrivateBytes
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
		case !a.isPrivatized():
		case w.params.isShared == 0: // the only worker
			w.machine.Bind(a.slot, s.buffer(a))
		case w.thread == 0: // the first worker needs no copy, since no other touches these bytes
			w.machine.Bind(a.slot, a.privatizedPart(s.buffer(a)))
		default:
			words := len(a.privatizedPart(s.buffer(a))) / 4
			if len(state.private) < words {
				state.private = slices.Repeat([]uint32{a.Reduction.Identity()}, words)
			}
			w.machine.Bind(a.slot, interp.Bytes(state.private[:words]))
		}
	}
}

// mergePrivateCopies combines the workers' private copies into the buffers. It writes only the words that the shader
// has changed, since the host may own the others.
func (s *schedule) mergePrivateCopies(ctx context.Context, active []*worker) error {
	const jobBytes = 32 << 10
	for i := range s.accumulators {
		a := &s.accumulators[i]
		if !a.isPrivatized() || len(active) == 1 {
			continue
		}
		whole := a.privatizedPart(s.buffer(a))
		err := workers.For(ctx, len(active), ceil.Div(len(whole), jobBytes), func(_, job int) error {
			from, to := job*jobBytes, min((job+1)*jobBytes, len(whole))
			for _, w := range active[1:] {
				if w != nil {
					merge(a.Reduction, whole[from:to], w.accumulators[i].private[from/4:to/4])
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

// merge applies a private copy to a buffer, and resets the copy to the operation's identity.
func merge(op ir.AtomicOp, buffer []byte, private []uint32) {
	le, identity := binary.LittleEndian, op.Identity()
	for i, x := range private {
		if x != identity {
			word := buffer[4*i:]
			le.PutUint32(word, op.Eval(le.Uint32(word), x, 0))
			private[i] = identity
		}
	}
}
