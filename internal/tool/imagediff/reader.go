package imagediff

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

// run is consecutive texels of a level, few enough to be one row of an image.
type run struct{ level, first, count int }

// runs covers every level of a shape.
func runs(shape layout.Shape) iter.Seq[run] {
	return func(yield func(run) bool) {
		for level := range shape.Levels {
			texels := layout.LevelTexels(shape, level)
			for first := 0; first < texels; first += layout.MaxExtent {
				if !yield(run{level, first, min(layout.MaxExtent, texels-first)}) {
					return
				}
			}
		}
	}
}

// reader gives an image's values a run at a time, which keeps memory small.
type reader struct {
	image       *layout.Image
	layout      formats.Layout // how to read it
	steps       bool           // values are wanted in 255ths
	withStencil bool           // stencil is wanted as green, beside depth
	values      [][4]float64
	dropped     [][4]float64 // what rounding to float64 took from values; nil unless they have 64 bits
}

func newReaders(a, b *layout.Image) (left, right *reader) {
	if a.Layout().Depth != b.Layout().Depth || a.Layout().Stencil != b.Layout().Stencil { // a picture of depth is grey
		grey := layout.Swizzle{'r', 'r', 'r', '1'}
		a, b = a.WithSwizzle(grey), b.WithSwizzle(grey)
	}
	left = &reader{image: a, layout: a.Layout()}
	right = &reader{image: b, layout: b.Layout()}
	if left.eightBit() && right.eightBit() {
		left.layout = left.layout.WithKind(formats.UNorm)
		right.layout = right.layout.WithKind(formats.UNorm)
	}
	left.steps = left.normalized() && right.normalized()
	left.withStencil = left.layout.Depth && left.layout.Stencil && right.layout.Depth && right.layout.Stencil
	right.steps, right.withStencil = left.steps, left.withStencil
	return left, right
}

func (r *reader) normalized() bool {
	return r.layout.Kind() == formats.UNorm || r.layout.Kind() == formats.SRGB
}

func (r *reader) eightBit() bool {
	return r.normalized() && !slices.ContainsFunc(r.layout.Channels[:], func(c formats.Channel) bool {
		return c.Bits != 0 && c.Bits != 8
	})
}

func (r *reader) bytes(part run) []byte {
	return r.image.Level(part.level)[part.first*r.layout.Bytes:][:part.count*r.layout.Bytes]
}

func (r *reader) sameBytes(other *reader, part run) bool {
	return r.layout == other.layout && r.image.Swizzle() == other.image.Swizzle() &&
		bytes.Equal(r.bytes(part), other.bytes(part))
}

// read returns values that are valid until the next call.
func (r *reader) read(part run) ([][4]float64, error) {
	format := texture.RGBA32F
	value := func(word uint32) float64 { return float64(math.Float32frombits(word)) }
	switch {
	case r.steps:
		value = inSteps
	case r.layout.Kind() == formats.UInt:
		format = texture.RGBA32UI
		value = func(word uint32) float64 { return float64(word) }
	case r.layout.Kind() == formats.SInt:
		format = texture.RGBA32I
		value = func(word uint32) float64 { return float64(int32(word)) }
	}
	row, err := layout.Wrap(r.layout, layout.Shape{Width: part.count}, [][]byte{r.bytes(part)})
	if err != nil {
		return nil, err
	}
	wide, err := (*texture.Texture)(row.WithSwizzle(r.image.Swizzle())).Convert(format)
	if err != nil {
		return nil, err
	}
	words := (*layout.Image)(wide).Level(0)
	r.values = slices.Grow(r.values[:0], part.count)[:part.count]
	for i := range 4 * part.count {
		r.values[i/4][i%4] = value(binary.LittleEndian.Uint32(words[4*i:]))
	}
	r.addWhatShadersMiss(r.bytes(part))
	return r.values, nil
}

// inSteps returns a float's 255ths. A whole number of them comes out whole, whatever rounding did to the float.
func inSteps(word uint32) float64 {
	x := math.Float32frombits(word)
	steps := float64(x) * 255
	whole := math.Round(steps)
	if float32(whole/255) == x {
		return whole
	}
	return steps
}

// addWhatShadersMiss puts in the stencil that stands beside depth, and the precision of 64-bit channels.
func (r *reader) addWhatShadersMiss(texels []byte) {
	for i := 0; i < len(r.values) && r.withStencil; i++ {
		r.values[i][1] = float64(texels[i*r.layout.Bytes+r.layout.Channels[1].Offset/8])
	}
	if !r.layout.Is64() || r.image.Swizzle() != layout.Identity {
		return
	}
	r.dropped = make([][4]float64, len(r.values))
	for i := range len(texels) / 8 {
		bits := binary.LittleEndian.Uint64(texels[8*i:])
		texel, channel := i/r.layout.Count(), i%r.layout.Count()
		value, dropped := &r.values[texel][channel], &r.dropped[texel][channel]
		switch r.layout.Kind() {
		case formats.UInt:
			*value, *dropped = roundInteger(bits)
		case formats.SInt:
			*value, *dropped = roundInteger(int64(bits))
		default:
			*value = math.Float64frombits(bits)
		}
	}
}

// roundInteger returns the float64 that is nearest to n, and by how much n exceeds it.
func roundInteger[T int64 | uint64](n T) (nearest, dropped float64) {
	const lowBits = 1<<11 - 1 // a float64 holds the other 53 exactly
	nearest = float64(n)
	return nearest, float64(n&^lowBits) - nearest + float64(n&lowBits)
}

// droppedDifference returns the part of the difference at texel i of the latest run that the values cannot show.
func droppedDifference(left, right *reader, i int) (difference [4]float64) {
	if left.dropped != nil {
		difference = left.dropped[i]
	}
	if right.dropped != nil {
		for c, dropped := range right.dropped[i] {
			difference[c] -= dropped
		}
	}
	return difference
}
