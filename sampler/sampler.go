// Package sampler describes how shaders filter textures. A [State] is Vulkan's VkSamplerCreateInfo,
// arranged so that its zero value is the usual choice.
package sampler

import (
	"errors"
	"fmt"
	"math"
)

// State is a sampler. The zero State filters linearly within and between mip levels, repeats the texture,
// uses every level, and tests less-or-equal when the shader compares depths.
//
// A pipeline is built once for each combination of modes. The numbers are data: changing one compiles nothing,
// except the first time that it leaves its default.
type State struct {
	// Mag applies where the level of detail is at most 0, and Min elsewhere. Mip chooses among levels.
	// Integer and stencil textures are never blended: they act as if all three were Nearest.
	Mag, Min, Mip Filter
	// Cubes ignore the wrap modes and filter across their edges, unless SeparateFaces is set.
	WrapU, WrapV, WrapW Wrap
	// Border is the red, green, blue and alpha outside a texture that wraps with ClampToBorder.
	// Integer textures see it rounded towards zero, and depth textures see its red.
	Border Color
	// Compare is used by shadow lookups only.
	Compare Compare
	// Bias is added to the level of detail. Its sum with the shader's bias is limited to ±MaxBias.
	Bias float32
	// MinLOD limits the level of detail from below, and MaxLOD from above if HasMaxLOD is set.
	MinLOD, MaxLOD float32
	HasMaxLOD      bool
	// Anisotropy is the most lookups averaged along a stretched footprint, up to MaxAnisotropy. 0 means 1.
	Anisotropy float32
	Reduction  Reduction
	// Unnormalized makes coordinates count texels of the first level, and not run from 0 to 1.
	Unnormalized bool
	// IntegerBorder, unless it is all zero, takes the place of Border for integer textures. It has all 32 bits.
	IntegerBorder [4]int32
	// SeparateFaces filters each face of a cube as a 2D texture of its own, as OpenGL does by default.
	SeparateFaces bool
}

// Limits on a State.
const (
	MaxBias       = 16
	MaxAnisotropy = 16
)

// Color is red, green, blue and alpha.
type Color [4]float32

// Filter is a way to choose among neighbouring texels or levels.
type Filter uint8

// The filters.
const (
	Linear Filter = iota
	Nearest
)

// Wrap is what lies outside a texture.
type Wrap uint8

// The wrap modes, named as in VkSamplerAddressMode.
const (
	Repeat Wrap = iota
	MirroredRepeat
	ClampToEdge
	ClampToBorder
	MirrorClampToEdge
)

// Compare is the test of a shadow lookup: Less passes if the shader's reference is less than the texel.
type Compare uint8

// The comparisons.
const (
	LessEqual Compare = iota
	Less
	Equal
	NotEqual
	Greater
	GreaterEqual
	Never
	Always
)

// Reduction is how the texels of a footprint become one result.
type Reduction uint8

// The reductions. Minimum and Maximum work on each channel, over the texels whose weight is not zero.
const (
	WeightedAverage Reduction = iota
	Minimum
	Maximum
)

var (
	filterNames    = []string{"linear", "nearest"}
	wrapNames      = []string{"repeat", "mirror", "clamp", "border", "mirror-clamp"}
	compareNames   = []string{"less-equal", "less", "equal", "not-equal", "greater", "greater-equal", "never", "always"}
	reductionNames = []string{"average", "min", "max"}
)

func nameOf[T ~uint8](names []string, v T) string {
	if int(v) < len(names) {
		return names[v]
	}
	return fmt.Sprint(uint8(v))
}

func (f Filter) String() string    { return nameOf(filterNames, f) }
func (w Wrap) String() string      { return nameOf(wrapNames, w) }
func (c Compare) String() string   { return nameOf(compareNames, c) }
func (r Reduction) String() string { return nameOf(reductionNames, r) }

// Validate returns an error that names the first field with a value that no sampler can have.
func (s State) Validate() error {
	switch {
	case max(s.Mag, s.Min, s.Mip) > Nearest:
		return fmt.Errorf("there is no filter %v", max(s.Mag, s.Min, s.Mip))
	case max(s.WrapU, s.WrapV, s.WrapW) > MirrorClampToEdge:
		return fmt.Errorf("there is no wrap mode %v", max(s.WrapU, s.WrapV, s.WrapW))
	case s.Compare > Always:
		return fmt.Errorf("there is no comparison %v", s.Compare)
	case s.Reduction > Maximum:
		return fmt.Errorf("there is no reduction %v", s.Reduction)
	case !(s.Bias >= -MaxBias && s.Bias <= MaxBias):
		return fmt.Errorf("bias must be from %d to %d, not %g", -MaxBias, MaxBias, s.Bias)
	case math.IsNaN(float64(s.MinLOD)) || math.IsNaN(float64(s.MaxLOD)):
		return errors.New("minlod and maxlod must be numbers, not NaN")
	case s.MaxLOD != 0 && !s.HasMaxLOD:
		return fmt.Errorf("MaxLOD is %g, but has no effect unless HasMaxLOD is set", s.MaxLOD)
	case s.HasMaxLOD && s.MaxLOD < s.MinLOD:
		return fmt.Errorf("maxlod %g is less than minlod %g", s.MaxLOD, s.MinLOD)
	case s.Anisotropy != 0 && !(s.Anisotropy >= 1 && s.Anisotropy <= MaxAnisotropy):
		return fmt.Errorf("aniso must be from 1 to %d, not %g", MaxAnisotropy, s.Anisotropy)
	}
	return nil
}
