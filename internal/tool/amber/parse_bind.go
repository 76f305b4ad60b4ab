package amber

import (
	"fmt"
	"math"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

func (p *parser) bind(d *pipelineDecl) {
	word := p.keyword("BUFFER BUFFER_ARRAY SAMPLER SAMPLER_ARRAY NULL ACCELERATION_STRUCTURE")
	if word == "NULL" {
		p.bindSlot(d, []descriptor{{}})
		return
	}
	object, isArray := strings.CutSuffix(word, "_ARRAY")
	if object == "ACCELERATION_STRUCTURE" {
		p.check(unsupported.Feature("ray tracing"))
	}
	var list []descriptor
	for more := true; more; more = isArray && p.more() && p.peek() != "AS" && p.peek() != "DESCRIPTOR_SET" {
		if object == "SAMPLER" {
			list = append(list, descriptor{kind: spirv.SamplerDescriptor, sampler: p.samplers.use(p.scanner)})
		} else {
			list = append(list, descriptor{buffer: p.buffers.use(p.scanner), size: -1})
		}
	}
	if object == "SAMPLER" {
		p.bindSlot(d, list)
		return
	}
	p.refuseKernelArgument()
	p.expect("AS")
	if !p.bindToPipeline(d, list[0].buffer) {
		p.bindBuffers(d, list)
	}
}

func (p *parser) refuseKernelArgument() {
	if p.peek() == "KERNEL" {
		p.check(unsupported.Feature("OpenCL C"))
	}
}

// bindToPipeline takes the roles that have no slot, and reports whether it found one.
func (p *parser) bindToPipeline(d *pipelineDecl, b *buffer) bool {
	switch {
	case p.accept("color"):
		p.expect("LOCATION")
		location := p.integer(0, maxLocation)
		for len(d.colors) <= location {
			d.colors = append(d.colors, attachment{})
		}
		d.colors[location] = attachment{b, p.baseLevel(b)}
	case p.accept("depth_stencil"):
		d.depthStencil = b
	case p.accept("resolve"):
		d.resolves = append(d.resolves, b)
		if len(d.resolves) > maxLocation {
			p.fail("the pipeline has more resolve targets than it can have colour attachments")
		}
	case p.accept("push_constant"):
		d.push = b
	case p.accept("feedback"):
		p.expect("LOCATION")
		list := d.feedback[p.integer(0, maxFeedback-1):][:1]
		list[0] = descriptor{buffer: b, size: -1}
		p.descriptorOptions(list)
	case p.accept("device_address"):
		p.bindAddress(d, b)
	default:
		return false
	}
	return true
}

func (p *parser) baseLevel(b *buffer) int {
	if !p.accept("BASE_MIP_LEVEL") {
		return 0
	}
	return p.integer(0, b.shape.Levels-1)
}

// bindAddress is an extension: shaders reach the buffer through pointers, from the given address on.
func (p *parser) bindAddress(d *pipelineDecl, b *buffer) {
	word := p.peek()
	address := p.number()
	number := address.bits >> 32
	if !address.integer || address.bits != number<<32 || number < 1 || number > maxElements {
		p.expected(fmt.Sprintf("an address that is from 1 to %d times 0x100000000", maxElements), word)
	}
	list := []descriptor{{buffer: b, size: -1}}
	p.descriptorOptions(list)
	d.addressed[int(number)] = list[0]
}

// noteGaps bounds the descriptors that a script can ask for without writing them out.
func (p *parser) noteGaps(count int) {
	p.gaps += count
	if p.gaps > maxGaps {
		p.fail("the gaps and copies in the script's arrays of descriptors are past the limit of %d elements", maxGaps)
	}
}

// bindSlot takes the place of the descriptors, and returns the pipeline's own copy of them.
func (p *parser) bindSlot(d *pipelineDecl, list []descriptor) []descriptor {
	p.refuseKernelArgument()
	p.expect("DESCRIPTOR_SET")
	set := p.uint32()
	p.expect("BINDING")
	at := slot{set, p.uint32()}
	first := 0
	var all []descriptor
	if p.accept("ELEMENT") { // an extension, which leaves the array's other elements as they are
		all = d.descriptors[at]
		first = p.integer(0, maxElements-1)
	}
	p.noteGaps(max(first-len(all), 0))
	all = append(all, make([]descriptor, max(first+len(list)-len(all), 0))...)
	copy(all[first:], list)
	d.descriptors[at] = all
	if len(d.descriptors) > maxDescriptors {
		p.fail("the pipeline is past the limit of %d bindings", maxDescriptors)
	}
	return all[first:][:len(list)]
}

func (p *parser) bindBuffers(d *pipelineDecl, list []descriptor) {
	kind := [...]spirv.DescriptorKind{
		spirv.UniformBuffer, spirv.UniformBuffer, spirv.StorageBuffer, spirv.StorageBuffer, spirv.UniformTexelBuffer,
		spirv.StorageTexelBuffer, spirv.StorageImage, spirv.SampledTexture, spirv.CombinedImageSampler,
		spirv.InputAttachment,
	}[p.oneOf(`uniform uniform_dynamic storage storage_dynamic uniform_texel_buffer
		storage_texel_buffer storage_image sampled_image combined_image_sampler input_attachment`)]
	var s *sampler.State
	if kind == spirv.CombinedImageSampler {
		p.expect("SAMPLER")
		s = p.samplers.use(p.scanner)
	}
	list = p.bindSlot(d, list)
	level := p.baseLevel(list[0].buffer)
	for i := range list {
		list[i].kind, list[i].sampler, list[i].level = kind, s, level
	}
	p.descriptorOptions(list)
}

// descriptorOptions takes the rest of a BIND, where each option has a value for each descriptor.
func (p *parser) descriptorOptions(list []descriptor) {
	for p.more() {
		option := p.keyword("OFFSET DESCRIPTOR_OFFSET DESCRIPTOR_RANGE FORMAT ASPECT SWIZZLE")
		for i := range list {
			e := &list[i]
			switch option {
			case "DESCRIPTOR_RANGE":
				e.size = p.integer(-1, math.MaxInt32)
			case "FORMAT":
				e.format = p.elementType().format
			case "SWIZZLE":
				e.swizzle = p.word("four of r, g, b, a, 0 and 1")
			case "ASPECT":
				e.aspect = texture.DepthAspect + texture.Aspect(p.oneOf("depth stencil"))
			default:
				e.offset += p.integer(0, MaxMemory-e.offset)
			}
		}
	}
}
