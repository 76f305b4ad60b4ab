package pass

import (
	"cmp"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

// A worker holds the memory of one thread.
type worker struct {
	geometry
	amplifier
	pass     *Pass
	number   int
	machines routine.Machines
	scanner  raster.Scanner

	emptiedQueues int // of this phase, counting from its own
	// touched has the tiles of the latest wave whose bins were empty until this worker added to them.
	touched []int32

	// part is the one that it is binning or drawing. While binning, roomInPart is how many more primitives fit.
	part       *part
	roomInPart int

	// Of the tile that it is drawing:
	links       []*link
	rasterLinks []raster.Link
	shading     shading
	counts      stage.FragmentCounts // of the last run
	awaitTurn   func() error

	// scratch is a freed tile's memory, kept for the next tile without taking the pass's lock.
	scratch  []byte
	resolved []byte
	mover    moverParams
}

// shading is the fragment program that is bound. Most runs are of the same group as the one before, and reuse it.
type shading struct {
	group   *group
	form    raster.Form
	program *stage.FragmentProgram
	machine *interp.Machine
}

func (p *Pass) worker(number int) *worker {
	if p.workers[number] == nil {
		w := &worker{pass: p, number: number}
		w.binner.Machines = &w.machines
		w.scanner.Machines = &w.machines
		w.scanner.Shader = w
		w.awaitTurn = func() error { return p.order.turns.Wait(number) }
		p.workers[number] = w
	}
	return p.workers[number]
}

func (w *worker) release() {
	w.machines.Release()
	w.shading, w.touched = shading{}, w.touched[:0]
}

// link puts a part on the lists of the tiles that it touches.
func (w *worker) link(to *wave, b *part) {
	b.links = slices.Grow(b.links[:0], len(b.Touches))[:len(b.Touches)]
	for i, touch := range b.Touches {
		l := &b.links[i]
		l.part, l.touch = b, touch
		l.next = w.pass.tiles[touch.Tile].links[to.parity].Swap(l)
		if l.next == nil {
			w.touched = append(w.touched, touch.Tile)
		}
	}
}

// drawTile draws what a wave has in one tile.
func (w *worker) drawTile(from *wave, index int) error {
	w.collectLinks(w.pass.tiles[index].links[from.parity].Swap(nil))
	w.scanner.Prefetch(w.rasterLinks)
	w.shading.group = nil // batches are reused, so the same address may be another group now
	for i, l := range w.links {
		var err error
		if l.part.batch.clear != nil {
			err = w.clearTile(index, l.part.batch.clear)
		} else {
			w.part = l.part
			err = w.scanner.Scan(w.pass.ctx, w.rasterLinks[i])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// collectLinks sorts a tile's bin into primitive order. Workers added to it in the order in which they finished.
func (w *worker) collectLinks(latest *link) {
	w.links, w.rasterLinks = w.links[:0], w.rasterLinks[:0]
	for l := latest; l != nil; l = l.next {
		w.links = append(w.links, l)
	}
	slices.Reverse(w.links)
	slices.SortFunc(w.links, func(a, b *link) int {
		return cmp.Or(cmp.Compare(a.part.batch.number, b.part.batch.number), cmp.Compare(a.part.number, b.part.number))
	})
	for _, l := range w.links {
		w.rasterLinks = append(w.rasterLinks, raster.Link{Batch: &l.part.Batch, Touch: l.touch})
	}
}

// Shade runs a fragment program on pixels of the worker's part.
func (w *worker) Shade(run *raster.Run) error {
	ctx, g := w.pass.ctx, &w.part.groups[run.Group]
	if err := ctx.Err(); err != nil {
		return err
	}
	fragment := g.step.variant.Fragment
	if w.shading.group != g || w.shading.form != run.Form {
		program := fragment.Program(run.Form)
		w.shading = shading{g, run.Form, program, w.machines.Get(&program.Shared)}
		program.Bind(w.shading.machine, g.step.draw.Pipeline, &g.FragmentGroup, &w.counts)
		w.shading.machine.OnTurn = nil
		if w.pass.order.takesTurns {
			w.shading.machine.OnTurn = w.awaitTurn
		}
	}
	memory, err := w.openTile(run.Tile, fragment.Uses, fragment.Writes)
	if err != nil {
		return err
	}
	err = w.shading.program.Run(ctx, w.shading.machine, run, memory)
	if w.counts != (stage.FragmentCounts{}) {
		g.step.scope.Count(Samples, uint64(w.counts.Samples))
		g.step.scope.Count(FragmentInvocations, uint64(w.counts.Invocations))
		w.counts = stage.FragmentCounts{}
	}
	return err
}
