package ktx

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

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
	f := &payload.File{}
	if f.Format, f.Swizzle, err = glFormat(h); err != nil {
		return nil, err
	}
	if err := h.Extent.apply(f); err != nil {
		return nil, err
	}
	if err := f.Check(len(data)); err != nil {
		return nil, err
	}
	section, err := payload.Part(data, header1Bytes, uint64(h.MetadataBytes), "the metadata")
	if err != nil {
		return nil, err
	}
	f.Orientation = orientation(metadata(section, order)["ktxorientation"])

	levels, err := body{f, data, order, false}.levels(header1Bytes + len(section))
	if err != nil {
		if levels, _ = (body{f, data, order, true}).levels(header1Bytes + len(section)); levels == nil {
			return nil, err
		}
	}
	f.Levels = func() ([][]byte, error) {
		packed := make([][]byte, len(levels))
		for i, level := range levels {
			packed[i] = level.pack()
			if order == binary.BigEndian {
				packed[i] = swapped(packed[i], wordBytes(f.Format))
			}
		}
		return packed, nil
	}
	return f, nil
}

// paddedLevel is a level whose rows of rowBytes begin pitch bytes apart.
type paddedLevel struct {
	data            []byte
	rowBytes, pitch int
}

// body finds the levels of a file.
type body struct {
	*payload.File
	data  []byte
	order binary.ByteOrder
	// alwaysPadded is for writers that pad rows, but leave the padding out of the size field.
	alwaysPadded bool
}

func (b body) levels(at int) (_ []paddedLevel, err error) {
	levels := make([]paddedLevel, b.Shape.Levels)
	for i := range levels {
		if levels[i], at, err = b.level(i, at); err != nil {
			return nil, err
		}
	}
	return levels, nil
}

// level returns the level whose size field is at the given offset, and the offset of the next.
// The field covers one face of a plain cube, and everything otherwise; rows are
// padded to four bytes. Writers get both wrong, so the field decides.
func (b body) level(level, at int) (paddedLevel, int, error) {
	f, what := b.File, fmt.Sprintf("level %d", level)
	field, err := payload.Part(b.data, uint64(at), 4, "the size of "+what)
	if err != nil {
		return paddedLevel{}, 0, err
	}
	claimed, layers := uint64(b.order.Uint32(field)), uint64(f.Shape.Layers)
	w, _, _ := f.Shape.Size(level)
	rowBytes := int(f.Format.ImageBytes(w, 1))
	rows := uint64(f.LayerBytes(level) / rowBytes)
	for _, pitch := range []int{roundUp(rowBytes, 4), rowBytes} {
		layer := rows * uint64(pitch)
		if claimed == layer*layers || claimed == layer && f.Shape.Type == layout.TypeCube {
			if b.alwaysPadded {
				pitch = roundUp(rowBytes, 4)
			}
			part, err := payload.Part(b.data, uint64(at+4), rows*uint64(pitch)*layers, what)
			return paddedLevel{part, rowBytes, pitch}, roundUp(at+4+len(part), 4), err
		}
	}
	return paddedLevel{}, 0, fmt.Errorf("%s claims %d bytes, but in %s and %v each layer or face takes %d",
		what, claimed, f.Format.Name, f.Shape, rows*uint64(roundUp(rowBytes, 4)))
}

func (l paddedLevel) pack() []byte {
	if l.pitch == l.rowBytes {
		return l.data
	}
	packed := layout.Alloc(len(l.data) / l.pitch * l.rowBytes)[:0]
	for row := range slices.Chunk(l.data, l.pitch) {
		packed = append(packed, row[:l.rowBytes]...)
	}
	return packed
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
	switch l := f.Layout; {
	case f.Codec != nil:
		return 1
	case l.Pack > 0:
		return l.Pack
	case l.Depth:
		return roundUp(l.Channels[0].Bits/8, 2)
	default:
		return l.Bytes / l.Count()
	}
}
