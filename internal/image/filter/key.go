// Package filter builds the image operations of shaders as lane code, and prepares the memory that they read.
//
// A program depends on the keys of its images and samplers alone. Declare each descriptor with its keys, build
// operations on its elements, and afterwards bind any image or sampler that has the same key.
//
// Quoted headings are those of the Vulkan specification's chapter "Sampling Operations".
package filter

import (
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/sampler"
)

// An ImageKey is what a program must know of an image or texel buffer when it is built. It is comparable.
type ImageKey struct {
	format      uint32
	stencil     bool        // whether shaders see stencil, and not depth
	kind        layout.Type // zero for a texel buffer
	swizzle     layout.Swizzle
	mipped      bool
	deep        bool // more levels than one ir.Region.Lookup can choose among
	multisample bool
	linearized  bool // whether the padded copy holds sRGB texels decoded
}

// ImageKeyOf returns the key of an image view.
func ImageKeyOf(image *layout.Image) ImageKey {
	shape, texel := image.Shape(), image.Layout()
	return ImageKey{
		format:      texel.Number,
		stencil:     texel.Stencil && !texel.Depth,
		kind:        shape.Type,
		swizzle:     image.Swizzle(),
		mipped:      shape.Levels > 1,
		deep:        shape.Levels > 16,
		multisample: shape.Samples > 1,
		linearized:  texel.Kind() == formats.SRGB && layout.LevelTexels(shape, 0) <= maxLinearizedTexels,
	}
}

// BufferKeyOf returns the key of a texel buffer.
func BufferKeyOf(texel formats.Layout) ImageKey {
	return ImageKey{format: texel.Number, swizzle: layout.Identity}
}

// Layout returns the format that shaders see.
func (k ImageKey) Layout() formats.Layout {
	layout, _ := formats.Lookup(k.format)
	switch {
	case k.stencil:
		return layout.StencilAspect()
	case layout.Depth:
		return layout.DepthAspect()
	}
	return layout
}

func (k ImageKey) isBuffer() bool { return k.kind == 0 }

// dimensions returns the number of axes of one layer.
func (k ImageKey) dimensions() int {
	if k.isBuffer() {
		return 1
	}
	return k.kind.Dimensions()
}

// A SamplerKey is what a program must know of a sampler when it is built. It is comparable.
type SamplerKey struct {
	mag, min, mip sampler.Filter
	wrap          [3]sampler.Wrap
	compare       sampler.Compare
	reduction     sampler.Reduction
	biased        bool
	clamped       bool
	anisotropic   bool
	unnormalized  bool
}

// SamplerKeyOf returns the key of a valid sampler.
func SamplerKeyOf(s sampler.State) SamplerKey {
	const lastLevel = maxLevels - 1
	return SamplerKey{
		mag: s.Mag, min: s.Min, mip: s.Mip,
		wrap:         [3]sampler.Wrap{s.WrapU, s.WrapV, s.WrapW},
		compare:      s.Compare,
		reduction:    s.Reduction,
		biased:       s.Bias != 0,
		clamped:      s.MinLOD > 0 || s.HasMaxLOD && s.MaxLOD < lastLevel,
		anisotropic:  s.Anisotropy > 1,
		unnormalized: s.Unnormalized,
	}
}

// on returns the sampler as it acts on an image.
func (k SamplerKey) on(image ImageKey) SamplerKey {
	if image.Layout().Kind().IsInteger() {
		k.mag, k.min, k.mip, k.anisotropic = sampler.Nearest, sampler.Nearest, sampler.Nearest, false
	}
	if image.kind.IsCube() {
		k.wrap, k.unnormalized = [3]sampler.Wrap{sampler.ClampToEdge, sampler.ClampToEdge}, false
	}
	return k
}
