package raster

import (
	"unsafe"

	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
)

// A block is the coverage of one primitive in an aligned block of pixels. It is 2×2 quads with 16 bits of
// coverage each or, at eight samples, two quads side by side with 32.
type block struct {
	tile     uint32
	place    place
	coverage uint64
}

// BlockWidth is the width of a block in pixels.
const BlockWidth = 4

const blockSize, blockLanes = 16, 16

// coverageStride is the distance between the bits of a pixel's samples.
const coverageStride = 4

// HasSquareBlocks reports whether blocks are 4×4 pixels, as [ByBlocks] needs.
func (p Pattern) HasSquareBlocks() bool { return p.blockHeight() == BlockWidth }

func (p Pattern) blockHeight() int32 {
	if p.Samples == 8 {
		return 2
	}
	return 4
}

// storeBlock writes a block whose coverage is the words low and high. It sets the flag covers unless both are zero.
func storeBlock(blocks ir.Region, index, tile, at, low, high ir.Int) {
	blocks.Store(index.MulConst(blockSize), tile, at.Or(low.Or(high).MinU(at.Const(int32(covers)))), low, high)
}

// A laneEdge is an edge function in each lane. At the pixel (x, y) from some origin, the sample at
// sixteenths (i, j) is inside if
//
//	a·x + b·y + whole + ⌊(a·i + b·j + part) / 16⌋ ≥ 0
//
// which has the sign of the full function in a sixteenth of the range.
type laneEdge struct{ a, b, whole, part ir.Int }

// coverBlock returns the two words of coverage of the block whose corner is the pixel (x, y).
func (p Pattern) coverBlock(edges []laneEdge, x, y ir.Int) [2]ir.Int {
	b := x.Builder()
	words := [2]ir.Var[ir.Int]{ir.NewVar(b.Int(0)), ir.NewVar(b.Int(0))}
	atCorner := make([]ir.Int, len(edges))
	for k, e := range edges {
		atCorner[k] = e.whole.Add(e.a.Mul(x)).Add(e.b.Mul(y))
	}
	p.Each(b, func(sample ir.Int) {
		i, j := p.sixteenths(sample)
		row := make([]ir.Int, len(edges))
		for k, e := range edges {
			row[k] = e.a.Mul(i).Add(e.b.Mul(j)).Add(e.part).SarConst(sixteenthBits).Add(atCorner[k])
		}
		for word, bits := range p.coverSample(edges, row) {
			words[word].Set(words[word].Get().Or(bits.Shl(sample.MulConst(coverageStride))))
		}
	})
	return [2]ir.Int{words[0].Get(), words[1].Get()}
}

// coverSample tests one sample of each pixel of a block, given the edges' values in its first pixel.
func (p Pattern) coverSample(edges []laneEdge, row []ir.Int) [2]ir.Int {
	zero := row[0].Const(0)
	outside, all := [2]ir.Int{zero, zero}, [2]uint32{}
	for y := range p.blockHeight() {
		walk := append([]ir.Int(nil), row...)
		for x := range int32(BlockWidth) {
			signs := zero
			for k, e := range edges {
				signs = signs.Or(walk[k])
				walk[k] = walk[k].Add(e.a)
			}
			word, bit := p.bitOf(x, y)/32, int(p.bitOf(x, y)%32)
			outside[word] = outside[word].Or(signs.ShrConst(31 - bit).AndConst(1 << bit))
			all[word] |= 1 << bit
		}
		for k, e := range edges {
			row[k] = row[k].Add(e.b)
		}
	}
	return [2]ir.Int{outside[0].Xor(zero.Const(int32(all[0]))), outside[1].Xor(zero.Const(int32(all[1])))}
}

// bitOf returns the bit of a block's coverage that stands for sample 0 of a pixel.
func (p Pattern) bitOf(x, y int32) int32 { return (y/2*2+x/2)*64/p.blockHeight() + y%2*2 + x%2 }

