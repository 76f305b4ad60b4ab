package render

import (
	"context"
	"sync"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// A pass holds the memory of one call of Run. It is kept for later calls.
type pass struct {
	ctx     context.Context
	pool    *workers.Pool
	workers []*worker
	target  target
	plan    planner

	batches []*batch
	wave    []*batch // the first of batches
	tiles   []tile
	shares  []share // one for each worker
	do      func(*worker, int) error
	failure failure
	// last is set for the phase that stores all tiles.
	last bool

	mu    sync.Mutex // guards spare
	spare [][]byte   // memory for tiles
}

type tile struct {
	links   []raster.Link
	batches []*batch // of the links
	// memory is nil until the first pixel is shaded.
	memory []byte
	worker int // that last used memory
}

// A worker holds the memory of one thread.
type worker struct {
	geometry
	pass     *pass
	number   int
	machines routine.Machines
	scanner  raster.Scanner
	batch    *batch // that is being scanned
	// scratch is the memory of tiles that are first shaded in the last phase.
	scratch []byte
	untile  untileParams
}

var passes = sync.Pool{New: func() any { return new(pass) }}

// Run clears or loads the target, makes the draws in order, and stores and resolves the result.
// It checks everything before it writes anything.
func Run(ctx context.Context, threads int, target *state.Target, draws []Draw) error {
	p := passes.Get().(*pass)
	p.ctx, p.pool = ctx, workers.NewPool(threads)
	defer p.pool.Close()
	err := p.run(target, draws)
	if p.forget(); err == nil { // a failure may leave work half done
		passes.Put(p)
	}
	return err
}

func (p *pass) run(target *state.Target, draws []Draw) error {
	if err := p.target.attach(target); err != nil {
		return err
	}
	if err := p.prepare(draws); err != nil {
		return err
	}
	engine := interp.Interpreter
	if len(draws) > 0 {
		engine = draws[0].Pipeline.config.Engine
	}
	if err := p.target.prepareKernels(engine); err != nil {
		return err
	}
	p.workers, p.tiles = atLeast(p.workers, p.pool.Threads()), atLeast(p.tiles, p.target.grid.Len())
	if len(p.shares) != p.pool.Threads() {
		p.shares = make([]share, p.pool.Threads())
	}
	for p.last = false; !p.last; {
		if err := p.runWave(); err != nil {
			return err
		}
	}
	return nil
}

// atLeast returns s with n elements or more.
func atLeast[T any](s []T, n int) []T { return append(s, make([]T, max(n-len(s), 0))...) }

func (p *pass) runWave() error {
	p.planWave()
	for i := range p.wave {
		p.shares[i*len(p.shares)/len(p.wave)].add(i)
	}
	if err := p.runShares((*worker).makeBatch); err != nil {
		return err
	}
	if len(p.wave) == 1 && p.wave[0].program.rasterizer.OrderedLanes != 0 {
		w := p.worker(0)
		w.batch = p.wave[0]
		return w.scanner.ScanInOrder(p.ctx, &w.batch.Batch)
	}
	p.last = p.plan.done()
	for _, b := range p.wave {
		for _, touch := range b.Touches {
			t := &p.tiles[touch.Tile]
			t.links, t.batches = append(t.links, raster.Link{Batch: &b.Batch, Touch: touch}), append(t.batches, b)
			if len(t.links) > 1 || p.last {
				continue
			}
			if t.memory == nil {
				t.worker = b.worker
			}
			p.shares[t.worker].add(int(touch.Tile))
		}
	}
	for i := 0; p.last && i < p.target.grid.Len(); i++ {
		if t := &p.tiles[i]; t.memory != nil {
			p.shares[t.worker].add(i)
		} else {
			p.shares[i*len(p.shares)/p.target.grid.Len()].add(i)
		}
	}
	return p.runShares((*worker).drawTile)
}

func (w *worker) drawTile(index int) error {
	p := w.pass
	t := &p.tiles[index]
	w.scanner.Warm(t.links)
	for i, link := range t.links {
		w.batch = t.batches[i]
		if err := w.scanner.Scan(p.ctx, link); err != nil {
			return err
		}
	}
	if t.links, t.batches, t.worker = t.links[:0], t.batches[:0], w.number; !p.last {
		return nil
	}
	return w.finishTile(index)
}

// inParallel runs jobs whose results are kept, so it runs them all even if the pass is cancelled.
func (p *pass) inParallel(jobs ...func() error) error {
	return p.pool.Run(context.Background(), len(jobs), func(_, i int) error { return jobs[i]() })
}

func (p *pass) worker(number int) *worker {
	if p.workers[number] == nil {
		w := &worker{pass: p, number: number}
		w.binner.Machines, w.scanner.Machines, w.scanner.Shader = &w.machines, &w.machines, w
		p.workers[number] = w
	}
	return p.workers[number]
}

// forget drops what belongs to the caller.
func (p *pass) forget() {
	for _, w := range p.workers {
		if w != nil {
			w.machines.Release()
		}
	}
	for _, b := range p.batches {
		if b.program != nil {
			clear(b.pieces[:cap(b.pieces)])
			clear(b.groupDraws[:cap(b.groupDraws)])
			b.program, b.Forms = nil, nil
		}
	}
	clear(p.plan.draws)
	p.target.detach()
	p.ctx, p.pool = nil, nil
}

// machine returns the worker's machine for a stage of a pipeline.
func (w *worker) machine(s *stage, p *Pipeline) *interp.Machine {
	m := w.machines.Get(&s.Shared)
	if p.config.Log != nil && m.OnReport == nil {
		m.OnReport = p.config.Log.Handler()
	}
	return m
}

// Shade runs the fragment program on pixels of the worker's batch.
func (w *worker) Shade(run *raster.Run) error {
	ctx, b := w.pass.ctx, w.batch
	if err := ctx.Err(); err != nil {
		return err
	}
	draw := b.groupDraws[run.Group]
	f, err := b.program.fragment.program(run.Form, draw.Fragment)
	if err != nil {
		return err
	}
	m := w.machine(&f.stage, draw.Pipeline)
	if err := f.bind(m, draw, b, w.openTile(run.Tile)); err != nil {
		return err
	}
	f.pixels.Bind(m, run)
	if err := m.Run(ctx, run.Lanes); err != nil {
		return f.explain(err)
	}
	return nil
}

// openTile returns a tile's memory, which it clears or loads on first use.
func (w *worker) openTile(index int) []byte {
	p := w.pass
	t, size := &p.tiles[index], p.target.tileBytes
	if t.memory != nil {
		return t.memory
	}
	if p.last {
		t.memory, w.scratch = w.scratch, nil
	} else {
		p.mu.Lock()
		if n := len(p.spare); n > 0 {
			t.memory, p.spare = p.spare[n-1], p.spare[:n-1]
		}
		p.mu.Unlock()
	}
	if t.memory == nil || cap(t.memory) < size {
		t.memory = make([]byte, size)
	}
	t.memory, t.worker = t.memory[:size], w.number
	p.target.load(index, t.memory)
	return t.memory
}

// finishTile stores a tile, and frees its memory.
func (w *worker) finishTile(index int) error {
	p := w.pass
	t := &p.tiles[index]
	if t.memory == nil && p.target.storeUntouched(index) {
		return nil
	}
	memory := w.openTile(index)
	err := w.store(index, memory)
	if t.memory = nil; w.scratch == nil {
		w.scratch = memory
	} else {
		p.mu.Lock()
		p.spare = append(p.spare, memory)
		p.mu.Unlock()
	}
	return err
}
