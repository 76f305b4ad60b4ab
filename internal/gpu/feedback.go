package gpu

import (
	"context"
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/gpu/pass"
	"github.com/spvrun/spvrun/internal/gpu/stage"
)

// FeedbackMemory has some memory for each buffer of transform feedback.
type FeedbackMemory = [stage.MaxFeedbackBuffers][]byte

// BeginFeedback captures the vertices of the draws up to EndFeedback. Each buffer is written from the byte offset
// that is the first word of its counter, or from its start if that is nil.
func (c *Commands) BeginFeedback(buffers, counters FeedbackMemory) {
	c.add(commandFunc(func(e *execution) error {
		feedback := &pass.Feedback{Buffers: buffers}
		for i, counter := range counters {
			if counter == nil {
				continue
			}
			if err := e.settleCounters(); err != nil {
				return err
			}
			feedback.Offsets[i] = wordAt(counter, 0)
		}
		e.setScope(e.queries(), feedback)
		return nil
	}))
}

// EndFeedback ends what BeginFeedback began, and stores each buffer's offset in its counter, unless that is nil.
func (c *Commands) EndFeedback(counters FeedbackMemory) {
	c.add(commandFunc(func(e *execution) error {
		feedback := e.feedback()
		if feedback == nil {
			return nil
		}
		e.setScope(e.queries(), nil)
		e.owesCounters = true
		return e.call(func(context.Context) error {
			for i, counter := range counters {
				if len(counter) >= 4 {
					binary.LittleEndian.PutUint32(counter, feedback.Offsets[i])
				}
			}
			return nil
		})
	}))
}

// settleCounters runs the draws that counters still wait for.
func (e *execution) settleCounters() error {
	if !e.owesCounters {
		return nil
	}
	return e.barrier()
}

// DrawFeedback draws d with as many vertices of a stride as lie from offset to the first word of counter.
func (c *Commands) DrawFeedback(d Draw, counter []byte, offset, stride uint32) {
	c.add(commandFunc(func(e *execution) error {
		if err := e.settleCounters(); err != nil {
			return err
		}
		counted := d
		counted.Count = (max(wordAt(counter, 0), offset) - offset) / max(stride, 1)
		return e.draw(&counted)
	}))
}
