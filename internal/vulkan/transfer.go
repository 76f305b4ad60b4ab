package vulkan

import (
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/image/blit"
	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// The regions of the first version of each command differ from those of the second only in name.

func (b *commandBuffer) transfer(t gpu.Transfer) {
	b.requireNoPass()
	b.commands.Transfer(t)
}

func pointOf(o vk.Offset3D) blit.Point { return blit.Point{int(o.X), int(o.Y), int(o.Z)} }

func extentOf(e vk.Extent3D) blit.Point { return blit.Point{int(e.Width), int(e.Height), int(e.Depth)} }

func (d *device) imagePart(handle vk.Image, part vk.ImageSubresourceLayers, offset vk.Offset3D) blit.Part {
	return blit.Part{
		Image:   d.texelsOf(handle, part.AspectMask),
		Aspects: formats.Aspects(part.AspectMask &^ planeAspects),
		Level:   int(part.MipLevel),
		Layers:  rangeOf(part.BaseArrayLayer, part.LayerCount),
		Offset:  pointOf(offset),
	}
}

func (d *device) texelsInBuffer(handle vk.Buffer, region *vk.BufferImageCopy2) blit.Buffer {
	return blit.Buffer{
		Data:      d.bufferPart(handle, region.BufferOffset, vk.WholeSize),
		RowLength: int(region.BufferRowLength), ImageHeight: int(region.BufferImageHeight),
	}
}

func (b *commandBuffer) CmdFillBuffer(c *vk.CmdFillBuffer) error {
	b.transfer(blit.FillBuffer{To: b.bufferPart(c.DstBuffer, c.DstOffset, c.Size), Word: c.Data})
	return nil
}

func (b *commandBuffer) CmdUpdateBuffer(c *vk.CmdUpdateBuffer) error {
	b.transfer(blit.CopyBuffer{To: b.bufferPart(c.DstBuffer, c.DstOffset, uint64(len(c.Data))), From: c.Data})
	return nil
}

func (b *commandBuffer) CmdCopyBuffer(c *vk.CmdCopyBuffer) error {
	return b.CmdCopyBuffer2(&vk.CmdCopyBuffer2{CopyBufferInfo: vk.CopyBufferInfo2{
		SrcBuffer: c.SrcBuffer, DstBuffer: c.DstBuffer,
		Regions: converted(c.Regions, func(r vk.BufferCopy) vk.BufferCopy2 { return vk.BufferCopy2(r) }),
	}})
}

func (b *commandBuffer) CmdCopyBuffer2(c *vk.CmdCopyBuffer2) error {
	info := &c.CopyBufferInfo
	for _, r := range info.Regions {
		b.transfer(blit.CopyBuffer{
			To:   b.bufferPart(info.DstBuffer, r.DstOffset, r.Size),
			From: b.bufferPart(info.SrcBuffer, r.SrcOffset, r.Size),
		})
	}
	return nil
}

func newerBufferImageCopy(r vk.BufferImageCopy) vk.BufferImageCopy2 { return vk.BufferImageCopy2(r) }

func (b *commandBuffer) CmdCopyBufferToImage(c *vk.CmdCopyBufferToImage) error {
	return b.CmdCopyBufferToImage2(&vk.CmdCopyBufferToImage2{CopyBufferToImageInfo: vk.CopyBufferToImageInfo2{
		SrcBuffer: c.SrcBuffer, DstImage: c.DstImage, Regions: converted(c.Regions, newerBufferImageCopy),
	}})
}

func (b *commandBuffer) CmdCopyBufferToImage2(c *vk.CmdCopyBufferToImage2) error {
	info := &c.CopyBufferToImageInfo
	for _, r := range info.Regions {
		b.transfer(blit.Upload{
			To:     b.imagePart(info.DstImage, r.ImageSubresource, r.ImageOffset),
			From:   b.texelsInBuffer(info.SrcBuffer, &r),
			Extent: extentOf(r.ImageExtent),
		})
	}
	return nil
}

func (b *commandBuffer) CmdCopyImageToBuffer(c *vk.CmdCopyImageToBuffer) error {
	return b.CmdCopyImageToBuffer2(&vk.CmdCopyImageToBuffer2{CopyImageToBufferInfo: vk.CopyImageToBufferInfo2{
		SrcImage: c.SrcImage, DstBuffer: c.DstBuffer, Regions: converted(c.Regions, newerBufferImageCopy),
	}})
}

func (b *commandBuffer) CmdCopyImageToBuffer2(c *vk.CmdCopyImageToBuffer2) error {
	info := &c.CopyImageToBufferInfo
	for _, r := range info.Regions {
		b.transfer(blit.Download{
			To:     b.texelsInBuffer(info.DstBuffer, &r),
			From:   b.imagePart(info.SrcImage, r.ImageSubresource, r.ImageOffset),
			Extent: extentOf(r.ImageExtent),
		})
	}
	return nil
}

func (b *commandBuffer) CmdCopyImage(c *vk.CmdCopyImage) error {
	return b.CmdCopyImage2(&vk.CmdCopyImage2{CopyImageInfo: vk.CopyImageInfo2{
		SrcImage: c.SrcImage, DstImage: c.DstImage,
		Regions: converted(c.Regions, func(r vk.ImageCopy) vk.ImageCopy2 { return vk.ImageCopy2(r) }),
	}})
}

func (b *commandBuffer) CmdCopyImage2(c *vk.CmdCopyImage2) error {
	info := &c.CopyImageInfo
	for _, r := range info.Regions {
		b.transfer(b.imageCopy(info.DstImage, info.SrcImage, r))
	}
	return nil
}

func (d *device) imageCopy(to, from vk.Image, r vk.ImageCopy2) blit.Copy {
	return blit.Copy{
		To:     d.imagePart(to, r.DstSubresource, r.DstOffset),
		From:   d.imagePart(from, r.SrcSubresource, r.SrcOffset),
		Extent: extentOf(r.Extent),
	}
}

func (b *commandBuffer) CmdBlitImage(c *vk.CmdBlitImage) error {
	return b.CmdBlitImage2(&vk.CmdBlitImage2{BlitImageInfo: vk.BlitImageInfo2{
		SrcImage: c.SrcImage, DstImage: c.DstImage, Filter: c.Filter,
		Regions: converted(c.Regions, func(r vk.ImageBlit) vk.ImageBlit2 { return vk.ImageBlit2(r) }),
	}})
}

func (b *commandBuffer) CmdBlitImage2(c *vk.CmdBlitImage2) error {
	info := &c.BlitImageInfo
	for _, r := range info.Regions {
		b.transfer(blit.Blit{
			To: b.imagePart(info.DstImage, r.DstSubresource, r.DstOffsets[0]), ToEnd: pointOf(r.DstOffsets[1]),
			From: b.imagePart(info.SrcImage, r.SrcSubresource, r.SrcOffsets[0]), FromEnd: pointOf(r.SrcOffsets[1]),
			Filter: filterOf(info.Filter), Engine: b.engine,
		})
	}
	return nil
}

func (b *commandBuffer) CmdResolveImage(c *vk.CmdResolveImage) error {
	return b.CmdResolveImage2(&vk.CmdResolveImage2{ResolveImageInfo: vk.ResolveImageInfo2{
		SrcImage: c.SrcImage, DstImage: c.DstImage,
		Regions: converted(c.Regions, func(r vk.ImageResolve) vk.ImageResolve2 { return vk.ImageResolve2(r) }),
	}})
}

func (b *commandBuffer) CmdResolveImage2(c *vk.CmdResolveImage2) error {
	info := &c.ResolveImageInfo
	for _, r := range info.Regions {
		b.transfer(blit.Resolve{
			To:     b.imagePart(info.DstImage, r.DstSubresource, r.DstOffset),
			From:   b.imagePart(info.SrcImage, r.SrcSubresource, r.SrcOffset),
			Extent: extentOf(r.Extent), Engine: b.engine,
		})
	}
	return nil
}

func (b *commandBuffer) clearImage(c blit.Clear, ranges []vk.ImageSubresourceRange) error {
	for _, r := range ranges {
		c.Aspects = formats.Aspects(r.AspectMask)
		c.Levels = rangeOf(r.BaseMipLevel, r.LevelCount)
		c.Layers = rangeOf(r.BaseArrayLayer, r.LayerCount)
		b.transfer(c)
	}
	return nil
}

func (b *commandBuffer) CmdClearColorImage(c *vk.CmdClearColorImage) error {
	return b.clearImage(blit.Clear{Image: b.texelsOf(c.Image, 0), Color: c.Color}, c.Ranges)
}

func (b *commandBuffer) CmdClearDepthStencilImage(c *vk.CmdClearDepthStencilImage) error {
	value := c.DepthStencil
	return b.clearImage(blit.Clear{Image: b.texelsOf(c.Image, 0), Depth: value.Depth, Stencil: value.Stencil}, c.Ranges)
}
