package raster

import (
	"context"
	"image"

	"github.com/spvrun/spvrun/internal/interp"
	"github.com/spvrun/spvrun/internal/kernel"
)

// A Shader consumes quads. They are valid during the call only.
type Shader interface {
	Shade(*Quads) error
}

// A Scanner lists the quads that batches cover, for one goroutine.
//
// It queues steps in primitive order, so that one run of the cover kernel serves the shapes of many, and
// then turns them into quads.
type Scanner struct {
	Machines *kernel.Machines
	Shader   Shader

	work             coverWork
	outlines, blocks int
	steps            []step

	list  [maxQuads + listRoom]quad
	count int
	seen  [tileQuads]uint32
	quads Quads

	ctx    context.Context
	batch  *Batch
	origin image.Point
	err    error
}

type stepKind uint8

const (
	smallStep stepKind = iota // the small triangles from first to before end
	blockStep                 // the blocks from first to before end
	wholeStep                 // the tile's quads before end, all wholly covered
)

type step struct {
	kind                      stepKind
	first, end, record, group uint16
}

const maxSteps = 512

// Scan shades what a batch covers in one tile.
func (s *Scanner) Scan(ctx context.Context, b *Batch, touch Touch) error {
	s.ctx, s.batch, s.err = ctx, b, nil
	s.enter(int(touch.Tile))
	const whole = TileHeight
	wide := b.wide
	for next := touch.first; next != noRun && s.err == nil; {
		r := &b.runs[next]
		for ; len(wide) > 0 && wide[0] < r.shape; wide = wide[1:] {
			s.queueShape(&b.shapes[wide[0]], 0, whole)
		}
		if next = r.next; r.end == 0 {
			s.queueShape(&b.shapes[r.shape], 0, whole)
			continue
		}
		if len(s.steps) >= maxSteps {
			s.drain()
		}
		s.steps = append(s.steps, step{kind: smallStep, first: r.first, end: r.end, group: r.group})
	}
	for _, number := range wide {
		s.queueShape(&b.shapes[number], 0, whole)
	}
	s.finishTile()
	s.ctx, s.batch = nil, nil
	return s.err
}

// ScanInOrder shades a whole batch in an order that owes nothing to tiles: by primitive, and within one by
// rows of aligned 4×4 blocks. Each block has Config.OrderedLanes lanes to itself.
func (s *Scanner) ScanInOrder(ctx context.Context, b *Batch) error {
	s.ctx, s.batch, s.err = ctx, b, nil
	for i := range b.shapes {
		box := b.shapes[i].bounds()
		for y := box.Min.Y &^ 3; y < box.Max.Y && s.err == nil; y += 4 {
			for x := box.Min.X >> tileWidthBits; x<<tileWidthBits < box.Max.X; x++ {
				if tile := y>>tileHeightBits*b.grid.Across + x; tile != s.quads.Tile || i == 0 {
					s.finishTile()
					s.enter(tile)
				}
				s.queueShape(&b.shapes[i], y%TileHeight, y%TileHeight+4)
			}
		}
	}
	s.finishTile()
	s.ctx, s.batch = nil, nil
	return s.err
}

func (s *Scanner) enter(tile int) {
	s.origin = s.batch.grid.Origin(tile)
	s.quads = Quads{Tile: tile, records: s.batch.records, params: readParams{x: int32(s.origin.X), y: int32(s.origin.Y)}}
}

func (s *Scanner) finishTile() {
	s.drain()
	s.flush()
}

// queueShape queues the part of a shape that is in the tile's rows from top to before bottom.
func (s *Scanner) queueShape(shape *shape, top, bottom int) {
	x0, x1 := max(int(shape.box[0])-s.origin.X, 0), min(int(shape.box[2])-s.origin.X, TileWidth)
	y0, y1 := max(int(shape.box[1])-s.origin.Y, top), min(int(shape.box[3])-s.origin.Y, bottom)
	if x0 >= x1 || y0 >= y1 || s.err != nil {
		return
	}
	if s.outlines == maxOutlines || s.blocks+tileBlocks >= maxBlocks || len(s.steps) >= maxSteps {
		s.drain()
	}
	r := s.batch.rasterizer
	align := 2
	if r.OrderedLanes != 0 {
		align = 4
	}
	box := image.Rectangle{image.Pt(x0, y0), image.Pt(x1, y1)}
	start := image.Pt(x0&-align, y0&-align)
	var walk [4]edge
	cuts, visible := s.trace(shape, box, start, &walk)
	switch {
	case !visible:
	case !cuts && box.Min == (image.Point{}) && x1 == TileWidth && y1%cellSize == 0:
		s.steps = append(s.steps, step{kind: wholeStep, end: uint16(y1 / 2 * quadsAcross), record: shape.record, group: shape.group})
	default:
		first := s.blocks
		s.queueBlocks(start, box.Max, &walk)
		s.steps = append(s.steps, step{kind: blockStep, first: uint16(first), end: uint16(s.blocks), record: shape.record, group: shape.group})
		s.outlines++
	}
}

