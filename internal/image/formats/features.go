package formats

import "strings"

// Aspects is a set of the parts of a texel, as VkImageAspectFlags.
type Aspects uint32

// The aspects.
const (
	ColorAspect Aspects = 1 << iota
	DepthAspect
	StencilAspect
)

// Aspects returns those that the format has.
func (l Layout) Aspects() Aspects {
	switch {
	case l.Depth && l.Stencil:
		return DepthAspect | StencilAspect
	case l.Depth:
		return DepthAspect
	case l.Stencil:
		return StencilAspect
	}
	return ColorAspect
}

// Narrowed returns the layout of depth or stencil alone, if aspects picks one of the two, and otherwise l.
func (l Layout) Narrowed(aspects Aspects) Layout {
	switch aspects & l.Aspects() {
	case DepthAspect:
		return l.DepthAspect()
	case StencilAspect:
		return l.StencilAspect()
	}
	return l
}

// Features is a set of the things that can be done with a format, as VkFormatFeatureFlags2.
type Features uint64

// The features.
const (
	SampledImage             Features = 1 << 0
	StorageImage             Features = 1 << 1
	StorageImageAtomic       Features = 1 << 2
	UniformTexelBuffer       Features = 1 << 3
	StorageTexelBuffer       Features = 1 << 4
	StorageTexelBufferAtomic Features = 1 << 5
	VertexBuffer             Features = 1 << 6
	ColorAttachment          Features = 1 << 7
	ColorAttachmentBlend     Features = 1 << 8
	DepthStencilAttachment   Features = 1 << 9
	BlitSource               Features = 1 << 10
	BlitDestination          Features = 1 << 11
	FilterLinear             Features = 1 << 12
	TransferSource           Features = 1 << 14
	TransferDestination      Features = 1 << 15
	FilterMinMax             Features = 1 << 16
	MidpointChroma           Features = 1 << 17
	ChromaFilterLinear       Features = 1 << 18
	SeparateChromaFilter     Features = 1 << 19
	Disjoint                 Features = 1 << 22
	CositedChroma            Features = 1 << 23
	ReadWithoutFormat        Features = 1 << 31
	WriteWithoutFormat       Features = 1 << 32
	DepthComparison          Features = 1 << 33
	HostTransfer             Features = 1 << 46
)

const (
	transferable  = TransferSource | TransferDestination | HostTransfer
	readable      = SampledImage | BlitSource | transferable
	filterable    = FilterLinear | FilterMinMax
	withoutFormat = ReadWithoutFormat | WriteWithoutFormat
)

// OptimalFeatures returns what images of optimal tiling can do.
func (l Layout) OptimalFeatures() Features {
	switch {
	case l.Compression != nil:
		return readable | filterable
	case l.Depth:
		return readable | filterable | BlitDestination | DepthStencilAttachment | DepthComparison
	case l.Stencil:
		return readable | BlitDestination | DepthStencilAttachment
	}
	return l.LinearFeatures()
}

// LinearFeatures returns what images of linear tiling can do. The host may write those at any time, so
// they cannot have a decoded plane, and it would not know how depth and stencil are interleaved.
func (l Layout) LinearFeatures() Features {
	switch {
	case l.Compression != nil:
		return transferable
	case !l.isPlainColor():
		return 0
	case l.Is64() && l.takesAtomics():
		return readable&^BlitSource | StorageImage | StorageImageAtomic | withoutFormat
	case l.Is64():
		return transferable
	case l.SharedExponent:
		return readable | filterable | BlitDestination
	}
	features := readable | BlitDestination | ColorAttachment
	if !l.Kind().IsInteger() {
		features |= filterable
	}
	// SNORM blending clamps its factors, as the specification says. Vulkan's conformance suite expects it not to,
	// so programs are not offered it.
	if !l.Kind().IsInteger() && l.Kind() != SNorm {
		features |= ColorAttachmentBlend
	}
	// No shader can name an sRGB format, or one with a signed alpha of two bits, as that of a storage image.
	if l.Kind() != SRGB && (l.Kind() != SInt || l.Channels[3].Bits != 2) {
		features |= StorageImage | withoutFormat
	}
	if l.takesAtomics() {
		features |= StorageImageAtomic
	}
	return features
}

// BufferFeatures returns what vertex and texel buffers can do.
func (l Layout) BufferFeatures() Features {
	image := l.LinearFeatures()
	switch {
	case l.isScaled(), l.Is64() && !l.takesAtomics():
		return VertexBuffer
	case image&SampledImage == 0:
		return 0
	case l.Kind() == SRGB || l.SharedExponent:
		return UniformTexelBuffer
	}
	features := UniformTexelBuffer
	if image&StorageImage != 0 {
		features |= StorageTexelBuffer | withoutFormat
	}
	if l.Channels[0].Bits > 0 {
		features |= VertexBuffer
	}
	if l.takesAtomics() {
		features |= StorageTexelBufferAtomic
	}
	return features
}

func (l Layout) isScaled() bool { return l.Kind() == UScaled || l.Kind() == SScaled }

// isPlainColor leaves out the scaled formats, which are for vertices, and those that Vulkan samples
// only through a Y'CbCr conversion.
func (l Layout) isPlainColor() bool {
	return l.Aspects() == ColorAspect && !l.isScaled() && !strings.HasSuffix(l.Name, "_4PACK16")
}

func (l Layout) takesAtomics() bool {
	return l.Count() == 1 && (l.Channels[0].Bits == 32 || l.Is64() && l.Kind().IsInteger())
}
