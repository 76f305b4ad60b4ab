package vulkan

import (
	"context"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// All memory is coherent, and a barrier waits for everything before it, so stages, accesses and layouts mean nothing.
// It only keeps draws or dispatches from overlapping.

func (b *commandBuffer) CmdPipelineBarrier(*vk.CmdPipelineBarrier) error {
	b.commands.Barrier()
	return nil
}

func (b *commandBuffer) CmdPipelineBarrier2(*vk.CmdPipelineBarrier2) error {
	b.commands.Barrier()
	return nil
}

// later adds a step that cannot fail, for when the commands before it have ended.
func (b *commandBuffer) later(step func()) {
	b.commands.Call(func(context.Context) error {
		step()
		return nil
	})
}

func (b *commandBuffer) CmdSetEvent(c *vk.CmdSetEvent) error {
	return b.CmdSetEvent2(&vk.CmdSetEvent2{Event: c.Event})
}

func (b *commandBuffer) CmdSetEvent2(c *vk.CmdSetEvent2) error {
	b.later(get[*event](b, c.Event).set)
	return nil
}

func (b *commandBuffer) CmdResetEvent(c *vk.CmdResetEvent) error {
	return b.CmdResetEvent2(&vk.CmdResetEvent2{Event: c.Event})
}

func (b *commandBuffer) CmdResetEvent2(c *vk.CmdResetEvent2) error {
	b.later(get[*event](b, c.Event).reset)
	return nil
}

func (b *commandBuffer) waitFor(events []vk.Event) {
	for _, handle := range events {
		e := get[*event](b, handle)
		b.commands.Call(func(context.Context) error { return e.wait() })
	}
	b.commands.Barrier()
}

func (b *commandBuffer) CmdWaitEvents(c *vk.CmdWaitEvents) error {
	b.waitFor(c.Events)
	return nil
}

func (b *commandBuffer) CmdWaitEvents2(c *vk.CmdWaitEvents2) error {
	b.waitFor(c.Events)
	return nil
}
