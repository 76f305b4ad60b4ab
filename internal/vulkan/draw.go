package vulkan

import (
	"slices"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

func (b *commandBuffer) CmdBindVertexBuffers(c *vk.CmdBindVertexBuffers) error {
	return b.CmdBindVertexBuffers2(&vk.CmdBindVertexBuffers2{
		FirstBinding: c.FirstBinding, Buffers: c.Buffers, Offsets: c.Offsets,
	})
}

func (b *commandBuffer) CmdBindVertexBuffers2(c *vk.CmdBindVertexBuffers2) error {
	buffers := slots(b.vertexBuffers[:], c.FirstBinding, len(c.Buffers), "maxVertexInputBindings")
	strides := b.edit().strides[c.FirstBinding:]
	for i, handle := range c.Buffers {
		buffers[i] = b.optionalPart(handle, c.Offsets[i], vk.WholeSize)
		if c.Sizes != nil {
			buffers[i] = atMost(buffers[i], c.Sizes[i])
		}
		if c.Strides != nil {
			strides[i] = int(c.Strides[i])
		}
	}
	return nil
}

func (b *commandBuffer) CmdBindIndexBuffer(c *vk.CmdBindIndexBuffer) error {
	return b.CmdBindIndexBuffer2(&vk.CmdBindIndexBuffer2{
		Buffer: c.Buffer, Offset: c.Offset, Size: vk.WholeSize, IndexType: c.IndexType,
	})
}

func (b *commandBuffer) CmdBindIndexBuffer2(c *vk.CmdBindIndexBuffer2) error {
	b.draw.Indices = b.optionalPart(c.Buffer, c.Offset, c.Size)
	switch c.IndexType {
	case vk.IndexTypeUint8:
		b.draw.IndexSize = 1
	case vk.IndexTypeUint16:
		b.draw.IndexSize = 2
	case vk.IndexTypeUint32:
		b.draw.IndexSize = 4
	default:
		violate("the device does not support %v", c.IndexType)
	}
	return nil
}

// nextDraw returns a draw with all but its counts.
func (b *commandBuffer) nextDraw(isIndexed bool) gpu.Draw {
	b.requirePass()
	if isIndexed && b.draw.IndexSize == 0 {
		violate("no index buffer is bound")
	}
	if b.draw.Pipeline == nil {
		b.draw.Pipeline = b.link(b.shaderObjects)
	}
	if !b.isStateCurrent {
		b.gatherState()
	}
	d := b.draw
	d.Bindings = b.forDraws.current()
	if !isIndexed {
		d.Indices, d.IndexSize = nil, 0
	}
	return d
}

// gatherState brings b.draw up to date. It keeps the parts that are as they were, since draws that share
// them are cheaper.
func (b *commandBuffer) gatherState() {
	d := &b.draw
	state := b.state.fixedState(&b.rendering)
	if d.State == nil || *d.State != state {
		d.State = new(state)
	}
	var views [maxViewports]fixed.View
	numbers := b.state.dynamicState(views[:0])
	if d.Dynamic == nil || !d.Dynamic.Equal(&numbers) {
		d.Dynamic = new(b.state.dynamicState(nil))
	}
	d.Input = noVertexInput
	if b.state.input != nil {
		d.Input = b.state.input
	}
	var buffers [maxVertexBuffers]fixed.VertexBuffer
	count := 0
	for _, a := range d.Input.Attributes {
		buffers[a.Buffer] = fixed.VertexBuffer{Data: b.vertexBuffers[a.Buffer], Stride: b.state.strides[a.Buffer]}
		count = max(count, a.Buffer+1)
	}
	if !slices.EqualFunc(d.VertexBuffers, buffers[:count], isSameVertexBuffer) {
		d.VertexBuffers = slices.Clone(buffers[:count])
	}
	b.isStateCurrent = true
}

func isSameVertexBuffer(a, b fixed.VertexBuffer) bool {
	return a.Stride == b.Stride && len(a.Data) == len(b.Data) && (len(a.Data) == 0 || &a.Data[0] == &b.Data[0])
}

func (b *commandBuffer) CmdDraw(c *vk.CmdDraw) error {
	return b.CmdDrawMultiEXT(&vk.CmdDrawMultiEXT{
		VertexInfo:    []vk.MultiDrawInfoEXT{{FirstVertex: c.FirstVertex, VertexCount: c.VertexCount}},
		InstanceCount: c.InstanceCount, FirstInstance: c.FirstInstance,
	})
}

func (b *commandBuffer) CmdDrawMultiEXT(c *vk.CmdDrawMultiEXT) error {
	d := b.nextDraw(false)
	d.FirstInstance, d.Instances = c.FirstInstance, c.InstanceCount
	for i, info := range c.VertexInfo {
		d.DrawIndex, d.First, d.Count = uint32(i), info.FirstVertex, info.VertexCount
		b.commands.Draw(&d)
	}
	return nil
}

func (b *commandBuffer) CmdDrawIndexed(c *vk.CmdDrawIndexed) error {
	info := vk.MultiDrawIndexedInfoEXT{FirstIndex: c.FirstIndex, IndexCount: c.IndexCount, VertexOffset: c.VertexOffset}
	return b.CmdDrawMultiIndexedEXT(&vk.CmdDrawMultiIndexedEXT{
		IndexInfo: []vk.MultiDrawIndexedInfoEXT{info}, InstanceCount: c.InstanceCount, FirstInstance: c.FirstInstance,
	})
}

func (b *commandBuffer) CmdDrawMultiIndexedEXT(c *vk.CmdDrawMultiIndexedEXT) error {
	d := b.nextDraw(true)
	d.FirstInstance, d.Instances = c.FirstInstance, c.InstanceCount
	for i, info := range c.IndexInfo {
		d.DrawIndex = uint32(i)
		d.First = info.FirstIndex
		d.Count = info.IndexCount
		d.BaseVertex = info.VertexOffset
		if c.VertexOffset != nil {
			d.BaseVertex = *c.VertexOffset
		}
		b.commands.Draw(&d)
	}
	return nil
}

// drawIndirect serves all four commands. Those without a count have no CountBuffer.
func (b *commandBuffer) drawIndirect(isIndexed bool, c *vk.CmdDrawIndirectCount) error {
	d := b.nextDraw(isIndexed)
	if c.MaxDrawCount > 0 {
		b.commands.DrawIndirect(&d, gpu.Indirect{
			Arguments: b.bufferPart(c.Buffer, c.Offset, vk.WholeSize),
			Stride:    int(c.Stride),
			Draws:     c.MaxDrawCount,
			Count:     b.optionalPart(c.CountBuffer, c.CountBufferOffset, 4),
		})
	}
	return nil
}

func (b *commandBuffer) CmdDrawIndirect(c *vk.CmdDrawIndirect) error {
	return b.drawIndirect(false, &vk.CmdDrawIndirectCount{
		Buffer: c.Buffer, Offset: c.Offset, MaxDrawCount: c.DrawCount, Stride: c.Stride,
	})
}

func (b *commandBuffer) CmdDrawIndexedIndirect(c *vk.CmdDrawIndexedIndirect) error {
	return b.drawIndirect(true, &vk.CmdDrawIndirectCount{
		Buffer: c.Buffer, Offset: c.Offset, MaxDrawCount: c.DrawCount, Stride: c.Stride,
	})
}

func (b *commandBuffer) CmdDrawIndirectCount(c *vk.CmdDrawIndirectCount) error {
	return b.drawIndirect(false, c)
}

func (b *commandBuffer) CmdDrawIndexedIndirectCount(c *vk.CmdDrawIndexedIndirectCount) error {
	return b.drawIndirect(true, (*vk.CmdDrawIndirectCount)(c))
}

func (b *commandBuffer) CmdBeginConditionalRenderingEXT(c *vk.CmdBeginConditionalRenderingEXT) error {
	info := &c.ConditionalRenderingBegin
	isInverted := info.Flags&vk.ConditionalRenderingInvertedEXT != 0
	b.commands.BeginCondition(b.bufferPart(info.Buffer, info.Offset, 4), isInverted)
	return nil
}

func (b *commandBuffer) CmdEndConditionalRenderingEXT(*vk.CmdEndConditionalRenderingEXT) error {
	b.commands.EndCondition()
	return nil
}
