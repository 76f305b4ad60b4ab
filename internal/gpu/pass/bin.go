package pass

import (
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/raster"
)

// MaxViewport bounds the coordinates of a viewport's corners. One that reaches further draws nothing.
const MaxViewport = 2 * raster.MaxSize

const cornerBytes = 3 * 4 // of one primitive

// shaded is primitives that have left the last stage before the rasterizer. The worker's binner has their positions.
type shaded struct {
	raster.Primitives
	// records is where their vertices start in the batch's vertexData, and firstID where their IDs do in its
	// primitiveIDs, if the fragment shader reads them.
	records, firstID int
	// continuesStrip is set if the first starts where the primitive before it ended.
	continuesStrip bool
}

func (s *shaded) count() int { return len(s.Corners) / cornerBytes }

func (s *shaded) vertex(primitive, corner int) uint32 {
	return binary.LittleEndian.Uint32(s.Corners[primitive*cornerBytes+4*corner:]) - s.Base
}

// split returns the first n primitives, and leaves the rest.
func (s *shaded) split(n int) shaded {
	first := *s
	s.continuesStrip = s.joinsAt(n)
	first.Corners, s.Corners, s.firstID = s.Corners[:n*cornerBytes], s.Corners[n*cornerBytes:], s.firstID+n
	return first
}

// deliver hands the primitives of one stream to transform feedback and to the rasterizer.
func (w *worker) deliver(b *batch, s *step, stream int, primitives shaded) error {
	count := uint64(primitives.count())
	s.scope.Count(Generated+Counter(stream), count)
	if s.scope.captures() && count > 0 {
		b.capture(s, stream, primitives)
	}
	if s.variant.Fragment == nil || stream != int(s.draw.State.RasterizedStream) || len(s.draw.Dynamic.Views) == 0 {
		return nil
	}
	s.scope.Count(ClippingInvocations, count)
	s.scope.Count(ClippingPrimitives, count)
	primitives = w.sortByDestination(b, s, primitives)
	for primitives.count() > 0 {
		if w.roomInPart == 0 {
			w.endPart()
			w.beginPart(b)
		}
		to, n := b.nextDestination(s, &primitives, min(primitives.count(), w.roomInPart))
		w.roomInPart -= n
		if err := w.bin(s, primitives.split(n), to); err != nil {
			return err
		}
	}
	return nil
}

// nextDestination returns the layer and viewport of the first primitive, and how many of the first most share them.
func (b *batch) nextDestination(s *step, primitives *shaded, most int) (to stage.Destination, n int) {
	sink, provoking := s.variant.Last, s.provokingCorner()
	destinationOf := func(primitive int) stage.Destination {
		record := b.vertexData[primitives.records+int(primitives.vertex(primitive, provoking))*sink.RecordWords:]
		to := stage.Destination{ViewIndex: s.viewIndex}
		if sink.LayerWord >= 0 {
			to.Layer = int(int32(record[sink.LayerWord]))
		}
		if sink.ViewportWord >= 0 {
			to.Viewport = int(min(record[sink.ViewportWord], uint32(len(s.views())-1)))
		}
		return to
	}
	to = destinationOf(0)
	if sink.LayerWord < 0 && sink.ViewportWord < 0 {
		return to, most
	}
	for n = 1; n < most && destinationOf(n) == to; {
		n++
	}
	return to, n
}

func (s *step) provokingCorner() int {
	if s.draw.State.Raster.ProvokingLast {
		return 2
	}
	return 0
}

func (s *step) views() []fixed.View {
	views := s.draw.Dynamic.Views
	return views[:min(len(views), fixed.MaxViewports)]
}

// bin adds primitives to the worker's part, as one group.
func (w *worker) bin(s *step, primitives shaded, to stage.Destination) error {
	d, target := s.draw, &w.pass.target
	if !primitives.continuesStrip || s.variant.Kind != raster.Line || !s.makesLineStrips() {
		w.binner.StipplePhase = 0
	}
	layer, exists := target.layerOf(to)
	view := &d.Dynamic.Views[to.Viewport]
	if !exists || !IsUsable(&view.Viewport) {
		return nil
	}
	g := group{step: s, records: primitives.records, firstID: primitives.firstID}
	g.Bindings = d.Bindings
	g.SetState(d.State, d.Dynamic, to)
	w.part.groups = append(w.part.groups, g)

	shading := raster.Group{
		Rasterizer: s.variant.Rasterizer, Forms: &s.variant.Fragment.Forms,
		VertexStart: primitives.records, VertexWords: s.variant.Last.RecordWords,
	}
	return w.binner.Add(w.pass.ctx, shading, &raster.View{
		Viewport: view.Viewport, Bounds: view.Scissor.Intersect(target.area), Layer: layer,
		Cull: d.State.Cull, Clockwise: d.State.Clockwise, Bias: d.Dynamic.DepthBias,
		LineWidth: d.Dynamic.UsableLineWidth(), Stipple: d.Dynamic.Stipple, IsStrip: s.makesLineStrips(),
	}, primitives.Primitives)
}

func (s *step) makesLineStrips() bool {
	topology := s.draw.State.Topology
	return s.variant.Geometry != nil || topology == fixed.LineStrip || topology == fixed.LineStripWithAdjacency
}

// IsUsable reports whether a viewport's corners are within MaxViewport.
func IsUsable(v *raster.Viewport) bool {
	for _, edge := range [...]float32{v.X, v.Y, v.X + v.Width, v.Y + v.Height} {
		if !(edge >= -MaxViewport && edge <= MaxViewport) {
			return false
		}
	}
	return true
}
