package interp

import (
	"cmp"
	"slices"
)

// A runner executes a program for one machine. It keeps the values of each strip in a numbered frame.
type runner interface {
	// bind is told where a region's bytes are, and where they were before padding.
	bind(slot int, data, bound []byte)
	// shape returns the lanes of a strip, and the bytes of its frame.
	shape() (width, frameBytes int)
	// launch readies a frame for the strip that starts at lane first. Lane 0's also runs the hoisted instructions.
	// Without barriers, the frame goes on from strip to strip up to lane end.
	launch(frame, first, end int)
	// resume runs a frame until it has to stop.
	resume(frame int) (status, error)
	// detach makes a frame end with its current strip, and returns the first lane of the next.
	detach(frame int) int
}

// A status says whether a frame can run, and if not, why.
type status uint8

const (
	ready status = iota
	atBarrier
	atTurn
	ended
)

// A span is the frames of some strips that wait for each other at barriers.
type span struct{ from, to int }

// maxSuspendedBytes keeps the frames that await the turn in the cache. Past it, a run waits at once.
const maxSuspendedBytes = 256 << 10

// runStrips runs the spans one after another. Those that reach a turn keep their frames until it has come.
func (m *Machine) runStrips(count int) error {
	program := m.kernel.program
	m.turnPending[0] = 0
	if m.OnTurn != nil {
		m.turnPending[0] = 1
	}
	m.frames, m.suspended = m.frames[:0], m.suspended[:0]
	for first := 0; first < count; {
		s, end := m.launchSpan(first, count)
		waits, err := m.advance(s)
		if err != nil {
			return err
		}
		if !waits {
			m.frames, first = m.frames[:s.from], end
			continue
		}
		m.suspended = append(m.suspended, s)
		if !program.HasBarrier {
			end = m.runner.detach(s.from)
		}
		first = end
		_, frameBytes := m.runner.shape()
		if len(m.frames)*frameBytes > maxSuspendedBytes || program.KeepStripOrder && !program.HasBarrier {
			if err := m.takeTurn(); err != nil {
				return err
			}
		}
	}
	if len(m.suspended) > 0 {
		return m.takeTurn()
	}
	return nil
}

// launchSpan readies the span that starts at lane first, and returns where it ends. Without barriers,
// one frame serves for the rest of the run.
func (m *Machine) launchSpan(first, count int) (s span, end int) {
	end, step := count, count
	if program := m.kernel.program; program.HasBarrier {
		end = min(first+cmp.Or(program.BarrierSpan, count), count)
		step, _ = m.runner.shape()
	}
	s.from = len(m.frames)
	for ; first < end; first += step {
		m.runner.launch(len(m.frames), first, end)
		m.frames = append(m.frames, ready)
	}
	s.to = len(m.frames)
	return s, end
}

// advance takes a span's strips from barrier to barrier, until all have ended or some await the turn.
func (m *Machine) advance(s span) (waits bool, err error) {
	frames := m.frames[s.from:s.to]
	for {
		for i := range frames {
			if frames[i] != ready {
				continue
			}
			frames[i], err = m.runner.resume(s.from + i)
			waits = waits || frames[i] == atTurn
			if err != nil || waits && m.kernel.program.KeepStripOrder {
				return waits, err
			}
		}
		if waits || !slices.Contains(frames, atBarrier) {
			return waits, nil
		}
		wake(frames, atBarrier)
	}
}

// takeTurn waits for the run's turn, and finishes the spans that stopped for it.
func (m *Machine) takeTurn() error {
	if err := m.OnTurn(); err != nil {
		return err
	}
	m.turnPending[0] = 0
	wake(m.frames, atTurn)
	for _, s := range m.suspended {
		if _, err := m.advance(s); err != nil {
			return err
		}
	}
	m.frames, m.suspended = m.frames[:0], m.suspended[:0]
	return nil
}

func wake(frames []status, from status) {
	for i := range frames {
		if frames[i] == from {
			frames[i] = ready
		}
	}
}

// awaitsTurn reports whether a strip that has come to an OpTurn must stop. Its mask may be out of date.
func (m *Machine) awaitsTurn() bool { return m.turnPending[0] != 0 }
