package exr

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/x448/float16"

	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// reader puts a file's chunks into RGBA levels of one sample type.
type reader struct {
	*header
	sources [4]int
	kind    sampleType
	shape   layout.Shape
}

// Parse parses a file. The image is its first part's data window, as RGBA.
func Parse(data []byte) (*payload.File, error) {
	h, err := readHeader(data)
	if err != nil {
		return nil, err
	}
	r := &reader{header: h, sources: h.sources()}
	r.kind = r.commonType()
	f := &payload.File{
		Compression: h.method.name, Orientation: "rd", MirroredFaces: h.cube,
		Shape: layout.Shape{Width: int(min(h.width, math.MaxInt32)), Height: int(min(h.height, math.MaxInt32))},
	}
	f.Shape.Levels = h.levels(f.Shape)
	if f.Format, err = payload.Named(r.kind.rgbaFormat()); err != nil {
		return nil, err
	}
	if err := f.Check(len(data)); err != nil {
		return nil, err
	}
	r.shape = f.Shape
	chunks, err := r.chunks(data)
	if err != nil {
		return nil, err
	}
	f.Levels = func() ([][]byte, error) { return r.decode(chunks) }
	return f, nil
}

func (t sampleType) rgbaFormat() string {
	return [...]string{"R32G32B32A32_UINT", "R16G16B16A16_SFLOAT", "R32G32B32A32_SFLOAT"}[t]
}

// commonType is the type of the channels in use, or float if they differ.
func (r *reader) commonType() sampleType {
	kind := r.channels[slices.Max(r.sources[:])].kind
	for _, source := range r.sources {
		if source >= 0 && r.channels[source].kind != kind {
			return floatSample
		}
	}
	return kind
}

// levels counts the mip levels that have Vulkan's sizes. Rounding up gives others.
func (h *header) levels(s layout.Shape) int {
	if h.tile.mode != mipmap || h.tile.rounding == 1 &&
		bits.OnesCount(uint(s.Width))+bits.OnesCount(uint(s.Height)) > 2 {
		return 1
	}
	return s.MaxLevels()
}

func (r *reader) decode(chunks []chunk) ([][]byte, error) {
	levels := make([][]byte, r.shape.Levels)
	for i := range levels {
		levels[i] = layout.Alloc(layout.LevelTexels(r.shape, i) * 4 * r.kind.bytes())
	}
	return levels, workers.Each(len(chunks), func(s *scratch, i int) error {
		c := chunks[i]
		lines := c.data
		size := int(r.chunkBytes(c))
		if len(lines) < size { // else it did not shrink, and is stored as it is
			lines = resize(&s.lines, size)
			if err := r.method.expand(s, lines, c, r.channels); err != nil {
				return fmt.Errorf("chunk %d: %s: %w", i, r.method.name, err)
			}
		}
		r.interleave(levels[c.level], lines, c)
		return nil
	})
}

// interleave copies a chunk's lines, in which each channel is a run, into RGBA texels.
func (r *reader) interleave(level, lines []byte, c chunk) {
	levelWidth, _, _ := r.shape.Size(c.level)
	size, lineBytes := r.kind.bytes(), c.width*r.pixelBytes()
	for i, source := range r.sources {
		start := 0
		for _, before := range r.channels[:max(source, 0)] {
			start += before.kind.bytes() * c.width
		}
		for y := range c.height {
			dst := level[((c.y+y)*levelWidth+c.x)*4*size:][i*size : c.width*4*size]
			switch {
			case source >= 0:
				copyChannel(dst, r.kind, lines[y*lineBytes+start:], r.channels[source].kind)
			case i == 3:
				fillWithOne(dst, r.kind)
			}
		}
	}
}

// copyChannel copies samples to every fourth place of dst, converting them to float if the types differ.
func copyChannel(dst []byte, to sampleType, src []byte, from sampleType) {
	switch {
	case to == halfSample:
		for i := 0; 4*i < len(dst); i += 2 {
			*(*[2]byte)(dst[4*i:]) = [2]byte(src[i:])
		}
	case to == from:
		for i := 0; 4*i < len(dst); i += 4 {
			*(*[4]byte)(dst[4*i:]) = [4]byte(src[i:])
		}
	case from == halfSample:
		for i := 0; 8*i < len(dst); i += 2 {
			little.PutUint32(dst[8*i:], math.Float32bits(float16.Frombits(little.Uint16(src[i:])).Float32()))
		}
	default:
		for i := 0; 4*i < len(dst); i += 4 {
			little.PutUint32(dst[4*i:], math.Float32bits(float32(little.Uint32(src[i:]))))
		}
	}
}

func fillWithOne(dst []byte, kind sampleType) {
	one := [...]string{"\x01\x00\x00\x00", "\x00\x3c", "\x00\x00\x80\x3f"}[kind]
	for i := 0; i < len(dst); i += 4 * len(one) {
		copy(dst[i:], one)
	}
}
