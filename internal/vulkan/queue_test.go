package vulkan

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A bareDevice has no objects yet.
type bareDevice struct {
	*host
	handle vk.Device
}

func newBareDevice(t *testing.T) bareDevice {
	h := newHost(t)
	handle := must(h, &vk.CreateDevice{PhysicalDevice: h.physicalDevice}).Device
	t.Cleanup(func() { _ = h.try(&vk.DestroyDevice{Device: handle}) })
	return bareDevice{h, handle}
}

func (d bareDevice) queue() vk.Queue {
	return must(d.host, &vk.GetDeviceQueue2{Device: d.handle}).Queue
}
func (d bareDevice) fence() vk.Fence { return must(d.host, &vk.CreateFence{Device: d.handle}).Fence }

func (d bareDevice) semaphore(kind vk.SemaphoreType) vk.Semaphore {
	info := vk.SemaphoreCreateInfo{Next: vk.Chain{&vk.SemaphoreTypeCreateInfo{SemaphoreType: kind}}}
	return must(d.host, &vk.CreateSemaphore{Device: d.handle, CreateInfo: info}).Semaphore
}

type workFunc func(context.Context) error

func (f workFunc) run(ctx context.Context) error { return f(ctx) }

// work returns a command buffer that calls a function.
func (d bareDevice) work(f workFunc) []vk.CommandBuffer {
	d.lastHandle++
	put(d, d.lastHandle, f)
	return []vk.CommandBuffer{vk.CommandBuffer(d.lastHandle)}
}

func TestQueuesWaitForEachOtherAndForTheProgram(t *testing.T) {
	d := newBareDevice(t)
	var order []string
	note := func(name string) []vk.CommandBuffer {
		return d.work(func(context.Context) error { order = append(order, name); return nil })
	}
	timeline, binary, done := d.semaphore(vk.SemaphoreTypeTimeline), d.semaphore(vk.SemaphoreTypeBinary), d.fence()
	must(d.host, &vk.QueueSubmit{Queue: d.queue(), Submits: []vk.SubmitInfo{{
		Next:             vk.Chain{&vk.TimelineSemaphoreSubmitInfo{WaitSemaphoreValues: []uint64{5}}},
		WaitSemaphores:   []vk.Semaphore{timeline},
		CommandBuffers:   note("first queue"),
		SignalSemaphores: []vk.Semaphore{binary},
	}}})
	must(d.host, &vk.QueueSubmit2{Queue: d.queue(), Fence: done, Submits: []vk.SubmitInfo2{{
		WaitSemaphoreInfos:   []vk.SemaphoreSubmitInfo{{Semaphore: binary}},
		CommandBufferInfos:   []vk.CommandBufferSubmitInfo{{CommandBuffer: note("second queue")[0]}},
		SignalSemaphoreInfos: []vk.SemaphoreSubmitInfo{{Semaphore: timeline, Value: 9}},
	}}})
	for _, value := range []uint64{4, 6} {
		order = append(order, "program")
		d.connection.Word(uint64(timeline)).Store(value)
		must(d.host, &vk.SignalSemaphore{Device: d.handle})
	}
	if !d.awaitWord(d.handle, uint64(timeline), 9) || !d.awaitWord(d.handle, uint64(done), 1) {
		t.Fatal(d.messages)
	}
	d.submit(d.handle, d.queue(), slices.Concat(note("a"), note("b"))...)
	if want := []string{"program", "program", "first queue", "second queue", "a", "b"}; !slices.Equal(order, want) {
		t.Errorf("the order is %q, want %q", order, want)
	}
}

func TestALostDeviceSaysWhyInOneLine(t *testing.T) {
	t.Setenv("GOTRACEBACK", "")
	submit := func(f workFunc) func(bareDevice) vk.Command {
		return func(d bareDevice) vk.Command {
			return &vk.QueueSubmit{Queue: d.queue(), Submits: []vk.SubmitInfo{{CommandBuffers: d.work(f)}}}
		}
	}
	tests := []struct {
		name string
		call func(bareDevice) vk.Command
		want string
	}{
		{"work fails", submit(func(context.Context) error { return errors.New("a loop\nnever ends") }),
			"spvrun: device lost: work of vkQueueSubmit: a loop never ends\n"},
		{"work panics", submit(func(context.Context) error { panic("oops") }), "oops, in vulkan.TestALostDevice"},
		{"a handle of another type", func(d bareDevice) vk.Command {
			return &vk.FreeMemory{Device: d.handle, Memory: vk.DeviceMemory(d.fence())}
		}, "vkFreeMemory: 0x5 is not a VkDeviceMemory, or has been destroyed"},
		{"no handler", func(d bareDevice) vk.Command { return &vk.GetBufferOpaqueCaptureAddress{Device: d.handle} },
			"vkGetBufferOpaqueCaptureAddress: the driver does not offer this command"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			d := newBareDevice(t)
			never := d.fence()
			_ = d.try(tt.call(d))
			if d.awaitWord(d.handle, uint64(never), 1) {
				t.Fatal("the device is not lost")
			}
			_ = d.try(&vk.DestroyFence{Device: d.handle, Fence: 12345}) // a later failure says nothing more
			if got := d.messages.String(); !strings.Contains(got, tt.want) || strings.Count(got, "\n") != 1 {
				t.Errorf("the message is %q, want one line with %q", got, tt.want)
			}
		})
	}
}

func TestALostDeviceKeepsNoSubmissions(t *testing.T) {
	d := newBareDevice(t)
	handle := d.queue()
	never := vk.SubmitInfo{WaitSemaphores: []vk.Semaphore{d.semaphore(vk.SemaphoreTypeBinary)}}
	submit := &vk.QueueSubmit{Queue: handle, Submits: []vk.SubmitInfo{never}}
	must(d.host, submit)
	must(d.host, submit)
	q := get[*queue](d, handle)
	q.lose(errors.New("on purpose"))
	q.queues.Wait()
	_ = d.try(submit)
	if len(q.pending) != 0 {
		t.Errorf("%d submissions are pending", len(q.pending))
	}
}

func TestMemoryIsFreshAndCounted(t *testing.T) {
	d := newBareDevice(t)
	allocation := func(size uint64, memoryType uint32) *vk.AllocateMemory {
		info := vk.MemoryAllocateInfo{AllocationSize: size, MemoryTypeIndex: memoryType}
		return &vk.AllocateMemory{Device: d.handle, AllocateInfo: info}
	}
	for _, memoryType := range []uint32{privateMemoryType, sharedMemoryType} {
		for _, size := range []uint64{1, 4032, 4033, 100, maxKeptBytes + 1, maxKeptBytes + 2} {
			handle := must(d.host, allocation(size, memoryType)).Memory
			bytes := d.mapped(handle)
			if slices.Max(bytes[:size+spareBytes]) != 0 {
				t.Errorf("%d bytes of type %d are not zero", size, memoryType)
			}
			bytes[0], bytes[size-1] = 1, 1
			must(d.host, &vk.FreeMemory{Device: d.handle, Memory: handle})
		}
	}
	must(d.host, allocation(d.settings.heapSize-10, sharedMemoryType))
	for _, size := range []uint64{11, 1 << 63} {
		if result := d.try(allocation(size, privateMemoryType)); result != vk.ErrorOutOfDeviceMemory {
			t.Errorf("%d bytes of the 10 that are left: %v", size, result)
		}
	}
}
