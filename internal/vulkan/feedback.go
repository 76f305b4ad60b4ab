package vulkan

import (
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

const counterBytes = 4

func (b *commandBuffer) CmdBindTransformFeedbackBuffersEXT(c *vk.CmdBindTransformFeedbackBuffersEXT) error {
	buffers := slots(b.feedbackBuffers[:], c.FirstBinding, len(c.Buffers), "maxTransformFeedbackBuffers")
	for i, handle := range c.Buffers {
		buffers[i] = b.bufferPart(handle, c.Offsets[i], vk.WholeSize)
		if c.Sizes != nil {
			buffers[i] = atMost(buffers[i], c.Sizes[i])
		}
	}
	return nil
}

func (d *device) feedbackCounters(first uint32, handles []vk.Buffer, offsets []uint64) (all gpu.FeedbackMemory) {
	counters := slots(all[:], first, len(handles), "maxTransformFeedbackBuffers")
	for i, handle := range handles {
		var offset uint64
		if offsets != nil {
			offset = offsets[i]
		}
		counters[i] = d.optionalPart(handle, offset, counterBytes)
	}
	return all
}

func (b *commandBuffer) CmdBeginTransformFeedbackEXT(c *vk.CmdBeginTransformFeedbackEXT) error {
	counters := b.feedbackCounters(c.FirstCounterBuffer, c.CounterBuffers, c.CounterBufferOffsets)
	b.commands.BeginFeedback(b.feedbackBuffers, counters)
	return nil
}

func (b *commandBuffer) CmdEndTransformFeedbackEXT(c *vk.CmdEndTransformFeedbackEXT) error {
	b.commands.EndFeedback(b.feedbackCounters(c.FirstCounterBuffer, c.CounterBuffers, c.CounterBufferOffsets))
	return nil
}

func (b *commandBuffer) CmdDrawIndirectByteCountEXT(c *vk.CmdDrawIndirectByteCountEXT) error {
	d := b.nextDraw(false)
	d.FirstInstance, d.Instances = c.FirstInstance, c.InstanceCount
	counter := b.bufferPart(c.CounterBuffer, c.CounterBufferOffset, counterBytes)
	b.commands.DrawFeedback(d, counter, c.CounterOffset, c.VertexStride)
	return nil
}
