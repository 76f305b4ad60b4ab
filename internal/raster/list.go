package raster

import (
	"sync"

	"github.com/spvrun/spvrun/internal/ir"
)

const (
	maxQuads = 1024
	// stripQuads is the most quads that an engine shades at once.
	stripQuads = ir.MaxWidth / 4
	listRoom   = stripQuads
	// Whole tiles are shaded in square cells of a strip each, so that a strip's lanes lie close together.
	cellSize = 8
)

// inBlock has the distance from a block's first quad to each of its quads.
var inBlock = [4]place{0, nextColumn, nextRow, nextRow + nextColumn}

var wholeTile = sync.OnceValue(func() []quad {
	list := make([]quad, tileQuads+listRoom)
	for i := range place(tileQuads) {
		const cellsAcross = TileWidth / cellSize
		cell := i / stripQuads
		first := (cell/cellsAcross*nextRow + cell%cellsAcross*nextColumn) * (cellSize / 2)
		list[i] = quad{place: first + 2*inBlock[i/4%4] + inBlock[i%4], coverage: 1<<32 - 1}
	}
	return list
})

// take lists or shades the quads of a step.
func (s *Scanner) take(step *step) {
	if step.group != s.quads.Group || step.sole || step.quads > 0 {
		s.flush()
		s.quads.Group = step.group
	}
	switch r := s.batch.rasterizer; {
	case step.quads > 0:
		s.shade(wholeTile(), step.quads, s.batch.records[step.record:])
	case r.OrderedLanes != 0:
		s.listApart(step.blocks, r.OrderedLanes/4)
	default:
		for rest := s.listBlocks(step.blocks); len(rest) > 0; rest = s.listBlocks(rest) {
			s.flush()
		}
		if step.sole {
			s.flush()
		}
	}
}

// A recentBlock has the samples of a block that quads at the end of the list cover.
type recentBlock struct {
	coverage uint64
	until    uint64 // the clock at which those quads are a whole strip behind
}

// listBlocks lists the quads that cover something, and returns the blocks that must wait for another run:
// because the list is full, or since a strip would cover a sample twice. It has no branch that is hard to predict.
func (s *Scanner) listBlocks(blocks []block) []block {
	r, n := s.batch.rasterizer, uint(s.count)
	put := func(at place, coverage uint32) {
		q := &s.list[n%maxQuads]
		q.place, q.coverage = at, coverage
		n += uint((uint64(coverage) + (1<<32 - 1)) >> 32)
	}
	overlaps, halves := !r.Overwrites, r.pattern.blockHeight() == 2
	for i := range blocks {
		at, coverage := blocks[i].place, blocks[i].coverage
		if n > maxQuads-4 {
			s.count = int(n)
			return blocks[i:]
		}
		if overlaps {
			recent, now := &s.recent[at&quadBits/(2*nextColumn)], s.clock+uint64(n)
			taken := recent.coverage & uint64(int64(now-recent.until)>>63)
			if taken&coverage != 0 {
				s.count = int(n)
				return blocks[i:]
			}
			*recent = recentBlock{taken | coverage, now + 3 + stripQuads}
		}
		if halves {
			put(at, uint32(coverage))
			put(at+nextColumn, uint32(coverage>>32))
			continue
		}
		put(at, uint32(uint16(coverage)))
		put(at+nextColumn, uint32(coverage)>>16)
		put(at+nextRow, uint32(uint16(coverage>>32)))
		put(at+nextRow+nextColumn, uint32(coverage>>48))
	}
	s.count = int(n)
	return nil
}

// listApart gives each block that covers anything a strip of size quads.
func (s *Scanner) listApart(blocks []block, size int) {
	bits := 64 / int(s.batch.rasterizer.pattern.blockHeight())
	for _, b := range blocks {
		if s.count+size > maxQuads {
			s.flush()
		}
		for i := 0; i < size && b.coverage != 0; i++ {
			s.list[s.count] = quad{place: b.place + inBlock[i%(64/bits)], coverage: uint32(b.coverage >> (i * bits) & (1<<bits - 1))}
			s.count++
		}
	}
}

// flush shades the listed quads.
func (s *Scanner) flush() {
	if s.count > 0 {
		s.shade(s.list[:], s.count, s.batch.records)
	}
	s.count, s.clock = 0, s.clock+uint64(s.count)+2*stripQuads
}

func (s *Scanner) shade(list []quad, count int, records []record) {
	q, first := &s.quads, list[0].place.record()
	q.list, q.Lanes, q.records, q.params.first, q.params.sole = list, 4*count, records, int32(first), 0
	if list[count-1].place.record() == first {
		q.params.sole = 1
	}
	if s.err == nil {
		s.err = s.Shader.Shade(q)
	}
}
