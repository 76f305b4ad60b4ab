package vulkan

import (
	"slices"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/interp"
)

type device struct {
	*deviceCore
	gpu    gpu.Device
	engine interp.Engine
	// Only these change what the device does by being enabled: robustBufferAccess2 and VK_EXT_depth_range_unrestricted.
	readsZerosPastEnd, isDepthUnrestricted bool
}

func (p *physicalDevice) CreateDevice(c *vk.CreateDevice) error {
	info := &c.CreateInfo
	if err := checkRequest(info); err != nil {
		return err
	}
	engine, err := p.settings.engine.Resolve()
	if err != nil {
		return err
	}
	d := &device{deviceCore: newDeviceCore(p.server, c.Device), engine: engine}
	if robustness := vk.Find[vk.PhysicalDeviceRobustness2FeaturesKHR](info.Next); robustness != nil {
		d.readsZerosPastEnd = robustness.RobustBufferAccess2
	}
	d.isDepthUnrestricted = slices.Contains(info.EnabledExtensionNames, "VK_EXT_depth_range_unrestricted")
	put(p, c.Device, d)
	return nil
}

// checkRequest returns Vulkan's error for a program that asks for more than the device has.
func checkRequest(info *vk.DeviceCreateInfo) error {
	for _, name := range info.EnabledExtensionNames {
		if !offersExtension(name) {
			return vk.ErrorExtensionNotPresent
		}
	}
	if info.EnabledFeatures != nil && !offersFeatures(&vk.PhysicalDeviceFeatures2{Features: *info.EnabledFeatures}) {
		return vk.ErrorFeatureNotPresent
	}
	for _, link := range info.Next {
		if !offersFeatures(link) {
			return vk.ErrorFeatureNotPresent
		}
	}
	for _, queues := range info.QueueCreateInfos {
		priority := vk.Find[vk.DeviceQueueGlobalPriorityCreateInfo](queues.Next)
		if priority != nil && priority.GlobalPriority != vk.QueueGlobalPriorityMedium {
			return vk.ErrorInitializationFailed
		}
		if queues.QueueFamilyIndex != 0 || len(queues.QueuePriorities) > int(queueFamily.QueueCount) {
			violate("the device has one queue family, with %d queues", queueFamily.QueueCount)
		}
	}
	return nil
}

func (d *device) DestroyDevice(c *vk.DestroyDevice) error {
	d.close()
	remove[*device](d, c.Device)
	return nil
}

func (*device) GetDeviceGroupPeerMemoryFeatures(c *vk.GetDeviceGroupPeerMemoryFeatures) error {
	c.PeerMemoryFeatures = vk.PeerMemoryFeatureCopySrc | vk.PeerMemoryFeatureCopyDst |
		vk.PeerMemoryFeatureGenericSrc | vk.PeerMemoryFeatureGenericDst
	return nil
}
