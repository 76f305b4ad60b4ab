// Package payload describes an image as a file stores it. Each container's
// parser fills in a File, and this package turns it into texels.
package payload

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// File is a parsed header, and the means to get at the data behind it.
type File struct {
	Container   string
	Format      Format
	Shape       layout.Shape // completed by Check
	Compression string       // applied on top of Format, if any
	Swizzle     string
	Orientation string // where x, y and z grow, as KTX 2 spells it: "rd"
	WantsMips   bool   // the file asks its loader to generate mip levels
	IsSRGB      bool   // the file says so apart from its format
	// MirroredFaces marks a column of six cube faces that are seen from outside.
	MirroredFaces bool

	// Levels returns each level in Format: layers, then slices, then rows, with
	// no padding. It may return parts of the file's own bytes.
	Levels func() ([][]byte, error)
}

// A file may grow to baseAllowance plus maxRatio times its size. Only large,
// nearly flat images go further, and so does a compression bomb.
const (
	baseAllowance = 384 << 20
	maxRatio      = 256
)

// Check completes the shape, and refuses one that is past the limits for a file
// of the given size. After it, sizes computed from the shape fit an int.
func (f *File) Check(fileBytes int) error {
	shape, err := layout.Complete(f.Shape, f.Format.Layout.Bytes)
	if err != nil {
		return err
	}
	f.Shape = shape
	var total, stored int64
	for level := range shape.Levels {
		total += int64(layout.LevelTexels(shape, level) * f.Format.Layout.Bytes)
		w, h, d := shape.Size(level)
		stored += f.Format.ImageBytes(w, h) * int64(d*shape.Layers)
	}
	if stored > layout.MaxBytes {
		return fmt.Errorf("image of %v: its blocks are over the limit of %d bytes", shape, layout.MaxBytes)
	}
	if total > baseAllowance+maxRatio*int64(fileBytes) {
		return fmt.Errorf("%d bytes would expand to %d MiB (%v), over the limit of %d MiB plus %d times the "+
			"file's size",
			fileBytes, total>>20, shape, baseAllowance>>20, maxRatio)
	}
	return memlimit.Check(total)
}

// LayerBytes returns the size of one layer of a level, as stored.
func (f *File) LayerBytes(level int) int {
	w, h, d := f.Shape.Size(level)
	return int(f.Format.ImageBytes(w, h)) * d
}

// Decode returns the texels, with blocks decoded and the swizzle attached.
func (f *File) Decode() (*layout.Image, error) {
	swizzle, err := layout.ParseSwizzle(f.Swizzle)
	if err != nil {
		return nil, err
	}
	levels, err := f.Levels()
	if err != nil {
		return nil, err
	}
	if f.Format.Codec != nil {
		for level, blocks := range levels {
			if levels[level], err = f.decodeBlocks(level, blocks); err != nil {
				return nil, fmt.Errorf("level %d: %w", level, err)
			}
		}
	}
	image, err := layout.Wrap(f.Format.Layout, f.Shape, levels)
	if err != nil {
		return nil, err
	}
	return image.WithSwizzle(swizzle), nil
}

func (f *File) decodeBlocks(level int, blocks []byte) ([]byte, error) {
	w, h, d := f.Shape.Size(level)
	pitch, size := w*f.Format.Layout.Bytes, int(f.Format.ImageBytes(w, h))
	texels := layout.Alloc(pitch * h * d * f.Shape.Layers)
	images, codec := d*f.Shape.Layers, f.Format.Codec
	if h%codec.Height == 0 { // no block is cut, so the images make one tall one
		images, h = 1, h*images
	}
	for i := range images {
		if err := codec.Decode(texels[i*h*pitch:], pitch, blocks[i*size:], w, h); err != nil {
			return nil, err
		}
	}
	return texels, nil
}

// Part returns length bytes at offset, or an error that says what the file lacks.
func Part(data []byte, offset, length uint64, what string) ([]byte, error) {
	size := uint64(len(data))
	if offset > size || length > size-offset {
		return nil, fmt.Errorf("truncated: %s takes %d bytes at offset %d, but the file ends at %d",
			what, length, offset, size)
	}
	return data[offset : offset+length], nil
}

// Ready returns a Levels function for levels that need no more work.
func Ready(levels [][]byte) func() ([][]byte, error) {
	return func() ([][]byte, error) { return levels, nil }
}

// Count converts a header's number, keeping one that is too large for a 32-bit int too large.
func Count(n uint32) int { return int(min(n, 1<<31-1)) }