// trace fills the next outline with the edges that cut through a box of the tile. It also returns them in walk,
// with c their greatest value in the block at start.
func (s *Scanner) trace(shape *shape, box image.Rectangle, start image.Point, walk *[4]edge) (cuts, visible bool) {
	r, o := s.batch.rasterizer, &s.work.outlines[s.outlines]
	low, high := int64(r.pattern.low), int64(r.pattern.high)
	// The samples of the box lie from (x, y) to (x + width, y + height), in sixteenths.
	x, y := int64(box.Min.X)*16+low, int64(box.Min.Y)*16+low
	width, height := int64(box.Dx()-1)*16+high-low, int64(box.Dy()-1)*16+high-low
	blockSize := 3*16 + high - low
	for k, e := range shape.edges[:r.edges] {
		a, b := int64(e.a), int64(e.b)
		c := e.c + (a*int64(s.origin.X)+b*int64(s.origin.Y))*16
		risesX, risesY, atBox := max(a, 0), max(b, 0), c+a*x+b*y
		if atBox+risesX*width+risesY*height < 0 {
			return false, false
		}
		if atBox+(a-risesX)*width+(b-risesY)*height >= 0 {
			o.edges[k] = tileEdge{}
			continue
		}
		cuts, o.edges[k] = true, tileEdge{e.a, e.b, int32(c >> sixteenthBits), int32(c & 15)}
		walk[k] = edge{e.a, e.b, c + a*(int64(start.X)*16+low) + b*(int64(start.Y)*16+low) + (risesX+risesY)*blockSize}
	}
	o.box = [4]uint8{uint8(box.Min.X), uint8(box.Min.Y), uint8(box.Max.X), uint8(box.Max.Y)}
	return cuts, true
}

// queueBlocks lists the blocks from start to end that no edge rules out.
func (s *Scanner) queueBlocks(start, end image.Point, walk *[4]edge) {
	const blockStep = 4 * 16
	a0, a1, a2, a3 := int64(walk[0].a)*blockStep, int64(walk[1].a)*blockStep, int64(walk[2].a)*blockStep, int64(walk[3].a)*blockStep
	n := uint(s.blocks)
	for y := start.Y; y < end.Y; y += 4 {
		c0, c1, c2, c3 := walk[0].c, walk[1].c, walk[2].c, walk[3].c
		row := uint32(s.outlines<<16 | y/2*quadsAcross)
		for block, last := row+uint32(start.X/2), row+uint32((end.X-1)/2); block <= last; block += 2 {
			s.work.blocks[n%maxBlocks] = block
			n += uint(uint64(^(c0 | c1 | c2 | c3)) >> 63)
			c0, c1, c2, c3 = c0+a0, c1+a1, c2+a2, c3+a3
		}
		for k := range walk {
			walk[k].c += int64(walk[k].b) * blockStep
		}
	}
	s.blocks = int(n)
}

// drain turns the queued steps into quads.
func (s *Scanner) drain() {
	if s.blocks > 0 && s.err == nil {
		k := s.batch.rasterizer.cover
		m := s.Machines.Get(&k.Shared)
		m.Bind(k.outlines, interp.Bytes(s.work.outlines[:]))
		m.Bind(k.blocks, interp.Bytes(s.work.blocks[:]))
		m.Bind(k.coverage, interp.Bytes(s.work.coverage[:]))
		s.err = m.Run(s.ctx, s.blocks)
	}
	for _, step := range s.steps {
		if s.err != nil {
			break
		}
		if int(step.group) != s.quads.Group {
			s.flush()
			s.quads.Group = int(step.group)
		}
		switch {
		case step.kind == smallStep:
			s.listSmall(int(step.first), int(step.end))
		case step.kind == wholeStep:
			s.shadeWhole(step)
		case s.batch.rasterizer.OrderedLanes != 0:
			s.listAlignedBlocks(step)
		default:
			s.listBlocks(step)
		}
	}
	s.outlines, s.blocks, s.steps = 0, 0, s.steps[:0]
}
