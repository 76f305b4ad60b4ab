// Package watch looks into a running program for spvrun exec: it checks, times, traces and extracts its draws and
// dispatches, and saves its frames.
//
// The driver tells a [Watcher] of the program's objects and names, and gives each run of a command buffer an
// observer. What those learn goes as events to a [Collector].
package watch

import (
	"io"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/spirv"
)

// Work is a draw with its target, or a dispatch.
type Work struct {
	Target   *gpu.Target
	Draw     *gpu.Draw
	Dispatch *gpu.Dispatch
	// Feedback is where a draw's captured vertices go.
	Feedback gpu.FeedbackMemory
	// Images returns the view behind a descriptor, or nil for a texel buffer.
	Images func(*filter.ViewRecord) *layout.Image
}

// An Extractor writes work to a folder. Memory holds what earlier commands left, until it calls run, once.
type Extractor func(folder string, work Work, run func() error) error

// A Watcher watches one process. It is safe for concurrent use.
type Watcher struct {
	*Objects
	options Options
	extract Extractor

	// running is held for each draw and dispatch, and guards what follows.
	running sync.Mutex
	sink    *sender
	// now has the process, the frame and the labels, and the numbers of the latest pass and draw.
	now Place
	// Draws and dispatches take their programs from these, which are nil if nothing is to be reported.
	forDraws, forDispatches instruments
}

// instruments are two caches with one log. The programs of the second also report each descriptor that they reach,
// which is slow, so it serves only where a descriptor is suspect.
type instruments struct{ plain, following *program.Cache }

func newInstruments(o *Options, traced spirv.Stage) instruments {
	if !o.Check && o.Trace == nil {
		return instruments{}
	}
	log := diagnose.NewLog(diagnose.Options{
		Check: o.Check, Print: true, Trace: o.Trace != nil, Chosen: o.Trace, Stage: traced, Accept: o.Accepted,
	})
	return instruments{&program.Cache{Log: log}, &program.Cache{Log: log, Reached: new(program.Reached)}}
}

// New returns a watcher that sends events to the socket of spvrun exec or, with none, prints them to out.
func New(options Options, socket string, out io.Writer, extract Extractor) *Watcher {
	return &Watcher{
		Objects: newObjects(), options: options, extract: extract, sink: newSender(socket, options, out),
		now:      Place{Frame: 1},
		forDraws: newInstruments(&options, spirv.Fragment), forDispatches: newInstruments(&options, spirv.Compute),
	}
}

// Close sums up, unless spvrun exec does that.
func (w *Watcher) Close() error {
	w.running.Lock()
	defer w.running.Unlock()
	return w.sink.close()
}

// BeginLabel and EndLabel nest, across command buffers and queues.
func (w *Watcher) BeginLabel(label string) {
	w.running.Lock()
	defer w.running.Unlock()
	w.now.Labels = append(slices.Clip(w.now.Labels), label) // events keep the old ones
}

// EndLabel ends the latest label.
func (w *Watcher) EndLabel() {
	w.running.Lock()
	defer w.running.Unlock()
	w.now.Labels = w.now.Labels[:max(len(w.now.Labels)-1, 0)]
}

// join numbers the process when it first does some work, so that those which only ask about the device do not count.
func (w *Watcher) join() {
	if w.now.Process == 0 {
		w.now.Process, w.now.Program = w.sink.Join(), w.programName()
	}
}

// wantsFrame reports whether the options leave the current frame to be looked at.
func (w *Watcher) wantsFrame() bool {
	return allows(w.options.Process, w.now.Process) && allows(w.options.Frame, w.now.Frame)
}

// wants is wantsFrame for one of its draws, or with 0 for a whole pass.
func (w *Watcher) wants(draw int) bool { return w.wantsFrame() && allows(w.options.Draw, draw) }

func allows(chosen, number int) bool { return chosen == 0 || chosen == number }
