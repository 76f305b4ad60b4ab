package pass

import (
	"slices"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

// A tile is planar and swizzled: it has a plane for each word of a texel, with the pixels in quads. An image has whole
// texels in linear rows. The code here converts between them with plain vector loads, shuffles and stores.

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

// A pick is a shuffle: where each lane finds one texel of its output word. A word of smaller texels needs several.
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
			distance := 4*lane%r.texelBytes/4*stage.PlaneBytes + (x(lane)/2-r.firstQuad(lane))*raster.QuadStride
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
			pixels := r.planes.LoadSpan(r.offset.AddConst(int32(quad*raster.QuadStride+distance)), 4)
			word := ir.Shuffle(pixels, p.column.AddConst(int32(2*y)), 4)
			if i > 0 {
				word = ir.Select(p.source.Eq(word.Const(int32(distance))), word, texel)
			}
			texel = word
		}
		packed = packed.Or(texel.AndConst(wordMask(r.texelBytes)).ShlConst(p.shift))
	}
	return packed
}

// wordMask returns the bits of a plane's word that a texel of that size uses.
func wordMask(texelBytes int) uint32 { return ^uint32(0) >> (32 - 8*min(texelBytes, 4)) }

// chunkBytes is what four lanes read of a row of an image.
const chunkBytes = 16

// blockRows is four rows of an image, from which each four lanes read a chunk of one.
type blockRows struct {
	texels     ir.Region
	offset     ir.Int // of the lane's row
	texelBytes int
	// picks has one for each block that a chunk has texels of.
	picks []blockPick
}

// A blockPick says where each lane of a block finds the first word of its texel.
type blockPick struct{ chunk, lane, shift ir.Int }

func newBlockRows(texels ir.Region, corner, pitch ir.Int, texelBytes int) blockRows {
	b := texels.Builder()
	r := blockRows{texels: texels, texelBytes: texelBytes}
	r.offset = corner.Add(pitch.Mul(spanTable(b, func(lane int) int { return lane / 4 })))
	for block := range max(chunkBytes/(raster.BlockWidth*texelBytes), 1) {
		place := func(lane int) (byteInRow, row int) {
			x, y := raster.PixelInBlock(lane)
			return (block*raster.BlockWidth + int(x)) * texelBytes, int(y)
		}
		r.picks = append(r.picks, blockPick{
			chunk: spanTable(b, func(lane int) int { at, _ := place(lane); return at / chunkBytes }),
			lane:  spanTable(b, func(lane int) int { at, row := place(lane); return 4*row + at%chunkBytes/4 }),
			shift: spanTable(b, func(lane int) int { at, _ := place(lane); return at % 4 * 8 }),
		})
	}
	return r
}

// block returns one word of the texels of a block, in the order of a plane.
func (r blockRows) block(number, word int) ir.Int {
	pick, blockBytes := r.picks[number%len(r.picks)], raster.BlockWidth*r.texelBytes
	first := number * blockBytes / chunkBytes
	var words ir.Int
	for chunk := range ceil.Div(blockBytes, chunkBytes) {
		loaded := r.texels.LoadSpan(r.offset.AddConst(int32((first+chunk)*chunkBytes)), 4)
		picked := ir.Shuffle(loaded, pick.lane.AddConst(int32(word)), spanLanes)
		if chunk > 0 {
			picked = ir.Select(pick.chunk.Eq(picked.Const(int32(chunk))), picked, words)
		}
		words = picked
	}
	if r.texelBytes < 4 {
		return words.Shr(pick.shift).AndConst(wordMask(r.texelBytes))
	}
	return words
}
