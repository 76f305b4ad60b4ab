package render

import (
	"errors"

	"github.com/spvrun/spvrun/internal/interp"
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/kernel"
	"github.com/spvrun/spvrun/internal/raster"
)

const (
	spanLanes = 16
	spanBytes = 4 * spanLanes
	// spanColumns is the width of the pixels that a span of quads holds, in two rows.
	spanColumns = spanLanes / 2
	// Below minUntilePixels, building a kernel takes longer than it saves.
	minUntilePixels = 1 << 16
)

// An untileKernel copies pairs of a tile's rows into an image, a whole cache line at a time. Each span of
// lanes moves one block: two rows of as many columns as fill whole spans on both sides.
type untileKernel struct {
	kernel.Shared
	planes, texels int
	params         kernel.ParamSlot[untileParams]
	blocksAcross   int
}

type untileParams struct{ pitch int32 }

type untileKey struct {
	texelBytes int
	engine     interp.Engine
}

var untileKernels kernel.Cache[untileKey, *untileKernel]

// prepareKernels finds the kernels that store the attachments.
func (t *target) prepareKernels(engine interp.Engine) error {
	return errors.Join(t.prepareResolves(engine), t.prepareUntiling(engine))
}

// prepareUntiling finds the kernel of each attachment that gains from one. The others are copied by plain Go.
func (t *target) prepareUntiling(engine interp.Engine) (err error) {
	if engine, err = engine.Resolve(); err != nil || engine == interp.Interpreter || t.size.X*t.size.Y < minUntilePixels {
		return err
	}
	for _, a := range t.attachments {
		if bytes := a.layout.Bytes; (a.image != nil || a.resolve != nil) && bytes&(bytes-1) == 0 {
			if a.untiler, err = untileKernels.Get(untileKey{bytes, engine}, buildUntile); err != nil {
				return err
			}
		}
	}
	return nil
}

func buildUntile(key untileKey) (*untileKernel, error) {
	b, bytes := ir.NewBuilder(), key.texelBytes
	words, columns := (bytes+3)/4, max(spanColumns, spanBytes/bytes)
	planes, texels := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: words * planeBytes}), b.NewRegion(ir.RegionInfo{})
	params, across := kernel.NewParams[untileParams](b), raster.TileWidth/columns

	block := b.LaneIndex().AndConst(raster.TilePixels - 1).DivU(b.Int(spanLanes))
	pair, left := block.DivU(b.Int(int32(across))), block.AndConst(uint32(across-1)).MulConst(int32(columns))
	quad := raster.QuadOffset(left.Add(b.LaneIndex().AndConst(spanLanes-4).ShrConst(1)), pair.ShlConst(1))
	var sources []ir.Int // the block's spans, plane by plane
	for word := range words {
		for span := range columns / spanColumns {
			sources = append(sources, planes.LoadSpan(quad.AddConst(int32(word*planeBytes+span*spanLanes/4*raster.QuadStride)), 4))
		}
	}
	pitch := params.Int(&params.Fields.pitch)
	corner := pair.Mul(pitch.ShlConst(1)).Add(left.MulConst(int32(bytes)))
	for y, row := range [2]ir.Int{corner, corner.Add(pitch)} {
		for at := 0; at < columns*bytes; at += spanBytes {
			texels.StoreSpan(row.AddConst(int32(at)), spanLanes, rowSpan(sources, bytes, columns, y, at))
		}
	}
	k := &untileKernel{planes: planes.Slot(), texels: texels.Slot(), params: params.Slot(), blocksAcross: across}
	return k, k.Build(b, key.engine)
}

// rowSpan returns the bytes of a block's row y from at on. Texels smaller than a word are packed.
func rowSpan(sources []ir.Int, bytes, columns, y, at int) ir.Int {
	b := sources[0].Builder()
	packed := b.Int(0)
	for part := 0; part < 4; part += bytes {
		var from [spanLanes]uint32 // the number of a word of sources
		for lane := range from {
			x, word := (at+4*lane+part)/bytes, (at+4*lane)%bytes/4
			from[lane] = uint32(word*2*columns + x/2*4 + y*2 + x%2)
		}
		index := kernel.EachLane(b, from[:]...)
		texel := ir.Shuffle(sources[0], index, spanLanes)
		for i := 1; i < len(sources); i++ {
			texel = ir.Select(index.Less(b.Int(int32(i*spanLanes))), texel, ir.Shuffle(sources[i], index, spanLanes))
		}
		packed = packed.Or(texel.AndConst(uint32(uint64(1)<<(8*min(bytes, 4)) - 1)).ShlConst(8 * part))
	}
	return packed
}

// storeRows copies a tile's planes to a window. k may be nil.
func (w *worker) storeRows(k *untileKernel, to window, planes []byte) error {
	if k == nil || to.size.X < raster.TileWidth {
		to.copyRows(planes, 0, true)
		return nil
	}
	pairs, m := to.size.Y/2, w.machines.Get(&k.Shared)
	to.copyRows(planes, 2*pairs, true)
	w.untile.pitch = int32(to.pitch)
	k.params.Bind(m, &w.untile)
	m.Bind(k.planes, planes)
	m.Bind(k.texels, to.texels)
	return m.Run(w.pass.ctx, pairs*k.blocksAcross*spanLanes)
}
