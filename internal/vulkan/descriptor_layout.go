package vulkan

import (
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A VkDescriptorSetLayout is a *descriptor.SetLayout, and a VkPipelineLayout a *descriptor.Layout.

func hasVariableCount(info *vk.DescriptorSetLayoutCreateInfo, binding int) bool {
	flags := vk.Find[vk.DescriptorSetLayoutBindingFlagsCreateInfo](info.Next)
	return flags != nil && binding < len(flags.BindingFlags) &&
		flags.BindingFlags[binding]&vk.DescriptorBindingVariableDescriptorCount != 0
}

func (d *device) CreateDescriptorSetLayout(c *vk.CreateDescriptorSetLayout) error {
	if isSupported, _ := measureSet(&c.CreateInfo); !isSupported {
		violate("the set is larger than vkGetDescriptorSetLayoutSupport allows")
	}
	bindings := make([]descriptor.Binding, len(c.CreateInfo.Bindings))
	for i, b := range c.CreateInfo.Bindings {
		bindings[i] = descriptor.Binding{
			Number:        b.Binding,
			Type:          descriptor.Type(b.DescriptorType),
			Count:         int(b.DescriptorCount),
			VariableCount: hasVariableCount(&c.CreateInfo, i),
		}
		for _, handle := range b.ImmutableSamplers {
			bindings[i].Samplers = append(bindings[i].Samplers, get[*filter.SamplerRecord](d, handle))
		}
	}
	put(d, c.SetLayout, descriptor.NewSetLayout(bindings))
	return nil
}

func (d *device) DestroyDescriptorSetLayout(c *vk.DestroyDescriptorSetLayout) error {
	remove[*descriptor.SetLayout](d, c.DescriptorSetLayout)
	return nil
}

// measureSet says whether a layout is within the limits, and how long its binding of variable count could be.
func measureSet(info *vk.DescriptorSetLayoutCreateInfo) (isSupported bool, maxVariableCount uint32) {
	// A set may be as large as the limits of all types together.
	const capacity = 8 * maxDescriptors
	var fixedCount, total uint64
	var variable *vk.DescriptorSetLayoutBinding
	for i, b := range info.Bindings {
		count := uint64(b.DescriptorCount)
		if b.DescriptorType == vk.DescriptorTypeInlineUniformBlock {
			if count > maxInlineBlockSize {
				return false, 0
			}
			count = 1
		}
		total += count
		if hasVariableCount(info, i) {
			variable = &info.Bindings[i]
		} else {
			fixedCount += count
		}
	}
	switch {
	case total > capacity:
		return false, 0
	case variable == nil:
		return true, 0
	case variable.DescriptorType == vk.DescriptorTypeInlineUniformBlock:
		return true, maxInlineBlockSize
	}
	return true, uint32(capacity - fixedCount)
}

func (*device) GetDescriptorSetLayoutSupport(c *vk.GetDescriptorSetLayoutSupport) error {
	variable := new(vk.DescriptorSetVariableDescriptorCountLayoutSupport)
	c.Support.Supported, variable.MaxVariableDescriptorCount = measureSet(&c.CreateInfo)
	c.Support.Next = vk.Chain{variable}
	return nil
}

func (d *device) CreatePipelineLayout(c *vk.CreatePipelineLayout) error {
	put(d, c.PipelineLayout, d.newPipelineLayout(c.CreateInfo.SetLayouts))
	return nil
}

// newPipelineLayout needs no ranges of push constants: every stage sees all of those.
func (d *device) newPipelineLayout(handles []vk.DescriptorSetLayout) *descriptor.Layout {
	sets := slots(make([]*descriptor.SetLayout, maxSets), 0, len(handles), "maxBoundDescriptorSets")
	for i, handle := range handles {
		sets[i] = find[*descriptor.SetLayout](d, handle)
	}
	return &descriptor.Layout{Sets: sets}
}

func (d *device) DestroyPipelineLayout(c *vk.DestroyPipelineLayout) error {
	remove[*descriptor.Layout](d, c.PipelineLayout)
	return nil
}