// inBox returns the coverage of the block at (x, y) that is within a box of four bytes. See [outline].
func (p Pattern) inBox(box, x, y ir.Int) [2]ir.Int {
	b := box.Builder()
	inside := [2]ir.Int{b.Int(-1), b.Int(-1)}
	for axis, at := range [2]ir.Int{x, y} {
		// lines has a bit for each of the block's columns, or rows, that is in the box.
		before := func(edge ir.Int) ir.Int { return b.Int(1).Shl(edge.Sub(at).Clamp(b.Int(0), b.Int(BlockWidth))) }
		lines := before(box.Field(16+8*axis, 8)).Sub(before(box.Field(8*axis, 8)))
		for word := range inside {
			inside[word] = inside[word].And(b.NewTable(p.coverageOfLines(axis, word)).Lookup(b.Int(0), lines))
		}
	}
	return inside
}

// coverageOfLines returns a word of the coverage of each set of a block's columns, or rows.
func (p Pattern) coverageOfLines(axis, word int) []uint32 {
	table := make([]uint32, 1<<BlockWidth)
	allSamples := uint64(0x1111_1111) >> (32 - coverageStride*p.Samples) // of the first pixel
	for lines := range table {
		for i := range BlockWidth * p.blockHeight() {
			pixel := [2]int32{i % BlockWidth, i / BlockWidth}
			if lines>>pixel[axis]&1 != 0 {
				coverage := allSamples << p.bitOf(pixel[0], pixel[1])
				table[lines] |= uint32(coverage >> (32 * word))
			}
		}
	}
	return table
}

// An outline is a shape's edges and box relative to the corner of one tile, where they fit in 32 bits.
type outline struct {
	edges  [4]tileEdge
	box    [4]uint8 // the least x and y, and those after the greatest
	record place
	_      [2]uint32
}

// A tileEdge is a [laneEdge] in memory.
type tileEdge struct{ a, b, whole, part int32 }

const (
	outlineSize = int(unsafe.Sizeof(outline{}))
	maxOutlines = 128
	tileBlocks  = tileQuads / 2 // at most
	maxBlocks   = 2 * tileBlocks
	coverLanes  = 16
)

// coverWork is the memory of the kernel that finds the coverage of shapes, with a block in each lane.
type coverWork struct {
	outlines [maxOutlines]outline
	// places lists the blocks to test, with the number of the outline where a place has its record. The blocks of each
	// outline start at a multiple of 4.
	places [maxBlocks + rowStep]place
	blocks [maxBlocks]block
}

type coverKernel struct {
	routine.Shared
	outlines, places, blocks int
}

func buildCover(key kernelKey) (*coverKernel, error) {
	b, pattern := ir.NewBuilder(), StandardPattern(key.samples)
	if key.centred {
		pattern.x, pattern.y = 0x8888_8888, 0x8888_8888
	}
	outlines := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: maxOutlines * outlineSize})
	places := b.NewRegion(ir.RegionInfo{ReadOnly: true, MinSize: 4 * maxBlocks})
	blocks := b.NewRegion(ir.RegionInfo{MinSize: blockSize * maxBlocks})

	b.FixWidth(coverLanes)
	b.WholeStrips()
	at := places.LoadStream(b.Int(0))
	x := at.AndConst(columnBits).ShrConst(columnShift)
	y := scaledRow(at).ShrConst(rowShift)
	// Each four lanes have blocks of the same outline.
	number := ir.QuadLane(at, 0).ShrConst(recordShift).AndConst(maxOutlines - 1)
	offset := number.MulConst(int32(outlineSize))
	edges := make([]laneEdge, key.edges)
	for k := range edges {
		w := loadForQuad(outlines, offset.AddConst(int32(k)*int32(unsafe.Sizeof(tileEdge{}))))
		edges[k] = laneEdge{w[0], w[1], w[2], w[3]}
	}
	rest := loadForQuad(outlines, offset.AddConst(int32(unsafe.Offsetof(outline{}.box))))
	box, record := rest[0], rest[1]
	covered, inside := pattern.coverBlock(edges, x, y), pattern.inBox(box, x, y)
	storeBlock(blocks, b.LaneIndex().AndConst(maxBlocks-1), b.Int(0), at.AndConst(quadBits).Or(record),
		covered[0].And(inside[0]), covered[1].And(inside[1]))

	k := &coverKernel{outlines: outlines.Slot(), places: places.Slot(), blocks: blocks.Slot()}
	return k, k.Build(b, key.engine)
}
