package pass

import (
	"errors"
	"fmt"
	"image"
	"math/bits"

	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/stage"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/raster"
)

// MaxLayers is how many layers a pass can draw into.
const MaxLayers = layout.MaxLayers

// A Target is what a pass draws into, as in VkRenderingInfo.
type Target struct {
	// Area is the pixels that the pass may touch.
	Area image.Rectangle
	// ViewMask, if not zero, repeats each draw in the layer of each of its bits. Layers is then not used.
	Layers   int
	ViewMask uint32
	// Samples is 1, 2, 4 or 8. With no attachments it may be 0, which leaves it to each draw.
	Samples int
	// Colors has the attachment for each output location.
	Colors       []Attachment
	DepthStencil Attachment
	// Engine runs the code that loads, stores and resolves.
	Engine interp.Engine
}

// An Attachment is one image of a pass. The zero Attachment is unused.
type Attachment struct {
	// Image is a view, of which the first level is used, with all aspects. One with one sample may be attached to
	// a pass of more: the pass then keeps the samples to itself, and resolves them into the image.
	Image *layout.Image
	// Format, with no Image, makes an attachment that lasts for the pass alone.
	Format uint32
	// Clear has the aspects that start as Value. The others are loaded.
	Clear formats.Aspects
	Value ClearValue
	// Store keeps the result. Without it, the image may or may not be written.
	Store bool
	// Resolve, if set, gets the Resolves aspects: the mean of each pixel's samples, or sample 0 of integers,
	// depth and stencil.
	Resolve  *layout.Image
	Resolves formats.Aspects
}

// A target is a checked Target.
type target struct {
	format          stage.TileFormat
	area            image.Rectangle
	viewMask        uint32
	layers          int
	engine          interp.Engine
	grid            raster.Grid
	tiles           image.Rectangle // the columns and rows that the area touches
	tileBytes       int
	attachments     []*attachment // those in use
	slots           [stage.NumAttachments]attachment
	takesAnySamples bool
	// changesAllTiles is set if images change even where nothing is drawn.
	changesAllTiles bool
}

type attachment struct {
	Attachment
	number int
	layout formats.Layout
	offset int // in a tile
	// loaded masks the bits of a texel that start from the image. The others start from the clear value.
	loaded texel
	clear  clearRow

	resolver *resolveKernel
	movers   movers
}

func (a *attachment) loads() bool { return a.loaded != texel{} }

func (a *attachment) clears() bool { return a.Clear&a.layout.Aspects() != 0 }

func usableSamples(n int) int { return raster.StandardPattern(n).Samples }

func (t *target) attach(from *Target) error {
	if len(from.Colors) > fixed.MaxColors {
		return fmt.Errorf("the target has %d colour attachments; the limit is %d", len(from.Colors), fixed.MaxColors)
	}
	t.format, t.attachments = stage.TileFormat{Samples: from.Samples}, t.attachments[:0]
	t.area, t.viewMask, t.layers, t.engine = from.Area, from.ViewMask, from.Layers, from.Engine
	if t.viewMask != 0 {
		t.layers = bits.Len32(t.viewMask)
	}
	if err := t.checkSize(); err != nil {
		return err
	}
	t.takesAnySamples, t.changesAllTiles = from.Samples == 0, false
	for i := range from.Colors {
		if err := t.add(i, &from.Colors[i]); err != nil {
			return fmt.Errorf("colour attachment %d: %w", i, err)
		}
	}
	if err := t.add(stage.DepthStencil, &from.DepthStencil); err != nil {
		return fmt.Errorf("depth and stencil attachment: %w", err)
	}
	t.grid, t.tiles = raster.GridOf(t.area.Max, t.layers), image.Rectangle{}
	if !t.area.Empty() {
		t.tiles = raster.TilesOf(t.area)
	}
	if len(t.attachments) == 0 { // tiles hold nothing, so all layers can share those of one
		t.grid.Layers = 1
	}
	t.tileBytes = t.format.Offset(stage.NumAttachments)
	return nil
}

