package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// An instance has one physical device. The shim checks its extensions, which are the shim's own.
type instance struct {
	*server
	physicalDevices []vk.PhysicalDevice
}

func (s *server) CreateInstance(c *vk.CreateInstance) error {
	put(s, c.Instance, &instance{server: s})
	return nil
}

func (i *instance) EnumeratePhysicalDevices(c *vk.EnumeratePhysicalDevices) error {
	for _, handle := range c.PhysicalDevices {
		put(i, handle, &physicalDevice{server: i.server})
	}
	i.physicalDevices = c.PhysicalDevices
	return nil
}

func (i *instance) DestroyInstance(c *vk.DestroyInstance) error {
	for _, handle := range i.physicalDevices {
		remove[*physicalDevice](i, handle)
	}
	remove[*instance](i, c.Instance)
	return nil
}
