package pass

import (
	"image"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

const (
	spanLanes = 16 // a span is the words of one vector load or store
	spanBytes = 4 * spanLanes
	// stripBytes is the most of a row that one strip moves.
	stripBytes = 4 * spanBytes
	// The kernels are built only once the process has drawn this many pixels. Until then, that costs more than it
	// saves.
	minMoverPixels = 1 << 16
)

// A moverKernel copies between a tile and an image, a whole cache line of a row at a time. A strip takes some
// columns of two rows into the image, or of four rows into the tile.
type moverKernel struct {
	routine.Shared
	planes, texels     int
	params             routine.ParamSlot[moverParams]
	rows, stripsAcross int
}

// moverParams has the part of the tile to move. It starts and ends at whole spans of a row.
type moverParams struct{ pitch, top, left, right int32 }

type moverKey struct {
	way        direction
	texelBytes int
	engine     interp.Engine
}

// movers has a kernel for each direction, or nil for one that is not needed.
type movers [2]*moverKernel

var (
	moverKernels routine.Cache[moverKey, *moverKernel]
	pixelsSoFar  atomic.Int64
)

// prepareMovers finds the kernels of each attachment that gains from them. The others are copied by plain Go.
func (t *target) prepareMovers() error {
	engine, err := t.engine.Resolve()
	if err != nil || engine == interp.Interpreter || pixelsSoFar.Add(int64(t.area.Dx()*t.area.Dy())) < minMoverPixels {
		return err
	}
	for _, a := range t.attachments {
		bytes := a.layout.Bytes
		isPowerOfTwo := bytes&(bytes-1) == 0
		needed := [...]bool{intoImage: a.Image != nil || a.Resolve != nil, intoTile: a.loads()}
		for way := range a.movers {
			if !needed[way] || !isPowerOfTwo {
				continue
			}
			if a.movers[way], err = moverKernels.Get(moverKey{direction(way), bytes, engine}, buildMover); err != nil {
				return err
			}
		}
	}
	return nil
}

func buildMover(key moverKey) (*moverKernel, error) {
	b, bytes := ir.NewBuilder(), key.texelBytes
	b.FixWidth(spanLanes)
	b.WholeStrips()
	planes := b.NewRegion(ir.RegionInfo{ReadOnly: key.way == intoImage, MinSize: ceil.Div(bytes, 4) * stage.PlaneBytes})
	texels := b.NewRegion(ir.RegionInfo{ReadOnly: key.way == intoTile})
	params := routine.NewParams[moverParams](b)
	columns := min(stripBytes/bytes, raster.TileWidth)
	k := &moverKernel{
		planes: planes.Slot(), texels: texels.Slot(), params: params.Slot(),
		rows: [...]int{intoImage: 2, intoTile: 4}[key.way], stripsAcross: raster.TileWidth / columns,
	}
	strip := ir.First(b.LaneIndex()).DivU(b.Int(spanLanes))
	top := strip.DivU(b.Int(int32(k.stripsAcross))).MulConst(int32(k.rows)).Add(params.Int(&params.Fields.top))
	left := strip.AndConst(uint32(k.stripsAcross - 1)).MulConst(int32(columns))
	pitch := params.Int(&params.Fields.pitch)
	inImage := top.Mul(pitch).Add(left.MulConst(int32(bytes)))
	inTile := raster.QuadOffset(left, top)

	moveSpan := spanStorer(planes, inTile, texels, inImage, pitch, bytes)
	if key.way == intoTile {
		moveSpan = spanLoader(planes, inTile, texels, inImage, pitch, bytes)
	}
	for column := 0; column < columns; column += spanBytes / bytes {
		x := left.AddConst(int32(column))
		isInside := x.GreaterEq(params.Int(&params.Fields.left)).And(x.Less(params.Int(&params.Fields.right)))
		b.If(isInside, func() { moveSpan(column) })
	}
	return k, k.Build(b, key.engine)
}

// spanStorer returns a function that emits the copy of one span of each of a strip's rows from the tile to the image.
func spanStorer(planes ir.Region, inTile ir.Int, texels ir.Region, inImage, pitch ir.Int, bytes int) func(column int) {
	from := quadRow{planes: planes, texelBytes: bytes}
	from.offset = inTile.Add(spanTable(planes.Builder(), func(lane int) int {
		return from.firstQuad(lane) * raster.QuadStride
	}))
	picks := from.picks()
	return func(column int) {
		for y, row := range [2]ir.Int{inImage, inImage.Add(pitch)} {
			texels.StoreSpan(row.AddConst(int32(column*bytes)), spanLanes, from.span(picks, y, column/2))
		}
	}
}

// spanLoader is like spanStorer, from the image to the tile.
func spanLoader(planes ir.Region, inTile ir.Int, texels ir.Region, inImage, pitch ir.Int, bytes int) func(column int) {
	from := newBlockRows(texels, inImage, pitch, bytes)
	return func(column int) {
		for x := column; x < column+spanBytes/bytes; x += raster.BlockWidth {
			for word := range ceil.Div(bytes, 4) {
				at := inTile.AddConst(int32(raster.ColumnOffset(x) + word*stage.PlaneBytes))
				planes.StoreSpan(at, spanLanes, from.block(x/raster.BlockWidth, word))
			}
		}
	}
}

// move copies between a tile's planes and a window: by a kernel if there is one, and its ragged edges by plain Go.
func (w *worker) move(kernels movers, way direction, window *window, planes []byte) error {
	k, all := kernels[way], window.pixels
	var inner image.Rectangle
	if k != nil {
		inner = shrinkToMultiples(all, image.Pt(spanBytes/window.bytes, k.rows))
	}
	if inner.Empty() {
		window.moveTexels(way, all, planes)
		return nil
	}
	for _, edge := range [...]image.Rectangle{
		image.Rect(all.Min.X, all.Min.Y, all.Max.X, inner.Min.Y),
		image.Rect(all.Min.X, inner.Max.Y, all.Max.X, all.Max.Y),
		image.Rect(all.Min.X, inner.Min.Y, inner.Min.X, inner.Max.Y),
		image.Rect(inner.Max.X, inner.Min.Y, all.Max.X, inner.Max.Y),
	} {
		window.moveTexels(way, edge, planes)
	}
	w.mover = moverParams{
		pitch: int32(window.pitch),
		top:   int32(inner.Min.Y),
		left:  int32(inner.Min.X),
		right: int32(inner.Max.X),
	}
	m := w.machines.Get(&k.Shared)
	k.params.Bind(m, &w.mover)
	m.Bind(k.planes, planes)
	m.Bind(k.texels, window.texels)
	return m.Run(w.pass.ctx, inner.Dy()/k.rows*k.stripsAcross*spanLanes)
}

// shrinkToMultiples moves the sides of r inwards to multiples of step, which are powers of two.
func shrinkToMultiples(r image.Rectangle, step image.Point) image.Rectangle {
	return image.Rectangle{
		Min: image.Pt((r.Min.X+step.X-1)&-step.X, (r.Min.Y+step.Y-1)&-step.Y),
		Max: image.Pt(r.Max.X&-step.X, r.Max.Y&-step.Y),
	}
}
