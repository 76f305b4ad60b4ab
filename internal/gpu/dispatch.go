package gpu

import (
	"github.com/spvrun/spvrun/internal/gpu/compute"
	"github.com/spvrun/spvrun/internal/gpu/pass"
)

// Dispatch is one run of a compute shader.
type Dispatch = compute.Dispatch

// Dispatch adds a dispatch, which cannot be in a pass. It may overlap the dispatches next to it, unless a Barrier
// or another command is between.
func (c *Commands) Dispatch(d Dispatch) { c.DispatchIndirect(d, nil) }

// DispatchIndirect is Dispatch with the Groups that arguments, unless it is nil, holds when its turn comes.
func (c *Commands) DispatchIndirect(d Dispatch, arguments []byte) { c.add(&dispatch{d, arguments}) }

type dispatch struct {
	Dispatch
	arguments []byte
}

func (c *dispatch) run(e *execution) error {
	if e.pass != nil {
		return errInPass
	}
	if e.isSkipping {
		return nil
	}
	e.hasDispatched = true
	d := c.Dispatch
	if c.arguments != nil {
		d.Groups = [3]uint32{wordAt(c.arguments, 0), wordAt(c.arguments, 1), wordAt(c.arguments, 2)}
	}
	if e.Observer != nil {
		observed := d // so that d stays on the stack
		return e.Observer.Dispatch(&observed, Step{e: e, dispatch: &observed})
	}
	return e.gather(&d)
}

func (e *execution) countInvocations(d *Dispatch) {
	invocations := uint64(1)
	for axis, size := range d.Pipeline.WorkgroupSize {
		invocations *= uint64(size) * uint64(d.Groups[axis])
	}
	e.scope.Count(pass.ComputeInvocations, invocations)
}

// gather adds a dispatch to those that have yet to run.
func (e *execution) gather(d *Dispatch) error {
	e.countInvocations(d)
	if e.dispatches == nil {
		e.dispatches = compute.NewBatch(e.ctx, e.Threads, e.Debug)
	}
	return e.dispatches.Add(d)
}

// finishDispatches runs the dispatches that have been gathered since the last other command.
func (e *execution) finishDispatches() error {
	if e.dispatches == nil {
		return nil
	}
	return e.dispatches.Run()
}

// afterDispatches finishes the dispatches so far, and decodes the blocks that they have written.
func (e *execution) afterDispatches() error {
	if !e.hasDispatched {
		return nil
	}
	e.hasDispatched = false
	if err := e.finishDispatches(); err != nil {
		return err
	}
	return e.BlockViews.decodeWritten(e.ctx, e.Threads)
}
