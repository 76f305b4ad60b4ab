package ktx

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// Encode returns the parts of a KTX 2 file, among them the image's own levels.
// KTX has no samples, so those of a multisample image become layers.
func Encode(m *layout.Image) ([][]byte, error) {
	texel, _ := formats.Lookup(m.Layout().Number) // with both aspects
	shape := m.Shape()
	if err := checkWritable(texel, shape); err != nil {
		return nil, err
	}
	dfd, pairs := descriptor(texel), []byte(nil)
	if m.Swizzle() != layout.Identity {
		pairs = appendPair(pairs, "KTXswizzle", spellSwizzle(m.Swizzle(), texel))
	}
	pairs = appendPair(pairs, "KTXwriter", "spvrun")
	dfdAt := header2Bytes + shape.Levels*levelEntryBytes

	parts, index := [][]byte{nil}, make([]levelEntry, shape.Levels)
	at := dfdAt + len(dfd) + len(pairs)
	for level := shape.Levels - 1; level >= 0; level-- {
		data, start := m.Level(level), ceil.Multiple(at, lcmWith4(texel.Bytes))
		parts = append(parts, make([]byte, start-at), data)
		index[level] = levelEntry{uint64(start), uint64(len(data)), uint64(len(data))}
		at = start + len(data)
	}
	head, err := binary.Append([]byte(Magic2), little, header2{
		VkFormat: texel.Number, TypeSize: uint32(wordBytes(payload.Format{Layout: texel})), Extent: extentOf(shape),
		DFDOffset: uint32(dfdAt), DFDBytes: uint32(len(dfd)),
		MetadataOffset: uint32(dfdAt + len(dfd)), MetadataBytes: uint32(len(pairs)),
	})
	if err == nil {
		head, err = binary.Append(head, little, index)
	}
	parts[0] = slices.Concat(head, dfd, pairs)
	return parts, err
}

// checkWritable refuses what the specification of KTX 2 prohibits.
func checkWritable(texel formats.Layout, shape layout.Shape) error {
	switch {
	case strings.Contains(texel.Name, "SCALED"):
		return fmt.Errorf("KTX 2 prohibits %s; %s has the same bytes, and a float format the same values",
			texel.Name, strings.Replace(texel.Name, "SCALED", "INT", 1))
	case (texel.Depth || texel.Stencil) && shape.Type == layout.Type3D:
		return fmt.Errorf("KTX 2 prohibits a 3D image of %s; convert it to a colour format", texel.Name)
	}
	return nil
}

// spellSwizzle gives a constant for each channel that the format lacks, as KTX 2 requires.
func spellSwizzle(swizzle layout.Swizzle, texel formats.Layout) string {
	return strings.Map(func(source rune) rune {
		c := strings.IndexRune("rgba", source)
		if c >= 0 && texel.Channels[c].Bits == 0 {
			return rune("0001"[c])
		}
		return source
	}, swizzle.String())
}

func lcmWith4(n int) int {
	for n%4 != 0 {
		n *= 2
	}
	return n
}

func extentOf(s layout.Shape) extent {
	e := extent{Width: uint32(s.Width), Faces: 1, Levels: uint32(s.Levels)}
	if s.Type.Dimensions() > 1 {
		e.Height = uint32(s.Height)
	}
	if s.Type == layout.Type3D {
		e.Depth = uint32(s.Depth)
	}
	if s.Type.IsCube() {
		e.Faces = 6
	}
	layers := uint32(s.Layers*s.Samples) / e.Faces
	if layers > 1 || s.Type.IsArray() {
		e.Layers = layers
	}
	return e
}

func appendPair(section []byte, key, value string) []byte {
	pair := key + "\x00" + value + "\x00"
	section = append(little.AppendUint32(section, uint32(len(pair))), pair...)
	return append(section, make([]byte, -len(pair)&3)...)
}

// sample is one bit field in a data format descriptor.
type sample struct {
	offset, bits int
	channel      uint32 // with qualifiers in its top four bits
	lower, upper uint32
}

// The qualifiers of a sample.
const (
	linear = 0x10 << iota
	exponent
	signed
	float
)

// descriptor builds the basic data format descriptor of an uncompressed format.
func descriptor(l formats.Layout) []byte {
	const rgbsda, version = 1, 2
	primaries, transfer := uint32(1), uint32(1) // BT.709, linear
	if l.Depth || l.Stencil || l.Kind().IsInteger() {
		primaries = 0
	}
	if l.Kind() == formats.SRGB {
		transfer = transferSRGB
	}
	fields := samples(l)
	size := uint32(dfdSamples + dfdSampleBytes*len(fields))
	words := []uint32{size, 0, version | (size-4)<<16, rgbsda | primaries<<8 | transfer<<16, 0, uint32(l.Bytes), 0}
	for _, s := range fields {
		words = append(words, uint32(s.offset|(s.bits-1)<<16)|s.channel<<24, 0, s.lower, s.upper)
	}
	var dfd []byte
	for _, word := range words {
		dfd = little.AppendUint32(dfd, word)
	}
	return dfd
}

func samples(l formats.Layout) []sample {
	const stencil, depth, alpha = 13, 14, 15
	ids := [4]uint32{0, 1, 2, alpha}
	switch {
	case l.Depth:
		ids = [4]uint32{depth, stencil}
	case l.Stencil:
		ids[0] = stencil
	case l.Kind() == formats.SRGB:
		ids[3] |= linear
	}
	var fields []sample
	for i, c := range l.Channels {
		switch {
		case c.Bits == 0:
		case l.SharedExponent:
			fields = append(fields, sample{c.Offset, c.Bits, ids[i], 0, 8448}, sample{27, 5, ids[i] | exponent, 15, 31})
		default:
			fields = append(fields, channelSample(c, ids[i]))
		}
	}
	if !l.SharedExponent {
		slices.SortFunc(fields, func(a, b sample) int { return cmp.Compare(a.offset, b.offset) })
	}
	return fields
}

// channelSample gives the values that stand for the ends of a channel's nominal range.
func channelSample(c formats.Channel, id uint32) sample {
	s := sample{c.Offset, c.Bits, id, 0, 1}
	switch c.Kind {
	case formats.UNorm, formats.SRGB:
		s.upper = 1<<c.Bits - 1
	case formats.SNorm:
		s.upper = 1<<(c.Bits-1) - 1
	case formats.UFloat, formats.SFloat:
		s.channel, s.upper = id|float, math.Float32bits(1)
	}
	if c.Kind.IsSigned() {
		s.channel, s.lower = s.channel|signed, -s.upper
		if c.Kind.IsFloat() {
			s.lower = math.Float32bits(-1)
		}
	}
	return s
}
