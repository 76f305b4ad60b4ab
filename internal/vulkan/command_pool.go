package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// A commandPool only remembers its buffers, which have memory of their own.
type commandPool struct {
	buffers map[vk.CommandBuffer]*commandBuffer
}

func (d *device) CreateCommandPool(c *vk.CreateCommandPool) error {
	put(d, c.CommandPool, &commandPool{buffers: map[vk.CommandBuffer]*commandBuffer{}})
	return nil
}

func (d *device) DestroyCommandPool(c *vk.DestroyCommandPool) error {
	if pool := remove[*commandPool](d, c.CommandPool); pool != nil {
		for handle := range pool.buffers {
			remove[*commandBuffer](d, handle)
		}
	}
	return nil
}

func (d *device) ResetCommandPool(c *vk.ResetCommandPool) error {
	for _, b := range get[*commandPool](d, c.CommandPool).buffers {
		b.reset()
	}
	return nil
}

func (d *device) AllocateCommandBuffers(c *vk.AllocateCommandBuffers) error {
	pool := get[*commandPool](d, c.AllocateInfo.CommandPool)
	for _, handle := range c.CommandBuffers {
		b := &commandBuffer{device: d, isSecondary: c.AllocateInfo.Level == vk.CommandBufferLevelSecondary}
		pool.buffers[handle] = b
		put(d, handle, b)
	}
	return nil
}

func (d *device) FreeCommandBuffers(c *vk.FreeCommandBuffers) error {
	pool := get[*commandPool](d, c.CommandPool)
	for _, handle := range c.CommandBuffers {
		remove[*commandBuffer](d, handle)
		delete(pool.buffers, handle)
	}
	return nil
}
