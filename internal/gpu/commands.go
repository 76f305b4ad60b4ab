package gpu

import (
	"context"
	"errors"

	"github.com/spvrun/spvrun/internal/gpu/pass"
)

// The arguments of the commands of render passes.
type (
	// Target is what a pass draws into.
	Target = pass.Target
	// Attachment is one image of a Target.
	Attachment = pass.Attachment
	// ClearValue is what an attachment is cleared to.
	ClearValue = pass.ClearValue
	// Clear sets a rectangle of an attachment.
	Clear = pass.Clear
	// Draw is one draw call, with all its state.
	Draw = pass.Draw
)

// Commands is a list that a [Queue] runs in order, as often as it is asked to. Recording reads no memory of buffers,
// images or descriptors, and checks nothing. What a command's argument points to must not change afterwards.
// The zero value is empty.
type Commands struct {
	list  []recorded
	draws []Draw // apart from the list, so that recording one allocates nothing
}

// A recorded is a command, and the number of draws that come before it.
type recorded struct {
	drawsBefore int
	command     command
}

type command interface {
	run(*execution) error
}

// A commandFunc is a command with no state but what it captures.
type commandFunc func(*execution) error

func (f commandFunc) run(e *execution) error { return f(e) }

func (c *Commands) add(command command) { c.list = append(c.list, recorded{len(c.draws), command}) }

// Reset empties the list, and keeps its memory.
func (c *Commands) Reset() {
	clear(c.list)
	clear(c.draws)
	c.list, c.draws = c.list[:0], c.draws[:0]
}

var (
	errInPass      = errors.New("the command cannot be in a render pass")
	errOutsidePass = errors.New("the command must be in a render pass")
)

// BeginPass starts a render pass. A subpass is a pass of its own, which loads what the one before has stored.
func (c *Commands) BeginPass(target *Target) { c.add((*beginPass)(target)) }

type beginPass Target

func (target *beginPass) run(e *execution) (err error) {
	if e.pass != nil {
		return errInPass
	}
	if e.Observer != nil {
		e.Observer.BeginPass((*Target)(target))
	}
	e.target = (*Target)(target)
	e.pass, err = pass.Begin(e.ctx, e.target, e.passOptions())
	return err
}

// EndPass ends the render pass, and stores and resolves its attachments.
func (c *Commands) EndPass() { c.add(commandFunc((*execution).endPass)) }

// Draw draws into the current pass. It copies d itself.
func (c *Commands) Draw(d *Draw) { c.draws = append(c.draws, *d) }

// Clear sets a rectangle of an attachment of the current pass.
func (c *Commands) Clear(clear Clear) {
	c.add(commandFunc(func(e *execution) error {
		if e.pass == nil {
			return errOutsidePass
		}
		if !e.isSkipping {
			e.pass.Clear(&clear)
		}
		return nil
	}))
}

// Barrier makes what the commands before it write visible to those after it. In a pass, that includes the
// attachments, for input attachments and feedback loops.
func (c *Commands) Barrier() { c.add(commandFunc((*execution).barrier)) }

// BarrierIf is a Barrier that counts only if needed says so when its turn comes.
func (c *Commands) BarrierIf(needed func() bool) {
	c.add(commandFunc(func(e *execution) error {
		if !needed() {
			return nil
		}
		return e.barrier()
	}))
}

// A Transfer copies, clears, blits or resolves. Package blit has them.
type Transfer interface {
	Run(ctx context.Context, threads int) error
}

// Transfer adds a transfer, which cannot be in a pass.
func (c *Commands) Transfer(t Transfer) {
	c.add(commandFunc(func(e *execution) error {
		if e.pass != nil {
			return errInPass
		}
		if e.Observer != nil {
			e.Observer.Transfer(t)
		}
		return t.Run(e.ctx, e.Threads)
	}))
}

// Call runs f once the commands before it have ended: in a pass, that is at the next barrier or at the end.
// It serves events, timestamps and the results of queries. An error ends the run.
func (c *Commands) Call(f func(context.Context) error) {
	c.add(commandFunc(func(e *execution) error { return e.call(f) }))
}

// Execute runs other in this place, as it is when this list runs. It may continue a pass or a query.
func (c *Commands) Execute(other *Commands) { c.add(other) }

// BeginCondition skips the draws, dispatches and clears up to EndCondition if the first word of memory is zero
// when its turn comes or, if inverted, if it is not.
func (c *Commands) BeginCondition(memory []byte, inverted bool) {
	c.add(commandFunc(func(e *execution) error {
		e.isSkipping = (wordAt(memory, 0) == 0) != inverted
		return nil
	}))
}

// EndCondition ends what BeginCondition began.
func (c *Commands) EndCondition() { c.BeginCondition(nil, true) }
