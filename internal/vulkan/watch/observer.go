package watch

import (
	"cmp"
	"slices"
	"time"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/pass"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
)

// An observer follows one run of a command buffer.
type observer struct {
	*Watcher
	// These belong to the pass that has begun.
	target *gpu.Target
	pass   Place
	cost   Cost
	quiet  int // draws with nothing to tell, which are reported together at its end
}

// Observer returns one for a run of a command buffer.
func (w *Watcher) Observer() gpu.Observer { return &observer{Watcher: w} }

func (o *observer) BeginPass(target *gpu.Target) {
	o.running.Lock()
	defer o.running.Unlock()
	o.join()
	o.now.Pass++
	o.target, o.pass, o.cost = target, o.now, Cost{}
	o.pass.Draw, o.pass.Target = 0, o.describeTarget(target)
}

func (o *observer) EndPass(end func() error) error {
	o.running.Lock()
	defer o.running.Unlock()
	start := time.Now()
	err := end()
	o.cost.Milliseconds += millisecondsSince(start)
	o.noteStores(o.target)
	if o.options.List && o.wants(0) {
		o.sink.Add(&Event{Place: o.pass, Cost: new(o.cost)})
	}
	if o.quiet > 0 {
		o.sink.Add(&Event{Place: o.pass, QuietDraws: o.quiet})
	}
	o.target, o.quiet = nil, 0
	return err
}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start)) / float64(time.Millisecond)
}

// A command is a draw or a dispatch.
type command struct {
	Work
	step     gpu.Step
	stages   []*program.Stage
	bindings *descriptor.Bindings
	pipeline string
	instruments
}

func (o *observer) Draw(d *gpu.Draw, step gpu.Step) error {
	return o.observe(&command{
		Work: Work{Target: o.target, Draw: d}, step: step, stages: d.Pipeline.Stages, bindings: d.Bindings,
		pipeline: o.pipelineName(d.Pipeline.Vertex), instruments: o.forDraws,
	})
}

func (o *observer) Dispatch(d *gpu.Dispatch, step gpu.Step) error {
	return o.observe(&command{
		Work: Work{Dispatch: d}, step: step, stages: []*program.Stage{d.Pipeline.Stage}, bindings: d.Bindings,
		pipeline: o.pipelineName(d.Pipeline.Stage), instruments: o.forDispatches,
	})
}

func (o *observer) observe(c *command) error {
	o.running.Lock()
	defer o.running.Unlock()
	o.join()
	o.now.Draw++
	if o.options.Check {
		o.noteShaderWrites(c)
	}
	if !o.options.isolates() || !o.wants(o.now.Draw) {
		return c.step.Add()
	}
	start := time.Now()
	if err := c.step.Flush(); err != nil {
		return err
	}
	o.cost.Milliseconds += millisecondsSince(start)

	event := &Event{Place: o.placeOf(c)}
	defer o.tell(c, event)
	if o.options.Extract == "" {
		return o.run(c, event)
	}
	// The program goes on, whatever becomes of the extraction.
	var hasRun bool
	var failure error
	c.Images, c.Feedback = texelsOf, c.step.Feedback()
	err := o.extract(o.options.Extract, c.Work, func() error {
		hasRun, failure = true, o.run(c, event)
		return failure
	})
	if err != nil {
		event.Failure = err.Error()
	}
	if !hasRun {
		return o.run(c, event)
	}
	return failure
}

func (o *observer) tell(c *command, event *Event) {
	if c.Draw != nil && event.isQuiet() {
		o.quiet++
	} else {
		o.sink.Add(event)
	}
}

func (o *observer) placeOf(c *command) Place {
	place := o.now
	place.Pass, place.Pipeline = 0, c.pipeline
	if c.Draw != nil {
		place.Pass, place.Target = o.pass.Pass, o.pass.Target
	}
	for _, stage := range c.stages {
		place.Shaders = append(place.Shaders, o.describeShader(stage.Entry))
	}
	return place
}

// run runs a command alone, and fills in its event.
func (o *observer) run(c *command, event *Event) error {
	var counts *gpu.Query
	if o.options.List {
		counts = &gpu.Query{CountsFragments: true}
	}
	debug := c.plain
	switch {
	case o.options.Check && o.hasSuspects(c):
		debug = c.following
	case !o.options.Check && c.Dispatch != nil && o.options.Draw == 0:
		debug = nil // a pixel's history has no dispatches
	}
	start := time.Now()
	err := c.step.Run(debug, counts)
	if counts != nil {
		event.Cost = o.costOf(counts, millisecondsSince(start))
		o.cost.add(event.Cost)
	}
	if debug != nil {
		result := debug.Log.Take()
		event.Findings, event.Traces, event.Prints = result.Findings, result.Traces, result.Prints
		event.Unchecked, event.Truncated = result.Unchecked, result.Truncated
		ofDescriptors := o.judge(c, debug.Reached.Take())
		event.Findings = append(event.Findings, slices.DeleteFunc(ofDescriptors, o.options.Accepted.Accepts)...)
	}
	if o.options.Draw == 0 {
		event.Traces = historyOf(event.Traces)
	}
	return err
}

// historyOf keeps what the fixed functions did with each fragment, and leaves out the shader's steps.
func historyOf(traces []diagnose.Trace) []diagnose.Trace {
	for i := range traces {
		traces[i].Steps = slices.DeleteFunc(traces[i].Steps, func(s diagnose.Step) bool {
			return s.Where != "" && s.Name != "discard"
		})
	}
	return slices.DeleteFunc(traces, func(t diagnose.Trace) bool { return len(t.Steps) == 0 })
}

func (o *observer) costOf(q *gpu.Query, milliseconds float64) *Cost {
	cost := &Cost{
		Milliseconds: milliseconds,
		Vertices:     q.Counts[pass.InputVertices].Load(),
		Primitives:   q.Counts[pass.Generated].Load(),
		Fragments:    q.Counts[pass.FragmentInvocations].Load(),
		Invocations:  q.Counts[pass.ComputeInvocations].Load(),
	}
	if o.target != nil {
		cost.Overdraw = float64(cost.Fragments) / float64(cmp.Or(o.target.Area.Dx()*o.target.Area.Dy(), 1))
	}
	return cost
}
