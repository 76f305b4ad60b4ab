package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// The shim owns surfaces, and knows a window's size. All else is the same for every surface.

const (
	maxSwapchainImages = 16 // as in the shim's swapchain.c
	maxSurfaceSize     = maxImageSide
)

func surfaceCapabilities() vk.SurfaceCapabilitiesKHR {
	return vk.SurfaceCapabilitiesKHR{
		MinImageCount:           2,
		MaxImageCount:           maxSwapchainImages,
		MinImageExtent:          vk.Extent2D{Width: 1, Height: 1},
		MaxImageExtent:          vk.Extent2D{Width: maxSurfaceSize, Height: maxSurfaceSize},
		MaxImageArrayLayers:     1,
		SupportedTransforms:     vk.SurfaceTransformIdentityKHR,
		CurrentTransform:        vk.SurfaceTransformIdentityKHR,
		SupportedCompositeAlpha: vk.CompositeAlphaOpaqueKHR | vk.CompositeAlphaInheritKHR,
		SupportedUsageFlags: vk.ImageUsageTransferSrc | vk.ImageUsageTransferDst | vk.ImageUsageSampled |
			vk.ImageUsageStorage | vk.ImageUsageColorAttachment | vk.ImageUsageInputAttachment,
	}
}

// surfaceFormats have the bytes of an X window of depth 24 or 32.
func surfaceFormats() []vk.SurfaceFormatKHR {
	return []vk.SurfaceFormatKHR{
		{Format: vk.FormatB8G8R8A8Srgb, ColorSpace: vk.ColorSpaceSrgbNonlinearKHR},
		{Format: vk.FormatB8G8R8A8Unorm, ColorSpace: vk.ColorSpaceSrgbNonlinearKHR},
	}
}

func (*physicalDevice) GetPhysicalDeviceSurfaceCapabilitiesKHR(c *vk.GetPhysicalDeviceSurfaceCapabilitiesKHR) error {
	c.SurfaceCapabilities = surfaceCapabilities()
	return nil
}

func (*physicalDevice) GetPhysicalDeviceSurfaceCapabilities2KHR(c *vk.GetPhysicalDeviceSurfaceCapabilities2KHR) error {
	c.SurfaceCapabilities.SurfaceCapabilities = surfaceCapabilities()
	return nil
}

func (*physicalDevice) GetPhysicalDeviceSurfaceFormatsKHR(c *vk.GetPhysicalDeviceSurfaceFormatsKHR) error {
	c.SurfaceFormats = surfaceFormats()
	return nil
}

func (*physicalDevice) GetPhysicalDeviceSurfaceFormats2KHR(c *vk.GetPhysicalDeviceSurfaceFormats2KHR) error {
	for _, format := range surfaceFormats() {
		c.SurfaceFormats = append(c.SurfaceFormats, vk.SurfaceFormat2KHR{SurfaceFormat: format})
	}
	return nil
}

// Every mode shows each picture as soon as it is done: nothing here has a vertical blank.
func (*physicalDevice) GetPhysicalDeviceSurfacePresentModesKHR(c *vk.GetPhysicalDeviceSurfacePresentModesKHR) error {
	c.PresentModes = []vk.PresentModeKHR{
		vk.PresentModeImmediateKHR, vk.PresentModeMailboxKHR, vk.PresentModeFifoKHR, vk.PresentModeFifoRelaxedKHR,
	}
	return nil
}

func (*device) GetDeviceGroupPresentCapabilitiesKHR(c *vk.GetDeviceGroupPresentCapabilitiesKHR) error {
	c.DeviceGroupPresentCapabilities.PresentMask[0] = 1
	c.DeviceGroupPresentCapabilities.Modes = vk.DeviceGroupPresentModeLocalKHR
	return nil
}

func (*device) GetDeviceGroupSurfacePresentModesKHR(c *vk.GetDeviceGroupSurfacePresentModesKHR) error {
	c.Modes = vk.DeviceGroupPresentModeLocalKHR
	return nil
}
