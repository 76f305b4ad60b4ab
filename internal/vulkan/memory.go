package vulkan

import "github.com/spvrun/spvrun/internal/vulkan/vk"

// The types of memory. Only private memory gets huge pages.
const (
	privateMemoryType = iota
	sharedMemoryType

	// allMemoryTypes suits any resource.
	allMemoryTypes = 1<<privateMemoryType | 1<<sharedMemoryType
)

// A memory is a VkDeviceMemory. It starts on a page, and spareBytes more can be read behind it.
type memory struct {
	bytes []byte
	block block
}

func (p *physicalDevice) memoryProperties() vk.PhysicalDeviceMemoryProperties {
	const mappable = vk.MemoryPropertyHostVisible | vk.MemoryPropertyHostCoherent | vk.MemoryPropertyHostCached
	return vk.PhysicalDeviceMemoryProperties{
		MemoryTypes: []vk.MemoryType{
			privateMemoryType: {PropertyFlags: vk.MemoryPropertyDeviceLocal},
			sharedMemoryType:  {PropertyFlags: vk.MemoryPropertyDeviceLocal | mappable},
		},
		MemoryHeaps: []vk.MemoryHeap{{Size: p.settings.heapSize, Flags: vk.MemoryHeapDeviceLocal}},
	}
}

func (p *physicalDevice) GetPhysicalDeviceMemoryProperties(c *vk.GetPhysicalDeviceMemoryProperties) error {
	c.MemoryProperties = p.memoryProperties()
	return nil
}

func (p *physicalDevice) GetPhysicalDeviceMemoryProperties2(c *vk.GetPhysicalDeviceMemoryProperties2) error {
	var budget vk.PhysicalDeviceMemoryBudgetPropertiesEXT
	budget.HeapBudget[0] = p.settings.heapSize
	budget.HeapUsage[0] = p.settings.heapSize - p.heap.available
	c.MemoryProperties = vk.PhysicalDeviceMemoryProperties2{
		Next:             vk.Chain{&budget},
		MemoryProperties: p.memoryProperties(),
	}
	return nil
}

func (d *device) AllocateMemory(c *vk.AllocateMemory) error {
	size, memoryType := c.AllocateInfo.AllocationSize, c.AllocateInfo.MemoryTypeIndex
	if memoryType > sharedMemoryType {
		violate("there is no memory type %d", memoryType)
	}
	m, err := d.allocate(size, memoryType == sharedMemoryType)
	if err != nil {
		return err
	}
	put(d, c.Memory, m)
	if m.block.isShared {
		d.connection.Word(uint64(c.Memory)).Store(uint64(m.block.fileOffset))
	}
	return nil
}

func (d *device) allocate(size uint64, isShared bool) (*memory, error) {
	b, err := d.heap.allocate(size, isShared)
	if err != nil {
		return nil, err
	}
	m := &memory{bytes: b.bytes[:size], block: b}
	d.allocations[m] = struct{}{}
	return m, nil
}

func (d *device) FreeMemory(c *vk.FreeMemory) error {
	if m := remove[*memory](d, c.Memory); m != nil {
		d.free(m)
	}
	return nil
}

func (d *device) free(m *memory) {
	if _, ok := d.allocations[m]; !ok {
		violate("the memory is not this device's")
	}
	delete(d.allocations, m)
	d.heap.release(m.block, uint64(len(m.bytes)))
}

func (d *device) GetDeviceMemoryCommitment(c *vk.GetDeviceMemoryCommitment) error {
	c.CommittedMemoryInBytes = uint64(len(get[*memory](d, c.Memory).bytes))
	return nil
}
