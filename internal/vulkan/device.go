package vulkan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/interp"
)

type device struct {
	*server
	handle vk.Device
	gpu    gpu.Device
	engine interp.Engine
	// Only these change what the device does by being enabled.
	robustness          robustness
	isDepthUnrestricted bool // by VK_EXT_depth_range_unrestricted

	// alive ends when the device is lost or destroyed, which stops its work.
	alive context.Context
	end   context.CancelFunc
	ended sync.Once

	queues      sync.WaitGroup
	allocations map[*memory]struct{}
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
	d := &device{server: p.server, handle: c.Device, engine: engine, allocations: map[*memory]struct{}{}}
	d.alive, d.end = context.WithCancel(context.Background())
	if p.settings.loopTimeout > 0 {
		d.alive = interp.WithStallLimit(d.alive, p.settings.loopTimeout)
	}
	d.robustness = enabledRobustness(info.Next)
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

// lose stops the device for good, and says why. Later failures follow from the first, and are not reported.
func (d *device) lose(cause error) {
	d.ended.Do(func() {
		if _, ok := errors.AsType[*interp.StallError](cause); ok {
			cause = fmt.Errorf("%w; if the shader is only slow, raise SPVRUN_LOOP_TIMEOUT", cause)
		}
		d.say("device lost: %v", cause)
		d.end()
		d.progress.change(func() { d.connection.Word(uint64(d.handle)).Store(1) })
		d.connection.Announce()
	})
}

// DestroyDevice stops the queues, and frees the memory that the program has left.
func (d *device) DestroyDevice(c *vk.DestroyDevice) error {
	d.ended.Do(func() { d.progress.change(d.end) })
	d.queues.Wait()
	for m := range d.allocations {
		d.free(m)
	}
	remove[*device](d, c.Device)
	return nil
}

func (*device) GetDeviceGroupPeerMemoryFeatures(c *vk.GetDeviceGroupPeerMemoryFeatures) error {
	c.PeerMemoryFeatures = vk.PeerMemoryFeatureCopySrc | vk.PeerMemoryFeatureCopyDst |
		vk.PeerMemoryFeatureGenericSrc | vk.PeerMemoryFeatureGenericDst
	return nil
}
