package vulkan

import (
	"context"

	"github.com/spvrun/spvrun/internal/image/blit"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// All memory is coherent, and a barrier waits for everything before it, so stages, accesses and layouts mean nothing.
// It keeps draws or dispatches from overlapping, and has work of its own for an image that keeps its blocks decoded.

func (b *commandBuffer) imageBarrier(handle vk.Image) {
	if get[*deviceImage](b, handle).hasWritableBlocks && !b.rendering.isActive {
		b.commands.Transfer(blit.Refresh{Image: b.texelsOf(handle, 0)})
	}
}

func (b *commandBuffer) CmdPipelineBarrier(c *vk.CmdPipelineBarrier) error {
	b.commands.Barrier()
	for i := range c.ImageMemoryBarriers {
		b.imageBarrier(c.ImageMemoryBarriers[i].Image)
	}
	return nil
}

func (b *commandBuffer) CmdPipelineBarrier2(c *vk.CmdPipelineBarrier2) error {
	b.commands.Barrier()
	for i := range c.DependencyInfo.ImageMemoryBarriers {
		b.imageBarrier(c.DependencyInfo.ImageMemoryBarriers[i].Image)
	}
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
}

func (b *commandBuffer) CmdWaitEvents(c *vk.CmdWaitEvents) error {
	b.waitFor(c.Events)
	return b.CmdPipelineBarrier(&vk.CmdPipelineBarrier{ImageMemoryBarriers: c.ImageMemoryBarriers})
}

func (b *commandBuffer) CmdWaitEvents2(c *vk.CmdWaitEvents2) error {
	b.waitFor(c.Events)
	var all vk.DependencyInfo
	for _, info := range c.DependencyInfos {
		all.ImageMemoryBarriers = append(all.ImageMemoryBarriers, info.ImageMemoryBarriers...)
	}
	return b.CmdPipelineBarrier2(&vk.CmdPipelineBarrier2{DependencyInfo: all})
}
