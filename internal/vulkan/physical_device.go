package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// A physicalDevice describes the device. Its answers are the same on every machine.
type physicalDevice struct{ *server }

// All queues share the workers. There are several for programs that want one to each thread.
var queueFamily = vk.QueueFamilyProperties{
	QueueFlags:                  vk.QueueGraphics | vk.QueueCompute | vk.QueueTransfer,
	QueueCount:                  4,
	TimestampValidBits:          64,
	MinImageTransferGranularity: vk.Extent3D{Width: 1, Height: 1, Depth: 1},
}

func (*physicalDevice) GetPhysicalDeviceProperties(c *vk.GetPhysicalDeviceProperties) error {
	c.Properties = properties10
	return nil
}

func (p *physicalDevice) GetPhysicalDeviceProperties2(c *vk.GetPhysicalDeviceProperties2) error {
	c.Properties.Next = p.settings.withConformance(allProperties())
	c.Properties.Properties = properties10
	return nil
}

func (*physicalDevice) GetPhysicalDeviceFeatures(c *vk.GetPhysicalDeviceFeatures) error {
	c.Features = features10
	return nil
}

func (*physicalDevice) GetPhysicalDeviceFeatures2(c *vk.GetPhysicalDeviceFeatures2) error {
	c.Features = vk.PhysicalDeviceFeatures2{Next: allFeatures(), Features: features10}
	return nil
}

func (*physicalDevice) EnumerateDeviceExtensionProperties(c *vk.EnumerateDeviceExtensionProperties) error {
	if c.LayerName != "" {
		return vk.ErrorLayerNotPresent
	}
	c.Properties = make([]vk.ExtensionProperties, len(extensions))
	for i, e := range extensions {
		c.Properties[i] = vk.ExtensionProperties{ExtensionName: e.name, SpecVersion: vk.ExtensionRevision(e.name)}
	}
	return nil
}

func (*physicalDevice) GetPhysicalDeviceQueueFamilyProperties(c *vk.GetPhysicalDeviceQueueFamilyProperties) error {
	c.QueueFamilyProperties = []vk.QueueFamilyProperties{queueFamily}
	return nil
}

func (*physicalDevice) GetPhysicalDeviceQueueFamilyProperties2(c *vk.GetPhysicalDeviceQueueFamilyProperties2) error {
	priorities := vk.QueueFamilyGlobalPriorityProperties{
		Priorities: []vk.QueueGlobalPriority{vk.QueueGlobalPriorityMedium},
	}
	transfers := vk.QueueFamilyOwnershipTransferPropertiesKHR{OptimalImageTransferToQueueFamilies: 1}
	c.QueueFamilyProperties = []vk.QueueFamilyProperties2{
		{Next: vk.Chain{&priorities, &transfers}, QueueFamilyProperties: queueFamily},
	}
	return nil
}

// The device has no tools, no sparse images and nothing to share with other processes: the answers stay empty.

func (*physicalDevice) GetPhysicalDeviceToolProperties(*vk.GetPhysicalDeviceToolProperties) error {
	return nil
}

func (*physicalDevice) GetPhysicalDeviceSparseImageFormatProperties(
	*vk.GetPhysicalDeviceSparseImageFormatProperties,
) error {
	return nil
}

func (*physicalDevice) GetPhysicalDeviceSparseImageFormatProperties2(
	*vk.GetPhysicalDeviceSparseImageFormatProperties2,
) error {
	return nil
}

func (*physicalDevice) GetPhysicalDeviceExternalBufferProperties(
	c *vk.GetPhysicalDeviceExternalBufferProperties,
) error {
	c.ExternalBufferProperties.ExternalMemoryProperties.CompatibleHandleTypes = c.ExternalBufferInfo.HandleType
	return nil
}

func (*physicalDevice) GetPhysicalDeviceExternalFenceProperties(*vk.GetPhysicalDeviceExternalFenceProperties) error {
	return nil
}

func (*physicalDevice) GetPhysicalDeviceExternalSemaphoreProperties(
	*vk.GetPhysicalDeviceExternalSemaphoreProperties,
) error {
	return nil
}
