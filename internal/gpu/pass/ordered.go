package pass

import (
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/raster"
)

// Fragment shaders with side effects run in the order of a raster.Order. Each worker takes one stretch of it at a
// time, shades it in parallel with the others as far as its first side effect, and there waits for its turn.

// maxStretches bounds the memory of the stretches that are listed at a time.
const maxStretches = 1 << 12

type ordering struct {
	turns     workers.Turns
	stretches []raster.Stretch
	// takesTurns is set while several workers share the stretches.
	takesTurns bool
}

// drawInOrder draws a wave whose fragment shader has side effects.
func (p *Pass) drawInOrder(w *wave) error {
	p.order.takesTurns = p.threadsFor(w) > 1
	defer func() { p.order.takesTurns = false }()
	for _, b := range w.batches {
		for _, part := range b.parts {
			if err := p.drawPartInOrder(part, p.threadsFor(w)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Pass) drawPartInOrder(part *part, threads int) error {
	for _, w := range p.workers {
		if w != nil {
			w.shading.group = nil // parts are reused, so the same address may be another group now
		}
	}
	scan := func(number, i int) error {
		w := p.worker(number)
		w.part = part
		return w.scanner.ScanStretch(p.ctx, &part.Batch, p.order.stretches[i])
	}
	for at := (raster.Order{}); !at.Done(&part.Batch); {
		if err := p.listStretches(part, &at); err != nil {
			return err
		}
		if err := p.order.turns.For(p.ctx, threads, len(p.order.stretches), scan); err != nil {
			return err
		}
	}
	return nil
}

// listStretches lists the next stretches. It opens their tiles beforehand, since several workers may then be in one
// tile at once.
func (p *Pass) listStretches(b *part, at *raster.Order) error {
	fragment := b.groups[0].step.variant.Fragment
	p.order.stretches = p.order.stretches[:0]
	for len(p.order.stretches) < maxStretches && !at.Done(&b.Batch) {
		stretch := at.Next(&b.Batch)
		if _, err := p.worker(0).openTile(stretch.Tile, fragment.Uses, fragment.Writes); err != nil {
			return err
		}
		p.order.stretches = append(p.order.stretches, stretch)
	}
	return nil
}
