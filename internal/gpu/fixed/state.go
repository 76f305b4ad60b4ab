// Package fixed describes the fixed-function state of a draw, with Vulkan's meaning and no defaults.
//
// It does not tell a pipeline's state from dynamic state: a draw gives all of it, and the engine finds or builds
// the programs that it calls for. Enumerations have Vulkan's values, except for [sampler.Compare].
package fixed

import (
	"image"
	"slices"

	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/sampler"
)

// Limits.
const (
	MaxColors    = 8
	MaxViewports = raster.MaxViewports
)

// State is the switches and modes of a draw. It is comparable.
type State struct {
	Topology Topology
	// Restart makes an index of all ones start a new strip, fan or list.
	Restart bool
	// PatchVertices is the size of the Patches. DomainLowerLeft turns tessellated triangles the other way, as in
	// OpenGL.
	PatchVertices   uint8
	DomainLowerLeft bool
	// RasterizedStream is the one of a geometry shader's streams that goes on to the rasterizer.
	RasterizedStream uint8

	Cull raster.Cull
	// Clockwise makes clockwise triangles the front faces.
	Clockwise bool
	// DepthUnrestricted lets depths outside 0 to 1 reach a floating-point attachment.
	DepthUnrestricted bool
	// Samples counts only in a pass that has no attachments.
	Samples uint8

	Raster Raster
	Output Output
}

// Raster is the state of clipping and rasterization that selects programs.
type Raster struct {
	// Discard drops all primitives before they are rasterized.
	Discard     bool
	PolygonMode raster.PolygonMode
	// DepthClip clips at the near and far planes. DepthClamp clamps depth to the viewport's range.
	DepthClip, DepthClamp bool
	// NegativeOneToOne puts the near plane at z = -w, as OpenGL does.
	NegativeOneToOne bool
	// ProvokingLast takes flat inputs from a primitive's last vertex.
	ProvokingLast bool
	LineMode      raster.LineMode
	Stippled      bool
}

// Output is the state of the operations on fragments.
type Output struct {
	// SampleMask has a bit for each sample that may be covered.
	SampleMask uint8
	// SampleShading runs the fragment shader for each sample, even if it does not ask for that.
	SampleShading               bool
	AlphaToCoverage, AlphaToOne bool

	Depth   Depth
	Stencil Stencil

	// Logic replaces blending by LogicOp. Float and sRGB attachments then take colours as they are.
	Logic     bool
	LogicOp   LogicOp
	Blend     [MaxColors]Blend
	Locations Locations
}

// Depth is the depth test and the depth bounds test.
type Depth struct {
	Test, Write, Bounds bool
	Compare             sampler.Compare
}

// Stencil is the stencil test. Points and lines use Front.
type Stencil struct {
	Test        bool
	Front, Back StencilFace
}

// StencilFace is the stencil test for triangles that face one way.
type StencilFace struct {
	Compare               sampler.Compare
	Fail, DepthFail, Pass StencilOp
}

// StencilOp is a VkStencilOp.
type StencilOp uint8

// The stencil operations.
const (
	StencilKeep StencilOp = iota
	StencilZero
	StencilReplace
	StencilIncrementClamp
	StencilDecrementClamp
	StencilInvert
	StencilIncrementWrap
	StencilDecrementWrap
)

// Dynamic is the numbers of a draw. Programs read them as they run, so changing them compiles nothing.
type Dynamic struct {
	// Views has one element, or one for each value of the ViewportIndex built-in.
	Views     []View
	LineWidth float32
	Stipple   raster.Stipple
	// DepthBias is zero if it is not enabled.
	DepthBias                    raster.DepthBias
	MinDepthBound, MaxDepthBound float32
	BlendConstants               [4]float32
	Front, Back                  StencilValues
}

// Equal reports whether draws cannot tell d from other.
func (d *Dynamic) Equal(other *Dynamic) bool {
	return slices.Equal(d.Views, other.Views) &&
		d.LineWidth == other.LineWidth && d.Stipple == other.Stipple && d.DepthBias == other.DepthBias &&
		d.MinDepthBound == other.MinDepthBound && d.MaxDepthBound == other.MaxDepthBound &&
		d.BlendConstants == other.BlendConstants && d.Front == other.Front && d.Back == other.Back
}

// UsableLineWidth returns the line width within its limits.
func (d *Dynamic) UsableLineWidth() float32 {
	if d.LineWidth > 0 {
		return min(d.LineWidth, raster.MaxWidth)
	}
	return 1
}

// A View is a viewport and its scissor rectangle.
type View struct {
	Viewport raster.Viewport
	Scissor  image.Rectangle
}

// StencilValues are the numbers of the stencil test for triangles that face one way.
type StencilValues struct{ Reference, CompareMask, WriteMask uint8 }
