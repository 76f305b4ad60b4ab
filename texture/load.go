package texture

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/convert"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// Color says how to read a file's red, green and blue.
type Color uint8

// The ways to read colours. As stored, a plain image such as a PNG is linear,
// so a shader sees the file's own numbers.
const (
	AsStored Color = iota
	SRGB           // decode the sRGB curve before filtering
	Linear         // take the numbers as they are, even if the file says sRGB
)

// Options say what a file cannot. The zero value takes the file as it is.
type Options struct {
	Color Color
	// Mips generates a full chain of levels for a file that has only one.
	Mips bool
	// Cube makes a cube of six layers, a cross (4:3 or 3:4), a strip (6:1 or
	// 1:6) or an equirectangular panorama (2:1).
	Cube bool
	// Flip turns each layer upside down, as OpenGL programs often want.
	Flip bool
	// Samples makes a multisample texture: of that many layers (or an array, of
	// a multiple), or of one layer repeated.
	Samples int
}

// Load reads a KTX 1, KTX 2, DDS, OpenEXR, Radiance HDR, PNG, JPEG, WebP, BMP or
// TIFF file. Block-compressed texels are decoded; rows stay in the file's order.
func Load(path string, opts Options) (*Texture, error) {
	return outer(withFile(path, func(data []byte) (*layout.Image, error) { return decode(data, opts) }))
}

// withFile hands a file's contents to use, and puts the file's name on any error.
func withFile[T any](path string, use func(data []byte) (T, error)) (result T, err error) {
	data, err := payload.ReadFile(path)
	if err == nil {
		result, err = use(data)
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return result, err
}

// Decode is [Load] for the contents of a file. It does not keep data.
func Decode(data []byte, opts Options) (*Texture, error) {
	return outer(decode(append(layout.Alloc(len(data))[:0], data...), opts))
}

// LoadCube makes a cube of six square images: +X, -X, +Y, -Y, +Z and -Z.
func LoadCube(paths [6]string, opts Options) (*Texture, error) {
	var cube *layout.Image
	for i, path := range paths {
		face, err := Load(path, Options{Color: opts.Color})
		if err != nil {
			return nil, err
		}
		shape, m := face.Shape(), face.inner()
		if shape.Type != Type2D || shape.Width != shape.Height {
			return nil, fmt.Errorf("%s: a cube's face must be a square 2D image, not %v", path, shape)
		}
		shape.Type, shape.Layers = TypeCube, 6
		if i == 0 {
			if cube, err = layout.New(m.Layout(), shape); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			cube = cube.WithSwizzle(m.Swizzle())
		}
		if shape != cube.Shape() || m.Layout() != cube.Layout() || m.Swizzle() != cube.Swizzle() {
			return nil, fmt.Errorf("%s: this face (%v) differs in size or format from %s", path, face, paths[0])
		}
		for level := range shape.Levels {
			copy(cube.Plane(level, i, 0), m.Level(level))
		}
	}
	return outer(opts.reshape(cube, false))
}

// decode may keep data as the image's texels.
func decode(data []byte, opts Options) (*layout.Image, error) {
	f, err := parse(data)
	if err != nil {
		return nil, err
	}
	m, err := f.Decode()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Container, err)
	}
	if f.IsSRGB && opts.Color == AsStored {
		opts.Color = SRGB
	}
	if m, err = opts.Color.apply(m, f.Format); err != nil {
		return nil, err
	}
	if f.Container != "KTX 2" { // which means Vulkan's formats and swizzles to the letter
		if m, err = keepAlphaLinear(m); err != nil {
			return nil, err
		}
	}
	opts.Mips = opts.Mips || f.WantsMips && opts.Samples <= 1
	return opts.reshape(m, f.MirroredFaces)
}

func (c Color) apply(m *layout.Image, format payload.Format) (*layout.Image, error) {
	texel := m.Layout()
	isSRGB := texel.Kind() == formats.SRGB
	switch {
	case c > Linear:
		return nil, fmt.Errorf("%d is not a texture.Color", c)
	case c == Linear && isSRGB:
		return m.WithLayout(texel.WithKind(formats.UNorm))
	case c != SRGB || isSRGB:
		return m, nil
	case !format.IsUNormColor():
		return nil, fmt.Errorf("%s cannot be read as sRGB; only UNORM colours can", format.Name)
	}
	twin := texel.WithKind(formats.SRGB)
	if twin != texel {
		return m.WithLayout(twin)
	}
	conversion := convert.Of(m, RGBA32F.layout()) // Vulkan has no sRGB format of this precision
	conversion.DecodeSRGB = true
	return conversion.Image(m)
}

// keepAlphaLinear widens sRGB luminance with alpha, whose alpha would otherwise go through the curve.
func keepAlphaLinear(m *layout.Image) (*layout.Image, error) {
	source := m.Swizzle()[3]
	if m.Layout().Kind() != formats.SRGB || source != 'r' && source != 'g' {
		return m, nil
	}
	conversion := convert.Conversion{From: m.Layout().WithKind(formats.UNorm), To: RGBA8.layout(), Swizzle: m.Swizzle()}
	wide, err := conversion.Image(m)
	if err != nil {
		return nil, err
	}
	return wide.WithLayout(SRGBA8.layout())
}

func (o Options) reshape(m *layout.Image, mirroredFaces bool) (_ *layout.Image, err error) {
	if o.Flip {
		flip(m)
	}
	if o.Cube {
		if m, err = convert.Cube(m, mirroredFaces); err != nil {
			return nil, err
		}
	}
	switch {
	case o.Samples != 0 && o.Samples != 1 && (o.Mips || o.Cube):
		return nil, errors.New("a multisample texture can have no mip levels, and cannot be a cube")
	case o.Samples != 0 && o.Samples != 1:
		return multisample(m, o.Samples)
	case o.Mips && m.Shape().Levels == 1:
		return withMips(m)
	}
	return m, nil
}

// flip reverses the rows of each 2D image in place.
func flip(m *layout.Image) {
	for level := range m.Shape().Levels {
		w, h, _ := m.Shape().Size(level)
		row := make([]byte, w*m.Layout().Bytes)
		for rows := range slices.Chunk(m.Level(level), h*len(row)) {
			for ; len(rows) > len(row); rows = rows[len(row) : len(rows)-len(row)] {
				last := rows[len(rows)-len(row):]
				copy(row, rows)
				copy(rows, last)
				copy(last, row)
			}
		}
	}
}

func multisample(m *layout.Image, samples int) (*layout.Image, error) {
	shape := m.Shape()
	switch {
	case shape.Type != Type2D && shape.Type != Type2DArray:
		return nil, fmt.Errorf("a multisample texture is made of a 2D image or array, not %v", shape)
	case shape.Layers > 1 && shape.Layers%samples != 0:
		return nil, fmt.Errorf("%d layers cannot make %d samples; give one layer, or a multiple of %[2]d",
			shape.Layers, samples)
	}
	out, err := layout.New(m.Layout(), Shape{
		Width:   shape.Width,
		Height:  shape.Height,
		Layers:  max(1, shape.Layers/samples),
		Samples: samples,
	})
	if err != nil {
		return nil, err
	}
	for texels := out.Level(0); len(texels) > 0; {
		texels = texels[copy(texels, m.Level(0)):]
	}
	return out.WithSwizzle(m.Swizzle()), nil
}
