package stage

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/spirv"
)

// Limits of transform feedback.
const (
	MaxFeedbackBuffers = 4
	MaxStreams         = lower.MaxStreams
)

// A FeedbackLayout says what one buffer of transform feedback gets for each vertex. One with no Runs is unused.
type FeedbackLayout struct {
	Stream int
	Stride int // in bytes
	Runs   []FeedbackRun
}

// A FeedbackRun is bytes that lie together both in a vertex's record and in the buffer.
type FeedbackRun struct{ InRecord, InBuffer, Bytes int }

func (s *Sink) layOutFeedback(entry *spirv.EntryPoint, captures []lower.Capture) error {
	for word, name := range s.names {
		if name.IsBuiltIn || name.Location != captureLocation {
			continue
		}
		c := captures[name.Component]
		switch {
		case c.Buffer >= MaxFeedbackBuffers || c.Stream >= MaxStreams:
			return fmt.Errorf("%s entry point %q captures stream %d in buffer %d; there are %d streams and %d buffers",
				entry.Stage(), entry.Name, c.Stream, c.Buffer, MaxStreams, MaxFeedbackBuffers)
		case c.Offset+4 > c.Stride:
			return fmt.Errorf("%s entry point %q captures a word at offset %d of buffer %d, whose stride is %d",
				entry.Stage(), entry.Name, c.Offset, c.Buffer, c.Stride)
		}
		s.Feedback[c.Buffer].add(c, 4*word)
	}
	return nil
}

func (l *FeedbackLayout) add(c lower.Capture, inRecord int) {
	l.Stream, l.Stride = c.Stream, max(l.Stride, c.Stride)
	if n := len(l.Runs); n > 0 {
		last := &l.Runs[n-1]
		if last.InRecord+last.Bytes == inRecord && last.InBuffer+last.Bytes == c.Offset {
			last.Bytes += 4
			return
		}
	}
	l.Runs = append(l.Runs, FeedbackRun{inRecord, c.Offset, 4})
}
