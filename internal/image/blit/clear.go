package blit

import (
	"context"
	"encoding/binary"
	"fmt"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// Clear gives one value to every texel of some levels and layers.
type Clear struct {
	Image          *layout.Image
	Aspects        formats.Aspects // zero for all that Image has
	Levels, Layers layout.Range
	// Color is VkClearColorValue: the bits of floats, or integers if the format has them.
	Color   [4]uint32
	Depth   float32
	Stencil uint32
}

// Run does the transfer.
func (c Clear) Run(ctx context.Context, threads int) error {
	part := Part{Image: c.Image, Aspects: c.Aspects, Level: c.Levels.First, Layers: c.Layers}
	first, err := part.check()
	if err != nil {
		return err
	}
	if first.format.Compression != nil {
		return fmt.Errorf("%s cannot be cleared", first.format.Name)
	}
	levels, err := c.Levels.Within(c.Image.Shape().Levels, "level")
	if err != nil {
		return err
	}
	texel := c.texel(first.format)
	for ; part.Level < levels.First+levels.Count; part.Level++ {
		if err := clearPart(ctx, threads, part, texel); err != nil {
			return err
		}
	}
	return nil
}

func clearPart(ctx context.Context, threads int, part Part, texel []byte) error {
	at, err := part.check()
	if err != nil {
		return err
	}
	target, err := at.box(at.blocks(at.size))
	if err != nil {
		return err
	}
	// With pitches of zero, this one row stands for all.
	row := box{data: make([]byte, target.rowPitch), size: target.size, stride: target.stride, field: target.field}
	fill(row.data, texel)
	return at.write(ctx, threads, target, row)
}

// texel returns the bytes of the value.
func (c Clear) texel(format formats.Layout) (bytes []byte) {
	words := c.Color // 64-bit channels are given whole, two words each
	if !format.Is64() {
		words = format.EncodeClear(c.Color, c.Depth, uint8(c.Stencil))
	}
	for _, word := range words {
		bytes = binary.LittleEndian.AppendUint32(bytes, word)
	}
	return append(bytes, make([]byte, format.Bytes)...)[:format.Bytes]
}
