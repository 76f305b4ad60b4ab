package raster

import (
	"math/bits"
	"sync"

	"github.com/spvrun/spvrun/internal/ir"
)

const (
	maxQuads = 1024
	// stripQuads is the most quads that an engine shades at once.
	stripQuads = ir.MaxWidth / 4
	listRoom   = 2 * stripQuads
	// A shape with soleBlocks blocks in a tile repays a run of its own, in which its record is read once.
	soleBlocks = 48
	// Whole tiles are shaded in square cells of a strip each, so that a strip's lanes lie close together.
	cellSize = 8
)

// blockQuads has the distance in the tile from a block's first quad to each of its quads.
var blockQuads = [4]uint32{0, 1, quadsAcross, quadsAcross + 1}

var wholeTile = sync.OnceValue(func() []quad {
	list := make([]quad, tileQuads+listRoom)
	for i := range uint32(tileQuads) {
		const cellsAcross, cellQuads = TileWidth / cellSize, cellSize / 2
		cell := i / stripQuads
		first := (cell/cellsAcross*quadsAcross + cell%cellsAcross) * cellQuads
		list[i] = quad{place: first + 2*blockQuads[i/4%4] + blockQuads[i%4], coverage: 1<<32 - 1}
	}
	return list
})

func (s *Scanner) shadeWhole(step step) {
	s.flush()
	s.shade(wholeTile(), int(step.end), int32(step.record), int32(step.record))
}

func (s *Scanner) listBlocks(step step) {
	first, end := int(step.first), int(step.end)
	sole := end-first >= soleBlocks
	if sole || s.count+4*(end-first) > maxQuads {
		s.flush()
	}
	n, record, coverage := uint(s.count), uint32(step.record)<<16, &s.work.coverage
	put := func(place, covered uint32) {
		q := &s.list[n%maxQuads]
		q.place, q.coverage = place, covered
		n += uint((uint64(covered) + (1<<32 - 1)) >> 32)
	}
	for i := uint(first); i < uint(end); i++ {
		place := record | s.work.blocks[i%maxBlocks]&0xffff
		put(place, coverage[0][i%maxBlocks])
		put(place+1, coverage[1][i%maxBlocks])
		put(place+quadsAcross, coverage[2][i%maxBlocks])
		put(place+quadsAcross+1, coverage[3][i%maxBlocks])
	}
	if s.count = int(n); sole {
		s.flush()
	}
}

// listAlignedBlocks gives each block that covers anything a strip of its own.
func (s *Scanner) listAlignedBlocks(step step) {
	size := s.batch.rasterizer.OrderedLanes / 4
	for i := step.first; i < step.end; i++ {
		if s.count+size > maxQuads {
			s.flush()
		}
		strip, covered := s.list[s.count:][:size], uint32(0)
		for j := range strip {
			strip[j] = quad{place: uint32(step.record)<<16 | s.work.blocks[i]&0xffff + blockQuads[j%4]}
			if j < 4 {
				strip[j].coverage = s.work.coverage[j][i]
				covered |= strip[j].coverage
			}
		}
		if covered != 0 {
			s.count += size
		}
	}
}

// smallQuads has the distance in the tile from a small triangle's first quad to each digit of its mask.
var smallQuads = [16]uint32{
	0, 1, 2, 3, quadsAcross, quadsAcross + 1, quadsAcross + 2, quadsAcross + 3,
	2 * quadsAcross, 2*quadsAcross + 1, 2*quadsAcross + 2, 2*quadsAcross + 3,
	3 * quadsAcross, 3*quadsAcross + 1, 3*quadsAcross + 2, 3*quadsAcross + 3,
}

// inTile returns the digits of a small triangle's mask that are in the tile, given its first quad.
func inTile(x, y int32) uint64 {
	const everyRow = 0x0001_0001_0001_0001
	columns := uint64(0xffff) << (4 * max(-x, 0) & 63) & (0xffff >> (4 * max(x+4-quadsAcross, 0) & 63))
	rows := ^uint64(0) << (16 * max(-y, 0) & 63) & (^uint64(0) >> (16 * max(y+4-quadsDown, 0) & 63))
	return columns * everyRow & rows
}

func (s *Scanner) listSmall(first, end int) {
	b := s.batch
	tileX, tileY := int32(s.origin.X/2), int32(s.origin.Y/2)
	var masks [8]uint64
	for i := first; i < end; i++ {
		var covered uint64
		for sample := range masks[:b.rasterizer.Samples] {
			at := i + (1+2*sample)*b.streamWords
			masks[sample] = uint64(b.small[at]) | uint64(b.small[at+b.streamWords])<<32
			covered |= masks[sample]
		}
		if covered == 0 {
			continue
		}
		x, y := int32(b.small[i]&0xffff)-tileX, int32(b.small[i]>>16)-tileY
		if uint32(x) > quadsAcross-4 || uint32(y) > quadsDown-4 {
			covered &= inTile(x, y)
		}
		if s.count+len(smallQuads) > maxQuads {
			s.flush()
		}
		for place := uint32(i<<16) + uint32(y*quadsAcross+x); covered != 0; s.count++ {
			digit := bits.TrailingZeros64(covered) & 60
			q := &s.list[s.count]
			q.place, q.coverage = place+smallQuads[digit/4], 0
			for sample, mask := range masks[:b.rasterizer.Samples] {
				q.coverage |= uint32(mask>>digit&15) << (CoverageStride * sample & 31)
			}
			covered &^= 15 << digit
		}
	}
}

// flush shades the listed quads, in as many runs as it takes to keep overlapping ones out of the same strip.
func (s *Scanner) flush() {
	r := s.batch.rasterizer
	for first := 0; first < s.count; {
		end := s.count
		if !r.Overwrites && r.OrderedLanes == 0 {
			end = first + s.untilOverlap(s.list[first:end])
		}
		sole := int32(s.list[first].place >> 16)
		if int32(s.list[end-1].place>>16) != sole {
			sole = -1
		}
		s.shade(s.list[first:], end-first, 0, sole)
		first = end
	}
	s.count = 0
}

// untilOverlap returns the index of the first quad that covers a sample which an earlier one of its strip
// does, or else the length of the list.
func (s *Scanner) untilOverlap(list []quad) int {
	for first := 0; first < len(list); first += stripQuads {
		strip := list[first:min(first+stripQuads, len(list))]
		if strip[0].place>>16 == strip[len(strip)-1].place>>16 {
			continue
		}
		i := 0
		for ; i < len(strip) && s.seen[strip[i].place%tileQuads]&strip[i].coverage == 0; i++ {
			s.seen[strip[i].place%tileQuads] |= strip[i].coverage
		}
		for j := range strip {
			s.seen[strip[j].place%tileQuads] = 0
		}
		if i < len(strip) {
			return first + i
		}
	}
	return len(list)
}

func (s *Scanner) shade(list []quad, count int, base, sole int32) {
	if s.err == nil {
		s.quads.list, s.quads.Lanes, s.quads.params.base, s.quads.params.sole = list, 4*count, base, sole
		s.err = s.Shader.Shade(&s.quads)
	}
}
