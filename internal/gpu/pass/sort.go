package pass

import (
	"image"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/raster"
)

// The rasterizer takes primitives in groups of one layer and viewport. A shader that draws a cube map or an atlas of
// shadows changes those with every primitive, so they are sorted first. Only primitives that can share no pixel
// change their order, so this never shows.

// A sorter has one worker's memory for that.
type sorter struct {
	// keys has that of each primitive, and places where the next primitive with each key goes.
	keys, places []uint32
	corners      []byte
	ids          []uint32
}

// maySort reports whether nothing but the pixels tells in which order primitives are drawn.
func (s *step) maySort() bool {
	// A stipple pattern runs on along a strip, from one layer into the next.
	isStippled := s.variant.Kind == raster.Line && s.draw.State.Raster.Stippled
	return !s.hasOrderedFragments() && !s.variant.Exact && !isStippled
}

// areApart reports whether no two views can draw to the same pixel.
func areApart(views []fixed.View, kind raster.Kind) bool {
	var reaches [fixed.MaxViewports]image.Rectangle
	for i, view := range views {
		reaches[i] = (&raster.View{Viewport: view.Viewport, Bounds: view.Scissor}).Reach(kind)
		if slices.ContainsFunc(reaches[:i], reaches[i].Overlaps) {
			return false
		}
	}
	return true
}

// sortByDestination returns the primitives by layer and viewport where it may, and moves their IDs to match.
// The result lasts until the next call.
func (w *worker) sortByDestination(b *batch, s *step, primitives shaded) shaded {
	sink := s.variant.Last
	provoking := s.provokingCorner()
	views := uint32(len(s.views()))
	byLayer := sink.LayerWord >= 0 && w.pass.target.viewMask == 0
	byViewport := sink.ViewportWord >= 0 && areApart(s.views(), s.variant.Kind)
	if !byLayer && !byViewport || !s.maySort() {
		return primitives
	}
	missing := uint32(w.pass.target.layers) // stands for all the layers that the target lacks
	keys := w.sorter.keys[:0]
	for i := range primitives.count() {
		record := b.vertexData[primitives.records+int(primitives.vertex(i, provoking))*sink.RecordWords:]
		key := uint32(0)
		if byLayer {
			key = min(record[sink.LayerWord], missing)
		}
		if byViewport {
			key = key*views + min(record[sink.ViewportWord], views-1)
		}
		keys = append(keys, key)
	}
	w.sorter.keys = keys
	if slices.IsSorted(keys) {
		return primitives
	}
	var ids []uint32
	if s.readsPrimitiveID() {
		ids = b.primitiveIDs[primitives.firstID:][:primitives.count()]
	}
	primitives.Corners = w.sorter.sort(primitives.Corners, ids)
	return primitives
}

// sort is a counting sort. It returns the corners, and sorts ids, which may be nil, in place.
func (s *sorter) sort(corners []byte, ids []uint32) []byte {
	s.places = append(s.places[:0], make([]uint32, slices.Max(s.keys)+2)...)
	for _, key := range s.keys {
		s.places[key+1]++
	}
	for key := 1; key < len(s.places); key++ {
		s.places[key] += s.places[key-1]
	}
	s.corners = slices.Grow(s.corners[:0], len(corners))[:len(corners)]
	s.ids = append(s.ids[:0], ids...)
	for i, key := range s.keys {
		place := int(s.places[key])
		s.places[key]++
		*(*[cornerBytes]byte)(s.corners[place*cornerBytes:]) = [cornerBytes]byte(corners[i*cornerBytes:])
		if ids != nil {
			ids[place] = s.ids[i]
		}
	}
	return s.corners
}
