package raster

import (
	"sync"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
)

const (
	maxQuads = tileQuads
	// stripQuads is the most quads that an engine shades at once.
	stripQuads = ir.MaxWidth / 4
	// Whole tiles are shaded in square cells of a strip each, so that a strip's lanes lie close together.
	cellSize     = 8
	ownRunBlocks = 48 // a shape with this many blocks in a tile has a run to itself
)

// inBlock has the distance from a block's first quad to each of its quads.
var inBlock = [4]place{0, nextColumn, lowerQuad, lowerQuad + nextColumn}

// A quadList has a word for each lane, so that lanes read it as a stream. A quad's first word is its place.
// Its second is its coverage, with bit 4s + p for sample s of pixel p.
type quadList [(maxQuads + stripQuads) * quadWords]uint32

const quadWords = 4

func (l *quadList) set(i int, at place, coverage uint32) {
	l[i*quadWords], l[i*quadWords+1] = uint32(at), coverage
}

func (l *quadList) place(i int) place { return place(l[i*quadWords]) }

// wholeTiles has the blocks of a fully covered tile, with record 0: for blocks of two rows, and of four.
var wholeTiles = [2]func() []block{
	sync.OnceValue(func() []block { return wholeTile(2) }), sync.OnceValue(func() []block { return wholeTile(4) }),
}

func wholeTile(blockHeight int) []block {
	blocks := make([]block, 0, TilePixels/BlockWidth/blockHeight)
	for cell := range TilePixels / cellSize / cellSize {
		left, top := cell*cellSize%TileWidth, cell*cellSize/TileWidth*cellSize
		for square := range 4 {
			x, y := left+square%2*BlockWidth, top+square/2*BlockWidth
			for row := y; row < y+BlockWidth; row += blockHeight {
				at := rowPlace(row) | place(x<<columnShift)
				blocks = append(blocks, block{place: at | covers, coverage: 1<<64 - 1})
			}
		}
	}
	return blocks
}

// consume lists or shades the blocks of a step.
func (s *Scanner) consume(step *step) {
	// A large shape has a run to itself, in which each strip reads one record. Which pixels share a
	// subgroup follows from these rules, so changing them changes results.
	ownRun := step.kind == wholeRows || step.kind == oneShape && len(step.blocks) >= ownRunBlocks
	if step.group != s.run.Group || ownRun {
		s.flush()
	}
	s.run.Group, s.base = step.group, step.base
	group := &s.batch.groups[step.group]
	if lanes := group.Rasterizer.OrderedLanes; lanes != 0 {
		s.listInOwnStrips(step.blocks, lanes/4)
		return
	}
	for blocks := step.blocks; len(blocks) > 0; {
		n := len(blocks)
		if step.kind == smallPrimitives {
			n = firstPrimitive(blocks)
		}
		if s.chooser.choose(group.Forms, n, step.kind != wholeRows) == ByQuads {
			s.listBlocks(blocks, group.Rasterizer.Overwrites)
			if ownRun {
				s.flush()
			}
			return
		}
		s.flush()
		s.shade(ByBlocks, interp.Bytes(blocks[:n]), n*blockLanes)
		blocks = blocks[n:]
	}
}

// firstPrimitive returns how many blocks have the first one's record.
func firstPrimitive(blocks []block) int {
	n := 1
	for n < len(blocks) && blocks[n].place.record() == blocks[0].place.record() {
		n++
	}
	return n
}

// listBlocks adds the blocks' quads to the list. It shades the list when that is full or, unless mayOverlap, before
// two quads of one strip would cover the same sample.
func (s *Scanner) listBlocks(blocks []block, mayOverlap bool) {
	for {
		n := min(len(blocks), (maxQuads-s.count)/4)
		if !mayOverlap {
			n = s.untilOverlap(blocks[:n])
		}
		if s.batch.pattern.blockHeight() == 2 {
			s.count = listPairs(&s.list, s.count, blocks[:n])
		} else {
			s.count = listFours(&s.list, s.count, blocks[:n])
		}
		blocks = blocks[n:]
		if len(blocks) == 0 {
			return
		}
		s.flush()
	}
}

// A recentBlock has the samples of a block that were listed lately.
type recentBlock struct {
	coverage uint64
	until    uint64 // the Scanner.clock from which they can no longer share a strip with a new quad
}

// untilOverlap returns how many blocks can be listed before a strip might cover a sample twice.
func (s *Scanner) untilOverlap(blocks []block) int {
	now := s.clock
	for i := range blocks {
		b := &blocks[i]
		// Each block of the tile has an entry: blocks in lower quads take the odd ones.
		recent := &s.recent[(b.place&(quadBits&^nextColumn)+lowerQuad)/nextColumn%tileBlocks]
		isFresh := uint64(int64(now-recent.until) >> 63) // all ones if now < until, without a branch
		taken := recent.coverage & isFresh
		if taken&b.coverage != 0 {
			return i
		}
		*recent = recentBlock{taken | b.coverage, now + stripQuads}
		now += uint64(b.place & covers)
	}
	s.clock = now
	return len(blocks)
}

// listFours lists the quads that cover something, from blocks of four. To avoid an unpredictable branch, it writes
// every quad and advances only past those. The list must have room.
func listFours(list *quadList, count int, blocks []block) int {
	n := uint(count) * quadWords
	put := func(at place, coverage uint32) {
		i := n % (maxQuads * quadWords)
		list[i], list[i+1] = uint32(at), coverage
		coversAny := uint(coverage+0xffff) >> 16 // 1 unless its 16 bits are zero
		n += coversAny * quadWords
	}
	for i := range blocks {
		at, coverage := blocks[i].place, blocks[i].coverage
		put(at, uint32(uint16(coverage)))
		put(at+nextColumn, uint32(coverage)>>16)
		put(at+lowerQuad, uint32(uint16(coverage>>32)))
		put(at+lowerQuad+nextColumn, uint32(coverage>>48))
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

// listInOwnStrips gives each block that covers anything a strip of size quads.
func (s *Scanner) listInOwnStrips(blocks []block, size int) {
	bits := 64 / int(s.batch.pattern.blockHeight())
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
		// Pad to whole strips with empty quads. They repeat the last record, since Reader.Quickly compares the records
		// at both ends of a strip.
		for i, last := s.count, s.list.place(s.count-1); i%stripQuads != 0; i++ {
			s.list.set(i, last, 0)
		}
		s.shade(ByQuads, interp.Bytes(s.list[:]), 4*s.count)
		s.count = 0
		s.clock += 2 * maxQuads // which expires every recentBlock
	}
}

func (s *Scanner) shade(form Form, list []byte, lanes int) {
	s.run.Form = form
	s.run.list = list
	s.run.Lanes = lanes
	s.run.records = s.batch.records[s.base:]
	if s.err == nil {
		s.err = s.Shader.Shade(&s.run)
	}
}
