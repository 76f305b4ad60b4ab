package texture

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
)

// Aspect picks one half of a depth and stencil format. Shaders that sample
// such a texture see its depth unless a view picks stencil.
type Aspect uint8

// The aspects. The zero Aspect keeps all that the texture has.
const (
	DepthAspect Aspect = iota + 1
	StencilAspect
)

// View selects part of a texture, or another way to read it. Zero fields change nothing.
type View struct {
	// Type may make any six square layers a cube, one layer a 2D texture, or
	// the slices of a 3D level 2D layers.
	Type Type
	// Format reads the same bytes as another format of the same size.
	Format Format
	// A count of 0 takes all that follow, or as many as Type implies.
	FirstLevel, Levels int
	FirstLayer, Layers int
	// Swizzle gives the source of red, green, blue and alpha when the view is
	// sampled or converted, such as "rrr1" or "bgra".
	Swizzle string
	Aspect  Aspect
}

// View returns a texture that shares t's texels: a write to one shows in both.
func (t *Texture) View(v View) (*Texture, error) {
	if err := t.check(); err != nil {
		return nil, err
	}
	swizzle, err := layout.ParseSwizzle(v.Swizzle)
	if err != nil {
		return nil, err
	}
	texel, err := v.layout(t.inner().Layout())
	if err != nil {
		return nil, err
	}
	levels := layout.Range{First: v.FirstLevel, Count: v.Levels}
	layers := layout.Range{First: v.FirstLayer, Count: v.Layers}
	part, err := t.inner().Sub(v.Type, levels, layers)
	if err != nil {
		return nil, err
	}
	return outer(part.WithSwizzle(swizzle).WithLayout(texel))
}

func (v View) layout(texel formats.Layout) (formats.Layout, error) {
	if v.Format != 0 {
		var err error
		if texel, err = v.Format.checked(); err != nil {
			return texel, err
		}
	}
	switch {
	case v.Aspect == 0:
		return texel, nil
	case v.Aspect == DepthAspect && texel.Depth:
		return texel.DepthAspect(), nil
	case v.Aspect == StencilAspect && texel.Stencil:
		return texel.StencilAspect(), nil
	}
	return texel, fmt.Errorf("%s lacks the aspect that the view asks for", texel.Name)
}
