package render

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/raster"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// The colour attachments are followed by the one for depth and stencil.
const depthAttachment = maxColors

// A targetFormat is what a fragment program needs to know of a target.
//
// A tile's memory has a plane for each attachment, sample and word of a texel, in that order.
type targetFormat struct {
	formats [maxColors + 1]texture.Format // zero if unused
	samples int
}

// planeBytes is not a multiple of the page size, so that the planes of one pixel fall in different cache sets.
const planeBytes = 4*raster.TilePixels + 320

func (f *targetFormat) layout(attachment int) formats.Layout {
	layout, _ := formats.Lookup(uint32(f.formats[attachment]))
	return layout
}

// offset returns where an attachment starts in a tile. For the one after the last, that is the tile's size.
func (f *targetFormat) offset(attachment int) (bytes int) {
	for i, format := range f.formats[:attachment] {
		if format != 0 {
			bytes += f.layout(i).Words() * f.samples * planeBytes
		}
	}
	return bytes
}

// A target is a checked state.Target.
type target struct {
	format      targetFormat
	size        image.Point
	grid        raster.Grid
	tileBytes   int
	attachments []*attachment // those in use
	slots       [maxColors + 1]attachment
}

type attachment struct {
	layout         formats.Layout
	image, resolve *layout.Image // either may be nil
	offset         int           // in a tile
	// The pass starts with the bits of loaded from the image, and the others from clear.
	loaded   [4]uint32
	clear    clearValue
	resolver *resolveKernel
	untiler  *untileKernel
}

// A clearValue is an encoded texel.
type clearValue struct {
	format   uint32
	channels [4]uint64 // the bits of what it was encoded from
	words    [4]uint32
	row      []byte // a tile's width of texels
}

func (t *target) attach(from *state.Target) error {
	if len(from.Colors) > maxColors {
		return fmt.Errorf("the target has %d colour attachments; the limit is %d", len(from.Colors), maxColors)
	}
	t.format, t.attachments = targetFormat{}, t.attachments[:0]
	for i := range from.Colors {
		if err := t.attachColor(i, &from.Colors[i]); err != nil {
			return fmt.Errorf("colour attachment %d: %w", i, err)
		}
	}
	if err := t.attachDepth(&from.DepthStencil); err != nil {
		return fmt.Errorf("depth and stencil attachment: %w", err)
	}
	if err := t.measure(from); err != nil {
		return err
	}
	for i, format := range t.format.formats {
		if format != 0 {
			t.slots[i].offset = t.format.offset(i)
		}
	}
	t.grid, t.tileBytes = raster.GridOf(t.size), t.format.offset(len(t.slots))
	return nil
}

func (t *target) attachColor(index int, from *state.ColorAttachment) error {
	if from.Texture == nil {
		return nil
	}
	a, err := t.add(index, from.Texture, 0, from.Resolve)
	switch {
	case err != nil:
		return err
	case a.layout.Depth || a.layout.Stencil, a.layout.Is64():
		return fmt.Errorf("colours cannot be drawn into %s", a.layout.Name)
	case from.Load:
		a.loaded = [4]uint32{math.MaxUint32, math.MaxUint32, math.MaxUint32, math.MaxUint32}
	}
	a.clear.set(a.layout, from.Clear)
	return nil
}

func (t *target) attachDepth(from *state.DepthAttachment) error {
	if from.Texture == nil && from.Format == 0 {
		return nil
	}
	a, err := t.add(depthAttachment, from.Texture, from.Format, from.Resolve)
	switch {
	case err != nil:
		return err
	case !a.layout.Depth && !a.layout.Stencil:
		return fmt.Errorf("%s is not a depth or stencil format", a.layout.Name)
	case from.Texture == nil && (from.LoadDepth || from.LoadStencil):
		return errors.New("there is no texture to load")
	}
	for word := range a.layout.Words() {
		if from.LoadDepth && a.layout.Depth {
			a.loaded[word] |= a.layout.DepthAspect().Mask(word, 1)
		}
		if from.LoadStencil && a.layout.Stencil {
			a.loaded[word] |= a.layout.StencilAspect().Mask(word, 1)
		}
	}
	if a.layout.Depth {
		a.clear.set(a.layout, [4]float64{float64(from.ClearDepth), float64(from.ClearStencil)})
	} else {
		a.clear.set(a.layout, [4]float64{float64(from.ClearStencil)})
	}
	return nil
}

