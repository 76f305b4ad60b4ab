package raster

// A Link is the primitives of one batch in one tile.
type Link struct {
	Batch *Batch
	Touch Touch
}

func (l Link) blocks() []block { return l.Batch.blocks[l.Touch.first:l.Touch.end] }

// With more blocks than this in a tile, a batch is likely a mesh, whose vertices lie together.
const scatteredBlocks = 64

// Prefetch reads what scanning and shading a tile will need, one level of indirection at a time, so that the cache
// misses overlap rather than come one after another.
func (s *Scanner) Prefetch(links []Link) {
	const blocksInLine = 64 / blockSize
	var sum uint32
	for _, l := range links {
		for blocks, i := l.blocks(), 0; i < len(blocks); i += blocksInLine {
			sum += blocks[i].tile
		}
	}
	for _, l := range links {
		for _, b := range l.blocks() {
			sum += l.Batch.records[b.place.record()][0].extra
			if b.place&isShape != 0 {
				shape := &l.Batch.shapes[b.coverage]
				sum += uint32(shape.edges[0].a) + uint32(shape.record)
			}
		}
	}
	for _, l := range links {
		if len(l.blocks()) <= scatteredBlocks {
			sum += l.readVertices()
		}
	}
	s.prefetched = sum
}

// readVertices reads a word from the first and the last vertex of each block's primitive.
func (l Link) readVertices() (sum uint32) {
	batch, number := l.Batch, 0
	for _, b := range l.blocks() {
		number = batch.groupOf(b.place.record(), number)
		group, r := &batch.groups[number], &batch.records[b.place.record()]
		if group.VertexWords > 0 {
			data := batch.VertexData[group.VertexStart:]
			first, last := int(uint16(r[Weight1].extra)), int(r[Weight2].extra)
			sum += data[first*group.VertexWords] + data[last*group.VertexWords]
		}
	}
	return sum
}
