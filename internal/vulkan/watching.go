package vulkan

import (
	"context"

	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
)

// When spvrun exec looks into a program, the watcher hears of each call after its handler has run.

// A note is work for a queue that only tells the watcher something.
type note func()

func (n note) run(context.Context) error {
	n()
	return nil
}

func (s *server) tellWatcher(receiver vk.Receiver, command vk.Command) {
	switch r := receiver.(type) {
	case *commandBuffer:
		r.tellOfCommand(command)
	case *device:
		r.tellOfObject(command)
	case *server:
		if c, ok := command.(*vk.CreateInstance); ok && c.CreateInfo.ApplicationInfo != nil {
			s.watcher.NameProgram(c.CreateInfo.ApplicationInfo.ApplicationName)
		}
	}
}

func (d *device) tellOfObject(command vk.Command) {
	w := d.watcher
	switch c := command.(type) {
	case *vk.SetDebugUtilsObjectNameEXT:
		d.tellOfName(c.NameInfo.ObjectHandle, c.NameInfo.ObjectName)
	case *vk.AllocateMemory:
		m := get[*memory](d, c.Memory)
		w.Allocate(m.bytes)
		if m.block.isShared { // which the host writes unseen
			w.WriteBuffer(m.bytes)
		}
	case *vk.BindBufferMemory:
		w.BindBuffer(uint64(c.Buffer), get[*buffer](d, c.Buffer).bytes)
	case *vk.BindBufferMemory2:
		for _, info := range c.BindInfos {
			w.BindBuffer(uint64(info.Buffer), get[*buffer](d, info.Buffer).bytes)
		}
	case *vk.GetBufferDeviceAddress:
		w.WriteBuffer(get[*buffer](d, c.Info.Buffer).bytes)
	case *vk.CreateImage:
		info := &c.CreateInfo
		isOpaque := plannedTiling(info) == layout.Linear || info.Flags&vk.ImageCreateAlias != 0 ||
			info.Usage&vk.ImageUsageHostTransfer != 0
		w.AddImage(uint64(c.Image), isOpaque, info.Usage&vk.ImageUsageAttachmentFeedbackLoopEXT != 0)
	case *vk.BindImageMemory:
		d.tellOfTexels(c.Image)
	case *vk.BindImageMemory2:
		for _, info := range c.BindInfos {
			d.tellOfTexels(info.Image)
		}
	case *vk.CreateImageView:
		v := get[*imageView](d, c.View)
		v.watched = w.AddView(uint64(c.View), uint64(c.CreateInfo.Image), v.texels, v.attachment)
		// A view of blocks, or with a Y'CbCr conversion, has a record from the start.
		v.watched.AddRecord(v.sampled)
		v.watched.AddRecord(v.storage)
	case *vk.DestroyBuffer:
		w.Destroy(uint64(c.Buffer))
	case *vk.DestroyImage:
		w.Destroy(uint64(c.Image))
	case *vk.DestroyImageView:
		w.Destroy(uint64(c.ImageView))
	case *vk.DestroyPipeline:
		w.Destroy(uint64(c.Pipeline))
	}
}

// tellOfName passes on the names that reports can show.
func (d *device) tellOfName(handle uint64, name string) {
	object, _ := lookUp[anyObject](d, handle)
	switch object := object.(type) {
	case *deviceImage, *imageView:
		d.watcher.NameImage(handle, name)
	case *buffer:
		d.watcher.NameBuffer(handle, name)
	case *graphicsPipeline:
		if object.linked != nil {
			d.watcher.NamePipeline(handle, object.linked.Vertex, name)
		}
	case computePipeline:
		d.watcher.NamePipeline(handle, object.Stage, name)
	case *shaderModule:
		d.watcher.NameShader(object.name(), name)
	}
}

func (d *device) tellOfTexels(handle vk.Image) {
	for _, plane := range get[*deviceImage](d, handle).planes {
		if plane.texels != nil {
			d.watcher.BindImage(uint64(handle), plane.texels)
		}
	}
}

func (b *commandBuffer) tellOfCommand(command vk.Command) {
	w := b.watcher
	switch c := command.(type) {
	case *vk.CmdBeginDebugUtilsLabelEXT:
		b.commands.Note(func() { w.BeginLabel(c.LabelInfo.LabelName) })
	case *vk.CmdEndDebugUtilsLabelEXT:
		b.commands.Note(w.EndLabel)
	case *vk.CmdBindTransformFeedbackBuffersEXT:
		for _, bytes := range b.feedbackBuffers {
			w.WriteBuffer(bytes)
		}
	case *vk.CmdEndTransformFeedbackEXT:
		for _, handle := range c.CounterBuffers {
			w.WriteBuffer(b.optionalPart(handle, 0, vk.WholeSize))
		}
	case *vk.CmdCopyQueryPoolResults:
		w.WriteBuffer(b.bufferPart(c.DstBuffer, c.DstOffset, vk.WholeSize))
	case *vk.CmdPipelineBarrier:
		for _, barrier := range c.ImageMemoryBarriers {
			b.tellOfTransition(barrier.Image, barrier.OldLayout, barrier.NewLayout, barrier.SubresourceRange)
		}
	case *vk.CmdPipelineBarrier2:
		for _, barrier := range c.DependencyInfo.ImageMemoryBarriers {
			b.tellOfTransition(barrier.Image, barrier.OldLayout, barrier.NewLayout, barrier.SubresourceRange)
		}
	}
}

// tellOfTransition notes that a whole colour image comes from the undefined layout, which discards its contents.
func (b *commandBuffer) tellOfTransition(handle vk.Image, from, to vk.ImageLayout, part vk.ImageSubresourceRange) {
	shape := b.texelsOf(handle, 0).Shape()
	isWhole := part.AspectMask == vk.ImageAspectColor && part.BaseMipLevel == 0 && part.BaseArrayLayer == 0 &&
		part.LevelCount >= uint32(shape.Levels) && part.LayerCount >= uint32(shape.Layers)
	if from == vk.ImageLayoutUndefined && to != from && isWhole && shape.Depth == 1 {
		b.commands.Note(func() { b.watcher.DiscardImage(uint64(handle)) })
	}
}

// presenting returns the work that ends a frame for the watcher, if there is one.
func (q *queue) presenting(info *vk.PresentInfoKHR) []runnable {
	if q.watcher == nil {
		return nil
	}
	var images []*layout.Image
	for i, handle := range info.Swapchains {
		image := get[*swapchain](q, handle).images[info.ImageIndices[i]]
		images = append(images, get[*deviceImage](q, image).plane(0).bound())
	}
	return []runnable{note(func() { q.watcher.Present(images) })}
}

// tellLater tells the watcher something once the queue has done what it has been given.
func (q *queue) tellLater(tell func(*watch.Watcher)) {
	if q.watcher != nil {
		q.notes = append(q.notes, note(func() { tell(q.watcher) }))
	}
}
