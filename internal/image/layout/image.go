// Package layout says where the texels of images lie, and makes views of them. It is the inner face of
// package texture: a *texture.Texture converts to a *layout.Image and back for free.
//
//	image := (*layout.Image)(tex)
package layout

import (
	"fmt"

	"github.com/spvrun/spvrun/internal/base/memlimit"
	"github.com/spvrun/spvrun/internal/base/pages"
	"github.com/spvrun/spvrun/internal/image/formats"
)

// Spare is the number of bytes behind an image's last texel that let loads of whole words overrun it.
const Spare = 16

// Image is a view of texels that other images may share. Only the texels ever change.
type Image struct {
	shape   Shape
	layout  formats.Layout
	swizzle Swizzle
	minLOD  float32

	plan                   *Plan
	memory                 []byte
	firstLevel, firstLayer int // among the plan's; the layers of a 2D view of a 3D image are its slices
}

// New returns an image for any use, whose bytes are all zero.
func New(layout formats.Layout, shape Shape) (*Image, error) { return NewFor(^Usage(0), layout, shape) }

// NewFor is New for the given usage only.
func NewFor(usage Usage, layout formats.Layout, shape Shape) (*Image, error) {
	plan, err := PlanOf(layout, shape, usage, Optimal)
	if err != nil {
		return nil, err
	}
	if err := memlimit.Check(int64(plan.Size)); err != nil {
		return nil, fmt.Errorf("image of %v: %w", plan.Shape, err)
	}
	return Place(plan, Alloc(plan.Size - Spare)[:plan.Size])
}

// Alloc returns n zero bytes with spare capacity behind them.
func Alloc(n int) []byte { return pages.Make(n, n+Spare) }

// Place returns the image that lies at the start of memory, which it neither copies nor clears.
// memory may lack the last Spare bytes of the plan's size; narrow texels are then slower to sample.
func Place(plan *Plan, memory []byte) (*Image, error) {
	least := plan.Size - Spare
	if len(memory) < least {
		return nil, fmt.Errorf("%s image of %v: it takes %d bytes, but has %d",
			plan.Format.Name, plan.Shape, least, len(memory))
	}
	size := min(len(memory), plan.Size)
	return wholeImage(plan, memory[:size:size]), nil
}

func wholeImage(plan *Plan, memory []byte) *Image {
	return &Image{shape: plan.Shape, layout: plan.Format, swizzle: Identity, plan: plan, memory: memory}
}

// Wrap returns an uncompressed image of the given levels. It takes over a single level that has
// spare capacity, and copies any others.
func Wrap(layout formats.Layout, shape Shape, levels [][]byte) (*Image, error) {
	plan, err := PlanOf(layout, shape, 0, Optimal)
	if err != nil {
		return nil, err
	}
	if len(levels) != plan.Shape.Levels {
		return nil, fmt.Errorf("image of %v: given %d levels", plan.Shape, len(levels))
	}
	for i, data := range levels {
		want := plan.starts[i+1] - plan.starts[i]
		if len(data) != want {
			return nil, fmt.Errorf("%s image of %v: level %d takes %d bytes, but has %d",
				layout.Name, plan.Shape, i, want, len(data))
		}
	}
	if len(levels) == 1 && cap(levels[0]) >= plan.Size {
		return Place(plan, levels[0][:plan.Size])
	}
	m, err := New(layout, shape)
	if err != nil {
		return nil, err
	}
	for i, data := range levels {
		copy(m.Level(i), data)
	}
	return m, nil
}

// Shape returns the shape, with every field filled in.
func (m *Image) Shape() Shape { return m.shape }

// Layout returns the format, narrowed to one aspect if the view chose one.
func (m *Image) Layout() formats.Layout { return m.layout }

// Swizzle returns the mapping that applies when the image is sampled.
func (m *Image) Swizzle() Swizzle { return m.swizzle }

// Pitches returns those of a level.
func (m *Image) Pitches(level int) Pitches { return pitchesOf(&m.layout, &m.shape, level) }

// bounds returns where a level starts and ends in memory.
func (m *Image) bounds(level int) (start, end int) {
	layerBytes := m.Pitches(level).Layer
	start = m.plan.starts[m.firstLevel+level] + m.firstLayer*layerBytes
	return start, start + m.shape.Layers*layerBytes
}

// Level returns a level's texels or blocks, not a copy, laid out as [Plan] says.
func (m *Image) Level(level int) []byte {
	start, end := m.bounds(level)
	return m.memory[start:end]
}

// Plane returns the part of Level that holds one sample of one layer.
func (m *Image) Plane(level, layer, sample int) []byte {
	pitches := m.Pitches(level)
	return m.Level(level)[layer*pitches.Layer+sample*pitches.Sample:][:pitches.Sample]
}

// Surface returns the rows of one sample of one layer of the first level. The slices of a 3D image
// count as layers.
func (m *Image) Surface(layer, sample int) (texels []byte, rowPitch int) {
	pitches := m.Pitches(0)
	return m.Level(0)[(layer*m.shape.Samples+sample)*pitches.Slice:][:pitches.Slice], pitches.Row
}

// Span returns the one piece of memory that holds all the view's levels, padded ones too, and whether it has
// spare bytes at its end. Layers and levels that the view leaves out may lie in between.
func (m *Image) Span() (texels []byte, spare bool) {
	start, _ := m.bounds(0)
	_, end := m.bounds(m.shape.Levels - 1)
	if first, _ := m.Padding(); first < m.shape.Levels {
		end = m.plan.padded.end
	}
	if end+Spare > len(m.memory) {
		return m.memory[start:end], false
	}
	return m.memory[start : end+Spare], true
}

// LevelOffset returns where a level starts in the Span.
func (m *Image) LevelOffset(level int) int {
	first, _ := m.bounds(0)
	start, _ := m.bounds(level)
	return start - first
}
