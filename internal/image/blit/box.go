package blit

import (
	"context"
	"encoding/binary"

	"github.com/spvrun/spvrun/internal/base/alias"
	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
	"github.com/spvrun/spvrun/internal/image/formats"
)

// A box is slices of rows of texels or blocks, in memory.
type box struct {
	data                         []byte // from the first texel to the end of the last
	size                         Point
	stride, rowPitch, slicePitch int
	field                        field
}

// A field is the bytes of each texel that a transfer is about.
type field struct {
	offset, bytes int
	packed        int // the bytes that it takes in a buffer
}

// fieldOf returns the whole texel, unless the format is one aspect of interleaved depth and stencil.
func fieldOf(format formats.Layout) field {
	if whole, _ := formats.Lookup(format.Number); !whole.Depth || whole.Aspects() == format.Aspects() {
		return field{0, format.Bytes, format.Bytes}
	}
	channel := format.Channels[0]
	f := field{channel.Offset / 8, channel.Bits / 8, channel.Bits / 8}
	if f.bytes == 3 {
		f.packed = 4
	}
	return f
}

// PackedBytes returns the size that a texel or block of a format, which may be one aspect, has in a [Buffer].
func PackedBytes(format formats.Layout) int { return fieldOf(format).packed }

func (b box) span() int {
	return (b.size[2]-1)*b.slicePitch + (b.size[1]-1)*b.rowPitch + b.size[0]*b.stride
}

// rows returns count rows from row y of slice z, with whatever lies between them.
func (b box) rows(y, z, count int) []byte {
	return b.data[z*b.slicePitch+y*b.rowPitch:][:(count-1)*b.rowPitch+b.size[0]*b.stride]
}

func (b box) row(y, z int) []byte { return b.rows(y, z, 1) }

func (b box) hasWholeTexels() bool { return b.field.bytes == b.stride }

func (b box) hasGaps() bool { return b.rowPitch != b.size[0]*b.stride }

// apartFrom returns the box, or a copy of it if writing to target could change it.
func (b box) apartFrom(target box) box {
	if !alias.Overlap(b.data, target.data) {
		return b
	}
	saved := b
	saved.rowPitch = b.size[0] * b.stride
	saved.slicePitch = b.size[1] * saved.rowPitch
	saved.data = make([]byte, 0, saved.span())
	for z := range b.size[2] {
		for y := range b.size[1] {
			saved.data = append(saved.data, b.row(y, z)...)
		}
	}
	return saved
}

// jobBytes is enough work to be worth handing to another thread.
const jobBytes = 256 << 10

// eachBand shares the box's rows among threads, in bands that each lie in one slice.
func (b box) eachBand(ctx context.Context, threads int, do func(y, z, count int) error) error {
	total, each := b.size[1]*b.size[2], max(1, jobBytes/(b.size[0]*b.stride))
	return workers.For(ctx, threads, ceil.Div(total, each), func(_, job int) error {
		for row, end := job*each, min(total, (job+1)*each); row < end; {
			y := row % b.size[1]
			count := min(end-row, b.size[1]-y)
			if err := do(y, row/b.size[1], count); err != nil {
				return err
			}
			row += count
		}
		return nil
	})
}

// copyFrom copies the field of each texel of a box of the same size.
func (b box) copyFrom(ctx context.Context, threads int, from box) error {
	from = from.apartFrom(b)
	whole := b.hasWholeTexels() && from.hasWholeTexels()
	return b.eachBand(ctx, threads, func(top, z, count int) error {
		if whole && !b.hasGaps() && !from.hasGaps() {
			copy(b.rows(top, z, count), from.rows(top, z, count))
			return nil
		}
		for y := top; y < top+count; y++ {
			if whole {
				copy(b.row(y, z), from.row(y, z))
			} else {
				copyFields(b.row(y, z)[b.field.offset:], from.row(y, z)[from.field.offset:], &b, &from)
			}
		}
		return nil
	})
}

// copyFields copies one row of depth or of stencil. The spare byte of a packed 24-bit depth becomes zero.
func copyFields(to, from []byte, target, source *box) {
	le, bytes := binary.LittleEndian, min(target.field.bytes, source.field.bytes)
	for x := range target.size[0] {
		to, from := to[x*target.stride:], from[x*source.stride:]
		switch bytes {
		case 1:
			to[0] = from[0]
		case 2:
			le.PutUint16(to, le.Uint16(from))
		case 3:
			to[0], to[1], to[2] = from[0], from[1], from[2]
			clear(to[3:target.field.bytes])
		default:
			le.PutUint32(to, le.Uint32(from))
		}
	}
}
