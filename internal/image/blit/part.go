// Package blit has Vulkan's transfers: copies, clears, blits and resolves. Each is a plain value with a method
//
//	Run(ctx context.Context, threads int) error
//
// that shares large ones among threads. A transfer that does not fit its images and buffers returns an error
// and writes nothing. One whose source overlaps its destination acts as if it read all of the source first.
package blit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// A Point is x, y and z in texels, or an extent along those axes.
type Point = [3]int

// A Part is a corner in some layers of one level of an image: VkImageSubresourceLayers and an offset.
type Part struct {
	Image   *layout.Image
	Aspects formats.Aspects // zero for all that Image has
	Level   int
	Layers  layout.Range
	Offset  Point
}

// A Buffer holds the texels of one aspect of a part, layer by layer.
type Buffer struct {
	Data []byte
	// RowLength and ImageHeight are the texels from one row, and the rows from one slice, to the next.
	// Zero stands for the extent's.
	RowLength, ImageHeight int
}

// A place is a Part that has been checked. Its slices are those of a 3D level, or else its layers.
type place struct {
	image  *layout.Image
	format formats.Layout // narrowed to the aspects
	level  int
	size   Point // of the level; its depth counts slices
	origin Point // z counts slices
	layers int
}

func (p Part) check() (place, error) {
	if p.Image == nil {
		return place{}, errors.New("there is no image")
	}
	shape, format := p.Image.Shape(), p.Image.Layout()
	if p.Aspects&^format.Aspects() != 0 {
		return place{}, fmt.Errorf("%s lacks the aspects %#x", format.Name, uint32(p.Aspects&^format.Aspects()))
	}
	if _, err := (layout.Range{First: p.Level, Count: 1}).Within(shape.Levels, "level"); err != nil {
		return place{}, err
	}
	layers, err := p.Layers.Within(shape.Layers, "layer")
	if err != nil {
		return place{}, err
	}
	format = format.Narrowed(p.Aspects)
	at := place{image: p.Image, format: format, level: p.Level, origin: p.Offset, layers: layers.Count}
	at.size[0], at.size[1], at.size[2] = shape.Size(p.Level)
	if !at.is3D() {
		if p.Offset[2] != 0 && p.Offset[2] != 1 { // a blit that is flipped in z starts at 1
			return place{}, fmt.Errorf("z is %d in an image that is not 3D", p.Offset[2])
		}
		at.origin[2], at.size[2] = layers.First, shape.Layers
	}
	return at, nil
}

// checkBoth checks the two parts of a transfer between images.
func checkBoth(to, from Part) (target, source place, err error) {
	if source, err = from.check(); err != nil {
		return target, source, inSource(err)
	}
	target, err = to.check()
	return target, source, inTarget(err)
}

func inSource(err error) error { return blame("source", err) }

func inTarget(err error) error { return blame("destination", err) }

func blame(side string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", side, err)
	}
	return nil
}

func (p place) is3D() bool { return p.image.Shape().Type == layout.Type3D }

func (p place) samples() int { return p.image.Shape().Samples }

// blocks returns an extent in blocks and slices.
func (p place) blocks(extent Point) Point {
	if max(extent[0], extent[1]) <= layout.MaxExtent { // a larger one, which box refuses, could overflow
		extent[0], extent[1] = p.format.Blocks(extent[0], extent[1])
	}
	if !p.is3D() {
		extent[2] = p.layers
	}
	return extent
}

// box returns the bytes of so many blocks and slices from the origin. Each sample is a slice of the result.
func (p place) box(blocks Point) (box, error) {
	width, height := p.format.BlockSize()
	if p.origin[0]%width != 0 || p.origin[1]%height != 0 {
		return box{}, fmt.Errorf("%s is not at the corner of a block of %s", p.corner(), p.format.Name)
	}
	first, all := Point{p.origin[0] / width, p.origin[1] / height, p.origin[2]}, p.size
	all[0], all[1] = p.format.Blocks(all[0], all[1])
	for axis, n := range blocks {
		if first[axis] < 0 || n < 1 || n > all[axis]-first[axis] {
			extent := Point{blocks[0] * width, blocks[1] * height, blocks[2]}
			return box{}, fmt.Errorf("%s from %s do not fit %s", p.describe(extent), p.corner(), p.levelName())
		}
	}
	pitches := p.image.Pitches(p.level)
	blocks[2] *= p.samples()
	b := box{size: blocks, stride: p.format.Bytes, field: fieldOf(p.format)}
	b.rowPitch, b.slicePitch = pitches.Row, pitches.Slice
	start := first[2]*p.samples()*b.slicePitch + first[1]*b.rowPitch + first[0]*b.stride
	b.data = p.image.Level(p.level)[start:][:b.span()]
	return b, nil
}

func (p place) levelName() string { return fmt.Sprintf("level %d of %v", p.level, p.image.Shape()) }

func (p place) describe(extent Point) string {
	if p.is3D() {
		return fmt.Sprintf("%dx%dx%d texels", extent[0], extent[1], extent[2])
	}
	return fmt.Sprintf("%dx%d texels", extent[0], extent[1])
}

func (p place) corner() string {
	if p.is3D() {
		return fmt.Sprintf("(%d, %d, %d)", p.origin[0], p.origin[1], p.origin[2])
	}
	return fmt.Sprintf("(%d, %d)", p.origin[0], p.origin[1])
}

// refresh brings the image's derived planes up to date after a write to its box.
func (p place) refresh(ctx context.Context, threads int, written box) error {
	width, height := p.format.BlockSize()
	area := image.Rect(0, 0, written.size[0]*width, written.size[1]*height).Add(image.Pt(p.origin[0], p.origin[1]))
	return p.image.Refresh(ctx, threads, p.level, layout.Range{First: p.origin[2], Count: written.size[2]}, area)
}

// boxes returns the bytes of an extent of a part, and those that stand for them in the buffer.
func (b Buffer) boxes(at place, extent Point) (inImage, inBuffer box, err error) {
	switch {
	case at.samples() > 1:
		return inImage, inBuffer, errors.New("a multisample image cannot be copied to or from a buffer")
	case b.RowLength < 0 || b.ImageHeight < 0:
		return inImage, inBuffer, errors.New("the buffer's row length or image height is negative")
	}
	if inImage, err = at.box(at.blocks(extent)); err != nil {
		return inImage, inBuffer, err
	}
	width, height := at.format.BlockSize()
	across := float64((cmp.Or(b.RowLength, extent[0])-1)/width + 1)
	down := float64((cmp.Or(b.ImageHeight, extent[1])-1)/height + 1)
	size, stride := inImage.size, inImage.field.packed
	if across < float64(size[0]) || down < float64(size[1]) {
		return inImage, inBuffer, errors.New("the buffer's row length or image height is less than the extent")
	}
	// Floats cannot overflow, and are exact for what fits a buffer.
	rows := float64(float64(size[2]-1)*down) + float64(size[1]-1)
	need := (float64(rows*across) + float64(size[0])) * float64(stride)
	if need > float64(len(b.Data)) {
		return inImage, inBuffer, fmt.Errorf("%s of %s take %.0f bytes, but there are %d",
			at.describe(extent), at.format.Name, need, len(b.Data))
	}
	inBuffer = box{size: size, stride: stride, field: field{bytes: stride, packed: stride}}
	inBuffer.rowPitch = int(min(across*float64(stride), float64(len(b.Data))))
	inBuffer.slicePitch = int(min(down*float64(inBuffer.rowPitch), float64(len(b.Data))))
	inBuffer.data = b.Data[:inBuffer.span()]
	return inImage, inBuffer, nil
}
