// Package pass runs render passes: it turns draws into pixels in tiles, and tiles into images.
//
// This is a sort-middle, tile-based renderer. From small to large, its units of work are:
//
//   - A step is one draw into one view, or one clear.
//   - A piece is the primitives of one step that are in one batch.
//   - A group is consecutive pieces with the same state, which one run of a fragment program can shade together.
//   - A batch is consecutive pieces, which one worker takes through vertex shading, set-up and binning. The result is
//     one part, or several if tessellation or a geometry shader multiplies the primitives.
//   - A wave is the consecutive batches that are in memory at once. Its size bounds the memory of a pass.
//
// Each phase is one parallel loop, in which workers draw the tiles of one wave and make the batches of the next. One
// worker has a tile at a time, and draws its batches in order. A tile stays in the target's own encoding from its
// first use to the end of the pass, when it is resolved and stored.
package pass

import (
	"context"
	"math/bits"
	"sync"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/gpu/program"
)

// Options say how a pass runs.
type Options struct {
	// Threads limits the CPUs that it uses. Zero means all.
	Threads int
	// Debug, if set, is a cache with a log. The pass takes its programs from there, so they report to that log.
	Debug *program.Cache
}

// A Pass collects draws and clears, and runs them at a barrier or at its end. Only one goroutine may use it.
// After an error it must not be used again.
type Pass struct {
	ctx     context.Context
	options Options
	threads int
	target  target
	plan    plan

	waves   [2]wave
	tiles   []tile
	workers []*worker
	phase   phase
	order   ordering
	// prepareJob and phaseJob are methods, bound once so that a pass allocates nothing.
	prepareJob, phaseJob workers.Job

	mu    sync.Mutex // guards spare
	spare [][]byte   // memory for tiles
}

func newPass() *Pass {
	p := new(Pass)
	p.prepareJob, p.phaseJob = p.prepareRange, p.doOneTask
	p.waves[1].parity = 1
	return p
}

// Begin starts a pass. Nothing is written before the first barrier or the end.
func Begin(ctx context.Context, target *Target, options Options) (*Pass, error) {
	p := idle.take()
	p.ctx, p.options, p.threads = ctx, options, workers.Threads(options.Threads)
	if err := p.target.attach(target); err != nil {
		return nil, err
	}
	p.workers = atLeast(p.workers, p.threads)
	if len(p.tiles) < p.target.grid.Len() {
		p.tiles = make([]tile, p.target.grid.Len())
	}
	return p, nil
}

// atLeast returns s with n elements or more.
func atLeast[T any](s []T, n int) []T { return append(s, make([]T, max(n-len(s), 0))...) }

// Draw adds a draw, which must not change before the pass ends. scope may be nil.
func (p *Pass) Draw(d *Draw, scope *Scope) {
	if p.target.format.Samples == 0 || p.ChangesSamples(d) {
		p.target.format.Samples = usableSamples(int(d.State.Samples))
	}
	for views := max(p.target.viewMask, 1); views != 0; views &= views - 1 {
		p.plan.addDraw(d, bits.TrailingZeros32(views), scope)
	}
}

// ChangesSamples reports whether a draw has a number of samples of its own, in a pass whose target leaves that open.
// A Barrier must come before such a draw.
func (p *Pass) ChangesSamples(d *Draw) bool {
	t := &p.target
	return t.takesAnySamples && t.format.Samples != 0 && t.format.Samples != usableSamples(int(d.State.Samples))
}

// SetDebug replaces Options.Debug, for all that has been added and has not run.
func (p *Pass) SetDebug(debug *program.Cache) { p.options.Debug = debug }

// Barrier runs what has been added, and brings the attachments' images up to date for shaders to read.
func (p *Pass) Barrier() error { return p.run(storeForReading) }

// End runs what has been added, and stores and resolves the attachments.
func (p *Pass) End() error {
	if err := p.run(storeFinally); err != nil {
		return err
	}
	p.target.detach()
	p.ctx, p.options = nil, Options{}
	idle.keep(p)
	return nil
}

// run draws all steps that have been added, a wave at a time, and stores the tiles as store says.
func (p *Pass) run(store storeMode) error {
	defer p.forget()
	if err := p.prepare(); err != nil {
		return err
	}
	if err := p.target.prepareKernels(); err != nil {
		return err
	}
	current, next := &p.waves[0], &p.waves[1]
	p.plan.fillWave(current, p.threads)
	if err := p.runPhase(nil, current, storeNothing); err != nil {
		return err
	}
	for !p.plan.done() {
		p.plan.fillWave(next, p.threads)
		if err := p.advance(current, next); err != nil {
			return err
		}
		current, next = next, current
	}
	return p.drawWave(current, store)
}

// advance draws one wave and makes the batches of the next. The two overlap, unless a shader's side effects could
// reveal it.
func (p *Pass) advance(current, next *wave) error {
	if !current.hasEffects && !next.hasEffects {
		return p.runPhase(current, next, storeNothing)
	}
	if err := p.drawWave(current, storeNothing); err != nil {
		return err
	}
	return p.runPhase(nil, next, storeNothing)
}

func (p *Pass) drawWave(w *wave, store storeMode) error {
	if len(w.batches) == 0 || !w.isOrdered {
		return p.runPhase(w, nil, store)
	}
	if err := p.drawInOrder(w); err != nil {
		return err
	}
	return p.runPhase(nil, nil, store)
}

// forget drops all references to the caller's draws and resources, which a pooled Pass would keep alive.
func (p *Pass) forget() {
	for _, w := range p.workers {
		if w != nil {
			w.release()
		}
	}
	p.waves[0].forget()
	p.waves[1].forget()
	p.plan.reset()
}
