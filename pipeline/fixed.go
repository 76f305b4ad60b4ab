package pipeline

import (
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
