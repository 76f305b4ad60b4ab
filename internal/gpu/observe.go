package gpu

import (
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/compute"
	"github.com/spvrun/spvrun/internal/gpu/program"
)

// An Observer is told of each command when its turn comes, and decides how draws and dispatches run.
type Observer interface {
	BeginPass(*Target)
	// EndPass must call end, which stores and resolves the attachments.
	EndPass(end func() error) error
	// Draw and Dispatch must call either Add or Run of their step, once.
	Draw(*Draw, Step) error
	Dispatch(*Dispatch, Step) error
	Transfer(Transfer)
}

// A Step is a draw or dispatch that has yet to run.
type Step struct {
	e        *execution
	draw     *Draw
	dispatch *Dispatch
}

// Add leaves the step to run with its neighbours, as it would with no observer.
func (s Step) Add() error {
	if s.draw != nil {
		s.e.pass.Draw(s.draw, s.e.scope)
		return nil
	}
	return s.e.gather(s.dispatch)
}

// Feedback returns what is left, after a Flush, of the buffers of transform feedback. All are nil unless it is active.
func (s Step) Feedback() (rest FeedbackMemory) {
	feedback := s.e.feedback()
	if feedback == nil {
		return rest
	}
	for i, buffer := range feedback.Buffers {
		rest[i] = buffer[min(uint64(feedback.Offsets[i]), uint64(len(buffer))):]
	}
	return rest
}

// Flush ends the commands before the step, so that buffers and attachments hold their results.
func (s Step) Flush() error {
	if s.draw != nil {
		return s.e.barrier()
	}
	return s.e.finishDispatches()
}

// Run runs the step alone, after Flush, and leaves its results in memory. If debug is not nil, the programs come
// from there. If counts is not nil, it counts what the step does.
func (s Step) Run(debug *program.Cache, counts *Query) error {
	e, scope := s.e, s.e.scope
	if counts != nil {
		e.setScope(append(slices.Clip(e.queries()), counts), e.feedback())
		defer func() { e.scope = scope }()
	}
	if s.draw == nil {
		e.countInvocations(s.dispatch)
		batch := compute.NewBatch(e.ctx, e.Threads, debug)
		defer batch.Close()
		if err := batch.Add(s.dispatch); err != nil {
			return err
		}
		return batch.Run()
	}
	e.pass.SetDebug(debug)
	defer e.pass.SetDebug(e.Debug)
	e.pass.Draw(s.draw, e.scope)
	return e.afterDraws(debug.Command(e.pass.Barrier))
}

// Note calls f when its turn comes, without waiting for the commands before it. It keeps an Observer informed.
func (c *Commands) Note(f func()) {
	c.add(commandFunc(func(*execution) error {
		f()
		return nil
	}))
}
