package vulkan

import (
	"bytes"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

func TestHostCopiesReachThePlaneThatTheyName(t *testing.T) {
	const twoPlane420 = 1000156003
	h := newHost(t)
	device := must(h, &vk.CreateDevice{PhysicalDevice: h.physicalDevice}).Device
	allocate := func(size uint64) vk.DeviceMemory {
		info := vk.MemoryAllocateInfo{AllocationSize: size, MemoryTypeIndex: sharedMemoryType}
		return must(h, &vk.AllocateMemory{Device: device, AllocateInfo: info}).Memory
	}
	image := must(h, &vk.CreateImage{Device: device, CreateInfo: vk.ImageCreateInfo{
		ImageType: vk.ImageType2D, Format: twoPlane420, Extent: vk.Extent3D{Width: 4, Height: 4, Depth: 1},
		MipLevels: 1, ArrayLayers: 1, Samples: vk.SampleCount1, Tiling: vk.ImageTilingLinear,
		Usage: vk.ImageUsageHostTransfer,
	}}).Image
	memory := allocate(must(h, &vk.GetImageMemoryRequirements{Device: device, Image: image}).MemoryRequirements.Size)
	must(h, &vk.BindImageMemory{Device: device, Image: image, Memory: memory})
	h.shareBlockWord(image)
	// One layer, blocks of one texel, and one byte of luma and two of chroma.
	if word := h.connection.Word(uint64(image)).Load(); word != 0x1_02_01_01_01 {
		t.Errorf("the shim is told %#x", word)
	}

	staging := allocate(4)
	copy(h.mapped(staging), []byte{1, 2, 3, 4})
	must(h, &vk.CopyMemoryToImage{Device: device, CopyMemoryToImageInfo: vk.CopyMemoryToImageInfo{
		DstImage: image,
		Regions: []vk.MemoryToImageCopy{{
			HostPointer:      vk.HostAddress(staging),
			ImageSubresource: vk.ImageSubresourceLayers{AspectMask: vk.ImageAspectPlane1, LayerCount: 1},
			ImageOffset:      vk.Offset3D{X: 1},
			ImageExtent:      vk.Extent3D{Width: 1, Height: 2, Depth: 1},
		}},
	}})
	chroma := vk.ImageSubresource{AspectMask: vk.ImageAspectPlane1}
	plane := must(h, &vk.GetImageSubresourceLayout{Device: device, Image: image, Subresource: chroma}).Layout
	got := h.mapped(memory)[plane.Offset:][:plane.Size]
	if plane.Offset < 16 || !bytes.Equal(got, []byte{0, 0, 1, 2, 0, 0, 3, 4}) {
		t.Errorf("the chroma plane, at %d, holds %v", plane.Offset, got)
	}
	must(h, &vk.DestroyDevice{Device: device})
}
