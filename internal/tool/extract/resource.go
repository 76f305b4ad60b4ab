package extract

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/spvrun/spvrun/internal/bind/binding"
	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/spirv"
)

// A place is one element of a binding.
type place struct {
	set, binding uint32
	element      int
}

// A resource is what the shaders find at a place.
type resource struct {
	descriptor.Descriptor
	place
	kind                 spirv.DescriptorKind
	isArrayed, isWritten bool
}

func (r *resource) name() string {
	if r.isArrayed {
		return fmt.Sprintf("set%d_binding%d_%d", r.set, r.binding, r.element)
	}
	return fmt.Sprintf("set%d_binding%d", r.set, r.binding)
}

func (r *resource) slot() string {
	slot := fmt.Sprintf("DESCRIPTOR_SET %d BINDING %d", r.set, r.binding)
	if r.isArrayed {
		slot += fmt.Sprint(" ELEMENT ", r.element)
	}
	return slot
}

// memory returns that of a buffer or texel buffer, and nil for anything else.
func (r *resource) memory() []byte {
	switch r.kind {
	case spirv.UniformBuffer, spirv.StorageBuffer:
		return r.Buffer
	case spirv.UniformTexelBuffer, spirv.StorageTexelBuffer:
		if r.View != nil {
			return r.View.Texels
		}
	}
	return nil
}

func isNull(d *descriptor.Descriptor) bool {
	return d.Buffer == nil && d.View == nil && d.Sampler == nil
}

// resources returns all that the shaders can reach through descriptors, by set and binding, and their push constants.
func (s *script) resources() (all []*resource, push []byte) {
	found := map[place]*resource{}
	for _, stage := range s.stages {
		reflection := stage.Reflect()
		for i := range reflection.Bindings {
			s.findResources(found, stage, &reflection.Bindings[i])
		}
		b := reflection.PushConstants
		if b != nil && b.Used {
			push = s.bindings.Push
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *resource) int {
		return cmp.Or(cmp.Compare(a.set, b.set), cmp.Compare(a.binding, b.binding), a.element-b.element)
	}), push
}

func (s *script) findResources(found map[place]*resource, stage *program.Stage, variable *spirv.Binding) {
	for i, use := range stage.Uses {
		if use.Variable != variable.Variable {
			continue
		}
		list := stage.Interface.Descriptors(i, s.bindings)
		if len(list) == 0 {
			list = make([]descriptor.Descriptor, 1)
		}
		// In a script, the gaps of an array are null, so only its end need be said.
		lastNull := min(len(list), binding.MaxElements) - 1
		for element, d := range list {
			if isNull(&d) && element != lastNull {
				continue
			}
			at := place{variable.Set, variable.Binding, element}
			if found[at] == nil {
				found[at] = &resource{Descriptor: d, place: at, kind: variable.Kind}
			}
			r := found[at]
			if descriptorClass(r.kind) != descriptorClass(variable.Kind) {
				s.refuse("a mutable descriptor that is both a %s and a %s, at %s", r.kind, variable.Kind, r.slot())
			}
			if r.kind == spirv.SamplerDescriptor { // another variable may take the image of the same descriptor
				r.kind = variable.Kind
			}
			r.isArrayed, r.isWritten = r.isArrayed || variable.Arrayed, r.isWritten || use.Written
		}
	}
}

// descriptorClass is the same for the kinds of variable that one BIND can serve.
func descriptorClass(kind spirv.DescriptorKind) spirv.DescriptorKind {
	switch kind {
	case spirv.UniformBuffer, spirv.StorageBuffer:
		return spirv.StorageBuffer
	case spirv.UniformTexelBuffer, spirv.StorageTexelBuffer:
		return spirv.StorageTexelBuffer
	}
	return spirv.CombinedImageSampler
}

func (s *script) bindResources() {
	all, push := s.resources()
	var parts []part
	for _, r := range all {
		memory := r.memory()
		if len(memory) > 0 {
			parts = append(parts, part{r.name(), memory, r.isWritten})
		}
	}
	addressed := s.addressedParts(parts, push)
	for _, a := range addressed {
		parts = append(parts, a.part)
	}
	for i, memory := range s.Feedback {
		if len(memory) > 0 {
			parts = append(parts, part{fmt.Sprint("feedback", i), memory, true})
		}
	}
	s.declareBuffers(parts)

	for _, r := range all {
		s.bind(r)
	}
	for _, a := range addressed {
		name, within := s.locate(a.memory)
		s.pipeline.line("BIND BUFFER %s AS device_address %#x%s", name, a.address, within)
	}
	for i, memory := range s.Feedback {
		if len(memory) > 0 {
			name, within := s.locate(memory)
			s.pipeline.line("BIND BUFFER %s AS feedback LOCATION %d%s", name, i, within)
		}
	}
	if len(push) > 0 {
		s.declareBuffer("push", push)
		s.pipeline.line("BIND BUFFER push AS push_constant")
	}
}

var bufferRoles = map[spirv.DescriptorKind]string{
	spirv.UniformBuffer:      "uniform",
	spirv.StorageBuffer:      "storage",
	spirv.UniformTexelBuffer: "uniform_texel_buffer",
	spirv.StorageTexelBuffer: "storage_texel_buffer",
}

func (s *script) bind(r *resource) {
	role, isBuffer := bufferRoles[r.kind]
	switch {
	case isBuffer && len(r.memory()) > 0:
		name, within := s.locate(r.memory())
		if r.kind == spirv.UniformTexelBuffer || r.kind == spirv.StorageTexelBuffer {
			within += " FORMAT " + r.View.Key.Layout().Name
		}
		s.pipeline.line("BIND BUFFER %s AS %s %s%s", name, role, r.slot(), within)
	case r.kind == spirv.SamplerDescriptor && r.Sampler != nil:
		s.pipeline.line("BIND SAMPLER %s %s", s.sampler(r.Sampler.State), r.slot())
	case !isBuffer && r.kind != spirv.SamplerDescriptor && r.View != nil:
		s.bindImage(r)
	default:
		s.pipeline.line("BIND NULL %s", r.slot())
	}
}