// add attaches a texture, or just a format. A view of one aspect attaches both, as in Vulkan.
func (t *target) add(index int, tex *texture.Texture, format texture.Format, resolve *texture.Texture) (*attachment, error) {
	a := &t.slots[index]
	*a = attachment{image: (*layout.Image)(tex), resolve: (*layout.Image)(resolve), clear: a.clear}
	t.attachments = append(t.attachments, a)
	if a.image != nil {
		format = texture.Format(a.image.Layout().Number)
	}
	var known bool
	if a.layout, known = formats.Lookup(uint32(format)); !known {
		return nil, fmt.Errorf("there is no format %d", uint32(format))
	}
	t.format.formats[index] = format
	if r := a.resolve; r != nil && (r.Layout().Number != a.layout.Number || r.Shape().Samples != 1) {
		return nil, fmt.Errorf("it must resolve into %s with one sample, not %s %v", a.layout.Name, r.Layout().Name, r.Shape())
	}
	return a, nil
}

// eachImage visits the textures that the pass writes.
func (t *target) eachImage(visit func(*layout.Image)) {
	for _, a := range t.attachments {
		for _, m := range [...]*layout.Image{a.image, a.resolve} {
			if m != nil {
				visit(m)
			}
		}
	}
}

// measure settles the size and the number of samples.
func (t *target) measure(from *state.Target) (err error) {
	var least image.Point
	most := 1
	t.eachImage(func(m *layout.Image) {
		s := m.Shape()
		least, most = image.Pt(min(s.Width, cmp.Or(least.X, s.Width)), min(s.Height, cmp.Or(least.Y, s.Height))), max(most, s.Samples)
	})
	t.size, t.format.samples = image.Pt(cmp.Or(from.Width, least.X), cmp.Or(from.Height, least.Y)), cmp.Or(from.Samples, most)
	switch samples := t.format.samples; {
	case t.size.X < 1 || t.size.Y < 1 || max(t.size.X, t.size.Y) > raster.MaxSize:
		return fmt.Errorf("the target is %dx%d; each side must be from 1 to %d pixels", t.size.X, t.size.Y, raster.MaxSize)
	case least.X > 0 && (t.size.X > least.X || t.size.Y > least.Y):
		return fmt.Errorf("the target is %dx%d, but its attachments cover only %dx%d", t.size.X, t.size.Y, least.X, least.Y)
	case raster.StandardPattern(samples).Samples != samples:
		return fmt.Errorf("the target has %d samples; it must have 1, 2, 4 or 8", samples)
	}
	t.eachImage(func(m *layout.Image) {
		if n := m.Shape().Samples; n != 1 && n != t.format.samples {
			err = fmt.Errorf("the target has %d samples, but one of its attachments has %d", t.format.samples, n)
		}
	})
	return err
}

// prepareKernels finds the kernels that store the attachments.
func (t *target) prepareKernels(engine interp.Engine) error {
	return errors.Join(t.prepareResolves(engine), t.prepareUntiling(engine))
}

func (t *target) detach() {
	for _, a := range t.attachments {
		a.image, a.resolve = nil, nil
	}
}

// set encodes a texel, by the folding of constants in the lane code that shaders' colours go through.
func (c *clearValue) set(layout formats.Layout, channels [4]float64) {
	var bits [4]uint64
	for i, x := range channels {
		bits[i] = math.Float64bits(x)
	}
	if c.format == layout.Number && c.channels == bits {
		return
	}
	*c = clearValue{format: layout.Number, channels: bits, row: c.row[:0]}
	if bits != [4]uint64{} {
		b := ir.NewBuilder()
		var values [4]ir.Value
		for i, x := range channels {
			values[i] = constantFor(b, layout.Channels[i].Kind, x)
		}
		for i, word := range layout.Encode(values) {
			c.words[i], _ = word.Constant()
		}
	}
	for i := range raster.TileWidth * layout.Bytes {
		at := i % layout.Bytes
		c.row = append(c.row, byte(c.words[at/4]>>(at%4*8)))
	}
}

func constantFor(b *ir.Builder, kind formats.Kind, x float64) ir.Value {
	switch {
	case x != x && kind.IsInteger():
		return ir.Value(b.Int(0))
	case x != x:
		return ir.Value(b.Uint(0x7fc00000))
	case kind == formats.UInt:
		return ir.Value(b.Uint(uint32(min(max(x, 0), math.MaxUint32))))
	case kind == formats.SInt:
		return ir.Value(b.Int(int32(min(max(x, math.MinInt32), math.MaxInt32))))
	}
	return ir.Value(b.Float(float32(x)))
}
