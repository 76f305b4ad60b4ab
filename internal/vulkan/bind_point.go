package vulkan

import (
	"reflect"
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A bindPoint has the descriptor sets and push constants of draws, or of dispatches.
type bindPoint struct {
	descriptor.Bindings
	// snapshot is the copy that recorded commands share. It is nil after a change.
	snapshot *descriptor.Bindings
	// ownsPush is set if no snapshot has Push, so that it may be written in place.
	ownsPush bool
}

func (p *bindPoint) current() *descriptor.Bindings {
	if p.snapshot == nil {
		p.snapshot, p.ownsPush = new(p.Bindings), false
	}
	return p.snapshot
}

func (p *bindPoint) bind(first uint32, sets []descriptor.BoundSet) {
	to := slots(p.Sets[:], first, len(sets), "maxBoundDescriptorSets")
	for i, set := range sets {
		if set.Set != nil {
			to[i] = set
		}
	}
	p.snapshot = nil
}

func (p *bindPoint) push(offset uint32, values []byte) {
	if !p.ownsPush {
		fresh := make([]byte, maxPushConstants)
		copy(fresh, p.Push)
		p.Push, p.ownsPush = fresh, true
	}
	copy(slots(p.Push, offset, len(values), "maxPushConstantsSize"), values)
	p.snapshot = nil
}

func stagesAt(point vk.PipelineBindPoint) vk.ShaderStageFlags {
	if within(point, vk.PipelineBindPointCompute) == vk.PipelineBindPointCompute {
		return vk.ShaderStageCompute
	}
	return vk.ShaderStageAllGraphics
}

// eachBindPoint visits those that some stages belong to.
func (b *commandBuffer) eachBindPoint(stages vk.ShaderStageFlags, visit func(*bindPoint)) {
	if stages&vk.ShaderStageAllGraphics != 0 {
		visit(&b.forDraws)
	}
	if stages&vk.ShaderStageCompute != 0 {
		visit(&b.forDispatches)
	}
}

func (b *commandBuffer) CmdBindDescriptorSets(c *vk.CmdBindDescriptorSets) error {
	return b.CmdBindDescriptorSets2(&vk.CmdBindDescriptorSets2{BindDescriptorSetsInfo: vk.BindDescriptorSetsInfo{
		StageFlags: stagesAt(c.PipelineBindPoint), FirstSet: c.FirstSet,
		DescriptorSets: c.DescriptorSets, DynamicOffsets: c.DynamicOffsets,
	}})
}

func (b *commandBuffer) CmdBindDescriptorSets2(c *vk.CmdBindDescriptorSets2) error {
	info := &c.BindDescriptorSetsInfo
	var room [maxSets]descriptor.BoundSet
	sets := slots(room[:], 0, len(info.DescriptorSets), "maxBoundDescriptorSets")
	offsets := info.DynamicOffsets
	for i, handle := range info.DescriptorSets {
		set := find[*descriptor.Set](b, handle)
		if set == nil {
			continue
		}
		count := set.Layout().DynamicOffsets()
		if count > len(offsets) {
			violate("the sets need more than %d dynamic offsets", len(info.DynamicOffsets))
		}
		sets[i] = descriptor.BoundSet{Set: set, Offsets: slices.Clip(offsets[:count])}
		offsets = offsets[count:]
	}
	b.eachBindPoint(info.StageFlags, func(p *bindPoint) { p.bind(info.FirstSet, sets) })
	return nil
}

func (b *commandBuffer) CmdPushConstants(c *vk.CmdPushConstants) error {
	return b.CmdPushConstants2(&vk.CmdPushConstants2{PushConstantsInfo: vk.PushConstantsInfo{
		StageFlags: c.StageFlags, Offset: c.Offset, Values: c.Values,
	}})
}

func (b *commandBuffer) CmdPushConstants2(c *vk.CmdPushConstants2) error {
	info := &c.PushConstantsInfo
	b.eachBindPoint(info.StageFlags, func(p *bindPoint) { p.push(info.Offset, info.Values) })
	return nil
}

func (b *commandBuffer) CmdPushDescriptorSet(c *vk.CmdPushDescriptorSet) error {
	return b.CmdPushDescriptorSet2(&vk.CmdPushDescriptorSet2{PushDescriptorSetInfo: vk.PushDescriptorSetInfo{
		StageFlags: stagesAt(c.PipelineBindPoint), Layout: c.Layout, Set: c.Set, DescriptorWrites: c.DescriptorWrites,
	}})
}

func (b *commandBuffer) CmdPushDescriptorSet2(c *vk.CmdPushDescriptorSet2) error {
	info := &c.PushDescriptorSetInfo
	sets := get[*descriptor.Layout](b, info.Layout).Sets
	if info.Set >= uint32(len(sets)) || sets[info.Set] == nil {
		violate("the pipeline layout has no set %d", info.Set)
	}
	b.eachBindPoint(info.StageFlags, func(p *bindPoint) {
		set := pushedSet(p.Sets[info.Set].Set, sets[info.Set])
		for i := range info.DescriptorWrites {
			if err := b.writeDescriptors(set, &info.DescriptorWrites[i]); err != nil {
				violate("%w", err)
			}
		}
		p.bind(info.Set, []descriptor.BoundSet{{Set: set}})
	})
	return nil
}

// pushedSet returns a new set, which keeps the descriptors that were pushed before in a layout like its own.
func pushedSet(bound *descriptor.Set, layout *descriptor.SetLayout) *descriptor.Set {
	if bound != nil && (bound.Layout() == layout || reflect.DeepEqual(bound.Layout(), layout)) {
		return bound.Clone()
	}
	return descriptor.NewSet(layout, 0)
}
