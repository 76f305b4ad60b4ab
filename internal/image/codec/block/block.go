// Package block gives the block-compression codecs one shape, and decodes whole images with them.
package block

import (
	"context"
	"fmt"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/base/workers"
)

// Texel is the uncompressed format that a codec produces. Components are little-endian.
type Texel uint8

// The formats that codecs produce.
const (
	RGBA8     Texel = iota // R8G8B8A8, UNORM or SRGB as the compressed format is
	R16                    // R16_UNORM
	R16Snorm               // R16_SNORM
	RG16                   // R16G16_UNORM
	RG16Snorm              // R16G16_SNORM
	RGBA16F                // R16G16B16A16_SFLOAT
)

// Size is the size of one texel in bytes.
func (t Texel) Size() int {
	return [...]int{RGBA8: 4, R16: 2, R16Snorm: 2, RG16: 4, RG16Snorm: 4, RGBA16F: 8}[t]
}

// Func decodes the block at the start of src into rows of dst that begin pitch bytes apart.
// Every bit pattern is a valid block.
type Func func(dst []byte, pitch int, src []byte)

// Codec decodes one block-compressed format.
type Codec struct {
	Width, Height int // of a block, in texels
	Bytes         int // of a block
	Texel         Texel

	// NewFunc returns a decoder for one goroutine, which may keep scratch memory between blocks.
	NewFunc func() Func
}

// Stateless describes a format of 4×4 blocks whose decoder needs no memory of its own.
func Stateless(bytes int, texel Texel, decode Func) Codec {
	return Codec{4, 4, bytes, texel, func() Func { return decode }}
}

// blocksPerTask is enough work to be worth handing to another core.
const blocksPerTask = 4096

// Decode decodes one 2D image of width × height texels, on all cores if it is large.
// Rows of dst begin pitch bytes apart; bytes between them are left alone.
func (c Codec) Decode(dst []byte, pitch int, src []byte, width, height int) error {
	across, down := ceil.Div(width, c.Width), ceil.Div(height, c.Height)
	need := int64(across) * int64(down) * int64(c.Bytes)
	if int64(len(src)) < need {
		return fmt.Errorf("%d×%d texels need %d bytes of blocks, but there are %d", width, height, need, len(src))
	}
	return c.DecodePart(context.Background(), 0, dst, pitch, src, across*c.Bytes, width, height)
}

// DecodePart is Decode for rows of blocks that begin srcPitch bytes apart, all of which src must hold.
// It takes up to so many threads, or with 0 all.
func (c Codec) DecodePart(
	ctx context.Context, threads int, dst []byte, pitch int, src []byte, srcPitch, width, height int,
) error {
	across, down := ceil.Div(width, c.Width), ceil.Div(height, c.Height)
	if across == 0 {
		return nil
	}
	rowsPerTask := ceil.Div(blocksPerTask, across)
	decoders := make([]*rowDecoder, workers.Threads(threads))
	return workers.For(ctx, len(decoders), ceil.Div(down, rowsPerTask), func(worker, task int) error {
		if decoders[worker] == nil {
			decoders[worker] = &rowDecoder{Codec: c, decode: c.NewFunc(), pitch: pitch, width: width}
		}
		for row := task * rowsPerTask; row < min((task+1)*rowsPerTask, down); row++ {
			y := row * c.Height
			decoders[worker].row(dst[y*pitch:], src[row*srcPitch:], min(c.Height, height-y))
		}
		return nil
	})
}

type rowDecoder struct {
	Codec
	decode       Func
	pitch, width int
	edge         []byte // holds a block that the image's edge cuts
}

// row decodes a row of blocks, of which the top lines are inside the image.
func (d *rowDecoder) row(dst, src []byte, lines int) {
	step, end := d.Width*d.Texel.Size(), d.width*d.Texel.Size()
	for x := 0; x < end; x, src = x+step, src[d.Bytes:] {
		if x+step <= end && lines == d.Height {
			d.decode(dst[x:], d.pitch, src)
			continue
		}
		if d.edge == nil {
			d.edge = make([]byte, step*d.Height)
		}
		d.decode(d.edge, step, src)
		for y := range lines {
			copy(dst[y*d.pitch+x:y*d.pitch+end], d.edge[y*step:][:step])
		}
	}
}
