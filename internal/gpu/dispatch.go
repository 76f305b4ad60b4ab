package gpu

import "github.com/spvrun/spvrun/internal/gpu/compute"

// Dispatch is one run of a compute shader.
type Dispatch = compute.Dispatch

// Dispatch adds a dispatch, which cannot be in a pass.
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
	d := c.Dispatch
	if c.arguments != nil {
		d.Groups = [3]uint32{wordAt(c.arguments, 0), wordAt(c.arguments, 1), wordAt(c.arguments, 2)}
	}
	return e.Debug.Command(func() error { return compute.Run(e.ctx, &d, e.Threads, e.Debug) })
}
