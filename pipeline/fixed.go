package pipeline

import (
	"cmp"
	"image"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// The functions here turn package state, whose zero values are defaults, into the engine's state, which has none.

var topologies = [...]fixed.Topology{
	state.Triangles:                  fixed.Triangles,
	state.TriangleStrip:              fixed.TriangleStrip,
	state.TriangleFan:                fixed.TriangleFan,
	state.Points:                     fixed.Points,
	state.Lines:                      fixed.Lines,
	state.LineStrip:                  fixed.LineStrip,
	state.LinesWithAdjacency:         fixed.LinesWithAdjacency,
	state.LineStripWithAdjacency:     fixed.LineStripWithAdjacency,
	state.TrianglesWithAdjacency:     fixed.TrianglesWithAdjacency,
	state.TriangleStripWithAdjacency: fixed.TriangleStripWithAdjacency,
	state.Patches:                    fixed.Patches,
}

func stateOf(s *state.Fixed) *fixed.State {
	output := fixed.Output{
		SampleMask: ^uint8(s.SkipSamples), SampleShading: s.SampleShading,
		AlphaToCoverage: s.AlphaToCoverage, AlphaToOne: s.AlphaToOne,
		Depth: fixed.Depth{
			Test:    s.Depth.Test,
			Write:   s.Depth.Write,
			Bounds:  s.Depth.Bounds,
			Compare: s.Depth.Compare,
		},
		Stencil: fixed.Stencil{
			Test:  s.Stencil.Test,
			Front: stencilFaceOf(s.Stencil.Front),
			Back:  stencilFaceOf(s.Stencil.Back),
		},
	}
	for i := range output.Blend {
		var blend state.Blend
		if i < len(s.Blend) {
			blend = s.Blend[i]
		}
		output.Blend[i] = fixed.Blend{
			Enable: blend.Enable, Color: equationOf(blend.Color), Alpha: equationOf(blend.Alpha),
			WriteMask: uint8(state.AllChannels &^ blend.Keep),
		}
	}
	if s.Logic != nil {
		output.Logic, output.LogicOp = true, fixed.LogicOp(*s.Logic)
	}
	depthClip := !s.DepthClamp
	if s.DepthClip != nil {
		depthClip = *s.DepthClip
	}
	return &fixed.State{
		DomainLowerLeft: s.DomainLowerLeft, DepthUnrestricted: s.DepthUnrestricted,
		Topology: topologies[s.Topology], Restart: s.PrimitiveRestart, PatchVertices: uint8(s.PatchVertices),
		Cull: raster.Cull(s.Cull), Clockwise: s.Clockwise, Output: output,
		Raster: fixed.Raster{
			Discard: s.Discard, PolygonMode: raster.PolygonMode(s.PolygonMode),
			DepthClip: depthClip, DepthClamp: s.DepthClamp, NegativeOneToOne: s.NegativeOneToOne,
			ProvokingLast: s.ProvokingLast, LineMode: raster.RectangularLines + raster.LineMode(s.LineMode),
			Stippled: s.Stippled,
		},
	}
}

func stencilFaceOf(f state.StencilFace) fixed.StencilFace {
	return fixed.StencilFace{
		Compare: f.Compare, Fail: fixed.StencilOp(f.Fail), DepthFail: fixed.StencilOp(f.DepthFail),
		Pass: fixed.StencilOp(f.Pass),
	}
}

func equationOf(e state.Equation) fixed.Equation {
	return fixed.Equation{Src: fixed.Factor(e.Src), Dst: fixed.Factor(e.Dst), Op: fixed.BlendOp(e.Op)}
}

func vertexInputOf(buffers []state.VertexBuffer) *fixed.VertexInput {
	var attributes []fixed.Attribute
	for i, buffer := range buffers {
		for _, a := range buffer.Attributes {
			attributes = append(attributes, fixed.Attribute{
				Location: a.Location, Format: uint32(a.Format), Buffer: i, Offset: a.Offset,
				PerInstance: buffer.PerInstance, Divisor: max(buffer.Divisor, 1),
			})
		}
	}
	return fixed.NewVertexInput(attributes)
}

// A dynamicKey is all that a draw's numbers come from. Unlike state.Dynamic, it holds no pointer.
type dynamicKey struct {
	state.Dynamic
	scissor     image.Rectangle
	front, back fixed.StencilValues
}

var noScissor = image.Rect(0, 0, raster.MaxSize, raster.MaxSize)

func dynamicKeyOf(d *state.Dynamic, stencil *state.Stencil) dynamicKey {
	key := dynamicKey{
		Dynamic: *d, scissor: noScissor,
		front: fixed.StencilValues{
			Reference:   d.FrontReference,
			CompareMask: ^stencil.Front.IgnoreBits,
			WriteMask:   ^stencil.Front.KeepBits,
		},
		back: fixed.StencilValues{
			Reference:   d.BackReference,
			CompareMask: ^stencil.Back.IgnoreBits,
			WriteMask:   ^stencil.Back.KeepBits,
		},
	}
	if d.Scissor != nil {
		key.scissor, key.Scissor = *d.Scissor, nil
	}
	return key
}

// A dynamic is the numbers of some draws.
type dynamic struct {
	fixed.Dynamic
	view [1]fixed.View
	// fillsTarget is set if the viewport was left out.
	fillsTarget bool
}

func newDynamic(key *dynamicKey) *dynamic {
	d := &dynamic{fillsTarget: key.Viewport == state.Viewport{}}
	d.view[0] = fixed.View{Viewport: raster.Viewport(key.Viewport), Scissor: key.scissor}
	d.Dynamic = fixed.Dynamic{
		Views: d.view[:], LineWidth: cmp.Or(key.LineWidth, 1), DepthBias: raster.DepthBias(key.DepthBias),
		MinDepthBound: key.MinDepthBound, MaxDepthBound: key.MaxDepthBound, BlendConstants: key.BlendConstants,
		Stipple: raster.Stipple(key.Stipple), Front: key.front, Back: key.back,
	}
	return d
}

func (d *dynamic) fitTarget(size image.Point) {
	if d.fillsTarget {
		d.view[0].Viewport = raster.Viewport{Width: float32(size.X), Height: float32(size.Y), MaxDepth: 1}
	}
}
