package raster

// A Link is the primitives of one batch in one tile.
type Link struct {
	Batch *Batch
	Touch Touch
}

func (l Link) blocks() []block { return l.Batch.blocks[l.Touch.first:l.Touch.end] }

// With more blocks than this in a tile, a batch is likely a mesh, whose vertices lie together.
const scatteredBlocks = 64

// Warm reads what scanning and shading a tile will need, one level of indirection at a time, so that cache
// misses overlap. Later each would be waited for in turn.
func (s *Scanner) Warm(links []Link) {
	const blocksInLine = 64 / blockSize
	var sum uint32
	for _, l := range links {
		for blocks, i := l.blocks(), 0; i < len(blocks); i += blocksInLine {
			sum += blocks[i].tile
		}
	}
	for _, l := range links {
		for _, b := range l.blocks() {
			if sum += l.Batch.records[b.place.record()][0].extra; b.place&isShape != 0 {
				shape := &l.Batch.shapes[b.coverage]
				sum += uint32(shape.edges[0].a) + uint32(shape.record)
			}
		}
	}
	for _, l := range links {
		if batch := l.Batch; batch.VertexWords > 0 && len(l.blocks()) <= scatteredBlocks {
			for _, b := range l.blocks() {
				r := &batch.records[b.place.record()]
				sum += batch.VertexData[int(uint16(r[Weight1].extra))*batch.VertexWords] + batch.VertexData[int(r[Weight2].extra)*batch.VertexWords]
			}
		}
	}
	s.warmed = sum
}
