package vulkan

// A physicalDevice describes the device.
type physicalDevice struct{ *server }
