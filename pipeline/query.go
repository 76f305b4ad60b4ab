package pipeline

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/pass"
)

// A Query counts what the draws that name it did in the last run of their pass.
type Query struct{ counts gpu.Query }

func (q *Query) count(c pass.Counter) uint64 {
	if q == nil {
		return 0
	}
	return q.counts.Counts[c].Load()
}

// Samples returns how many samples passed the depth, stencil and other tests.
func (q *Query) Samples() uint64 { return q.count(pass.Samples) }

// Fragments returns how many invocations the fragment shader had, without helpers.
func (q *Query) Fragments() uint64 { return q.count(pass.FragmentInvocations) }

// Primitives returns how many primitives the last stage before the rasterizer made, in its first stream.
func (q *Query) Primitives() uint64 { return q.count(pass.Generated) }

// Feedback is the buffers of transform feedback. Each run of a pass fills them from their starts, with the draws
// that name it one after another, until a primitive does not fit.
type Feedback struct {
	// Buffers has one for each xfb_buffer of the shader, up to four.
	Buffers [][]byte

	counters [len(gpu.FeedbackMemory{})][4]byte
}

// Written returns the part of a buffer that the last run filled.
func (f *Feedback) Written(buffer int) []byte {
	if f == nil || buffer < 0 || buffer >= min(len(f.Buffers), len(f.counters)) {
		return nil
	}
	data := f.Buffers[buffer]
	return data[:min(uint64(binary.LittleEndian.Uint32(f.counters[buffer][:])), uint64(len(data)))]
}

func (f *Feedback) memory() (buffers, counters gpu.FeedbackMemory) {
	copy(buffers[:], f.Buffers)
	return buffers, f.counterMemory()
}

func (f *Feedback) counterMemory() (counters gpu.FeedbackMemory) {
	for i := range counters {
		counters[i] = f.counters[i][:]
	}
	return counters
}
