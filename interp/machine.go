package interp

import (
	"context"
	"fmt"
	"math"
)

// A Machine holds the registers and bindings with which one goroutine runs a kernel. Keep it for reuse.
type Machine struct {
	// OnReport is called for each ir.Builder.Report. An error ends the run.
	OnReport func(Report) error
	// OnTurn is called once in a run whose active lanes reach an ir.Builder.AwaitTurn, and should block until all
	// earlier runs have ended. An error ends the run. If it is nil, turns are ignored.
	OnTurn func() error

	kernel   *Kernel
	runner   runner
	regions  []region
	anyShort bool // some region may need padding
	ctx      context.Context
	stall    stallClock

	width       int      // of a strip
	suspendable int      // how many frames may await the turn
	frames      []status // of the strips in flight
	suspended   []span   // that await the turn
	turnPending [1]uint32
}

type region struct {
	bound  []byte
	data   []byte // what the program sees: bound or padded
	padded []byte
	before []byte // what bound held when it was padded
}

// A Report is one strip's visit to an ir.Builder.Report. Its slices are valid during the call only.
type Report struct {
	ID    uint32
	First int        // the LaneIndex of the strip's first lane
	Mask  uint64     // bit i is set if lane First+i is active
	Args  [][]uint32 // Args[k][i] is argument k in lane First+i
}

// A LoopLimitError says that a lane went past the limit of ir.Builder.LimitLoops.
type LoopLimitError struct {
	Site  uint32
	Lane  int
	Limit uint32
}

func (e *LoopLimitError) Error() string {
	return fmt.Sprintf("loop limit of %d iterations exceeded", e.Limit)
}

// NewMachine returns a machine with nothing bound.
func (k *Kernel) NewMachine() *Machine {
	m := &Machine{kernel: k, regions: make([]region, len(k.program.Regions))}
	m.runner = k.start(m)
	m.measureFrames()
	for slot, info := range k.program.Regions {
		m.Bind(slot, info.Data)
	}
	m.bindTurn()
	return m
}

// Bind makes data the region of a slot, until it is bound again. It takes a few nanoseconds.
// An unbound region is empty, and bytes past the first 2 GiB are out of reach.
func (m *Machine) Bind(slot int, data []byte) {
	r := &m.regions[slot]
	if len(data) > 0 && len(data) == len(r.bound) && &data[0] == &r.bound[0] {
		return
	}
	r.bound = data[:min(len(data), math.MaxInt32)]
	if m.isShort(slot) {
		m.anyShort = true
		return
	}
	r.data = r.bound
	m.runner.bind(slot, r.data, r.bound)
}

// Unbind leaves m as NewMachine made it, so that it holds on to no memory that has been bound.
func (m *Machine) Unbind() {
	for slot := range m.regions {
		r := &m.regions[slot]
		if m.kernel.program.Regions[slot].Data == nil && r.bound != nil {
			r.data = nil
			m.Bind(slot, nil)
		}
	}
	m.bindTurn()
}

func (m *Machine) bindTurn() {
	program := m.kernel.program
	if program.HasTurn {
		m.Bind(program.TurnSlot, Bytes(m.turnPending[:]))
	}
}

func (m *Machine) isShort(slot int) bool {
	return len(m.regions[slot].bound) < m.kernel.program.Regions[slot].MinSize
}

// Run executes the program for lanes 0 to count-1. Beyond the hoisted instructions a run costs some
// tens of nanoseconds, so give it hundreds or thousands of lanes. ctx is certain to be looked at only in
// counted loops: check it between runs. It allocates nothing after the first time.
func (m *Machine) Run(ctx context.Context, count int) error {
	if count <= 0 {
		return nil
	}
	if m.anyShort {
		m.padShortRegions()
	}
	m.ctx, m.stall = ctx, stallClock{}
	err := m.runStrips(count)
	m.ctx = nil
	if m.anyShort {
		m.copyShortRegionsBack()
	}
	return err
}

func (m *Machine) padShortRegions() {
	m.anyShort = false
	for slot, info := range m.kernel.program.Regions {
		if !m.isShort(slot) {
			continue
		}
		r := &m.regions[slot]
		if r.padded == nil {
			r.padded = make([]byte, info.MinSize)
		}
		clear(r.padded[copy(r.padded, r.bound):])
		r.before = append(r.before[:0], r.bound...)
		r.data, m.anyShort = r.padded, true
		m.runner.bind(slot, r.data, r.bound)
	}
}

// copyShortRegionsBack writes only the bytes that the run has changed, since another region may have written the rest.
func (m *Machine) copyShortRegionsBack() {
	for slot, info := range m.kernel.program.Regions {
		r := &m.regions[slot]
		if !m.isShort(slot) || info.ReadOnly {
			continue
		}
		for i, old := range r.before {
			if r.padded[i] != old {
				r.bound[i] = r.padded[i]
			}
		}
	}
}
