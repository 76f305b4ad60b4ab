package ktx

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

type header1 struct {
	Endianness                         uint32
	Type, TypeSize                     uint32
	Format, InternalFormat, BaseFormat uint32
	Extent                             extent
	MetadataBytes                      uint32
}

const header1Bytes = 64

// Parse1 parses a KTX 1 file of either byte order.
func Parse1(data []byte) (*payload.File, error) {
	var order binary.ByteOrder = binary.LittleEndian
	if bytes.HasPrefix(data, []byte(Magic1+"\x04\x03\x02\x01")) {
		order = binary.BigEndian
	}
	h, err := readHeader[header1](data, order)
	if err != nil {
		return nil, err
	}
	if h.Endianness != 0x04030201 {
		return nil, fmt.Errorf("the header's byte-order mark is %#08x, not 0x04030201", h.Endianness)
	}
	if h.Extent.Faces == 0 { // gli takes it as 1
		h.Extent.Faces = 1
	}
	section, err := payload.Part(data, header1Bytes, uint64(h.MetadataBytes), "the metadata")
	if err != nil {
		return nil, err
	}
	// The format and type should describe the bytes. Where they cannot, libktx's way is tried: the internal format.
	b := body{data: data[header1Bytes+len(section):], order: order}
	f, err := b.parse(h, h.transferFormat, len(data))
	if err != nil {
		other, otherErr := b.parse(h, h.internalFormat, len(data))
		if otherErr != nil {
			return nil, err
		}
		f = other
	}
	f.Orientation = orientation(metadata(section, order)["ktxorientation"])
	return f, nil
}

func (b body) parse(
	h header1, format func() (payload.Format, string, error), fileBytes int,
) (f *payload.File, err error) {
	f = new(payload.File)
	b.File = f
	if f.Format, f.Swizzle, err = format(); err != nil {
		return nil, err
	}
	if err := h.Extent.apply(f); err != nil {
		return nil, err
	}
	f.Shape.Levels = min(f.Shape.Levels, f.Shape.MaxLevels()) // some writers count on past 1×1
	if err := f.Check(fileBytes); err != nil {
		return nil, err
	}
	levels, err := b.locate()
	if err != nil {
		return nil, err
	}
	word := wordBytes(f.Format)
	if h.Type == glUnsignedInt8888Reversed && f.Format.Codec == nil && f.Format.Layout.Bytes == 4 {
		word = 4 // its format is one of bytes, but the file packs them
	}
	f.Levels = func() ([][]byte, error) {
		packed := make([][]byte, len(levels))
		for i, level := range levels {
			packed[i] = level.pack()
			if b.order == binary.BigEndian {
				packed[i] = swapped(packed[i], word)
			}
		}
		return packed, nil
	}
	return f, nil
}

// swapped returns a copy with the bytes of each word reversed.
func swapped(data []byte, word int) []byte {
	if word == 1 {
		return data
	}
	out := layout.Alloc(len(data))
	for i := range out {
		out[i] = data[i^(word-1)]
	}
	return out
}

// wordBytes is the size of the units that have a byte order: KTX's typeSize.
func wordBytes(f payload.Format) int {
	l := f.Layout
	switch {
	case f.Codec != nil:
		return 1
	case l.Pack > 0:
		return l.Pack
	case l.Depth:
		return ceil.Multiple(l.Channels[0].Bits/8, 2)
	default:
		return l.Bytes / l.Count()
	}
}
