package pass

import (
	"image"
	"slices"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/raster"
)

// A tile is part of one layer of a target. One worker has it at a time.
type tile struct {
	// links has the tile's bins: for each parity of wave, the list of the parts that touch it.
	links [2]atomic.Pointer[link]
	// memory is nil until an attachment is used. worker is the one that allocated it, whose cache likely holds it.
	memory []byte
	worker int
	// loaded has the attachments that memory holds, and changed those that differ from their images since then.
	loaded, changed stage.Attachments
	// stored is set once the images hold the clear values, or what has been drawn over them.
	stored bool
}

const planeUsed = 4 * raster.TilePixels // bytes

var wholeTile = image.Rect(0, 0, raster.TileWidth, raster.TileHeight)

// planes returns the memory of one sample of an attachment.
func (a *attachment) planes(tile []byte, sample int) []byte {
	size := a.layout.Words() * stage.PlaneBytes
	return tile[a.offset+sample*size:][:size]
}

// openTile returns a tile's memory, in which it clears or loads an attachment on its first use.
// For a tile that is already open in the same way it writes nothing, so several workers may then call it at once.
func (w *worker) openTile(index int, uses, writes stage.Attachments) ([]byte, error) {
	t := &w.pass.tiles[index]
	if t.memory == nil && uses != 0 {
		t.memory, t.worker = w.allocate(), w.number
	}
	if writes&^t.changed != 0 {
		t.changed |= writes
	}
	if uses&^t.loaded == 0 {
		return t.memory, nil
	}
	for _, a := range w.pass.target.attachments {
		if (uses &^ t.loaded).Has(a.number) {
			if err := w.load(a, index, t.memory); err != nil {
				return nil, err
			}
		}
	}
	t.loaded |= uses
	return t.memory, nil
}

func (w *worker) allocate() []byte {
	p, memory := w.pass, w.scratch
	w.scratch = nil
	if memory == nil {
		p.mu.Lock()
		if last := len(p.spare) - 1; last >= 0 {
			memory, p.spare = p.spare[last], p.spare[:last]
		}
		p.mu.Unlock()
	}
	if cap(memory) < p.target.tileBytes {
		return make([]byte, p.target.tileBytes)
	}
	return memory[:p.target.tileBytes]
}

func (w *worker) free(memory []byte) {
	if w.scratch == nil {
		w.scratch = memory
		return
	}
	w.pass.mu.Lock()
	defer w.pass.mu.Unlock()
	w.pass.spare = append(w.pass.spare, memory)
}

// load gives a tile's memory what an attachment starts the pass with.
func (w *worker) load(a *attachment, index int, tile []byte) error {
	t := &w.pass.target
	for sample := range t.format.Samples {
		planes := a.planes(tile, sample)
		if a.loads() {
			from := t.window(a.Image, sample%a.Image.Shape().Samples, index)
			if err := w.move(a.movers, intoTile, &from, planes); err != nil {
				return err
			}
		}
		for word := range a.layout.Words() {
			fillPlane(planes[word*stage.PlaneBytes:][:planeUsed], a.clear.words[word], ^a.loaded[word])
		}
	}
	return nil
}

// A storeMode says what happens to a tile once it is drawn.
type storeMode uint8

const (
	storeNothing storeMode = iota
	// storeForReading brings every attachment's image up to date, and keeps the tile.
	storeForReading
	// storeFinally stores and resolves as the target says, and frees the tile.
	storeFinally
)

func (w *worker) storeTile(index int, mode storeMode) error {
	t := &w.pass.tiles[index]
	for _, a := range w.pass.target.attachments {
		differs := t.changed.Has(a.number) || a.clears() && !t.stored
		if a.Image != nil && differs && (a.Store || mode == storeForReading) {
			if err := w.store(a, index, a.Image); err != nil {
				return err
			}
		}
		if a.Resolve != nil && mode == storeFinally {
			if err := w.store(a, index, a.Resolve); err != nil {
				return err
			}
		}
	}
	t.changed, t.stored = 0, true
	if mode == storeFinally {
		if t.memory != nil {
			w.free(t.memory)
		}
		t.memory, t.loaded, t.stored = nil, 0, false
	}
	return nil
}

// store writes an attachment's part of a tile to an image, and resolves it if the image has fewer samples.
func (w *worker) store(a *attachment, index int, to *layout.Image) error {
	target, samples := &w.pass.target, to.Shape().Samples
	isWhole := to == a.Image || to.Layout().Number == a.Format && a.layout.Aspects()&^a.Resolves == 0
	if isWhole && !a.loads() && !w.pass.tiles[index].loaded.Has(a.number) {
		for sample := range samples {
			window := target.window(to, sample, index)
			window.fill(a.clear.row)
		}
		return nil
	}
	memory, err := w.openTile(index, 1<<a.number, 0)
	if err != nil {
		return err
	}
	if samples == 1 && a.resolver != nil {
		if memory, err = w.resolve(a, memory); err != nil {
			return err
		}
	}
	for sample := range samples {
		window := target.window(to, sample, index)
		if !isWhole {
			toLayout, _ := formats.Lookup(to.Layout().Number)
			window.storeAspects(a.planes(memory, sample), a.layout, toLayout, a.Resolves)
		} else if err := w.move(a.movers, intoImage, &window, a.planes(memory, sample)); err != nil {
			return err
		}
	}
	return nil
}

// resolve returns memory in which sample 0 of an attachment holds the mean of its samples.
func (w *worker) resolve(a *attachment, memory []byte) ([]byte, error) {
	if w.pass.phase.store == storeForReading { // drawing goes on, and needs the samples
		w.resolved = append(slices.Grow(w.resolved[:0], len(memory)), memory...)
		memory = w.resolved
	}
	return memory, a.resolver.run(w.pass.ctx, &w.machines, memory[a.offset:])
}
