package pipeline

import (
	"cmp"
	"image"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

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
