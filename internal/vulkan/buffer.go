package vulkan

import (
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

type buffer struct {
	size    uint64
	bytes   []byte // nil until it is bound
	padded  []byte // the same, with the rest of the memory that it asked for
	address uint64 // 0 until the program asks for it
}

func (d *device) CreateBuffer(c *vk.CreateBuffer) error {
	if c.CreateInfo.Flags&(vk.BufferCreateSparseBinding|vk.BufferCreateProtected) != 0 {
		violate("spvrun does not support sparse or protected buffers")
	}
	put(d, c.Buffer, &buffer{size: c.CreateInfo.Size})
	return nil
}

func (d *device) DestroyBuffer(c *vk.DestroyBuffer) error {
	b := remove[*buffer](d, c.Buffer)
	if b != nil && b.address != 0 {
		d.gpu.Addresses.Remove(b.address)
	}
	return nil
}

// requirementsFor returns those of any resource of a size.
func requirementsFor(size uint64) vk.MemoryRequirements2 {
	return vk.MemoryRequirements2{
		Next: vk.Chain{&vk.MemoryDedicatedRequirements{}},
		MemoryRequirements: vk.MemoryRequirements{
			Size: size, Alignment: memoryAlignment, MemoryTypeBits: allMemoryTypes,
		},
	}
}

// paddedSize is the memory that a buffer asks for. As on other drivers, its device address reaches all of that, and the
// conformance suite counts on it.
func paddedSize(size uint64) uint64 { return max(size, memoryAlignment) }

func bufferRequirements(size uint64) vk.MemoryRequirements2 { return requirementsFor(paddedSize(size)) }

func (d *device) GetBufferMemoryRequirements(c *vk.GetBufferMemoryRequirements) error {
	c.MemoryRequirements = bufferRequirements(get[*buffer](d, c.Buffer).size).MemoryRequirements
	return nil
}

func (d *device) GetBufferMemoryRequirements2(c *vk.GetBufferMemoryRequirements2) error {
	c.MemoryRequirements = bufferRequirements(get[*buffer](d, c.Info.Buffer).size)
	return nil
}

func (d *device) GetDeviceBufferMemoryRequirements(c *vk.GetDeviceBufferMemoryRequirements) error {
	c.MemoryRequirements = bufferRequirements(c.Info.CreateInfo.Size)
	return nil
}

// boundBytes returns the part of an allocation that a resource is bound to.
func (m *memory) boundBytes(offset, size uint64) []byte {
	bytes := m.bytes
	if offset > uint64(len(bytes)) || size > uint64(len(bytes))-offset {
		violate("%d bytes at offset %d do not fit in an allocation of %d", size, offset, len(bytes))
	}
	return bytes[offset:][:size]
}

func (d *device) BindBufferMemory(c *vk.BindBufferMemory) error {
	info := vk.BindBufferMemoryInfo{Buffer: c.Buffer, Memory: c.Memory, MemoryOffset: c.MemoryOffset}
	return d.BindBufferMemory2(&vk.BindBufferMemory2{BindInfos: []vk.BindBufferMemoryInfo{info}})
}

func (d *device) BindBufferMemory2(c *vk.BindBufferMemory2) error {
	for _, info := range c.BindInfos {
		b := get[*buffer](d, info.Buffer)
		if b.size > maxBufferSize {
			violate("the buffer has %d bytes, and maxBufferSize is %d", b.size, maxBufferSize)
		}
		m := get[*memory](d, info.Memory)
		b.bytes = m.boundBytes(info.MemoryOffset, b.size)
		b.padded = atMost(m.bytes[info.MemoryOffset:], paddedSize(b.size))
	}
	return nil
}

func (d *device) GetBufferDeviceAddress(c *vk.GetBufferDeviceAddress) error {
	b := get[*buffer](d, c.Info.Buffer)
	if b.address == 0 {
		b.expectBound()
		b.address = d.gpu.Addresses.Add(b.padded)
	}
	c.Returned = b.address
	return nil
}

func (b *buffer) expectBound() {
	if b.bytes == nil {
		violate("a buffer has no memory bound to it")
	}
}

// part returns some of the buffer's bytes. size may be VK_WHOLE_SIZE.
func (b *buffer) part(offset, size uint64) []byte {
	b.expectBound()
	switch {
	case offset > b.size:
		violate("offset %d is past the end of a buffer of %d bytes", offset, b.size)
	case size == vk.WholeSize:
		return b.bytes[offset:]
	case size > b.size-offset:
		violate("%d bytes at offset %d run past the end of a buffer of %d", size, offset, b.size)
	}
	return b.bytes[offset:][:size]
}

// bufferPart returns some bytes of a buffer that must be there.
func (d *device) bufferPart(handle vk.Buffer, offset, size uint64) []byte {
	return get[*buffer](d, handle).part(offset, size)
}

// optionalPart is like bufferPart, but the null handle has no bytes.
func (d *device) optionalPart(handle vk.Buffer, offset, size uint64) []byte {
	if handle == 0 {
		return nil
	}
	return d.bufferPart(handle, offset, size)
}

// atMost returns the start of some bytes. size may be VK_WHOLE_SIZE.
func atMost(bytes []byte, size uint64) []byte { return bytes[:min(size, uint64(len(bytes)))] }

// A VkBufferView is a *filter.ViewRecord.

func (d *device) CreateBufferView(c *vk.CreateBufferView) error {
	info := &c.CreateInfo
	texels := d.bufferPart(info.Buffer, info.Offset, info.Range)
	put(d, c.View, filter.NewTexelBufferRecord(texels, formatOf(info.Format)))
	return nil
}

func (d *device) DestroyBufferView(c *vk.DestroyBufferView) error {
	remove[*filter.ViewRecord](d, c.BufferView)
	return nil
}
