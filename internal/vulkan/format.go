package vulkan

import (
	"math/bits"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// formatOf returns a format that the program has no right to get wrong.
func formatOf(number vk.Format) formats.Layout {
	format, ok := formats.Find(uint32(number))
	if !ok {
		violate("the device does not support %v", number)
	}
	return format
}

func featuresOf(format formats.Layout, tiling vk.ImageTiling) formats.Features {
	if tiling == vk.ImageTilingLinear {
		return format.LinearFeatures()
	}
	return format.OptimalFeatures()
}

func formatProperties(number vk.Format) vk.FormatProperties2 {
	var wide vk.FormatProperties3
	if planar := formats.FindPlanar(uint32(number)); planar != nil {
		wide.LinearTilingFeatures = vk.FormatFeatureFlags2(planar.Features())
		wide.OptimalTilingFeatures = wide.LinearTilingFeatures
	} else if format, ok := formats.Find(uint32(number)); ok {
		wide.LinearTilingFeatures = vk.FormatFeatureFlags2(format.LinearFeatures())
		wide.OptimalTilingFeatures = vk.FormatFeatureFlags2(format.OptimalFeatures())
		wide.BufferFeatures = vk.FormatFeatureFlags2(format.BufferFeatures())
	}
	const narrow = 1<<31 - 1
	return vk.FormatProperties2{Next: vk.Chain{&wide}, FormatProperties: vk.FormatProperties{
		LinearTilingFeatures:  vk.FormatFeatureFlags(wide.LinearTilingFeatures & narrow),
		OptimalTilingFeatures: vk.FormatFeatureFlags(wide.OptimalTilingFeatures & narrow),
		BufferFeatures:        vk.FormatFeatureFlags(wide.BufferFeatures & narrow),
	}}
}

func (*physicalDevice) GetPhysicalDeviceFormatProperties(c *vk.GetPhysicalDeviceFormatProperties) error {
	c.FormatProperties = formatProperties(c.Format).FormatProperties
	return nil
}

func (*physicalDevice) GetPhysicalDeviceFormatProperties2(c *vk.GetPhysicalDeviceFormatProperties2) error {
	c.FormatProperties = formatProperties(c.Format)
	return nil
}

func (*physicalDevice) GetPhysicalDeviceImageFormatProperties(
	c *vk.GetPhysicalDeviceImageFormatProperties,
) (err error) {
	c.ImageFormatProperties, err = imageLimits(&vk.PhysicalDeviceImageFormatInfo2{
		Format: c.Format, Type: c.Type, Tiling: c.Tiling, Usage: c.Usage, Flags: c.Flags,
	})
	return err
}

func (*physicalDevice) GetPhysicalDeviceImageFormatProperties2(
	c *vk.GetPhysicalDeviceImageFormatProperties2,
) (err error) {
	c.ImageFormatProperties.Next = vk.Chain{
		&vk.ExternalImageFormatProperties{},
		&vk.SamplerYcbcrConversionImageFormatProperties{CombinedImageSamplerDescriptorCount: 1},
		&vk.HostImageCopyDevicePerformanceQuery{OptimalDeviceAccess: true, IdenticalMemoryLayout: true},
	}
	c.ImageFormatProperties.ImageFormatProperties, err = imageLimits(&c.ImageFormatInfo)
	return err
}

const anyAttachment = formats.ColorAttachment | formats.DepthStencilAttachment

// neededFor gives the features of which a format needs one, for each usage.
var neededFor = map[vk.ImageUsageFlags]formats.Features{
	vk.ImageUsageTransferSrc:            formats.TransferSource,
	vk.ImageUsageTransferDst:            formats.TransferDestination,
	vk.ImageUsageSampled:                formats.SampledImage,
	vk.ImageUsageStorage:                formats.StorageImage,
	vk.ImageUsageColorAttachment:        formats.ColorAttachment,
	vk.ImageUsageDepthStencilAttachment: formats.DepthStencilAttachment,
	vk.ImageUsageHostTransfer:           formats.HostTransfer,
	vk.ImageUsageInputAttachment:        anyAttachment,
}

// imageLimits says how large images of a kind may be, or that there can be none.
func imageLimits(info *vk.PhysicalDeviceImageFormatInfo2) (vk.ImageFormatProperties, error) {
	format, ok := formats.Find(uint32(info.Format))
	planar := formats.FindPlanar(uint32(info.Format))
	var features formats.Features
	switch {
	case planar != nil:
		features = planarFeatures(planar, info)
	case ok:
		features = imageFeatures(format, info)
	}
	if !isImageSupported(features, info) {
		return vk.ImageFormatProperties{}, vk.ErrorFormatNotSupported
	}
	p := vk.ImageFormatProperties{
		MaxExtent:       vk.Extent3D{Width: maxImageSide, Height: 1, Depth: 1},
		MaxArrayLayers:  maxImageLayers,
		SampleCounts:    vk.SampleCount1,
		MaxResourceSize: maxImageBytes,
	}
	switch info.Type {
	case vk.ImageType2D:
		p.MaxExtent.Height = maxImageSide
		isCube := info.Flags&vk.ImageCreateCubeCompatible != 0
		isDrawable := planar == nil && format.OptimalFeatures()&anyAttachment != 0
		if info.Tiling == vk.ImageTilingOptimal && !isCube && isDrawable {
			p.SampleCounts = sampleCounts
		}
	case vk.ImageType3D:
		p.MaxExtent = vk.Extent3D{Width: maxVolumeSide, Height: maxVolumeSide, Depth: maxVolumeSide}
		p.MaxArrayLayers = 1
	}
	p.MaxMipLevels = uint32(bits.Len32(p.MaxExtent.Width))
	if planar != nil {
		p.MaxMipLevels = 1
	}
	return p, nil
}

// imageFeatures returns what an image and its views can do.
func imageFeatures(format formats.Layout, info *vk.PhysicalDeviceImageFormatInfo2) formats.Features {
	features := featuresOf(format, info.Tiling)
	switch {
	case features == 0, format.Compression != nil && info.Type == vk.ImageType1D:
		return 0
	case info.Flags&vk.ImageCreateExtendedUsage != 0:
		return features | featuresOfViews(format, info)
	}
	return features
}

func planarFeatures(format *formats.Planar, info *vk.PhysicalDeviceImageFormatInfo2) formats.Features {
	switch {
	case info.Type != vk.ImageType2D || info.Flags&vk.ImageCreateCubeCompatible != 0:
		return 0
	case info.Flags&vk.ImageCreateExtendedUsage != 0 && len(format.Planes) > 1:
		return format.Features() | featuresOfViews(format.Planes[0], info)
	}
	return format.Features()
}

func isImageSupported(features formats.Features, info *vk.PhysicalDeviceImageFormatInfo2) bool {
	const refused = vk.ImageCreateSparseBinding | vk.ImageCreateSparseResidency | vk.ImageCreateSparseAliased |
		vk.ImageCreateProtected
	external := vk.Find[vk.PhysicalDeviceExternalImageFormatInfo](info.Next)
	if features == 0 || info.Flags&refused != 0 || external != nil && external.HandleType != 0 {
		return false
	}
	usage := wholeUsage(info.Usage, info.Next)
	for bit, needed := range neededFor {
		if usage&bit != 0 && features&needed == 0 {
			return false
		}
	}
	return true
}

// wholeUsage adds what a program says of an image's stencil aspect apart.
func wholeUsage(usage vk.ImageUsageFlags, chain vk.Chain) vk.ImageUsageFlags {
	if stencil := vk.Find[vk.ImageStencilUsageCreateInfo](chain); stencil != nil {
		return usage | stencil.StencilUsage
	}
	return usage
}

// featuresOfViews returns all that the formats can do through which an image may be viewed.
// A list of view formats is only a promise, and takes nothing away.
func featuresOfViews(format formats.Layout, info *vk.PhysicalDeviceImageFormatInfo2) (features formats.Features) {
	viewsBlocks := info.Flags&vk.ImageCreateBlockTexelViewCompatible != 0
	if format.Aspects() != formats.ColorAspect || format.Compression != nil && !viewsBlocks {
		return 0
	}
	for _, view := range formats.All() {
		if view.Bytes == format.Bytes && view.Aspects() == formats.ColorAspect {
			features |= featuresOf(view, info.Tiling)
		}
	}
	return features
}