func (t *target) checkSize() error {
	samples := t.format.Samples
	switch {
	case min(t.area.Min.X, t.area.Min.Y, t.area.Dx(), t.area.Dy()) < 0 ||
		max(t.area.Max.X, t.area.Max.Y) > raster.MaxSize:
		return fmt.Errorf("the target's area is %v; it must lie within 0 to %d pixels", t.area, raster.MaxSize)
	case t.layers < 1 || t.layers > MaxLayers:
		return fmt.Errorf("the target has %d layers; it must have from 1 to %d", t.layers, MaxLayers)
	case samples != 0 && usableSamples(samples) != samples:
		return fmt.Errorf("the target has %d samples; it must have 1, 2, 4 or 8", samples)
	}
	return nil
}

func (t *target) add(number int, from *Attachment) error {
	if from.Image == nil && from.Format == 0 {
		return nil
	}
	a := &t.slots[number]
	*a = attachment{Attachment: *from, number: number, clear: a.clear, offset: t.format.Offset(number)}
	t.attachments = append(t.attachments, a)
	if a.Image != nil {
		a.Format = a.Image.Layout().Number
	}
	var known bool
	if a.layout, known = formats.Lookup(a.Format); !known {
		return fmt.Errorf("there is no format %d that can be drawn into", a.Format)
	}
	t.format.Formats[number] = a.Format
	if err := t.check(a); err != nil {
		return err
	}
	if a.Image != nil {
		a.loaded = aspectMask(a.layout, a.layout.Aspects()&^a.Clear)
	}
	a.clear.set(a.layout, a.Value)
	t.changesAllTiles = t.changesAllTiles || a.Resolve != nil || a.Image != nil && a.clears()
	return nil
}

func (t *target) check(a *attachment) error {
	isDepthStencil := a.layout.Depth || a.layout.Stencil
	switch {
	case a.number == stage.DepthStencil && !isDepthStencil:
		return fmt.Errorf("%s is not a depth or stencil format", a.layout.Name)
	case a.number != stage.DepthStencil && (isDepthStencil || a.layout.Is64()):
		return fmt.Errorf("colours cannot be drawn into %s", a.layout.Name)
	case t.format.Samples == 0:
		return errors.New("the target does not say how many samples it has")
	case a.Resolve != nil && !a.canResolve():
		return fmt.Errorf("it must resolve into %s with one sample, not %s %v",
			a.layout.Name, a.Resolve.Layout().Name, a.Resolve.Shape())
	}
	for _, m := range [...]*layout.Image{a.Image, a.Resolve} {
		if m == nil {
			continue
		}
		s := m.Shape()
		switch {
		case s.Samples != 1 && s.Samples != t.format.Samples:
			return fmt.Errorf("the target has %d samples, but its image has %d", t.format.Samples, s.Samples)
		case t.area.Max.X > s.Width || t.area.Max.Y > s.Height || t.layers > s.Layers*s.Depth:
			return fmt.Errorf("the target is %dx%d with %d layers, but its image is %v",
				t.area.Max.X, t.area.Max.Y, t.layers, s)
		}
	}
	return nil
}

// canResolve reports whether the resolve image has the attachment's format, or at least the aspects that it gets.
func (a *attachment) canResolve() bool {
	to, _ := formats.Lookup(a.Resolve.Layout().Number)
	if a.Resolve.Shape().Samples != 1 || a.number != stage.DepthStencil {
		return a.Resolve.Shape().Samples == 1 && to.Number == a.Format
	}
	sameDepth := to.Depth && to.Channels[0].Bits == a.layout.Channels[0].Bits
	resolves := a.Resolves & a.layout.Aspects()
	return (sameDepth || resolves&formats.DepthAspect == 0) && (to.Stencil || resolves&formats.StencilAspect == 0)
}

func (t *target) hasLayer(layer int) bool {
	return t.viewMask == 0 || len(t.attachments) == 0 || t.viewMask>>layer&1 != 0
}

// layerOf returns the layer of the grid that primitives go to, and whether the target has it.
// A target of one layer takes them all: Vulkan leaves that open, and OpenGL on top of it needs it.
func (t *target) layerOf(to stage.Destination) (layer int, exists bool) {
	layer = to.Layer
	if t.viewMask != 0 {
		layer = to.ViewIndex
	}
	return min(max(layer, 0), t.grid.Layers-1), t.layers == 1 || layer >= 0 && layer < t.layers
}

// prepareKernels finds the kernels that load, store and resolve the attachments.
func (t *target) prepareKernels() error { return errors.Join(t.prepareResolves(), t.prepareMovers()) }

func (t *target) detach() {
	for _, a := range t.attachments {
		a.Image, a.Resolve = nil, nil
	}
}
