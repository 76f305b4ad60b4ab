package texture

import (
	"errors"
	"image"
	"reflect"
	"slices"
	"strings"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/convert"
	"github.com/spvrun/spvrun/texture/internal/picture"
)

// FromImage returns a 2D texture of img's pixels, not premultiplied: [RGBA16] if
// they have 16 bits, and otherwise [RGBA8]. A view as [SRGBA8] reads those as sRGB.
func FromImage(img image.Image) (*Texture, error) {
	v := reflect.ValueOf(img)
	if img == nil || v.Kind() == reflect.Pointer && v.IsNil() || img.Bounds().Empty() {
		return nil, errors.New("the image is nil or empty")
	}
	texel := picture.Layout(img.ColorModel())
	shape := Shape{Width: img.Bounds().Dx(), Height: img.Bounds().Dy()}
	if _, err := layout.Complete(shape, texel.Bytes); err != nil {
		return nil, err
	}
	return outer(layout.Wrap(texel, shape, [][]byte{picture.Texels(img, texel)}))
}

// Image returns the picture that a PNG of the texture holds (see [Texture.Save]),
// as an *image.NRGBA or *image.NRGBA64.
func (t *Texture) Image() (image.Image, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	m, err := flatten(t.inner(), pictureLayout(t.inner().Layout()))
	if err != nil {
		return nil, err
	}
	pix := slices.Clone(m.Level(0))
	bounds := image.Rect(0, 0, m.Shape().Width, m.Shape().Height)
	if m.Layout().Bytes == 4 {
		return &image.NRGBA{Pix: pix, Stride: 4 * bounds.Dx(), Rect: bounds}, nil
	}
	for i := 0; i < len(pix); i += 2 {
		pix[i], pix[i+1] = pix[i+1], pix[i]
	}
	return &image.NRGBA64{Pix: pix, Stride: 8 * bounds.Dx(), Rect: bounds}, nil
}

// pictureLayout is the format whose bytes a PNG holds. It keeps stored numbers where it can.
func pictureLayout(l formats.Layout) formats.Layout {
	wide := l.Channels[0].Bits > 8
	kind := l.Kind()
	switch {
	case kind == formats.SRGB:
		return SRGBA8.layout()
	case kind.IsInteger() && wide:
		return RGBA16UI.layout()
	case kind.IsInteger():
		return RGBA8UI.layout()
	case kind == formats.UNorm && wide, l.Depth:
		return RGBA16.layout()
	}
	return RGBA8.layout()
}

// flatten returns a single 2D image in the given format, with depth as grey. It may share m's texels.
func flatten(m *layout.Image, to formats.Layout) (_ *layout.Image, err error) {
	conversion := convert.Of(m, to)
	if (m.Layout().Depth || m.Layout().Stencil) && m.Swizzle() == layout.Identity {
		conversion.Swizzle = layout.Swizzle{'r', 'r', 'r', '1'}
	}
	opaque := to.Kind().IsInteger() && to.Bytes < 16 && lacksAlpha(m.Layout(), conversion.Swizzle)
	if !conversion.IsCopy() {
		if m, err = conversion.Image(m); err != nil {
			return nil, err
		}
	}
	for level := 0; opaque && level < m.Shape().Levels; level++ { // the integer 1 would be all but invisible
		for texel := range slices.Chunk(m.Level(level), to.Bytes) {
			copy(texel[to.Bytes*3/4:], "\xff\xff")
		}
	}
	return convert.Sheet(m)
}

func lacksAlpha(l formats.Layout, s layout.Swizzle) bool {
	source := strings.IndexByte("rgba", s[3])
	return s[3] == '1' || source == 3 && l.Channels[3].Bits == 0
}
