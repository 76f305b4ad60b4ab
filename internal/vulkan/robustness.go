package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// robustness is what a program has asked to be defined of accesses out of bounds.
type robustness struct {
	buffers bool // robustBufferAccess2, which takes more code. The weaker kind always holds.
	images  bool // either kind of robustImageAccess. Both always hold, so only a check cares.
}

// enabledRobustness reads the features of a new device.
func enabledRobustness(features vk.Chain) (r robustness) {
	for _, link := range features {
		switch f := link.(type) {
		case *vk.PhysicalDeviceRobustness2FeaturesKHR:
			r.buffers = f.RobustBufferAccess2
			r.images = r.images || f.RobustImageAccess2
		case *vk.PhysicalDeviceImageRobustnessFeatures:
			r.images = r.images || f.RobustImageAccess
		case *vk.PhysicalDeviceVulkan13Features:
			r.images = r.images || f.RobustImageAccess
		}
	}
	return r
}

// inPipeline returns a device's robustness as the first of a pipeline's chains that sets any has changed it.
func (r robustness) inPipeline(chains ...vk.Chain) robustness {
	givesZeros := func(behavior vk.PipelineRobustnessBufferBehavior) bool {
		return behavior == vk.PipelineRobustnessBufferBehaviorRobustBufferAccess2 ||
			behavior == vk.PipelineRobustnessBufferBehaviorDeviceDefault && r.buffers
	}
	for _, chain := range chains {
		info := vk.Find[vk.PipelineRobustnessCreateInfo](chain)
		if info == nil {
			continue
		}
		images := info.Images != vk.PipelineRobustnessImageBehaviorDisabled
		if info.Images == vk.PipelineRobustnessImageBehaviorDeviceDefault {
			images = r.images
		}
		buffers := givesZeros(info.StorageBuffers) || givesZeros(info.UniformBuffers) || givesZeros(info.VertexInputs)
		return robustness{buffers, images}
	}
	return r
}
