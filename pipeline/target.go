package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
)

// fillTarget turns a target into the engine's, and fills in its defaults. It reuses the memory of to.
// With isLayered, the default is every layer that the textures have.
func fillTarget(to *gpu.Target, from *state.Target, isLayered bool) error {
	*to = gpu.Target{Colors: to.Colors[:0], ViewMask: from.Views}
	for _, color := range from.Colors {
		to.Colors = append(to.Colors, colorAttachmentOf(color))
	}
	depth := &from.DepthStencil
	if depth.Texture == nil && depth.Format != 0 && (depth.LoadDepth || depth.LoadStencil) {
		return errors.New("depth and stencil attachment: there is no texture to load")
	}
	to.DepthStencil = depthAttachmentOf(depth)

	isWritable := true
	eachImage(to, func(m *layout.Image) { isWritable = isWritable && !m.HasDerivedPlanes() })
	if !isWritable {
		return errors.New("an attachment's texture is for sampling only")
	}

	least := leastShape(to)
	width, height := cmp.Or(from.Width, least.Width), cmp.Or(from.Height, least.Height)
	switch {
	case width < 1 || height < 1 || max(width, height) > raster.MaxSize:
		return fmt.Errorf("the target is %dx%d; each side must be from 1 to %d pixels", width, height, raster.MaxSize)
	case least.Width > 0 && (width > least.Width || height > least.Height):
		return fmt.Errorf("the target is %dx%d, but its attachments cover only %dx%d",
			width, height, least.Width, least.Height)
	}
	to.Area = image.Rect(0, 0, width, height)
	to.Samples = cmp.Or(from.Samples, least.Samples)
	to.Layers = cmp.Or(from.Layers, 1)
	if isLayered {
		to.Layers = cmp.Or(from.Layers, least.Layers, 1)
	}
	return nil
}

// eachImage visits the images that a target writes.
func eachImage(t *gpu.Target, visit func(*layout.Image)) {
	visitBoth := func(a *gpu.Attachment) {
		for _, m := range [...]*layout.Image{a.Image, a.Resolve} {
			if m != nil && m.Layout().Number != 0 {
				visit(m)
			}
		}
	}
	for i := range t.Colors {
		visitBoth(&t.Colors[i])
	}
	visitBoth(&t.DepthStencil)
}

// leastShape returns the size and layers that all images have, which are 0 if there are none, and the most samples.
func leastShape(t *gpu.Target) layout.Shape {
	least := layout.Shape{Samples: 1}
	eachImage(t, func(m *layout.Image) {
		s := m.Shape()
		least.Width = min(s.Width, cmp.Or(least.Width, s.Width))
		least.Height = min(s.Height, cmp.Or(least.Height, s.Height))
		least.Layers = min(s.Layers*s.Depth, cmp.Or(least.Layers, s.Layers*s.Depth))
		least.Samples = max(least.Samples, s.Samples)
	})
	return least
}

func colorAttachmentOf(from state.ColorAttachment) gpu.Attachment {
	if from.Texture == nil {
		return gpu.Attachment{}
	}
	a := gpu.Attachment{
		Image: (*layout.Image)(from.Texture), Store: true, Resolve: (*layout.Image)(from.Resolve),
		Resolves: formats.ColorAspect,
	}
	if !from.Load {
		a.Clear = formats.ColorAspect
	}
	for i, x := range from.Clear {
		a.Value.Color[i] = channelBits(a.Image.Layout().Channels[i].Kind, x)
	}
	return a
}

// channelBits returns the word that a shader would write for a number.
func channelBits(kind formats.Kind, x float64) uint32 {
	const quietNaN = 0x7fc00000
	switch {
	case math.IsNaN(x) && kind.IsInteger():
		return 0
	case math.IsNaN(x):
		return quietNaN
	case kind == formats.UInt:
		return uint32(min(max(x, 0), math.MaxUint32))
	case kind == formats.SInt:
		return uint32(int32(min(max(x, math.MinInt32), math.MaxInt32)))
	}
	return math.Float32bits(float32(x))
}

func depthAttachmentOf(from *state.DepthAttachment) gpu.Attachment {
	if from.Texture == nil && from.Format == 0 {
		return gpu.Attachment{}
	}
	a := gpu.Attachment{
		Image: (*layout.Image)(from.Texture), Format: uint32(from.Format), Store: true,
		Resolve: (*layout.Image)(from.Resolve), Resolves: formats.DepthAspect | formats.StencilAspect,
		Value: gpu.ClearValue{
			Depth:   math.Float32frombits(channelBits(formats.SFloat, float64(from.ClearDepth))),
			Stencil: from.ClearStencil,
		},
	}
	if !from.LoadDepth {
		a.Clear |= formats.DepthAspect
	}
	if !from.LoadStencil {
		a.Clear |= formats.StencilAspect
	}
	return a
}
