package vulkan

import (
	"slices"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A renderPass is a plan: each subpass becomes one of the engine's passes, which loads what earlier ones stored.
// That meets every dependency between them.
type renderPass struct {
	attachments int
	subpasses   []subpass
}

type subpass struct {
	viewMask     uint32
	colors       []attachmentUse
	depthStencil attachmentUse
	// clears come first, each in a pass of its own: the subpass does not draw into them, or not in those views alone.
	clears []attachmentClear
}

// An attachmentUse is how a subpass draws into an attachment. Indices may be VK_ATTACHMENT_UNUSED.
type attachmentUse struct {
	index, resolveIndex uint32
	clear, resolves     formats.Aspects
	store               bool
}

type attachmentClear struct {
	index    uint32
	aspects  formats.Aspects
	viewMask uint32
}

func (p *renderPass) subpass(index int) *subpass {
	if index < 0 || index >= len(p.subpasses) {
		violate("the render pass has no subpass %d", index)
	}
	return &p.subpasses[index]
}

func (d *device) CreateRenderPass2(c *vk.CreateRenderPass2) error {
	info := &c.CreateInfo
	p := &renderPass{attachments: len(info.Attachments)}
	planner := passPlanner{info: info, viewsUsed: make([]uint32, len(info.Attachments))}
	for i := range info.Subpasses {
		p.subpasses = append(p.subpasses, planner.plan(i))
	}
	put(d, c.RenderPass, p)
	return nil
}

func (d *device) DestroyRenderPass(c *vk.DestroyRenderPass) error {
	remove[*renderPass](d, c.RenderPass)
	return nil
}

type passPlanner struct {
	info *vk.RenderPassCreateInfo2
	// viewsUsed has the views in which earlier subpasses have used each attachment. Without multiview there is one.
	viewsUsed []uint32
}

func indexOf(reference *vk.AttachmentReference2) uint32 {
	if reference == nil {
		return vk.AttachmentUnused
	}
	return reference.Attachment
}

// attachmentsOf lists all that a subpass reads or writes.
func attachmentsOf(s *vk.SubpassDescription2) []uint32 {
	indices := []uint32{indexOf(s.DepthStencilAttachment)}
	if resolve := vk.Find[vk.SubpassDescriptionDepthStencilResolve](s.Next); resolve != nil {
		indices = append(indices, indexOf(resolve.DepthStencilResolveAttachment))
	}
	for _, reference := range slices.Concat(s.InputAttachments, s.ColorAttachments, s.ResolveAttachments) {
		indices = append(indices, reference.Attachment)
	}
	return slices.DeleteFunc(indices, func(index uint32) bool { return index == vk.AttachmentUnused })
}

func (p *passPlanner) plan(number int) subpass {
	info := &p.info.Subpasses[number]
	used, views := attachmentsOf(info), max(info.ViewMask, 1)
	if len(used) > 0 && slices.Max(used) >= uint32(len(p.viewsUsed)) {
		violate("subpass %d uses attachment %d, and there are %d", number, slices.Max(used), len(p.viewsUsed))
	}
	s := subpass{viewMask: info.ViewMask, depthStencil: p.use(number, indexOf(info.DepthStencilAttachment))}
	if resolve := vk.Find[vk.SubpassDescriptionDepthStencilResolve](info.Next); resolve != nil {
		s.depthStencil.resolveIndex = indexOf(resolve.DepthStencilResolveAttachment)
		s.depthStencil.resolves = (formats.DepthAspect | formats.StencilAspect) &^
			missingAspects(resolve.DepthResolveMode, resolve.StencilResolveMode)
	}
	for i, color := range info.ColorAttachments {
		use := p.use(number, color.Attachment)
		if i < len(info.ResolveAttachments) && use.index != vk.AttachmentUnused {
			use.resolveIndex, use.resolves = info.ResolveAttachments[i].Attachment, formats.ColorAspect
		}
		if use.resolveIndex != vk.AttachmentUnused {
			p.viewsUsed[use.resolveIndex] |= views // the resolve would overwrite a clear
		}
		s.colors = append(s.colors, use)
	}
	for _, index := range used {
		fresh := views &^ p.viewsUsed[index]
		aspects := clearedAspects(&p.info.Attachments[index])
		if fresh != 0 && aspects != 0 {
			s.clears = append(s.clears, attachmentClear{index, aspects, fresh & info.ViewMask})
		}
		p.viewsUsed[index] |= views
	}
	return s
}

// use plans an attachment that a subpass draws into. The subpass itself clears it, if it can.
func (p *passPlanner) use(number int, index uint32) attachmentUse {
	use := attachmentUse{index: index, resolveIndex: vk.AttachmentUnused}
	if index == vk.AttachmentUnused {
		return use
	}
	info, attachment := &p.info.Subpasses[number], &p.info.Attachments[index]
	views := max(info.ViewMask, 1)
	isInput := slices.ContainsFunc(info.InputAttachments, func(r vk.AttachmentReference2) bool {
		return r.Attachment == index
	})
	if p.viewsUsed[index]&views == 0 && !isInput {
		use.clear = clearedAspects(attachment)
		p.viewsUsed[index] |= views
	}
	isUsedLater := slices.ContainsFunc(p.info.Subpasses[number+1:], func(s vk.SubpassDescription2) bool {
		return slices.Contains(attachmentsOf(&s), index)
	})
	use.store = isUsedLater || attachment.Flags&vk.AttachmentDescriptionMayAlias != 0 || isStored(attachment)
	return use
}

// aspectsWhere returns those of an attachment whose condition holds: Vulkan has one for stencil, and one for the rest.
func aspectsWhere(a *vk.AttachmentDescription2, colorOrDepth, stencil bool) (aspects formats.Aspects) {
	if colorOrDepth {
		aspects |= formats.ColorAspect | formats.DepthAspect
	}
	if stencil {
		aspects |= formats.StencilAspect
	}
	return aspects & formatOf(a.Format).Aspects()
}

func clearedAspects(a *vk.AttachmentDescription2) formats.Aspects {
	return aspectsWhere(a, a.LoadOp == vk.AttachmentLoadOpClear, a.StencilLoadOp == vk.AttachmentLoadOpClear)
}

func isStored(a *vk.AttachmentDescription2) bool {
	const dropped = vk.AttachmentStoreOpDontCare
	return aspectsWhere(a, a.StoreOp != dropped, a.StencilStoreOp != dropped) != 0
}

func (d *device) CreateRenderPass(c *vk.CreateRenderPass) error {
	info := vk.RenderPassCreateInfo2{
		Attachments: converted(c.CreateInfo.Attachments, newerAttachment),
		Subpasses:   converted(c.CreateInfo.Subpasses, newerSubpass),
	}
	if multiview := vk.Find[vk.RenderPassMultiviewCreateInfo](c.CreateInfo.Next); multiview != nil {
		for i := range min(len(multiview.ViewMasks), len(info.Subpasses)) {
			info.Subpasses[i].ViewMask = multiview.ViewMasks[i]
		}
	}
	return d.CreateRenderPass2(&vk.CreateRenderPass2{CreateInfo: info, RenderPass: c.RenderPass})
}

func newerAttachment(a vk.AttachmentDescription) vk.AttachmentDescription2 {
	return vk.AttachmentDescription2{
		Flags: a.Flags, Format: a.Format, Samples: a.Samples,
		LoadOp: a.LoadOp, StoreOp: a.StoreOp, StencilLoadOp: a.StencilLoadOp, StencilStoreOp: a.StencilStoreOp,
	}
}

func newerSubpass(s vk.SubpassDescription) vk.SubpassDescription2 {
	reference := func(r vk.AttachmentReference) vk.AttachmentReference2 {
		return vk.AttachmentReference2{Attachment: r.Attachment}
	}
	newer := vk.SubpassDescription2{
		InputAttachments:   converted(s.InputAttachments, reference),
		ColorAttachments:   converted(s.ColorAttachments, reference),
		ResolveAttachments: converted(s.ResolveAttachments, reference),
	}
	if s.DepthStencilAttachment != nil {
		newer.DepthStencilAttachment = new(reference(*s.DepthStencilAttachment))
	}
	return newer
}
