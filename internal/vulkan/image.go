package vulkan

import (
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A deviceImage is a VkImage. Its texels lie alike in every VkImageLayout.
type deviceImage struct {
	plan   *layout.Plan  // nil if the image is too large
	texels *layout.Image // nil until it is bound
	// hasWritableBlocks is set if shaders or passes may write a compressed image, through an uncompressed view.
	hasWritableBlocks bool
}

// tooLarge is the size that an image past the limit asks for. No allocation has it, so the program runs out
// of memory, as Vulkan wants.
const tooLarge = 1 << 48

var imageTypes = map[vk.ImageType]layout.Type{
	vk.ImageType1D: layout.Type1DArray,
	vk.ImageType2D: layout.Type2DArray,
	vk.ImageType3D: layout.Type3D,
}

func newImage(info *vk.ImageCreateInfo) *deviceImage {
	if info.Flags&(vk.ImageCreateSparseBinding|vk.ImageCreateProtected) != 0 {
		violate("spvrun does not support sparse or protected images")
	}
	shape := layout.Shape{
		Type:  imageTypes[info.ImageType],
		Width: int(info.Extent.Width), Height: int(info.Extent.Height), Depth: int(info.Extent.Depth),
		Layers: int(info.ArrayLayers), Levels: int(info.MipLevels), Samples: int(info.Samples),
	}
	if min(shape.Width, shape.Height, shape.Depth, shape.Layers, shape.Levels, shape.Samples) <= 0 {
		violate("an image's extent, layers, levels and samples must not be zero")
	}
	if _, err := layout.Complete(shape, 0); err != nil {
		violate("%w", err)
	}
	format, usage := formatOf(info.Format), wholeUsage(info.Usage, info.Next)
	planned := layout.Usage(usage)
	if info.Flags&vk.ImageCreateMutableFormat != 0 {
		planned |= layout.MutableFormat
	}
	if info.Flags&vk.ImageCreateCubeCompatible != 0 {
		planned |= layout.CubeCompatible
	}
	tiling := layout.Tiling(info.Tiling)
	if alias := vk.Find[vk.ImageSwapchainCreateInfoKHR](info.Next); alias != nil && alias.Swapchain != 0 {
		tiling = layout.Linear
	}
	m := new(deviceImage)
	m.hasWritableBlocks = format.Compression != nil && usage&(vk.ImageUsageStorage|vk.ImageUsageColorAttachment) != 0
	// Since the shape is sound, only the size can be at fault.
	m.plan, _ = layout.LayoutOf(format, shape, planned, tiling)
	return m
}

func (d *device) CreateImage(c *vk.CreateImage) error {
	put(d, c.Image, newImage(&c.CreateInfo))
	return nil
}

func (d *device) DestroyImage(c *vk.DestroyImage) error {
	remove[*deviceImage](d, c.Image)
	return nil
}

func (m *deviceImage) size() uint64 {
	if m.plan == nil {
		return tooLarge
	}
	return uint64(m.plan.Size)
}

func (d *device) GetImageMemoryRequirements(c *vk.GetImageMemoryRequirements) error {
	c.MemoryRequirements = requirementsFor(get[*deviceImage](d, c.Image).size()).MemoryRequirements
	return nil
}

func (d *device) GetImageMemoryRequirements2(c *vk.GetImageMemoryRequirements2) error {
	c.MemoryRequirements = requirementsFor(get[*deviceImage](d, c.Info.Image).size())
	return nil
}

func (d *device) GetDeviceImageMemoryRequirements(c *vk.GetDeviceImageMemoryRequirements) error {
	c.MemoryRequirements = requirementsFor(newImage(&c.Info.CreateInfo).size())
	return nil
}

// No image is sparse, so these lists stay empty.

func (*device) GetImageSparseMemoryRequirements(*vk.GetImageSparseMemoryRequirements) error {
	return nil
}

func (*device) GetImageSparseMemoryRequirements2(*vk.GetImageSparseMemoryRequirements2) error {
	return nil
}

func (*device) GetDeviceImageSparseMemoryRequirements(*vk.GetDeviceImageSparseMemoryRequirements) error {
	return nil
}

func (d *device) BindImageMemory(c *vk.BindImageMemory) error {
	info := vk.BindImageMemoryInfo{Image: c.Image, Memory: c.Memory, MemoryOffset: c.MemoryOffset}
	return d.BindImageMemory2(&vk.BindImageMemory2{BindInfos: []vk.BindImageMemoryInfo{info}})
}

func (d *device) BindImageMemory2(c *vk.BindImageMemory2) (err error) {
	for _, info := range c.BindInfos {
		m := get[*deviceImage](d, info.Image)
		allocation, offset := d.memoryToBind(info)
		m.texels, err = layout.Place(m.plan, allocation.boundBytes(offset, m.size()))
		if err != nil {
			return err
		}
	}
	return nil
}

// texelsOf returns the whole of an image, which must have memory.
func (d *device) texelsOf(handle vk.Image) *layout.Image {
	texels := get[*deviceImage](d, handle).texels
	if texels == nil {
		violate("image %#x has no memory bound to it", uint64(handle))
	}
	return texels
}

func (m *deviceImage) subresourceLayout(part vk.ImageSubresource) vk.SubresourceLayout {
	if m.plan == nil {
		violate("the image is larger than maxResourceSize")
	}
	if part.MipLevel >= uint32(m.plan.Shape.Levels) || part.ArrayLayer >= uint32(m.plan.Shape.Layers) {
		violate("an image of %v has no level %d in layer %d", m.plan.Shape, part.MipLevel, part.ArrayLayer)
	}
	offset, pitches := m.plan.Subresource(int(part.MipLevel), int(part.ArrayLayer))
	return vk.SubresourceLayout{
		Offset: uint64(offset), Size: uint64(pitches.Layer),
		RowPitch: uint64(pitches.Row), ArrayPitch: uint64(pitches.Layer), DepthPitch: uint64(pitches.Slice),
	}
}

func (d *device) GetImageSubresourceLayout(c *vk.GetImageSubresourceLayout) error {
	c.Layout = get[*deviceImage](d, c.Image).subresourceLayout(c.Subresource)
	return nil
}

func (d *device) GetImageSubresourceLayout2(c *vk.GetImageSubresourceLayout2) error {
	c.Layout.SubresourceLayout = get[*deviceImage](d, c.Image).subresourceLayout(c.Subresource.ImageSubresource)
	return nil
}

func (*device) GetDeviceImageSubresourceLayout(c *vk.GetDeviceImageSubresourceLayout) error {
	c.Layout.SubresourceLayout = newImage(&c.Info.CreateInfo).subresourceLayout(c.Info.Subresource.ImageSubresource)
	return nil
}
