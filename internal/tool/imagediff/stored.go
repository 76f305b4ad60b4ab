package imagediff

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture"
)

// CheckStorable returns an error if a file of the given name would clamp or drop some of the texture's values.
// Different textures would then make the same file.
func CheckStorable(t *texture.Texture, name string) error {
	m := (*layout.Image)(t)
	extension := strings.ToLower(filepath.Ext(name))
	texel := m.Layout()
	switch {
	case extension == ".ktx2":
		return nil
	case texel.Depth && texel.Stencil:
		return errors.New("the file cannot hold stencil beside depth")
	case extension == ".exr" && texel.Is64():
		return errors.New("OpenEXR cannot hold 64 bits")
	case extension == ".exr" && texel.Kind() == formats.SInt:
		return checkRange(m, -1<<24, 1<<24, "OpenEXR holds signed integers of 24 bits")
	case extension == ".exr", texel.Kind() == formats.UNorm, texel.Kind() == formats.SRGB:
		return nil
	case texel.Kind().IsInteger():
		return checkRange(m, 0, math.MaxUint16, "a PNG holds integers from 0 to 65535")
	}
	const rounded = 0.5 / 255
	return checkRange(m, -rounded, 1+rounded, "a PNG holds values from 0 to 1")
}

func checkRange(m *layout.Image, low, high float64, holds string) error {
	values := &reader{image: m, layout: m.Layout()}
	for part := range runs(m.Shape()) {
		texels, err := values.read(part)
		if err != nil {
			return err
		}
		for i, texel := range texels {
			least := min(texel[0], texel[1], texel[2], texel[3])
			most := max(texel[0], texel[1], texel[2], texel[3])
			if least < low || most > high || math.IsNaN(least) {
				p := locate(m.Shape(), part.level, part.first+i)
				return fmt.Errorf("%s, but the pixel at %s is %s", holds, p.place(), spell(texel))
			}
		}
	}
	return nil
}
