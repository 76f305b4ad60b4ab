package vulkan

import (
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A descriptorPool only remembers its sets, which have memory of their own. The shim counts them against maxSets.
type descriptorPool struct {
	sets map[vk.DescriptorSet]struct{}
}

func (d *device) CreateDescriptorPool(c *vk.CreateDescriptorPool) error {
	put(d, c.DescriptorPool, &descriptorPool{sets: map[vk.DescriptorSet]struct{}{}})
	return nil
}

func (d *device) DestroyDescriptorPool(c *vk.DestroyDescriptorPool) error {
	if pool := remove[*descriptorPool](d, c.DescriptorPool); pool != nil {
		d.freeSets(pool)
	}
	return nil
}

func (d *device) ResetDescriptorPool(c *vk.ResetDescriptorPool) error {
	d.freeSets(get[*descriptorPool](d, c.DescriptorPool))
	return nil
}

func (d *device) freeSets(pool *descriptorPool) {
	for handle := range pool.sets {
		remove[*descriptor.Set](d, handle)
	}
	clear(pool.sets)
}

func (d *device) AllocateDescriptorSets(c *vk.AllocateDescriptorSets) error {
	pool := get[*descriptorPool](d, c.AllocateInfo.DescriptorPool)
	counts := vk.Find[vk.DescriptorSetVariableDescriptorCountAllocateInfo](c.AllocateInfo.Next)
	for i, handle := range c.DescriptorSets {
		variableCount := 0
		if counts != nil && i < len(counts.DescriptorCounts) {
			variableCount = int(counts.DescriptorCounts[i])
		}
		put(d, handle, descriptor.NewSet(get[*descriptor.SetLayout](d, c.AllocateInfo.SetLayouts[i]), variableCount))
		pool.sets[handle] = struct{}{}
	}
	return nil
}

func (d *device) FreeDescriptorSets(c *vk.FreeDescriptorSets) error {
	pool := get[*descriptorPool](d, c.DescriptorPool)
	for _, handle := range c.DescriptorSets {
		remove[*descriptor.Set](d, handle)
		delete(pool.sets, handle)
	}
	return nil
}
