package amber

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// bind fills the slots that the shaders use. As in Vulkan, a script may bind more.
func (d *pipelineDecl) bind(bindings *pipeline.Bindings, stages []*spirv.Reflection) error {
	d.makeRoom(stages)
	d.bindPushConstants(bindings, stages)
	if err := d.bindAddresses(bindings); err != nil {
		return err
	}
	for _, stage := range stages {
		for _, variable := range stage.Bindings {
			if !variable.Used {
				continue
			}
			if err := d.bindVariable(bindings, variable); err != nil {
				return fmt.Errorf("%s (set %d, binding %d): %w", variable.Name, variable.Set, variable.Binding, err)
			}
		}
	}
	return bindings.Err()
}

// bindAddresses relies on bindings numbering their buffers in order. A byte stands in for each that is left out.
func (d *pipelineDecl) bindAddresses(bindings *pipeline.Bindings) error {
	next := 1
	for _, number := range slices.Sorted(maps.Keys(d.addressed)) {
		for ; next < number; next++ {
			bindings.Address(make([]byte, 1))
		}
		e := d.addressed[number]
		data, err := e.bytes()
		if err != nil {
			return err
		}
		if bindings.Address(data) != uint64(number)<<32 {
			return cmp.Or(bindings.Err(), fmt.Errorf("the same bytes of %s cannot have two addresses", e.buffer.name))
		}
		next++
	}
	return nil
}

// bindPushConstants gives zeros for whatever the script leaves out.
func (d *pipelineDecl) bindPushConstants(bindings *pipeline.Bindings, stages []*spirv.Reflection) {
	size := 0
	for _, stage := range stages {
		if stage.PushConstants != nil {
			size = max(size, min(stage.PushConstants.Layout.Size, maxPadding))
		}
	}
	if d.push != nil && size > 0 {
		data := make([]byte, size)
		copy(data, d.push.bytes())
		bindings.Push(data)
	}
}

// makeRoom puts spare bytes behind each buffer that is shorter than its block, which Vulkan allows
// as long as the shader keeps to the front. It comes before any binding, since it may move the bytes.
func (d *pipelineDecl) makeRoom(stages []*spirv.Reflection) {
	for _, stage := range stages {
		for _, variable := range stage.Bindings {
			for _, e := range d.descriptorsOf(variable) {
				b := e.buffer
				if b != nil && variable.Used && variable.Layout != nil && e.offset <= len(b.data) {
					b.data = slices.Grow(b.data, max(0, e.offset+min(variable.Layout.Size, maxPadding)-len(b.data)))
				}
			}
		}
	}
}

func (d *pipelineDecl) bindVariable(bindings *pipeline.Bindings, variable spirv.Binding) error {
	list := d.descriptorsOf(variable)
	if len(list) == 0 {
		return fmt.Errorf("the shader uses this %s, but pipeline %s has no BIND for it", variable.Kind, d.name)
	}
	for i, e := range list {
		name := fmt.Sprintf("%d:%d", variable.Set, variable.Binding)
		if variable.Arrayed {
			name += fmt.Sprintf("[%d]", i)
		}
		if e.kind == "" {
			bindings.Null(name)
			continue
		}
		if !e.serves(variable.Kind) {
			return fmt.Errorf("the shader wants a %s, but pipeline %s binds a %s", variable.Kind, d.name, e.kind)
		}
		if err := e.bind(bindings, name, variable); err != nil {
			return err
		}
	}
	return nil
}

func (e descriptor) serves(kind spirv.DescriptorKind) bool {
	switch kind {
	case spirv.SamplerDescriptor:
		return e.sampler != nil
	case spirv.SampledTexture, spirv.CombinedImageSampler, spirv.StorageImage, spirv.InputAttachment:
		return e.kind == spirv.SampledTexture || e.kind == spirv.CombinedImageSampler ||
			e.kind == spirv.StorageImage || e.kind == spirv.InputAttachment
	case spirv.UniformTexelBuffer, spirv.StorageTexelBuffer:
		return e.kind == spirv.UniformTexelBuffer || e.kind == spirv.StorageTexelBuffer
	}
	return e.kind == spirv.UniformBuffer || e.kind == spirv.StorageBuffer
}

// bytes returns the part of its buffer that a descriptor has.
func (e descriptor) bytes() ([]byte, error) {
	data := e.buffer.bytes()
	if e.offset > len(data) || e.size > len(data)-e.offset {
		return nil, fmt.Errorf("its offset and range run past the %d bytes of %s", len(data), e.buffer.name)
	}
	data = data[e.offset:]
	if e.size >= 0 {
		data = data[:e.size]
	}
	return data, nil
}

func (e descriptor) bind(bindings *pipeline.Bindings, name string, variable spirv.Binding) error {
	switch variable.Kind {
	case spirv.SamplerDescriptor:
		bindings.Sampler(name, *e.sampler)
	case spirv.SampledTexture, spirv.CombinedImageSampler, spirv.StorageImage, spirv.InputAttachment:
		image, err := e.buffer.texture(texture.View{FirstLevel: e.level, Aspect: e.aspect, Swizzle: e.swizzle})
		if err != nil {
			return err
		}
		bindings.Texture(name, image)
		if variable.Kind == spirv.CombinedImageSampler && e.sampler != nil {
			bindings.Sampler(name, *e.sampler)
		}
	case spirv.UniformTexelBuffer, spirv.StorageTexelBuffer:
		data, err := e.bytes()
		if err != nil {
			return err
		}
		bindings.TexelBuffer(name, data, cmp.Or(e.format, e.buffer.element.format))
	default:
		data, err := e.bytes()
		if err != nil {
			return err
		}
		if e.size < 0 { // a range that is given is exact
			data = data[:max(len(data), min(variable.Layout.Size, cap(data)))]
		}
		bindings.Buffer(name, data)
	}
	return nil
}

// noteStores marks what a run of the shaders may have written through their descriptors.
func (d *pipelineDecl) noteStores(stages []*spirv.Reflection) {
	for _, stage := range stages {
		for _, variable := range stage.Bindings {
			for _, e := range d.descriptorsOf(variable) {
				switch {
				case !variable.Written || e.buffer == nil:
				case variable.Kind == spirv.StorageImage:
					e.buffer.imageIsNewer = true
				default:
					e.buffer.dataIsNewer = true
				}
			}
		}
	}
}

// A snapshot is what buffers held before a run.
type snapshot map[*buffer][]byte

// snapshotAddressed copies the buffers that have both an address and an image. Nothing else tells which of them a
// shader writes through a pointer, and to upload one for nothing would lose its image's other levels and samples.
func (d *pipelineDecl) snapshotAddressed() snapshot {
	before := snapshot{}
	for _, e := range d.addressed {
		if e.buffer.image != nil {
			before[e.buffer] = slices.Clone(e.buffer.data)
		}
	}
	return before
}

// noteChanges marks the buffers that have been written since.
func (before snapshot) noteChanges() {
	for b, old := range before {
		b.dataIsNewer = b.dataIsNewer || !bytes.Equal(b.data, old)
	}
}

func (d *pipelineDecl) descriptorsOf(variable spirv.Binding) []descriptor {
	list := d.descriptors[slot{variable.Set, variable.Binding}]
	// HLSL's s0 moves aside for t0, but a combined image and sampler at that number serves both.
	if number, err := strconv.ParseUint(strings.TrimPrefix(variable.Register, "s"), 10, 32); list == nil && err == nil {
		list = d.descriptors[slot{variable.Set, uint32(number)}]
	}
	if variable.Count > 0 {
		return list[:min(len(list), variable.Count)]
	}
	return list
}
