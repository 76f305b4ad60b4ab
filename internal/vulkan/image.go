package vulkan

import (
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A deviceImage is a VkImage. Its texels lie alike in every VkImageLayout.
type deviceImage struct {
	planes []imagePlane // several only for a Planar format
	planar *formats.Planar
	// isDisjoint is set if each plane is bound to memory by itself.
	isDisjoint       bool
	allowsHostCopies bool
}

type imagePlane struct {
	plan   *layout.Plan  // nil if the image is too large
	offset uint64        // from where the plane's memory is bound
	texels *layout.Image // nil until it is bound
}

// tooLarge is the size that an image past the limit asks for. The shim then refuses to create it, and no
// allocation has that size either.
const tooLarge = 1 << 48

var imageTypes = [...]layout.Type{
	vk.ImageType1D: layout.Type1DArray,
	vk.ImageType2D: layout.Type2DArray,
	vk.ImageType3D: layout.Type3D,
}

func newImage(info *vk.ImageCreateInfo) *deviceImage {
	if info.Flags&(vk.ImageCreateSparseBinding|vk.ImageCreateProtected) != 0 {
		violate("spvrun does not support sparse or protected images")
	}
	shape := layout.Shape{
		Type:  imageTypes[within(info.ImageType, vk.ImageType3D)],
		Width: int(info.Extent.Width), Height: int(info.Extent.Height), Depth: int(info.Extent.Depth),
		Layers: int(info.ArrayLayers), Levels: int(info.MipLevels), Samples: int(info.Samples),
	}
	if min(shape.Width, shape.Height, shape.Depth, shape.Layers, shape.Levels, shape.Samples) <= 0 {
		violate("an image's extent, layers, levels and samples must not be zero")
	}
	if _, err := layout.Complete(shape, 0); err != nil {
		violate("%w", err)
	}
	m := &deviceImage{planar: formats.FindPlanar(uint32(info.Format))}
	usage := wholeUsage(info.Usage, info.Next)
	m.isDisjoint = info.Flags&vk.ImageCreateDisjoint != 0
	m.allowsHostCopies = usage&vk.ImageUsageHostTransfer != 0
	if m.planar != nil {
		m.planPlanes(shape)
		return m
	}
	format := formatOf(info.Format)
	// Since the shape is sound, only the size can be at fault.
	plan, _ := layout.PlanOf(format, shape, plannedUsage(info), plannedTiling(info))
	m.planes = []imagePlane{{plan: plan}}
	return m
}

func plannedUsage(info *vk.ImageCreateInfo) layout.Usage {
	usage := layout.Usage(wholeUsage(info.Usage, info.Next))
	if info.Flags&vk.ImageCreateMutableFormat != 0 {
		usage |= layout.MutableFormat
	}
	if info.Flags&vk.ImageCreateCubeCompatible != 0 {
		usage |= layout.CubeCompatible
	}
	if info.Flags&vk.ImageCreateAlias != 0 { // it may be written as the plane of another image
		usage |= layout.Storage
	}
	return usage
}

func plannedTiling(info *vk.ImageCreateInfo) layout.Tiling {
	alias := vk.Find[vk.ImageSwapchainCreateInfoKHR](info.Next)
	if alias != nil && alias.Swapchain != 0 {
		return layout.Linear
	}
	return layout.Tiling(info.Tiling)
}

func (m *deviceImage) planPlanes(shape layout.Shape) {
	var offset uint64
	for i, format := range m.planar.Planes {
		if i == 1 && m.planar.Halved[0] {
			shape.Width = (shape.Width + 1) / 2
		}
		if i == 1 && m.planar.Halved[1] {
			shape.Height = (shape.Height + 1) / 2
		}
		plan, _ := layout.PlanOf(format, shape, layout.Sampled, layout.Linear)
		m.planes = append(m.planes, imagePlane{plan: plan, offset: offset})
		if !m.isDisjoint {
			offset += (m.planes[i].size() + layout.Alignment - 1) &^ (layout.Alignment - 1)
		}
	}
}

const planeAspects = vk.ImageAspectPlane0 | vk.ImageAspectPlane1 | vk.ImageAspectPlane2

// plane returns the one that aspects name, or else the first.
func (m *deviceImage) plane(aspects vk.ImageAspectFlags) *imagePlane {
	index := 0
	switch {
	case aspects&vk.ImageAspectPlane2 != 0:
		index = 2
	case aspects&vk.ImageAspectPlane1 != 0:
		index = 1
	}
	if index >= len(m.planes) {
		violate("the image has no plane %d", index)
	}
	return &m.planes[index]
}

func (d *device) CreateImage(c *vk.CreateImage) error {
	put(d, c.Image, newImage(&c.CreateInfo))
	return nil
}

func (d *device) DestroyImage(c *vk.DestroyImage) error {
	remove[*deviceImage](d, c.Image)
	return nil
}

func (p *imagePlane) size() uint64 {
	if p.plan == nil {
		return tooLarge
	}
	return uint64(p.plan.Size)
}

// size returns that of the whole image, or if it is disjoint that of one plane.
func (m *deviceImage) size(aspect vk.ImageAspectFlags) uint64 {
	last := &m.planes[len(m.planes)-1]
	if m.isDisjoint {
		last = m.plane(aspect)
	}
	return last.offset + last.size()
}

func (d *device) GetImageMemoryRequirements(c *vk.GetImageMemoryRequirements) error {
	c.MemoryRequirements = requirementsFor(get[*deviceImage](d, c.Image).size(0)).MemoryRequirements
	return nil
}

func (d *device) GetImageMemoryRequirements2(c *vk.GetImageMemoryRequirements2) error {
	var aspect vk.ImageAspectFlags
	if plane := vk.Find[vk.ImagePlaneMemoryRequirementsInfo](c.Info.Next); plane != nil {
		aspect = plane.PlaneAspect
	}
	c.MemoryRequirements = requirementsFor(get[*deviceImage](d, c.Info.Image).size(aspect))
	return nil
}

func (d *device) GetDeviceImageMemoryRequirements(c *vk.GetDeviceImageMemoryRequirements) error {
	c.MemoryRequirements = requirementsFor(newImage(&c.Info.CreateInfo).size(c.Info.PlaneAspect))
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
		var only *imagePlane
		link := vk.Find[vk.BindImagePlaneMemoryInfo](info.Next)
		if link != nil && m.isDisjoint {
			only = m.plane(link.PlaneAspect)
		}
		for i := range m.planes {
			p := &m.planes[i]
			if only != nil && p != only {
				continue
			}
			if p.texels, err = layout.Place(p.plan, allocation.boundBytes(offset+p.offset, p.size())); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *imagePlane) bound() *layout.Image {
	if p.texels == nil {
		violate("the image has no memory bound to it")
	}
	return p.texels
}

// texelsOf returns the whole of an image, or of the plane that aspects name. It must have memory.
func (d *device) texelsOf(handle vk.Image, aspects vk.ImageAspectFlags) *layout.Image {
	return get[*deviceImage](d, handle).plane(aspects).bound()
}

func (m *deviceImage) subresourceLayout(part vk.ImageSubresource) vk.SubresourceLayout {
	p := m.plane(part.AspectMask)
	if p.plan == nil {
		violate("the image is larger than maxResourceSize")
	}
	if part.MipLevel >= uint32(p.plan.Shape.Levels) || part.ArrayLayer >= uint32(p.plan.Shape.Layers) {
		violate("an image of %v has no level %d in layer %d", p.plan.Shape, part.MipLevel, part.ArrayLayer)
	}
	offset, pitches := p.plan.Subresource(int(part.MipLevel), int(part.ArrayLayer))
	return vk.SubresourceLayout{
		Offset: p.offset + uint64(offset), Size: uint64(pitches.Layer),
		RowPitch: uint64(pitches.Row), ArrayPitch: uint64(pitches.Layer), DepthPitch: uint64(pitches.Slice),
	}
}

func (m *deviceImage) subresourceLayout2(part vk.ImageSubresource2) vk.SubresourceLayout2 {
	return vk.SubresourceLayout2{
		SubresourceLayout: m.subresourceLayout(part.ImageSubresource),
		Next:              vk.Chain{&vk.SubresourceHostMemcpySize{Size: m.hostCopySize(part.ImageSubresource)}},
	}
}

func (d *device) GetImageSubresourceLayout(c *vk.GetImageSubresourceLayout) error {
	c.Layout = get[*deviceImage](d, c.Image).subresourceLayout(c.Subresource)
	return nil
}

func (d *device) GetImageSubresourceLayout2(c *vk.GetImageSubresourceLayout2) error {
	c.Layout = get[*deviceImage](d, c.Image).subresourceLayout2(c.Subresource)
	return nil
}

func (*device) GetDeviceImageSubresourceLayout(c *vk.GetDeviceImageSubresourceLayout) error {
	c.Layout = newImage(&c.Info.CreateInfo).subresourceLayout2(c.Info.Subresource)
	return nil
}
