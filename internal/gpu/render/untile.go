package render

import (
	"slices"

	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

const (
	spanLanes = 16
	spanBytes = 4 * spanLanes
	// stripBytes is the most of a row that one strip moves.
	stripBytes = 4 * spanBytes
	// Below minUntilePixels, building a kernel takes longer than it saves.
	minUntilePixels = 1 << 16
)

// An untileKernel copies pairs of a tile's rows into an image, a whole cache line at a time.
type untileKernel struct {
	routine.Shared
	planes, texels int
	params         routine.ParamSlot[untileParams]
	stripsAcross   int
}

type untileParams struct{ pitch int32 }

type untileKey struct {
	texelBytes int
	engine     interp.Engine
}

var untileKernels routine.Cache[untileKey, *untileKernel]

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
	planes, texels := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: (bytes + 3) / 4 * planeBytes}), b.NewRegion(ir.RegionInfo{})
	params, columns := routine.NewParams[untileParams](b), min(stripBytes/bytes, raster.TileWidth)
	across := raster.TileWidth / columns
	b.FixWidth(spanLanes)
	b.WholeStrips()

	strip := ir.First(b.LaneIndex()).DivU(b.Int(spanLanes))
	top, left := strip.DivU(b.Int(int32(across))).ShlConst(1), strip.AndConst(uint32(across-1)).MulConst(int32(columns))
	pitch := params.Int(&params.Fields.pitch)
	corner := top.Mul(pitch).Add(left.MulConst(int32(bytes)))
	from := quadRow{planes: planes, texelBytes: bytes}
	from.offset = raster.QuadOffset(left, top).Add(spanTable(b, func(lane int) int { return from.firstQuad(lane) * raster.QuadStride }))
	picks := from.picks()
	for at := 0; at < columns*bytes; at += spanBytes {
		for y, row := range [2]ir.Int{corner, corner.Add(pitch)} {
			texels.StoreSpan(row.AddConst(int32(at)), spanLanes, from.span(picks, y, at/bytes/2))
		}
	}
	k := &untileKernel{planes: planes.Slot(), texels: texels.Slot(), params: params.Slot(), stripsAcross: across}
	return k, k.Build(b, key.engine)
}

func spanTable(b *ir.Builder, value func(lane int) int) ir.Int {
	var words [spanLanes]uint32
	for lane := range words {
		words[lane] = uint32(value(lane))
	}
	return routine.EachLane(b, words[:]...)
}

// A quadRow is a row of a tile's quads, from which each four lanes take 16 bytes of a row of pixels.
type quadRow struct {
	planes     ir.Region
	offset     ir.Int // of the first quad that the lane and its three neighbours need
	texelBytes int
}

func (r quadRow) firstQuad(lane int) int { return lane / 4 * 16 / r.texelBytes / 2 }

// A pick says where each lane finds one texel's share of its word. Texels smaller than a word need several.
type pick struct {
	shift   int
	column  ir.Int // in the quad
	source  ir.Int // the distance in bytes from quadRow.offset
	sources []int  // the values that source has
}

func (r quadRow) picks() (picks []pick) {
	b := r.planes.Builder()
	for part := 0; part < 4; part += r.texelBytes {
		x := func(lane int) int { return (4*lane + part) / r.texelBytes }
		p := pick{shift: 8 * part, column: spanTable(b, func(lane int) int { return x(lane) % 2 })}
		p.source = spanTable(b, func(lane int) int {
			distance := 4*lane%r.texelBytes/4*planeBytes + (x(lane)/2-r.firstQuad(lane))*raster.QuadStride
			if !slices.Contains(p.sources, distance) {
				p.sources = append(p.sources, distance)
			}
			return distance
		})
		picks = append(picks, p)
	}
	return picks
}

// span returns the bytes of row y of the quads, from the given one on.
func (r quadRow) span(picks []pick, y, quad int) ir.Int {
	packed := r.offset.Const(0)
	for _, p := range picks {
		var texel ir.Int
		for i, distance := range p.sources {
			word := ir.Shuffle(r.planes.LoadSpan(r.offset.AddConst(int32(quad*raster.QuadStride+distance)), 4), p.column.AddConst(int32(2*y)), 4)
			if i > 0 {
				word = ir.Select(p.source.Eq(word.Const(int32(distance))), word, texel)
			}
			texel = word
		}
		packed = packed.Or(texel.AndConst(uint32(uint64(1)<<(8*min(r.texelBytes, 4)) - 1)).ShlConst(p.shift))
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
	return m.Run(w.pass.ctx, pairs*k.stripsAcross*spanLanes)
}
