package vulkan

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A runnable is a command buffer, or other work for a queue.
type runnable interface {
	// run does the work and returns when it is done, on the queue's goroutine.
	run(context.Context) error
}

// A batch is work between the semaphores that it waits for and those that it signals.
type batch struct {
	waits   []semaphoreValue
	work    []runnable
	signals []semaphoreValue
}

// A submission is one call's batches.
type submission struct {
	op      vk.Op
	batches []batch
	fence   *fence
}

// A queue runs its submissions in order, on a goroutine of its own.
type queue struct {
	*device
	pending  []submission   // under progress's lock
	finished *atomic.Uint64 // submissions, which the shim compares with those that it has sent
	notes    []runnable     // for the watcher, at the start of the next submission
}

// GetDeviceQueue2 is sent once for each queue.
func (d *device) GetDeviceQueue2(c *vk.GetDeviceQueue2) error {
	q := &queue{device: d, finished: d.connection.Word(uint64(c.Queue))}
	put(d, c.Queue, q)
	d.queues.Go(q.serve)
	return nil
}

func (q *queue) submit(op vk.Op, batches []batch, fenceHandle vk.Fence) {
	if len(q.notes) > 0 {
		batches, q.notes = append([]batch{{work: q.notes}}, batches...), nil
	}
	s := submission{op, batches, find[*fence](q, fenceHandle)}
	q.progress.change(func() {
		if q.alive.Err() == nil { // otherwise nothing would ever take it
			q.pending = append(q.pending, s)
		}
	})
	q.hasSubmitted = true
}

func (q *queue) serve() {
	defer q.progress.change(func() { q.pending = nil })
	var next submission
	takeNext := func() bool {
		if len(q.pending) == 0 {
			return false
		}
		next, q.pending[0] = q.pending[0], submission{}
		q.pending = q.pending[1:]
		return true
	}
	for q.await(takeNext) == nil {
		if err := guard(func() error { return q.run(next) }); err != nil {
			q.lose(fmt.Errorf("work of %v: %w", next.op, err))
			return
		}
	}
}

func (q *queue) run(s submission) error {
	for i, b := range s.batches {
		if err := q.runBatch(b); err != nil {
			return err
		}
		if len(b.signals) > 0 && i < len(s.batches)-1 {
			q.connection.Announce()
		}
	}
	// Once the program sees the queue idle, it may destroy the fence, and the word may become another's.
	if s.fence != nil {
		s.fence.signaled.Store(1)
	}
	q.finished.Add(1)
	q.connection.Announce()
	return nil
}

func (q *queue) runBatch(b batch) error {
	for _, wait := range b.waits {
		if err := q.await(wait.take); err != nil {
			return err
		}
	}
	for _, work := range b.work {
		if err := work.run(q.alive); err != nil {
			return err
		}
	}
	if len(b.signals) > 0 {
		q.progress.change(func() {
			for _, s := range b.signals {
				s.signal()
			}
		})
	}
	return nil
}

func (q *queue) QueueSubmit(c *vk.QueueSubmit) error {
	batches := make([]batch, len(c.Submits))
	for i, info := range c.Submits {
		values := vk.Find[vk.TimelineSemaphoreSubmitInfo](info.Next)
		if values == nil {
			values = new(vk.TimelineSemaphoreSubmitInfo)
		}
		batches[i].waits = q.semaphoreValues(info.WaitSemaphores, values.WaitSemaphoreValues)
		batches[i].signals = q.semaphoreValues(info.SignalSemaphores, values.SignalSemaphoreValues)
		for _, handle := range info.CommandBuffers {
			batches[i].work = append(batches[i].work, get[runnable](q, handle))
		}
	}
	q.submit(c.Op(), batches, c.Fence)
	return nil
}

func (d *device) semaphoreValues(handles []vk.Semaphore, values []uint64) []semaphoreValue {
	list := make([]semaphoreValue, len(handles))
	for i, handle := range handles {
		list[i].semaphore = get[*semaphore](d, handle)
		switch {
		case i < len(values):
			list[i].value = values[i]
		case list[i].timeline != nil:
			violate("no VkTimelineSemaphoreSubmitInfo gives a value for timeline semaphore %#x", uint64(handle))
		}
	}
	return list
}

func (q *queue) QueueSubmit2(c *vk.QueueSubmit2) error {
	values := func(infos []vk.SemaphoreSubmitInfo) []semaphoreValue {
		list := make([]semaphoreValue, len(infos))
		for i, info := range infos {
			list[i] = semaphoreValue{get[*semaphore](q, info.Semaphore), info.Value}
		}
		return list
	}
	batches := make([]batch, len(c.Submits))
	for i, info := range c.Submits {
		batches[i].waits = values(info.WaitSemaphoreInfos)
		batches[i].signals = values(info.SignalSemaphoreInfos)
		for _, buffer := range info.CommandBufferInfos {
			batches[i].work = append(batches[i].work, get[runnable](q, buffer.CommandBuffer))
		}
	}
	q.submit(c.Op(), batches, c.Fence)
	return nil
}

func (q *queue) QueueBindSparse(*vk.QueueBindSparse) error {
	return errors.New("spvrun does not support sparse resources")
}
