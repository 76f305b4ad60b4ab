package pipeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/spvrun/spvrun/internal/gpu/render"
	"github.com/spvrun/spvrun/state"
)

// A Draw says which vertices to draw, and holds the state that can change without compiling anything.
type Draw struct {
	// VertexBuffers are laid out by the pipeline's state.
	VertexBuffers [][]byte
	// Indices makes the draw an indexed one, unless it is nil.
	Indices   []byte
	IndexType state.IndexType
	// First and Count select vertices, or indices. BaseVertex is added to each index.
	First, Count, BaseVertex int
	// Zero Instances means one.
	FirstInstance, Instances int
	Dynamic                  state.Dynamic
}

// A Pass is a list of draws into one target. Set its fields, add draws and run it, as often as you like.
// Only one goroutine may use it at a time.
type Pass struct {
	Target state.Target
	// Threads limits the CPUs that the pass uses. Zero means all.
	Threads int

	draws     []render.Draw
	pipelines []*Graphics // of the draws
	err       error
}

// Draw adds a draw, with the resources and values that b holds now; b may be nil if the shaders need none.
// Buffers and textures are not read before the pass runs. A mistake is returned by [Pass.Run].
func (p *Pass) Draw(g *Graphics, b *Bindings, d Draw) {
	if p == nil || p.err != nil {
		return
	}
	var draw render.Draw
	if draw, p.err = g.record(b, &d); p.err == nil {
		if last := len(p.draws) - 1; last < 0 || p.draws[last].Pipeline != g.renderer {
			p.pipelines = append(p.pipelines, g)
		}
		p.draws = append(p.draws, draw)
	}
}

func (g *Graphics) record(b *Bindings, d *Draw) (render.Draw, error) {
	if !g.isValid() {
		return render.Draw{}, errNoPipeline
	}
	bound, err := g.resolve(b, len(g.stages))
	return render.Draw{
		Pipeline: g.renderer, Vertex: bound[0], Fragment: bound[1],
		VertexBuffers: d.VertexBuffers, Indices: d.Indices, IndexType: d.IndexType,
		First: d.First, Count: d.Count, BaseVertex: d.BaseVertex,
		FirstInstance: d.FirstInstance, Instances: cmp.Or(d.Instances, 1), Dynamic: d.Dynamic,
	}, err
}

// Reset drops the draws, and keeps their memory for the next.
func (p *Pass) Reset() {
	if p != nil {
		clear(p.draws)
		clear(p.pipelines)
		p.draws, p.pipelines, p.err = p.draws[:0], p.pipelines[:0], nil
	}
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
	draws, err := instrument(logOf(ctx), p.draws, p.pipelines...)
	if err != nil {
		return err
	}
	return logOf(ctx).Command(func() error { return render.Run(ctx, p.Threads, &p.Target, draws) })
}
