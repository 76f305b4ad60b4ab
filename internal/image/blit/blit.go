package blit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/spvrun/spvrun/internal/base/alias"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/sampler"
)

// Blit scales one box of texels to another, and converts their format. Each box runs from its part's Offset
// to its end, backwards along any axis to flip it. z counts only in a 3D image.
type Blit struct {
	To, From       Part
	ToEnd, FromEnd Point
	Filter         sampler.Filter // integers, depth and stencil always take the nearest texel
	Engine         interp.Engine
}

// A mapping says where the texels along one axis of the destination lie in the source
// (Vulkan, "Image Copies With Scaling").
type mapping struct{ first, scale, origin float64 }

func (m mapping) at(i int) float64 { return float64((float64(i)+m.first)*m.scale) + m.origin }

func (m mapping) onlyMoves() bool { return m.scale == 1 && m.first > 0 }

// A scaling is a Blit that has been checked.
type scaling struct {
	to, from place
	target   box
	axes     [3]mapping
}

// Run does the transfer.
func (b Blit) Run(ctx context.Context, threads int) error {
	s, err := b.check()
	if err != nil || s.target.data == nil {
		return err
	}
	if b.Filter == sampler.Linear && s.blends() {
		err = s.linear(ctx, threads, b.Engine)
	} else {
		err = s.nearest(ctx, threads, b.Engine)
	}
	if err != nil {
		return err
	}
	return s.to.refresh(ctx, threads, s.target)
}

// check leaves the target empty if there is nothing to do.
func (b Blit) check() (s scaling, err error) {
	if s.to, s.from, err = checkBoth(b.To, b.From); err != nil {
		return s, err
	}
	source := s.from.image.Decoded()
	switch {
	case s.to.samples() > 1 || s.from.samples() > 1:
		return s, errors.New("a multisample image cannot be scaled")
	case s.to.format.Compression != nil:
		return s, fmt.Errorf("texels cannot be converted to %s", s.to.format.Name)
	case source == nil:
		return s, fmt.Errorf("the %s image was not made to be the source of a transfer", s.from.format.Name)
	}
	s.from.image, s.from.format = source, source.Layout().Narrowed(b.From.Aspects)
	toEnd, err := s.to.end(b.ToEnd)
	if err != nil {
		return s, inTarget(err)
	}
	fromEnd, err := s.from.end(b.FromEnd)
	if err != nil {
		return s, inSource(err)
	}
	var extent Point
	for axis, start := range s.to.origin {
		s.to.origin[axis] = min(start, toEnd[axis])
		extent[axis] = max(start, toEnd[axis]) - s.to.origin[axis]
		s.axes[axis] = mapping{
			first:  float64(s.to.origin[axis]-start) + 0.5,
			scale:  float64(fromEnd[axis]-s.from.origin[axis]) / float64(toEnd[axis]-start),
			origin: float64(s.from.origin[axis]),
		}
	}
	if slices.Contains(extent[:], 0) {
		return s, nil
	}
	scalesZ := s.from.is3D() || s.to.is3D() && s.from.layers == 1
	if !scalesZ && extent[2] != s.from.layers {
		return s, slicesDiffer(extent[2], s.from.layers)
	}
	s.target, err = s.to.box(extent)
	return s, err
}

// end returns the far corner of a blit's box, in slices, and checks that both corners are in the level.
func (p place) end(end Point) (Point, error) {
	if !p.is3D() {
		end[2] = p.origin[2] + p.layers
	}
	for axis, size := range p.size {
		if min(p.origin[axis], end[axis]) < 0 || max(p.origin[axis], end[axis]) > size {
			far := p
			far.origin = end
			return end, fmt.Errorf("%s to %s is not within %s", p.corner(), far.corner(), p.levelName())
		}
	}
	return end, nil
}

// blends reports whether a linear filter would give anything but the nearest texel.
func (s *scaling) blends() bool {
	scales := slices.ContainsFunc(s.axes[:], func(m mapping) bool { return math.Abs(m.scale) != 1 })
	return scales && s.from.format.Aspects() == formats.ColorAspect && !s.from.format.Kind().IsInteger()
}

// source returns all texels of the source's level, apart from the target.
func (s *scaling) source() (box, error) {
	whole := s.from
	whole.origin = Point{}
	source, err := whole.box(whole.size)
	return source.apartFrom(s.target), err
}

