package dds

import (
	"fmt"
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// body is a file's texels: layer by layer, each with its whole mip chain.
type body struct {
	*payload.File
	data []byte
	// stored is the texels' form in the file if no format has it, or nil.
	stored *expansion
	// paddedRows is set if rows begin at multiples of four bytes, as in DirectDraw's memory.
	paddedRows bool
	// chain is the number of levels in the file, of which those past 1×1 are dropped.
	chain int
}

// rows returns the size of a level's rows of texels or blocks, the step between them, and their number in one layer.
func (b body) rows(level int) (size, pitch, count int) {
	width, _, _ := b.Shape.Size(level)
	size = int(b.Format.ImageBytes(width, 1))
	count = b.LayerBytes(level) / size
	if b.stored != nil {
		size = width * b.stored.bytes
	}
	if b.paddedRows {
		return size, (size + 3) &^ 3, count
	}
	return size, size, count
}

// chainBytes returns the size of one layer's first levels.
func (b body) chainBytes(levels int) (total int64) {
	for level := range levels {
		_, pitch, count := b.rows(level)
		total += int64(pitch) * int64(count)
	}
	return total
}

func (b body) size() int64 { return b.chainBytes(b.chain) * int64(b.Shape.Layers) }

// fit settles, by the size of the file, what writers often get wrong in the header.
func (b *body) fit(h header) error {
	has := int64(len(b.data))
	if b.size() == has {
		return nil
	}
	padded, longer := *b, *b
	padded.paddedRows = true
	longer.chain = max(b.chain, int(min(h.Levels, 32)))
	for _, other := range []body{padded, longer} {
		if other.size() == has {
			*b = other
			return nil
		}
	}
	// Several layers that end early look the same as shorter chains, unless the header disowns its count.
	mayBeShorter := b.Shape.Layers == 1 || h.Flags&hasLevelCount == 0
	for levels := 1; levels < b.chain && mayBeShorter; levels++ {
		if b.chainBytes(levels)*int64(b.Shape.Layers) == has {
			b.chain, b.Shape.Levels = levels, levels
		}
	}
	if b.size() > has {
		return fmt.Errorf("truncated: %s data for %v takes %d bytes, but the file has %d",
			b.Format.Name, b.Shape, b.size(), has)
	}
	return nil
}

// levels regroups the data by level.
func (b body) levels() [][]byte {
	levels := make([][]byte, b.Shape.Levels)
	stencilOnTop := b.Format.Name == "D24_UNORM_S8_UINT"
	asStored := b.stored == nil && !b.paddedRows && !stencilOnTop
	for level := range levels {
		size := b.LayerBytes(level) * b.Shape.Layers
		if asStored && (b.Shape.Layers == 1 || b.chain == 1) {
			levels[level] = b.data[b.chainBytes(level):][:size]
			continue
		}
		levels[level] = b.appendLevel(layout.Alloc(size)[:0], level)
		for texels := levels[level]; stencilOnTop && len(texels) > 0; texels = texels[4:] {
			little.PutUint32(texels, bits.RotateLeft32(little.Uint32(texels), 8))
		}
	}
	return levels
}

func (b body) appendLevel(texels []byte, level int) []byte {
	size, pitch, count := b.rows(level)
	start, chain := int(b.chainBytes(level)), int(b.chainBytes(b.chain))
	for layer := range b.Shape.Layers {
		for y := range count {
			row := b.data[layer*chain+start+y*pitch:][:size]
			if b.stored == nil {
				texels = append(texels, row...)
			} else {
				texels = b.stored.appendRow(texels, row)
			}
		}
	}
	return texels
}
