package vulkan

import (
	"os"

	"github.com/spvrun/spvrun/internal/base/ceil"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A swapchain's images are linear, and lie in equal parts of a file that the shim gives to the X server.
// The shim knows which are acquired, and shows them.
type swapchain struct {
	imageInfo vk.ImageCreateInfo
	block     block
	memories  []*memory
	images    []vk.Image
}

func swapchainImageInfo(info vk.SwapchainCreateInfoKHR) vk.ImageCreateInfo {
	image := vk.ImageCreateInfo{
		ImageType:   vk.ImageType2D,
		Format:      info.ImageFormat,
		Extent:      vk.Extent3D{Width: info.ImageExtent.Width, Height: info.ImageExtent.Height, Depth: 1},
		MipLevels:   1,
		ArrayLayers: 1,
		Samples:     vk.SampleCount1,
		Tiling:      vk.ImageTilingLinear,
		Usage:       info.ImageUsage,
	}
	if info.Flags&vk.SwapchainCreateMutableFormatKHR != 0 {
		image.Flags = vk.ImageCreateMutableFormat | vk.ImageCreateExtendedUsage
	}
	return image
}

func (d *device) CreateSwapchainKHR(c *vk.CreateSwapchainKHR) error {
	file, err := d.connection.ReceiveFile()
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	size, count := c.CreateInfo.ImageExtent, int(c.CreateInfo.MinImageCount)
	if min(size.Width, size.Height) == 0 || max(size.Width, size.Height) > maxSurfaceSize {
		violate("a swapchain cannot be %d×%d; its sides go from 1 to %d", size.Width, size.Height, maxSurfaceSize)
	}
	chain := &swapchain{imageInfo: swapchainImageInfo(c.CreateInfo)}
	imageSize := int(newImage(&chain.imageInfo).size(0))
	stride := ceil.Multiple(imageSize+spareBytes, os.Getpagesize())
	if file.Truncate(int64(count*stride)) != nil {
		return vk.ErrorOutOfDeviceMemory
	}
	chain.block, err = d.heap.mapFile(file, count*stride)
	if err != nil {
		return err
	}
	for i := range count {
		chain.memories = append(chain.memories, &memory{bytes: chain.block.bytes[i*stride:][:imageSize]})
	}
	put(d, c.Swapchain, chain)
	return nil
}

// GetSwapchainImagesKHR is sent once, with a handle for each image. The watcher hears of them as of any other.
func (d *device) GetSwapchainImagesKHR(c *vk.GetSwapchainImagesKHR) error {
	chain := get[*swapchain](d, c.Swapchain)
	for i, handle := range c.SwapchainImages {
		if err := d.perform(d, &vk.CreateImage{CreateInfo: chain.imageInfo, Image: handle}); err != nil {
			return err
		}
		chain.images = append(chain.images, handle)
		bind := vk.BindImageMemoryInfo{
			Next:  vk.Chain{&vk.BindImageMemorySwapchainInfoKHR{Swapchain: c.Swapchain, ImageIndex: uint32(i)}},
			Image: handle,
		}
		if err := d.perform(d, &vk.BindImageMemory2{BindInfos: []vk.BindImageMemoryInfo{bind}}); err != nil {
			return err
		}
	}
	return nil
}

// memoryToBind returns the memory that an image is to be bound to, which may be a swapchain's.
func (d *device) memoryToBind(info vk.BindImageMemoryInfo) (m *memory, offset uint64) {
	alias := vk.Find[vk.BindImageMemorySwapchainInfoKHR](info.Next)
	if alias != nil && alias.Swapchain != 0 {
		return get[*swapchain](d, alias.Swapchain).memories[alias.ImageIndex], 0
	}
	return get[*memory](d, info.Memory), info.MemoryOffset
}

func (d *device) DestroySwapchainKHR(c *vk.DestroySwapchainKHR) error {
	chain := remove[*swapchain](d, c.Swapchain)
	if chain == nil {
		return nil
	}
	for _, handle := range chain.images {
		if err := d.perform(d, &vk.DestroyImage{Image: handle}); err != nil {
			return err
		}
	}
	return d.heap.releaseFile(chain.block)
}

// An image is free when the shim hands it out, and the shim signals the fence.
func (d *device) AcquireNextImage2KHR(c *vk.AcquireNextImage2KHR) error {
	if s := find[*semaphore](d, c.AcquireInfo.Semaphore); s != nil {
		d.progress.change(semaphoreValue{semaphore: s}.signal)
	}
	return nil
}

// The shim shows the images once this submission has finished.
func (q *queue) QueuePresentKHR(c *vk.QueuePresentKHR) error {
	waits := q.semaphoreValues(c.PresentInfo.WaitSemaphores, nil)
	q.submit(c.Op(), []batch{{waits: waits, work: q.presenting(&c.PresentInfo)}}, 0)
	return nil
}
