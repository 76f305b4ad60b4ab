package diagnose

import (
	"slices"

	"github.com/spvrun/spvrun/interp"
)

// A listener takes one strip's report.
type listener func(h *Handler, r *interp.Report)

// A Handler takes the reports of one machine.
//
// The search for races must see accesses in the order that one thread would make them. So a handler queues those of a
// dispatch, and passes them on in its job's turn. A pass whose shaders write memory needs a single thread.
type Handler struct {
	// AwaitTurn, if set, blocks until the earlier jobs of the dispatch have ended.
	AwaitTurn func() error

	log       *Log
	listeners []listener
	report    interp.Report // the one being handled
	err       error         // from AwaitTurn
	words     []uint32

	open   map[laneKey]*record
	births map[uint32][]birth // by site, then lane
	seats  []seat             // by lane
	queue  []sweep
}

// NewHandler returns a handler for one machine.
func (g *Log) NewHandler() *Handler {
	return &Handler{log: g, open: map[laneKey]*record{}, births: map[uint32][]birth{}}
}

func (g *Log) listen(to listener) uint32 {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.listeners = append(g.listeners, to)
	return uint32(len(g.listeners) - 1)
}

// Report is the machine's OnReport.
func (h *Handler) Report(r interp.Report) error {
	if r.ID >= uint32(len(h.listeners)) {
		h.log.mu.Lock()
		h.listeners = h.log.listeners
		h.log.mu.Unlock()
	}
	// Copying it whole would stall the CPU.
	h.report.ID, h.report.First, h.report.Mask, h.report.Args = r.ID, r.First, r.Mask, r.Args
	h.err = nil
	h.listeners[r.ID](h, &h.report)
	return h.err
}

// EndJob passes on the accesses that are still queued. Call it after the runs of each job of a dispatch, even if they
// failed. It may be called on nil.
func (h *Handler) EndJob() error {
	if h == nil || len(h.queue) == 0 {
		return nil
	}
	h.err = nil
	h.flush()
	return h.err
}

func (h *Handler) flush() { h.inTurn(func() {}) }

// inTurn waits for the job's turn, empties the queue, and then calls next under the lock of the search for races.
func (h *Handler) inTurn(next func()) {
	queue := h.queue
	h.queue = queue[:0]
	if h.AwaitTurn != nil {
		h.err = h.AwaitTurn()
	}
	r := &h.log.races
	r.mu.Lock()
	defer r.mu.Unlock()
	if h.err != nil {
		return
	}
	const sweepsPerLimitCheck = 64
	for sweeps := range slices.Chunk(queue, sweepsPerLimitCheck) {
		if !r.withinLimits() {
			return
		}
		r.take(h, sweeps)
	}
	if r.withinLimits() {
		next()
	}
}
