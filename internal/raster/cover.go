package raster

import (
	"github.com/spvrun/spvrun/internal/ir"
	"github.com/spvrun/spvrun/internal/kernel"
)

// A laneEdge is an edge function in each lane. At the pixel (x, y) from some origin, the sample at
// sixteenths (i, j) is inside if
//
//	a·x + b·y + whole + ⌊(a·i + b·j + part) / 16⌋ ≥ 0
//
// which has the sign of the full function in a sixteenth of the range.
type laneEdge struct{ a, b, whole, part ir.Int }

// atSample returns each edge's value at a sample of the origin's pixel.
func atSample(edges []laneEdge, pattern Pattern, sample ir.Int) []ir.Int {
	i, j := pattern.sixteenths(sample)
	values := make([]ir.Int, len(edges))
	for k, e := range edges {
		values[k] = e.a.Mul(i).Add(e.b.Mul(j)).Add(e.part).SarConst(sixteenthBits).Add(e.whole)
	}
	return values
}

// coverRow tests one sample in a row of quads, given the edges' values in its first pixel. It returns a bit
// for each pixel, four to a quad, and moves the values down to the next row of quads.
func coverRow(edges []laneEdge, values []ir.Int, quads int) ir.Int {
	zero := values[0].Const(0)
	mask := zero
	for y := range 2 {
		walk := append([]ir.Int(nil), values...)
		for x := range 2 * quads {
			signs := zero
			for k, e := range edges {
				signs, walk[k] = signs.Or(walk[k]), walk[k].Add(e.a)
			}
			mask = withFlag(mask, signs.GreaterEq(zero), 1<<(x/2*4+y*2+x%2))
		}
		for k, e := range edges {
			values[k] = values[k].Add(e.b)
		}
	}
	return mask
}

// An outline is a shape as one tile sees it, with the tile's corner as the origin.
type outline struct {
	edges [4]tileEdge
	box   [4]uint8 // the least x and y, and those after the greatest
	_     [3]uint32
}

// A tileEdge is a [laneEdge] in memory.
type tileEdge struct{ a, b, whole, part int32 }

const (
	outlineSize = 80
	maxOutlines = 128
	// A block is 4×4 pixels from the corner of any quad.
	tileBlocks = tileQuads / 4
	maxBlocks  = 4 * tileBlocks
)

// coverWork is the memory of the kernel that finds the coverage of blocks, one in each lane.
type coverWork struct {
	outlines [maxOutlines]outline
	// The low half of a block is the number of its first quad, and the high half that of its outline.
	blocks [maxBlocks]uint32
	// coverage has a stream for each quad of a block.
	coverage [4][maxBlocks + 16]uint32
}

type coverKernel struct {
	kernel.Shared
	outlines, blocks, coverage int
}

func buildCover(key kernelKey) (*coverKernel, error) {
	const streamSize = 4 * len(coverWork{}.coverage[0])
	b, pattern := ir.NewBuilder(), StandardPattern(key.samples)
	outlines := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: maxOutlines * outlineSize})
	blocks := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 4 * maxBlocks})
	coverage := b.NewRegion(ir.RegionInfo{MinSize: 4 * streamSize})

	block := blocks.LoadStream(b.Int(0))
	x, y := block.Add(block).AndConst(TileWidth-2), block.ShrConst(tileWidthBits-2).AndConst(TileHeight-2)
	outline := block.ShrConst(16).AndConst(maxOutlines - 1).MulConst(outlineSize)
	edges := make([]laneEdge, key.edges)
	for k := range edges {
		w := outlines.LoadWords(outline.AddConst(int32(16*k)), 4)
		edges[k] = laneEdge{w[0], w[1], w[2].Add(w[0].Mul(x)).Add(w[1].Mul(y)), w[3]}
	}
	var quads [4]ir.Var[ir.Int]
	for i := range quads {
		quads[i] = ir.NewVar(b.Int(0))
	}
	pattern.Each(b, func(sample ir.Int) {
		values := atSample(edges, pattern, sample)
		for row := range 2 {
			mask := coverRow(edges, values, 2)
			for i, q := range quads[2*row:][:2] {
				q.Set(q.Get().Or(mask.Field(4*i, 4).Shl(sample.MulConst(CoverageStride))))
			}
		}
	})
	box := outlines.Load(outline.AddConst(64))
	for i, q := range quads {
		columns := inRange(x.AddConst(int32(i%2*2)), box.Field(0, 8), box.Field(16, 8), 0x55555555)
		rows := inRange(y.AddConst(int32(i/2*2)), box.Field(8, 8), box.Field(24, 8), 0x33333333)
		coverage.StoreStream(b.Int(int32(i*streamSize)), q.Get().And(columns).And(rows))
	}
	k := &coverKernel{outlines: outlines.Slot(), blocks: blocks.Slot(), coverage: coverage.Slot()}
	return k, k.Build(b, key.engine)
}

// inRange returns the coverage of those of a quad's two columns or rows, at and at+1, that are from first to
// before end. firstBits are the bits of the one at at.
func inRange(at, first, end ir.Int, firstBits uint32) ir.Int {
	b, offset, size := at.Builder(), at.Sub(first), end.Sub(first)
	return ir.Select(offset.LessU(size), b.Uint(firstBits), b.Int(0)).
		Or(ir.Select(offset.AddConst(1).LessU(size), b.Uint(^firstBits), b.Int(0)))
}
