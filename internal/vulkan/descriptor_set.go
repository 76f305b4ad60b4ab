package vulkan

import (
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

// A VkDescriptorSet is a *descriptor.Set.

func (d *device) UpdateDescriptorSets(c *vk.UpdateDescriptorSets) error {
	for i := range c.DescriptorWrites {
		write := &c.DescriptorWrites[i]
		if err := d.writeDescriptors(get[*descriptor.Set](d, write.DstSet), write); err != nil {
			return err
		}
	}
	for i := range c.DescriptorCopies {
		if err := d.copyDescriptors(&c.DescriptorCopies[i]); err != nil {
			return err
		}
	}
	return nil
}

func (d *device) writeDescriptors(set *descriptor.Set, write *vk.WriteDescriptorSet) error {
	first := int(write.DstArrayElement)
	if write.DescriptorType == vk.DescriptorTypeInlineUniformBlock {
		block := vk.Find[vk.WriteDescriptorSetInlineUniformBlock](write.Next)
		if block == nil {
			violate("no VkWriteDescriptorSetInlineUniformBlock gives the bytes of binding %d", write.DstBinding)
		}
		return writeInline(set, write.DstBinding, first, block.Data)
	}
	given := max(len(write.ImageInfo), len(write.BufferInfo), len(write.TexelBufferView))
	if uint32(given) != write.DescriptorCount {
		violate("the write to binding %d lacks the array for a %v", write.DstBinding, write.DescriptorType)
	}
	for i := range given {
		if err := set.Write(write.DstBinding, first+i, d.descriptorOf(write, i)); err != nil {
			return err
		}
	}
	return nil
}

// writeInline goes on into the next bindings, if the data is longer than the first.
func writeInline(set *descriptor.Set, binding uint32, offset int, data []byte) error {
	for len(data) > 0 {
		to, err := set.Inline(binding, offset)
		if err != nil {
			return err
		}
		n := copy(to, data)
		offset, data = offset+n, data[n:]
	}
	return nil
}

func (d *device) descriptorOf(write *vk.WriteDescriptorSet, i int) (element descriptor.Descriptor) {
	switch write.DescriptorType {
	case vk.DescriptorTypeSampler, vk.DescriptorTypeCombinedImageSampler:
		// Where the layout has an immutable sampler, the handle may be anything.
		element.Sampler, _ = lookUp[*filter.SamplerRecord](d, write.ImageInfo[i].Sampler)
		if write.DescriptorType == vk.DescriptorTypeCombinedImageSampler {
			element.View = find[*imageView](d, write.ImageInfo[i].ImageView).record(false)
		}
	case vk.DescriptorTypeSampledImage:
		element.View = find[*imageView](d, write.ImageInfo[i].ImageView).record(false)
	case vk.DescriptorTypeStorageImage, vk.DescriptorTypeInputAttachment:
		element.View = find[*imageView](d, write.ImageInfo[i].ImageView).record(true)
	case vk.DescriptorTypeUniformTexelBuffer, vk.DescriptorTypeStorageTexelBuffer:
		element.View = find[*filter.ViewRecord](d, write.TexelBufferView[i])
	default:
		info := &write.BufferInfo[i]
		element.Buffer = d.optionalPart(info.Buffer, info.Offset, info.Range)
		element.Range = len(element.Buffer)
		if descriptor.Type(write.DescriptorType).IsDynamic() {
			element.Buffer = d.optionalPart(info.Buffer, info.Offset, vk.WholeSize)
		}
	}
	return element
}

func (d *device) copyDescriptors(c *vk.CopyDescriptorSet) error {
	from, to := get[*descriptor.Set](d, c.SrcSet), get[*descriptor.Set](d, c.DstSet)
	source := int(c.SrcArrayElement)
	destination := int(c.DstArrayElement)
	count := int(c.DescriptorCount)
	for done := 0; done < count; {
		if bytes, err := from.Inline(c.SrcBinding, source+done); err == nil {
			bytes = bytes[:min(len(bytes), count-done)]
			if err := writeInline(to, c.DstBinding, destination+done, bytes); err != nil {
				return err
			}
			done += len(bytes)
			continue
		}
		element, err := from.Read(c.SrcBinding, source+done)
		if err != nil {
			return err
		}
		if err := to.Write(c.DstBinding, destination+done, element); err != nil {
			return err
		}
		done++
	}
	return nil
}