func (s *scaling) nearest(ctx context.Context, threads int, engine interp.Engine) error {
	program := nearestRow{s.to.format, s.from.format, s.from.image.Swizzle(), s.axes[0].onlyMoves()}
	unscaled := s.axes[0].onlyMoves() && s.axes[1].onlyMoves() && s.axes[2].onlyMoves()
	if unscaled && program.to == program.from && program.swizzle == layout.Identity {
		source, err := s.from.box(s.target.size)
		if err != nil {
			return err
		}
		return s.target.copyFrom(ctx, threads, source)
	}
	source, err := s.source()
	if err != nil {
		return err
	}
	nearest := func(axis, i int) int { return min(int(s.axes[axis].at(i)), source.size[axis]-1) }
	params := s.axes[0].params(1)
	params.lastX = int32(source.size[0] - 1)
	return s.target.compute(ctx, threads, kernelKey{program, engine}, func(w *worker, y, z int) {
		w.params = params
		row := source.row(nearest(1, y), nearest(2, z))
		if program.inStep {
			row = row[nearest(0, 0)*source.stride:]
		}
		w.Bind(sourceSlot, row)
	})
}

// params gives a row's mapping to lanes, in units of so many texels.
func (m mapping) params(unit int) rowParams {
	scale, origin := m.scale/float64(unit), m.origin/float64(unit)
	return rowParams{first: float32(m.first), scale: float32(scale), origin: float32(origin)}
}

func (r regions) x(b *ir.Builder) ir.Float {
	p, fields := r.params, r.params.Fields
	return b.LaneIndex().ToFloat().Add(p.Float(&fields.first)).MulAdd(p.Float(&fields.scale), p.Float(&fields.origin))
}

// nearestRow takes each texel from a row of the source.
type nearestRow struct {
	to, from formats.Layout
	swizzle  layout.Swizzle
	inStep   bool // whether lane i takes texel i, which is quicker to load
}

func (p nearestRow) build(b *ir.Builder, r regions) {
	x := b.LaneIndex()
	if !p.inStep {
		x = r.x(b).ToInt().Min(r.params.Int(&r.params.Fields.lastX))
	}
	words := p.from.LoadExact(r.source, x.MulConst(int32(p.from.Bytes)))
	storeRow(r.target, p.to, ConvertTexel(p.to, p.from, p.swizzle, words))
}

var clampToEdge = filter.NewSamplerRecord(sampler.State{
	WrapU: sampler.ClampToEdge, WrapV: sampler.ClampToEdge, WrapW: sampler.ClampToEdge,
})

func (s *scaling) linear(ctx context.Context, threads int, engine interp.Engine) error {
	view, err := s.sampledView()
	if err != nil {
		return err
	}
	size, params := s.from.size, s.axes[0].params(s.from.size[0])
	key := kernelKey{linearRow{s.to.format, view.Key}, engine}
	return s.target.compute(ctx, threads, key, func(w *worker, y, z int) {
		w.params = params
		w.params.y = float32(s.axes[1].at(y) / float64(size[1]))
		w.params.z = float32(int(s.axes[2].at(z))) // a layer
		if s.from.is3D() {
			w.params.z = float32(s.axes[2].at(z) / float64(size[2]))
		}
		w.Bind(sourceSlot, view.Texels)
		w.Bind(viewSlot, view.Words)
		w.Bind(samplerSlot, clampToEdge.Words)
	})
}

// sampledView returns the source's level as a 3D image or a 2D array, apart from the target.
func (s *scaling) sampledView() (*filter.ViewRecord, error) {
	kind := layout.Type2DArray
	if s.from.is3D() {
		kind = layout.Type3D
	}
	level, err := s.from.image.Sub(kind, layout.Range{First: s.from.level, Count: 1}, layout.Range{})
	if err != nil {
		return nil, err
	}
	view := filter.NewViewRecord(level, false)
	if alias.Overlap(level.Level(0), s.target.data) {
		view.Texels = slices.Clone(view.Texels)
	}
	return view, nil
}

// linearRow samples each texel.
type linearRow struct {
	to   formats.Layout
	from filter.ImageKey
}

func (p linearRow) build(b *ir.Builder, r regions) {
	fields, zero := r.params.Fields, b.Int(0)
	image := filter.Image{Of: filter.OneImage{Key: p.from, Record: r.view, Texels: r.source}, Index: zero}
	edges := filter.Sampler{Of: filter.OneSampler{Key: clampToEdge.Key, Record: r.sampler}, Index: zero}
	coord := []ir.Float{r.x(b), r.params.Float(&fields.y), r.params.Float(&fields.z)}
	var rgba [4]ir.Float
	for i, channel := range image.Sample(edges, filter.Lookup{Coord: coord, Lod: b.Float(0)}) {
		rgba[i] = ir.Float(channel)
	}
	storeRow(r.target, p.to, p.to.EncodeFloat(rgba))
}
