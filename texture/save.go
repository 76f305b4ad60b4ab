package texture

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/exr"
	"github.com/spvrun/spvrun/texture/internal/fastpng"
	"github.com/spvrun/spvrun/texture/internal/ktx"
)

// Save writes the texture whole or not at all, as the extension of path says.
//
//   - .ktx2 holds the exact texels of every level and layer. Samples become layers.
//   - .exr holds the values that a shader would see, as floats or unsigned integers.
//   - .png holds 8 bits a channel, or 16 for depth and for wider normalized or
//     integer formats. Values are clamped, and never sRGB-encoded on the way:
//     convert to [SRGBA8] for that.
//
// In a PNG or OpenEXR file, a texture of several levels, layers, slices or
// samples becomes a contact sheet.
func (t *Texture) Save(path string) error {
	parts, err := t.Encode(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, parts...)
}

// Encode returns the bytes that [Texture.Save] would write to a file of the given
// name or extension, in parts. They may be the texture's own texels: do not change them.
func (t *Texture) Encode(name string) ([][]byte, error) {
	encode, err := encoder(name)
	if err != nil {
		return nil, err
	}
	if err := t.check(); err != nil {
		return nil, err
	}
	parts, err := encode(t.inner())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return parts, nil
}

// CheckExtension returns the error, if any, that [Texture.Save] would give for the extension of path.
func CheckExtension(path string) error {
	_, err := encoder(path)
	return err
}

func encoder(name string) (func(*layout.Image) ([][]byte, error), error) {
	extension := strings.ToLower(filepath.Ext(name))
	switch {
	case extension == ".png", extension == "" && strings.HasPrefix(name, "/dev/"):
		return encodePNG, nil
	case extension == ".ktx2":
		return ktx.Encode, nil
	case extension == ".exr":
		return encodeEXR, nil
	}
	return nil, fmt.Errorf("cannot write %s: an image's name must end in .png, .ktx2 or .exr", name)
}

func encodePNG(m *layout.Image) ([][]byte, error) {
	m, err := flatten(m, pictureLayout(m.Layout()))
	if err != nil {
		return nil, err
	}
	return fastpng.Encode(m.Level(0), m.Shape().Width, m.Shape().Height, m.Layout().Channels[0].Bits)
}

func encodeEXR(m *layout.Image) ([][]byte, error) {
	m, err := flatten(m, exr.Layout(m.Layout()))
	if err != nil {
		return nil, err
	}
	return exr.Encode(m)
}
