package pass

import (
	"slices"

	"github.com/spvrun/spvrun/raster"
)

// The rasterizer takes primitives in groups of one layer. A shader that draws a cube map changes the layer with every
// primitive, so they are sorted first. Layers share no pixel, and each keeps its own order, so this never shows.

// A layerSorter has one worker's memory for that.
type layerSorter struct {
	// layers has that of each primitive, and places where the next primitive of each layer goes.
	layers, places []uint32
	corners        []byte
	ids            []uint32
}

// maySortByLayer reports whether primitives choose their layers, and nothing tells in which order layers are drawn.
func (s *step) maySortByLayer() bool {
	// A stipple pattern runs on along a strip, from one layer into the next.
	isStippled := s.variant.Kind == raster.Line && s.draw.State.Raster.Stippled
	return s.variant.Last.LayerWord >= 0 && !s.hasOrderedFragments() && !s.variant.Exact && !isStippled
}

// sortByLayer returns the primitives by layer, and moves their IDs to match. The result lasts until the next call.
func (w *worker) sortByLayer(b *batch, s *step, primitives shaded) shaded {
	sorter, sink, provoking := &w.sorter, s.variant.Last, s.provokingCorner()
	missing := uint32(w.pass.target.layers) // stands for all the layers that the target lacks
	records := b.vertexData[primitives.records:]
	sorter.layers = sorter.layers[:0]
	for i := range primitives.count() {
		layer := records[int(primitives.vertex(i, provoking))*sink.RecordWords+sink.LayerWord]
		sorter.layers = append(sorter.layers, min(layer, missing))
	}
	if slices.IsSorted(sorter.layers) {
		return primitives
	}
	var ids []uint32
	if s.readsPrimitiveID() {
		ids = b.primitiveIDs[primitives.firstID:][:primitives.count()]
	}
	primitives.Corners = sorter.sort(primitives.Corners, ids)
	return primitives
}

// sort is a counting sort. It returns the corners, and sorts ids, which may be nil, in place.
func (s *layerSorter) sort(corners []byte, ids []uint32) []byte {
	s.places = append(s.places[:0], make([]uint32, slices.Max(s.layers)+2)...)
	for _, layer := range s.layers {
		s.places[layer+1]++
	}
	for layer := 1; layer < len(s.places); layer++ {
		s.places[layer] += s.places[layer-1]
	}
	s.corners = slices.Grow(s.corners[:0], len(corners))[:len(corners)]
	s.ids = append(s.ids[:0], ids...)
	for i, layer := range s.layers {
		place := int(s.places[layer])
		s.places[layer]++
		*(*[cornerBytes]byte)(s.corners[place*cornerBytes:]) = [cornerBytes]byte(corners[i*cornerBytes:])
		if ids != nil {
			ids[place] = s.ids[i]
		}
	}
	return s.corners
}
