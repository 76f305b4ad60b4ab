package vulkan

import (
	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// nextDispatch returns a dispatch with all but its workgroups.
func (b *commandBuffer) nextDispatch() gpu.Dispatch {
	b.requireNoPass()
	if b.compute == nil {
		violate("no compute pipeline is bound")
	}
	return gpu.Dispatch{Pipeline: b.compute, Bindings: b.forDispatches.current()}
}

func (b *commandBuffer) CmdDispatch(c *vk.CmdDispatch) error {
	return b.CmdDispatchBase(&vk.CmdDispatchBase{
		GroupCountX: c.GroupCountX, GroupCountY: c.GroupCountY, GroupCountZ: c.GroupCountZ,
	})
}

func (b *commandBuffer) CmdDispatchBase(c *vk.CmdDispatchBase) error {
	d := b.nextDispatch()
	d.Base = [3]uint32{c.BaseGroupX, c.BaseGroupY, c.BaseGroupZ}
	d.Groups = [3]uint32{c.GroupCountX, c.GroupCountY, c.GroupCountZ}
	b.commands.Dispatch(d)
	return nil
}

func (b *commandBuffer) CmdDispatchIndirect(c *vk.CmdDispatchIndirect) error {
	const argumentBytes = 3 * 4
	b.commands.DispatchIndirect(b.nextDispatch(), b.bufferPart(c.Buffer, c.Offset, argumentBytes))
	return nil
}
