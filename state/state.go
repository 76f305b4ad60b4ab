// Package state describes the fixed-function parts of a graphics pipeline.
//
// Everything means what it does in Vulkan. Zero values draw filled triangles over the whole target, with
// no culling, no depth or stencil test and no blending.
package state

import (
	"image"

	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

// Fixed is the state that is compiled into a pipeline.
type Fixed struct {
	// VertexBuffers lays out the buffers that a draw gives, in the same order.
	VertexBuffers []VertexBuffer
	Topology      Topology
	// PrimitiveRestart makes an index of all ones start a new strip, fan or list.
	PrimitiveRestart bool
	// PatchVertices is how many vertices each of the Patches has, from 1 to 32.
	PatchVertices int
	// DomainLowerLeft turns tessellated triangles the other way, as in OpenGL.
	DomainLowerLeft bool

	// Discard drops primitives before they are rasterized, for draws that are made for their feedback or stores.
	Discard bool
	// ProvokingLast takes flat inputs from a primitive's last vertex, as OpenGL does.
	ProvokingLast bool
	LineMode      LineMode
	// Stippled draws lines with the Stipple of [Dynamic].
	Stippled bool
	Cull     Cull
	// Clockwise makes clockwise triangles the front faces.
	Clockwise   bool
	PolygonMode PolygonMode
	// DepthClamp clamps depth to the viewport's range, in place of clipping at the near and far planes.
	DepthClamp bool
	// DepthClip, if set, says whether to clip at those planes, whatever DepthClamp is.
	DepthClip *bool
	// NegativeOneToOne puts the near plane at z = -w, as OpenGL does.
	NegativeOneToOne bool
	// DepthUnrestricted lets depths outside 0 to 1 reach a floating-point attachment.
	DepthUnrestricted bool

	// SampleShading runs the fragment shader for each sample, even if it does not ask for that.
	SampleShading bool
	// SkipSamples has a bit for each sample that is never covered: the complement of Vulkan's sample mask.
	SkipSamples     uint32
	AlphaToCoverage bool
	AlphaToOne      bool

	Depth   Depth
	Stencil Stencil
	// Blend has an element for each colour attachment. Attachments past its end are overwritten.
	Blend []Blend
	// Logic, if set, replaces blending. Attachments of float and sRGB formats are then overwritten.
	Logic *LogicOp
}

// Dynamic is the state that can change from draw to draw without compiling anything.
type Dynamic struct {
	Viewport Viewport
	// Scissor limits drawing to a rectangle, as in new(image.Rect(0, 0, 8, 8)). Leaving it out sets no limit.
	Scissor *image.Rectangle
	// LineWidth is in pixels. Zero means 1.
	LineWidth      float32
	Stipple        Stipple
	DepthBias      DepthBias
	BlendConstants [4]float32
	// FrontReference and BackReference are the stencil references.
	FrontReference, BackReference uint8
	// MinDepthBound and MaxDepthBound are used if Depth.Bounds is set.
	MinDepthBound, MaxDepthBound float32
}

// Viewport maps clip space to pixels and depths. The zero Viewport is the whole target, with depths from
// 0 to 1; in any other, every field counts. A negative Height turns the picture upside down.
type Viewport struct {
	X, Y, Width, Height float32
	MinDepth, MaxDepth  float32
}

// VertexBuffer lays out one buffer of vertex attributes.
type VertexBuffer struct {
	// Stride is the distance in bytes between elements. With zero, every vertex reads the first.
	Stride int
	// PerInstance steps through the buffer by instance, and not by vertex.
	PerInstance bool
	// Divisor is how many instances share an element. Zero means 1.
	Divisor    uint32
	Attributes []Attribute
}

// Attribute feeds one input location of the vertex shader. A 64-bit format of three or four channels feeds two.
type Attribute struct {
	Location int
	Format   texture.Format
	Offset   int // in bytes, from the start of an element
}

// Topology is the way vertices form primitives.
type Topology uint8

// The topologies. Without a geometry stage, adjacent vertices are skipped.
const (
	Triangles Topology = iota
	TriangleStrip
	TriangleFan
	Points
	Lines
	LineStrip
	LinesWithAdjacency
	LineStripWithAdjacency
	TrianglesWithAdjacency
	TriangleStripWithAdjacency
	// Patches is the topology for tessellation.
	Patches
)

// IndexType is the size of the elements of an index buffer, which are little-endian.
type IndexType uint8

// The index types.
const (
	Index32 IndexType = iota
	Index16
	Index8
)

// Size returns the bytes in one index.
func (t IndexType) Size() int { return 4 >> t }

// Cull says which triangles are dropped.
type Cull uint8

// The cull modes.
const (
	CullNone Cull = iota
	CullFront
	CullBack
	CullAll
)

// PolygonMode says how a triangle is drawn.
type PolygonMode uint8

// The polygon modes: the inside, the edges as lines, or the vertices as points.
const (
	Fill PolygonMode = iota
	Wireframe
	Corners
)

// LineMode says which pixels a line covers.
type LineMode uint8

// The line modes: a rectangle, one pixel in each column or row, or a rectangle whose alpha fades at its sides.
const (
	RectangularLines LineMode = iota
	BresenhamLines
	SmoothLines
)

// A Stipple draws a line's pixels in runs of Factor, one run for each bit of Pattern from the lowest.
type Stipple struct{ Factor, Pattern uint16 }

// Compare is a test of a fragment's value against the attachment's: Less passes if the fragment's is less.
type Compare = sampler.Compare

// The comparisons.
const (
	LessEqual    = sampler.LessEqual
	Less         = sampler.Less
	Equal        = sampler.Equal
	NotEqual     = sampler.NotEqual
	Greater      = sampler.Greater
	GreaterEqual = sampler.GreaterEqual
	Never        = sampler.Never
	Always       = sampler.Always
)

// Depth is the depth test.
type Depth struct {
	Test    bool
	Write   bool // has no effect without Test
	Compare Compare
	// Bounds drops samples where the attachment's depth is outside the bounds in [Dynamic].
	Bounds bool
}

// DepthBias is added to the depth of triangles: Constant times the smallest step of the depth format,
// plus Slope times the triangle's depth slope, limited by Clamp unless that is zero.
type DepthBias struct{ Constant, Slope, Clamp float32 }

// Stencil is the stencil test. Points and lines use Front.
type Stencil struct {
	Test        bool
	Front, Back StencilFace
}

// StencilFace is the stencil test for triangles that face one way.
type StencilFace struct {
	Compare               Compare
	Fail, DepthFail, Pass StencilOp
	// IgnoreBits are left out of the comparison, and KeepBits are never written: the complements of
	// Vulkan's compare mask and write mask.
	IgnoreBits, KeepBits uint8
}

// StencilOp is a change to a stencil value. The values are those of VkStencilOp.
type StencilOp uint8

// The stencil operations.
const (
	Keep StencilOp = iota
	SetZero
	Replace
	IncrementClamp
	DecrementClamp
	Invert
	IncrementWrap
	DecrementWrap
)
