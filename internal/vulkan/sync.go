package vulkan

import (
	"sync"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// Fences, events and timeline semaphores are words that the shim reads, sets and waits for without a round trip.
// When it sets one that a queue may be waiting for, it sends the command as well, to wake the queue.

// progress lets queues wait for each other and for the program.
type progress struct {
	mutex   sync.Mutex
	changed sync.Cond
}

// change makes a change that a queue may be waiting for.
func (p *progress) change(change func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	change()
	p.changed.Broadcast()
}

// await blocks until ready, which runs under the lock, returns true. It fails if the device ends first.
func (d *device) await(ready func() bool) error {
	d.progress.mutex.Lock()
	defer d.progress.mutex.Unlock()
	for d.alive.Err() == nil && !ready() {
		d.progress.changed.Wait()
	}
	return d.alive.Err()
}

func (d *device) wakeQueues() { d.progress.change(func() {}) }

type fence struct{ signaled *atomic.Uint64 }

func (d *device) CreateFence(c *vk.CreateFence) error {
	put(d, c.Fence, &fence{d.connection.Word(uint64(c.Fence))})
	return nil
}

func (d *device) DestroyFence(c *vk.DestroyFence) error {
	remove[*fence](d, c.Fence)
	return nil
}

type semaphore struct {
	timeline *atomic.Uint64 // nil for a binary one
	signals  int            // of a binary one, that no wait has taken yet
}

func (d *device) CreateSemaphore(c *vk.CreateSemaphore) error {
	s := new(semaphore)
	kind := vk.Find[vk.SemaphoreTypeCreateInfo](c.CreateInfo.Next)
	if kind != nil && kind.SemaphoreType == vk.SemaphoreTypeTimeline {
		s.timeline = d.connection.Word(uint64(c.Semaphore))
	}
	put(d, c.Semaphore, s)
	return nil
}

func (d *device) DestroySemaphore(c *vk.DestroySemaphore) error {
	remove[*semaphore](d, c.Semaphore)
	return nil
}

func (d *device) SignalSemaphore(*vk.SignalSemaphore) error {
	d.wakeQueues()
	return nil
}

// A semaphoreValue is what a submission waits for or signals. A binary semaphore ignores the value.
type semaphoreValue struct {
	*semaphore
	value uint64
}

// take reports whether a wait is over, and then unsignals a binary semaphore. It runs under progress's lock.
func (s semaphoreValue) take() bool {
	if s.timeline != nil {
		return s.timeline.Load() >= s.value
	}
	if s.signals == 0 {
		return false
	}
	s.signals--
	return true
}

// signal runs under progress's lock.
func (s semaphoreValue) signal() {
	if s.timeline != nil {
		s.timeline.Store(s.value)
	} else {
		s.signals++
	}
}

type event struct {
	device *device
	isSet  *atomic.Uint64
}

func (d *device) CreateEvent(c *vk.CreateEvent) error {
	put(d, c.Event, &event{d, d.connection.Word(uint64(c.Event))})
	return nil
}

func (d *device) DestroyEvent(c *vk.DestroyEvent) error {
	remove[*event](d, c.Event)
	return nil
}

func (d *device) SetEvent(*vk.SetEvent) error {
	d.wakeQueues()
	return nil
}

// set, reset and wait are for commands, as a queue runs them.
func (e *event) set() {
	e.device.progress.change(func() { e.isSet.Store(1) })
	e.device.connection.Announce()
}

func (e *event) reset() { e.isSet.Store(0) }

func (e *event) wait() error {
	return e.device.await(func() bool { return e.isSet.Load() != 0 })
}
