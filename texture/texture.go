// Package texture holds the images that shaders sample and render to, and reads
// and writes them as files.
package texture

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spvrun/spvrun/internal/image/layout"
)

// Type says how a texture's texels are addressed.
type Type = layout.Type

// The types of texture. A cube's layers are its faces: +X, -X, +Y, -Y, +Z, -Z.
const (
	Type1D        = layout.Type1D
	Type2D        = layout.Type2D
	Type3D        = layout.Type3D
	TypeCube      = layout.TypeCube
	Type1DArray   = layout.Type1DArray
	Type2DArray   = layout.Type2DArray
	TypeCubeArray = layout.TypeCubeArray
)

// Shape is the size of a texture:
//
//	struct {
//		Type                    Type
//		Width, Height, Depth    int
//		Layers, Levels, Samples int
//	}
//
// Each face of a cube counts as a layer. In an argument, a zero field other
// than Width means 1 (6 for a cube's layers), and a zero Type is 2D, 3D or 2D
// array, as the sizes imply.
type Shape = layout.Shape

// Texture is an image with its levels, layers and samples, or a view of one.
// Any number of goroutines may read and sample it while nothing writes to it.
type Texture layout.Image

var errNoTexture = errors.New("the texture is nil or was not made by this package")

func (t *Texture) inner() *layout.Image { return (*layout.Image)(t) }

func outer(m *layout.Image, err error) (*Texture, error) {
	if err != nil {
		return nil, err
	}
	return (*Texture)(m), nil
}

// New returns a texture whose texels are all zero.
func New(format Format, shape Shape) (*Texture, error) {
	texel, err := format.checked()
	if err != nil {
		return nil, err
	}
	return outer(layout.New(texel, shape))
}

// Shape returns the texture's shape, with every field filled in.
func (t *Texture) Shape() Shape {
	if t == nil {
		return Shape{}
	}
	return t.inner().Shape()
}

// Format returns the format of the texels.
func (t *Texture) Format() Format {
	if t == nil {
		return 0
	}
	return Format(t.inner().Layout().Number)
}

func (t *Texture) String() string { return fmt.Sprintf("%v, %v", t.Shape(), t.Format()) }

func (t *Texture) check() error {
	if t.Format() == 0 {
		return errNoTexture
	}
	return nil
}

func (t *Texture) checkLevel(level int) error {
	if err := t.check(); err != nil {
		return err
	}
	levels := t.Shape().Levels
	if level < 0 || level >= levels {
		return fmt.Errorf("level %d is out of range: there are %d", level, levels)
	}
	return nil
}

// Bytes returns a copy of a level's texels, or nil if there is no such level.
// They are tightly packed: layer by layer, in each layer sample by sample, then
// slices, then rows from the top.
func (t *Texture) Bytes(level int) []byte {
	if t.checkLevel(level) != nil {
		return nil
	}
	return slices.Clone(t.inner().Level(level))
}

// SetBytes replaces a level's texels with a copy of data, laid out as in [Texture.Bytes].
func (t *Texture) SetBytes(level int, data []byte) error {
	if err := t.checkLevel(level); err != nil {
		return err
	}
	texels := t.inner().Level(level)
	if len(data) != len(texels) {
		return fmt.Errorf("level %d of %v takes %d bytes, not %d", level, t, len(texels), len(data))
	}
	return t.replace(level, data)
}
