package vulkan

import (
	"image"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

type framebuffer struct {
	images []*layout.Image // none if it is imageless
	layers int
}

func (d *device) attachmentImages(views []vk.ImageView) []*layout.Image {
	return converted(views, func(view vk.ImageView) *layout.Image { return get[*imageView](d, view).attachment })
}

func (d *device) CreateFramebuffer(c *vk.CreateFramebuffer) error {
	put(d, c.Framebuffer, &framebuffer{d.attachmentImages(c.CreateInfo.Attachments), int(c.CreateInfo.Layers)})
	return nil
}

func (d *device) DestroyFramebuffer(c *vk.DestroyFramebuffer) error {
	remove[*framebuffer](d, c.Framebuffer)
	return nil
}

// A passInstance is a render pass that has begun on a framebuffer.
type passInstance struct {
	*renderPass
	framebuffer
	area        image.Rectangle
	clearValues []vk.ClearValue
	current     int // subpass
}

func (b *commandBuffer) CmdBeginRenderPass(c *vk.CmdBeginRenderPass) error {
	return b.CmdBeginRenderPass2(&vk.CmdBeginRenderPass2{RenderPassBegin: c.RenderPassBegin})
}

func (b *commandBuffer) CmdBeginRenderPass2(c *vk.CmdBeginRenderPass2) error {
	info := &c.RenderPassBegin
	p := &passInstance{
		renderPass:  get[*renderPass](b, info.RenderPass),
		framebuffer: *get[*framebuffer](b, info.Framebuffer),
		area:        renderArea(info.RenderArea, info.Next),
		clearValues: info.ClearValues,
	}
	late := vk.Find[vk.RenderPassAttachmentBeginInfo](info.Next)
	if late != nil && len(late.Attachments) > 0 {
		p.images = b.attachmentImages(late.Attachments)
	}
	if len(p.images) < p.attachments {
		violate("the render pass has %d attachments, and the framebuffer %d", p.attachments, len(p.images))
	}
	b.beginSubpass(p)
	return nil
}

func (b *commandBuffer) beginSubpass(p *passInstance) {
	s := p.subpass(p.current)
	for _, c := range s.clears {
		target := &gpu.Target{Area: p.area, Layers: p.layers, ViewMask: c.viewMask}
		a := p.attachment(attachmentUse{
			index: c.index, resolveIndex: vk.AttachmentUnused, clear: c.aspects, store: true,
		})
		if c.aspects == formats.ColorAspect {
			target.Colors = []gpu.Attachment{a}
		} else {
			target.DepthStencil = a
		}
		b.beginPass(target, rendering{})
		b.endPass()
	}
	b.beginPass(&gpu.Target{
		Area: p.area, Layers: p.layers, ViewMask: s.viewMask,
		Colors: converted(s.colors, p.attachment), DepthStencil: p.attachment(s.depthStencil),
	}, rendering{instance: p})
}

func (p *passInstance) attachment(use attachmentUse) gpu.Attachment {
	if use.index == vk.AttachmentUnused {
		return gpu.Attachment{}
	}
	a := gpu.Attachment{Image: p.images[use.index], Clear: use.clear, Store: use.store}
	if use.clear != 0 {
		if use.index >= uint32(len(p.clearValues)) {
			violate("attachment %d has no clear value", use.index)
		}
		a.Value = clearValueOf(p.clearValues[use.index])
	}
	if use.resolveIndex != vk.AttachmentUnused {
		resolve := p.images[use.resolveIndex]
		a.Resolves = use.resolves & resolve.Layout().Aspects()
		if a.Resolves != 0 {
			a.Resolve = resolve
		}
	}
	return a
}

func (b *commandBuffer) CmdNextSubpass(*vk.CmdNextSubpass) error { return b.CmdNextSubpass2(nil) }

func (b *commandBuffer) CmdNextSubpass2(*vk.CmdNextSubpass2) error {
	p := b.rendering.instance
	if p == nil {
		violate("no VkRenderPass has begun")
	}
	b.endPass()
	p.current++
	b.beginSubpass(p)
	return nil
}

func (b *commandBuffer) CmdEndRenderPass(*vk.CmdEndRenderPass) error { return b.CmdEndRenderPass2(nil) }

func (b *commandBuffer) CmdEndRenderPass2(*vk.CmdEndRenderPass2) error {
	b.endPass()
	return nil
}
