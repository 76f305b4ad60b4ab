package pass

import (
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/interp"
)

// Where transform feedback writes a primitive depends on all those before it. So batches only record what they have to
// capture. Once a wave is made, a serial prefix sum over those records assigns the offsets, and workers then copy in
// parallel.

// Feedback is the buffers of transform feedback while it is active.
type Feedback struct {
	Buffers [stage.MaxFeedbackBuffers][]byte
	// Offsets has where the next vertex goes in each. They are up to date after a barrier or the end of the pass.
	Offsets [stage.MaxFeedbackBuffers]uint32

	isFull [stage.MaxStreams]bool // a primitive did not fit, so no later one is written
}

// A capture is consecutive primitives of one stream.
type capture struct {
	step   *step
	stream int
	// records is where their vertices start in the batch's vertexData.
	records int
	// batch.captured has the numbers of their vertices, from index first on.
	first, primitives int
	offsets           [stage.MaxFeedbackBuffers]uint32
}

func (c *capture) cornersEach() int { return 3 - int(c.step.variant.Kind) }

// capture notes primitives for transform feedback.
func (b *batch) capture(s *step, stream int, primitives shaded) {
	c := capture{
		step: s, stream: stream, records: primitives.records, first: len(b.captured), primitives: primitives.count(),
	}
	for i := range c.primitives {
		for corner := range c.cornersEach() {
			b.captured = append(b.captured, primitives.vertex(i, corner))
		}
	}
	b.captures = append(b.captures, c)
}

// writeFeedback writes what a wave has captured.
func (p *Pass) writeFeedback(w *wave) error {
	hasCaptures := false
	for _, b := range w.batches {
		for i := range b.captures {
			b.captures[i].reserve()
			hasCaptures = true
		}
	}
	if !hasCaptures {
		return nil
	}
	return workers.For(p.ctx, p.threads, len(w.batches), func(_, i int) error {
		b := w.batches[i]
		for k := range b.captures {
			b.captures[k].write(b)
		}
		return nil
	})
}

// reserve cuts the capture down to the primitives that fit, and assigns their offsets in the buffers.
func (c *capture) reserve() {
	scope, offered := c.step.scope, c.primitives
	f, layouts := scope.Feedback, &c.step.variant.Last.Feedback
	if f.isFull[c.stream] {
		c.primitives = 0
	}
	for i := range layouts {
		if c.writes(&layouts[i]) {
			room := max(int64(len(f.Buffers[i]))-int64(f.Offsets[i]), 0)
			c.primitives = int(min(int64(c.primitives), room/int64(layouts[i].Stride)/int64(c.cornersEach())))
		}
	}
	f.isFull[c.stream] = f.isFull[c.stream] || c.primitives < offered
	c.offsets = f.Offsets
	for i := range layouts {
		if c.writes(&layouts[i]) {
			f.Offsets[i] += uint32(c.primitives * c.cornersEach() * layouts[i].Stride)
		}
	}
	scope.Count(Offered+Counter(c.stream), uint64(offered))
	scope.Count(Captured+Counter(c.stream), uint64(c.primitives))
}

func (c *capture) writes(l *stage.FeedbackLayout) bool {
	return len(l.Runs) > 0 && l.Stream == c.stream
}

func (c *capture) write(b *batch) {
	sink := c.step.variant.Last
	records := interp.Bytes(b.vertexData[c.records:])
	vertices := b.captured[c.first:][:c.primitives*c.cornersEach()]
	for i := range sink.Feedback {
		layout := &sink.Feedback[i]
		if !c.writes(layout) || len(vertices) == 0 {
			continue
		}
		buffer := c.step.scope.Feedback.Buffers[i][c.offsets[i]:]
		for _, run := range layout.Runs {
			for n, vertex := range vertices {
				copy(buffer[n*layout.Stride+run.InBuffer:][:run.Bytes],
					records[4*int(vertex)*sink.RecordWords+run.InRecord:])
			}
		}
	}
}
