package vulkan

import (
	"os"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/wire"
)

// A host plays the program and the shim: its calls go through the stream to a server in this process.
type host struct {
	testing.TB
	*server
	physicalDevice vk.PhysicalDevice

	socket     *os.File // the shim's end
	replies    *wire.Reader
	lastHandle uint64
	messages   *syncedText
}

type syncedText struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (s *syncedText) Write(p []byte) (int, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.Write(p)
}

func (s *syncedText) String() string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.text.String()
}

// newHost returns a host that has an instance.
func newHost(t testing.TB) *host {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the driver runs only on Linux")
	}
	connection, socket, err := wire.Create()
	if err != nil {
		t.Fatal(err)
	}
	h := &host{TB: t, socket: socket, replies: wire.NewReader(connection.Replies[0]), messages: new(syncedText)}
	h.server = newServer(connection, settings{threads: 2, heapSize: 256 << 20}, h.messages)
	instance := must(h, &vk.CreateInstance{}).Instance
	list := &vk.EnumeratePhysicalDevices{Instance: instance, PhysicalDevices: make([]vk.PhysicalDevice, 1)}
	h.physicalDevice = must(h, list).PhysicalDevices[0]
	return h
}

// try makes a call, and fills in its new handles and its outputs. A slice for new handles must have its length.
func (h *host) try(c vk.Command) vk.Result {
	h.Helper()
	for field, value := range reflect.ValueOf(c).Elem().Fields() {
		if strings.HasPrefix(field.Tag.Get("vk"), "new") {
			h.chooseHandles(value)
		}
	}
	const firstReplyPipe = 1 << 16
	go h.receive(uint32(c.Op())|firstReplyPipe, vk.AppendRequest(nil, c))
	result, body := h.replies.Next()
	if err := vk.DecodeReply(c, body); err != nil {
		h.Fatalf("the reply to %v: %v", c.Op(), err)
	}
	return vk.Result(result)
}

func (h *host) chooseHandles(value reflect.Value) {
	if value.Kind() != reflect.Slice {
		h.lastHandle++
		value.SetUint(h.lastHandle)
		return
	}
	for i := range value.Len() {
		h.chooseHandles(value.Index(i))
	}
}

// must makes a call that has to succeed, and returns its arguments.
func must[C vk.Command](h *host, c C) C {
	h.Helper()
	if result := h.try(c); result != vk.Success {
		h.Fatalf("%v returned %v; %s", c.Op(), result, h.messages)
	}
	return c
}

// mapped returns what vkMapMemory would point to.
func (h *host) mapped(handle vk.DeviceMemory) []byte { return get[*memory](h, handle).bytes }

// awaitWord waits, as the shim does for a fence or a semaphore, and reports whether the device has survived.
func (h *host) awaitWord(device vk.Device, handle, atLeast uint64) bool {
	h.Helper()
	const hang = time.Minute
	for start := time.Now(); h.connection.Word(handle).Load() < atLeast; time.Sleep(100 * time.Microsecond) {
		if h.connection.Word(uint64(device)).Load() != 0 {
			return false
		}
		if time.Since(start) > hang {
			h.Fatalf("the word of handle %d has not reached %d", handle, atLeast)
		}
	}
	return true
}

// submit runs command buffers, and waits for them.
func (h *host) submit(device vk.Device, queue vk.Queue, buffers ...vk.CommandBuffer) {
	h.Helper()
	done := must(h, &vk.CreateFence{Device: device}).Fence
	must(h, &vk.QueueSubmit{Queue: queue, Submits: []vk.SubmitInfo{{CommandBuffers: buffers}}, Fence: done})
	if !h.awaitWord(device, uint64(done), 1) {
		h.Fatal(h.messages)
	}
}
