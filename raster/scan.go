package raster

import (
	"context"
	"image"
	"sort"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
)

// A Shader consumes runs. They are valid during the call only.
type Shader interface {
	Shade(*Run) error
}

// A Scanner finds the pixels that batches cover, for one goroutine.
//
// It has two queues. Steps wait, in primitive order, so that one run of the cover kernel serves many shapes; drain
// empties that queue. Their quads then wait in a list, so that one run of the fragment program serves many primitives;
// flush empties that one.
type Scanner struct {
	Machines *routine.Machines
	Shader   Shader

	work             coverWork
	outlines, blocks int
	cover            *coverKernel // for the queued outlines
	steps            [maxSteps]step
	queued           int // steps

	list  quadList
	count int
	// clock counts the listed blocks that cover something, and so is a lower bound on the quads listed.
	clock      uint64
	recent     [tileBlocks]recentBlock
	chooser    chooser
	run        Run
	base       int    // of the records of the listed quads
	prefetched uint32 // keeps the compiler from dropping the loads of Prefetch

	ctx    context.Context
	batch  *Batch
	origin image.Point
	layer  int
	group  int // of the steps that are being queued
	err    error
}

// A step is some blocks of one group.
type step struct {
	blocks []block
	group  int
	base   int // is added to their records
	kind   stepKind
}

type stepKind uint8

const (
	smallPrimitives stepKind = iota // blocks that got their coverage at set-up
	oneShape                        // blocks that get it from the cover kernel
	wholeRows                       // the top rows of the tile, which one shape covers fully
)

const maxSteps = 256

// Scan shades what a batch covers in one tile.
func (s *Scanner) Scan(ctx context.Context, link Link) error {
	b := link.Batch
	s.enter(ctx, b, int(link.Touch.Tile))
	blocks, wide := link.blocks(), b.wide
	for (len(blocks) > 0 || len(wide) > 0) && s.err == nil {
		end := len(b.records) // of the records that come before the next wide shape
		if len(wide) > 0 {
			end = int(b.shapes[wide[0]].record)
		}
		switch {
		case len(blocks) == 0 || blocks[0].place.record() >= end:
			s.queueShape(&b.shapes[wide[0]], 0, TileHeight)
			wide = wide[1:]
		case blocks[0].place&isShape != 0:
			s.queueShape(&b.shapes[blocks[0].coverage], 0, TileHeight)
			blocks = blocks[1:]
		default:
			blocks = s.queueSmall(blocks, end)
		}
	}
	return s.leave()
}

func (s *Scanner) enter(ctx context.Context, b *Batch, tile int) {
	s.ctx, s.batch, s.group, s.err = ctx, b, 0, nil
	s.origin, s.layer = b.grid.Locate(tile)
	s.run = Run{Tile: tile, origin: tileOrigin{float32(s.origin.X), float32(s.origin.Y)}}
}

// leave shades what is still queued or listed.
func (s *Scanner) leave() error {
	s.drain()
	s.flush()
	s.ctx, s.batch = nil, nil
	return s.err
}

// begin makes room for a step of the given record, and finds its group.
func (s *Scanner) begin(record int) {
	if s.outlines == maxOutlines || s.blocks+tileBlocks > maxBlocks-1 || s.queued == maxSteps {
		s.drain()
	}
	if record >= s.batch.groups[s.group].end {
		s.group = s.batch.groupOf(record, s.group+1)
	}
}

// groupOf returns the group of a record. The search starts at the group first, which is the usual answer.
func (b *Batch) groupOf(record, first int) int {
	if record < b.groups[first].end {
		return first
	}
	return first + sort.Search(len(b.groups)-first, func(i int) bool { return record < b.groups[first+i].end })
}

func (s *Scanner) queue(kind stepKind, blocks []block, base int) {
	next := &s.steps[s.queued]
	next.blocks, next.group, next.base, next.kind = blocks, s.group, base, kind
	s.queued++
}

// queueSmall queues blocks up to a shape, another group or the record numbered end, and returns the rest.
func (s *Scanner) queueSmall(blocks []block, end int) []block {
	s.begin(blocks[0].place.record())
	limit := place(min(end, s.batch.groups[s.group].end)) << recordShift
	n := 1
	for n < len(blocks) && blocks[n].place < limit && blocks[n].place&isShape == 0 {
		n++
	}
	s.queue(smallPrimitives, blocks[:n], 0)
	return blocks[n:]
}

