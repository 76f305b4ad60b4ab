package filter

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A descriptor holds the numbers that a program reads at run time, so that it does not depend on them.
type descriptor []byte

func (d descriptor) setInt(word, n int) { binary.LittleEndian.PutUint32(d[4*word:], uint32(n)) }

func (d descriptor) setFloat(word int, x float32) {
	binary.LittleEndian.PutUint32(d[4*word:], math.Float32bits(x))
}

// The words of a sampler's descriptor, all floats.
const (
	biasWord = iota
	minLodWord
	maxLodWord
	anisotropyWord
	borderWords
	samplerWords = borderWords + 4
)

func describeSampler(s sampler.State) descriptor {
	d := make(descriptor, 4*samplerWords)
	if !s.HasMaxLOD {
		s.MaxLOD = math.MaxFloat32
	}
	d.setFloat(biasWord, s.Bias)
	d.setFloat(minLodWord, s.MinLOD)
	d.setFloat(maxLodWord, s.MaxLOD)
	d.setFloat(anisotropyWord, s.Anisotropy)
	for i, c := range s.Border {
		d.setFloat(borderWords+i, c)
	}
	return d
}

// The words at the start of an image's descriptor. Those in the plural have one for each axis.
const (
	levelsWord = iota
	layersWord
	samplesWord
	paddedLayerWord // the bytes of one layer of the padded copy, with all its levels
	shiftWords      // floats: see shiftOf
	headerWords     = shiftWords + 3
)

// A table has a word for each level, and repeats the last level to its end. Tables follow the header.
type table int

const (
	extents     table = 3 * iota // integers
	sizes                        // the same as floats
	reciprocals                  // of the sizes
	// The start of a level, and the bytes from one row and from one slice or layer to the next.
	ownGeometry
	paddedGeometry // its start is that of the texel at minus the shifts
	tableCount
)

const (
	maxLevels  = 17
	tableWords = maxLevels + 1
	imageWords = headerWords + int(tableCount)*tableWords
)

func (t table) word() int { return headerWords + int(t)*tableWords }

// shiftOf returns the power of two that a linear filter adds to positions along an axis of n texels.
// The sum rounds the position to about four units in the last place of a coordinate, which takes no
// instruction and lets a texel's centre give exactly that texel. From 8 to 16 bits of fraction remain.
func shiftOf(n int) int {
	const finest, coarsest = 1 << (23 - 16), 1 << (23 - 8)
	if n > coarsest/2 { // the position's own size rounds it
		return finest
	}
	return min(max(4<<bits.Len(uint(n-1)), finest), coarsest)
}

func describeImage(shape layout.Shape, texelBytes int, padded *padding) descriptor {
	d := make(descriptor, 4*imageWords)
	d.setInt(levelsWord, shape.Levels)
	d.setInt(layersWord, shape.Layers)
	d.setInt(samplesWord, shape.Samples)
	d.setInt(paddedLayerWord, int(padded.layerBytes))
	var shifts [3]int
	for axis, n := range extentOf(shape, 0)[:shape.Type.Dimensions()] {
		shifts[axis] = shiftOf(n)
		d.setFloat(shiftWords+axis, float32(shifts[axis]))
	}
	start := 0
	for entry := range tableWords {
		level := min(entry, shape.Levels-1)
		extent, p := extentOf(shape, level), padded.levels[level]
		own := [3]int{start, extent[0] * texelBytes, extent[0] * extent[1] * texelBytes}
		origin := p.start - shifts[0]*padded.stride - shifts[1]*p.row - shifts[2]*p.slice // wraps, as lanes do
		for i, n := range extent {
			d.setInt((extents+table(i)).word()+entry, n)
			d.setFloat((sizes+table(i)).word()+entry, float32(n))
			d.setFloat((reciprocals+table(i)).word()+entry, 1/float32(n))
			d.setInt((ownGeometry+table(i)).word()+entry, own[i])
			d.setInt((paddedGeometry+table(i)).word()+entry, [3]int{origin, p.row, p.slice}[i])
		}
		if level < shape.Levels-1 {
			start += layout.LevelTexels(shape, level) * texelBytes
		}
	}
	return d
}

func extentOf(shape layout.Shape, level int) []int {
	width, height, depth := shape.Size(level)
	return []int{width, height, depth}
}

func (v *view) word(n int) ir.Int { return v.descriptor.LoadAt(4 * n) }

func (v *view) shift(axis int) ir.Float { return v.word(shiftWords + axis).AsFloat() }

// A level is a mip level of a view, which may differ from lane to lane. Its number is index + ahead.
type level struct {
	v     *view
	index ir.Int // unset for 0
	ahead int
}

func (v *view) firstLevel() level { return level{v: v} }

// level returns the level of that number, which may be unset. One that the view lacks has arbitrary sizes.
func (v *view) level(number ir.Int) level {
	if !v.mipped || !isSet(number) {
		return v.firstLevel()
	}
	if n, ok := number.Constant(); ok {
		return level{v: v, ahead: int(min(n, maxLevels))}
	}
	return level{v: v, index: number}
}

// next returns the level after l, or the last one.
func (l level) next() level { return level{l.v, l.index, l.ahead + 1} }

func (l level) isFirst() bool { return !isSet(l.index) && l.ahead == 0 }

func (l level) number() ir.Int {
	if !isSet(l.index) {
		return l.v.b.Int(int32(l.ahead))
	}
	return l.index.AddConst(int32(l.ahead))
}

// entry reads the level's word of the i-th table from t.
func (l level) entry(t table, i int) ir.Int {
	start := l.v.b.Int(int32(4 * ((t + table(i)).word() + l.ahead)))
	switch {
	case !isSet(l.index):
		return l.v.descriptor.Load(start)
	case l.v.deep:
		return l.v.descriptor.Load(start.Add(l.index.ShlConst(2)))
	}
	return l.v.descriptor.Lookup(start, l.index)
}

func (l level) size(axis int) ir.Float {
	if l.v.kind.IsCube() {
		axis = 0
	}
	return l.entry(sizes, axis).AsFloat()
}

func (l level) reciprocal(axis int) ir.Float { return l.entry(reciprocals, axis).AsFloat() }
