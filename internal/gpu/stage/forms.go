package stage

import (
	"context"
	"math"
	"slices"
	"unsafe"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/interp/routine"
	"github.com/spvrun/spvrun/raster"
)

// A Fragment is the fragment program of one key, in each form that has been needed.
type Fragment struct {
	Forms raster.Forms
	// Uses has the attachments that the program reads or writes, and Writes those that it may change.
	Uses, Writes Attachments
	// ReadsPrimitiveID is set if it needs FragmentGroup.PrimitiveIDs.
	ReadsPrimitiveID bool

	key      fragmentKey
	cache    *program.Cache
	varyings varyings
	programs [raster.NumForms]*FragmentProgram
	size     int
}

// Size returns the number of instructions, by which a program.Cache bounds its memory.
func (f *Fragment) Size() int { return f.size }

// PixelsForBlocks is the ratio of a target's pixels to a draw's vertices from which its primitives are likely large,
// and the form ByBlocks is built first. Only tests change it.
var PixelsForBlocks = 256

func builtFragment(cache *program.Cache, key fragmentKey, varyings varyings, pixelsPerVertex int) (*Fragment, error) {
	return program.Get(cache, key, func() (*Fragment, error) {
		f := &Fragment{key: key, cache: cache, varyings: varyings}
		return f, f.start(pixelsPerVertex)
	})
}

// start builds the form that the first draw is likely to need most.
func (f *Fragment) start(pixelsPerVertex int) error {
	first, buildSecond := raster.ByQuads, f.buildSecond
	if !f.takesBlocks() {
		buildSecond = nil
	} else if pixelsPerVertex >= PixelsForBlocks {
		first = raster.ByBlocks
	}
	built, err := f.build(first)
	if err != nil {
		return err
	}
	size, weight := built.Cost()
	f.programs[first], f.size = built, size
	f.Uses, f.Writes, f.ReadsPrimitiveID = built.uses, built.writes, built.readsPrimitiveID
	f.Forms.Start(first, size, weight, buildSecond)
	return nil
}

// takesBlocks reports whether the program can have the form ByBlocks. It cannot if side effects, reports, counts or
// subgroup operations could reveal which pixels are shaded together.
func (f *Fragment) takesBlocks() bool {
	shader := f.key.Source
	showsLanes := f.cache.Log != nil || f.key.counts || shader != nil && (shader.SideEffects || shader.Subgroups)
	return raster.StandardPattern(f.key.tile.Samples).HasSquareBlocks() && !showsLanes
}

// buildSecond builds the other form. That can fail only by passing a limit that the first form stayed under, and the
// first is then used for everything.
func (f *Fragment) buildSecond(form raster.Form) (weight int, ok bool) {
	built, err := f.build(form)
	if err != nil {
		return 0, false
	}
	f.programs[form] = built
	_, weight = built.Cost()
	return weight, true
}

// Program returns the program in a form that Forms has allowed.
func (f *Fragment) Program(form raster.Form) *FragmentProgram { return f.programs[form] }

// A FragmentProgram takes a pixel in each lane from its coverage to the tile's memory.
type FragmentProgram struct {
	program.Program
	pixels                                raster.Binder
	params                                routine.ParamSlot[fragmentParams]
	tile, varyings, primitiveIDs, counter int

	uses, writes     Attachments
	readsPrimitiveID bool
}

// A FragmentGroup is what a fragment program reads for one group of primitives.
type FragmentGroup struct {
	Bindings *descriptor.Bindings
	// Varyings has the records of the group's vertices, and PrimitiveIDs a word for each of its primitives.
	Varyings, PrimitiveIDs []uint32

	params fragmentParams
}

type fragmentParams struct {
	minDepth, maxDepth         float32
	minBound, maxBound         float32
	lineWidth                  float32
	constants                  [4]float32
	front, back                stencilParams
	layer, viewport, viewIndex int32
}

type stencilParams struct{ reference, compareMask, writeMask int32 }

func stencilParamsOf(v fixed.StencilValues) stencilParams {
	return stencilParams{int32(v.Reference), int32(v.CompareMask), int32(v.WriteMask)}
}

// A Destination says where a group of primitives goes.
type Destination struct{ Layer, Viewport, ViewIndex int }

// SetState gives the group the numbers of its draw.
func (g *FragmentGroup) SetState(state *fixed.State, d *fixed.Dynamic, to Destination) {
	viewport := &d.Views[to.Viewport].Viewport
	depths := [2]float32{viewport.MinDepth, viewport.MaxDepth}
	g.params = fragmentParams{
		minDepth: slices.Min(depths[:]), maxDepth: slices.Max(depths[:]),
		minBound: d.MinDepthBound, maxBound: d.MaxDepthBound, constants: d.BlendConstants,
		lineWidth: d.UsableLineWidth(),
		front:     stencilParamsOf(d.Front), back: stencilParamsOf(d.Back),
		layer: int32(to.Layer), viewport: int32(to.Viewport), viewIndex: int32(to.ViewIndex),
	}
	switch {
	case state.Raster.DepthClamp:
	case state.DepthUnrestricted:
		g.params.minDepth, g.params.maxDepth = -math.MaxFloat32, math.MaxFloat32
	default:
		g.params.minDepth = min(g.params.minDepth, 0)
		g.params.maxDepth = max(g.params.maxDepth, 1)
	}
}

// FragmentCounts is what a program that counts adds to.
type FragmentCounts struct{ Samples, Invocations uint32 }

// Bind gives a machine what stays the same for all runs of a group.
func (f *FragmentProgram) Bind(m *interp.Machine, p *Pipeline, g *FragmentGroup, counts *FragmentCounts) {
	f.Listen(m)
	f.params.Bind(m, &g.params)
	m.Bind(f.varyings, interp.Bytes(g.Varyings))
	m.Bind(f.primitiveIDs, interp.Bytes(g.PrimitiveIDs))
	m.Bind(f.counter, interp.Bytes(unsafe.Slice(counts, 1)))
	if p.Fragment != nil {
		p.Fragment.Interface.Bind(m, f.Slots, g.Bindings)
	}
}

// Run shades some pixels of a tile.
func (f *FragmentProgram) Run(ctx context.Context, m *interp.Machine, run *raster.Run, tile []byte) error {
	m.Bind(f.tile, tile)
	f.pixels.Bind(m, run)
	if err := m.Run(ctx, run.Lanes); err != nil {
		return f.Explain(err)
	}
	return nil
}
