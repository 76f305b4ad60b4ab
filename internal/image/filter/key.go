// Package filter builds the image operations of shaders as lane code. They read an image's memory in place.
//
// A program depends on the keys of its images and samplers alone. All else it reads at run time from their
// records, so it runs with any image or sampler that has the same key.
//
// Quoted headings are those of the Vulkan specification's chapter "Sampling Operations".
package filter

import (
	"unique"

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
	minLod      bool // whether the view hides its finest levels
	multisample bool
	allPadded   bool // whether every level has an apron
	linearized  bool // whether linear filters read sRGB channels that are decoded already
	tight       bool // whether loading a whole word, or a pair of texels, could overrun the region
	marksWrites bool // whether a write also sets the record's mark
	conversion  unique.Handle[conversionKey]
}

// Layout returns the format that shaders see.
func (k ImageKey) Layout() formats.Layout {
	layout, _ := formats.Lookup(k.format)
	if k.stencil {
		return layout.StencilAspect()
	}
	return layout.Narrowed(formats.DepthAspect)
}

// Type returns the type of the view, or zero for a texel buffer.
func (k ImageKey) Type() layout.Type { return k.kind }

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
	separateFaces bool
}

func samplerKeyOf(s sampler.State) SamplerKey {
	const lastLevel = layout.MaxLevels - 1
	return SamplerKey{
		mag: s.Mag, min: s.Min, mip: s.Mip,
		wrap:          [3]sampler.Wrap{s.WrapU, s.WrapV, s.WrapW},
		compare:       s.Compare,
		reduction:     s.Reduction,
		biased:        s.Bias != 0,
		clamped:       s.MinLOD > 0 || s.HasMaxLOD && s.MaxLOD < lastLevel,
		anisotropic:   s.Anisotropy > 1,
		unnormalized:  s.Unnormalized,
		separateFaces: s.SeparateFaces,
	}
}

// On returns the sampler as it acts on an image. Samplers that differ in what cannot matter to that image
// give the same key.
func (k SamplerKey) On(image ImageKey) SamplerKey {
	if image.isBuffer() || image.multisample {
		return SamplerKey{}
	}
	if image.Layout().Kind().IsInteger() {
		k.mag, k.min, k.mip, k.anisotropic = sampler.Nearest, sampler.Nearest, sampler.Nearest, false
	}
	if !image.mipped {
		k.mip = sampler.Nearest
	}
	if k.mag == sampler.Nearest && k.min == sampler.Nearest && k.mip == sampler.Nearest && !k.anisotropic {
		k.reduction = sampler.WeightedAverage
	}
	switch {
	case !image.kind.IsCube():
		k.separateFaces = false
	case k.separateFaces:
		k.unnormalized = false
	default:
		k.wrap = [3]sampler.Wrap{sampler.ClampToEdge, sampler.ClampToEdge}
		k.unnormalized = false
	}
	clear(k.wrap[image.dimensions():])
	return k
}
