package texture

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/texture/internal/convert"
)

// Convert returns a copy in another format. It keeps the values that a shader
// would see, swizzle included, as nearly as the format allows: so sRGB is decoded
// or encoded, and what is out of range is clamped.
func (t *Texture) Convert(format Format) (*Texture, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	texel, err := format.checked()
	if err != nil {
		return nil, err
	}
	return outer(convert.Of(t.inner(), texel).Image(t.inner()))
}

// GenerateMips overwrites every level after the first. Each texel becomes the
// mean, in linear values, of the area that it covers in the level before.
func (t *Texture) GenerateMips() error {
	if err := t.check(); err != nil {
		return err
	}
	err := convert.FillMips(t.inner())
	for level := 1; level < t.Shape().Levels && err == nil; level++ {
		err = t.refresh(level)
	}
	return err
}

// WithMips returns a copy of the first level, with a full chain generated from it.
func (t *Texture) WithMips() (*Texture, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	return outer(withMips(t.inner()))
}

func withMips(m *layout.Image) (*layout.Image, error) {
	shape := m.Shape()
	shape.Levels = shape.MaxLevels()
	out, err := layout.New(m.Layout(), shape)
	if err != nil {
		return nil, err
	}
	copy(out.Level(0), m.Level(0))
	return out.WithSwizzle(m.Swizzle()), convert.FillMips(out)
}

// Floats returns red, green, blue and alpha of each texel of a level, as a shader
// would see them, in the order of [Texture.Bytes].
func (t *Texture) Floats(level int) ([]float32, error) {
	if err := t.checkLevel(level); err != nil {
		return nil, err
	}
	shape := t.Shape()
	shape.Width, shape.Height, shape.Depth = shape.Size(level)
	shape.Levels = 1
	if _, err := layout.Complete(shape, RGBA32F.Size()); err != nil {
		return nil, fmt.Errorf("as floats, level %d is an %w", level, err)
	}
	rgba := make([]float32, 4*layout.LevelTexels(shape, 0))
	return rgba, convert.Of(t.inner(), RGBA32F.layout()).Texels(interp.Bytes(rgba), t.inner().Level(level))
}

// SetFloats replaces a level's texels, given as [Texture.Floats] returns them.
// A swizzle has no effect here.
func (t *Texture) SetFloats(level int, rgba []float32) error {
	if err := t.checkLevel(level); err != nil {
		return err
	}
	want := 4 * layout.LevelTexels(t.Shape(), level)
	if len(rgba) != want {
		return fmt.Errorf("level %d of %v takes %d floats, not %d", level, t.Shape(), want, len(rgba))
	}
	conversion := convert.Conversion{From: RGBA32F.layout(), To: t.inner().Layout(), Swizzle: layout.Identity}
	if err := conversion.Texels(t.inner().Level(level), interp.Bytes(rgba)); err != nil {
		return err
	}
	return t.refresh(level)
}

// FromFloats returns a texture whose first level holds the given red, green, blue
// and alpha. Any other levels are generated.
func FromFloats(format Format, shape Shape, rgba []float32) (*Texture, error) {
	t, err := New(format, shape)
	if err == nil {
		err = t.SetFloats(0, rgba)
	}
	if err != nil {
		return nil, err
	}
	return t, t.GenerateMips()
}

// At returns one texel of the first level and layer as a shader would see it,
// or zeros outside the texture. For many texels, [Texture.Floats] is far quicker.
func (t *Texture) At(x, y int) (rgba [4]float32) {
	s := t.Shape()
	if x >= 0 && x < s.Width && y >= 0 && y < s.Height {
		size := t.Format().Size()
		texel := t.inner().Level(0)[(y*s.Width+x)*size:][:size]
		_ = convert.Of(t.inner(), RGBA32F.layout()).Texels(interp.Bytes(rgba[:]), texel) // every format converts
	}
	return rgba
}
