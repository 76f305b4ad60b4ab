package amber

import (
	"fmt"
	"math"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

// buffer is a BUFFER or an IMAGE. A script may use either as bytes at one moment and as an image at the next,
// so it has both forms, and copies across when the other one has been written.
type buffer struct {
	name    string
	element dataType
	shape   texture.Shape

	data         []byte
	image        *texture.Texture
	dataIsNewer  bool
	imageIsNewer bool
}

func (b *buffer) elements() int { return len(b.data) / b.element.stride() }

// fill sets the numbers to a series, in order.
func (b *buffer) fill(value, step number) {
	if value.real == 0 && step.real == 0 && !math.Signbit(value.real) {
		return // a new buffer holds zeros
	}
	for i := range b.elements() * len(b.element.fields) {
		b.element.field(i).store(b.data, value)
		if step.real != 0 {
			value.real, value.bits = value.real+step.real, value.bits+step.bits
		}
	}
}

// bytes returns the contents: of an image, its first level.
func (b *buffer) bytes() []byte {
	if b.imageIsNewer && b.image != nil {
		restride(b.data, b.element.stride(), b.image.Bytes(0), b.element.format.Size())
		b.imageIsNewer = false
	}
	return b.data
}

// restride copies elements between two spacings. They differ for three channels, which a buffer pads to four.
func restride(dst []byte, dstStride int, src []byte, srcStride int) {
	if dstStride == srcStride {
		copy(dst, src)
		return
	}
	for ; len(dst) >= dstStride && len(src) >= srcStride; dst, src = dst[dstStride:], src[srcStride:] {
		copy(dst[:dstStride], src[:srcStride])
	}
}

// texture returns a view of the image.
func (b *buffer) texture(view texture.View) (*texture.Texture, error) {
	if err := b.upload(); err != nil {
		return nil, fmt.Errorf("%s: %w", b.name, err)
	}
	if view == (texture.View{}) {
		return b.image, nil
	}
	return b.image.View(view)
}

// upload fills every level from the start of the data, as Amber does.
func (b *buffer) upload() (err error) {
	format := b.element.format
	if b.image == nil {
		if format == 0 {
			return fmt.Errorf("an image cannot hold %s", b.element.name)
		}
		if b.image, err = texture.New(format, b.shape); err != nil {
			return err
		}
		b.dataIsNewer = true
	}
	for level := 0; b.dataIsNewer && level < b.shape.Levels; level++ {
		texels := make([]byte, layout.LevelTexels(b.shape, level)*format.Size())
		for sampleSize, at := len(texels)/b.shape.Samples, 0; at < len(texels); at += sampleSize {
			restride(texels[at:at+sampleSize], format.Size(), b.data, b.element.stride())
		}
		if err := b.image.SetBytes(level, texels); err != nil {
			return err
		}
	}
	b.dataIsNewer = false
	return nil
}
