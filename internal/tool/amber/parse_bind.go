package amber

import (
	"math"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/spirv"
)

func (p *parser) bind(d *pipelineDecl) {
	word := p.keyword("BUFFER BUFFER_ARRAY SAMPLER SAMPLER_ARRAY ACCELERATION_STRUCTURE")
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

func (p *parser) bindSlot(d *pipelineDecl, list []descriptor) {
	p.refuseKernelArgument()
	p.expect("DESCRIPTOR_SET")
	set := p.uint32()
	p.expect("BINDING")
	d.descriptors[slot{set, p.uint32()}] = list
	if len(d.descriptors) > maxDescriptors {
		p.fail("the pipeline is past the limit of %d bindings", maxDescriptors)
	}
}

func (p *parser) bindBuffers(d *pipelineDecl, list []descriptor) {
	kind := [...]spirv.DescriptorKind{
		spirv.UniformBuffer, spirv.UniformBuffer, spirv.StorageBuffer, spirv.StorageBuffer, spirv.UniformTexelBuffer,
		spirv.StorageTexelBuffer, spirv.StorageImage, spirv.SampledTexture, spirv.CombinedImageSampler,
	}[p.oneOf(`uniform uniform_dynamic storage storage_dynamic uniform_texel_buffer
		storage_texel_buffer storage_image sampled_image combined_image_sampler`)]
	each := func(change func(*descriptor)) {
		for i := range list {
			change(&list[i])
		}
	}
	each(func(e *descriptor) { e.kind = kind })
	if kind == spirv.CombinedImageSampler {
		p.expect("SAMPLER")
		s := p.samplers.use(p.scanner)
		each(func(e *descriptor) { e.sampler = s })
	}
	p.bindSlot(d, list)
	level := p.baseLevel(list[0].buffer)
	each(func(e *descriptor) { e.level = level })
	for p.more() {
		if p.keyword("OFFSET DESCRIPTOR_OFFSET DESCRIPTOR_RANGE") == "DESCRIPTOR_RANGE" {
			each(func(e *descriptor) { e.size = p.integer(-1, math.MaxInt32) })
		} else {
			each(func(e *descriptor) { e.offset += p.integer(0, maxMemory-e.offset) })
		}
	}
}