// queueShape queues the part of a shape that is in the tile's rows from top to before bottom.
func (s *Scanner) queueShape(shape *shape, top, bottom int) {
	x0 := max(int(shape.box[0])-s.origin.X, 0)
	x1 := min(int(shape.box[2])-s.origin.X, TileWidth)
	y0 := max(int(shape.box[1])-s.origin.Y, top)
	y1 := min(int(shape.box[3])-s.origin.Y, bottom)
	if x0 >= x1 || y0 >= y1 || int(shape.layer) != s.layer || s.err != nil {
		return
	}
	s.begin(int(shape.record))
	cover := s.batch.groups[s.group].Rasterizer.cover
	if cover != s.cover {
		s.drain()
		s.cover = cover
	}
	var rows rowWalk
	rows.begin(x0, y0, x1, y1, int(s.batch.pattern.blockHeight()))
	cuts, visible := s.fillOutline(shape, x0, y0, x1, y1, &rows)
	switch {
	case !visible:
	case !cuts && x0|y0 == 0 && x1 == TileWidth && y1%cellSize == 0:
		blocks := wholeTiles[s.batch.pattern.blockHeight()/4]()
		s.queue(wholeRows, blocks[:len(blocks)*y1/TileHeight], int(shape.record))
	default:
		first := s.blocks
		s.queueBlocks(&rows)
		s.queue(oneShape, s.work.blocks[first:s.blocks], 0)
		s.outlines++
		s.blocks = (s.blocks + 3) &^ 3 // each four lanes of the cover kernel share an outline
	}
}

// fillOutline fills the next outline with the edges that cut through a box of the tile, and limits rows by them. An
// edge with the whole box outside rejects the shape, and one with the whole box inside is dropped.
func (s *Scanner) fillOutline(shape *shape, x0, y0, x1, y1 int, rows *rowWalk) (cuts, visible bool) {
	pattern, o := s.batch.pattern, &s.work.outlines[s.outlines]
	low, high := int64(pattern.low), int64(pattern.high)
	// The samples of the box lie from (x, y) to (x + width, y + height), in sixteenths.
	x, y := int64(x0)*16+low, int64(y0)*16+low
	width, height := int64(x1-x0-1)*16+high-low, int64(y1-y0-1)*16+high-low
	across := (BlockWidth-1)*16 + high - low
	down := int64(pattern.blockHeight()-1)*16 + high - low
	for k := range s.batch.groups[s.group].Rasterizer.edges {
		e, to := &shape.edges[k], &o.edges[k]
		a, b := int64(e.a), int64(e.b)
		c := e.c + (a*int64(s.origin.X)+b*int64(s.origin.Y))*16
		// The edge function is greatest at the corner of the box that it rises towards, and least opposite.
		risesX, risesY := max(a, 0), max(b, 0)
		atBox := c + a*x + b*y
		if atBox+risesX*width+risesY*height < 0 {
			return false, false
		}
		if atBox+(a-risesX)*width+(b-risesY)*height >= 0 {
			*to = tileEdge{}
			continue
		}
		cuts = true
		to.a = e.a
		to.b = e.b
		to.whole = int32(c >> sixteenthBits)
		to.part = int32(c & 15)
		atFirstBlock := c + a*(int64(rows.left)*16+low) + b*(int64(rows.top)*16+low)
		rows.limit(a, b, atFirstBlock+risesX*across+risesY*down)
	}
	o.box[0], o.box[1], o.box[2], o.box[3] = uint8(x0), uint8(y0), uint8(x1), uint8(y1)
	o.record = place(shape.record) << recordShift
	return cuts, true
}

// drain turns the queued steps into runs.
func (s *Scanner) drain() {
	if s.blocks > 0 && s.err == nil {
		k := s.cover
		m := s.Machines.Get(&k.Shared)
		m.Bind(k.outlines, interp.Bytes(s.work.outlines[:]))
		m.Bind(k.places, interp.Bytes(s.work.places[:]))
		m.Bind(k.blocks, interp.Bytes(s.work.blocks[:]))
		s.err = m.Run(s.ctx, s.blocks)
	}
	for i := 0; i < s.queued && s.err == nil; i++ {
		s.consume(&s.steps[i])
	}
	s.outlines, s.blocks, s.queued = 0, 0, 0
}
