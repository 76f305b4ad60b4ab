package binding

import (
	"cmp"

	"github.com/spvrun/spvrun/internal/gpu/descriptor"
	"github.com/spvrun/spvrun/spirv"
)

var descriptorTypes = map[spirv.DescriptorKind]descriptor.Type{
	spirv.UniformBuffer:        descriptor.UniformBuffer,
	spirv.StorageBuffer:        descriptor.StorageBuffer,
	spirv.SamplerDescriptor:    descriptor.Sampler,
	spirv.SampledTexture:       descriptor.SampledImage,
	spirv.CombinedImageSampler: descriptor.CombinedImageSampler,
	spirv.StorageImage:         descriptor.StorageImage,
	spirv.UniformTexelBuffer:   descriptor.UniformTexelBuffer,
	spirv.StorageTexelBuffer:   descriptor.StorageTexelBuffer,
	spirv.InputAttachment:      descriptor.InputAttachment,
}

// Layout returns the pipeline layout of the bindings that tables resolve to. Each stage has a set, and each variable
// a binding of its own, since those that share a slot may need different views of a texture.
func (f *Interface) Layout() *descriptor.Layout { return &f.layout }

func (f *Interface) makeLayout() {
	for _, s := range f.stages {
		var bindings []descriptor.Binding
		for _, v := range s.used {
			if v.slot != f.push {
				bindings = append(bindings, descriptor.Binding{
					Number: uint32(v.index), Type: descriptorTypes[v.Kind],
					Count: cmp.Or(v.count, MaxElements), VariableCount: v.count == 0,
				})
			}
		}
		f.layout.Sets = append(f.layout.Sets, descriptor.NewSetLayout(bindings))
	}
	f.layout.Place = func(entry *spirv.EntryPoint, of *spirv.Variable) (set, binding uint32) {
		v := f.variableOf(entry, of)
		return uint32(v.stage), uint32(v.index)
	}
}

// variableOf finds a variable that an entry point uses, or returns nil.
func (f *Interface) variableOf(entry *spirv.EntryPoint, of *spirv.Variable) *variable {
	for _, s := range f.stages {
		if s.shader.Entry == entry {
			return s.byVariable[of]
		}
	}
	return nil
}
