package vulkan

import (
	"cmp"
	"image"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// rendering is what commands need to know of the pass that they are in.
type rendering struct {
	isActive bool
	viewMask uint32
	// missingAspects are not attached, even if the depth and stencil image has them.
	missingAspects formats.Aspects
	locations      fixed.Locations
	// instance is nil unless a VkRenderPass has begun in this command buffer.
	instance *passInstance
}

func (b *commandBuffer) requirePass() {
	if !b.rendering.isActive {
		violate("no render pass has begun")
	}
}

func (b *commandBuffer) requireNoPass() {
	if b.rendering.isActive {
		violate("it cannot be in a render pass")
	}
}

func (b *commandBuffer) inheritRendering(info *vk.CommandBufferInheritanceInfo) {
	b.rendering.isActive = true
	if info.RenderPass != 0 {
		b.rendering.viewMask = get[*renderPass](b, info.RenderPass).subpass(int(info.Subpass)).viewMask
	} else if dynamic := vk.Find[vk.CommandBufferInheritanceRenderingInfo](info.Next); dynamic != nil {
		b.rendering.viewMask = dynamic.ViewMask
		b.rendering.missingAspects = missingAspects(dynamic.DepthAttachmentFormat, dynamic.StencilAttachmentFormat)
		if locations := vk.Find[vk.RenderingAttachmentLocationInfo](info.Next); locations != nil {
			b.rendering.locations = locationsOf(locations)
		}
	}
}

// beginPass fills in what follows from a target's images.
func (b *commandBuffer) beginPass(target *gpu.Target, r rendering) {
	b.requireNoPass()
	noteSamples := func(m *layout.Image) {
		if m != nil {
			target.Samples = m.Shape().Samples
		}
	}
	for i := range target.Colors {
		noteSamples(target.Colors[i].Image)
	}
	noteSamples(target.DepthStencil.Image)
	target.Engine = b.engine
	b.commands.BeginPass(target)
	r.isActive, r.viewMask = true, target.ViewMask
	b.rendering, b.isStateCurrent = r, false
}

func (b *commandBuffer) endPass() {
	b.requirePass()
	b.commands.EndPass()
	b.rendering = rendering{}
}

// CmdBeginRendering makes a pass of each part of one that is suspended and resumed.
func (b *commandBuffer) CmdBeginRendering(c *vk.CmdBeginRendering) error {
	info := &c.RenderingInfo
	target := &gpu.Target{
		Area:   renderArea(info.RenderArea, info.Next),
		Layers: int(info.LayerCount), ViewMask: info.ViewMask,
		Colors: make([]gpu.Attachment, len(info.ColorAttachments)),
	}
	for i := range info.ColorAttachments {
		b.attach(&target.Colors[i], &info.ColorAttachments[i], formats.ColorAspect, info.Flags)
	}
	var unused vk.RenderingAttachmentInfo
	depth := cmp.Or(info.DepthAttachment, &unused)
	stencil := cmp.Or(info.StencilAttachment, &unused)
	b.attach(&target.DepthStencil, depth, formats.DepthAspect, info.Flags)
	b.attach(&target.DepthStencil, stencil, formats.StencilAspect, info.Flags)
	b.beginPass(target, rendering{missingAspects: missingAspects(depth.ImageView, stencil.ImageView)})
	return nil
}

// attach adds one aspect to an attachment. What the program does not care to load is loaded, to be the same each time.
func (d *device) attach(
	a *gpu.Attachment, info *vk.RenderingAttachmentInfo, aspect formats.Aspects, flags vk.RenderingFlags,
) {
	if info.ImageView == 0 {
		return
	}
	a.Image = get[*imageView](d, info.ImageView).attachment
	if info.LoadOp == vk.AttachmentLoadOpClear && flags&vk.RenderingResuming == 0 {
		a.Clear |= aspect
		value := clearValueOf(info.ClearValue)
		if aspect == formats.StencilAspect {
			a.Value.Stencil = value.Stencil
		} else {
			a.Value = value
		}
	}
	isSuspended := flags&vk.RenderingSuspending != 0
	a.Store = a.Store || isSuspended || info.StoreOp != vk.AttachmentStoreOpDontCare
	if info.ResolveMode != vk.ResolveModeNone && info.ResolveImageView != 0 && !isSuspended {
		a.Resolve = get[*imageView](d, info.ResolveImageView).attachment
		a.Resolves |= aspect
	}
}

// renderArea returns the area of the one device, if the program gives an area for each.
func renderArea(area vk.Rect2D, chain vk.Chain) image.Rectangle {
	group := vk.Find[vk.DeviceGroupRenderPassBeginInfo](chain)
	if group != nil && len(group.DeviceRenderAreas) > 0 {
		area = group.DeviceRenderAreas[0]
	}
	return rectangleOf(area)
}

func locationsOf(info *vk.RenderingAttachmentLocationInfo) (locations fixed.Locations) {
	slots(locations[:], 0, len(info.ColorAttachmentLocations), "maxColorAttachments")
	for attachment, location := range info.ColorAttachmentLocations {
		locations.Set(attachment, int(min(location, fixed.NoLocation)))
	}
	return locations
}

func (b *commandBuffer) CmdSetRenderingAttachmentLocations(c *vk.CmdSetRenderingAttachmentLocations) error {
	b.rendering.locations, b.isStateCurrent = locationsOf(&c.LocationInfo), false
	return nil
}

// Shaders find input attachments through their descriptors, and need no indices.
func (*commandBuffer) CmdSetRenderingInputAttachmentIndices(*vk.CmdSetRenderingInputAttachmentIndices) error {
	return nil
}

func (b *commandBuffer) CmdEndRendering(*vk.CmdEndRendering) error {
	b.endPass()
	return nil
}

func (b *commandBuffer) CmdClearAttachments(c *vk.CmdClearAttachments) error {
	b.requirePass()
	for _, a := range c.Attachments {
		aspects := formats.Aspects(a.AspectMask) &^ b.rendering.missingAspects
		if aspects == 0 || aspects == formats.ColorAspect && a.ColorAttachment >= maxColorAttachments {
			continue
		}
		for _, r := range c.Rects {
			b.commands.Clear(gpu.Clear{
				Aspects: aspects, Color: int(a.ColorAttachment), Value: clearValueOf(a.ClearValue),
				Area: rectangleOf(r.Rect), FirstLayer: int(r.BaseArrayLayer), Layers: int(r.LayerCount),
			})
		}
	}
	return nil
}

// Any render area is as quick as one of whole tiles.
var granularity = vk.Extent2D{Width: 1, Height: 1}

func (*device) GetRenderAreaGranularity(c *vk.GetRenderAreaGranularity) error {
	c.Granularity = granularity
	return nil
}

func (*device) GetRenderingAreaGranularity(c *vk.GetRenderingAreaGranularity) error {
	c.Granularity = granularity
	return nil
}
