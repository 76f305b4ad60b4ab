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
	// runRing runs the frames of a span to their ends, if the runner can switch between them at barriers by itself.
	// Otherwise it does nothing.
	runRing(s span) (ran bool, err error)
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

// A span is the frames of the strips that wait for each other at barriers: those of one workgroup.
type span struct{ from, to int }

// maxSuspendedBytes bounds the frames that wait for the turn, so that they stay in the cache.
const maxSuspendedBytes = 512 << 10

// SuspendableLanes returns how many lanes of a run may go ahead as far as their turns. The rest start only once
// the turn has come, so a longer run holds up later ones.
func (m *Machine) SuspendableLanes() int { return m.suspendable * m.width }

func (m *Machine) measureFrames() {
	width, frameBytes := m.runner.shape()
	m.width, m.suspendable = width, max(maxSuspendedBytes/max(frameBytes, 1), 1)
}

// runStrips runs lanes 0 to count-1. A strip that reaches a turn is suspended in its frame, and the next starts in
// another. Once the turn has come, they finish in order.
func (m *Machine) runStrips(count int) (err error) {
	m.turnPending[0] = 0
	if m.OnTurn != nil {
		m.turnPending[0] = 1
	}
	if m.kernel.program.HasBarrier {
		return m.runSpans(count)
	}
	first, suspended, limit := 0, 0, m.suspendable
	if m.kernel.program.KeepStripOrder {
		limit = 1
	}
	for ; first < count && suspended < limit; suspended++ {
		m.runner.launch(suspended, first, count)
		stop, err := m.runner.resume(suspended)
		if err != nil {
			return err
		}
		if stop == ended {
			first = count
			break
		}
		first = m.runner.detach(suspended)
	}
	if suspended == 0 {
		return nil
	}
	err = m.awaitTurn()
	for frame := 0; frame < suspended && err == nil; frame++ {
		_, err = m.runner.resume(frame)
	}
	if first < count && err == nil {
		m.runner.launch(0, first, count)
		_, err = m.runner.resume(0)
	}
	return err
}

func (m *Machine) awaitTurn() error {
	m.turnPending[0] = 0
	return m.OnTurn()
}

// runSpans is runStrips for a program with barriers, which runs a span of strips at a time.
func (m *Machine) runSpans(count int) error {
	m.frames, m.suspended = m.frames[:0], m.suspended[:0]
	spanLanes := cmp.Or(m.kernel.program.BarrierSpan, count)
	for first := 0; first < count; first += spanLanes {
		s := m.launchSpan(first, min(first+spanLanes, count))
		waits, err := m.advance(s)
		if err != nil {
			return err
		}
		if !waits {
			m.frames = m.frames[:s.from]
			continue
		}
		m.suspended = append(m.suspended, s)
		if len(m.frames) >= m.suspendable {
			if err := m.finishSuspended(); err != nil {
				return err
			}
		}
	}
	return m.finishSuspended()
}

func (m *Machine) launchSpan(first, end int) span {
	from := len(m.frames)
	for ; first < end; first += m.width {
		m.runner.launch(len(m.frames), first, end)
		m.frames = append(m.frames, ready)
	}
	return span{from, len(m.frames)}
}

// advance takes a span's strips from barrier to barrier, until all have ended or some await the turn.
func (m *Machine) advance(s span) (waits bool, err error) {
	if ran, err := m.runner.runRing(s); ran {
		return false, err
	}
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

// finishSuspended waits for the run's turn, and finishes the spans that stopped for it.
func (m *Machine) finishSuspended() error {
	if len(m.suspended) == 0 {
		return nil
	}
	if err := m.awaitTurn(); err != nil {
		return err
	}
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

// mustStopForTurn reports whether a strip that has come to an OpTurn must stop. Its mask may be out of date.
func (m *Machine) mustStopForTurn() bool { return m.turnPending[0] != 0 }
