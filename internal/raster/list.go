package raster

import (
	"sync"

	"github.com/spvrun/spvrun/internal/ir"
)

const (
	maxQuads = tileQuads
	// stripQuads is the most quads that an engine shades at once.
	stripQuads = ir.MaxWidth / 4
	// Whole tiles are shaded in square cells of a strip each, so that a strip's lanes lie close together.
	cellSize = 8
)

// inBlock has the distance from a block's first quad to each of its quads.
var inBlock = [4]place{0, nextColumn, nextRow, nextRow + nextColumn}

// A quadList has a word for each lane, so that lanes read it as a stream. A quad's first word is its place.
// Its second is its coverage, with bit 4s + p for sample s of pixel p.
type quadList [(maxQuads + stripQuads) * quadWords]uint32

const quadWords = 4

func (l *quadList) set(i int, at place, coverage uint32) {
	l[i*quadWords], l[i*quadWords+1] = uint32(at), coverage
}

func (l *quadList) place(i int) place { return place(l[i*quadWords]) }

var wholeTile = sync.OnceValue(func() *quadList {
	list := new(quadList)
	for i := range place(tileQuads) {
		const cellsAcross = TileWidth / cellSize
		cell := i / stripQuads
		first := (cell/cellsAcross*nextRow + cell%cellsAcross*nextColumn) * (cellSize / 2)
		list.set(int(i), first+2*inBlock[i/4%4]+inBlock[i%4], 1<<32-1)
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
		s.listBlocks(step.blocks)
		if step.sole {
			s.flush()
		}
	}
}

func (s *Scanner) listBlocks(blocks []block) {
	r := s.batch.rasterizer
	for {
		n := min(len(blocks), (maxQuads-s.count)/4)
		if !r.Overwrites {
			n = s.untilOverlap(blocks[:n])
		}
		if r.pattern.blockHeight() == 2 {
			s.count = listPairs(&s.list, s.count, blocks[:n])
		} else {
			s.count = listFours(&s.list, s.count, blocks[:n])
		}
		if blocks = blocks[n:]; len(blocks) == 0 {
			return
		}
		s.flush()
	}
}

// A recentBlock has the samples of a block that were listed lately.
type recentBlock struct {
	coverage uint64
	until    uint64 // the clock at which they are a whole strip behind
}

// untilOverlap returns how many blocks can be listed before a strip might cover a sample twice.
func (s *Scanner) untilOverlap(blocks []block) int {
	now := s.clock
	for i := range blocks {
		b := &blocks[i]
		recent := &s.recent[b.place&quadBits/(2*nextColumn)]
		taken := recent.coverage & uint64(int64(now-recent.until)>>63)
		if taken&b.coverage != 0 {
			return i
		}
		*recent = recentBlock{taken | b.coverage, now + stripQuads}
		now += uint64(b.place & covers)
	}
	s.clock = now
	return len(blocks)
}

// listFours lists the quads that cover something. It writes the others too and then overwrites them, since a
// branch could not be predicted. There must be room.
func listFours(list *quadList, count int, blocks []block) int {
	n := uint(count) * quadWords
	put := func(at place, coverage uint32) {
		i := n % (maxQuads * quadWords)
		list[i], list[i+1] = uint32(at), coverage
		n += uint(coverage+0xffff) >> 14 & quadWords
	}
	for i := range blocks {
		at, coverage := blocks[i].place, blocks[i].coverage
		put(at, uint32(uint16(coverage)))
		put(at+nextColumn, uint32(coverage)>>16)
		put(at+nextRow, uint32(uint16(coverage>>32)))
		put(at+nextRow+nextColumn, uint32(coverage>>48))
	}
	return int(n / quadWords)
}

// listPairs is listFours for blocks of two quads.
func listPairs(list *quadList, count int, blocks []block) int {
	for _, b := range blocks {
		for i, coverage := range [2]uint32{uint32(b.coverage), uint32(b.coverage >> 32)} {
			list.set(count, b.place+inBlock[i], coverage)
			count += int(min(coverage, 1))
		}
	}
	return count
}

// listApart gives each block that covers anything a strip of size quads.
func (s *Scanner) listApart(blocks []block, size int) {
	bits := 64 / int(s.batch.rasterizer.pattern.blockHeight())
	for _, b := range blocks {
		if s.count+size > maxQuads {
			s.flush()
		}
		for i := 0; i < size && b.coverage != 0; i++ {
			s.list.set(s.count, b.place+inBlock[i%(64/bits)], uint32(b.coverage>>(i*bits)&(1<<bits-1)))
			s.count++
		}
	}
}

// flush shades the listed quads.
func (s *Scanner) flush() {
	if s.count > 0 {
		// A Reader takes the last record of a strip from its end, even if the strip is not full.
		s.list[((s.count-1)|(stripQuads-1))*quadWords] = uint32(s.list.place(s.count - 1))
		s.shade(&s.list, s.count, s.batch.records)
	}
	s.count, s.clock = 0, s.clock+2*maxQuads
}

func (s *Scanner) shade(list *quadList, count int, records []record) {
	q, first := &s.quads, list.place(0).record()
	q.list, q.Lanes, q.records, q.params.first, q.params.sole = list, 4*count, records, int32(first), 0
	if list.place(count-1).record() == first {
		q.params.sole = 1
	}
	if s.err == nil {
		s.err = s.Shader.Shade(q)
	}
}
