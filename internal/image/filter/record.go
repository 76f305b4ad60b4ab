package filter

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// A ViewRecord is all that programs need of an image view or a texel buffer. It never changes, and is
// valid whatever is written to the texels.
type ViewRecord struct {
	Key    ImageKey
	Words  []byte // sizes and offsets, which programs read at run time
	Texels []byte // all that programs may read or write
	// Owner is for whoever makes the record. It lives as long as any descriptor holds that.
	Owner any

	// The entries among Words lead to these, and do not keep them alive.
	chroma []*ViewRecord
	mark   []uint32
}

// A SamplerRecord is all that programs need of a sampler. It never changes.
type SamplerRecord struct {
	Key   SamplerKey
	Words []byte
	State sampler.State // that it was made from
}

// The sizes of the records' Words.
const (
	ViewRecordBytes    = markEntry + ir.EntryBytes
	SamplerRecordBytes = 4 * samplerWords
)

// words holds the numbers that a program reads at run time, so that it does not depend on them.
type words []byte

func (w words) setInt(word, n int) { binary.LittleEndian.PutUint32(w[4*word:], uint32(n)) }

func (w words) setFloat(word int, x float32) {
	binary.LittleEndian.PutUint32(w[4*word:], math.Float32bits(x))
}

// The words of a sampler's record. All but the integer border's are floats.
const (
	biasWord = iota
	minLodWord
	maxLodWord
	anisotropyWord
	borderWords
	integerBorderWords = borderWords + 4
	samplerWords       = integerBorderWords + 4
)

// NewSamplerRecord describes a valid sampler.
func NewSamplerRecord(s sampler.State) *SamplerRecord {
	w := make(words, SamplerRecordBytes)
	w.setFloat(biasWord, s.Bias)
	w.setFloat(minLodWord, s.MinLOD)
	w.setFloat(maxLodWord, math.MaxFloat32)
	if s.HasMaxLOD {
		w.setFloat(maxLodWord, s.MaxLOD)
	}
	w.setFloat(anisotropyWord, s.Anisotropy)
	for i, c := range s.Border {
		w.setFloat(borderWords+i, c)
		whole := s.IntegerBorder[i]
		if s.IntegerBorder == [4]int32{} {
			whole = truncate(c)
		}
		w.setInt(integerBorderWords+i, int(whole))
	}
	return &SamplerRecord{samplerKeyOf(s), w, s}
}

// truncate converts as lanes do. Go leaves a number out of range to the CPU.
func truncate(x float32) int32 {
	if x >= math.MinInt32 && x < -math.MinInt32 {
		return int32(x)
	}
	return math.MinInt32
}

// The words at the start of a view's record.
const (
	levelsWord = iota
	layersWord
	samplesWord
	firstPaddedWord // the first level that has an apron
	viewMinLodWord  // a float
	shiftWords      // a float for each axis: see shiftOf
	seamWords       = shiftWords + 3
	headerWords     = seamWords + 2*16
)

// A table has a word for each level, and repeats the last level to its end. Tables follow the header,
// three of each kind.
type table int

const (
	lasts          table = 3 * iota // the last texel along each axis
	sizes                           // the extents, as floats
	reciprocals                     // of the sizes
	geometry                        // the level's start, and the bytes of a row and of a slice, sample or layer
	paddedGeometry                  // the same in the padded plane, for the levels that it has
	tableCount
)

const (
	tableWords = layout.MaxLevels + 1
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

// NewViewRecord describes a view. As a storage image or input attachment it has only its first level, and
// no swizzle. It returns nil, a null descriptor, for a compressed image whose usage lacks sampling.
func NewViewRecord(image *layout.Image, storage bool) *ViewRecord {
	image = image.Decoded()
	if image == nil {
		return nil
	}
	shape := image.Shape()
	texel := image.Layout()
	swizzle := image.Swizzle()
	minLod := image.MinLOD()
	if storage {
		shape.Levels, swizzle, minLod = 1, layout.Identity, 0
	}
	texels, spare := image.Span()
	firstPadded, linearized := image.Padding()
	key := ImageKey{
		format:      texel.Number,
		stencil:     texel.Stencil && !texel.Depth,
		kind:        shape.Type,
		swizzle:     swizzle,
		mipped:      shape.Levels > 1,
		deep:        shape.Levels > 16,
		minLod:      minLod > 0,
		multisample: shape.Samples > 1,
		allPadded:   firstPadded == 0,
		linearized:  linearized,
		tight:       !spare && (texel.Bytes%4 != 0 || shape.Width>>(shape.Levels-1) < 2),
	}
	w := headerOf(shape)
	w.setFloat(viewMinLodWord, minLod)
	w.setInt(firstPaddedWord, math.MaxInt32) // not the number of levels, since that level stands for the last
	if firstPadded < shape.Levels {
		w.setInt(firstPaddedWord, firstPadded)
	}
	for level := range shape.Levels {
		pitches := image.Pitches(level)
		place := [3]int{image.LevelOffset(level), pitches.Row, pitches.Slice}
		if pitches.Row == pitches.Slice { // so that a pair of rows stays within the only one
			place[1] = 0
		}
		padded := place
		if level >= firstPadded {
			start, pitches := image.PaddedLevel(level)
			padded = [3]int{start, pitches.Row, pitches.Slice}
		}
		for i, n := range extentOf(shape, level) {
			w.setInt((lasts+table(i)).word()+level, n-1)
			w.setFloat((sizes+table(i)).word()+level, float32(n))
			w.setFloat((reciprocals+table(i)).word()+level, 1/float32(n))
			w.setInt((geometry+table(i)).word()+level, place[i])
			w.setInt((paddedGeometry+table(i)).word()+level, padded[i])
		}
	}
	for t := range tableCount {
		rest := w[4*(t.word()+shape.Levels-1) : 4*(t.word()+tableWords)]
		for filled := 4; filled < len(rest); filled *= 2 {
			copy(rest[filled:], rest[:filled])
		}
	}
	record := &ViewRecord{Key: key, Words: w, Texels: texels}
	if storage && image.ViewsDecodedBlocks() {
		record.addMark()
	}
	return record
}

func headerOf(shape layout.Shape) words {
	w := make(words, ViewRecordBytes)
	w.setInt(levelsWord, shape.Levels)
	w.setInt(layersWord, shape.Layers)
	w.setInt(samplesWord, shape.Samples)
	for axis, n := range extentOf(shape, 0) {
		w.setFloat(shiftWords+axis, float32(shiftOf(n)))
	}
	if shape.Type.IsCube() {
		for axis := range seams {
			for i, seam := range &seams[axis] {
				w.setInt(seamWords+16*axis+i, int(seam))
			}
		}
	}
	return w
}

func extentOf(shape layout.Shape, level int) []int {
	width, height, depth := shape.Size(level)
	return []int{width, height, depth}
}

// NewTexelBufferRecord describes the whole texels that data holds.
func NewTexelBufferRecord(data []byte, format formats.Layout) *ViewRecord {
	w := headerOf(layout.Shape{Layers: 1, Levels: 1, Samples: 1})
	w.setInt(lasts.word(), len(data)/format.Bytes-1)
	key := ImageKey{format: format.Number, swizzle: layout.Identity, tight: format.Bytes%4 != 0}
	return &ViewRecord{Key: key, Words: w, Texels: data}
}
