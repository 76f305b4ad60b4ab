package binding

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// ViewType returns the type of view that an image variable takes.
func ViewType(image spirv.ImageType) layout.Type {
	plain, arrayed := layout.Type2D, layout.Type2DArray
	switch image.Dim {
	case grammar.Dim1D:
		plain, arrayed = layout.Type1D, layout.Type1DArray
	case grammar.Dim3D:
		return layout.Type3D
	case grammar.DimCube:
		plain, arrayed = layout.TypeCube, layout.TypeCubeArray
	}
	if image.Arrayed {
		return arrayed
	}
	return plain
}

// view checks an image against a variable. Where only one view could be meant, it makes that view: an array
// of one layer stands for the layer and the reverse, and a single row for a 1D image.
func (v *variable) view(image *layout.Image) (*layout.Image, error) {
	want, shape := ViewType(v.Type.Image), image.Shape()
	if err := v.checkFormat(image.Layout()); err != nil {
		return nil, err
	}
	multi := v.Type.Image.Multisampled
	switch {
	case v.Kind == spirv.StorageImage && image.HasDerivedPlanes():
		return nil, errors.New("is a storage image, but the texture is for sampling only")
	case multi && shape.Samples == 1:
		return nil, fmt.Errorf("is a %v and takes a multisample texture, but the texture (%v) has one sample",
			v.Type, shape)
	case !multi && shape.Samples > 1:
		return nil, fmt.Errorf("is a %v and takes a texture with one sample, but the texture is %v", v.Type, shape)
	case want == shape.Type:
		return image, nil
	}
	layers := 1
	if want.IsCube() {
		layers = 6
	}
	isRow := want.Dimensions() == 1 && shape.Height == 1 && shape.Depth == 1
	if want.IsCube() == shape.Type.IsCube() && (want.Dimensions() == shape.Type.Dimensions() || isRow) &&
		(want.IsArray() || shape.Layers == layers) {
		return image.Sub(want, layout.Range{}, layout.Range{})
	}
	return nil, fmt.Errorf("is a %v and takes a %v texture, but the texture is %v", v.Type, want, shape)
}

// component returns the type of the channels that a shader sees in an image variable.
func component(b *spirv.Binding) *spirv.Type {
	if b.Type.Kind == spirv.SampledImage {
		return b.Type.Elem.Elem
	}
	return b.Type.Elem
}

func (v *variable) checkFormat(format formats.Layout) error {
	c := component(v.Binding)
	integer := format.Kind().IsInteger()
	switch {
	case format.Number == 0:
		return errors.New("needs a format")
	case integer && c.Kind == spirv.Float:
		return fmt.Errorf("is a %v and reads floats, but the format %s holds integers", v.Type, format.Name)
	case !integer && c.Kind == spirv.Int:
		return fmt.Errorf("is a %v and reads integers, but the format %s holds none; use one such as %v",
			v.Type, format.Name, FormatFor(v.Binding))
	case format.Is64() != (c.Width == 64):
		return fmt.Errorf("is a %v, but the channels of the format %s have %d bits",
			v.Type, format.Name, format.Channels[0].Bits)
	case v.use != nil && v.use.Atomic && (format.Count() != 1 || 8*format.Bytes != c.Width):
		return fmt.Errorf("is used in atomics, which need one channel of %d bits, but the format is %s",
			c.Width, format.Name)
	}
	return nil
}

// FormatFor returns the format that an image variable declares, or else one that suits it.
func FormatFor(b *spirv.Binding) texture.Format {
	image, c := b.Type.Image, component(b)
	declared, err := texture.ParseFormat(strings.Replace(image.Format.String(), "R11fG11f", "R11G11", 1))
	if err == nil {
		return declared
	}
	const r64ui = 110
	unsigned := texture.RGBA32UI
	switch {
	case c.Kind != spirv.Int && (b.Compared || image.Depth) && !image.Storage && !TakesTexelBuffer(b):
		return texture.D32
	case c.Kind != spirv.Int:
		return texture.RGBA32F
	case c.Width == 64:
		unsigned = r64ui
	}
	if c.Signed {
		return unsigned + 1
	}
	return unsigned
}
