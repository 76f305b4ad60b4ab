package layout

import (
	"errors"
	"fmt"
	"math/bits"
)

// Type says how texels are addressed. The values are those of VkImageViewType, plus one.
type Type uint8

// The types of image.
const (
	Type1D Type = iota + 1
	Type2D
	Type3D
	TypeCube
	Type1DArray
	Type2DArray
	TypeCubeArray
)

func (t Type) String() string {
	names := [...]string{"untyped", "1D", "2D", "3D", "cube", "1D array", "2D array", "cube array"}
	if int(t) < len(names) {
		return names[t]
	}
	return fmt.Sprintf("type %d", uint8(t))
}

// IsArray reports whether shaders address the image with a layer index.
func (t Type) IsArray() bool { return t >= Type1DArray }

// IsCube reports whether the image is a cube or an array of them.
func (t Type) IsCube() bool { return t == TypeCube || t == TypeCubeArray }

// Dimensions returns the number of axes of one layer: 2 for a cube's face.
func (t Type) Dimensions() int {
	switch t {
	case Type1D, Type1DArray:
		return 1
	case Type3D:
		return 3
	}
	return 2
}

// Limits on one image.
const (
	MaxExtent = 1 << 16           // texels along an axis
	MaxLevels = 17                // of the largest extent
	MaxLayers = 1 << 14           // faces included
	MaxBytes  = 1<<31 - 1 - 1<<10 // all levels together; lane code has 32-bit offsets
)

// Shape is the size of an image. Where a shape is an argument, a zero field
// means 1 (6 for a cube's layers), and a zero Type is inferred from the rest.
type Shape struct {
	Type                 Type
	Width, Height, Depth int
	Layers               int // each face of a cube is a layer
	Levels               int
	Samples              int
}

// Size returns the extent of a mip level.
func (s Shape) Size(level int) (width, height, depth int) {
	n := uint(level)
	return max(1, s.Width>>n), max(1, s.Height>>n), max(1, s.Depth>>n)
}

// MaxLevels returns the length of a full mip chain.
func (s Shape) MaxLevels() int { return bits.Len(uint(max(1, s.Width, s.Height, s.Depth))) }

func (s Shape) String() string {
	text := fmt.Sprint(s.Width)
	for _, n := range []int{s.Height, s.Depth}[:s.Type.Dimensions()-1] {
		text += fmt.Sprintf("x%d", n)
	}
	text += " " + s.Type.String()
	if s.Layers > 1 && s.Type != TypeCube {
		text += fmt.Sprintf(", %d layers", s.Layers)
	}
	if s.Levels > 1 {
		text += fmt.Sprintf(", %d levels", s.Levels)
	}
	if s.Samples > 1 {
		text += fmt.Sprintf(", %d samples", s.Samples)
	}
	return text
}

// LevelTexels returns the number of texels in all layers and samples of a level.
func LevelTexels(s Shape, level int) int {
	w, h, d := s.Size(level)
	return w * h * d * s.Layers * s.Samples
}

// Complete fills in a shape's defaults, and checks it against the rules and
// limits for texels of the given size.
func Complete(s Shape, texelBytes int) (Shape, error) {
	if s.Layers == 0 && s.Type.IsCube() {
		s.Layers = 6
	}
	for _, n := range []*int{&s.Height, &s.Depth, &s.Layers, &s.Levels, &s.Samples} {
		if *n == 0 {
			*n = 1
		}
	}
	if s.Type == 0 {
		s.Type = inferType(s)
	}
	err := checkRules(s)
	if err == nil {
		err = checkBytes(s, texelBytes)
	}
	if err != nil {
		return Shape{}, fmt.Errorf("image of %v: %w", s, err)
	}
	return s, nil
}

func inferType(s Shape) Type {
	switch {
	case s.Depth > 1:
		return Type3D
	case s.Layers > 1:
		return Type2DArray
	}
	return Type2D
}

func checkRules(s Shape) error {
	switch {
	case s.Type > TypeCubeArray:
		return errors.New("no such type")
	case min(s.Width, s.Height, s.Depth, s.Layers, s.Levels, s.Samples) < 1:
		return errors.New("sizes and counts must be positive")
	case max(s.Width, s.Height, s.Depth) > MaxExtent:
		return fmt.Errorf("larger than the limit of %d texels a side", MaxExtent)
	case s.Layers > MaxLayers:
		return fmt.Errorf("more than the limit of %d layers", MaxLayers)
	case s.Type.Dimensions() < 2 && s.Height > 1:
		return fmt.Errorf("its height must be 1, not %d", s.Height)
	case s.Type.Dimensions() < 3 && s.Depth > 1:
		return fmt.Errorf("its depth must be 1, not %d", s.Depth)
	case s.Type.IsCube() && s.Width != s.Height:
		return errors.New("a cube's faces must be square")
	case s.Type == TypeCube && s.Layers != 6, s.Type == TypeCubeArray && s.Layers%6 != 0:
		return fmt.Errorf("a cube takes 6 layers, but there are %d", s.Layers)
	case s.Type <= Type2D && s.Layers > 1:
		return errors.New("only an array has several layers")
	case s.Levels > s.MaxLevels():
		return fmt.Errorf("a full mip chain has only %d levels", s.MaxLevels())
	case s.Samples > 64 || s.Samples&(s.Samples-1) != 0:
		return errors.New("the number of samples must be a power of two, up to 64")
	case s.Samples > 1 && (s.Levels > 1 || s.Type != Type2D && s.Type != Type2DArray):
		return errors.New("a multisample image must be 2D, with one level")
	}
	return nil
}

// allTexels counts those of every level. A float cannot overflow, and is exact near the limit.
func allTexels(s Shape) (texels float64) {
	for level := range s.Levels {
		w, h, d := s.Size(level)
		texels += float64(float64(w) * float64(h) * float64(d))
	}
	return texels * float64(s.Layers*s.Samples)
}

func checkBytes(s Shape, texelBytes int) error {
	size := allTexels(s) * float64(texelBytes)
	if size > MaxBytes {
		return tooLarge(size)
	}
	return nil
}

func tooLarge(bytes float64) error {
	return fmt.Errorf("takes %.1f GiB, and the limit is just under 2 GiB (%d bytes)", bytes/(1<<30), MaxBytes)
}
