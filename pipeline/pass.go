package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/state"
)

// A Pass is a list of draws into one target. Set its fields, add draws and run it, as often as you like.
// Only one goroutine may use it at a time.
type Pass struct {
	Target state.Target
	// Threads limits the CPUs that the pass uses. Zero means all.
	Threads int

	draws     gpu.Commands
	count     int
	pipelines []*Graphics // of the draws
	queries   []*Query
	feedbacks []*Feedback
	buffers   []fixed.VertexBuffer // of all draws
	toys      []targetMemory       // of the draws that are told about the target
	err       error

	dynamics    []*dynamic
	lastDynamic dynamicKey
	// The first fitted of the dynamics have viewports for a target of fittedSize.
	fitted     int
	fittedSize image.Point

	target gpu.Target
	whole  gpu.Commands
}

// Draw adds a draw, with the resources and values that b holds now; b may be nil if the shaders need none.
// Buffers and textures are not read before the pass runs. A mistake is returned by [Pass.Run].
func (p *Pass) Draw(g *Graphics, b *Bindings, d Draw) {
	if p != nil && p.err == nil {
		p.err = p.record(g, b, &d)
		p.count++
	}
}

func (p *Pass) record(g *Graphics, b *Bindings, d *Draw) error {
	if !g.isValid() {
		return errNoPipeline
	}
	bindings, err := p.resolve(g, b)
	if err != nil {
		return err
	}
	numbers, err := p.dynamicOf(g, d)
	if err := cmp.Or(g.checkDraw(d), err); err != nil {
		return fmt.Errorf("draw %d: %w", p.count, err)
	}
	last := len(p.pipelines) - 1
	if last < 0 || p.pipelines[last] != g {
		p.pipelines = append(p.pipelines, g)
	}
	first := len(p.buffers)
	p.buffers = g.appendVertexBuffers(p.buffers, d)
	draw := g.drawOf(d, bindings, &numbers.Dynamic, p.buffers[first:])
	if g.readsAttachments {
		p.draws.BarrierIf(func() bool { return p.isReadBy(g, &draw) })
	}
	if d.Query != nil {
		d.Query.counts.CountsFragments = true
		p.queries = append(p.queries, d.Query)
		p.draws.BeginQuery(&d.Query.counts)
		defer p.draws.EndQuery(&d.Query.counts)
	}
	if d.Feedback != nil {
		p.feedbacks = append(p.feedbacks, d.Feedback)
		p.draws.BeginFeedback(d.Feedback.memory())
		defer p.draws.EndFeedback(d.Feedback.counterMemory())
	}
	if d.Indirect != nil {
		size := d.indirectSize()
		p.draws.DrawIndirect(&draw, gpu.Indirect{
			Arguments: d.Indirect, Stride: size, Draws: uint32(len(d.Indirect) / size),
		})
	} else {
		p.draws.Draw(&draw)
	}
	return nil
}

// resolve freezes the resources of a draw.
func (p *Pass) resolve(g *Graphics, b *Bindings) (*descriptor.Bindings, error) {
	if b == nil && g.looseBlocks != nil {
		b = g.NewBindings()
	}
	if !g.wantsTarget {
		return g.resolve(b, len(g.variables.Layout().Sets))
	}
	return g.resolveWith(b, func(t *binding.Table) (*descriptor.Bindings, error) {
		bound, memory, err := g.resolveForTarget(t)
		p.toys = append(p.toys, memory)
		return bound, err
	})
}

// dynamicOf returns the numbers of a draw: those of the one before if they are the same, so that the two can be
// batched.
func (p *Pass) dynamicOf(g *Graphics, d *Draw) (*dynamic, error) {
	key := dynamicKeyOf(&d.Dynamic, &g.fixed.Stencil)
	if len(p.dynamics) == 0 || key != p.lastDynamic {
		if err := checkDynamic(&d.Dynamic); err != nil {
			return nil, err
		}
		p.dynamics, p.lastDynamic = append(p.dynamics, newDynamic(&key)), key
	}
	return p.dynamics[len(p.dynamics)-1], nil
}

// isReadBy reports whether a draw has one of the target's textures as an input attachment.
func (p *Pass) isReadBy(g *Graphics, d *gpu.Draw) (isRead bool) {
	eachImage(&p.target, func(m *layout.Image) {
		isRead = isRead || g.inner.Fragment.Interface.ReadsAttachment(d.Bindings, m.Level(0))
	})
	return isRead
}

// Reset drops the draws, and keeps their memory for the next.
func (p *Pass) Reset() {
	if p == nil {
		return
	}
	p.draws.Reset()
	p.pipelines = emptied(p.pipelines)
	p.queries = emptied(p.queries)
	p.buffers = emptied(p.buffers)
	p.toys = emptied(p.toys)
	p.dynamics = emptied(p.dynamics)
	p.feedbacks = emptied(p.feedbacks)
	p.count, p.fitted, p.err = 0, 0, nil
}

func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}

// Run clears or loads the target, makes the draws in order, and stores and resolves the result.
// It returns when that is done or ctx is.
func (p *Pass) Run(ctx context.Context) (err error) {
	defer guard(&err)
	switch {
	case p == nil:
		return errors.New("the pass is nil")
	case ctx == nil:
		return errNoContext
	}
	if err := cmp.Or(p.err, checkThreads(p.Threads)); err != nil {
		return err
	}
	if err := p.prepare(); err != nil {
		return err
	}
	p.whole.Reset()
	p.whole.BeginPass(&p.target)
	p.whole.Execute(&p.draws)
	p.whole.EndPass()
	err = queueOf(ctx, p.Threads).Run(ctx, &p.whole)
	for i := 0; err != nil && i < len(p.pipelines); i++ {
		err = p.pipelines[i].variables.Explain(err)
	}
	return err
}

// prepare fills in what depends on the target.
func (p *Pass) prepare() error {
	isLayered := false
	for _, g := range p.pipelines {
		isLayered = isLayered || g.writesLayer
	}
	if err := fillTarget(&p.target, &p.Target, isLayered); err != nil {
		return err
	}
	p.target.Engine = interp.Interpreter // building kernels would take longer than a pass with no draws
	if len(p.pipelines) > 0 {
		p.target.Engine = interp.Engine(p.pipelines[0].options.Engine)
	}
	size := p.target.Area.Size()
	if size != p.fittedSize {
		p.fitted, p.fittedSize = 0, size
	}
	for ; p.fitted < len(p.dynamics); p.fitted++ {
		p.dynamics[p.fitted].fitTarget(p.fittedSize)
	}
	for i := range p.toys {
		if err := p.toys[i].fill(&p.Target, size); err != nil {
			return err
		}
	}
	for _, q := range p.queries {
		q.counts.Reset()
	}
	for _, f := range p.feedbacks {
		clear(f.counters[:])
	}
	return nil
}
