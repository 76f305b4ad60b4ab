package gpu

import (
	"context"
	"errors"

	"github.com/spvrun/spvrun/internal/gpu/compute"
	"github.com/spvrun/spvrun/internal/gpu/pass"
	"github.com/spvrun/spvrun/internal/gpu/program"
)

// A Queue runs commands. Any number may run at once, and they share the process's workers.
type Queue struct {
	// Threads limits the CPUs that a command uses. Zero means all. Results never depend on it.
	Threads int
	// Debug, if set, is a cache with a log. Commands take their programs from there, so they report to that log.
	Debug *program.Cache
	// Observer and BlockViews may be nil.
	Observer   Observer
	BlockViews *BlockViews
}

// Run runs the commands, and returns when they have ended, one has failed or ctx is done. After an error, what they
// were writing holds partial results.
func (q Queue) Run(ctx context.Context, c *Commands) error {
	e := execution{Queue: q, ctx: ctx}
	err := c.run(&e)
	if e.dispatches != nil {
		e.dispatches.Close()
	}
	if err != nil {
		return err
	}
	if e.pass != nil {
		return errors.New("a render pass was never ended")
	}
	return nil
}

// RunVertices runs the vertex stage of a draw alone, and returns the outputs of up to keep invocations.
func (q Queue) RunVertices(ctx context.Context, d *Draw, keep int) (out *pass.Vertices, err error) {
	err = q.Debug.Command(func() (err error) {
		out, err = pass.RunVertices(ctx, d, keep, q.passOptions())
		return err
	})
	return out, err
}

func (q Queue) passOptions() pass.Options { return pass.Options{Threads: q.Threads, Debug: q.Debug} }

// An execution is the state of one run of commands.
type execution struct {
	Queue
	ctx        context.Context
	pass       *pass.Pass
	target     *Target        // of the latest pass
	dispatches *compute.Batch // that have yet to run
	scope      *pass.Scope
	isSkipping bool // a condition has failed
	// hasDispatched is set if a dispatch has come since the last other command.
	hasDispatched bool
	// waiting has the calls that follow draws which the pass has not yet run.
	waiting []func(context.Context) error
	// owesCounters is set if those calls write counters of transform feedback.
	owesCounters bool
}

func (c *Commands) run(e *execution) error {
	drawn := 0
	drawUpTo := func(end int) error {
		for ; drawn < end; drawn++ {
			if err := e.draw(&c.draws[drawn]); err != nil {
				return err
			}
		}
		return e.ctx.Err()
	}
	for _, r := range c.list {
		if err := drawUpTo(r.drawsBefore); err != nil {
			return err
		}
		if _, overlaps := r.command.(*dispatch); !overlaps {
			if err := e.afterDispatches(); err != nil {
				return err
			}
		}
		if err := r.command.run(e); err != nil {
			return err
		}
	}
	if err := e.afterDispatches(); err != nil {
		return err
	}
	return drawUpTo(len(c.draws))
}

func (e *execution) draw(d *Draw) error {
	if e.pass == nil {
		return errOutsidePass
	}
	if e.isSkipping {
		return nil
	}
	// Zink, for one, reads what feedback has captured with no barrier between.
	followsFeedback := e.owesCounters && e.feedback() == nil
	if followsFeedback || e.pass.ChangesSamples(d) {
		if err := e.barrier(); err != nil {
			return err
		}
	}
	if e.Observer != nil {
		return e.Observer.Draw(d, Step{e: e, draw: d})
	}
	e.pass.Draw(d, e.scope)
	return nil
}

func (e *execution) barrier() error {
	if e.pass == nil {
		return nil // the commands before it have ended
	}
	return e.afterDraws(e.Debug.Command(e.pass.Barrier))
}

func (e *execution) endPass() error {
	if e.pass == nil {
		return errOutsidePass
	}
	var err error
	if e.Observer != nil {
		err = e.Observer.EndPass(e.pass.End)
	} else {
		err = e.Debug.Command(e.pass.End)
	}
	e.pass = nil
	return e.afterDraws(err)
}

// call runs f once the commands so far have ended.
func (e *execution) call(f func(context.Context) error) error {
	if e.pass == nil {
		return f(e.ctx)
	}
	e.waiting = append(e.waiting, f)
	return nil
}

// afterDraws decodes the blocks that draws have written and makes the calls that waited for them, unless they failed.
func (e *execution) afterDraws(err error) error {
	if err == nil {
		err = e.decodeDrawn()
	}
	for i := 0; i < len(e.waiting) && err == nil; i++ {
		err = e.waiting[i](e.ctx)
	}
	e.waiting, e.owesCounters = e.waiting[:0], false
	return err
}
