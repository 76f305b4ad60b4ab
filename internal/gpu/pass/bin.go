package pass

import (
	"encoding/binary"
	"math"

	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/raster"
)

// MaxViewport bounds the coordinates of a viewport's corners. One that reaches further draws nothing.
const MaxViewport = 2 * raster.MaxSize

const cornerBytes = 3 * 4 // of one primitive

// binByDestination bins shaded primitives, as one group for each run of them that goes to one layer and viewport.
func (w *worker) binByDestination(b *batch, g group, primitives raster.Primitives) error {
	vertex := g.step.variant.Vertex
	if vertex.LayerWord < 0 && vertex.ViewportWord < 0 {
		return w.bin(b, g, primitives, stage.Destination{ViewIndex: g.step.viewIndex})
	}
	provoking := 0
	if g.step.draw.State.Raster.ProvokingLast {
		provoking = 2
	}
	destinationOf := func(corners []byte) stage.Destination {
		number := binary.LittleEndian.Uint32(corners[4*provoking:]) - primitives.Base
		record := b.VertexData[g.varyingsStart+int(number)*vertex.RecordWords:]
		to := stage.Destination{ViewIndex: g.step.viewIndex}
		if vertex.LayerWord >= 0 {
			to.Layer = int(min(record[vertex.LayerWord], math.MaxInt32))
		}
		if vertex.ViewportWord >= 0 {
			to.Viewport = int(record[vertex.ViewportWord])
		}
		return to
	}
	for rest := primitives.Corners; len(rest) > 0; {
		to, n := destinationOf(rest), cornerBytes
		for n < len(rest) && destinationOf(rest[n:]) == to {
			n += cornerBytes
		}
		if err := w.bin(b, g, raster.Primitives{Corners: rest[:n], Base: primitives.Base}, to); err != nil {
			return err
		}
		if g.step.variant.Fragment.ReadsPrimitiveID {
			g.firstID += n / cornerBytes
		}
		rest = rest[n:]
	}
	return nil
}

func (w *worker) bin(b *batch, g group, primitives raster.Primitives, to stage.Destination) error {
	d, variant, target := g.step.draw, g.step.variant, &w.pass.target
	layer, exists := target.layerOf(to)
	view := &d.Dynamic.Views[to.Viewport]
	if !exists || !IsUsable(&view.Viewport) {
		return nil
	}
	g.Bindings = d.Bindings
	g.SetState(d.State, d.Dynamic, to)
	b.groups = append(b.groups, g)

	lineWidth := d.Dynamic.LineWidth
	if !(lineWidth > 0) {
		lineWidth = 1
	}
	shaded := raster.Group{
		Rasterizer: variant.Rasterizer, Forms: &variant.Fragment.Forms,
		VertexStart: g.varyingsStart, VertexWords: variant.Vertex.RecordWords,
	}
	return w.binner.Add(w.pass.ctx, shaded, &raster.View{
		Viewport: view.Viewport, Bounds: view.Scissor.Intersect(target.area), Layer: layer,
		Cull: d.State.Cull, Clockwise: d.State.Clockwise, LineWidth: min(lineWidth, raster.MaxWidth), Bias: d.Dynamic.DepthBias,
	}, primitives)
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
