package vulkan

import (
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/image/blit"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// The server cannot reach the program's memory. So the shim passes each region of a host copy, with no gaps,
// in a VkDeviceMemory of its own, whose handle it gives in place of the pointer. That is also the layout of
// copies with VK_HOST_IMAGE_COPY_MEMCPY_BIT.

// hostCopyLayouts are those in which the host may copy an image: all, since they do not differ.
var hostCopyLayouts = []vk.ImageLayout{
	vk.ImageLayoutGeneral,
	vk.ImageLayoutColorAttachmentOptimal,
	vk.ImageLayoutDepthStencilAttachmentOptimal,
	vk.ImageLayoutDepthStencilReadOnlyOptimal,
	vk.ImageLayoutShaderReadOnlyOptimal,
	vk.ImageLayoutTransferSrcOptimal,
	vk.ImageLayoutTransferDstOptimal,
	vk.ImageLayoutPreinitialized,
	vk.ImageLayoutDepthReadOnlyStencilAttachmentOptimal,
	vk.ImageLayoutDepthAttachmentStencilReadOnlyOptimal,
	vk.ImageLayoutDepthAttachmentOptimal,
	vk.ImageLayoutDepthReadOnlyOptimal,
	vk.ImageLayoutStencilAttachmentOptimal,
	vk.ImageLayoutStencilReadOnlyOptimal,
	vk.ImageLayoutReadOnlyOptimal,
	vk.ImageLayoutAttachmentOptimal,
	vk.ImageLayoutRenderingLocalRead,
	vk.ImageLayoutAttachmentFeedbackLoopOptimalEXT,
}

// shareBlockWord gives an image its word, unless the host may not copy it. The shim must be waiting: by the time
// that the server comes to any other call, the image may have ended and its word be another object's.
func (s *server) shareBlockWord(handle vk.Image) {
	m, ok := lookUp[*deviceImage](s, handle)
	if ok && m.allowsHostCopies {
		s.connection.Word(uint64(handle)).Store(m.blockWord())
	}
}

// blockWord is what the shim needs to size a region, as BlockWord in host_copy.c has it.
func (m *deviceImage) blockWord() uint64 {
	first, last := m.planes[0].plan, m.planes[len(m.planes)-1].plan
	if first == nil || last == nil {
		return 0
	}
	width, height := first.Format.BlockSize()
	firstBytes := blit.PackedBytes(first.Format.Narrowed(formats.DepthAspect))
	return uint64(width|height<<8|firstBytes<<16|last.Format.Bytes<<24) | uint64(first.Shape.Layers)<<32
}

// hostCopySize returns the bytes that one aspect of one subresource takes in the program's memory.
func (m *deviceImage) hostCopySize(part vk.ImageSubresource) uint64 {
	format := m.plane(part.AspectMask).plan.Format
	packed := blit.PackedBytes(format.Narrowed(formats.Aspects(part.AspectMask)))
	return m.subresourceLayout(part).Size / uint64(format.Bytes) * uint64(packed)
}

func (d *device) staged(address vk.HostAddress) blit.Buffer {
	return blit.Buffer{Data: get[*memory](d, vk.DeviceMemory(address)).bytes}
}

// copyOnHost runs transfers at once, while the program waits.
func (d *device) copyOnHost(transfers []gpu.Transfer) error {
	return inBackground(func() error {
		for _, transfer := range transfers {
			if err := transfer.Run(d.alive, d.settings.threads); err != nil {
				return err
			}
		}
		return nil
	})
}

func (d *device) CopyMemoryToImage(c *vk.CopyMemoryToImage) error {
	info := &c.CopyMemoryToImageInfo
	return d.copyOnHost(converted(info.Regions, func(r vk.MemoryToImageCopy) gpu.Transfer {
		to := d.imagePart(info.DstImage, r.ImageSubresource, r.ImageOffset)
		return blit.Upload{To: to, From: d.staged(r.HostPointer), Extent: extentOf(r.ImageExtent)}
	}))
}

func (d *device) CopyImageToMemory(c *vk.CopyImageToMemory) error {
	info := &c.CopyImageToMemoryInfo
	return d.copyOnHost(converted(info.Regions, func(r vk.ImageToMemoryCopy) gpu.Transfer {
		from := d.imagePart(info.SrcImage, r.ImageSubresource, r.ImageOffset)
		return blit.Download{To: d.staged(r.HostPointer), From: from, Extent: extentOf(r.ImageExtent)}
	}))
}

func (d *device) CopyImageToImage(c *vk.CopyImageToImage) error {
	info := &c.CopyImageToImageInfo
	return d.copyOnHost(converted(info.Regions, func(r vk.ImageCopy2) gpu.Transfer {
		return d.imageCopy(info.DstImage, info.SrcImage, r)
	}))
}

func (*device) TransitionImageLayout(*vk.TransitionImageLayout) error { return nil }
